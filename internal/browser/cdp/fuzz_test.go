package cdp

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"math"
	"reflect"
	"strings"
	"testing"

	"errand/internal/rig/draw"
)

type buffer struct{ bytes.Buffer }

func (*buffer) Close() error { return nil }

func drawMessage(s *draw.Source) []byte {
	message := s.Object(3, []string{"id", "params", "名"})
	edge := draw.Pick[float64](s, 0, 24, 1<<8, 1<<16, 1<<31, 1<<53, 1e21, 1e-6, math.MaxFloat64)
	message["number"] = draw.Pick(s, 1.0, -1.0) * (edge + draw.Pick(s, -1, 0, 0.5, 1))
	message["text"] = strings.Repeat("x", draw.Pick(s, 23, 24, 255, 256, 65535, 65536))
	written, _ := json.Marshal(message)
	return written
}

func FuzzAMessageComesBackFromCBOR(f *testing.F) {
	draw.Check(f, 300, func(t *testing.T, s *draw.Source) {
		stream := &buffer{}
		pipe := NewCBORPipe(stream, stream)
		written := drawMessage(s)
		for range 3 {
			if err := pipe.Write(written); err != nil {
				t.Fatal(err)
			}
		}
		stream.Truncate(stream.Len() - 1 - s.Int(stream.Len()/3))
		for range 2 {
			var got, want any
			read, err := pipe.Read()
			if err != nil || json.Unmarshal(read, &got) != nil || json.Unmarshal(written, &want) != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%.300s came back as %.300s, %v", written, read, err)
			}
		}
		if read, err := pipe.Read(); err == nil {
			t.Fatalf("a message that broke off came as %.300s", read)
		}
	})
}

func FuzzMangledCBORIsRefusedOrJSON(f *testing.F) {
	draw.Check(f, 1000, func(t *testing.T, s *draw.Source) {
		written, _ := json.Marshal(s.Object(3, []string{"id", "params"}))
		sound, _ := fromJSON(written)
		item := s.Mangle(string(sound), "\x9f", "\xbf", "\xff", "\xd6", "\xfb", "\x1f", "\x5b", envelope)
		if read, err := toJSON([]byte(item)); err == nil && !json.Valid(read) {
			t.Fatalf("%x became %s", item, read)
		}
	})
}

func TestWhatOnlyTheBrowserWrites(t *testing.T) {
	for item, want := range map[string]string{
		"462d4e3dd800de":     `"中😀"`,
		"4461003dd8":         "\"a\ufffd\"",
		"6261ff":             "\"a\ufffd\"",
		"d64300ff10":         `"AP8Q"`,
		"fb41e65a0bc0000000": "3000000000",
		"fb7ff0000000000000": "null",
		"fb7ff8000000000000": "null",
	} {
		data, _ := hex.DecodeString(item)
		if got, err := toJSON(data); string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", item, got, err, want)
		}
	}
}

func TestWhatIsNoMessageIsRefused(t *testing.T) {
	for _, item := range []string{"", "\xbf\x01\x02\xff", "\xbf\x61a\xff", strings.Repeat("\x9f", 1<<24)} {
		if got, err := toJSON([]byte(item)); err == nil {
			t.Errorf("%.20x became %.20s", item, got)
		}
	}
	text := io.NopCloser(strings.NewReader(`{"id":1,"result":{}}` + "\x00"))
	if _, err := NewCBORPipe(text, &buffer{}).Read(); !errors.Is(err, errCBOR) {
		t.Errorf("JSON on the pipe: %v", err)
	}
}
