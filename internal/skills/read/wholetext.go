package read

import (
	"context"
	"errors"

	"errand/internal/browser"
	"errand/internal/page/view"
)

const (
	// maxScreens bounds the scrolling of a list that draws only some rows, and maxLoads that of a page that grows.
	maxScreens = 2000
	maxLoads   = 20
	// maxSteps is how many screens of a long page are brought into sight before a jump to its end.
	maxSteps = 15
	// wheelScreens is how far one turn of the wheel goes.
	wheelScreens = 0.8
)

// Text is what a page or a part of it says.
type Text struct {
	Passages []view.Passage
	// Plain is what it showed before any scrolling, as view.Page.PlainPassages gives it.
	Plain []view.Passage
	// Cut is true if the page was still growing when the reading ended.
	Cut bool
}

// TextOf reads a target, or the page if that is empty. It scrolls, so that it also gets the rows of a virtual list and
// the parts that are loaded only when they come into sight.
func (s *Skill) TextOf(ctx context.Context, target string) (Text, error) {
	e, err := s.LocateIfAny(ctx, target)
	if err == nil {
		e, err = s.WithWholeText(ctx, e)
	}
	if err != nil {
		return Text{}, err
	}
	text := Text{Plain: s.Masked(s.Page().PlainPassages(e)), Passages: s.Page().Passages(e)}
	if e == nil || !e.IsField() && !e.IsCodeEditor() {
		r := &scrolledReading{Skill: s, target: target, part: e, passages: text.Passages}
		if err := r.readAll(ctx); err != nil {
			return Text{}, err
		}
		text.Passages, text.Cut = r.result(), r.isCut()
	}
	text.Passages = s.Masked(text.Passages)
	return text, nil
}

// Masked hides the secrets in passages.
func (s *Skill) Masked(passages []view.Passage) []view.Passage {
	for i := range passages {
		passages[i].Text = s.Hide(passages[i].Text)
	}
	return passages
}

// scrolledReading is the state of one TextOf.
type scrolledReading struct {
	*Skill
	target string
	// part, passages and list are those of the latest look. part is nil for the whole page, and list if there is none.
	part     *view.Element
	passages []view.Passage
	list     *view.List
	// rows are the passages of all the list's rows so far, and onScreen counts the rows of the latest look.
	rows     []view.Passage
	onScreen map[string]int
	// isVirtual is true once rows have left the page. loads counts the times that the page has only grown.
	isVirtual bool
	loads     int
	// hasPassed is true once the page has been gone through, and waitedAtFirst if it began with a sign to wait.
	hasPassed, waitedAtFirst bool
}

func (r *scrolledReading) isCut() bool { return r.loads >= maxLoads }

func (r *scrolledReading) readAll(ctx context.Context) error {
	if r.list = r.Page().List(r.part); r.list != nil && r.part != nil && !r.list.IsWithin(r.part) {
		r.list = nil
	}
	r.waitedAtFirst = r.Page().AwaitsContent()
	r.takeRows()
	for screens := 0; !r.isCut(); screens++ {
		if screens == maxScreens {
			return errors.New("the list goes on without end: watch a part of the page with --target")
		}
		if more, err := r.scrollOn(ctx); !more || err != nil {
			return err
		}
	}
	return nil
}

// scrollOn tries each way of bringing more text, and reports whether one has.
func (r *scrolledReading) scrollOn(ctx context.Context) (more bool, err error) {
	for _, move := range []func(context.Context) (bool, error){r.lastRowToTop, r.toPaneEnd, r.turnWheel, r.passThrough} {
		before, shown := len(r.passages), r.list
		moved, err := move(ctx)
		if err == nil && moved {
			err = r.lookAgain(ctx)
		}
		if err != nil {
			return false, err
		}
		fresh, left := 0, 0
		if r.list != nil && !r.list.HasRowsOf(shown) { // rows with a clock or a live price differ at each look
			fresh, left = r.takeRows()
		}
		r.isVirtual = r.isVirtual || fresh > 0 && left > 0
		if fresh > 0 || len(r.passages) > before {
			if !r.isVirtual {
				r.loads++
			}
			return true, nil
		}
	}
	return false, nil
}

