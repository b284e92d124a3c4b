package rows

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// collected is the rows of a walk, with the page that each leads to.
type collected struct {
	*extract.Table
	pages []string
	// commands are the addresses of links that do something, such as Delete, and so are never followed.
	commands map[string]bool
	// read counts the rows before any rule, and exact names the columns that come from the page's data.
	read  int
	exact []string
	// shown is as for session.Reply. It is set only if the rows are all those of the list, as they were read.
	shown map[[2]int]view.Shown
}

// gathered is a row as it was on the screen. asked also has the states that a rule may name.
type gathered struct {
	cells, asked []extract.Cell
	page, gist   string
	times        map[string][]view.ExactTime
}

// gatherer is the reader of browser_extract.
type gatherer struct {
	*Walk
	args     extractArgs
	progress func(rows int)
	commands map[string]bool
	// passes has the rows of each way through the list.
	passes [][]gathered
}

func (g *gatherer) begin() { g.passes = append(g.passes, nil) }

func (g *gatherer) use(fresh []*view.Row) error {
	rows := &g.passes[len(g.passes)-1]
	if len(*rows)+len(fresh) > extract.MaxRows {
		return fmt.Errorf("the list has more than %d rows", extract.MaxRows)
	}
	record := recorder{mail: g.Mail, links: g.args.Links != ""}
	for _, row := range fresh {
		one := gathered{cells: record.cells(row, g.Shape.IsTable), gist: g.tally.gists[len(*rows)], times: exactTimes(row)}
		if g.args.Where != "" {
			one.asked = withStates(one.cells, row)
		}
		if g.args.Detail {
			one.page = g.harmlessLink(row)
		}
		if g.args.Links == "final" {
			g.noteCommands(row)
		}
		*rows = append(*rows, one)
	}
	g.progress(len(*rows))
	return nil
}

func (g *gatherer) noteCommands(row *view.Row) {
	for _, e := range row.Controls() {
		if e.Link() != "" && !guard.Click(g.Page().SettingOf(e)).Harmless() {
			g.commands[e.Link()] = true
		}
	}
}

// merge knows a row by its first text, which is an identity if just as many differ as the list has rows.
func (g *gatherer) merge(total int) bool {
	var merged []gathered
	known := map[string]bool{}
	for _, pass := range slices.Backward(g.passes) {
		for _, row := range pass {
			if !known[row.gist] {
				known[row.gist], merged = true, append(merged, row)
			}
		}
	}
	if len(merged) == total {
		g.passes = append(g.passes, merged)
	}
	return len(merged) == total
}

// collect returns what it has even with an error, unless the rule was at fault.
func (w *Walk) collect(ctx context.Context, args extractArgs) (*collected, *tally, error) {
	g := &gatherer{Walk: w, args: args, commands: map[string]bool{}}
	g.progress = func(rows int) { w.Progress(ctx, "%s collected", session.Count(rows, "row")) }
	w.readsOnly = true
	seen, stopped := w.readWhole(ctx, g)
	best := g.passes[len(g.passes)-1]
	if stopped != nil {
		best = slices.MaxFunc(g.passes, func(a, b []gathered) int { return len(a) - len(b) })
	}
	rows, asked := &collected{Table: &extract.Table{}, commands: g.commands, read: len(best)}, &extract.Table{}
	for _, row := range best {
		rows.Add(row.cells)
		if rows.pages = append(rows.pages, row.page); args.Where != "" {
			asked.Add(row.asked)
		}
	}
	if rows.Columns == nil {
		rows.Columns = w.Shape.Columns()
	}
	if !args.AsShown && !w.Mail {
		rows.takeExact(w.refine(rows.Table), asked, w.Hide)
	}
	if args.Where == "" && len(args.Fields) == 0 && args.Links == "" {
		rows.noteShown(best)
	}
	if args.Where == "" || len(rows.Rows) == 0 {
		return rows, seen, stopped
	}
	matching, err := asked.Matching(args.Where, time.Now())
	if err != nil {
		return nil, seen, err
	}
	for to, from := range matching {
		rows.Rows[to], rows.pages[to] = rows.Rows[from], rows.pages[from]
	}
	rows.Rows = rows.Rows[:len(matching)]
	return rows, seen, stopped
}

// takeExact notes the columns that have been refined, masks the secrets in them, and has a rule go by their new values.
func (c *collected) takeExact(places []int, asked *extract.Table, hide func(string) string) {
	for _, place := range places {
		c.exact = append(c.exact, c.Columns[place])
		to := slices.Index(asked.Columns, c.Columns[place])
		for i, row := range c.Rows {
			if row[place] = hide(row[place]); to >= 0 {
				asked.Rows[i][to] = row[place]
			}
		}
	}
}

// account says how many rows were collected, of how many, and from where.
func (w *Walk) account(rows *collected, seen *tally, list, set string, whole bool) string {
	count := session.Count(len(rows.Rows), "row")
	if len(rows.Rows) != rows.read {
		count = fmt.Sprintf("%s that fit the rule, of %d", count, rows.read)
	}
	parts := []string{fmt.Sprintf("Collected %s from %s (data set %s).", count, session.Count(seen.pageCount(), "page"), set)}
	switch total := seen.total; {
	case !seen.startsFirst && whole && !seen.limited:
		parts = append(parts, "That is from the page that was open to the end: the pages before it are left out.")
	case whole && !seen.limited && total.Count == rows.read:
		parts = append(parts, fmt.Sprintf("That is all %d that the page says it has.", total.Count))
	case whole && !seen.limited:
		parts = append(parts, "That is all: the list ends there.")
	case total.Sure:
		parts = append(parts, fmt.Sprintf("The page says that it has %d.", total.Count))
	}
	parts = append(parts, "They are from "+list+".")
	if len(rows.exact) > 0 {
		parts = append(parts, "Exact values from the page's own data are in "+strings.Join(rows.exact, ", ")+".")
	}
	return strings.TrimSpace(strings.Join(append(parts, w.remark), " "))
}
