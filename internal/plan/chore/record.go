package chore

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/internal/plan/sitemap"
)

func concepts(text string) string { return strings.Join(sense.Concepts(text), " ") }

// identity is a row's cells but for ages, which change by themselves.
func (s *source) identity(row int) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(s.Rows[row]), ground.IsAge), "\x00")
}

var errGone = errors.New("it is no longer in the list as it was read")

// seek brings a list's row onto the screen.
func (s *source) seek(ctx context.Context, v *sitemap.Visitor, row int) (*view.Row, error) {
	if _, err := v.Go(ctx, s.place.Route); err != nil {
		return nil, err
	}
	wanted := s.items[row]
	if wanted.Twins > 1 {
		return nil, errors.New("the list has another row that is just like it")
	}
	at, seen := -1, 0
	survey, err := v.Rows.Survey(ctx, s.kind, func(shown *view.Row) bool {
		if seen++; s.isShownAs(row, shown) {
			at = seen - 1
		}
		return at >= 0
	})
	if v.Forget(); err != nil {
		return nil, err
	}
	if at < 0 {
		return nil, errGone
	}
	cursor, err := survey.GoTo(ctx, survey.Items[at])
	if err != nil {
		return nil, err
	}
	if _, err := cursor.Enter(ctx); err != nil {
		return nil, err
	}
	return cursor.Row(), nil
}

// isShownAs reports whether a row on the screen has the cells that were read.
func (s *source) isShownAs(row int, shown *view.Row) bool {
	if item := s.items[row]; item.ByTag && item.Tag != shown.Tag() {
		return false
	}
	if s.kind.Mail {
		return !slices.ContainsFunc(mailbox.Cells(shown), func(cell extract.Cell) bool {
			return !slices.Contains(view.States, cell.Column) && cell.Text != s.Cell(row, cell.Column)
		})
	}
	return !slices.ContainsFunc(shown.Fields, func(f view.Field) bool {
		return !f.IsControl && !ground.IsAge(f.Text) && f.Text != s.Cell(row, f.Name)
	})
}

// opened is a record on the screen.
type opened struct {
	page *view.Page
	// before is the page that it was opened from.
	before *view.Page
}

func (o opened) text() string { return sitemap.TextOf(o.page, o.before) }

// open shows a record's own page or pane.
func (s *source) open(ctx context.Context, v *sitemap.Visitor, row int) (opened, error) {
	if s.OfPages {
		page, err := v.Go(ctx, s.pages[row].Route)
		return opened{page, v.Before()}, err
	}
	shown, err := s.seek(ctx, v, row)
	if err != nil {
		return opened{}, err
	}
	return s.openShown(ctx, v, shown)
}

func (s *source) openShown(ctx context.Context, v *sitemap.Visitor, shown *view.Row) (opened, error) {
	before := v.Page()
	e := s.opener(before, shown)
	if e == nil {
		return opened{}, fmt.Errorf("the rows of %s cannot be opened", s.heading())
	}
	page, err := v.Click(ctx, e)
	return opened{page, before}, err
}

// opener is a message's subject, the link that names the row, or else a text that is no control.
func (s *source) opener(page *view.Page, row *view.Row) *view.Element {
	if _, subject, _, _ := mailbox.Parts(row); s.kind.Mail && subject.Text != "" {
		return row.TextAt(subject)
	}
	if link := ownLink(page, row); link != nil {
		return link
	}
	var plain *view.Element
	for _, f := range row.Fields {
		if f.IsControl || f.IsGroup || f.IsIcon || f.Text == "" {
			continue
		}
		setting := page.SettingOf(row.TextAt(f))
		isPlain := setting.Control.Role == view.RoleText || !slices.Contains(row.Controls(), setting.Control) ||
			setting.Control.ID() == row.Element().ID()
		isCommand := !isPlain && (sense.IsCommand(f.Text) && !sense.Leads(f.Text) || setting.Control.IsCheckable())
		switch {
		case isCommand || slices.Contains(s.Related, f.Name):
		case strings.HasPrefix(f.Link(), "http"):
			return row.TextAt(f)
		case plain == nil && f.Link() == "" && isPlain:
			plain = row.TextAt(f)
		}
	}
	return plain
}

// ownLink is the row's link that says that it opens it, or its first to a page under the list's address, where records
// usually are. It may be nil.
func ownLink(page *view.Page, row *view.Row) *view.Element {
	list, _, _ := strings.Cut(page.URL, "?")
	for _, e := range row.Controls() {
		address, _, _ := strings.Cut(e.Link(), "?")
		rest, isUnder := strings.CutPrefix(address, strings.TrimSuffix(list, "/")+"/")
		isRecord := rest != "" && sense.HasDigit(strings.Split(rest, "/")[0]) && !isRowCommand(e)
		opens := e.Link() != "" && isRowCommand(e) && slices.Contains(sense.Commands(e.Name()+" "+path.Dir(address)), "open")
		if isUnder && isRecord || opens && guard.Click(page.SettingOf(e)).Harmless() {
			return e
		}
	}
	return nil
}

// isRowCommand is false for a link that only reads like a command, as a record's title may.
func isRowCommand(e *view.Element) bool {
	return e.IsIcon() && !sense.HasDigit(e.Name()) || sense.IsCommand(e.Name())
}

// commandOf is the first command in a control's label, or empty.
func commandOf(e *view.Element) string {
	if e.IsField() {
		return ""
	}
	return append(sense.Commands(e.Name()), "")[0]
}
