package agent_test

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"errand/agent"
	"errand/internal/rig"
	"errand/model"
	"errand/tool"
)

func TestAHundredStepsFitASmallContext(t *testing.T) {
	turns := []rig.Turn{rig.Act("plan", `"steps": ["find the fuse", "light all"]`), rig.Act("remember", `"text": "the fuse is F7"`), rig.Act("tick", `"step": 1`)}
	script := &rig.Script{Info: model.Info{Context: 4096}, Turns: slices.Concat(turns, slices.Repeat([]rig.Turn{press("long")}, 100), []rig.Turn{done, rig.Act("tick", `"step": 2`), done})}
	view := strings.Repeat("panel ", 700)
	result, pressed := play(t, agent.Options{MaxSteps: 200, Instructions: strings.Repeat("rule ", 900), Observe: func(context.Context, string) (string, error) { return view, nil }}, script)
	if result.Status != agent.Done || len(pressed) != 100 || result.ModelCalls != len(script.Turns) {
		t.Fatalf("got %+v after %d presses", result, len(pressed))
	}
	for i, request := range script.Requests() {
		if request.Size()/4 > 4096 {
			t.Errorf("prompt %d has %d tokens", i, request.Size()/4)
		}
	}
	rig.Contains(t, fmt.Sprint(script.Requests()[104].Messages), "Task: light the lamps", "1. find the fuse (done)", "the fuse is F7", "lamp 99 is lit", "not ticked in the plan: 2. light all", "!lamp 50 ")
}

func TestASmallModelCanTickOnlyOnceItHasAPlan(t *testing.T) {
	turns := slices.Concat(slices.Repeat([]rig.Turn{press("long")}, 16), []rig.Turn{rig.Act("plan", `"steps": ["rest"]`), rig.Act("tick", `"step": 1`), done})
	script := &rig.Script{Turns: turns}
	if result, _ := play(t, agent.Options{}, script); result.Status != agent.Done {
		t.Fatalf("%+v", result)
	}
	rig.Contains(t, string(script.Requests()[16].Schema), `"plan"`, `!"tick"`)
	rig.Contains(t, string(script.Requests()[17].Schema), `"tick"`)
}

func TestAToolThatComesLaterLeavesThePromptsBeginningAlone(t *testing.T) {
	script := &rig.Script{Turns: []rig.Turn{press("red"), press("green"), done}}
	play(t, agent.Options{Offer: func(t *tool.Tool) bool { return t.Name == "press" || len(script.Requests()) > 1 }}, script)
	requests := script.Requests()
	if rig.Contains(t, script.Last(), "New tool: launch"); !reflect.DeepEqual(requests[2].Messages[:len(requests[1].Messages)], requests[1].Messages) {
		t.Error("the prompt has changed before its end")
	}
}

func TestALongerCircleIsBroken(t *testing.T) {
	lap := []rig.Turn{press("red"), press("dud"), press("green"), press("broken")}
	if result, pressed := play(t, agent.Options{}, &rig.Script{Turns: slices.Repeat(lap, 7)}); !errors.Is(result.Err, agent.ErrStuck) || len(pressed) > 9 {
		t.Errorf("got %v after %v", result.Err, pressed)
	}
}

func TestAReplyFromBeforeACorrectionIsNotActedOn(t *testing.T) {
	script := &rig.Script{Turns: []rig.Turn{press("red"), press("green"), done}}
	waiting := []string{"not the red one"}
	_, pressed := play(t, agent.Options{Corrections: func(context.Context) (taken []string) {
		if len(script.Requests()) == 1 {
			taken, waiting = waiting, nil
		}
		return taken
	}}, script)
	if rig.Contains(t, script.Last(), "Task: light the lamps\nCorrection: not the red one"); !slices.Equal(pressed, []string{"green"}) {
		t.Errorf("pressed %v", pressed)
	}
}

func TestAStuckTaskGoesToTheStrongModelAndComesBack(t *testing.T) {
	small := &rig.Script{Turns: []rig.Turn{press("dud"), press("dud"), press("dud"), done}}
	strong := &rig.Script{Turns: []rig.Turn{press("a"), press("b"), press("c")}}
	if result, pressed := play(t, agent.Options{Strong: strong}, small); result.Status != agent.Done || !slices.Equal(pressed, []string{"dud", "a", "b", "c"}) {
		t.Fatalf("got %+v after %v", result, pressed)
	}
	rig.Contains(t, small.Last(), "c is lit", "Task: light the lamps")
	small, strong = &rig.Script{}, &rig.Script{Turns: []rig.Turn{press("a"), press("b"), press("c"), press("d"), done}}
	if result, _ := play(t, agent.Options{Strong: strong, StartStrong: func(string) bool { return true }}, small); result.Status != agent.Done || small.Requests() != nil {
		t.Errorf("got %+v", result)
	}
}
