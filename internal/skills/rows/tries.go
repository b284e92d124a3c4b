package rows

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"errand/internal/browser"
	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/request"
	"errand/internal/page/view"
	"errand/internal/skills/pictures"
	"errand/internal/skills/session"
)

// maxTries bounds the controls that are tried on one screen.
const maxTries = 5

// A finding is what a try has shown of a control.
type finding int

const (
	isNoPager finding = iota
	addsRows
	turnsPage
	// showsOtherRows may be a pager, or a switch to another list.
	showsOtherRows
)

// tryLeads finds the way on by what controls do, with all writes held. It does so only while the list has shown no
// pager, or says that it goes on.
func (w *Walk) tryLeads(ctx context.Context) (more, turned bool, err error) {
	for range maxTries {
		next := w.nextAttempt()
		if next == nil {
			break
		}
		if w.pages == w.MaxPages {
			if next.hinted {
				w.stopAtLimit()
			}
			break
		}
		left, before := w.scene(), w.signature()
		found, err := w.try(ctx, next, left, before)
		switch {
		case err != nil:
			return false, false, err
		case found == showsOtherRows:
			return false, false, fmt.Errorf("%s shows other rows, and nothing says whether they belong to the list", next.control)
		case found != isNoPager:
			w.pager.isKnown = w.pager.isKnown || w.around().Standing().Page == 0 && next.kind != countingLink
			w.pager.kind, w.pager.extends = next.kind, found == addsRows
			return w.arrive(ctx, left, found == addsRows)
		case w.signature() != before && w.pages > 1:
			return false, false, passing{fmt.Errorf("errand lost its place in the list when it tried %s", next.control)}
		case w.List() == nil:
			return false, false, w.whyGone()
		}
	}
	if w.pager.heldBack != "" && w.pages == 1 && !w.tally.limited && w.tally.total.Count != len(w.tally.gists) {
		return false, false, heldBackError(w.pager.heldBack)
	}
	return false, false, nil
}

// try uses a control, and puts the page back as it was if that is no pager.
func (w *Walk) try(ctx context.Context, a *attempt, left scene, before uint64) (finding, error) {
	release, err := w.pressHeld(ctx, &a.way)
	defer release()
	if err = errors.Join(err, w.refresh(ctx)); session.EndsAll(ctx, err) {
		return isNoPager, err
	}
	var arrived bool
	if err == nil && w.failedPage() == nil && !w.asksToSignIn(left) {
		arrived, err = w.awaitRows(ctx, before, 0)
	}
	if err == nil && !arrived && w.scrolls && w.List() != nil && w.around().Standing() != left.standing {
		arrived, err = w.scrollOn(ctx, before)
	}
	asksForPage := w.hasAskedForPage(left)
	if !arrived && !errors.Is(err, browser.ErrUntouched) && w.wasMeantToTurn(a, left, asksForPage) {
		if err = w.explainStop(left, errors.Join(err, w.failedPage())); err != nil {
			return isNoPager, err
		}
	}
	if arrived && (keepsWords(left.page.Title, w.Page().Title) || a.hinted && continues(left.page, w.Page())) {
		if found := w.weighRows(a, left, asksForPage); found != isNoPager {
			return found, nil
		}
	}
	if !arrived && a.inPager && w.wasHeldBack(left) {
		w.pager.heldBack = a.control.String()
	}
	if w.pager.useless == nil {
		w.pager.useless = map[string]bool{}
	}
	w.pager.useless[a.kind] = true
	return isNoPager, w.putBack(ctx, left)
}

// wasMeantToTurn is true for a control that has brought no rows, and should have. A link that nothing marks as a pager's
// may just be dead, or lead to another part of the site.
func (w *Walk) wasMeantToTurn(a *attempt, left scene, asksForPage bool) bool {
	if a.hinted {
		return asksForPage || w.tally.saysMore()
	}
	isSound := w.failedPage() == nil && !w.asksToSignIn(left) && pictures.ErrorSaid(w.Page()) == ""
	leadsElsewhere := w.Tab().Status() == http.StatusNotFound || w.List() == nil && isSound
	return asksForPage && !leadsElsewhere
}

// heldBackError is for a pager whose request was not let through.
func heldBackError(control string) error {
	return fmt.Errorf("%s may lead to more rows, but errand held back its request, which may change something", control)
}

