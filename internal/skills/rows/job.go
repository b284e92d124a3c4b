package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// Job is a set of rows with the steps for each.
type Job struct {
	*walk
	steps   []Step
	Items   []*Item
	Total   int
	columns []string
	// first is the page before any step, by which a row's own text is known.
	first *view.Page
}

func (j *Job) Table() *extract.Table {
	t := &extract.Table{}
	for _, it := range j.Items {
		cells := it.Cells
		if it.outcome != "" { // the states are those from before
			cells = append(telling(cells), extract.Cell{Column: "outcome", Text: strings.TrimSuffix(it.outcome+": "+it.reason, ": ")})
		}
		if it.Text != "" {
			cells = append(cells, extract.Cell{Column: "content", Text: it.Text})
		}
		t.Add(cells)
	}
	return t
}

func (j *Job) Tally() string {
	counts, troubles := map[string]int{}, []string{}
	for _, it := range j.Items {
		if counts[it.outcome]++; it.outcome == rowFailed && len(troubles) < maxFailures {
			troubles = append(troubles, fmt.Sprintf("\n%s: %s", it.label, it.reason))
		}
	}
	return fmt.Sprintf("%d done, %d skipped, %d failed.%s", counts[rowDone], counts[rowSkipped], counts[rowFailed], strings.Join(troubles, ""))
}

func (j *Job) waiting() []*Item {
	return slices.DeleteFunc(slices.Clone(j.Items), func(it *Item) bool { return it.outcome != "" })
}

// consentOnce asks about an effect for all the rows that are left. Paying, and what has a caution, is asked about each time.
func (j *Job) consentOnce() func(context.Context, tool.Intent) error {
	granted := map[guard.Grant]bool{}
	return func(ctx context.Context, intent tool.Intent) error {
		grant := guard.Grant{Effect: intent.Effect, Site: site.Of(intent.URL)}
		if !guard.Grantable(intent.Effect) || intent.Caution != "" {
			return tool.Permit(ctx, intent)
		}
		if granted[grant] {
			return nil
		}
		left := j.waiting()
		lines := []string{fmt.Sprintf("%s, on each of %s of %s:", describeSteps(j.steps), session.Count(len(left), "row"), j.first.Heading())}
		for _, it := range left[:min(len(left), session.MaxListed)] {
			lines = append(lines, "  "+it.label)
		}
		if more := len(left) - session.MaxListed; more > 0 {
			lines = append(lines, fmt.Sprintf("  and %d more, which dry_run lists", more))
		}
		err := tool.Permit(ctx, tool.Intent{Effect: intent.Effect, URL: intent.URL, Summary: strings.Join(lines, "\n")})
		granted[grant] = err == nil
		return err
	}
}

// Run does each row at most once, and gives every row an outcome.
func (j *Job) Run(ctx context.Context) (err error) {
	j.Batch = j.consentOnce()
	defer func() {
		j.Batch = nil
		for _, it := range j.waiting() {
			if it.outcome, it.reason = rowSkipped, "it is no longer in the list"; err != nil {
				it.reason = "not reached"
			}
		}
		if j.Context() != nil {
			j.Context().News()
		}
		j.LoseTrack()
	}()
	for _, step := range j.steps {
		if err := j.Consent(ctx, tool.Intent{Effect: j.Strictly(cmp.Or(stepEffects[step.Do], tool.Interact), slices.Contains(markingSteps, step.Do))}); err != nil {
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

func (j *Job) pass(ctx context.Context) (found bool, err error) {
	if err := j.refresh(ctx); err != nil { // a question may have taken long
		return false, err
	}
	for failures, more := 0, true; more; {
		waiting := j.waiting()
		if len(waiting) == 0 {
			break
		}
		screen := indexRows(j.rows())
		i := slices.IndexFunc(waiting, func(it *Item) bool { return len(it.among(screen)) > 0 })
		if i < 0 {
			if more, _, err = j.advance(ctx); err != nil {
				return found, err
			}
			continue
		}
		it := waiting[i]
		j.Progress(ctx, "row %d of %d", len(j.Items)-len(waiting)+1, len(j.Items))
		found, err = true, j.work(ctx, it)
		switch clear(j.seen); {
		case errors.As(err, new(needless)):
			it.outcome, it.reason = rowSkipped, err.Error()
		case err != nil:
			it.outcome, it.reason, failures = rowFailed, j.Explain(ctx, err).Error(), failures+1
		default:
			it.outcome, failures = rowDone, 0
		}
		if errors.Is(err, tool.ErrDeclined) || errors.Is(err, tool.ErrNeedsHuman) {
			it.outcome = ""
		}
		if session.EndsAll(ctx, err) {
			return found, err
		}
		if err := j.comeBack(ctx); err != nil {
			return found, err
		}
		if failures == maxFailures && len(waiting) > 1 {
			return found, fmt.Errorf("%d rows failed one after another, so the rest were left alone", failures)
		}
	}
	return found, nil
}

// comeBack returns to the list from wherever a row's steps have led.
func (j *Job) comeBack(ctx context.Context) error {
	tab, err := j.CurrentTab(ctx)
	if err == nil && tab != j.home {
		j.Context().Select(j.home)
		err = j.Context().CloseTab(ctx, tab)
	}
	for back := 0; err == nil; back++ {
		if dialog := j.home.Dialog(); dialog != nil {
			err = j.home.Answer(ctx, guard.Dialog(dialog.Kind, dialog.Message).Harmless() && dialog.Kind != "confirm" && dialog.Kind != "prompt", nil)
		}
		err = errors.Join(err, j.refresh(ctx))
		if err != nil || j.list != nil || j.home.URL() == j.start && len(j.waiting()) == 0 {
			break
		}
		if back == maxBack || j.home.URL() == j.start || j.home.Travel(ctx, -1) != nil {
			return j.reload(ctx)
		}
	}
	return err
}

func (j *Job) reload(ctx context.Context) error {
	move := j.home.Navigate
	if j.home.URL() == j.start { // going there again would only jump to its anchor
		move = func(ctx context.Context, _ string) error { return j.home.Travel(ctx, 0) }
	}
	if err := move(ctx, j.start); err != nil {
		return err
	}
	return j.rewind(ctx)
}
