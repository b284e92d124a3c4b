package cdp

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/target"
)

var (
	// ErrClosed means that the browser is gone, or the connection to it.
	ErrClosed = errors.New("the connection to the browser is closed")
	// ErrDetached means that the session's tab or frame is gone.
	ErrDetached = errors.New("the tab or frame is closed")
)

// maxCommand is the size of the browser's buffer, in bytes. A command that overflows it ends the connection.
const maxCommand = 100 << 20

// lastWordsTime is how long a transport is still read after a write to it has failed.
const lastWordsTime = 5 * time.Second

type outgoing struct {
	ID        int64  `json:"id"`
	SessionID string `json:"sessionId,omitempty"`
	Method    string `json:"method"`
	Params    any    `json:"params,omitzero"`
}

type incoming struct {
	ID        int64        `json:"id"`
	SessionID string       `json:"sessionId"`
	Method    string       `json:"method"`
	Params    jsonv2.Value `json:"params"`
	Result    jsonv2.Value `json:"result"`
	Error     *Error       `json:"error"`
}

// Conn shares one transport among sessions. It is safe for concurrent use.
type Conn struct {
	transport Transport
	root      *Session
	wake      chan struct{}

	mu       sync.Mutex
	lastID   int64
	outbox   [][]byte // unbounded, so that an event handler can send without waiting on the browser
	pending  map[int64]*Pending
	sessions map[string]*Session
}

// NewConn starts to serve the transport, until Close or until the transport fails.
func NewConn(transport Transport) *Conn {
	c := &Conn{
		transport: transport,
		wake:      make(chan struct{}, 1),
		pending:   map[int64]*Pending{},
		sessions:  map[string]*Session{},
	}
	c.root = c.Session("")
	go c.read()
	go c.write()
	return c
}

// Root is the session of the browser itself. It ends when the connection does.
func (c *Conn) Root() *Session { return c.root }

// Session returns the session with the id that the browser gave to an attached target.
func (c *Conn) Session(id string) *Session {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.sessions[id] == nil {
		c.sessions[id] = &Session{conn: c, id: id, done: make(chan struct{}), handlers: map[string][]*handler{}}
	}
	return c.sessions[id]
}

// Close ends the connection and fails every call in flight with ErrClosed.
func (c *Conn) Close() error {
	err := c.transport.Close()
	<-c.root.done
	return err
}

func (c *Conn) read() {
	cause := ErrClosed
	for data, err := c.transport.Read(); err == nil; data, err = c.transport.Read() {
		message, err := parse(data)
		if err != nil {
			cause = fmt.Errorf("%w: unreadable message: %w", ErrClosed, err)
			break
		}
		c.deliver(&message)
	}
	c.end(cause, func(*Session) bool { return true })
}

// parse reads a message. A page's texts are UTF-16 and may hold half a character, as when a script
// cuts an emoji in two. The browser passes that on, and it becomes U+FFFD here.
func parse(data []byte) (message incoming, err error) {
	if jsonv2.Unmarshal(data, &message) == nil {
		return message, nil
	}
	err = json.Unmarshal(data, &message) // which is slower, but lets any text pass
	for _, payload := range []*jsonv2.Value{&message.Params, &message.Result} {
		_ = payload.Format(jsonv2.AllowInvalidUTF8(true)) // one that is past mending fails only its own call
	}
	return message, err
}

func (c *Conn) deliver(message *incoming) {
	c.mu.Lock()
	call, session := c.pending[message.ID], c.sessions[message.SessionID]
	delete(c.pending, message.ID)
	c.mu.Unlock()
	switch {
	case call != nil && message.Error != nil:
		message.Error.Method = call.method
		call.finish(nil, message.Error)
	case call != nil:
		if call.heard != nil {
			call.heard(message.Result)
		}
		call.finish(message.Result, nil)
	case session != nil && message.Method != "":
		session.dispatch(message.Method, message.Params)
	}
	if message.Method == "Target.detachedFromTarget" {
		var event target.EventDetachedFromTarget
		if jsonv2.Unmarshal(message.Params, &event) == nil && event.SessionID != "" {
			c.end(ErrDetached, func(s *Session) bool { return s.id == string(event.SessionID) })
		}
	}
}

// end closes the chosen sessions and fails their calls, which the browser will never answer.
func (c *Conn) end(cause error, chosen func(*Session) bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for id, session := range c.sessions {
		if chosen(session) {
			session.cause = cause
			close(session.done)
			delete(c.sessions, id)
		}
	}
	for id, call := range c.pending {
		if call.session.cause != nil {
			call.finish(nil, cause)
			delete(c.pending, id)
		}
	}
}

func (c *Conn) send(call *Pending, params any) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if call.session.cause != nil {
		call.finish(nil, call.session.cause)
		return
	}
	c.lastID++
	call.id = c.lastID
	data, err := jsonv2.Marshal(outgoing{ID: call.id, SessionID: call.session.id, Method: call.method, Params: params})
	if err == nil && len(data) >= maxCommand {
		err = fmt.Errorf("it takes less than %d MiB at once", maxCommand>>20)
	}
	if err != nil {
		call.finish(nil, fmt.Errorf("that cannot be sent to the browser: %w", err))
		return
	}
	c.pending[call.id] = call
	c.outbox = append(c.outbox, data)
	select {
	case c.wake <- struct{}{}:
	default:
	}
}

func (c *Conn) write() {
	for {
		select {
		case <-c.root.done:
			return
		case <-c.wake:
		}
		c.mu.Lock()
		batch := c.outbox
		c.outbox = nil
		c.mu.Unlock()
		for _, data := range batch {
			if c.transport.Write(data) != nil {
				c.closeOnceRead()
				return
			}
		}
	}
}

// closeOnceRead closes the transport when the reader has had what came before, which may say why the other side has left.
func (c *Conn) closeOnceRead() {
	select {
	case <-c.root.done:
	case <-time.After(lastWordsTime):
	}
	_ = c.transport.Close() // the reader then fails every call
}
