package rows

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/read"
	"errand/internal/skills/session"
	"errand/internal/skills/tabs"
)

// Turn is the work on one row.
type Turn struct {
	*Job
	*Item
	// handled counts the row's twins before it that have had their turn.
	handled int
	opened  bool
}

func (j *Job) work(ctx context.Context, it *Item) error {
	t := &Turn{Job: j, Item: it}
	for _, other := range j.Items {
		if other.outcome != "" && other.key == it.key && other.tag == it.tag {
			t.handled++
		}
	}
	row, err := it.pick(indexRows(j.rows()), t.handled)
	if err == nil && j.scrolls { // scrolling may draw it anew, so that comes before its controls are looked for
		err = j.reveal(ctx, row.Element(), browser.ElementInMiddle)
	}
	if err != nil {
		return err
	}
	t.Leaks.Hear(site.Of(j.start), DescribeCells(it.Cells))
	var skipped error
	effective := 0
	for i, s := range j.steps {
		err := t.do(ctx, s.Do, it.fill(s.Target), it.fill(s.Text), s.Text)
		if errors.As(err, new(*browser.Dialog)) && i+1 < len(j.steps) && j.steps[i+1].Do == "accept" {
			err = nil
		}
		if errors.As(err, new(needless)) {
			skipped = err
		} else if effective++; err != nil {
			return fmt.Errorf("%s: %w", s.Do, err)
		}
	}
	if effective == 0 {
		return skipped
	}
	return nil
}

// row is nil when the page does not show it.
func (t *Turn) row() *view.Row {
	row, _ := t.pick(indexRows(t.rows()), t.handled)
	return row
}

var errRowGone = errors.New("the row is not on the page")

// then looks at the page that an action has left.
func (t *Turn) then(ctx context.Context, err error) error {
	if err != nil {
		return err
	}
	return t.refresh(ctx)
}

func (t *Turn) do(ctx context.Context, verb, target, text, template string) (err error) {
	var e *view.Element
	if target != "" {
		if e, err = t.target(ctx, target); err != nil {
			return err
		}
	}
	switch verb {
	case "click":
		return t.press(ctx, e)
	case "type":
		if text != template && !secret.References.MatchString(template) {
			ctx = session.Literally(ctx)
		}
		return t.then(ctx, t.act.Type(ctx, e, text, false))
	case "choose":
		return t.then(ctx, t.act.Choose(ctx, e, []string{text}))
	case "press":
		_, err = t.act.Press(ctx, text)
		return t.then(ctx, err)
	case "hover":
		return t.hover(ctx, e)
	case "wait":
		_, err = t.read_.WaitFor(ctx, read.WaitArgs{Text: text})
		return t.then(ctx, err)
	case "accept":
		_, err = t.tabs_.HandleDialog(ctx, tabs.DialogArgs{Accept: true})
		return t.then(ctx, err)
	case "back":
		return t.comeBack(ctx)
	case "open":
		return t.open(ctx)
	case "read":
		return t.readOut(ctx, e)
	case "select":
		return t.tick(ctx, t.row())
	}
	return t.doMail(ctx, verb, text)
}

func (t *Turn) hover(ctx context.Context, e *view.Element) error {
	row := t.row()
	if e == nil && row == nil {
		return errRowGone
	}
	if e == nil {
		e = row.Element()
	}
	return t.then(ctx, t.Tab().Hover(ctx, e))
}

// inRow returns the row's control that fits, and points at the row if that takes a hover.
func (t *Turn) inRow(ctx context.Context, fits func(*view.Element) bool) (*view.Element, error) {
	for hovered := false; t.row() != nil; hovered = true {
		controls := t.row().Controls()
		if i := slices.IndexFunc(controls, fits); i >= 0 {
			return controls[i], nil
		}
		if hovered {
			break
		}
		err := t.hover(ctx, nil)
		if errors.As(err, new(*browser.CoveredError)) {
			break // a dialog or a menu is open
		}
		if err != nil {
			return nil, err
		}
	}
	return nil, nil
}

