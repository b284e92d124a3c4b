package jobs

import (
	"context"
	"runtime/debug"
	"sync"
	"time"

	"errand/internal/engine"
	"errand/internal/store"
	"errand/internal/workflow/library"
)

const (
	// DefaultIdle is how long the browser stays open after the last run.
	DefaultIdle = time.Minute
	// lifetime is the age from which an engine is closed as soon as it is unused, to free its browser's memory.
	lifetime = time.Hour
)

// Engines opens an engine when there is work, and closes it with its browser when there has been none for a
// while. Each reads the policy and the secrets anew. It is safe for concurrent use.
type Engines struct {
	Library *library.Library

	idle    time.Duration
	mu      sync.Mutex
	options engine.Options
	current *engine.Engine
	users   int
	expires time.Time
	timer   *time.Timer
}

// NewEngines returns a source of engines on a store that stays open.
func NewEngines(journal *store.Store, options engine.Options, idle time.Duration) *Engines {
	options.Store, options.Browser.Lingers = journal, true
	return &Engines{Library: &library.Library{Home: options.Home, Store: journal}, idle: idle, options: options}
}

// Get returns the engine, which stays open until release is called.
func (p *Engines) Get(ctx context.Context) (_ *engine.Engine, release func(), err error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.current == nil {
		if p.current, err = engine.Open(context.WithoutCancel(ctx), p.options); err != nil {
			return nil, nil, err
		}
		p.expires = time.Now().Add(lifetime)
	}
	if p.users++; p.timer != nil {
		p.timer.Stop()
	}
	return p.current, sync.OnceFunc(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.users--; time.Now().After(p.expires) {
			p.closeIfUnused()
		}
		if p.users == 0 {
			p.timer = time.AfterFunc(p.idle, func() {
				p.Close()
				pageOutProgram()
			})
		}
	}), nil
}

// Use calls use with the engine.
func (p *Engines) Use(ctx context.Context, use func(*engine.Engine) error) error {
	_, err := WithEngine(ctx, p, func(e *engine.Engine) (any, error) { return nil, use(e) })
	return err
}

// WithEngine is Use for a function that has a result.
func WithEngine[T any](ctx context.Context, p *Engines, use func(*engine.Engine) (T, error)) (result T, err error) {
	e, release, err := p.Get(ctx)
	if err != nil {
		return result, err
	}
	defer release()
	return use(e)
}

// Check opens an engine and closes it, to find a mistake in the settings at once.
func (p *Engines) Check(ctx context.Context) error {
	defer p.Close()
	return p.Use(ctx, func(*engine.Engine) error { return nil })
}

// Options are those of the next engine.
func (p *Engines) Options() engine.Options {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.options
}

// Change alters the options. They count from the moment when no run is at work.
func (p *Engines) Change(change func(*engine.Options)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change(&p.options)
	p.expires = time.Time{}
	p.closeIfUnused()
}

// Close closes the engine, unless it is in use.
func (p *Engines) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.users == 0 && p.timer != nil {
		p.timer.Stop()
	}
	p.closeIfUnused()
}

func (p *Engines) closeIfUnused() {
	if p.current != nil && p.users == 0 {
		_ = p.current.Close() // all that can fail is an exchange of workflows, which is tried again
		p.current = nil
		go debug.FreeOSMemory()
	}
}
