package tool

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
)

var (
	// ErrUnknown means that no tool has the name.
	ErrUnknown = errors.New("unknown tool")
	// ErrArguments means that a call's arguments do not fit the tool.
	ErrArguments = errors.New("bad arguments")
	// ErrFatal is matched by errors after which no further call can succeed. See Fatal.
	ErrFatal = errors.New("the run cannot go on")
)

type fatal struct{ error }

func (f fatal) Unwrap() []error { return []error{f.error, ErrFatal} }

// Fatal marks err as one that trying something else cannot mend. Its message is unchanged.
func Fatal(err error) error { return fatal{err} }

// Call names a tool and gives its arguments as a JSON object.
type Call struct {
	Name string
	Args json.RawMessage
}

// Outcome is how a call ended.
type Outcome struct {
	Result
	Err error
	// Effect is the last effect that was put to the gate, or else the tool's own. Leave hides no other.
	Effect Effect
	// Decision is the gate's word on it. It is empty for a harmless call.
	Decision string
	// Rulings are all the gate's words on the call, in order.
	Rulings  []Ruling
	Duration time.Duration
}

// Journal records calls as they happen.
type Journal interface {
	// Begin is called before a tool runs, and end once it has. If Begin fails, it does not run.
	Begin(ctx context.Context, call Call) (end func(Outcome) error, err error)
}

// Registry holds tools and runs them. The zero value is ready, refuses every effect that is
// not harmless, and records nothing. Its methods are safe for concurrent use.
type Registry struct {
	Gate    Gate
	Journal Journal

	mu    sync.RWMutex
	tools []*Tool
}

// Add registers tools. One with a name already there takes its place.
func (r *Registry) Add(tools ...*Tool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, t := range tools {
		r.tools = append(slices.DeleteFunc(r.tools, func(old *Tool) bool { return old.Name == t.Name }), t)
	}
}

// Remove takes away the tools with these names.
func (r *Registry) Remove(names ...string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tools = slices.DeleteFunc(r.tools, func(t *Tool) bool { return slices.Contains(names, t.Name) })
}

// Tools lists the tools in the order added.
func (r *Registry) Tools() []*Tool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Clone(r.tools)
}

// Lookup returns the tool with that name, or nil.
func (r *Registry) Lookup(name string) *Tool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if i := slices.IndexFunc(r.tools, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return r.tools[i]
	}
	return nil
}

// Run validates the call, asks the gate and runs the tool. Refused calls are recorded too.
func (r *Registry) Run(ctx context.Context, call Call) (Result, error) {
	t, refusal := r.resolve(&call)
	end := func(Outcome) error { return nil }
	if r.Journal != nil {
		var err error
		if end, err = r.Journal.Begin(ctx, call); err != nil {
			return Result{}, Fatal(err)
		}
	}
	started := time.Now()
	outcome := Outcome{Err: refusal}
	if refusal == nil {
		outcome = r.execute(ctx, t, call.Args)
	}
	outcome.Duration = time.Since(started)
	if err := end(outcome); err != nil {
		return outcome.Result, Fatal(errors.Join(outcome.Err, err))
	}
	return outcome.Result, outcome.Err
}

// resolve finds the call's tool, and replaces its arguments with the repaired ones.
func (r *Registry) resolve(call *Call) (*Tool, error) {
	t := r.Lookup(call.Name)
	if t == nil {
		var names []string
		for _, known := range r.Tools() {
			names = append(names, known.Name)
		}
		return nil, fmt.Errorf("%w %q: use one of %s", ErrUnknown, call.Name, strings.Join(names, ", "))
	}
	args, err := t.Check(call.Args)
	if err == nil {
		call.Args = args
	}
	return t, err
}

func (r *Registry) execute(ctx context.Context, t *Tool, args json.RawMessage) (outcome Outcome) {
	outcome.Effect = t.Effect
	rule := func(intent Intent, by string, err error) error {
		decision := describeDecision(by, err)
		outcome.Rulings = append(outcome.Rulings, Ruling{intent, decision})
		if !errors.Is(err, ErrOnlyReads) && (intent.Effect != Leave || outcome.Effect.Harmless()) {
			outcome.Effect, outcome.Decision = intent.Effect, decision
		}
		return err
	}
	permit := func(ctx context.Context, intent Intent) error {
		intent.Tool = t.Name
		if intent.Effect.Harmless() {
			return nil
		}
		if r.Gate == nil {
			return rule(intent, "", fmt.Errorf("%s %w: the registry has no gate", intent.Summary, ErrNeedsHuman))
		}
		by, err := r.Gate.Permit(ctx, intent)
		return rule(intent, by, err)
	}
	defer func() {
		if cause := recover(); cause != nil { // one odd page must not end a server that others share
			outcome.Err = fmt.Errorf("%s failed on a fault in errand: %v", t.Name, cause)
		}
	}()
	whole := Intent{Effect: t.Effect, Summary: t.Name + " " + string(args), Tool: t.Name}
	outcome.Err = permit(ctx, whole)
	if strict, ok := r.Gate.(StrictGate); ok && t.Effect.Harmless() {
		if by, err := strict.Admit(ctx, Call{t.Name, args}, t.Effect); by != "" || err != nil {
			outcome.Err = rule(whole, by, err)
		}
	}
	if outcome.Err == nil {
		outcome.Result, outcome.Err = t.run(context.WithValue(ctx, permitKey{}, permit), args)
	}
	return outcome
}

func describeDecision(by string, err error) string {
	verdict := "refused"
	switch {
	case err == nil:
		verdict = "allowed"
	case errors.Is(err, ErrOnlyReads):
		verdict = "allowed as a read"
	case errors.Is(err, ErrDeclined):
		verdict = "declined"
	}
	return strings.TrimSuffix(verdict+" by "+by, " by ")
}
