// Package lead does the chores whose shape code knows, in the place of a small model that would lose
// its way in them. The model is still asked for each judgement, one narrow question at a time, and
// each step is an ordinary call through the gate and into the journal.
package lead

import (
	"context"
	"encoding/json"

	"errand/agent"
	"errand/internal/skills"
	"errand/tool"
)

// Leader leads one task.
type Leader struct {
	Browser *skills.Kit
	Request string
	// Selection is what the person has selected. No chore is led that would pass it over.
	Selection string

	act            agent.Act
	over           bool
	reveals, turns int
}

// Lead is an agent's Options.Lead.
func (l *Leader) Lead(ctx context.Context, act agent.Act) (finding string) {
	l.act = act
	if did := l.Browser.Hints.Fulfilled(); did != "" {
		l.finish(did)
	}
	if l.over || l.Selection != "" {
		return ""
	}
	l.reveal(ctx)
	l.leaf(ctx)
	return ""
}

type args = map[string]any

func (l *Leader) call(name string, arguments args) (tool.Result, error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		return tool.Result{}, err
	}
	return l.act(tool.Call{Name: name, Args: encoded})
}

func (l *Leader) finish(answer string) {
	l.over = true
	_, _ = l.call("done", args{"answer": answer}) // the agent reports how the task has ended
}
