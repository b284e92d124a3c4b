// Package pilot fits the agent to the browser: its prompt, its verbs, the planner's turn, and the bounds that the
// person's words set. It stores nothing, so the program and the extension's WebAssembly share it.
package pilot

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"errand/agent"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/plan/chore"
	"errand/internal/plan/spelled"
	"errand/internal/skills"
	"errand/internal/skills/session"
	"errand/model"
	"errand/tool"
)

// Pilot follows one conversation.
type Pilot struct {
	Skills *skills.Kit
	Scope  *guard.Scope
	// Hide masks secrets.
	Hide func(string) string
	// ByExtension is true in the person's own browser.
	ByExtension bool
	// Emit hears of the planner's steps and notes.
	Emit func(agent.Event)
	// Added returns what the person has added to the running task since it was last called.
	Added func(context.Context) []string

	// Request is the agent's task, and Corrected is true once the person has added to it.
	Request   string
	Corrected bool
	// Observed is what the agent has been shown for it outside any call.
	Observed string
	// Planned is how its plan has ended, or nil if the plan has not ended the task.
	Planned *chore.Outcome

	// said is what the person has said in the conversation, starts where its tasks began, and selection is what they have selected.
	said, selection string
	starts          []string
	offered         []string // those of occasionalTools that the conversation has
	// isTiny is true for a model that is too small to plan.
	isTiny bool
	// planner is nil once it has had its turn, and unheard are the corrections that it has taken and the agent has not.
	planner *planner
	unheard []string
	// spelled are the steps that the request spells out, and mustAct is true if an answer alone would not meet it.
	spelled spelled.Plan
	mustAct bool
	// Of all the task's steps, so many were setbacks: they led nowhere.
	steps, setbacks int
}

// Tune gives an agent's options what it needs for a browser, with the model of that name.
func (p *Pilot) Tune(o *agent.Options, model string) {
	o.Instructions, o.Examples, o.Staples = instructions, examples, staples
	p.isTiny = isTiny(model)
	if kind, _ := SplitModel(model); kind == "browser" {
		o.Examples = nil // they are most of the prompt, and the smallest models repeat them in place of an answer
	}
	o.Quote = func(name, text string, failed bool) string {
		if failed {
			return view.EscapeMarkup(text)
		}
		return Quote(name, text)
	}
	o.Observe, o.Doubt, o.Suggest, o.Lead = p.Observe, p.Skills.Hints.Doubt, p.suggests, p.lead
}

// Clear forgets the conversation.
func (p *Pilot) Clear() { p.said, p.starts, p.offered = "", nil, nil }

// Enter turns to the page that the person has open, which counts as where the next task starts.
func (p *Pilot) Enter(ctx context.Context) error {
	url, err := p.Skills.Enter(ctx)
	p.starts = append(p.starts, url)
	return err
}

// Hear adds a request to the conversation, which bounds the session until leave is called. With no url it starts on the current page.
func (p *Pilot) Hear(request, url, selection string) (leave func()) {
	here := p.Skills.URL()
	if p.said += request + "\n"; url == "" && p.starts == nil {
		p.starts = []string{here}
	}
	p.starts, p.selection = append(p.starts, url), p.Skills.Selected(cmp.Or(url, here), selection)
	unbound := p.Bound(p.said, p.starts...)
	if url == "" {
		p.Scope.Visit(here) // where the conversation has got to
	}
	return func() {
		p.selection = ""
		unbound()
	}
}

// Bound bounds the session to a task that the person gave in some words, until leave is called.
// Its sites are those that the words mention, and those of the addresses.
func (p *Pilot) Bound(words string, addresses ...string) (leave func()) {
	leave = p.Scope.Enter(words+"\n"+p.Hide(words), true)
	words, _ = secret.SplitLogins(words)
	p.Scope.Name(slices.Concat(site.Named(words), addresses)...)
	return leave
}

// Corrections is an agent's Options.Corrections.
func (p *Pilot) Corrections(ctx context.Context) []string {
	texts := slices.Concat(p.unheard, p.newCorrections(ctx))
	p.unheard = nil
	return texts
}

func (p *Pilot) newCorrections(ctx context.Context) (texts []string) {
	for _, text := range p.Added(ctx) {
		texts = append(texts, p.correct(text))
	}
	return texts
}

