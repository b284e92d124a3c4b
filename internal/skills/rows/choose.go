package rows

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// maxChosen is the most rows that one call works on.
const maxChosen = 5000

// Item is a chosen row. It outlasts the page on which it was seen, and its JSON is a stored format.
type Item struct {
	Identity
	// Cells are in the order of the Columns of its Choice.
	Cells []string `json:"cells"`
	// Label names it for a person.
	Label string `json:"label"`
	// Content is what its steps have read.
	Content string `json:"content,omitempty"`
}

// Rule says which rows to choose.
type Rule struct {
	// Target is the list, or a row of it. Empty means the page's main list.
	Target string
	// Where is an expression over the columns, and Question one for a model about each row that is left.
	Where, Question string
	MaxPages        int
	// Unbounded lifts the limit on the number of rows, for when nothing will be done to them.
	Unbounded bool
}

// Choice is the rows that a rule has chosen.
type Choice struct {
	Items   []*Item
	Columns []string
	// RuleColumns are all that a rule can name.
	RuleColumns []string
	// Summary says how many were chosen of how many, and whether the list went on.
	Summary string
}

// Choose walks the whole list and fixes the rows before anything is done, since steps change what rules look at.
// The walk is back at the top of the list.
func (s *Skill) Choose(ctx context.Context, rule Rule) (*Walk, Choice, error) {
	w, err := s.startWalk(ctx, Which{Target: rule.Target}, rule.MaxPages)
	if err != nil {
		return nil, Choice{}, err
	}
	if groups := w.separateGroups(); groups != nil && rule.Target == "" && !rule.Unbounded && !namesGroup.MatchString(rule.Where) {
		return nil, Choice{}, fmt.Errorf("the page has such rows in several groups (%s): give one as target, or a rule on group, "+
			`such as group != "" for all`, view.Inline(strings.Join(groups, ", "), 200))
	}
	roll := &roll{Walk: w}
	if _, err = w.readWhole(ctx, roll); err != nil {
		return nil, Choice{}, fmt.Errorf("%w. Nothing was done: maxPages can keep to the pages before that", err)
	}
	asked, cells := roll.asked, roll.cells
	w.first = s.Page()
	s.LoseTrack()
	matching, err := s.match(ctx, rule, asked, cells)
	if err != nil {
		return nil, Choice{}, err
	}
	chosen := &extract.Table{}
	for _, i := range matching {
		chosen.Add(cells[i])
	}
	summary := fmt.Sprintf("Chose %d of %s. %s", len(matching), session.Count(len(cells), "row"), w.remark)
	choice := Choice{Columns: chosen.Columns, RuleColumns: asked.Columns, Summary: strings.TrimSpace(summary)}
	for n, i := range matching {
		roll.census.settle(&roll.identities[i])
		choice.Items = append(choice.Items, &Item{Identity: roll.identities[i], Cells: chosen.Rows[n], Label: labelOf(cells[i])})
	}
	return w, choice, nil
}

var namesGroup = regexp.MustCompile(`(?i)\bgroup\b`)

// separateGroups names the parts of a list that stand apart under headings, such as Pending and Approved. Steps for one
// may be wrong for another. It is nil for a list of one piece, and for one that is parted by days.
func (w *Walk) separateGroups() (names []string) {
	if w.List() == nil || !w.List().IsJoined() || w.Mail {
		return nil
	}
	for _, row := range w.Rows() {
		for _, f := range row.Fields {
			if f.IsGroup && !slices.Contains(names, f.Text) && extract.RecentDate(f.Text, time.Now()) == "" {
				names = append(names, f.Text)
			}
		}
	}
	if len(names) < 2 {
		return nil
	}
	return names
}

// roll is the reader for a choice. It keeps what it takes to find each row again.
type roll struct {
	*Walk
	census     census
	identities []Identity
	cells      [][]extract.Cell
	asked      *extract.Table
}

func (r *roll) begin() { *r = roll{Walk: r.Walk, asked: &extract.Table{}} }

func (r *roll) use(fresh []*view.Row) error {
	for _, row := range fresh {
		cells := recorder{mail: r.Mail}.cells(row, r.Shape.IsTable)
		r.identities, r.cells = append(r.identities, r.census.enrol(row, r.Rows())), append(r.cells, cells)
		r.asked.Add(withStates(cells, row))
	}
	if len(r.cells) > extract.MaxRows {
		return fmt.Errorf("the list has more than %d rows: set maxPages", extract.MaxRows)
	}
	return nil
}

// merge does not: a list that will not keep still cannot be worked through.
func (*roll) merge(int) bool { return false }

// match returns the numbers of the rows that a rule chooses.
func (s *Skill) match(ctx context.Context, rule Rule, asked *extract.Table, cells [][]extract.Cell) ([]int, error) {
	if len(cells) == 0 {
		return nil, nil
	}
	matching, err := asked.Matching(rule.Where, time.Now())
	if err == nil && len(matching) > maxChosen && !rule.Unbounded {
		err = fmt.Errorf("%d rows match, and one call takes at most %d: narrow where", len(matching), maxChosen)
	}
	if err != nil || rule.Question == "" {
		return matching, err
	}
	var agreed []int
	for n, i := range matching {
		s.Progress(ctx, "asking the model about row %d of %d", n+1, len(matching))
		yes, err := s.Decide(ctx, rule.Question, Describe(cells[i]))
		if err != nil {
			return nil, fmt.Errorf("%w. Nothing was done", err)
		}
		if yes {
			agreed = append(agreed, i)
		}
	}
	return agreed, nil
}

// Named pairs the row's cells with their columns.
func (it *Item) Named(columns []string) []extract.Cell {
	var cells []extract.Cell
	for i, text := range it.Cells {
		cells = append(cells, extract.Cell{Column: columns[i], Text: text})
	}
	return cells
}

// Telling are the cells that say what a row is about.
func Telling(cells []extract.Cell) []extract.Cell {
	return slices.DeleteFunc(slices.Clone(cells), func(cell extract.Cell) bool {
		return cell.Text == "" || cell.Column == LinkColumn || slices.Contains(view.States, cell.Column)
	})
}

func labelOf(cells []extract.Cell) string {
	var texts []string
	for _, cell := range Telling(cells) {
		texts = append(texts, cell.Text)
	}
	return view.Inline(strings.Join(texts, " | "), 120)
}

// Describe writes those for a model, one to a line.
func Describe(cells []extract.Cell) string {
	var lines []string
	for _, cell := range Telling(cells) {
		lines = append(lines, cell.Column+": "+view.Inline(cell.Text, 500))
	}
	return strings.Join(lines, "\n")
}
