package relay

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"io"
	"reflect"
	"strings"
	"testing"

	"errand/internal/browser/cdp"
	"errand/internal/rig/draw"
)

// uneven hands a stream over in reads of drawn sizes.
type uneven struct {
	*bytes.Buffer
	sizes []int
	reads int
}

func unevenly(s *draw.Source) *uneven {
	return &uneven{Buffer: &bytes.Buffer{}, sizes: []int{1 + s.Int(3), 1 + s.Int(9), 1 + s.Int(9999)}}
}

func (u *uneven) Read(into []byte) (int, error) {
	u.reads++
	return u.Buffer.Read(into[:min(len(into), u.sizes[u.reads%len(u.sizes)])])
}

func (*uneven) Close() error { return nil }

// receive joins parts as the extension does, and holds each frame to what a browser takes.
func receive(t *testing.T, stream *uneven) Message {
	var parts []byte
	for {
		before := stream.Len()
		m, err := (&wire{in: stream}).read()
		if size := before - stream.Len() - 4; err != nil || size > maxMessage {
			t.Fatalf("a frame of %d bytes: %v", size, err)
		}
		if m.Kind != "part" {
			return m
		}
		parts = append(parts, m.Text...)
		if m.Text == "" {
			m = Message{}
			if err := json.Unmarshal(parts, &m); err != nil {
				t.Fatal(err)
			}
			return m
		}
	}
}

func FuzzFramesAreReadBackHoweverTheyArrive(f *testing.F) {
	draw.Check(f, 100, func(t *testing.T, s *draw.Source) {
		stream := unevenly(s)
		sent := make([]Message, 1+s.Int(3))
		for i := range sent {
			body, _ := json.Marshal(s.Object(2, []string{"id", "method"}))
			sent[i] = Message{Kind: "cdp", Line: s.Int(9), Text: s.Text(), Body: body}
			if text := sent[i].Text; text != "" && s.OneIn(40) {
				sent[i].Text = strings.Repeat(text, (maxMessage-s.Int(200))/len(text))
			}
			if err := (&wire{out: stream}).Send(sent[i]); err != nil {
				t.Fatal(err)
			}
		}
		for i, wanted := range sent {
			if got := receive(t, stream); !reflect.DeepEqual(got, wanted) {
				t.Fatalf("message %d came back as %.200q with %s", i, got.Text, got.Body)
			}
		}
		if _, err := (&wire{in: stream}).read(); !errors.Is(err, io.EOF) {
			t.Fatalf("at the end: %v", err)
		}
	})
}

func FuzzAFrameThatBreaksOffIsNeitherAMessageNorAnEnd(f *testing.F) {
	draw.Check(f, 100, func(t *testing.T, s *draw.Source) {
		body := s.Mangle(`{"kind":"chat","line":3}` + draw.Pick(s, "", "   "))
		frame := append(binary.NativeEndian.AppendUint32(nil, uint32(len(body))), body...)
		frame = frame[:1+s.Int(len(frame)-1)]
		if _, err := (&wire{in: bytes.NewReader(frame)}).read(); !errors.Is(err, io.ErrUnexpectedEOF) {
			t.Fatalf("%q: %v", frame, err)
		}
	})
}

func TestAnOverlongFrameIsRefusedUnread(t *testing.T) {
	typed := strings.NewReader("help\nme\n")
	if _, err := Greet(typed, io.Discard); err == nil || !strings.Contains(err.Error(), "at most 64 MB") || typed.Len() != 4 {
		t.Errorf("got %v, with %d bytes left", err, typed.Len())
	}
}

func FuzzThePipeKeepsMessagesApart(f *testing.F) {
	draw.Check(f, 100, func(t *testing.T, s *draw.Source) {
		stream := unevenly(s)
		pipe, sent := cdp.NewPipe(stream, stream), make([][]byte, s.Int(5))
		for i := range sent {
			sent[i], _ = json.Marshal(strings.Repeat(s.Text("\x00"), draw.Pick(s, 1, 1, 1, 9000)))
			if err := pipe.Write(sent[i]); err != nil {
				t.Fatal(err)
			}
		}
		stream.WriteString(draw.Pick(s, "", `{"id":1}`)) // a message with no end is none
		for i, wanted := range sent {
			if got, err := pipe.Read(); err != nil || !bytes.Equal(got, wanted) {
				t.Fatalf("message %d came back as %.200q, %v", i, got, err)
			}
		}
		if got, err := pipe.Read(); err == nil {
			t.Fatalf("after the end came %q", got)
		}
	})
}
