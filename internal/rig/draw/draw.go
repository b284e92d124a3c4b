// Package draw turns a fuzzer's bytes into structured inputs, so that one property serves both
// `go test`, on bytes from a fixed seed, and `go test -fuzz`.
package draw

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

const (
	// seedSize is small, so that a fuzzer's changes fall on bytes that are used.
	seedSize = 64
	// tailSize is how many more are made from an input, for a property that draws more.
	tailSize = 2048
)

// Source makes each choice from its next byte. Once it has none left, it takes the first option.
type Source struct{ data []byte }

// Check holds a property to so many inputs that are the same in every run. A fuzzer goes on from those.
func Check(f *testing.F, inputs int, property func(*testing.T, *Source)) {
	random := rand.NewChaCha8([32]byte{})
	for range inputs {
		data := make([]byte, seedSize)
		_, _ = random.Read(data) // it never fails
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		tail := make([]byte, tailSize)
		_, _ = rand.NewChaCha8(sha256.Sum256(data)).Read(tail)
		property(t, &Source{slices.Concat(data, tail)})
	})
}

// Int is from 0 to n-1.
func (s *Source) Int(n int) (value int) {
	for span := 1; span < n && len(s.data) > 0; span <<= 8 {
		value, s.data = value<<8|int(s.data[0]), s.data[1:]
	}
	return value % n
}

// OneIn is true about once in n times.
func (s *Source) OneIn(n int) bool { return s.Int(n) == n-1 }

// Pick is one of the options.
func Pick[T any](s *Source, options ...T) T { return options[s.Int(len(options))] }

// awkward is what some parser or other takes for syntax.
var awkward = []string{
	"a", "Save", "0", "12.50", "null", "true", "好", "é", "😀", " ", "  ", "\n", "\r\n", "\t", "\u00a0", "\u2028", "\u200b", "\ufeff", "\x1b",
	`"`, "'", "`", `\`, "{", "}", "{{", "}}", "[", "]", "(", ")", "<", ">", ",", ";", ":", ": ", "#", "-", "- ", "=", "&", "*", "|", "%", "$", "?", "/", ".", "@",
}

// Bytes is a short run of the given words, awkward ones and raw bytes. It may not be UTF-8.
func (s *Source) Bytes(words ...string) string {
	var text strings.Builder
	for range s.Int(8) {
		switch kind := s.Int(8); {
		case kind == 7:
			size := min(s.Int(6), len(s.data))
			text.Write(s.data[:size])
			s.data = s.data[size:]
		case kind < 4 && len(words) > 0:
			text.WriteString(Pick(s, words...))
		default:
			text.WriteString(Pick(s, awkward...))
		}
	}
	return text.String()
}

// Text is Bytes as UTF-8.
func (s *Source) Text(words ...string) string { return strings.ToValidUTF8(s.Bytes(words...), "") }

// Mangle is a sample after a few slips: a part left out, put in or repeated elsewhere.
func (s *Source) Mangle(sample string, words ...string) string {
	for range s.Int(4) {
		from := s.Int(len(sample) + 1)
		to := min(from+s.Int(24), len(sample))
		switch at := s.Int(len(sample) + 1); s.Int(3) {
		case 0:
			sample = sample[:from] + sample[to:]
		case 1:
			sample = sample[:from] + s.Bytes(words...) + sample[from:]
		default:
			sample = sample[:at] + sample[from:to] + sample[at:]
		}
	}
	return sample
}

// Chunks parts a text between characters, as a stream might.
func (s *Source) Chunks(text string) (chunks []string) {
	for rest := []rune(text); len(rest) > 0; {
		size := min(1+s.Int(12), len(rest))
		chunks, rest = append(chunks, string(rest[:size])), rest[size:]
	}
	return chunks
}

// Value is one that JSON can hold, nested at most so deep, whose objects have the given keys.
func (s *Source) Value(depth int, keys []string, words ...string) any {
	switch kind := s.Int(8); {
	case kind == 3:
		return float64(s.Int(2000)-500) / Pick(s, 1.0, 8.0)
	case kind == 4:
		return Pick[any](s, true, false, nil)
	case kind == 5 && depth > 0:
		items := make([]any, s.Int(4))
		for i := range items {
			items[i] = s.Value(depth-1, keys, words...)
		}
		return items
	case kind > 5 && depth > 0:
		return s.Object(depth-1, keys, words...)
	case kind == 2 && len(words) > 0:
		return Pick(s, words...)
	}
	return s.Text(words...)
}

// Object has a few of the keys, each with a Value.
func (s *Source) Object(depth int, keys []string, words ...string) map[string]any {
	object := map[string]any{}
	for range s.Int(4) {
		object[Pick(s, keys...)] = s.Value(depth, keys, words...)
	}
	return object
}
