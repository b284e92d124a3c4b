package rows

import (
	"context"
	"errors"
	"slices"

	"errand/internal/browser"
	"errand/internal/guard/site"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/skills/target"
	"errand/tool"
)

// RowTool does the steps for a row that no other tool does.
const RowTool = "browser_row"

// Cursor is the row that steps are being done on. The calls of those steps carry it in their context.
type Cursor struct {
	*Walk
	*Item
	// Columns name the item's cells.
	Columns []string
	// Handled counts the row's twins that have had their steps, which may have removed them.
	Handled int
	// Opened is true once the row's own page or pane has been opened.
	Opened bool
}

type cursorKey struct{}

// Enter brings the row into view, and returns the context for the calls of its steps.
func (c *Cursor) Enter(ctx context.Context) (context.Context, error) {
	row, err := c.pick(indexRows(c.Rows()), c.Handled)
	if err == nil && c.scrolls { // scrolling may draw it anew, so that comes before its controls are looked for
		err = c.reveal(ctx, row.Element(), browser.ElementInMiddle)
	}
	c.Leaks.Hear(site.Of(c.start), c.Describe())
	return context.WithValue(ctx, cursorKey{}, c), err
}

// CursorOf returns the row that a call is a step for, or nil.
func CursorOf(ctx context.Context) *Cursor {
	c, _ := ctx.Value(cursorKey{}).(*Cursor)
	return c
}

// DeclareStep declares a tool that works only as a step for a row.
func DeclareStep[A any](s *session.Session, name string, run func(context.Context, *Cursor, A) (session.Reply, error)) *tool.Tool {
	return session.Declare(s, tool.Spec{Name: name, Family: session.Unlisted}, func(ctx context.Context, args A) (session.Reply, error) {
		c := CursorOf(ctx)
		if c == nil {
			return session.Reply{}, errors.New(name + " is only for the steps of browser_each")
		}
		return run(ctx, c, args)
	})
}

// Describe is the row's cells for a model.
func (c *Cursor) Describe() string { return Describe(c.Named(c.Columns)) }

// Row is nil when the page does not show it.
func (c *Cursor) Row() *view.Row {
	row, _ := c.pick(indexRows(c.Rows()), c.Handled)
	return row
}

// Alike counts the rows on the screen that may be this one.
func (c *Cursor) Alike() int { return len(c.among(indexRows(c.Rows()))) }

// Place is the page as a step for this row sees it.
func (c *Cursor) Place() target.Place {
	return target.Place{Tab: c.Tab(), Page: c.Page(), ForRow: true, Row: c.Row(), List: c.List()}
}

type rowArgs struct {
	Do     string `json:"do" tool:"enum=hover|open|read|select|back"`
	Target string `json:"target,omitempty"`
}

// RowTools has RowTool.
func (s *Skill) RowTools() []*tool.Tool {
	return []*tool.Tool{DeclareStep(s.Session, RowTool, doRow)}
}

func doRow(ctx context.Context, c *Cursor, args rowArgs) (session.Reply, error) {
	var err error
	switch args.Do {
	case "hover":
		err = c.hover(ctx)
	case "open":
		err = c.Open(ctx)
	case "back":
		err = c.Return(ctx, false)
	case "read":
		err = c.Read(ctx, args.Target)
		return session.Reply{Text: view.Clip(c.Content, c.Budget, "left out")}, err
	case "select":
		return c.tick(ctx)
	}
	if err != nil {
		return session.Reply{}, err
	}
	return c.Report(ctx, "")
}

var errRowGone = errors.New("the row is not on the page")

func (c *Cursor) hover(ctx context.Context) error {
	row := c.Row()
	if row == nil {
		return errRowGone
	}
	if err := c.Tab().Hover(ctx, row.Element()); err != nil {
		return err
	}
	return c.refresh(ctx)
}

// Control returns the row's control that fits, or nil. It points at the row if that is needed to show it.
func (c *Cursor) Control(ctx context.Context, fits func(*view.Element) bool) (*view.Element, error) {
	for hovered := false; c.Row() != nil; hovered = true {
		controls := c.Row().Controls()
		if i := slices.IndexFunc(controls, fits); i >= 0 {
			return controls[i], nil
		}
		if hovered {
			break
		}
		err := c.hover(ctx)
		if errors.As(err, new(*browser.CoveredError)) {
			break // a dialog or a menu is open
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// Open clicks what the row is about: a message's subject, or else its main link or its first text.
func (c *Cursor) Open(ctx context.Context) error {
	if c.Opened {
		return nil
	}
	row := c.Row()
	if row == nil {
		return errRowGone
	}
	c.Opened = true
	_, subject, _, _ := mailbox.Parts(row)
	if c.Mail && subject.Text != "" && c.Page().SettingOf(row.TextAt(subject)).Control.Role != "button" {
		c.NoteRow(ctx, row.TextAt(subject))
		// A subject is no command, whatever its words, so the gate is not asked.
		if err := c.Tab().Click(ctx, row.TextAt(subject), browser.ClickOptions{}); err != nil {
			return err
		}
		return c.refresh(ctx)
	}
	e := row.MainLink()
	if e == nil {
		e = row.TextAt(row.Fields[slices.IndexFunc(row.Fields, func(f view.Field) bool { return f.Text != "" })])
	}
	return c.act.Click(ctx, e)
}

// Read keeps as the row's content the text of a part of the page, or else what opening the row brings up.
func (c *Cursor) Read(ctx context.Context, part string) error {
	e, err := c.LocateIfAny(ctx, part)
	if err == nil && e == nil && c.List() != nil {
		err = c.Open(ctx)
	}
	if err != nil {
		return err
	}
	c.Content = c.Page().NewText(c.first, c.List())
	if e != nil || c.Content == "" {
		c.Content, err = session.Markdown(c.Page(), e, false)
	}
	return err
}

// IsTickBox is true for a checkbox that selects its row.
func IsTickBox(e *view.Element) bool {
	return e.Role == "checkbox" && !mailbox.StarHint.MatchString(e.Name())
}

func (c *Cursor) tick(ctx context.Context) (session.Reply, error) {
	box, err := c.Control(ctx, IsTickBox)
	switch {
	case err != nil:
		return session.Reply{}, err
	case box == nil:
		return session.Reply{}, errors.New("the row has no checkbox")
	case box.Checked():
		return session.Reply{Text: "it was selected already", Needless: true}, nil
	}
	return session.Reply{Text: "Selected the row."}, c.act.Click(ctx, box)
}
