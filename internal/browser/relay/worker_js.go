package relay

import (
	"encoding/binary"
	"io"
	"syscall/js"
)

// backlog is how many messages may wait. A handler of the worker's must never block.
const backlog = 1 << 16

// FromWorker is Greet for a program that runs as WebAssembly in a worker of the extension, where each message is a text.
func FromWorker() (*Host, error) {
	in, feed := io.Pipe()
	waiting := make(chan string, backlog)
	js.Global().Call("listen", js.FuncOf(func(_ js.Value, args []js.Value) any {
		waiting <- args[0].String()
		return nil
	}))
	go func() {
		for text := range waiting {
			_, _ = feed.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(text))), text...)) // the pipe is never closed
		}
	}()
	return Greet(in, poster{})
}

// poster takes one message, after its length, in each write.
type poster struct{}

func (poster) Write(frame []byte) (int, error) {
	js.Global().Call("postMessage", string(frame[4:]))
	return len(frame), nil
}
