package browser

import (
	"context"
	"slices"
	"time"

	"errand/internal/guard/proof"
	"errand/internal/guard/request"
)

// witness lets a request go that no guard decides on. In a recording, it keeps one that may write: the gesture that
// set it off is read only later. The caller holds context.mu.
func (t *Tab) witness(held Held) Passage {
	c := t.context
	mayWrite := !request.IsSafe(held.Method) || held.IsMutation()
	switch {
	case !c.recording, !t.inputs.recorded, c.guard == nil, held.Redirected, !mayWrite:
	case c.actor == nil:
		return Passage{Verdict: Record}
	default:
		c.guard.Sort(held.Outgoing) // the first page is opening, which shows the guard what it sends by itself
	}
	return Passage{Verdict: Pass}
}

// noteRecordedInput makes the person's input count as errand's would, in telling how a request came about.
// The caller holds context.mu.
func (t *Tab) noteRecordedInput() {
	if !t.context.recording || !t.inputs.recorded {
		return
	}
	if !t.inputs.touched {
		go t.callWatchScript(nil, "begin(0)")
	}
	t.inputs.touched, t.inputs.last = true, time.Now()
}

// TakeExchangesBefore returns, once, the writes that have gone before a time. It does not wait for their answers.
func (c *Context) TakeExchangesBefore(until time.Time) (taken []proof.Exchange) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.exchanges = slices.DeleteFunc(c.exchanges, func(x *exchange) bool {
		if x.Released.Before(until) {
			taken = append(taken, x.Exchange)
		}
		return x.Released.Before(until)
	})
	return taken
}

// AwaitAnswers waits up to a limit for the answers to the writes that have gone.
func (c *Context) AwaitAnswers(ctx context.Context, limit time.Duration) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	_ = c.await(ctx, c.answerWait) // those that are left have no answer
}
