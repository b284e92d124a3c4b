// Package cdp carries the Chrome DevTools Protocol: a transport to the browser, and a
// multiplexer that shares it among the sessions of tabs and frames.
package cdp

import (
	"bufio"
	"errors"
	"io"
)

// Transport moves whole protocol messages. One goroutine reads and one writes at a time;
// Close may be called from any, and ends a blocked Read.
type Transport interface {
	Read() ([]byte, error)
	Write(message []byte) error
	Close() error
}

// pipe is the transport of --remote-debugging-pipe, where a NUL byte ends each message.
type pipe struct {
	reader *bufio.Reader
	in     io.Closer
	out    io.WriteCloser
}

// NewPipe returns a transport that reads the browser's messages from in and writes to out.
func NewPipe(in io.ReadCloser, out io.WriteCloser) Transport {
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
