// Package undo takes back what a run changed, as far as its record allows. It uses no model.
//
// NewPlan reads the run's calls and needs no browser. Plan.Run then takes each change in turn: it finds the record
// on a freshly loaded page, checks that it is still as the run left it, changes it, and loads it again to read it
// back. Whatever is in doubt is left alone.
package undo

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page/trace"
	"errand/tool"
)

// Call is a call to a tool as the journal has it.
type Call struct {
	// ID names it among the calls of all runs.
	ID   string
	Tool string
	Args map[string]any
	// Row names the row of a list that it was a step for.
	Row string
	// Effect is what the gate let it do, or empty.
	Effect             tool.Effect
	Failed, Unfinished bool
	Trace              trace.Trace
}

// Attempt is what an earlier undo made of a change.
type Attempt struct {
	Run int64
	trace.Undo
}

// reversal takes back one thing that a run did.
type reversal interface {
	// String says what it will do, as a command: "Remove the row …".
	fmt.Stringer
	subject() subject
	takeBack(context.Context, *driver) error
}

// Change is something that the plan takes back.
type Change struct {
	// ID is the same whenever the run is planned, so that no change is taken back twice.
	ID string
	reversal
}

// Lasting is something that the plan does not take back.
type Lasting struct{ What, Why string }

// Plan is what undoing a run will do. Both of its lists have the latest first.
type Plan struct {
	Changes []Change
	Lasting []Lasting
	// Old is true for a run that was recorded without what undoing needs.
	Old bool
	// unsettled are the changes that an earlier undo has left in doubt, or has taken back only in part.
	unsettled []Change
}

// NewPlan reads a run's calls. attempts has, by their IDs, the changes that earlier undos have acted on.
func NewPlan(calls []Call, attempts map[string]Attempt) *Plan {
	r := &reader{}
	for _, call := range calls {
		r.read(call)
	}
	recorded := slices.ContainsFunc(calls, func(call Call) bool { return call.Trace.Changes != nil })
	p := &Plan{Lasting: r.lasting, Old: r.unrecorded && !recorded}
	slices.Reverse(p.Lasting)
	for _, change := range slices.Backward(r.changes) {
		switch attempt := attempts[change.ID]; {
		case attempt.InDoubt:
			why := fmt.Sprintf("run %d tried that and could not read it back, so look on the site", attempt.Run)
			p.Lasting, p.unsettled = append(p.Lasting, Lasting{change.String(), why}), append(p.unsettled, change)
		case attempt.Partly:
			why := fmt.Sprintf("run %d has done what had not changed since", attempt.Run)
			p.Lasting, p.unsettled = append(p.Lasting, Lasting{change.String(), why}), append(p.unsettled, change)
		case attempt.Done:
			p.Lasting = append(p.Lasting, Lasting{change.String(), fmt.Sprintf("run %d has done that already", attempt.Run)})
		default:
			p.Changes = append(p.Changes, change)
		}
	}
	return p
}

// Addresses are those that the plan will open.
func (p *Plan) Addresses() (addresses []string) {
	for _, change := range p.Changes {
		addresses = append(addresses, change.subject().address)
	}
	return addresses
}

// String is the plan in plain words.
func (p *Plan) String() string {
	var lines []string
	if p.Old {
		lines = append(lines, "This run was recorded by errand 0.1.0, which kept no old values.")
	}
	if len(p.Changes) > 0 {
		lines = append(lines, "To take back, latest first:")
	}
	for i, change := range p.Changes {
		lines = append(lines, fmt.Sprintf("  %d. %s", i+1, change))
	}
	lines = append(lines, p.lastingLines()...)
	if len(lines) == 0 {
		return "The record of this run shows no change to any site."
	}
	return strings.Join(lines, "\n")
}

func (p *Plan) lastingLines() (lines []string) {
	if len(p.Lasting) > 0 {
		lines = append(lines, "Cannot be taken back:")
	}
	for _, lasting := range p.Lasting {
		lines = append(lines, fmt.Sprintf("  - %s: %s.", lasting.What, lasting.Why))
	}
	return lines
}

// subject is what a change was made to.
type subject struct {
	address string
	// row is nil for a record that is known by its address.
	row *rowRef
	// aspects are the names of its fields or states. With none it is the record as a whole.
	aspects []string
}

// mayOverlap is false only if two changes are known to be of different things.
func (s subject) mayOverlap(other subject) bool {
	shared := slices.ContainsFunc(s.aspects, func(name string) bool { return slices.Contains(other.aspects, name) })
	switch {
	case !shared && len(s.aspects) > 0 && len(other.aspects) > 0:
		return false
	case s.row != nil && other.row != nil:
		return s.row.mayBe(other.row)
	case s.row == nil && other.row == nil:
		return s.address == other.address
	}
	return true
}
