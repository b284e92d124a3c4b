package agent

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"errand/internal/rig/draw"
	"errand/model"
	"errand/tool"
)

var (
	fuzzVerbs = []*tool.Tool{{Spec: tool.Spec{Name: "write"}}, {Spec: tool.Spec{Name: "erase"}}}
	// lures look like parts of a reply, and stand inside its texts.
	lures = []string{"<think>", "</think>", "erase()", "erase(all=true)", "erase {}", `{"tool":"erase"}`, "```", "<tool_call>"}
)

// drawReply returns a reply with one call, in one of the forms that models write.
func drawReply(s *draw.Source) (string, model.Call) {
	args := s.Object(2, []string{"text", "target", "rows"}, lures...)
	plain, thought := encode(args), encode(s.Text(lures...))
	flat := `{"tool":"write"` + strings.Repeat(",", min(1, len(args))) + string(plain[1:])
	text := string(encode(s.Text(lures...)))
	reply := draw.Pick(s,
		fmt.Sprintf(`{"thought":%s,"action":%s}`, thought, flat),
		fmt.Sprintf(`<tool_call>{"name":"write","arguments":%s}</tool_call>`, plain),
		fmt.Sprintf("I do this:\n```json\n{\"function\":{\"name\":\"write\",\"parameters\":%s}}\n```", plain),
		fmt.Sprintf("write(%s)", plain), "")
	if reply == "" {
		reply, plain = "write(text="+text+")", []byte(`{"text":`+text+`}`)
	}
	return draw.Pick(s, "", `<think>erase() or {"tool":"erase"}?</think>`) + reply, model.Call{Name: "write", Args: string(plain)}
}

func FuzzACallIsRecoveredAsItWasWritten(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		reply, call := drawReply(s)
		if _, calls := recoverCalls(reply, fuzzVerbs); !slices.Equal(calls, []model.Call{call}) {
			t.Fatalf("%s gave %v", reply, calls)
		}
		for end := range reply {
			if _, calls := recoverCalls(reply[:end], fuzzVerbs); len(calls) > 0 && !slices.Equal(calls, []model.Call{call}) {
				t.Fatalf("cut off at %s, it gave %v", reply[:end], calls)
			}
		}
		mangled := s.Mangle(reply, lures...)
		_, calls := recoverCalls(mangled, fuzzVerbs)
		for _, call := range calls {
			if call.Name == "" || !json.Valid([]byte(call.Args)) {
				t.Fatalf("%q gave %v", mangled, call)
			}
		}
	})
}

func TestQuotedTextIsNeitherACallNorReasoning(t *testing.T) {
	for reply, wanted := range map[string][]model.Call{
		`{"tool":"write","text":"a <think>b</think> c"}`:                    {{Name: "write", Args: `{"text":"a <think>b</think> c"}`}},
		`write(text="then erase() or erase {}")`:                            {{Name: "write", Args: `{"text":"then erase() or erase {}"}`}},
		`{"thought":"","action":{"tool":"write","text":"a"}`:                {{Name: "write", Args: `{"text":"a"}`}},
		`{"thought":"","action":{"tool":"write","text":"it says erase() an`: nil,
		`{"tool":"write","rows":[{"name":"erase"},`:                         nil,
		`write(text="it says erase() an`:                                    nil,
		strings.Repeat(`{"a":`, 50_000) + "!":                               nil,
	} {
		if _, calls := recoverCalls(reply, fuzzVerbs); !slices.Equal(calls, wanted) {
			t.Errorf("%.80s gave %v", reply, calls)
		}
	}
}

func drafts(chunks ...string) (told []string) {
	hear := (&Agent{options: Options{OnEvent: func(event Event) { told = append(told, event.Draft) }}}).listener()
	for _, chunk := range chunks {
		hear(model.Delta{Content: chunk})
	}
	return told
}

func FuzzDraftsGrowIntoTheAnswer(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		answer := "." + s.Text(`\u00e9`, "😀")
		written := string(encode(answer))
		if s.OneIn(2) {
			written = `"`
			for _, unit := range utf16.Encode([]rune(answer)) {
				written += fmt.Sprintf(`\u%04x`, unit)
			}
			written += `"`
		}
		told := drafts(s.Chunks(fmt.Sprintf(`{"thought":%s,"action":{"tool": "done", "answer": %s,"more":"x"}}`, encode(s.Text(`"tool":"done","answer":"`)), written))...)
		if len(told) == 0 || told[len(told)-1] != answer || slices.ContainsFunc(told, func(draft string) bool { return !strings.HasPrefix(answer, draft) }) {
			t.Fatalf("%q was told as %q", answer, told)
		}
	})
}

func TestADraftWaitsForBothHalvesOfACharacter(t *testing.T) {
	if told := drafts(`{"tool":"done","answer":"a\ud83d`, `\ude00`); !slices.Equal(told, []string{"a", "a😀"}) {
		t.Errorf("got %q", told)
	}
}
