package agent_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"errand/agent"
	"errand/internal/rig"
	"errand/model"
	"errand/tool"
)

type pressArgs struct {
	Button string `json:"button"`
}

// panel is a world with no browser in it. The button "dud" does nothing, and "long" says a lot.
type panel struct{ pressed []string }

func (p *panel) registry() *tool.Registry {
	registry := &tool.Registry{}
	choices := func() map[string][]string { return map[string][]string{"button": {"red", "dud"}} }
	registry.Add(
		tool.New(tool.Spec{Name: "press", Description: "Press a button.", Choices: choices}, func(_ context.Context, args pressArgs) (tool.Result, error) {
			p.pressed = append(p.pressed, args.Button)
			switch args.Button {
			case "broken":
				return tool.Result{}, errors.New("it is stuck")
			case "long":
				return tool.Result{Text: fmt.Sprintln("lamp", len(p.pressed), "is lit") + strings.Repeat("detail ", 300)}, nil
			}
			return tool.Result{Text: args.Button + " is lit", Unchanged: args.Button == "dud"}, nil
		}),
		tool.New(tool.Spec{Name: "launch", Effect: tool.Send}, func(context.Context, struct{}) (tool.Result, error) {
			p.pressed = append(p.pressed, "launch")
			return tool.Result{}, nil
		}))
	return registry
}

func press(button string) rig.Turn { return rig.Act("press", fmt.Sprintf(`"button": %q`, button)) }

var done = rig.Act("done", `"answer": "all lit"`)

func play(t *testing.T, options agent.Options, script *rig.Script) (agent.Result, []string) {
	var world panel
	return agent.New(script, world.registry(), options).Run(t.Context(), "light the lamps"), world.pressed
}

func TestATaskFromStartToEnd(t *testing.T) {
	script := &rig.Script{Turns: []rig.Turn{press("red"), press("green"), done}}
	result, pressed := play(t, agent.Options{Observe: func(context.Context, string) (string, error) { return "a panel", nil }}, script)
	if result.Status != agent.Done || result.Answer != "all lit" || result.Steps != 2 || result.ModelCalls != 3 || result.PromptTokens == 0 || len(pressed) != 2 {
		t.Fatalf("got %+v after %v", result, pressed)
	}
	requests := script.Requests()
	rig.Contains(t, requests[0].Messages[1].Content, "a panel", "light the lamps")
	rig.Contains(t, string(requests[0].Schema), `"enum":["red","dud"]`)
	for i := 1; i < len(requests); i++ {
		if before := requests[i-1].Messages; !reflect.DeepEqual(requests[i].Messages[:len(before)], before) {
			t.Errorf("prompt %d does not begin with the one before it", i)
		}
	}
}

func TestACallInProseIsRecovered(t *testing.T) {
	for _, reply := range []string{
		"I will press it.\n```json\n{\"name\": \"press\", \"arguments\": {\"button\": \"red\"}}\n```",
		`<tool_call>{"name": "press", "arguments": "{\"button\": \"red\"}"}</tool_call>`,
		`<think>maybe press(button="blue")</think>Next: press(button="red")`,
		"`press` {\"button\": \"red\"}",
		`{"function": {"name": "press", "parameters": {"button": "red"}}}`,
	} {
		script := &rig.Script{Info: model.Info{NativeCalls: true}, Turns: []rig.Turn{rig.Say(reply), done}}
		if result, pressed := play(t, agent.Options{}, script); result.Answer != "all lit" || !slices.Equal(pressed, []string{"red"}) {
			t.Errorf("%s: got %+v after %v", reply, result, pressed)
		}
	}
}

func TestProseIsNeverTheAnswer(t *testing.T) {
	prose := rig.Say("I would now press the red button.")
	script := &rig.Script{Turns: []rig.Turn{prose, rig.Act("done", `"answer": "press(button='red')"`), rig.Say(`press(button="a") or press(button="b")`), done}}
	if result, pressed := play(t, agent.Options{}, script); result.Answer != "all lit" || len(pressed) > 0 {
		t.Errorf("got %+v after %v", result, pressed)
	}
	if result, _ := play(t, agent.Options{}, &rig.Script{Turns: []rig.Turn{prose, prose, prose}}); !errors.Is(result.Err, agent.ErrStuck) || result.Answer != "" {
		t.Errorf("got %+v", result)
	}
}

func TestNativeCallsStopAtAFailure(t *testing.T) {
	several := func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{Message: model.Message{Calls: []model.Call{
			{Name: "press", Args: `{"button":"red"}`}, {Name: "press", Args: `{"button":"broken"}`}, {Name: "press", Args: `{"button":"blue"}`},
		}}}, nil
	}
	script := &rig.Script{Info: model.Info{NativeCalls: true}, Turns: []rig.Turn{several, done}}
	if _, pressed := play(t, agent.Options{}, script); !slices.Equal(pressed, []string{"red", "broken"}) {
		t.Errorf("pressed %v", pressed)
	}
	request := script.Requests()[1]
	if request.Schema != nil || len(request.Tools) != 7 || len(request.Messages) != 6 {
		t.Errorf("each call needs its answer: %+v", request)
	}
}

