package cdp

import (
	"errors"
	"io"
	"net"
	"sync"
	"testing"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/inspector"
)

// A browser writes it so over a WebSocket, and by way of the extension.
func TestHalfACharacterInJSONIsMended(t *testing.T) {
	message, err := parse([]byte(`{"id": 7, "result": {"value": "a\ud83d"}}`))
	if err != nil || message.ID != 7 {
		t.Fatalf("got %+v, %v", message, err)
	}
	var result map[string]string
	if err := jsonv2.Unmarshal(message.Result, &result); err != nil || result["value"] != "a\ufffd" {
		t.Errorf("got %q, %v", result, err)
	}
}

// leavingPeer has said a last thing and gone, which the writer notices before the reader does.
type leavingPeer struct {
	unread          []byte
	refused, closed chan struct{}
	closing         sync.Once
}

func (p *leavingPeer) Write([]byte) error {
	close(p.refused)
	return io.ErrClosedPipe
}

func (p *leavingPeer) Read() (message []byte, err error) {
	<-p.refused
	select {
	case <-p.closed:
		return nil, net.ErrClosed
	case <-time.After(20 * time.Millisecond):
	}
	if message, p.unread = p.unread, nil; message == nil {
		return nil, io.EOF
	}
	return message, nil
}

func (p *leavingPeer) Close() error {
	p.closing.Do(func() { close(p.closed) })
	return nil
}

func TestWhyTheOtherSideLeftIsHeardThoughAWriteFails(t *testing.T) {
	last := `{"method": "Inspector.detached", "params": {"reason": "it is late"}}`
	conn := NewConn(&leavingPeer{unread: []byte(last), refused: make(chan struct{}), closed: make(chan struct{})})
	var reason string
	On(conn.Root(), inspector.Detached, func(event *inspector.EventDetached) { reason = event.Reason })
	err := Do(t.Context(), conn.Root(), inspector.Enable, proto.Empty{})
	if !errors.Is(err, ErrClosed) || reason != "it is late" {
		t.Errorf("got %v, with the reason %q", err, reason)
	}
}
