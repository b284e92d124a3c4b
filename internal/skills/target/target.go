// Package target finds the element that a call or a step means. Every tool and every kind of step goes through it.
package target

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/page/view"
)

// Target is one of a text and a description.
type Target struct {
	// Text is a ref, a CSS selector or a control's name. For a row of a list it may also be a column.
	Text string
	// Description is a workflow's. Literal says that its name is a value, which must not be loosened.
	Description *view.Description
	Literal     bool
}

// Place is where to look.
type Place struct {
	Tab  *browser.Tab
	Page *view.Page
	// ForRow is true in the steps for a row of a list. Row is that row and List its list, while the page shows them.
	ForRow bool
	Row    *view.Row
	List   *view.List
}

// Find returns the one element that a target means, and how well it fits. Only a description fits less than exactly.
// An error matches view.ErrMissing if the element may yet appear.
func (p Place) Find(ctx context.Context, t Target) (*view.Element, view.Fit, error) {
	if t.Description != nil {
		return p.Page.Match(*t.Description, t.Literal)
	}
	if ref, ok := view.ParseRef(t.Text); ok && !p.ForRow {
		e, err := p.Page.Resolve(ref)
		return e, view.Exact, err
	}
	most := 0
	for _, way := range p.ways() {
		e, count, err := way(ctx, t.Text)
		if err != nil {
			return nil, 0, err
		}
		if count == 1 && e != nil {
			p.Page.Name(e) // gives it a ref, by which it is found again after a question
			return e, view.Exact, nil
		}
		most = max(most, count)
	}
	return nil, 0, &notFound{text: view.Inline(t.Text, 80), count: most, forRow: p.ForRow}
}

// way is one reading of a text. It returns how many elements fit it, and the first.
type way func(ctx context.Context, text string) (*view.Element, int, error)

// ways are tried in order, until one gives a single element. None gives a control of another row. An open dialog
// comes before the row, whose own Delete has opened the one that asks again.
func (p Place) ways() []way {
	switch {
	case !p.ForRow:
		return []way{p.selector, listed(p.named)}
	case p.Row == nil:
		return []way{listed(p.inDialog), listed(p.outsideList), p.selector}
	}
	return []way{
		listed(p.inDialog), listed(p.inRow), listed(p.inColumn), p.selectorInRow, listed(p.namedAfterRow),
		listed(p.outsideList), p.selector,
	}
}

func listed(find func(text string) []*view.Element) way {
	return func(_ context.Context, text string) (*view.Element, int, error) {
		found := find(text)
		return cmp.Or(found...), len(found), nil
	}
}

// IsAtHand reports whether an open dialog or the row has a control with a name. If not, pointing at the row may show one.
func (p Place) IsAtHand(name string) bool {
	return len(p.inDialog(name)) == 1 || p.Row != nil && len(p.inRow(name)) == 1
}

// Outside lists the controls that fit and are in no row of the list.
func (p Place) Outside(fits func(*view.Element) bool) []*view.Element {
	return slices.DeleteFunc(p.Page.Controls(true), func(e *view.Element) bool { return !fits(e) || p.inList(e) })
}

func (p Place) inList(e *view.Element) bool { return p.List != nil && p.List.Holds(e) }

func isCalled(name string) func(*view.Element) bool {
	return func(e *view.Element) bool { return strings.EqualFold(e.Name(), strings.Trim(name, `"`)) }
}

func (p Place) named(name string) []*view.Element { return p.Page.Named(strings.Trim(name, `"`)) }

func (p Place) inDialog(name string) []*view.Element {
	return slices.DeleteFunc(p.Outside(isCalled(name)), func(e *view.Element) bool { return p.Page.SettingOf(e).Dialog == "" })
}

func (p Place) inRow(name string) []*view.Element {
	controls := p.Row.Controls()
	if i := slices.IndexFunc(controls, isCalled(name)); i >= 0 {
		return controls[i : i+1]
	}
	return nil
}

func (p Place) inColumn(name string) []*view.Element {
	for _, f := range p.Row.Fields {
		if f.Text != "" && (strings.EqualFold(f.Name, name) || f.Text == name) {
			return []*view.Element{p.Row.TextAt(f)}
		}
	}
	return nil
}

// namedAfterRow finds "Approve order 17" by "Approve", unless the page has a control of just that name.
func (p Place) namedAfterRow(name string) []*view.Element {
	if len(p.Outside(isCalled(name))) > 0 {
		return nil
	}
	return slices.DeleteFunc(p.Row.Controls(), func(e *view.Element) bool {
		return !strings.HasPrefix(strings.ToLower(e.Name()), strings.ToLower(name)+" ")
	})
}

// outsideList prefers a button to a link of the same name, such as the folder Archive.
func (p Place) outsideList(name string) []*view.Element {
	found := p.Outside(isCalled(name))
	if len(found) < 2 {
		return found
	}
	return slices.DeleteFunc(found, func(e *view.Element) bool { return e.Disabled() || e.Role == "link" })
}

func (p Place) selector(ctx context.Context, selector string) (*view.Element, int, error) {
	address, count, err := p.Tab.Query(ctx, selector)
	e := p.Page.At(address)
	if e != nil && p.inList(e) {
		return nil, 0, err
	}
	return e, count, err
}

func (p Place) selectorInRow(ctx context.Context, selector string) (*view.Element, int, error) {
	address, count, err := p.Tab.QueryIn(ctx, p.Row.Element(), selector)
	return p.Page.At(address), count, err
}

// notFound is the error for a text that fits no element, or several.
type notFound struct {
	text   string
	count  int
	forRow bool
}

// IsMissing is true for the error of a text that fits no element.
func IsMissing(err error) bool {
	failure, ok := errors.AsType[*notFound](err)
	return ok && failure.count < 2
}

func (n *notFound) Error() string {
	switch {
	case n.forRow && n.count < 2:
		return fmt.Sprintf("no control is called %q, in the row or outside the list", n.text)
	case n.forRow:
		return fmt.Sprintf("%d controls are called %q, in the row or outside the list", n.count, n.text)
	case n.count < 2:
		return fmt.Sprintf("nothing on the page matches %q: use a ref such as e12 from browser_snapshot or browser_find", n.text)
	}
	return fmt.Sprintf("%q matches %d elements: use a ref from browser_snapshot or browser_find", n.text, n.count)
}

func (n *notFound) Is(kind error) bool { return kind == view.ErrMissing && n.count < 2 }