// lastRowToTop never skips a row of a virtual list.
func (r *scrolledReading) lastRowToTop(ctx context.Context) (bool, error) {
	return r.revealLastRow(ctx, browser.ElementOnTop)
}

func (r *scrolledReading) toPaneEnd(ctx context.Context) (bool, error) {
	return r.revealLastRow(ctx, browser.PaneEnd)
}

func (r *scrolledReading) revealLastRow(ctx context.Context, spot browser.Spot) (bool, error) {
	if r.list == nil || len(r.list.Rows) == 0 {
		return false, nil
	}
	return true, r.Tab().Reveal(ctx, r.list.Rows[len(r.list.Rows)-1].Element(), spot)
}

// turnWheel scrolls a list that has no scroll bar.
func (r *scrolledReading) turnWheel(ctx context.Context) (bool, error) {
	if r.list == nil || !r.list.ScrollsByScript() {
		return false, nil
	}
	return r.Tab().Scroll(ctx, r.list.Whole(), 0, wheelScreens)
}

// passThrough goes down the page a screen at a time, since a part in its middle may wait to be seen. The first time,
// it begins at the top.
func (r *scrolledReading) passThrough(ctx context.Context) (moved bool, err error) {
	if r.isVirtual {
		return false, nil
	}
	if !r.hasPassed {
		if _, err := r.Tab().Scroll(ctx, r.part, 0, -maxScreens); err != nil {
			return false, err
		}
	}
	r.hasPassed = true
	for screens := 0; ; screens++ {
		step := 1.0
		if screens == maxSteps {
			step = maxScreens
		}
		further, err := r.Tab().Scroll(ctx, r.part, 0, step)
		if err != nil || !further || screens == maxSteps {
			return screens > 0, err
		}
	}
}

func (r *scrolledReading) lookAgain(ctx context.Context) error {
	part, err := r.LocateIfAny(ctx, r.target)
	if err != nil {
		return err
	}
	page := r.Page()
	// A sign to wait that was there from the start is the caller's to judge.
	if err := r.AwaitLoading(ctx, func() bool { return !r.waitedAtFirst && r.Page().AwaitsContent() }); err != nil {
		return err
	}
	if r.Page() != page {
		if part, err = r.LocateIfAny(ctx, r.target); err != nil {
			return err
		}
	}
	if r.part, r.passages = part, r.Page().Passages(part); r.list != nil {
		r.list = r.Page().ListLike(r.list.Shape)
	}
	return nil
}

// takeRows keeps the passages of the rows that the look before did not have. It counts those, and the rows that have left.
func (r *scrolledReading) takeRows() (fresh, left int) {
	if r.list == nil {
		return 0, 0
	}
	before, isFresh := r.onScreen, map[*view.Row]bool{}
	r.onScreen = map[string]int{}
	for _, row := range r.list.Rows {
		key := row.Key() + row.Tag() + row.Position()
		if r.onScreen[key]++; r.onScreen[key] > before[key] {
			isFresh[row] = true
		}
	}
	for key := range before {
		if r.onScreen[key] == 0 {
			left++
		}
	}
	for i, row := range r.list.RowOfPassages(r.passages) {
		if isFresh[row] {
			r.rows = append(r.rows, r.passages[i])
		}
	}
	return len(isFresh), left
}

// result is the latest look's passages, with all the rows of a virtual list in the place of those that it has.
func (r *scrolledReading) result() (passages []view.Passage) {
	if r.list == nil || !r.isVirtual {
		return r.passages
	}
	rows := r.rows
	for i, row := range r.list.RowOfPassages(r.passages) {
		if row == nil {
			passages = append(passages, r.passages[i])
		} else {
			passages, rows = append(passages, rows...), nil
		}
	}
	return passages
}
