package session

import (
	"context"
	"errors"

	"errand/internal/browser"
	"errand/tool"
)

// NeedsPerson is an error that says what only a person can do. It ends a run as needs_human.
type NeedsPerson string

func (n NeedsPerson) Error() string { return string(n) }

func (n NeedsPerson) Unwrap() error { return tool.ErrNeedsHuman }

// ErrHandedOver ends a call whose work the person has done. It is no failure.
var ErrHandedOver = errors.New("the person has done the CAPTCHA")

// IsRefusal is true when a person, or the want of one, has stopped a call, or nothing can go on.
func IsRefusal(err error) bool {
	return errors.Is(err, tool.ErrDeclined) || errors.Is(err, tool.ErrNeedsHuman) || errors.Is(err, tool.ErrFatal)
}

// EndsAll is true for an error that the next row would meet too.
func EndsAll(ctx context.Context, err error) bool {
	return err != nil && (ctx.Err() != nil || errors.Is(err, browser.ErrGone) || errors.Is(err, ErrNoModel) || IsRefusal(err))
}

// Explain names what covers an element, and makes the loss of the browser fatal to the run.
func (s *Session) Explain(ctx context.Context, err error) error {
	if errors.Is(err, browser.ErrGone) {
		s.Close(ctx)
		return tool.Fatal(err)
	}
	if covered, ok := errors.AsType[*browser.CoveredError](err); ok {
		if page, err := s.Look(ctx); err == nil && page.At(covered.By) != nil {
			covered.Cover = page.Name(page.At(covered.By))
			return covered
		}
	}
	return err
}
