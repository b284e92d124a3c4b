package session

import (
	"context"

	"errand/internal/page/view"
	"errand/internal/skills/target"
)

// TargetArgs is the arguments that choose an element.
type TargetArgs struct {
	Target string `json:"target" jsonschema:"Ref or CSS selector" tool:"alias=ref|selector"`
	// Element is for the person who reads the call.
	Element string `json:"element,omitempty" tool:"advanced"`
}

// OptionalTargetArgs is TargetArgs for tools that work on the whole page without one.
type OptionalTargetArgs struct {
	Target  string `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	Element string `json:"element,omitempty" tool:"advanced"`
}

// Locate returns the element that an argument names, and notes it in the call's trace.
func (s *Session) Locate(ctx context.Context, text string) (*view.Element, error) {
	e, err := s.Resolve(ctx, text)
	s.NoteTarget(ctx, (*view.Page).Describe, e)
	return e, err
}

// Resolve looks at the page afresh and returns the one element that a text means: a ref, a CSS selector or a name.
func (s *Session) Resolve(ctx context.Context, text string) (*view.Element, error) {
	if _, err := s.Look(ctx); err != nil {
		return nil, err
	}
	e, _, err := s.Place().Find(ctx, target.Target{Text: text})
	return e, err
}

// Place is the whole of the latest look.
func (s *Session) Place() target.Place { return target.Place{Tab: s.tab, Page: s.page} }

// LocateIfAny is Locate for a part of the page, and gives nil for an empty target.
func (s *Session) LocateIfAny(ctx context.Context, text string) (*view.Element, error) {
	return s.LocatePart(ctx, text, (*view.Page).DescribePart)
}

// LocatePart is LocateIfAny with another way of describing the element in the trace.
func (s *Session) LocatePart(ctx context.Context, text string, describe func(*view.Page, *view.Element) view.Observation) (*view.Element, error) {
	if text == "" {
		_, err := s.Look(ctx)
		return nil, err
	}
	e, err := s.Resolve(ctx, text)
	s.NoteTarget(ctx, describe, e)
	return e, err
}
