package tool

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"

	"errand/internal/rig/draw"
)

type fuzzArgs struct {
	Text  string         `json:"text,omitempty" tool:"alias=value|query"`
	Count int            `json:"count,omitempty"`
	Sure  bool           `json:"sure,omitempty"`
	Side  string         `json:"side,omitempty" tool:"enum=left|top_right"`
	URL   string         `json:"url,omitempty" tool:"url"`
	Tags  []string       `json:"tags,omitempty"`
	Extra map[string]any `json:"extra,omitempty"`
	Steps []struct {
		Do string `json:"do" tool:"alone"`
	} `json:"steps,omitempty"`
}

var fuzzTool = New(Spec{Name: "try"}, func(context.Context, fuzzArgs) (Result, error) { return Result{}, nil })

func FuzzRepairHasOneOutcomeThatNeedsNoMore(f *testing.F) {
	keys := []string{"text", "Text", "value", "query", "count", "sure", "side", "url", "tags", "extra", "steps", "do"}
	words := []string{"null", "7", "1e30", "T", "Top Right", "[]", `["a",1]`, "{}", "//", "localhost:80", "example.com"}
	draw.Check(f, 400, func(t *testing.T, s *draw.Source) {
		given := s.Object(2, keys, words...)
		raw, _ := json.Marshal(given)
		if s.OneIn(4) {
			raw, given = []byte(s.Mangle(string(raw), words...)), nil
		}
		checked, err := fuzzTool.Check(raw)
		for range 8 { // maps are walked in another order each time
			if again, _ := fuzzTool.Check(raw); string(again) != string(checked) {
				t.Fatalf("%s gave %s, and then %s", raw, checked, again)
			}
		}
		if err != nil {
			if !errors.Is(err, ErrArguments) || !strings.Contains(err.Error(), "try(text?, ") {
				t.Fatalf("%s: %v", raw, err)
			}
			return
		}
		if again, err := fuzzTool.Check(checked); string(again) != string(checked) {
			t.Fatalf("%s gave %s, which gave %s, %v", raw, checked, again, err)
		}
		var args struct{ Text string }
		if text, isText := given["text"].(string); json.Unmarshal(checked, &args) != nil || isText && args.Text != text {
			t.Fatalf("%s gave %s", raw, checked)
		}
	})
}

func TestRepairDoesNotGuess(t *testing.T) {
	for raw, wanted := range map[string]string{
		`{"count":"null"}`:          "count",
		`{"extra":"null"}`:          "extra",
		`{"url":"////{}"}`:          `{"url":"////{}"}`,
		`{"tags":"null"}`:           `{"tags":["null"]}`,
		`{"value":"a","query":"b"}`: "text is given twice, as query and as value",
		`{"value":"a","query":"a"}`: `{"text":"a"}`,
	} {
		checked, err := fuzzTool.Check(json.RawMessage(raw))
		if string(checked) != wanted && (err == nil || !strings.Contains(err.Error(), "): "+wanted)) {
			t.Errorf("%s gave %s, %v", raw, checked, err)
		}
	}
}

func TestAListMayLeaveItsItemsUndescribed(t *testing.T) {
	loose, err := FromSchema(Spec{Name: "loose"}, &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{"all": {Type: "array"}}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	if checked, err := loose.Check(json.RawMessage(`{"all":[1,"a"]}`)); string(checked) != `{"all":[1,"a"]}` {
		t.Errorf("got %s, %v", checked, err)
	}
}
