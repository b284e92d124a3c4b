// Package relay is errand's end of the Chrome extension: the program that the browser starts, which
// passes the DevTools protocol between the extension and errand's commands.
package relay

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"
	"unicode/utf8"
)

const (
	// protocol changes whenever the two sides could misread each other. extension/script/host.ts has the same number.
	protocol = 1
	// maxMessage is the most that a browser takes at once, in bytes. A part may grow sixfold as a JSON string.
	maxMessage = 1 << 20
	partSize   = maxMessage / 8
	// maxIncoming is the most that a browser sends at once.
	maxIncoming = 64 << 20
)

// Message is one of native messaging. extension/script/shapes.ts says which kind has which fields.
type Message struct {
	Kind     string          `json:"kind"`
	Protocol int             `json:"protocol,omitempty"`
	Line     int             `json:"line,omitempty"`
	Tab      *int            `json:"tab,omitempty"`
	Text     string          `json:"text,omitempty"`
	Body     json.RawMessage `json:"body,omitempty"`
}

// wire is the browser's pipes, on which each message follows its length.
type wire struct {
	in  io.Reader
	mu  sync.Mutex
	out io.Writer
}

func (w *wire) read() (m Message, err error) {
	var size uint32
	if err := binary.Read(w.in, binary.NativeEndian, &size); err != nil {
		return m, err
	}
	if size > maxIncoming {
		return m, fmt.Errorf("a message from the extension has at most %d MB, and this one claims %d", maxIncoming>>20, size>>20)
	}
	data := make([]byte, size)
	if _, err = io.ReadFull(w.in, data); errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF // only between messages is it the browser's goodbye
	} else if err == nil {
		err = json.Unmarshal(data, &m)
	}
	return m, err
}

// Send writes a message to the extension, in parts if it is long. It is safe for concurrent use.
func (w *wire) Send(m Message) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.write(m)
}

func (w *wire) write(m Message) error {
	data, err := json.Marshal(m)
	if err != nil {
		return err
	}
	if len(data) <= maxMessage {
		_, err = w.out.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(data))), data...))
		return err
	}
	for {
		cut := min(len(data), partSize)
		for cut < len(data) && !utf8.RuneStart(data[cut]) {
			cut++
		}
		if err := w.write(Message{Kind: "part", Text: string(data[:cut])}); err != nil || cut == 0 {
			return err
		}
		data = data[cut:]
	}
}
