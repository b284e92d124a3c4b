package agent_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"errand/agent"
	"errand/internal/rig"
	"errand/model"
	"errand/tool"
)

var pressRed = tool.Call{Name: "press", Args: []byte(`{"button":"red"}`)}

func TestALeadMayDoAllOfATask(t *testing.T) {
	var late error
	result, pressed := play(t, agent.Options{Lead: func(_ context.Context, act agent.Act) string {
		lit, _ := act(pressRed)
		_, _ = act(tool.Call{Name: "done", Args: []byte(`{"answer":"` + lit.Text + `"}`)})
		_, late = act(pressRed)
		return ""
	}}, &rig.Script{})
	if result.Status != agent.Done || result.Answer != "red is lit" || result.Steps != 1 || result.ModelCalls != 0 || len(pressed) != 1 || !errors.Is(late, agent.ErrOver) {
		t.Errorf("got %+v, %q and %v", result, pressed, late)
	}
}

func TestTheModelGoesOnFromWhatALeadFound(t *testing.T) {
	for _, native := range []bool{false, true} {
		script, led := &rig.Script{Info: model.Info{NativeCalls: native}, Turns: []rig.Turn{press("green"), done}}, false
		_, pressed := play(t, agent.Options{Lead: func(_ context.Context, act agent.Act) string {
			if !led {
				led = true
				_, _ = act(pressRed)
			}
			return "green is next"
		}}, script)
		if want := map[bool][]string{false: {"red", "green"}, true: {"green"}}[native]; !slices.Equal(pressed, want) {
			t.Errorf("pressed %q, want %q", pressed, want)
		} else if !native {
			rig.Contains(t, script.Requests()[0].Messages[1].Content, "green is next", "press → red is lit")
		}
	}
}

func TestOtherToolsThanTheStaplesAreToldOfWhenSuggested(t *testing.T) {
	script := &rig.Script{Turns: []rig.Turn{press("red"), done}}
	play(t, agent.Options{Staples: []string{"press"}, Suggest: func(t *tool.Tool) bool { return t.Name != "launch" || len(script.Requests()) > 0 }}, script)
	first, second := script.Requests()[0], script.Requests()[1]
	rig.Contains(t, first.Messages[0].Content+first.Messages[1].Content+string(first.Schema), "press(button)", "!launch")
	rig.Contains(t, second.Messages[0].Content, "!launch")
	rig.Contains(t, script.Last()+string(second.Schema), "New tool: launch()", `"launch"`)
}