// outside lists the controls that are in no row of the list.
func (t *Turn) outside(fits func(*view.Element) bool) []*view.Element {
	return slices.DeleteFunc(t.Page().Controls(true), func(e *view.Element) bool { return !fits(e) || t.list != nil && t.list.Holds(e) })
}

// target never gives a control of another row. An open dialog comes before the row, whose own
// Delete has opened the one that asks again.
func (t *Turn) target(ctx context.Context, name string) (*view.Element, error) {
	named := func(e *view.Element) bool { return strings.EqualFold(e.Name(), strings.Trim(name, `"`)) }
	if asking := t.outside(func(e *view.Element) bool { return named(e) && t.Page().SettingOf(e).Dialog != "" }); len(asking) == 1 {
		return asking[0], nil
	}
	if e, err := t.inRow(ctx, named); e != nil || err != nil {
		return e, err
	}
	if row := t.row(); row != nil {
		for _, f := range row.Fields {
			if f.Text != "" && (strings.EqualFold(f.Name, name) || f.Text == name) {
				return row.TextAt(f), nil
			}
		}
		if address, matches, err := t.Tab().QueryIn(ctx, row.Element(), name); err != nil || matches == 1 && t.Page().At(address) != nil {
			return t.Page().At(address), err
		}
		// Rows often name their controls after themselves, as in "Approve order 17".
		begins := slices.DeleteFunc(row.Controls(), func(e *view.Element) bool {
			return !strings.HasPrefix(strings.ToLower(e.Name()), strings.ToLower(name)+" ")
		})
		if len(begins) == 1 && len(t.outside(named)) == 0 {
			return begins[0], nil
		}
	}
	found := t.outside(named)
	if len(found) > 1 {
		found = slices.DeleteFunc(found, func(e *view.Element) bool { return e.Disabled() || e.Role == "link" })
	}
	if len(found) == 1 {
		return found[0], nil
	}
	address, matches, err := t.Tab().Query(ctx, name)
	if e := t.Page().At(address); err != nil || matches == 1 && e != nil && (t.list == nil || !t.list.Holds(e)) {
		return e, err
	}
	return nil, fmt.Errorf("%d controls are called %q, in the row or outside the list", len(found), name)
}

// open clicks what the row is about: a message's subject, or else its main link or its first text.
func (t *Turn) open(ctx context.Context) error {
	row := t.row()
	if t.opened {
		return nil
	}
	if row == nil {
		return errRowGone
	}
	e := row.MainLink()
	if _, subject, _, _ := mailbox.Parts(row); t.mail && subject.Text != "" && t.Page().SettingOf(row.TextAt(subject)).Control.Role != "button" {
		t.opened = true // a subject is no command, whatever its words
		return t.then(ctx, t.Tab().Click(ctx, row.TextAt(subject), browser.ClickOptions{}))
	}
	if e == nil {
		e = row.TextAt(row.Fields[slices.IndexFunc(row.Fields, func(f view.Field) bool { return f.Text != "" })])
	}
	t.opened = true
	return t.press(ctx, e)
}

// readOut keeps the text of an element, or else what opening the row has brought up.
func (t *Turn) readOut(ctx context.Context, e *view.Element) (err error) {
	if e == nil && (t.row() != nil || t.list != nil) {
		if err := t.open(ctx); err != nil {
			return err
		}
	}
	if t.Text = t.Page().NewText(t.first, t.list); e != nil || t.Text == "" {
		t.Text, err = session.Markdown(t.Page(), e, false)
	}
	return err
}

func isTickBox(e *view.Element) bool {
	return e.Role == "checkbox" && !mailbox.StarWords.MatchString(e.Name())
}

// tick selects a row by its checkbox.
func (t *Turn) tick(ctx context.Context, row *view.Row) error {
	box, err := t.inRow(ctx, isTickBox)
	switch {
	case err != nil:
		return err
	case row == nil || box == nil:
		return errors.New("the row has no checkbox")
	case box.Checked():
		return needless{errors.New("it was selected already")}
	}
	return t.press(ctx, box)
}