// correct adds the person's words to the running task, and returns them as the agent may have them.
func (p *Pilot) correct(text string) string {
	p.Scope.Hear(text)
	p.Scope.Name(site.Named(text)...)
	p.said, p.Corrected = p.said+text+"\n", true
	p.Skills.Gate.Bound(guard.AnyChange) // the request alone no longer says what is wanted
	return p.Hide(text)
}

// OpenPage goes to where a task starts, if that is anywhere. As a guest in the person's browser it takes a new tab.
func OpenPage(ctx context.Context, registry *tool.Registry, url string, guest bool) error {
	if url == "" {
		return nil
	}
	name, call := "browser_navigate", map[string]string{"url": url}
	if guest {
		name, call["action"] = "browser_tabs", "new"
	}
	args, _ := json.Marshal(call) // it is plain data
	_, err := registry.Run(session.Starting(ctx), tool.Call{Name: name, Args: args})
	return err
}

// Begin is OpenPage for a request to the agent: it waits for the person where the page first wants them to sign in.
func (p *Pilot) Begin(ctx context.Context, registry *tool.Registry, request, url string, guest bool) error {
	if err := OpenPage(session.DrivenBy(ctx, session.Agent), registry, url, guest); err != nil || url == "" {
		return err
	}
	advice := ", or beforehand with `errand login`, or give it a password with `errand secret set`"
	if guest {
		advice = ""
	}
	return p.Skills.SignIn.AwaitSignIn(ctx, tool.CompleteURL(url), request, advice)
}

// Run gives a tuned agent a request, on the page that is open. Count must hear its events. With nil planning it is not planned.
// Whatever the agent says, the run fails if a write has, if it has collected only a part of a list, or if the page still waits for an answer.
func (p *Pilot) Run(ctx context.Context, a *agent.Agent, registry *tool.Registry, request string, planning *Planning) agent.Result {
	p.Request, p.Corrected, p.Observed = request, false, ""
	p.steps, p.setbacks, p.spelled, p.mustAct = 0, 0, nil, false
	defer p.Skills.Hints.DropTask()
	ledger, end := p.Skills.OpenLedger()
	defer end()
	earlier, _ := p.Skills.Rows.Data("") // there may be none
	var first *planner
	if planning != nil {
		first = &planner{Pilot: p, Planning: *planning, registry: registry, hasWritten: func() bool { return len(ledger.Writes) > 0 }}
	}
	p.planner, p.Planned, p.unheard = first, nil, nil
	result := a.Run(session.DrivenBy(ctx, session.Agent), request)
	if result.Err == nil {
		result.Err = cmp.Or(p.Skills.Conclude(ctx, registry), ledger.Failure(), p.Skills.Rows.CheckWhole(earlier))
		if result.Status = agent.StatusOf(result.Err); result.Err != nil {
			result.Answer = ""
		}
	}
	if first != nil {
		first.amend(&result)
	}
	return result
}

// Count notes a step.
func (p *Pilot) Count(event agent.Event) {
	if step := event.Step; step != nil {
		if p.steps++; step.Err != nil || step.Result.Unchanged {
			p.setbacks++
		}
	}
}

// Observe is an agent's Options.Observe.
func (p *Pilot) Observe(ctx context.Context, task string) (string, error) {
	page, err := p.Skills.Observe(ctx, task)
	if p.selection != "" {
		page += "\nThe person has selected this text:\n" + p.selection
	}
	p.Observed += page + "\n"
	return page, err
}

// Consult puts a tool's own request to a model. A reply in prose may become the answer, so it is told as it comes.
// One whose odds are wanted is the planner's own business.
func Consult(ctx context.Context, backend model.Backend, request model.Request, emit func(agent.Event)) (model.Reply, error) {
	for i, message := range request.Messages {
		request.Messages[i].Content = view.EscapeMarkup(message.Content)
	}
	draft := ""
	return backend.Chat(ctx, request, func(delta model.Delta) {
		if draft += delta.Content; request.Schema == nil && !request.Odds && delta.Content != "" {
			emit(agent.Event{Draft: draft})
		}
	})
}

// lead is an agent's Options.Lead, which only a small model gets. The planner has the first turn.
func (p *Pilot) lead(ctx context.Context, act agent.Act) string {
	first := p.planner
	p.planner = nil
	if first != nil && !p.Corrected {
		return first.lead(ctx, act)
	}
	return ""
}
