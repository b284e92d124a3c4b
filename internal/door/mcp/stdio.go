package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/engine"
)

// MaxMessage is the largest message that the server reads, in bytes.
const MaxMessage = 4 << 20

// ServeStdio serves one client, in the profile's own context, until in ends or ctx does.
func ServeStdio(ctx context.Context, e *engine.Engine, options Options, in io.Reader, out io.Writer) error {
	c := newClient(e, options, false)
	defer c.close(c.session.Finish)
	valid, sink := io.Pipe()
	writer := &lockedWriter{out: out}
	go func() { sink.CloseWithError(filterMessages(in, sink, writer)) }()
	err := c.server.Run(ctx, &sdk.IOTransport{Reader: valid, Writer: writer})
	if ctx.Err() != nil || errors.Is(err, io.EOF) || err != nil && strings.HasSuffix(err.Error(), io.EOF.Error()) {
		return nil
	}
	return err
}

// filterMessages passes on the lines that are JSON-RPC messages and answers the others itself: the
// library would end the connection at the first of them.
func filterMessages(in io.Reader, valid, replies io.Writer) error {
	reader := bufio.NewReaderSize(in, 64<<10)
	for {
		line, whole, err := readLine(reader)
		if err != nil {
			return err
		}
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		switch _, invalid := jsonrpc.DecodeMessage(line); {
		case !whole:
			err = reject(replies, line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a message may have at most %d bytes", MaxMessage))
		case len(line) == 0:
		case !json.Valid(line):
			err = reject(replies, line, jsonrpc.CodeParseError, "the line is not JSON")
		case invalid != nil:
			err = reject(replies, line, jsonrpc.CodeInvalidRequest, "the line is not one JSON-RPC 2.0 message")
		default:
			_, err = valid.Write(append(line, '\n'))
		}
		if err != nil {
			return err
		}
	}
}

func reject(replies io.Writer, line []byte, code int, problem string) error {
	var request struct{ ID any }
	_ = json.Unmarshal(line, &request) // with an id, the client can tell which call failed
	switch request.ID.(type) {
	case string, float64:
	default:
		request.ID = nil
	}
	failure := map[string]any{"code": code, "message": problem}
	return json.NewEncoder(replies).Encode(map[string]any{"jsonrpc": "2.0", "id": request.ID, "error": failure})
}

// readLine skips a line that is too long, and then reports that it is not whole.
func readLine(reader *bufio.Reader) (line []byte, whole bool, err error) {
	whole = true
	for more := true; more; {
		var part []byte
		if part, more, err = reader.ReadLine(); err != nil {
			return nil, false, err
		}
		if whole = whole && len(line)+len(part) <= MaxMessage; whole {
			line = append(line, part...)
		}
	}
	return line, whole, nil
}

type lockedWriter struct {
	mu  sync.Mutex
	out io.Writer
}

func (w *lockedWriter) Write(data []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.out.Write(data)
}

func (*lockedWriter) Close() error { return nil }
