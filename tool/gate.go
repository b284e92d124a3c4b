package tool

import (
	"context"
	"errors"
)

// Effect is what a call does to the world, whichever tool brings it about.
type Effect string

// The effects. A gate lets Read and Interact run, and decides on the others.
const (
	Read        Effect = "read"
	Interact    Effect = "interact"
	Send        Effect = "send"
	Delete      Effect = "delete"
	Script      Effect = "script"
	Network     Effect = "network"
	File        Effect = "file"
	Leave       Effect = "leave"
	Pay         Effect = "pay"
	Credentials Effect = "credentials"
)

// Harmless reports whether the effect needs nobody's consent.
func (e Effect) Harmless() bool { return e == Read || e == Interact }

// Intent is something that a call is about to do.
type Intent struct {
	Effect Effect
	// Summary says what will happen, for the person who is asked.
	Summary string
}

// Gate decides whether an intent may go ahead.
type Gate interface {
	// Permit returns who allowed it, or an error that wraps ErrDeclined or ErrNeedsHuman.
	Permit(ctx context.Context, intent Intent) (by string, err error)
}

var (
	// ErrDeclined means that the person said no.
	ErrDeclined = errors.New("declined")
	// ErrNeedsHuman means that only a person can let the call go on, and none is there.
	ErrNeedsHuman = errors.New("needs a person's consent")
)

type permitKey struct{}

// Permit puts an intent to the gate of the registry that is running the tool. The tool must
// not go on after an error. Asking a person takes time, so the tool should then check that
// the world is still as it was.
func Permit(ctx context.Context, intent Intent) error {
	permit, ok := ctx.Value(permitKey{}).(func(context.Context, Intent) error)
	if !ok {
		return errors.New("tool.Permit was called outside a registry's call")
	}
	return permit(ctx, intent)
}
