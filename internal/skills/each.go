package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/extract"
	"errand/internal/view"
	"errand/tool"
)

const (
	// maxSet is the most rows that one call works on, and maxListed how many of them a question lists.
	maxSet    = 5000
	maxListed = 100
	// maxFailures is how many rows in a row may fail before the rest are left alone.
	maxFailures = 3
)

func (s *Session) eachTools() []*tool.Tool {
	return []*tool.Tool{declare(s, tool.Spec{
		Name: "browser_each", Usable: s.hasList,
		Description: "Do steps on every chosen row of a list.\nOn all its pages. Choose by where or a yes/no question; dry_run shows rows and columns.",
	}, s.each)}
}

type eachArgs struct {
	Target   string `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	Where    string `json:"where,omitempty" jsonschema:"Such as: unread and sender contains \"Ann\"" tool:"expected,alias=condition|rule|filter"`
	Question string `json:"question,omitempty" tool:"alias=ask"`
	Steps    []step `json:"steps,omitempty" tool:"expected"`
	DryRun   bool   `json:"dry_run,omitempty" tool:"advanced"`
	MaxPages int    `json:"maxPages,omitempty" tool:"advanced"`
}

// How a row ends. One that is waiting has no outcome.
const (
	rowDone    = "done"
	rowSkipped = "skipped"
	rowFailed  = "failed"
)

// item is a row of the set. It outlasts the page on which it was seen.
type item struct {
	identity
	cells []extract.Cell
	label string

	outcome, reason string
	text            string // that its steps read
}

func (s *Session) each(ctx context.Context, args eachArgs) (tool.Result, error) {
	if err := checkSteps(args.Steps, args.DryRun); err != nil {
		return tool.Result{}, err
	}
	j, err := s.chooseRows(ctx, args)
	if err != nil {
		return tool.Result{}, err
	}
	chosen := strings.TrimSpace(fmt.Sprintf("Chose %d of %s. %s", len(j.items), count(j.total, "row"), j.cut))
	if args.DryRun || len(j.items) == 0 {
		s.keep("", j.table())
		result, err := s.present(ctx, fmt.Sprintf("%s Nothing was done. A rule can use: %s.", chosen, strings.Join(j.columns, ", ")), j.table(), "")
		result.Unchanged = err == nil && s.read(result.Text).Unchanged
		return result, err
	}
	stopped := j.run(ctx)
	s.keep("", j.table())
	result, err := s.present(ctx, chosen+"\n"+j.tally(), j.table(), "")
	if stopped != nil || !slices.ContainsFunc(j.items, func(it *item) bool { return it.outcome != rowFailed }) {
		return result, fmt.Errorf("%w. %s", cmp.Or(stopped, errors.New("no row could be done")), j.tally())
	}
	return result, err
}

// job is a set of rows with the steps for each.
type job struct {
	*walk
	steps   []step
	items   []*item
	total   int
	columns []string
	// first is the page before any step, by which a row's own text is known.
	first *view.Page
}

// chooseRows fixes the set before anything is done, since steps change what rules look at.
func (s *Session) chooseRows(ctx context.Context, args eachArgs) (*job, error) {
	w, err := s.startWalk(ctx, args.Target, args.MaxPages)
	if err != nil {
		return nil, err
	}
	j, record := &job{walk: w, steps: args.Steps}, recorder{mail: w.mail}
	var all []*item
	var census census
	asked := &extract.Table{}
	err = w.visit(ctx, func(fresh []*view.Row) error {
		for _, row := range fresh {
			it := &item{identity: census.enrol(row, w.rows()), cells: record.cells(row, w.shape.IsTable)}
			it.label = labelOf(it.cells)
			all = append(all, it)
			asked.Add(withStates(it.cells, row))
		}
		if len(all) > extract.MaxRows {
			return fmt.Errorf("the list has more than %d rows: set maxPages", extract.MaxRows)
		}
		return nil
	})
	cut := w.cut
	if err = cmp.Or(err, w.rewind(ctx)); err != nil {
		return nil, fmt.Errorf("%w. Nothing was done: maxPages can keep to the pages before that", err)
	}
	j.first, j.total, j.columns, w.cut = s.page, len(all), asked.Columns, cut
	s.loseTrack()
	if len(all) == 0 {
		return j, nil
	}
	matching, err := asked.Matching(args.Where, time.Now())
	if err != nil {
		return nil, err
	} else if len(matching) > maxSet && !args.DryRun {
		return nil, fmt.Errorf("%d rows match, and one call takes at most %d: narrow where", len(matching), maxSet)
	}
	for n, i := range matching {
		if args.Question != "" {
			s.progress("asking the model about row %d of %d", n+1, len(matching))
			if yes, err := s.decide(ctx, args.Question, describeCells(all[i].cells)); err != nil {
				return nil, fmt.Errorf("%w. Nothing was done", err)
			} else if !yes {
				continue
			}
		}
		census.settle(&all[i].identity)
		j.items = append(j.items, all[i])
	}
	return j, checkTemplates(args.Steps, j.table().Columns, len(j.items))
}

// telling are the cells that say what a row is about.
func telling(cells []extract.Cell) []extract.Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(cell extract.Cell) bool {
		return cell.Text == "" || cell.Column == linkColumn || slices.Contains(view.States, cell.Column)
	})
}

func labelOf(cells []extract.Cell) string {
	var texts []string
	for _, cell := range telling(cells) {
		texts = append(texts, cell.Text)
	}
	return view.Inline(strings.Join(texts, " | "), 120)
}

func describeCells(cells []extract.Cell) string {
	var lines []string
	for _, cell := range telling(cells) {
		lines = append(lines, cell.Column+": "+view.Inline(cell.Text, 500))
	}
	return strings.Join(lines, "\n")
}

func (j *job) table() *extract.Table {
	t := &extract.Table{}
	for _, it := range j.items {
		cells := it.cells
		if it.outcome != "" { // the states are those from before
			cells = append(telling(cells), extract.Cell{Column: "outcome", Text: strings.TrimSuffix(it.outcome+": "+it.reason, ": ")})
		}
		if it.text != "" {
			cells = append(cells, extract.Cell{Column: "content", Text: it.text})
		}
		t.Add(cells)
	}
	return t
}

func (j *job) tally() string {
	counts, troubles := map[string]int{}, []string{}
	for _, it := range j.items {
		if counts[it.outcome]++; it.outcome == rowFailed && len(troubles) < maxFailures {
			troubles = append(troubles, fmt.Sprintf("\n%s: %s", it.label, it.reason))
		}
	}
	return fmt.Sprintf("%d done, %d skipped, %d failed.%s", counts[rowDone], counts[rowSkipped], counts[rowFailed], strings.Join(troubles, ""))
}

func (j *job) waiting() []*item {
	return slices.DeleteFunc(slices.Clone(j.items), func(it *item) bool { return it.outcome != "" })
}

// consentOnce asks about an effect for all the rows that are left. Paying is asked about each time.
func (j *job) consentOnce() func(context.Context, tool.Intent) error {
	granted := map[tool.Effect]bool{}
	return func(ctx context.Context, intent tool.Intent) error {
		if granted[intent.Effect] {
			return nil
		} else if intent.Effect == tool.Pay || intent.Effect == tool.Credentials {
			return tool.Permit(ctx, intent)
		}
		left := j.waiting()
		lines := []string{fmt.Sprintf("%s, on each of %s of %s:", describeSteps(j.steps), count(len(left), "row"), j.first.Heading())}
		for _, it := range left[:min(len(left), maxListed)] {
			lines = append(lines, "  "+it.label)
		}
		if more := len(left) - maxListed; more > 0 {
			lines = append(lines, fmt.Sprintf("  and %d more, which dry_run lists", more))
		}
		err := tool.Permit(ctx, tool.Intent{Effect: intent.Effect, Summary: strings.Join(lines, "\n")})
		granted[intent.Effect] = err == nil
		return err
	}
}

// run does each row at most once, and gives every row an outcome.
func (j *job) run(ctx context.Context) (err error) {
	j.batch = j.consentOnce()
	defer func() {
		j.batch = nil
		for _, it := range j.waiting() {
			if it.outcome, it.reason = rowSkipped, "it is no longer in the list"; err != nil {
				it.reason = "not reached"
			}
		}
		if j.context != nil {
			j.context.News()
		}
		j.loseTrack()
	}()
	for _, step := range j.steps {
		if err := j.consent(ctx, tool.Intent{Effect: cmp.Or(stepEffects[step.Do], tool.Interact)}); err != nil {
			return err
		}
	}
	// Steps move rows from page to page, so the list is walked again for as long as that finds any.
	for found := true; found && len(j.waiting()) > 0; {
		if found, err = j.pass(ctx); err == nil {
			err = j.rewind(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (j *job) pass(ctx context.Context) (found bool, err error) {
	if err := j.refresh(ctx); err != nil { // a question may have taken long
		return false, err
	}
	for failures, more := 0, true; more; {
		waiting := j.waiting()
		if len(waiting) == 0 {
			break
		}
		screen := indexRows(j.rows())
		i := slices.IndexFunc(waiting, func(it *item) bool { return len(it.among(screen)) > 0 })
		if i < 0 {
			if more, _, err = j.advance(ctx); err != nil {
				return found, err
			}
			continue
		}
		it := waiting[i]
		j.progress("row %d of %d", len(j.items)-len(waiting)+1, len(j.items))
		found, err = true, j.work(ctx, it)
		switch clear(j.seen); {
		case errors.As(err, new(needless)):
			it.outcome, it.reason = rowSkipped, err.Error()
		case err != nil:
			it.outcome, it.reason, failures = rowFailed, j.explain(ctx, err).Error(), failures+1
		default:
			it.outcome, failures = rowDone, 0
		}
		if errors.Is(err, tool.ErrDeclined) || errors.Is(err, tool.ErrNeedsHuman) {
			it.outcome = ""
		}
		if endsAll(ctx, err) {
			return found, err
		} else if err := j.comeBack(ctx); err != nil {
			return found, err
		} else if failures == maxFailures && len(waiting) > 1 {
			return found, fmt.Errorf("%d rows failed one after another, so the rest were left alone", failures)
		}
	}
	return found, nil
}
