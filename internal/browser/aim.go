package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/overlay"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

const (
	// retryPause is the time between two tries at an element that is not ready.
	retryPause = 30 * time.Millisecond
	// driftTimeout is how long to wait for a moving element to stop.
	driftTimeout = time.Second
)

// scrolls are tried in turn: an element under a fixed bar in one position is free in another.
var scrolls = []string{"", "center", "end", "start"}

// Point is a place in a viewport, in CSS pixels.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// aim is the answer of aim.ts.
type aim struct {
	Point
	Middle  *Point `json:"middle,omitempty"`
	Problem string `json:"problem,omitempty"`
	Drifted bool   `json:"drifted,omitempty"`
}

type aimOptions struct {
	Scroll  string `json:"scroll,omitempty"`
	Enabled bool   `json:"enabled"`
	Typing  bool   `json:"typing"`
	// Dropping is true while something is being dragged, which lies over whatever is under the pointer.
	Dropping  bool       `json:"dropping"`
	Generated *view.Rect `json:"generated,omitempty"`
}

// CoveredError means that something lies over an element.
type CoveredError struct {
	Element *view.Element
	By      view.Address
	// Cover names what lies over it, if the caller has looked.
	Cover string
}

func (e *CoveredError) Error() string {
	if e.Cover == "" {
		return e.Element.String() + " is covered by something else"
	}
	return e.Element.String() + " is covered by " + e.Cover + ": close it first, or wait for it to go"
}

// Is matches ErrUntouched.
func (e *CoveredError) Is(target error) bool { return target == ErrUntouched }

type impatientKey struct{}

// WithoutWaitingForCover makes the actions of a context give up soon on an element that is covered.
func WithoutWaitingForCover(ctx context.Context) context.Context {
	return context.WithValue(ctx, impatientKey{}, true)
}

var problems = map[string]string{
	"gone":      errGone.Error(),
	"recycled":  "changed when it was scrolled to, and was left alone: take a new ref from browser_snapshot",
	"hidden":    "is hidden now: open the menu or section that holds it",
	"disabled":  "is disabled: first do what the page needs to enable it",
	"moving":    "does not keep still: wait, then try again",
	"offscreen": "cannot be reached by the pointer: open the part of the page that holds it",
}

// reach waits until the element is visible, still and on top, and returns where in the tab's
// viewport. Unless it is for typing or dropping, the pointer is then over it.
func (t *Tab) reach(ctx context.Context, e *view.Element, options aimOptions) (Point, error) {
	chain, err := t.chainOf(ctx, e.Place(), e.Frames())
	options.Generated = e.Generated()
	started, scroll := time.Now(), 0
	for err == nil {
		options.Scroll = scrolls[scroll%len(scrolls)]
		var at aim
		var culprit handle
		if at, culprit, err = t.tryAim(ctx, chain, options); err != nil {
			break
		}
		if at.Problem == "" && (!at.Drifted || time.Since(started) > driftTimeout) {
			return at.Point, nil
		}
		if at.Problem == "gone" || at.Problem == "recycled" || at.Problem == "covered" && scroll > len(scrolls) && ctx.Value(impatientKey{}) != nil ||
			time.Since(started) > t.options().ActionTimeout {
			return Point{}, describeProblem(ctx, e, at.Problem, culprit)
		}
		switch {
		case at.Problem != "covered" && at.Problem != "offscreen":
			scroll -= scroll % len(scrolls)
		case scroll+1 < len(scrolls):
			scroll++
			continue
		default:
			scroll = min(scroll+1, len(scrolls)+1) // no position helps, so wait in the middle
		}
		err = Pause(ctx, retryPause)
	}
	return Point{}, nameElement(e, err)
}

// prepareAim is reach as the preparation of an action. A person who watches is shown the element.
func (t *Tab) prepareAim(e *view.Element, options aimOptions) func(context.Context) error {
	return func(ctx context.Context) error {
		_, err := t.reach(ctx, e, options)
		if err == nil && t.watched {
			if err = t.highlight(ctx, e); err == nil {
				_, err = t.reach(ctx, e, options) // the page may have moved meanwhile
			}
		}
		return err
	}
}

// nameElement puts the element's name before an error that says what is wrong with it.
func nameElement(e *view.Element, err error) error {
	if errors.Is(err, errGone) {
		return fmt.Errorf("%s %w", e, err)
	}
	return err
}

// chainOf returns handles to a node and to the frames around it, from the inside out.
func (t *Tab) chainOf(ctx context.Context, node view.Address, frames []view.Address) ([]handle, error) {
	var chain []handle
	for _, address := range append([]view.Address{node}, frames...) {
		h, err := t.resolve(ctx, address)
		if err != nil {
			return nil, err
		}
		chain = append(chain, h)
	}
	return chain, nil
}

// tryAim also returns the element or the frame that has the problem, if there is one.
func (t *Tab) tryAim(ctx context.Context, chain []handle, options aimOptions) (aim, handle, error) {
	var inner aim
	if err := chain[0].call(ctx, aimScript, "aim", &inner, options); err != nil || inner.Problem != "" {
		return inner, chain[0], err
	}
	outer := inner
	for _, frame := range chain[1:] {
		if err := frame.call(ctx, aimScript, "through", &outer, outer.Point, true); err != nil || outer.Problem != "" {
			return outer, frame, err
		}
	}
	if options.Typing || options.Dropping {
		return outer, chain[0], nil
	}
	// Arriving takes a frame, and may itself change the page, so the aim is checked after it.
	if err := t.moveTo(outer.Point).Wait(ctx, nil); err != nil {
		return outer, chain[0], err
	}
	err := chain[0].call(ctx, aimScript, "confirm", &outer, inner, len(chain) > 1)
	return outer, chain[0], err
}

func describeProblem(ctx context.Context, e *view.Element, problem string, culprit handle) error {
	if problem == "covered" {
		covered := &CoveredError{Element: e}
		if cover, _ := culprit.find(ctx, aimScript, "cover"); cover != nil {
			covered.By = view.Address{Frame: culprit.frame, Backend: cover.BackendNodeID}
		}
		return covered
	}
	return fmt.Errorf("%s %s", e, problems[cmp.Or(problem, "moving")])
}

// highlightTime is long enough for an eye to follow.
const highlightTime = 250 * time.Millisecond

// highlight shows which element is about to be used. The browser draws it over the page, which
// can neither see it nor be changed by it.
func (t *Tab) highlight(ctx context.Context, e *view.Element) error {
	place := e.Place()
	session, amber := t.rendererOf(place.Frame).session, &proto.RGBA{R: 255, G: 170, B: 0, A: 0.55}
	cdp.Send(session, dom.Enable, dom.EnableParams{})
	cdp.Send(session, overlay.Enable, proto.Empty{})
	cdp.Send(session, overlay.HighlightNode, overlay.HighlightNodeParams{
		BackendNodeID:   place.Backend,
		HighlightConfig: &overlay.HighlightConfig{ContentColor: amber, PaddingColor: amber, BorderColor: amber},
	})
	defer cdp.Send(session, dom.Disable, proto.Empty{})
	defer cdp.Send(session, overlay.Disable, proto.Empty{})
	return Pause(ctx, max(highlightTime, min(t.options().SlowMo, time.Second)))
}
