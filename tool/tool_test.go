package tool_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"errand/tool"
)

type orderArgs struct {
	URL     string   `json:"url" tool:"url,alias=address"`
	Count   int      `json:"count,omitempty"`
	Gift    bool     `json:"giftWrap,omitempty" tool:"advanced"`
	Size    string   `json:"size,omitempty" tool:"enum=small|large"`
	Colours []string `json:"colours,omitempty"`
}

func order(ran *int) *tool.Tool {
	return tool.New(tool.Spec{Name: "order"}, func(context.Context, orderArgs) (tool.Result, error) {
		*ran++
		return tool.Result{Text: "ordered"}, nil
	})
}

func TestSlipsAreRepaired(t *testing.T) {
	for given, want := range map[string]string{
		`{"url": "example.com", "count": "3"}`:              `{"count":3,"url":"https://example.com"}`,
		`{"address": "localhost:8080/a", "size": " Large"}`: `{"size":"large","url":"http://localhost:8080/a"}`,
		`{"URL": "10.0.0.1", "gift_wrap": "true"}`:          `{"giftWrap":true,"url":"http://10.0.0.1"}`,
		`{"url": "about:blank", "colours": "red"}`:          `{"colours":["red"],"url":"about:blank"}`,
		`{"url": "a.cn", "colours": "[\"红\", 7]"}`:          `{"colours":["红","7"],"url":"https://a.cn"}`,
		`"{\"url\": \"a.org\", \"count\": null}"`:           `{"url":"https://a.org"}`,
	} {
		if got, err := order(nil).Check([]byte(given)); err != nil || string(got) != want {
			t.Errorf("%s: got %s, %v; want %s", given, got, err, want)
		}
	}
}

func TestBadCallsNeverRun(t *testing.T) {
	ran := 0
	var registry tool.Registry
	registry.Add(order(&ran))
	for given, want := range map[string]string{
		`{}`:                               "url is missing",
		`{"url": "a", "count": "many"}`:    "count",
		`{"url": "a", "count": 1.5}`:       "count",
		`{"url": "a", "size": "huge"}`:     "size",
		`{"url": "a", "express": true}`:    `there is no argument "express"`,
		`{"url": "a"`:                      "they are not valid JSON",
		`["a"]`:                            "they must be a JSON object",
		`{"url": 12345678901234567890123}`: "url",
	} {
		_, err := registry.Run(t.Context(), tool.Call{Name: "order", Args: []byte(given)})
		if !errors.Is(err, tool.ErrArguments) || !strings.Contains(err.Error(), "): "+want) || !strings.Contains(err.Error(), "order(url, count?") {
			t.Errorf("%s: got %v, want %q", given, err, want)
		}
	}
	if _, err := registry.Run(t.Context(), tool.Call{Name: "Order", Args: []byte(`{"url": "a"}`)}); !errors.Is(err, tool.ErrUnknown) || ran > 0 {
		t.Errorf("got %v, and the tool ran %d times", err, ran)
	}
}

func TestSmallModelsGetFewerArguments(t *testing.T) {
	if got := order(nil).BasicSchema().PropertyOrder; !slices.Equal(got, []string{"url", "count", "size", "colours"}) {
		t.Errorf("got %v", got)
	}
	if got := order(nil).Schema().PropertyOrder; !slices.Contains(got, "giftWrap") {
		t.Errorf("got %v", got)
	}
}

type diary struct {
	lines []string
	full  bool
}

func (d *diary) Begin(_ context.Context, call tool.Call) (func(tool.Outcome) error, error) {
	if d.full {
		return nil, errors.New("the disk is full")
	}
	return func(o tool.Outcome) error {
		d.lines = append(d.lines, fmt.Sprint(call.Name, "|", o.Effect, "|", o.Decision, "|", o.Err != nil))
		return nil
	}, nil
}

type sendsOnly struct{}

func (sendsOnly) Permit(_ context.Context, intent tool.Intent) (string, error) {
	if intent.Effect != tool.Send {
		return "", tool.ErrDeclined
	}
	return "a test", nil
}

func TestGateAndJournal(t *testing.T) {
	var ran []string
	named := func(name string, declared, found tool.Effect) *tool.Tool {
		return tool.New(tool.Spec{Name: name, Effect: declared}, func(ctx context.Context, _ struct{}) (tool.Result, error) {
			if err := tool.Permit(ctx, tool.Intent{Effect: found}); err != nil {
				return tool.Result{}, err
			}
			ran = append(ran, name)
			return tool.Result{}, nil
		})
	}
	journal := &diary{}
	registry := &tool.Registry{Gate: sendsOnly{}, Journal: journal}
	registry.Add(named("look", tool.Read, tool.Read), named("mail", tool.Send, tool.Read), named("wipe", tool.Delete, tool.Read), named("click", "", tool.Delete),
		tool.New(tool.Spec{Name: "fault"}, func(context.Context, struct{}) (tool.Result, error) { panic("oops") }))
	for _, name := range []string{"look", "mail", "wipe", "click", "fault", "absent"} {
		_, _ = registry.Run(t.Context(), tool.Call{Name: name})
	}
	want := []string{"look|read||false", "mail|send|allowed by a test|false", "wipe|delete|declined|true", "click|delete|declined|true", "fault|interact||true", "absent|||true"}
	if !slices.Equal(journal.lines, want) {
		t.Errorf("the journal holds %q", journal.lines)
	}
	journal.full = true
	if _, err := registry.Run(t.Context(), tool.Call{Name: "look"}); !errors.Is(err, tool.ErrFatal) {
		t.Errorf("with a full journal: %v", err)
	}
	registry.Gate, registry.Journal = nil, nil
	if _, err := registry.Run(t.Context(), tool.Call{Name: "mail"}); !errors.Is(err, tool.ErrNeedsHuman) {
		t.Errorf("with no gate: %v", err)
	}
	if !slices.Equal(ran, []string{"look", "mail"}) {
		t.Errorf("these ran: %v", ran)
	}
}
