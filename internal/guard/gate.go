// Package guard judges what an action will do, and decides whether it may.
package guard

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"errand/internal/guard/site"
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

// ByPerson begins the name of who has decided, whenever that was the person.
const ByPerson = "the person"

// Grant is an effect on a site.
type Grant struct {
	Effect tool.Effect `json:"effect"`
	Site   string      `json:"site"`
	// Request is the kind of request that a grant of Read is for.
	Request string `json:"request,omitempty"`
}

// Gate is the tool.StrictGate of one session. It is safe for concurrent use, and its zero value asks no one.
type Gate struct {
	// Allowed holds the effects that --allow granted.
	Allowed  []tool.Effect
	ReadOnly bool
	// Rehearses refuses every write, but lets a control be used if that is Answered for, so that its request can be seen.
	Rehearses bool
	// Scouts has a rehearsal drop each write in silence, so that the page stays as the click has left it.
	Scouts bool
	// HoldsReads has a rehearsal take all that an input sends for a write, since its step has an effect by unknown means.
	HoldsReads atomic.Bool
	Policy     Policy
	// Ask is nil when there is no one to ask.
	Ask Asker
	// Here gives the address of the current page.
	Here func() string
	// AlwaysAllowed reports whether the person has said "always" to a grant. Whoever asks keeps such answers.
	AlwaysAllowed func(Grant) bool

	// Parent, if set, is the gate of the run that this one's is a part of. They share what lasts for a run.
	Parent *Gate

	mu      sync.Mutex
	granted []Grant
	stopped error
	reach   Reach
}

// lock returns the gate that holds the run's state, locked.
func (g *Gate) lock() *Gate {
	if g.Parent != nil {
		return g.Parent.lock()
	}
	g.mu.Lock()
	return g
}

// EndRun withdraws what the person allowed for the run.
func (g *Gate) EndRun() {
	run := g.lock()
	defer run.mu.Unlock()
	run.granted, run.stopped, run.reach = nil, nil, AnyChange
}

type answeredKey struct{}

// Answered tells the gate that it has just allowed the same intent as a part of a larger one. It may still forbid
// the intent for the tool that has it now, but it does not ask again.
func Answered(ctx context.Context, by string) context.Context {
	return context.WithValue(ctx, answeredKey{}, by)
}

type approvalKey struct{}

// WithApproval allows effects as --allow does. by names who allowed them.
func WithApproval(ctx context.Context, by string) context.Context {
	return context.WithValue(ctx, approvalKey{}, by)
}

// navigationTools are the tools that take the browser to a page and do nothing there.
var navigationTools = []string{"browser_navigate", "browser_navigate_back", "browser_tabs", "browser_close", "browser_scroll"}

// Admit implements tool.StrictGate. Only the policy speaks on harmless calls.
func (g *Gate) Admit(ctx context.Context, call tool.Call, effect tool.Effect) (string, error) {
	if len(g.Policy.Rules) == 0 {
		return "", nil
	}
	if slices.Contains(navigationTools, call.Name) {
		effect = tool.Read
	}
	var args struct{ URL string }
	if effect == tool.Read { // any other acts on the current page, whatever its arguments say
		_ = json.Unmarshal(call.Args, &args) // most tools have no url
	}
	return g.Permit(ctx, tool.Intent{Effect: effect, Tool: call.Name, URL: args.URL, Summary: call.Name + " " + string(call.Args)})
}

// Permit implements tool.Gate. What forbids comes first, then what asks, then what allows.
func (g *Gate) Permit(ctx context.Context, intent tool.Intent) (string, error) {
	if intent.URL == "" && g.Here != nil {
		intent.URL = g.Here()
	}
	rule := g.Policy.ruleFor(intent)
	if by, err := g.forbids(intent, rule); err != nil {
		return by, err
	}
	if g.Rehearses && (intent.Request != "" || changesSite(intent.Effect) && ctx.Value(answeredKey{}) == nil) {
		return "the rehearsal", ErrRehearsal
	}
	intent.Caution = cmp.Or(intent.Caution, g.Reach().Caution(intent.Effect, intent.Request == ""))
	if by, free := g.grants(ctx, intent, rule); free {
		return by, nil
	}
	grant := Grant{Effect: intent.Effect, Site: site.Of(intent.URL)}
	question := Question{Kind: Consent, Intent: intent, Choices: []Answer{Once}}
	if intent.Caution == "" && (Grantable(intent.Effect) || intent.Effect.Harmless()) {
		question.Choices = append(question.Choices, ForRun)
		if grant.Site != "" && rule.Then != Ask && g.AlwaysAllowed != nil {
			question.Choices = append(question.Choices, Always)
			if intent.MayOnlyRead {
				question.Choices = append(question.Choices, OnlyReads)
			}
		}
	}
	question.Choices = append(question.Choices, No)
	reply, err := g.Ask.Put(ctx, question)
	by := cmp.Or(reply.By, ByPerson)
	switch {
	case err != nil:
		return "", err
	case reply.Answer == Nobody:
		return "", unanswered(intent, rule, reply)
	case reply.Answer == No:
		return by, fmt.Errorf("the person %w this: %s. Do not try it another way", tool.ErrDeclined, intent.Summary)
	case reply.Answer == OnlyReads && slices.Contains(question.Choices, OnlyReads):
		return by, tool.ErrOnlyReads
	case reply.Answer != Once && slices.Contains(question.Choices, reply.Answer):
		run := g.lock()
		defer run.mu.Unlock()
		run.granted = append(run.granted, grant)
	}
	return by, nil
}

