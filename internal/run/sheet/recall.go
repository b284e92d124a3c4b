package sheet

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow"
)

// recent is how long the rows of one file are looked for in a file of another name, which may be its mended copy.
const recent = 7 * 24 * time.Hour

// record is a stored row, read.
type record struct {
	store.RowRecord
	Details
}

func (r *record) outcome() Outcome { return Outcome(r.Outcome) }

// binds is true if the record keeps its row from being begun again.
func (r *record) binds() bool {
	return r.outcome().IsOver() && !r.OnlyRead || r.outcome().isOpen() || r.InDoubt()
}

// Record is the row as it is stored.
func (s *Sheet) Record(row *Row) store.RowRecord {
	return store.RowRecord{
		Workflow: s.workflow.Name, Job: s.Job, Key: row.key, Digest: row.digest,
		Outcome: string(row.Outcome), Details: workflow.Inline(row.Details), Run: row.Run, Changed: row.changed,
	}
}

// Recall gives the rows the outcomes that earlier runs of the workflow have stored, and returns the changes to store.
// It fails if it cannot tell whether the person means a row that is done to be done again.
func (s *Sheet) Recall(stored []store.RowRecord, resuming bool) (changes []store.RowRecord, err error) {
	var own []*record
	others := map[string][]*record{}
	for _, kept := range stored {
		r := &record{RowRecord: kept}
		if err := json.Unmarshal([]byte(kept.Details), &r.Details); err != nil {
			return nil, err
		}
		if r.Job == s.Job {
			own = append(own, r)
		} else if r.binds() && !r.Gone {
			others[r.Job] = append(others[r.Job], r)
		}
	}
	found, missing := s.pair(own)
	if len(found) == 0 && !s.order.Again {
		found = s.borrow(others)
	}
	if err := s.checkSameJob(found, missing); err != nil {
		return nil, err
	}
	for _, row := range s.Rows {
		if change, changed := s.apply(row, found[row], resuming); changed {
			changes = append(changes, change)
		}
	}
	for _, r := range missing {
		if !r.binds() {
			r.Outcome = ""
		}
		if !r.Gone {
			s.noteGone(r)
			r.Gone = true
			changes = append(changes, r.RowRecord)
		}
	}
	return changes, nil
}

// pair finds each row's record among the job's, and lists the records that are left. With no key, a row is known by
// its values, and rows with the same values are counted.
func (s *Sheet) pair(own []*record) (found map[*Row]*record, missing []*record) {
	identity := func(key, digest string) string {
		if len(s.order.Key) > 0 {
			return key
		}
		return digest
	}
	rows, records, used := map[string][]*Row{}, map[string][]*record{}, map[string]bool{}
	for _, row := range s.Rows {
		id := identity(row.key, row.digest)
		rows[id] = append(rows[id], row)
	}
	for _, r := range own {
		id := identity(r.Key, r.Digest)
		records[id], used[r.Key] = append(records[id], r), true
	}
	found = map[*Row]*record{}
	for id, twins := range records {
		// If one of two twins has gone, it is taken to be the one that failed, which the person has mended.
		slices.SortStableFunc(twins, func(a, b *record) int { return cmp.Compare(b.weight(), a.weight()) })
		slices.SortStableFunc(rows[id], func(a, b *Row) int { return cmp.Compare(b.weight(), a.weight()) })
		for i, r := range twins {
			if i < len(rows[id]) {
				found[rows[id][i]], rows[id][i].key = r, r.Key
			} else {
				missing = append(missing, r)
			}
		}
	}
	counts := map[string]int{}
	for _, row := range s.Rows {
		for row.key == "" {
			counts[row.digest]++
			if key := fmt.Sprint(row.digest, "#", counts[row.digest]); !used[key] {
				row.key = key
			}
		}
	}
	slices.SortFunc(missing, func(a, b *record) int { return a.Changed.Compare(b.Changed) })
	return found, missing
}

// weight orders twins: first those that are over, then those that may have had an effect.
func (r *record) weight() int {
	switch {
	case r.outcome().IsOver():
		return 2
	case r.binds():
		return 1
	}
	return 0
}

