package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

// The defaults of Patient.
const (
	DefaultSilence  = 2 * time.Minute
	DefaultAttempts = 4
	DefaultBackoff  = 500 * time.Millisecond
)

// readingRate is how many bytes of prompt add one more Silence before the first piece of
// a reply. A server says nothing while it reads, and with the default Silence this allows
// for about four tokens a second.
const readingRate = 2000

// pictureSilences is how many times Silence a picture may take. A screenshot has a thousand tokens or more.
const pictureSilences = 4

// loadSilences is how many times Silence a model may take to load from a slow disk. A first try that
// can be followed by another gets one only: Ollama never answers if its runner dies as it starts.
const loadSilences = 5

// maxWait is the longest that a server may ask to be left alone and still be waited for. Limits on rate go by the minute.
const maxWait = 2 * time.Minute

type waitError struct {
	error
	wait time.Duration
}

func (e waitError) Unwrap() error { return e.error }

// RetryAfter adds to a backend's error how long the server asked to be left alone, for Patient
// to heed. It returns any but an ErrUnavailable as it is.
func RetryAfter(err error, wait time.Duration) error {
	if wait <= 0 || !errors.Is(err, ErrUnavailable) {
		return err
	}
	return waitError{fmt.Errorf("%w (it asks for a wait of %s)", err, wait), wait}
}

// Patient wraps a backend with retries and with a time-out on silence. A reply that keeps
// coming is never cut off, however slow.
type Patient struct {
	Backend Backend
	// Silence is the longest gap between two pieces of a reply. Zero means DefaultSilence.
	Silence time.Duration
	// Attempts counts the first try too. Zero means DefaultAttempts.
	Attempts int
	// Backoff is the pause before the first retry; it then doubles. Zero means DefaultBackoff.
	Backoff time.Duration
	// OnRetry, if set, hears of each failure that will be retried. Pieces that were
	// streamed before it are void.
	OnRetry func(err error, pause time.Duration)
}

// Load implements Backend.
func (p Patient) Load(ctx context.Context) (info Info, err error) {
	first := 1
	if p.Attempts == 1 {
		first = loadSilences
	}
	err = p.retry(ctx, first, loadSilences, func(ctx context.Context, _ func()) error {
		info, err = p.Backend.Load(ctx)
		return err
	})
	return info, err
}

// Chat implements Backend.
func (p Patient) Chat(ctx context.Context, request Request, stream func(Delta)) (reply Reply, err error) {
	silences := 1 + request.Size()/readingRate
	for _, message := range request.Messages {
		silences += pictureSilences * len(message.Images)
	}
	err = p.retry(ctx, silences, silences, func(ctx context.Context, heard func()) error {
		reply, err = p.Backend.Chat(ctx, request, func(delta Delta) {
			heard()
			if stream != nil {
				stream(delta)
			}
		})
		return err
	})
	return reply, err
}

func (p Patient) retry(ctx context.Context, silences, later int, try func(ctx context.Context, heard func()) error) error {
	for attempt, backoff := 1, cmp.Or(p.Backoff, DefaultBackoff); ; attempt, backoff = attempt+1, 2*backoff {
		err := p.watch(ctx, silences, try)
		silences = later
		asked, _ := errors.AsType[waitError](err)
		if !errors.Is(err, ErrUnavailable) || attempt >= cmp.Or(p.Attempts, DefaultAttempts) || asked.wait > maxWait {
			return err
		}
		pause := max(backoff, asked.wait)
		if p.OnRetry != nil {
			p.OnRetry(err, pause)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(pause):
		}
	}
}

func (p Patient) watch(ctx context.Context, silences int, try func(ctx context.Context, heard func()) error) error {
	silence := cmp.Or(p.Silence, DefaultSilence)
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(silence*time.Duration(silences), func() {
		cancel(fmt.Errorf("%w: it was silent for more than %s", ErrUnavailable, silence))
	})
	defer timer.Stop()
	err := try(ctx, func() { timer.Reset(silence) })
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}