// ErrRehearsal ends a rehearsal where the next thing would change something.
var ErrRehearsal = fmt.Errorf("the rehearsal %w this, and ends here", tool.ErrDeclined)

func changesSite(effect tool.Effect) bool {
	return !effect.Harmless() && effect != tool.Leave && effect != tool.File
}

func (g *Gate) forbids(intent tool.Intent, rule Rule) (by string, err error) {
	run := g.lock()
	defer run.mu.Unlock()
	switch {
	case run.stopped != nil:
		return "the policy", run.stopped
	case rule.Then == Stop:
		run.stopped = tool.Fatal(fmt.Errorf("%s %w this, and has ended the run: %s", rule, tool.ErrDeclined, intent.Summary))
		return rule.String(), run.stopped
	case rule.Then == Deny:
		by = rule.String()
	case g.ReadOnly && changesSite(intent.Effect):
		by = "--read-only"
	default:
		return "", nil
	}
	return by, fmt.Errorf("%s %w this: %s. Do not try it another way", by, tool.ErrDeclined, intent.Summary)
}

// grants says who has allowed the intent ahead of time, and whether it can go on with no question.
func (g *Gate) grants(ctx context.Context, intent tool.Intent, rule Rule) (by string, free bool) {
	grant := Grant{Effect: intent.Effect, Site: site.Of(intent.URL)}
	vouched, _ := ctx.Value(approvalKey{}).(string)
	run := g.lock()
	forRun := slices.Contains(run.granted, grant)
	run.mu.Unlock()
	switch answered, _ := ctx.Value(answeredKey{}).(string); {
	case answered != "":
		return answered, true
	case intent.Effect.Harmless() && rule.Then != Ask:
		return "", true
	case intent.Caution != "", !Grantable(intent.Effect) && !intent.Effect.Harmless():
		return "", false
	case forRun:
		return "the person, for the run", true
	case rule.Then != "":
		return rule.String(), rule.Then == Allow
	case slices.Contains(g.Allowed, intent.Effect):
		return "--allow", true
	case vouched != "":
		return vouched, true
	}
	return "the person, always on " + grant.Site, g.AlwaysAllowed != nil && g.AlwaysAllowed(grant)
}

// Lets reports whether an effect at an address would be allowed with no question.
func (g *Gate) Lets(effect tool.Effect, address string) bool {
	intent := tool.Intent{Effect: effect, URL: address, Caution: g.Reach().Caution(effect, false)}
	_, free := g.grants(context.Background(), intent, g.Policy.ruleFor(intent))
	return free
}

// OnlyReads reports whether the person has said so of an intent's request, and no rule of the policy is against it.
func (g *Gate) OnlyReads(intent tool.Intent) bool {
	then := g.Policy.ruleFor(intent).Then
	grant := Grant{Effect: tool.Read, Site: site.Of(intent.URL), Request: intent.Request}
	return intent.MayOnlyRead && (then == "" || then == Allow) && g.AlwaysAllowed != nil && g.AlwaysAllowed(grant)
}

func unanswered(intent tool.Intent, rule Rule, reply Reply) error {
	reason, hint := ", and "+reply.Absence(), "run it where errand can ask"
	switch {
	case intent.Caution != "":
		reason = ", whatever is allowed, since " + intent.Caution + reason
	case rule.Then == Ask:
		reason = " by " + rule.String() + reason
	case Grantable(intent.Effect):
		hint = "start errand with --allow " + string(intent.Effect)
	default:
		reason = fmt.Sprintf(", which no flag can give for %s%s", intent.Effect, reason)
	}
	if reply.ID != 0 {
		hint += fmt.Sprintf(", or have the person run `errand approvals allow %d` and then try again", reply.ID)
	}
	return fmt.Errorf("%s %w%s: %s", intent.Summary, tool.ErrNeedsHuman, reason, hint)
}
