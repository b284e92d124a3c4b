package rows

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
)

// way is a means to further rows: a control, a choice in one, or an address.
type way struct {
	control *view.Element
	choice  string
	address string
	// extends is true if the rows that are shown stay.
	extends bool
	// learned is true for a control that is known only by a try.
	learned bool
}

// knownWay returns the way on that needs no try, or nil.
func (w *Walk) knownWay() *way {
	around := w.around()
	if next := around.Control(view.NextPage); next != nil && !w.leadsBack(next) {
		return &way{control: next}
	}
	if extend := around.Control(view.LoadMore); extend != nil {
		return &way{control: extend, extends: true}
	}
	if lead := w.learnedLead(); lead != nil {
		return &way{control: lead, extends: w.pager.extends, learned: true}
	}
	if address := around.NextAddress(); address != "" && guard.MayBeOtherPage(w.URL(), address) {
		return &way{address: address}
	}
	return nil
}

// leadsBack is true for a link to the page before by its address, or to where the walk began.
func (w *Walk) leadsBack(e *view.Element) bool {
	return w.pager.kind == countingLink && (guard.CountsOn(e.Link(), w.URL()) || e.Link() == w.start)
}

// wayBack returns the control for the page before, or nil.
func (w *Walk) wayBack() *view.Element {
	if back := w.around().Control(view.PreviousPage); back != nil && !guard.CountsOn(w.URL(), back.Link()) {
		return back
	}
	return nil
}

// take goes a way on, and tells the end of the list from a failure.
func (w *Walk) take(ctx context.Context, way *way) (more, turned bool, err error) {
	left, before := w.scene(), w.signature()
	w.pager.isKnown = w.pager.isKnown || way.control == nil || !way.learned && !way.control.IsPageNumber()
	if err = w.use(ctx, way); err == nil {
		err = w.failedPage()
	}
	if err == nil && !way.extends && !continues(left.page, w.Page()) && !w.asksToSignIn(left) && len(w.Rows()) > 0 {
		w.setList(nil)
		w.remark = fmt.Sprintf("%s leads to another subject, which was left out.", way.control)
		return false, false, nil
	}
	if err == nil && !w.asksToSignIn(left) {
		more, err = w.awaitLateRows(ctx, before, turnPatience)
	}
	if err == nil && !more && way.extends && w.scrolls && w.List() != nil {
		more, err = w.scrollOn(ctx, before) // a virtual list only grows longer
	}
	if !more && err == nil && way.learned && w.wasHeldBack(left) {
		err = heldBackError(way.control.String())
	}
	if !more {
		return false, false, w.explainStop(left, err)
	}
	return w.arrive(ctx, left, way.extends)
}

// arrive follows a step that has brought other rows.
func (w *Walk) arrive(ctx context.Context, left scene, extends bool) (more, turned bool, err error) {
	turned = !extends && !left.isStartOf(w.Rows())
	if w.seen[w.signature()] {
		if w.tally.isComplete() || w.pager.kind != "" && !w.tally.saysMore() {
			return false, false, nil // an arrow without a name has been taken for the one that has gone
		}
		return false, false, fmt.Errorf("the pager loops: page %d is one that came before", w.pages+1)
	}
	w.pages++
	w.pager.hasTurned = w.pager.hasTurned || turned
	if turned && w.scrolls {
		err = w.reveal(ctx, w.List().Whole(), browser.PaneStart)
	}
	return true, turned, err
}

func (w *Walk) use(ctx context.Context, way *way) error {
	left, control := w.Page(), way.control
	switch {
	case control == nil:
		return w.follow(ctx, way.address)
	case w.plainLinks && strings.HasPrefix(control.Link(), "http") && guard.Click(left.SettingOf(control)).Harmless():
		return w.follow(ctx, control.Link())
	}
	var err error
	if way.learned {
		err = errors.Join(w.pressOnce(ctx, way), w.refresh(ctx))
	} else {
		err = w.act.Click(ctx, control)
	}
	w.plainLinks = err == nil && !w.Page().SameDocument(left) && w.Tab().URL() == control.Link()
	return err
}

func (w *Walk) follow(ctx context.Context, address string) error {
	if err := w.Tab().Navigate(ctx, address); err != nil {
		return passing{err}
	}
	if w.readsOnly && w.pager.kind == "" {
		return w.Glance(ctx)
	}
	return w.refresh(ctx)
}

// turnBack goes to the first page by the pager, since an application may keep the page's number to itself.
func (w *Walk) turnBack(ctx context.Context) error {
	for turns := 0; w.List() != nil && turns < maxScreens; turns++ {
		back, before := w.wayBack(), w.signature()
		if back == nil {
			break
		}
		if first := w.around().Control(view.FirstPage); first != nil {
			back = first
		}
		if err := w.act.Click(ctx, back); err != nil {
			return err
		}
		if moved, err := w.awaitRows(ctx, before, turnPatience); !moved {
			return err
		}
	}
	return nil
}

// turnBackByNumber is for a pager whose way back is not known. Without numbers, the page is loaded again.
func (w *Walk) turnBackByNumber(ctx context.Context) error {
	first, before := &way{control: w.around().Numbered(1)}, w.signature()
	if list := w.around().PageList(); list != nil {
		first = &way{control: list, choice: "1"}
	}
	if first.control == nil && !w.Tab().Revisitable(false) {
		return w.Tab().Navigate(ctx, w.start)
	}
	if first.control == nil {
		return w.Tab().GoInHistory(ctx, 0)
	}
	err := errors.Join(w.pressOnce(ctx, first), w.refresh(ctx))
	if err == nil {
		_, err = w.awaitRows(ctx, before, turnPatience)
	}
	return err
}

var letters = regexp.MustCompile(`\pL+`)

// continues is false where "next" is the next chapter, whose address and title both have other words.
func continues(before, after *view.Page) bool {
	path, _, _ := strings.Cut(before.URL, "?")
	return keepsWords(path, after.URL) || keepsWords(before.Title, after.Title)
}

func keepsWords(before, after string) bool {
	kept := letters.FindAllString(after, -1)
	return !slices.ContainsFunc(letters.FindAllString(before, -1), func(word string) bool { return !slices.Contains(kept, word) })
}
