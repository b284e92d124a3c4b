package cdp

import (
	"context"
	"slices"
	"sync"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
)

// Session talks to one target: the browser, a tab, or a frame in a process of its own.
type Session struct {
	conn  *Conn
	id    string
	done  chan struct{}
	cause error // guarded by conn.mu; set before done closes

	mu       sync.Mutex
	handlers map[string][]*handler
}

type handler struct{ handle func(jsonv2.Value) }

// Err is nil while the session lasts, and then ErrDetached or ErrClosed.
func (s *Session) Err() error {
	select {
	case <-s.done:
		return s.cause
	default:
		return nil
	}
}

// Done closes when the session ends.
func (s *Session) Done() <-chan struct{} { return s.done }

func (s *Session) dispatch(method string, params jsonv2.Value) {
	s.mu.Lock()
	handlers := s.handlers[method]
	s.mu.Unlock()
	for _, h := range handlers {
		h.handle(params)
	}
}

// On calls handle for each such event, until stop is called.
//
// Handlers run on the connection's reader, in the browser's order, so a command's reply is
// never seen before the events that came ahead of it. They may Send, but must not wait.
func On[E any](s *Session, event proto.Event[E], handle func(*E)) (stop func()) {
	return OnIf(s, event, func() bool { return true }, handle)
}

// OnIf is On, but does not decode an event unless wanted says so.
func OnIf[E any](s *Session, event proto.Event[E], wanted func() bool, handle func(*E)) (stop func()) {
	decode := decoding(handle)
	added := &handler{func(data jsonv2.Value) {
		if wanted() {
			decode(data)
		}
	}}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.handlers[event.Method] = append(slices.Clip(s.handlers[event.Method]), added)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.handlers[event.Method] = slices.DeleteFunc(slices.Clone(s.handlers[event.Method]), func(h *handler) bool { return h == added })
	}
}

func decoding[T any](handle func(*T)) func(jsonv2.Value) {
	return func(data jsonv2.Value) {
		var payload T
		if jsonv2.Unmarshal(data, &payload) == nil {
			handle(&payload)
		}
	}
}

// Pending is a command that has been sent. Waiting for it is optional.
type Pending struct {
	session *Session
	id      int64
	method  string
	done    chan struct{}
	result  jsonv2.Value
	err     error
	// heard, if set, gets the result on the connection's reader.
	heard func(jsonv2.Value)
}

func (p *Pending) finish(result jsonv2.Value, err error) {
	p.result, p.err = result, err
	close(p.done)
}

// Wait returns once the browser has answered. It decodes the answer into result, unless nil.
func (p *Pending) Wait(ctx context.Context, result any) error {
	select {
	case <-p.done:
	case <-ctx.Done():
		p.session.conn.mu.Lock()
		delete(p.session.conn.pending, p.id)
		p.session.conn.mu.Unlock()
		return context.Cause(ctx)
	}
	if p.err != nil || result == nil {
		return p.err
	}
	return jsonv2.Unmarshal(p.result, result)
}

// Await is Wait, but can be called again after ctx has ended.
func (p *Pending) Await(ctx context.Context, result any) error {
	select {
	case <-p.done:
		return p.Wait(context.WithoutCancel(ctx), result)
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// Send queues a command and returns at once. Commands reach the browser in the order sent.
func Send[P, R any](s *Session, command proto.Command[P, R], params P) *Pending {
	call := &Pending{session: s, method: command.Method, done: make(chan struct{})}
	s.conn.send(call, params)
	return call
}

// Ask is Send for a result that must keep its place among the events: handle runs as On's handlers do,
// and not at all if the command fails.
func Ask[P, R any](s *Session, command proto.Command[P, R], params P, handle func(*R)) {
	s.conn.send(&Pending{session: s, method: command.Method, done: make(chan struct{}), heard: decoding(handle)}, params)
}

// Call runs a command and returns its result. When ctx ends first, the error is its cause.
func Call[P, R any](ctx context.Context, s *Session, command proto.Command[P, R], params P) (R, error) {
	var result R
	err := Send(s, command, params).Wait(ctx, &result)
	return result, err
}

// Do runs a command whose result does not matter.
func Do[P, R any](ctx context.Context, s *Session, command proto.Command[P, R], params P) error {
	return Send(s, command, params).Wait(ctx, nil)
}

// WaitAll waits for commands in turn and returns the first error.
func WaitAll(ctx context.Context, calls ...*Pending) error {
	for _, call := range calls {
		if err := call.Wait(ctx, nil); err != nil {
			return err
		}
	}
	return nil
}
