package jobs

import (
	"context"
	"slices"
	"sync"

	"errand/internal/engine"
	"errand/internal/guard/site"
)

// modelLock is locked like a site. No site has a space in its name.
const modelLock = "the model"

// needs lists what a run must have to itself. A model on a laptop serves one task at a time. Two runs
// under one login would turn each other's pages, on a site that keeps its place on the server.
func (o storedJob) needs(ctx context.Context, e *engine.Engine) (needs []string) {
	if o.Task != "" {
		needs = append(needs, modelLock)
	}
	if o.isSideBySide() || o.Isolated {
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

// lockTable lists the locks that are held or waited for.
type lockTable struct {
	mu    sync.Mutex
	locks []*runLock
}

// runLock is a run's lock on the sites and the model that it needs. Of those that wait, the oldest run goes first.
type runLock struct {
	held  *lockTable
	run   int64
	needs []string
	has   bool
	over  chan struct{}
}

// acquire waits until no other run holds any of them. release must follow, even if it fails.
func (l *runLock) acquire(ctx context.Context) error {
	for busy := l.try(); busy != nil; busy = l.try() {
		select {
		case <-busy:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return nil
}

// try returns nil, or else a channel that closes when the lock that is in the way is released.
func (l *runLock) try() <-chan struct{} {
	l.held.mu.Lock()
	defer l.held.mu.Unlock()
	if !slices.Contains(l.held.locks, l) {
		l.held.locks, l.over = append(l.held.locks, l), make(chan struct{})
	}
	for _, other := range l.held.locks {
		if !l.has && (other.has || other.run < l.run) && slices.ContainsFunc(l.needs, func(need string) bool { return slices.Contains(other.needs, need) }) {
			return other.over
		}
	}
	l.has = true
	return nil
}

func (l *runLock) release() {
	l.held.mu.Lock()
	defer l.held.mu.Unlock()
	if i := slices.Index(l.held.locks, l); i >= 0 {
		l.held.locks, l.has = slices.Delete(l.held.locks, i, i+1), false
		close(l.over)
	}
}
