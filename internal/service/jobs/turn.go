package jobs

import (
	"context"
	"slices"
	"sync"

	"errand/internal/engine"
	"errand/internal/guard/site"
)

// theModel is locked like a site. No site has a space in its name.
const theModel = "the model"

// needs lists what a run must have to itself. A model on a laptop serves one task at a time. Two runs
// under one login would turn each other's pages, on a site that keeps its place on the server.
func (o order) needs(ctx context.Context, e *engine.Engine) (needs []string) {
	if o.Task != "" {
		needs = append(needs, theModel)
	}
	if o.Row != nil || o.Isolated {
		return needs
	}
	if plan, _ := o.plan(ctx, e); plan != nil { // a fault in it is the run's to report
		values, _ := plan.Bind(o.Params)
		needs = append(needs, plan.SitesFor(values)...)
	}
	if start := site.Of(o.start()); start != "" {
		needs = append(needs, start)
	}
	return needs
}

// holdings are the locks that are held or waited for.
type holdings struct {
	mu    sync.Mutex
	turns []*turn
}

// turn is a run's lock on the sites and the model that it needs. Of those that wait, the oldest run goes first.
type turn struct {
	held  *holdings
	run   int64
	needs []string
	has   bool
	over  chan struct{}
}

// take waits until no other run holds any of them. release must follow, even if it fails.
func (t *turn) take(ctx context.Context) error {
	for busy := t.try(); busy != nil; busy = t.try() {
		select {
		case <-busy:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// try returns nil, or else a channel that closes when the lock that is in the way is released.
func (t *turn) try() <-chan struct{} {
	t.held.mu.Lock()
	defer t.held.mu.Unlock()
	if !slices.Contains(t.held.turns, t) {
		t.held.turns, t.over = append(t.held.turns, t), make(chan struct{})
	}
	for _, other := range t.held.turns {
		if !t.has && (other.has || other.run < t.run) && slices.ContainsFunc(t.needs, func(need string) bool { return slices.Contains(other.needs, need) }) {
			return other.over
		}
	}
	t.has = true
	return nil
}

func (t *turn) give() {
	t.held.mu.Lock()
	defer t.held.mu.Unlock()
	if i := slices.Index(t.held.turns, t); i >= 0 {
		t.held.turns, t.has = slices.Delete(t.held.turns, i, i+1), false
		close(t.over)
	}
}
