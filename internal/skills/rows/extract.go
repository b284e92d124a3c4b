package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/outfile"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// ExtractTools has browser_extract.
func (s *Skill) ExtractTools() []*tool.Tool {
	return []*tool.Tool{session.Declare(s.Session, tool.Spec{
		Name: "browser_extract", Effect: tool.Read, Usable: s.HasLongList,
		Description: "Collect all pages of a table or list.\nThe main one, or the target's, into a data set and a file (.csv .tsv .json .jsonl .xlsx .md).",
	}, s.extract)}
}

type extractArgs struct {
	Target      string            `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	Where       string            `json:"where,omitempty" jsonschema:"As for browser_each"`
	Filename    string            `json:"filename,omitempty"`
	Name        string            `json:"name,omitempty" tool:"advanced"`
	Fields      map[string]string `json:"fields,omitempty" jsonschema:"Columns wanted: name to label or description" tool:"advanced"`
	Detail      bool              `json:"detail,omitempty" jsonschema:"Look for fields on each row's linked page too" tool:"advanced"`
	Links       string            `json:"links,omitempty" jsonschema:"Add cells' links; final follows redirects" tool:"advanced,enum=written|final"`
	MaxPages    int               `json:"maxPages,omitempty" tool:"advanced"`
	Screenshots bool              `json:"screenshots,omitempty" tool:"advanced"`
}

// collected is the rows of a walk, with the page that each leads to.
type collected struct {
	*extract.Table
	pages []string
	// commands are the addresses of links that do something, such as Delete, and so are never followed.
	commands map[string]bool
}

func (s *Skill) extract(ctx context.Context, args extractArgs) (session.Reply, error) {
	if args.Filename != "" {
		if err := extract.CheckFormat(args.Filename); err != nil {
			return session.Reply{}, err
		}
	}
	if args.Detail && len(args.Fields) == 0 {
		return session.Reply{}, errors.New("detail needs the fields to look for")
	}
	w, err := s.startWalk(ctx, args.Target, args.MaxPages)
	if err != nil {
		return session.Reply{}, err
	}
	restore, err := w.drawAllColumns(ctx)
	defer restore()
	if err != nil {
		return session.Reply{}, err
	}
	rows, stopped := w.collect(ctx, args)
	pages := w.pages
	if rows == nil {
		return session.Reply{}, stopped
	}
	if ctx.Err() == nil && !errors.Is(stopped, tool.ErrFatal) && (pages > 1 || w.scrolls || w.List() == nil) {
		stopped = cmp.Or(stopped, w.Rewind(ctx))
	}
	var pictures []string
	if stopped == nil && args.Screenshots {
		if pictures, stopped = w.photograph(ctx); len(pictures) > 0 {
			w.cut = fmt.Sprintf("Saved %s, from %s on. %s", session.Count(len(pictures), "picture"), pictures[0], w.cut)
		}
	}
	if stopped == nil {
		stopped = s.enrich(ctx, rows, args)
	}
	w.home.Context().News() // of pages that have been left
	s.LoseTrack()
	name := s.Keep(args.Name, rows.Table)
	summary := strings.TrimSpace(fmt.Sprintf("Collected %s from %s (data set %s). %s", session.Count(len(rows.Rows), "row"), session.Count(pages, "page"), name, w.cut))
	if stopped != nil && args.Filename != "" {
		args.Filename = outfile.Partial(args.Filename)
	}
	result, err := s.Present(context.WithoutCancel(ctx), summary, rows.Table, args.Filename)
	result.Files = append(result.Files, pictures...)
	if err != nil {
		return result, fmt.Errorf("%w. %s browser_data can save it", errors.Join(stopped, err), summary)
	}
	if stopped != nil {
		return result, fmt.Errorf("%w. %s", stopped, result.Text)
	}
	return result, nil
}

// collect returns what it has even with an error, unless the rule was at fault.
func (w *Walk) collect(ctx context.Context, args extractArgs) (*collected, error) {
	rows, asked := &collected{Table: &extract.Table{}, commands: map[string]bool{}}, &extract.Table{}
	record := recorder{mail: w.Mail, links: args.Links != ""}
	w.readsOnly = true
	stopped := w.visit(ctx, func(fresh []*view.Row) error {
		for _, row := range fresh {
			if len(rows.Rows) == extract.MaxRows {
				return fmt.Errorf("the list has more than %d rows", extract.MaxRows)
			}
			cells := record.cells(row, w.Shape.IsTable)
			if rows.Add(cells); args.Where != "" {
				asked.Add(withStates(cells, row))
			}
			if args.Links == "final" {
				for _, e := range row.Controls() {
					if e.Link() != "" && !guard.Click(w.Page().SettingOf(e)).Harmless() {
						rows.commands[e.Link()] = true
					}
				}
			}
			if rows.pages = append(rows.pages, ""); args.Detail {
				rows.pages[len(rows.pages)-1] = w.harmlessLink(row)
			}
		}
		w.Progress(ctx, "%s collected", session.Count(len(rows.Rows), "row"))
		return nil
	})
	if rows.Columns == nil {
		rows.Columns = w.Shape.Columns()
	}
	if args.Where == "" || len(rows.Rows) == 0 {
		return rows, stopped
	}
	matching, err := asked.Matching(args.Where, time.Now())
	if err != nil {
		return nil, cmp.Or(w.Rewind(ctx), err)
	}
	for to, from := range matching {
		rows.Rows[to], rows.pages[to] = rows.Rows[from], rows.pages[from]
	}
	rows.Rows = rows.Rows[:len(matching)]
	return rows, stopped
}
