// Package guard judges what an action will do, and decides whether it may.
package guard

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"errand/tool"
)

// grantable are the effects that a flag can allow. Paying and changing a password are not:
// only a person's yes to that one action does.
var grantable = []tool.Effect{tool.Send, tool.Delete, tool.Script, tool.Network, tool.File, tool.Leave}

// Grantable reports whether an effect can be allowed ahead of time, or for more than one action.
func Grantable(effect tool.Effect) bool { return slices.Contains(grantable, effect) }

// ParseAllow reads the values of --allow.
func ParseAllow(names []string) ([]tool.Effect, error) {
	var allowed []tool.Effect
	for _, name := range names {
		switch effect := tool.Effect(strings.ToLower(strings.TrimSpace(name))); {
		case effect == "all":
			allowed = append(allowed, grantable...)
		case Grantable(effect):
			allowed = append(allowed, effect)
		case effect == tool.Pay, effect == tool.Credentials:
			return nil, fmt.Errorf("--allow cannot grant %s: only a person's yes to each action does", effect)
		case effect != "" && !effect.Harmless():
			return nil, fmt.Errorf("--allow does not know %q: choose from send, delete, script, network, file, leave and all", name)
		}
	}
	return allowed, nil
}

// Answer is a person's reply to a question.
type Answer int

// The answers.
const (
	// Nobody means that there is no one to ask.
	Nobody Answer = iota
	No
	Once
	// ForRun allows the effect until the run ends.
	ForRun
)

// Asker puts an intent to a person.
type Asker func(ctx context.Context, intent tool.Intent) (Answer, error)

// Gate is the tool.Gate of one session. It is safe for concurrent use.
type Gate struct {
	// Allowed holds the effects that --allow granted.
	Allowed []tool.Effect
	// Ask is nil when there is no one to ask.
	Ask Asker

	granted sync.Map
}

// EndRun withdraws what the person allowed for the run.
func (g *Gate) EndRun() { g.granted.Clear() }

// Permit implements tool.Gate.
func (g *Gate) Permit(ctx context.Context, intent tool.Intent) (string, error) {
	if _, granted := g.granted.Load(intent.Effect); granted {
		return "the person, for the run", nil
	}
	if Grantable(intent.Effect) && slices.Contains(g.Allowed, intent.Effect) {
		return "--allow", nil
	}
	answer := Nobody
	if g.Ask != nil {
		var err error
		if answer, err = g.Ask(ctx, intent); err != nil {
			return "", err
		}
	}
	switch {
	case answer == Once, answer == ForRun:
		if answer == ForRun && Grantable(intent.Effect) {
			g.granted.Store(intent.Effect, true)
		}
		return "the person", nil
	case answer == No:
		return "", fmt.Errorf("the person %w this: %s. Do not try it another way", tool.ErrDeclined, intent.Summary)
	case Grantable(intent.Effect):
		return "", fmt.Errorf("%s %w, and there is no one to ask: start errand with --allow %s", intent.Summary, tool.ErrNeedsHuman, intent.Effect)
	}
	return "", fmt.Errorf("%s %w, which no flag can give for %s: run it where errand can ask", intent.Summary, tool.ErrNeedsHuman, intent.Effect)
}
