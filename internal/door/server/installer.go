package server

import (
	"context"
	"errors"
	"strings"
	"sync"

	"errand/internal/engine"
)

// installation is the latest attempt to install something.
type installation struct {
	What  string `json:"what,omitempty" jsonschema:"browser or model; empty before the first"`
	State string `json:"state,omitempty" jsonschema:"running, done, failed or cancelled"`
	// Doing is the present piece of work, of which Done of Total bytes are finished.
	Doing string `json:"doing,omitempty"`
	Done  int64  `json:"done,omitempty"`
	Total int64  `json:"total,omitempty" jsonschema:"Zero if it is not known"`
	Error string `json:"error,omitempty"`
	// Output is the end of what it has printed.
	Output string `json:"output,omitempty"`
}

const maxOutput = 4000

// installer does one installation at a time, which goes on when its caller has left.
type installer struct {
	mu      sync.Mutex
	latest  installation
	cancel  context.CancelFunc
	working sync.WaitGroup
}

func (i *installer) start(what string, install func(context.Context) error) error {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.latest.State == "running" {
		return conflict(errors.New("another installation has not ended: wait for it, or stop it"))
	}
	ctx, cancel := context.WithCancel(context.Background())
	i.latest, i.cancel = installation{What: what, State: "running"}, cancel
	i.working.Go(func() {
		defer cancel()
		err := install(ctx)
		i.change(func(now *installation) {
			switch {
			case err == nil:
				now.State = "done"
			case ctx.Err() != nil:
				now.State = "cancelled"
			default:
				now.State, now.Error = "failed", engine.Explain(err)
			}
		})
	})
	return nil
}

// stop returns when no installation is at work.
func (i *installer) stop() {
	i.mu.Lock()
	if i.cancel != nil {
		i.cancel()
	}
	i.mu.Unlock()
	i.working.Wait()
}

func (i *installer) change(change func(*installation)) {
	i.mu.Lock()
	defer i.mu.Unlock()
	change(&i.latest)
}

func (i *installer) state() (now installation) {
	i.change(func(latest *installation) { now = *latest })
	return now
}

func (i *installer) progress(doing string, done, total int64) {
	i.change(func(now *installation) { now.Doing, now.Done, now.Total = doing, done, total })
}

// Write takes what a package manager prints.
func (i *installer) Write(text []byte) (int, error) {
	i.change(func(now *installation) {
		output := now.Output + string(text)
		now.Output = strings.ToValidUTF8(output[max(0, len(output)-maxOutput):], "")
	})
	return len(text), nil
}
