package session

import (
	"context"
	"fmt"
	"strings"

	"errand/internal/page/view"
)

// TargetArgs is the arguments that choose an element.
type TargetArgs struct {
	Target string `json:"target" jsonschema:"Ref or CSS selector" tool:"alias=ref|selector"`
	// Element is for the person who reads the call.
	Element string `json:"element,omitempty" tool:"advanced"`
}

// OptionalTargetArgs is target for tools that work on the whole page without one.
type OptionalTargetArgs struct {
	Target  string `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	Element string `json:"element,omitempty" tool:"advanced"`
}

// Locate returns the element that an argument names, and notes it in the call's trace.
func (s *Session) Locate(ctx context.Context, target string) (*view.Element, error) {
	e, err := s.Resolve(ctx, target)
	s.NoteTarget(ctx, (*view.Page).Describe, e)
	return e, err
}

// Resolve looks at the page afresh and returns the one element that the target means: a ref,
// a CSS selector, or the exact name of a control.
func (s *Session) Resolve(ctx context.Context, target string) (*view.Element, error) {
	page, err := s.Look(ctx)
	if err != nil {
		return nil, err
	}
	if ref, ok := view.ParseRef(target); ok {
		return page.Resolve(ref)
	}
	address, count, err := s.tab.Query(ctx, target)
	if err != nil {
		return nil, err
	}
	e := page.At(address)
	if named := page.Named(strings.Trim(target, `"`)); count == 0 && len(named) > 0 {
		e, count = named[0], len(named)
	}
	switch {
	case count > 1:
		return nil, fmt.Errorf("%q matches %d elements: use a ref from browser_snapshot or browser_find", view.Inline(target, 80), count)
	case count == 0 || e == nil:
		return nil, fmt.Errorf("nothing on the page matches %q: use a ref such as e12 from browser_snapshot or browser_find", view.Inline(target, 80))
	}
	page.Name(e) // gives it a ref, by which it is found again after a question
	return e, nil
}

// LocateIfAny is locate for a part of the page, and gives nil for an empty target.
func (s *Session) LocateIfAny(ctx context.Context, target string) (*view.Element, error) {
	return s.LocatePart(ctx, target, (*view.Page).DescribePart)
}

func (s *Session) LocatePart(ctx context.Context, target string, describe func(*view.Page, *view.Element) view.Sighting) (*view.Element, error) {
	if target == "" {
		_, err := s.Look(ctx)
		return nil, err
	}
	e, err := s.Resolve(ctx, target)
	s.NoteTarget(ctx, describe, e)
	return e, err
}
