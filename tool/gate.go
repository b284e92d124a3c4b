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
	// Details show what it will happen to: recipients, texts, rows.
	Details []Detail
	// URL is where it will happen, or for Leave where it leads. Empty means the current page.
	URL string
	// Caution, if not empty, is why nothing granted ahead of time may answer for the person.
	Caution string
	// Request is set when the effect was found in a request that the page wants to send, and names its kind.
	// With MayOnlyRead, the person can say of that kind that it changes nothing.
	Request     string
	MayOnlyRead bool
	// Tool is the name of the call's tool. The registry sets it.
	Tool string
}

// Detail is one labelled fact of an intent.
type Detail struct {
	Label string `json:"label"`
	Text  string `json:"text"`
}

// Gate decides whether an intent may go ahead.
type Gate interface {
	// Permit returns who decided, and if that was against it an error that wraps ErrDeclined or ErrNeedsHuman.
	Permit(ctx context.Context, intent Intent) (by string, err error)
}

// StrictGate is a Gate that has a say on calls whose tools are harmless, too.
type StrictGate interface {
	Gate
	// Admit is Permit for such a call, before it runs. by is empty if no one had to decide.
	Admit(ctx context.Context, call Call, effect Effect) (by string, err error)
}

// Ruling is a gate's word on an intent.
type Ruling struct {
	Intent
	Decision string
}

var (
	// ErrDeclined means that the person said no, then or by a rule.
	ErrDeclined = errors.New("declined")
	// ErrNeedsHuman means that only a person can let the call go on, and none is there.
	ErrNeedsHuman = errors.New("needs a person's consent")
	// ErrOnlyReads means that the person has said that an intent's request changes nothing. The call may go on.
	ErrOnlyReads = errors.New("it only reads")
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
