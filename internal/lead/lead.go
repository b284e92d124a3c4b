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
	Browser *skills.Session
	Request string
	// NoRules is true where rows cannot be chosen by a rule, as mail and long tables need.
	NoRules bool

	act agent.Act
	// Each kind of chore gets one try.
	triedMail, triedTable, triedEdit bool
	reveals, turns                   int
}

// Lead is an agent's Options.Lead.
func (l *Leader) Lead(ctx context.Context, act agent.Act) (finding string) {
	l.act = act
	if !l.NoRules && !l.triedMail && l.Browser.ListsMail() {
		l.triedMail = true
		return l.mail(ctx)
	}
	if !l.NoRules && !l.triedTable {
		if finding := l.lookUp(ctx); l.triedTable {
			return finding
		}
	}
	if !l.triedEdit {
		l.correct(ctx)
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
	_, _ = l.call("done", args{"answer": answer}) // the agent reports how the task has ended
}