func (r *Row) weight() int {
	return (&record{RowRecord: store.RowRecord{Outcome: string(r.Outcome)}}).weight()
}

// borrow looks for these rows in the workflow's other jobs: one that has had any of them if there is a key, and else
// a recent one whose finished rows are all here.
func (s *Sheet) borrow(jobs map[string][]*record) (best map[*Row]*record) {
	for _, records := range jobs {
		free := map[string][]*Row{}
		for _, row := range s.Rows {
			free[row.digest] = append(free[row.digest], row)
		}
		found, isWithin, isRecent := map[*Row]*record{}, true, false
		for _, r := range records {
			if rows := free[r.Digest]; len(rows) > 0 {
				found[rows[0]], free[r.Digest] = r, rows[1:]
			} else if r.outcome() == Done {
				isWithin = false
			}
			isRecent = isRecent || time.Since(r.Changed) < recent
		}
		if (len(s.order.Key) > 0 || isWithin && isRecent) && len(found) > len(best) {
			best = found
		}
	}
	return best
}

// checkSameJob asks the person if the rows may be those of an earlier run, and may as well be new work.
func (s *Sheet) checkSameJob(found map[*Row]*record, missing []*record) error {
	if s.order.Again || s.order.OnlyNew {
		return nil
	}
	const choice = "Give --only-new to leave out what is done, or --again to do every row"
	repeated := s.those(func(row *Row) bool { return found[row] != nil && found[row].binds() && !row.IsOver() })
	keyed := len(s.order.Key) > 0
	othersHaveGone := slices.ContainsFunc(missing, func(r *record) bool { return r.outcome() == Done && r.binds() && !r.Gone })
	for _, row := range repeated {
		r, how := found[row], "when it had other rows"
		if r.Job != s.Job {
			how = "which had another name or other settings"
		} else if keyed || !r.Gone && !othersHaveGone {
			continue
		}
		return session.NeedsPerson(fmt.Sprintf("this may be new work or not, so nothing was done: run %d on %s had the same values "+
			"as %s, from %s, %s. %s", r.Run, r.Changed.Format(time.DateOnly), labels(repeated), r.Source, how, choice))
	}
	hasNewRows := slices.ContainsFunc(s.Rows, func(row *Row) bool { return found[row] == nil && row.Outcome == NotReached })
	for _, r := range missing {
		if !keyed && !r.Gone && r.outcome().isOpen() && hasNewRows {
			return session.NeedsPerson(fmt.Sprintf("nothing was done: run %d left %s as %q, and that row has since changed or gone. "+
				"If it has changed, it would be begun anew, so look on the site for what it has left. %s", r.Run, r.Label, r.Outcome, choice))
		}
	}
	return nil
}

// apply gives a row the outcome of its record, which may be nil, and returns what to store in the place of that.
func (s *Sheet) apply(row *Row, r *record, resuming bool) (change store.RowRecord, changed bool) {
	isStale := r != nil && r.OnlyRead && !resuming
	if s.order.Again || isStale && !row.IsOver() {
		row.Outcome, row.Details = NotReached, Details{Label: row.Label, Source: row.Source}
		row.Run, row.Earlier, row.stated = 0, false, false
		return store.RowRecord{Job: s.Job, Key: row.key}, r != nil
	}
	if r == nil {
		return change, false
	}
	if row.IsOver() && !r.outcome().IsOver() { // the person has seen to it, and written that into the file
		row.changed = time.Now()
		return s.Record(row), true
	}
	label := row.Label
	row.Outcome, row.Details = r.outcome(), r.Details
	row.Label, row.Run, row.changed, row.Earlier, row.stated = label, r.Run, r.Changed, true, false
	return s.Record(row), r.Gone || r.Job != s.Job
}

func (s *Sheet) noteGone(r *record) {
	if r.outcome().isOpen() {
		s.Notes = append(s.Notes, fmt.Sprintf("Run %d left %s as %q, and it is no longer among the rows.", r.Run, r.Label, r.Outcome))
	}
}