func TestTheOtherWayOfCallingIsTried(t *testing.T) {
	refuse := func(context.Context, model.Request) (model.Reply, error) { return model.Reply{}, model.ErrUnsupported }
	script := &rig.Script{Info: model.Info{NativeCalls: true}, Turns: []rig.Turn{refuse, done}}
	if result, _ := play(t, agent.Options{}, script); result.Status != agent.Done || script.Requests()[1].Schema == nil {
		t.Errorf("got %+v", result)
	}
}

func TestARepeatIsForbiddenAndThenStopsTheRun(t *testing.T) {
	script := &rig.Script{Turns: []rig.Turn{press("dud"), press("dud"), press("dud"), done}}
	result, pressed := play(t, agent.Options{}, script)
	if !errors.Is(result.Err, agent.ErrStuck) || result.Status != agent.Failed || len(pressed) != 1 {
		t.Errorf("got %+v after %v", result, pressed)
	}
	rig.Contains(t, string(script.Requests()[1].Schema), `"enum":["red"]`)
	rig.Contains(t, script.Last(), "do something else")

	circle := &rig.Script{Turns: slices.Repeat([]rig.Turn{press("a"), press("b")}, 10)}
	if result, pressed := play(t, agent.Options{}, circle); !errors.Is(result.Err, agent.ErrStuck) || len(pressed) > 7 {
		t.Errorf("got %+v after %v", result, pressed)
	}
}

func TestEndings(t *testing.T) {
	busy := []rig.Turn{press("a"), press("b"), press("c"), press("d"), done}
	for name, c := range map[string]struct {
		options agent.Options
		turns   []rig.Turn
		status  agent.Status
		err     error
		pressed int
	}{
		"steps":       {agent.Options{MaxSteps: 2}, busy, agent.Failed, agent.ErrBudget, 2},
		"tokens":      {agent.Options{MaxTokens: 10}, busy, agent.Failed, agent.ErrBudget, 1},
		"time":        {agent.Options{Timeout: time.Hour}, []rig.Turn{press("a"), rig.Stall(make(chan struct{}))}, agent.Failed, agent.ErrBudget, 1},
		"giving up":   {agent.Options{}, []rig.Turn{rig.Act("give_up", `"reason": "no lamps"`)}, agent.Failed, agent.ErrGaveUp, 0},
		"no consent":  {agent.Options{}, []rig.Turn{rig.Act("launch", ""), done}, agent.NeedsHuman, tool.ErrNeedsHuman, 0},
		"not offered": {agent.Options{Offer: func(t *tool.Tool) bool { return t.Name == "launch" }}, []rig.Turn{press("a"), rig.Act("explode", ""), done}, agent.Done, nil, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			result, pressed := play(t, c.options, &rig.Script{Turns: c.turns})
			if result.Status != c.status || !errors.Is(result.Err, c.err) || len(pressed) != c.pressed {
				t.Errorf("%s: got %+v after %v", name, result, pressed)
			}
		})
	}
}

func TestAFullContextIsCondensedAndNeverCut(t *testing.T) {
	script := &rig.Script{Info: model.Info{Context: 2000}, Turns: append(slices.Repeat([]rig.Turn{press("long")}, 8), done)}
	if result, _ := play(t, agent.Options{}, script); result.Status != agent.Done {
		t.Fatalf("got %+v", result)
	}
	for i, request := range script.Requests() {
		if request.Size()/4 > 2000 {
			t.Errorf("prompt %d has %d tokens", i, request.Size()/4)
		}
	}
	rig.Contains(t, script.Requests()[8].Messages[1].Content, "light the lamps", "lamp 6 is lit")
}

func TestTheConversationGoesOnUntilCleared(t *testing.T) {
	script := &rig.Script{Turns: []rig.Turn{done, done, done}}
	a := agent.New(script, new(panel).registry(), agent.Options{})
	a.Run(t.Context(), "first task")
	a.Run(t.Context(), "second task")
	a.Clear()
	a.Run(t.Context(), "third task")
	rig.Contains(t, fmt.Sprint(script.Requests()[1].Messages), "first task", "all lit", "second task")
	rig.Contains(t, fmt.Sprint(script.Requests()[2].Messages), "!first task", "third task")
}

func TestADoubtIsPutToTheModelOnce(t *testing.T) {
	script := &rig.Script{Turns: []rig.Turn{done, done}}
	if result, _ := play(t, agent.Options{Doubt: func() string { return "one lamp is dark" }}, script); result.Status != agent.Done || result.ModelCalls != 2 {
		t.Errorf("got %+v", result)
	}
	rig.Contains(t, script.Last(), "one lamp is dark")
}
