package run

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/workflow"
)

// passedOver is the result of a step that was not done, and need not be.
const passedOver = "\x00"

// State is how far a run has got. It moves on only where the page can be had again by its address,
// so what was typed after that is typed again. The journal keeps it, so its JSON is a stored format.
type State struct {
	// Workflow is the name or the path that finds it, and Shape the kinds of its steps.
	Workflow string   `json:"workflow"`
	Shape    []string `json:"shape"`
	// Rows are the parameters of each pass, and Row is the one at hand.
	Rows []map[string]any `json:"rows"`
	Row  int              `json:"row"`
	// Done holds that row's finished steps, with their results, and URL the page that they left.
	Done map[string]any `json:"done,omitempty"`
	URL  string         `json:"url,omitempty"`
	// Commits counts the steps that must not be done twice.
	Commits int `json:"commits,omitempty"`
	// Unverified is true once something counts as done that has not been verified.
	Unverified bool `json:"unverified,omitempty"`
	// Doubt is the step whose effect has begun, and is not known to have happened.
	Doubt *Doubt `json:"doubt,omitempty"`
	// List is that of a browser_each which has begun and not ended.
	List *ListState `json:"list,omitempty"`
}

// Doubt is a step that may or may not have had its effect.
type Doubt struct {
	Summary string `json:"summary"`
	// Done and URL are the state's if it has.
	Done map[string]any `json:"done"`
	URL  string         `json:"url"`
}

// Verdict is what the person says about the step that a run stopped at.
type Verdict int

// The verdicts. Their values are stored.
const (
	Unsaid Verdict = iota
	Happened
	DidNotHappen
	SkipRow
)

// VerdictOf is the one that the person has given, of two.
func VerdictOf(happened, didNot bool) Verdict {
	return map[[2]bool]Verdict{{true}: Happened, {1: true}: DidNotHappen}[[2]bool{happened, didNot}]
}

// ErrDoubt means that a run cannot go on until the person has looked.
var ErrDoubt = errors.New("may or may not have happened")

// BeginAt has the page at an address stand for the one that the plan opens first.
func (s *State) BeginAt(plan workflow.Plan, address string) {
	if plan.Steps[0].Tool == "browser_navigate" && address != "" {
		s.Done, s.URL = map[string]any{"/0": true}, address
	}
}

// InDoubt says what may or may not have happened, or is empty.
func (s *State) InDoubt() string {
	if row := s.List.inDoubt(); row != nil {
		return row.Doubt.Summary
	}
	if s.Doubt != nil {
		return s.Doubt.Summary
	}
	return ""
}

// Untouched is true while nothing has been done, or may have been, that must not be done twice.
func (s *State) Untouched() bool { return s.Commits == 0 && s.InDoubt() == "" }

// Resume readies the state of an earlier run for another.
func (s *State) Resume(plan workflow.Plan, verdict Verdict) error {
	var changed error
	if !slices.Equal(s.Shape, plan.Shape()) {
		changed = fmt.Errorf("steps of %s have been added or removed since that run, so it is not known which are done", plan.Name)
	}
	switch row := s.List.inDoubt(); {
	case verdict == SkipRow && s.List.skip():
		return changed
	case verdict == SkipRow:
		s.nextRow()
	case changed != nil:
		return changed
	case s.InDoubt() != "" && verdict == Unsaid:
		return fmt.Errorf("%s %w: look on the site, then resume with --happened or --did-not-happen", s.InDoubt(), ErrDoubt)
	case s.InDoubt() == "" && verdict != Unsaid:
		return errors.New("no step of that run is in doubt: resume it with no verdict")
	case row != nil:
		row.settle(verdict)
	case verdict == Happened:
		s.Done, s.URL = s.Doubt.Done, s.Doubt.URL
	}
	s.Doubt, s.Shape, s.Unverified = nil, plan.Shape(), s.Unverified || verdict == Happened
	return nil
}

// listAt returns the list that the step at a place has begun, or nil.
func (s *State) listAt(key string) *ListState {
	if s.List != nil && s.List.Step == key {
		return s.List
	}
	return nil
}

func (s *State) nextRow() { s.Row, s.Done, s.URL, s.List = s.Row+1, nil, "", nil }

// began is true once a step, or one inside it, has been started and cannot be taken back.
func (s *State) began(key string) bool {
	if s.List != nil && (s.List.Step == key || strings.HasPrefix(s.List.Step, key+"/") || strings.HasPrefix(s.List.Step, key+"!")) {
		return true
	}
	for done := range s.Done {
		if strings.HasPrefix(done, key+"/") || strings.HasPrefix(done, key+"!") {
			return true
		}
	}
	return false
}
