package model_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"errand/model"
)

type backendFunc func(context.Context, func(model.Delta)) error

func (f backendFunc) Load(ctx context.Context) (model.Info, error) {
	return model.Info{}, f(ctx, func(model.Delta) {})
}

func (f backendFunc) Chat(ctx context.Context, _ model.Request, stream func(model.Delta)) (model.Reply, error) {
	return model.Reply{}, f(ctx, stream)
}

// pacing sends a piece after each gap.
func pacing(gaps ...time.Duration) backendFunc {
	return func(ctx context.Context, stream func(model.Delta)) error {
		for _, gap := range gaps {
			select {
			case <-time.After(gap):
				stream(model.Delta{Content: "x"})
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		return nil
	}
}

func TestOnlySilenceTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		chat := func(prompt string, gaps ...time.Duration) error {
			_, err := model.Patient{Backend: pacing(gaps...), Silence: time.Minute, Attempts: 1}.Chat(t.Context(), asking(prompt), nil)
			return err
		}
		if err := chat("hi", slices.Repeat([]time.Duration{50 * time.Second}, 100)...); err != nil {
			t.Errorf("a slow reply: %v", err)
		}
		if err := chat(strings.Repeat("word ", 4000), 8*time.Minute); err != nil {
			t.Errorf("a long prompt takes time to read: %v", err)
		}
		look := asking("what is this?")
		look.Messages[0].Images = [][]byte{nil}
		patient := model.Patient{Backend: pacing(4 * time.Minute), Silence: time.Minute, Attempts: 1}
		if _, err := patient.Chat(t.Context(), look, nil); err != nil {
			t.Errorf("so does a picture: %v", err)
		}
		if err := chat("hi", time.Second, 61*time.Second); !errors.Is(err, model.ErrUnavailable) {
			t.Errorf("silence: %v", err)
		}
	})
}

func TestALoadThatIsNeverAnsweredIsSoonTriedAgainAndASlowOneEnds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began, tries := time.Now(), []backendFunc{pacing(time.Hour), pacing(4 * time.Minute)}
		_, err := model.Patient{Silence: time.Minute, Backoff: time.Second, Backend: backendFunc(func(ctx context.Context, stream func(model.Delta)) error {
			try := tries[0]
			tries = tries[1:]
			return try(ctx, stream)
		})}.Load(t.Context())
		if took := time.Since(began); err != nil || took != 5*time.Minute+time.Second {
			t.Errorf("%v after %s", err, took)
		}
	})
}

func TestRetriesBackOff(t *testing.T) {
	for failure, want := range map[error][]time.Duration{
		model.ErrUnavailable:  {time.Second, 2 * time.Second, 4 * time.Second},
		model.ErrUnknownModel: nil,
		model.ErrContextFull:  nil,
		model.RetryAfter(model.ErrUnavailable, 3*time.Second): {3 * time.Second, 3 * time.Second, 4 * time.Second},
		model.RetryAfter(model.ErrUnavailable, time.Hour):     nil,
	} {
		synctest.Test(t, func(t *testing.T) {
			var pauses []time.Duration
			_, err := model.Patient{
				Backend: backendFunc(func(context.Context, func(model.Delta)) error { return failure }),
				Backoff: time.Second, OnRetry: func(_ error, pause time.Duration) { pauses = append(pauses, pause) },
			}.Chat(t.Context(), asking("hi"), nil)
			if !errors.Is(err, failure) || !slices.Equal(pauses, want) {
				t.Errorf("%v: got %v after pauses of %v", failure, err, pauses)
			}
		})
	}
}