// pressHeld uses a control while nothing that may write leaves the page or is stored by it. That lasts until release.
func (w *Walk) pressHeld(ctx context.Context, way *way) (release func(), err error) {
	letGo, err := w.Tab().HoldStill(ctx, way.control)
	w.Judge.Begin(guard.Cause{Tries: true, ChoosesRows: true, Link: w.URL()})
	release = func() {
		letGo()
		w.Judge.End()
	}
	switch {
	case err != nil:
	case way.choice != "":
		err = w.Tab().SelectOptions(ctx, way.control, []string{way.choice})
	default:
		err = w.Tab().Click(ctx, way.control, browser.ClickOptions{})
	}
	if w.Dialog() != nil {
		err = w.Tab().Answer(ctx, false, nil)
	}
	return release, err
}

// pressOnce is pressHeld for a control that is known to turn pages.
func (w *Walk) pressOnce(ctx context.Context, way *way) error {
	release, err := w.pressHeld(ctx, way)
	release()
	return err
}

// hasAskedForPage is true if the address or a request has given a place in a list since a scene.
func (w *Walk) hasAskedForPage(left scene) bool {
	return guard.MayBeOtherPage(left.page.URL, w.URL()) || slices.ContainsFunc(w.Tab().Fetches(left.mark), func(r browser.Request) bool {
		parsed := request.Parse(r.Method, r.URL, "", "")
		return !r.WasStopped() && (parsed.PlacesRows() && sense.HasDigit(r.URL[len(r.Path()):]) || w.answers.hasSourceLike(r))
	})
}

// weighRows judges a control by the rows that it has brought, and by what the page says now.
func (w *Walk) weighRows(a *attempt, left scene, asksForPage bool) finding {
	if left.isStartOf(w.Rows()) {
		return addsRows
	}
	known, repeated := map[string]bool{}, 0
	for _, key := range left.keys {
		known[key] = true
	}
	for _, row := range w.Rows() {
		if known[row.Key()] {
			repeated++
		}
	}
	was, now := left.standing, w.around().Standing()
	switch {
	case was.To > 0 && now.From > 0:
		return pagerIf(now.From == was.To+1)
	case was.Page > 0 && now.Page > 0 && (was.Pages.Sure || now.Page != was.Page):
		return pagerIf(now.Page == was.Page+1)
	case 2*repeated > len(w.Rows()):
		return isNoPager
	case len(w.Rows()) > len(left.keys): // no page is longer than the one before it
		return isNoPager
	case w.isTab(a):
		return isNoPager
	case a.hinted, asksForPage, w.tally.saysMore(), w.stillOffers(a):
		return turnsPage
	}
	return showsOtherRows
}

func pagerIf(followsOn bool) finding {
	if followsOn {
		return turnsPage
	}
	return isNoPager
}

// isTab is true if a control with words on it is now marked as the choice in force.
func (w *Walk) isTab(a *attempt) bool {
	return !a.control.IsIcon() && !a.control.IsPageNumber() && slices.ContainsFunc(w.Page().Controls(true), func(e *view.Element) bool {
		return e.Name() == a.control.Name() && e.IsCurrent() && !a.hinted
	})
}

// stillOffers is true if the page has the control again, if only disabled. A switch would have changed its name.
func (w *Walk) stillOffers(a *attempt) bool {
	return slices.ContainsFunc(w.Page().Controls(true), func(e *view.Element) bool { return e.Name() == a.control.Name() })
}

// wasHeldBack is true if a request has been kept from leaving since a scene.
func (w *Walk) wasHeldBack(left scene) bool {
	return slices.ContainsFunc(w.Tab().Requests(false), func(r browser.Request) bool { return r.Number > int(left.mark) && r.WasStopped() })
}

// putBack undoes what a try has done to the page. That may be a change which the site never got.
func (w *Walk) putBack(ctx context.Context, left scene) error {
	isSameDocument := w.Page().SameDocument(left.page) && w.URL() == left.page.URL
	wasStopped := w.wasHeldBack(left)
	if isSameDocument && !wasStopped && w.Page().Differs(left.page) {
		escape, _ := browser.ParseChord("Escape") // it is a key
		if err := w.Tab().Press(ctx, escape, w.Page().Root().Address().Frame); err != nil {
			return err
		}
		if err := w.refresh(ctx); err != nil {
			return err
		}
	}
	var err error
	switch {
	case isSameDocument && !wasStopped && !w.Page().Differs(left.page):
		return nil
	case w.URL() != left.page.URL || !w.Tab().Revisitable(false):
		err = w.Tab().Navigate(ctx, left.page.URL)
	default:
		err = w.Tab().GoInHistory(ctx, 0)
	}
	if w.Judge.End(); err == nil {
		err = w.awaitList(ctx)
	}
	if err == nil && w.pages == 1 && len(w.seen) == 1 && !slices.Equal(gistsOf(w.Rows()), w.tally.gists) && len(w.tally.gists) > 0 {
		return errors.New("the list was another one after its page had been loaded again, in the search for its pager")
	}
	return err
}
