// Package cdp carries the Chrome DevTools Protocol: a transport to the browser, and a
// multiplexer that shares it among the sessions of tabs and frames.
package cdp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
)

// Transport moves whole protocol messages, as JSON. One goroutine reads and one writes at a time;
// Close may be called from any, and ends a blocked Read.
type Transport interface {
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

// pipe is a stream in which a NUL byte ends each message.
type pipe struct {
	reader *bufio.Reader
	in     io.Closer
	out    io.WriteCloser
}

// NewPipe returns a transport that reads messages from in and writes to out.
func NewPipe(in io.ReadCloser, out io.WriteCloser) Transport { return newPipe(in, out) }

func newPipe(in io.ReadCloser, out io.WriteCloser) *pipe {
	return &pipe{reader: bufio.NewReaderSize(in, 64<<10), in: in, out: out}
}

func (p *pipe) Read() ([]byte, error) {
	message, err := p.reader.ReadBytes(0)
	if err != nil {
		return nil, err
	}
	return message[:len(message)-1], nil
}

func (p *pipe) Write(message []byte) error {
	_, err := p.out.Write(append(message, 0))
	return err
}

func (p *pipe) Close() error { return errors.Join(p.out.Close(), p.in.Close()) }

// cborPipe is the transport of --remote-debugging-pipe=cbor. Left to the browser, the conversion
// to JSON would be a third of the time that it takes to read a large page.
type cborPipe struct{ *pipe }

// NewCBORPipe returns a transport that reads a browser's messages from in and writes to out.
func NewCBORPipe(in io.ReadCloser, out io.WriteCloser) Transport { return cborPipe{newPipe(in, out)} }

func (p cborPipe) Read() ([]byte, error) {
	var head [envelopeSize]byte
	if _, err := io.ReadFull(p.reader, head[:]); err != nil {
		return nil, err
	}
	if string(head[:len(envelope)]) != envelope {
		return nil, errCBOR
	}
	message := make([]byte, binary.BigEndian.Uint32(head[len(envelope):]))
	if _, err := io.ReadFull(p.reader, message); err != nil {
		return nil, err
	}
	return toJSON(message)
}

func (p cborPipe) Write(message []byte) error {
	message, err := fromJSON(message)
	if err == nil {
		_, err = p.out.Write(message)
	}
	return err
}

type socket struct{ conn *websocket.Conn }

// Dial attaches to a running browser. The endpoint is its WebSocket address, or the HTTP
// address of its debugging port.
func Dial(ctx context.Context, endpoint string) (Transport, error) {
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	if strings.HasPrefix(endpoint, "http") {
		var err error
		if endpoint, err = discover(ctx, endpoint); err != nil {
			return nil, err
		}
	}
	conn, _, err := websocket.Dial(ctx, endpoint, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1) // snapshots and screenshots are far above the default of 32 kB
	return socket{conn}, nil
}

func discover(ctx context.Context, base string) (string, error) {
	address, err := url.JoinPath(base, "json/version")
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct {
		URL string `json:"webSocketDebuggerUrl"`
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // a part of it is no JSON either
	if bytes.HasPrefix(body, []byte("Host header")) {
		return "", fmt.Errorf("a browser's debugging port answers only to an IP address or localhost, and not to %s", request.URL.Hostname())
	}
	if json.Unmarshal(body, &version) != nil || version.URL == "" {
		return "", fmt.Errorf("%s is not a browser's debugging port (it answered %s)", base, response.Status)
	}
	return version.URL, nil
}

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Close() error { return s.conn.CloseNow() }
