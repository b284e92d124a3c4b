package guard

import "errand/tool"

// Reach is how far a request asks errand to go. What goes further needs a person's yes, whatever is allowed.
type Reach int32

// The reaches, from the widest.
const (
	AnyChange Reach = iota
	NoDeleting
	// NoSaving lets a form be filled in, with any draft that its page keeps, but not be sent.
	NoSaving
	NoChange
)

// Caution says why an effect seems not to have been asked for, or is empty. commits is false for what a page sends while a
// field is filled in.
func (r Reach) Caution(effect tool.Effect, commits bool) string {
	switch {
	case !changesSite(effect) || effect == tool.Script || effect == tool.Network:
		return ""
	case r == NoChange:
		return "the request does not seem to ask for any change"
	case r == NoSaving && commits:
		return "the request seems to say that this is not to be saved or sent"
	case r != AnyChange && effect == tool.Delete:
		return "the request does not seem to ask for anything to be deleted"
	}
	return ""
}

// Bound sets the reach of the run's request. EndRun lifts it.
func (g *Gate) Bound(reach Reach) {
	run := g.lock()
	defer run.mu.Unlock()
	run.reach = reach
}

// Reach is that of the run's request.
func (g *Gate) Reach() Reach {
	run := g.lock()
	defer run.mu.Unlock()
	return run.reach
}
