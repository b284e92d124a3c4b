package pilot

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"errand/agent"
	"errand/internal/plan/choice"
	"errand/internal/plan/chore"
	"errand/internal/plan/intent"
	"errand/internal/plan/sitemap"
	"errand/internal/skills/session"
	"errand/tool"
)

// Planning says how a task is planned. The zero value plans with the open page, and remembers nothing.
type Planning struct {
	// IsFollowUp and IsToBeSaved are those of chore.Options.
	IsFollowUp, IsToBeSaved bool
	// HasStrongerModel is true if another model takes over when the plan fails before it has changed anything.
	HasStrongerModel bool
	// Scout is that of chore.Options.
	Scout func(context.Context) (*sitemap.Visitor, error)
	// Memory, if set, returns what is known of the open site, and a function to call once the planner has finished.
	Memory func(context.Context) (memory *chore.Memory, finish func())
}

// planner has a small model's first turn in one task.
type planner struct {
	*Pilot
	Planning
	registry *tool.Registry
	// hasWritten reports whether the task has sent anything to a site.
	hasWritten func() bool
	// calls counts its steps.
	calls int
	// reading is nil until the model has been asked what the request wants of the open page.
	reading *reading
	// label is the zero value for a model that has given none.
	label intent.Label
}

// lead ends the task if it can. Otherwise it returns what the agent should be told, which may be nothing.
func (p *planner) lead(ctx context.Context, act agent.Act) (finding string) {
	outcome := p.plan(ctx)
	switch {
	case errors.Is(outcome.Err, errNoModel):
		return ""
	case errors.Is(outcome.Err, chore.ErrStepwise):
		if answer, isRead := p.read(ctx); isRead {
			end(act, "done", "answer", answer)
			return ""
		}
		if p.calls > 0 { // the agent has not seen where those have led
			p.Skills.LoseTrack()
		}
		return p.spell(ctx, act)
	case outcome.Err != nil && p.HasStrongerModel && !outcome.Wrote && !session.EndsAll(ctx, outcome.Err):
		end(act, "give_up", "reason", outcome.Err.Error())
		return ""
	}
	p.Planned = &outcome
	told := outcome.Answer
	if outcome.Err != nil {
		told += "\n" + outcome.Err.Error()
	}
	end(act, "done", "answer", strings.TrimSpace(told)) // later requests may lean on it
	return ""
}

// end has the agent end the task, which it then reports.
func end(act agent.Act, verb, key, text string) {
	_, _ = act(callOf(verb, map[string]any{key: text}))
}

// amend puts the planner's outcome in the place of the agent's, which has only heard that the task is over.
func (p *planner) amend(result *agent.Result) {
	result.Steps += p.calls
	if p.Planned != nil {
		result.Answer, result.Err = p.Planned.Answer, cmp.Or(p.Planned.Err, result.Err)
		result.Status = agent.StatusOf(result.Err)
	}
}

// errNoModel is for a model that has failed. The agent meets the failure too, and tells of it.
var errNoModel = errors.New("the model did not reply")

// plan makes a plan and carries it out. A correction begins that anew, with the whole of what was said.
func (p *planner) plan(ctx context.Context) chore.Outcome {
	if p.isTiny {
		return chore.Outcome{Err: chore.ErrStepwise}
	}
	memory := &chore.Memory{}
	if p.Memory != nil {
		var finish func()
		memory, finish = p.Memory(ctx)
		defer finish()
	}
	request := p.Request
	for {
		heard := len(p.unheard)
		outcome := p.try(ctx, request, memory)
		if !errors.Is(outcome.Err, chore.ErrCorrected) {
			return outcome
		}
		if outcome.Wrote { // a new plan would do again what is done
			outcome.Err = fmt.Errorf("%w after errand had begun to change things, so it has stopped: say what is still wanted", outcome.Err)
			return outcome
		}
		for _, text := range p.unheard[heard:] {
			p.note("the task is corrected: " + text)
			request += " " + text
		}
	}
}

// try labels a request, bounds the gate by that, and has the chore done.
func (p *planner) try(ctx context.Context, request string, memory *chore.Memory) chore.Outcome {
	label, known := memory.Labels[request]
	if !known {
		var err error
		label, err = intent.LabelOf(ctx, p.Skills.Host, request)
		if errors.Is(err, choice.ErrNoAnswer) {
			return chore.Outcome{Err: chore.ErrStepwise}
		}
		if err != nil {
			return chore.Outcome{Err: errNoModel}
		}
	}
	if p.label = label; !p.IsFollowUp { // a later request may be no more than "yes, do that"
		p.Skills.Gate.Bound(label.Reach)
	}
	if p.selection != "" {
		return chore.Outcome{Err: chore.ErrStepwise}
	}
	remembered := memory.Answers
	memory.Answers = map[string]choice.Answer{}
	maps.Copy(memory.Answers, remembered)
	outcome := chore.Outcome{Err: chore.ErrStepwise}
	if !p.wantsTable(ctx, request, memory.Answers) {
		outcome = chore.Do(ctx, p.options(memory), request, label)
	}
	if outcome.Err != nil { // the plan may be why
		memory.Answers = remembered
	}
	return outcome
}

// wantsTable is true for a request for the rows of the open page, which a plan takes for a list with no condition.
// The plan is added to the known answers, so that the chore does not ask for it again.
func (p *planner) wantsTable(ctx context.Context, request string, known map[string]choice.Answer) bool {
	if p.label.Acts {
		return false
	}
	plan, err := intent.Compile(ctx, intent.NewAdviser(p.Skills.Host, known), request, p.label)
	if err != nil {
		return false // the chore tells of it
	}
	if slices.ContainsFunc(plan.Steps, func(s intent.Step) bool { return s.Action == intent.List && len(s.Phrases()) > 0 }) {
		p.reading = new(notReading) // a table would pass the condition over
	}
	return len(plan.Steps) == 1 && plan.Steps[0].Action == intent.List && p.readingWanted(ctx) == table
}

func (p *planner) options(memory *chore.Memory) chore.Options {
	options := chore.Options{
		Main: &sitemap.Visitor{Kit: p.Skills, Call: p.call}, Scout: p.Scout, Memory: memory,
		IsFollowUp: p.IsFollowUp, IsToBeSaved: p.IsToBeSaved, Note: p.note,
		Corrected: func(ctx context.Context) bool {
			added := p.newCorrections(ctx)
			p.unheard = append(p.unheard, added...)
			return len(added) > 0
		},
	}
	if len(p.unheard) > 0 {
		options.Correction = p.unheard[len(p.unheard)-1]
	}
	return options
}

func (p *planner) note(text string) { p.Emit(agent.Event{Note: text}) }

// call is a session.Caller whose calls are shown as steps of the task.
func (p *planner) call(ctx context.Context, name string, args map[string]any) (session.Reply, error) {
	if p.registry.Lookup(name) == nil { // the extension's WebAssembly has only the core tools
		if p.hasWritten() {
			return session.Reply{}, errors.New("the rest needs the errand program")
		}
		return session.Reply{}, chore.ErrStepwise
	}
	p.calls++
	step, started := agent.Step{Number: p.calls, Call: callOf(name, args)}, time.Now()
	step.Result, step.Err = p.registry.Run(ctx, step.Call)
	step.Duration = time.Since(started)
	p.Emit(agent.Event{Step: &step})
	return session.ReplyOf(step.Result), step.Err
}

// callOf leaves signs such as < as they are, since a person reads the arguments.
func callOf(name string, args map[string]any) tool.Call {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(args) // it is plain data
	return tool.Call{Name: name, Args: bytes.TrimSpace(encoded.Bytes())}
}
