package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

const (
	// maxSet is the most rows that one call works on.
	maxSet = 5000
	// maxFailures is how many rows in a row may fail before the rest are left alone.
	maxFailures = 3
)

func (s *Skill) EachTools() []*tool.Tool {
	return []*tool.Tool{session.Declare(s.Session, tool.Spec{
		Name: "browser_each", Usable: s.HasLongList,
		Description: "Do steps on every chosen row of a list.\nOn all its pages. Choose by where or a yes/no question; dry_run shows rows and columns.",
	}, s.each)}
}

type EachArgs struct {
	Target   string `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	Where    string `json:"where,omitempty" jsonschema:"Such as: unread and sender contains \"Ann\"" tool:"expected,alias=condition|rule|filter"`
	Question string `json:"question,omitempty" tool:"alias=ask"`
	Steps    []Step `json:"steps,omitempty" tool:"expected"`
	DryRun   bool   `json:"dry_run,omitempty" tool:"advanced"`
	MaxPages int    `json:"maxPages,omitempty" tool:"advanced"`
}

// How a row ends. One that is waiting has no outcome.
const (
	rowDone    = "done"
	rowSkipped = "skipped"
	rowFailed  = "failed"
)

// Item is a row of the set. It outlasts the page on which it was seen.
type Item struct {
	identity
	Cells []extract.Cell
	label string

	outcome, reason string
	Text            string // that its steps read
}

func (s *Skill) each(ctx context.Context, args EachArgs) (session.Reply, error) {
	if err := checkSteps(args.Steps, args.DryRun); err != nil {
		return session.Reply{}, err
	}
	j, err := s.ChooseRows(ctx, args)
	if err != nil {
		return session.Reply{}, err
	}
	chosen := strings.TrimSpace(fmt.Sprintf("Chose %d of %s. %s", len(j.Items), session.Count(j.Total, "row"), j.cut))
	if args.DryRun || len(j.Items) == 0 {
		table := j.Table()
		s.Keep("", table)
		result, err := s.Present(ctx, fmt.Sprintf("%s Nothing was done. A rule can use: %s.", chosen, strings.Join(j.columns, ", ")), table, "")
		result.Unchanged = err == nil && s.Readout(result.String()).Unchanged
		return result, err
	}
	stopped := j.Run(ctx)
	session.CallOf(ctx).Trace.Failures = len(slices.DeleteFunc(slices.Clone(j.Items), func(it *Item) bool { return it.outcome != rowFailed }))
	table := j.Table()
	s.Keep("", table)
	result, err := s.Present(ctx, chosen+"\n"+j.Tally(), table, "")
	if stopped != nil || !slices.ContainsFunc(j.Items, func(it *Item) bool { return it.outcome != rowFailed }) {
		return result, fmt.Errorf("%w. %s", cmp.Or(stopped, errors.New("no row could be done")), j.Tally())
	}
	return result, err
}

// ChooseRows fixes the set before anything is done, since steps change what rules look at.
func (s *Skill) ChooseRows(ctx context.Context, args EachArgs) (*Job, error) {
	w, err := s.startWalk(ctx, args.Target, args.MaxPages)
	if err != nil {
		return nil, err
	}
	j, record := &Job{walk: w, steps: args.Steps}, recorder{mail: w.mail}
	var all []*Item
	var census census
	asked := &extract.Table{}
	err = w.visit(ctx, func(fresh []*view.Row) error {
		for _, row := range fresh {
			it := &Item{identity: census.enrol(row, w.rows()), Cells: record.cells(row, w.shape.IsTable)}
			it.label = labelOf(it.Cells)
			all = append(all, it)
			asked.Add(withStates(it.Cells, row))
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
	j.first, j.Total, j.columns, w.cut = s.Page(), len(all), asked.Columns, cut
	s.LoseTrack()
	if len(all) == 0 {
		return j, nil
	}
	matching, err := asked.Matching(args.Where, time.Now())
	if err != nil {
		return nil, err
	}
	if len(matching) > maxSet && !args.DryRun {
		return nil, fmt.Errorf("%d rows match, and one call takes at most %d: narrow where", len(matching), maxSet)
	}
	for n, i := range matching {
		if args.Question != "" {
			s.Progress(ctx, "asking the model about row %d of %d", n+1, len(matching))
			yes, err := s.Decide(ctx, args.Question, DescribeCells(all[i].Cells))
			if err != nil {
				return nil, fmt.Errorf("%w. Nothing was done", err)
			}
			if !yes {
				continue
			}
		}
		census.settle(&all[i].identity)
		j.Items = append(j.Items, all[i])
	}
	return j, checkTemplates(args.Steps, j.Table().Columns, len(j.Items))
}

// telling are the cells that say what a row is about.
func telling(cells []extract.Cell) []extract.Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(cell extract.Cell) bool {
		return cell.Text == "" || cell.Column == LinkColumn || slices.Contains(view.States, cell.Column)
	})
}

func labelOf(cells []extract.Cell) string {
	var texts []string
	for _, cell := range telling(cells) {
		texts = append(texts, cell.Text)
	}
	return view.Inline(strings.Join(texts, " | "), 120)
}

func DescribeCells(cells []extract.Cell) string {
	var lines []string
	for _, cell := range telling(cells) {
		lines = append(lines, cell.Column+": "+view.Inline(cell.Text, 500))
	}
	return strings.Join(lines, "\n")
}
