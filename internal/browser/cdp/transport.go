// Package cdp carries the Chrome DevTools Protocol: a transport to the browser, and a
// multiplexer that shares it among the sessions of tabs and frames.
package cdp

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"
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
