package model

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"time"
)

// DefaultRest is how long a Failover leaves a backend alone after it has failed.
const DefaultRest = 5 * time.Minute

// Failover is the first of some backends that works. It is safe for concurrent use.
type Failover struct {
	Backends []Backend
	// Rest is how long the ones after a failed backend are tried before it. Zero means DefaultRest.
	Rest time.Duration
	// OnFailure, if set, hears of each failure after which another is tried.
	OnFailure func(error)

	mu      sync.Mutex
	first   int
	changed time.Time
}

// Load implements Backend.
func (f *Failover) Load(ctx context.Context) (info Info, err error) {
	err = f.try(ctx, func(b Backend) error {
		info, err = b.Load(ctx)
		return err
	})
	return info, err
}

// Chat implements Backend. Pieces that a backend streamed before it failed are void.
func (f *Failover) Chat(ctx context.Context, request Request, stream func(Delta)) (reply Reply, err error) {
	err = f.try(ctx, func(b Backend) error {
		reply, err = b.Chat(ctx, request, stream)
		return err
	})
	return reply, err
}

func (f *Failover) try(ctx context.Context, use func(Backend) error) error {
	f.mu.Lock()
	if time.Since(f.changed) > cmp.Or(f.Rest, DefaultRest) {
		f.first = 0
	}
	first := f.first
	f.mu.Unlock()
	failures := []error{}
	for n := range f.Backends {
		i := (first + n) % len(f.Backends)
		err := use(f.Backends[i])
		// The caller can mend these itself, and a refusal of the request says nothing about the server.
		if err == nil || ctx.Err() != nil || errors.Is(err, ErrContextFull) || errors.Is(err, ErrUnsupported) {
			if n > 0 {
				f.mu.Lock()
				f.first, f.changed = i, time.Now()
				f.mu.Unlock()
			}
			return err
		}
		if failures = append(failures, err); f.OnFailure != nil && n+1 < len(f.Backends) {
			f.OnFailure(err)
		}
	}
	return cmp.Or(errors.Join(failures...), ErrUnknownModel)
}
