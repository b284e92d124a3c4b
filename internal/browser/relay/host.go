package relay

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"errand/internal/browser/cdp"
)

// lockPoll is the time between two tries at the lock, which decides the browser that commands reach.
const lockPoll = time.Second

// Host is a connection to the extension.
type Host struct {
	wire
	mu    sync.Mutex
	lines map[int]cdp.Transport
	last  int
}

// Greet waits for the extension's first message, and refuses one of another version.
func Greet(in io.Reader, out io.Writer) (*Host, error) {
	h := &Host{wire: wire{in: in, out: out}, lines: map[int]cdp.Transport{}}
	hello, err := h.read()
	if err != nil {
		return nil, fmt.Errorf("this is for the browser to start: %w", err)
	}
	if hello.Protocol != protocol {
		return nil, h.Refuse(errors.New("the extension and the program are of different versions: run `errand extension install`, and reload the extension"))
	}
	return h, h.Send(Message{Kind: "hello"})
}

// Refuse tells the extension why errand does not serve it, and returns that.
func (h *Host) Refuse(why error) error {
	return errors.Join(why, h.Send(Message{Kind: "refusal", Text: why.Error()}))
}

// Serve passes messages on until the browser closes the connection. Those of the panels go to chat, which must not wait.
func (h *Host) Serve(chat func(Message)) error {
	defer func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, line := range h.lines {
			_ = line.Close()
		}
	}()
	for {
		m, err := h.read()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		h.mu.Lock()
		line := h.lines[m.Line]
		h.mu.Unlock()
		if m.Kind == "chat" {
			chat(m)
		} else if line != nil && (m.Kind == "close" || line.Write(m.Body) != nil) {
			_ = line.Close()
		}
	}
}

// Open returns a line that has only one tab and those that it opens, or for zero only the latter.
func (h *Host) Open(tab int) cdp.Transport {
	near, far := net.Pipe()
	go h.carry(far, &tab)
	return cdp.NewPipe(near, near)
}

func (h *Host) carry(connection net.Conn, tab *int) {
	line := cdp.NewPipe(connection, connection)
	h.mu.Lock()
	h.last++
	number := h.last
	h.lines[number] = line
	h.mu.Unlock()
	for err := h.Send(Message{Kind: "open", Line: number, Tab: tab}); err == nil; {
		var command []byte
		if command, err = line.Read(); err == nil {
			err = h.Send(Message{Kind: "cdp", Line: number, Body: command})
		}
	}
	h.mu.Lock()
	delete(h.lines, number)
	h.mu.Unlock()
	_ = errors.Join(line.Close(), h.Send(Message{Kind: "close", Line: number})) // one side or the other has gone
}

// socketPath is in a folder that only the person can enter.
func socketPath(home string) string { return filepath.Join(home, "locks", "tabs") }

// Listen lets errand's commands reach the shared tabs, until ctx ends. Of several browsers, they reach the one that came first.
func (h *Host) Listen(ctx context.Context, home string) error {
	path := socketPath(home)
	lock := flock.New(path + ".lock")
	defer lock.Close()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		return err
	}
	_ = os.Remove(path) // there is one only after a crash
	listener, err := net.Listen("unix", path)
	if err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = listener.Close() })
	for {
		connection, err := listener.Accept()
		if err != nil {
			return err
		}
		go h.carry(connection, nil)
	}
}

// Dialer returns the way to a line to the shared tabs of the browser that has started errand on a home.
func Dialer(home string) func() (cdp.Transport, error) {
	return func() (cdp.Transport, error) {
		connection, err := net.Dial("unix", socketPath(home))
		if err != nil {
			return nil, fmt.Errorf("no browser with errand's extension is running (%w): start yours and open errand's panel, or set it up with `errand extension install`", errors.Unwrap(err))
		}
		return cdp.NewPipe(connection, connection), nil
	}
}
