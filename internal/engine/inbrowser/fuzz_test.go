package inbrowser

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"errand/internal/rig/draw"
)

func asGemmaWrites(value any) string {
	var parts []string
	switch v := value.(type) {
	case string:
		return gemmaQuote + v + gemmaQuote
	case []any:
		for _, item := range v {
			parts = append(parts, asGemmaWrites(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case object:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			parts = append(parts, key+":"+asGemmaWrites(v[key]))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return encode(value)
}

func FuzzGemmasCallsAreReadBack(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		args := s.Object(3, []string{"text", "max_pages", "名字", "a-b"}, "{a:1}", ",b:", "call:x{}", "$1")
		written := asGemmaWrites(args)
		if strings.Count(written, "<|") != strings.Count(written, gemmaQuote) || strings.Contains(written, "<tool_call|>") {
			t.Skip("the marks are single tokens, which no text holds")
		}
		rest, calls := gemmaCalls("Now.<|tool_call>call:write" + written + "<tool_call|>")
		var read object
		if rest != "Now." || len(calls) != 1 || json.Unmarshal([]byte(calls[0].Args), &read) != nil || !reflect.DeepEqual(read, args) {
			t.Fatalf("%s gave %q and %v", written, rest, calls)
		}
	})
}
