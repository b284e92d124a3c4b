package agent

import (
	"context"
	"errors"
	"fmt"

	"errand/model"
)

const (
	// strongSteps is how many steps that lead somewhere the strong model takes before it hands a task back.
	strongSteps = 3
	// maxEscalations bounds how often a task goes to it. After the last it stays there.
	maxEscalations = 3
)

// route is which model has a task.
type route struct {
	backend model.Backend
	strong  bool
	// left counts the steps until a task goes back. It is zero for one that will not.
	left, escalations int
}

// load gives the task to a model, and reports whether that one makes its own tool calls.
func (r *run) load(ctx context.Context, strong bool) (native bool, err error) {
	backend := r.backend
	if strong {
		backend = r.options.Strong
	}
	info, err := backend.Load(ctx)
	if err == nil {
		r.route.backend, r.route.strong, r.context = backend, strong, info.Context
	}
	return r.options.Calling == Native || r.options.Calling == Auto && info.NativeCalls, err
}

// switchModel has the other model go on, from a fresh account of the task.
func (r *run) switchModel(ctx context.Context, strong bool) error {
	native, err := r.load(ctx, strong)
	if err != nil {
		return err
	}
	r.talk.native, r.talk.bytesPerToken, r.switched, r.watch = native, 0, false, newRepeats()
	return r.condense(ctx)
}

// escalate returns nil if the strong model has taken over a task that would have ended with cause.
func (r *run) escalate(ctx context.Context, cause error) error {
	if r.options.Strong == nil || r.route.strong || !errors.Is(cause, ErrStuck) && !errors.Is(cause, ErrGaveUp) {
		return cause
	}
	r.emit(Event{Note: cause.Error() + ": the strong model takes over"})
	if err := r.switchModel(ctx, true); err != nil {
		return fmt.Errorf("%w; and the strong model cannot take over: %w", cause, err)
	}
	if r.route.escalations++; r.route.escalations < maxEscalations {
		r.route.left = strongSteps
	}
	return nil
}

// countStrongStep counts a step of the strong model's that led somewhere.
func (r *run) countStrongStep(ctx context.Context) error {
	if r.route.left == 0 {
		return nil
	}
	if r.route.left--; r.route.left > 0 {
		return nil
	}
	r.emit(Event{Note: "the usual model goes on"})
	return r.switchModel(ctx, false)
}
