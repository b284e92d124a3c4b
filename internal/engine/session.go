package engine

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/pilot"
	"errand/internal/run"
	"errand/internal/skills"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/model"
	"errand/tool"
)

// SessionOptions set up a session.
type SessionOptions struct {
	// Door names the way in, for the journal.
	Door string
	// OwnContext is for sessions that run side by side: each gets a copy of the profile's cookies.
	OwnContext bool
	// ForClient is true when another program reads the replies, and can load further tools.
	ForClient bool
	// Ask is nil when there is no one to ask. Attended, if set, says whether there is at this moment.
	Ask      guard.Asker
	Attended func() bool
	// Roots, if set, lists a client's folders.
	Roots func(context.Context) []string
	// OnEvent, if set, hears of the agent's progress.
	OnEvent func(agent.Event)
	// Corrections, if set, returns what the person has added to the running task.
	Corrections func() []string
	// Bounds come on top of the engine's.
	Bounds
	// Wait is how long a question stays open, if the engine's options do not say.
	Wait time.Duration
	// Run, if not nil, is a run of the queue in which all is recorded. The caller ends it. Its files go into a folder of its own.
	Run *store.Run
	// Illustrated has a picture taken after each call, and not only at effects and failures.
	Illustrated bool

	// A session for a subtask has a parent, whose cookies are its state.
	parent *Session
	state  *browser.StorageState
	depth  int
	// A session for a rehearsal has a state too, and keeps its files in scratch.
	scratch  string
	audience *audience
}

// Bounds are what one run may have that differs from the engine's options. Its JSON is a stored format.
type Bounds struct {
	Allow    []tool.Effect `json:"allow,omitempty" jsonschema:"Effects that need no question"`
	ReadOnly bool          `json:"read_only,omitempty" jsonschema:"Refuse whatever would change anything on a site"`
	Isolated bool          `json:"isolated,omitempty" jsonschema:"Start with no cookies, and keep none"`
}

// Session is one user's browser context and conversation. It takes one caller at a time.
type Session struct {
	// Registry holds the session's tools. More may be added.
	Registry *tool.Registry

	engine   *Engine
	options  SessionOptions
	skills   *skills.Kit
	executor *run.Executor
	gate     *guard.Gate
	scope    *guard.Scope
	agent    *agent.Agent
	pilot    *pilot.Pilot
	added    []*tool.Tool
	subtasks *tool.Tool // nil at the greatest depth
	planner  *tool.Tool // nil unless the session may set schedules
	flows    workflowTools
	scouting scouting
	// scheduling is the zero value unless the task is for later.
	scheduling scheduling
	advice     advice // nil outside a task
	audience   *audience
	output     string // the folder for its files
	spent      spending
	run        *store.Run // that calls are recorded in
	passwords  *passwords
	// unshown mask the passwords of the call in progress in its step, once that is told.
	unshown []func(arguments string) string
	// pictures are those of the call in progress, and picture that of the intent before the gate.
	pictures []string
	picture  string
	// model is the engine's main one, with those that stand in for it.
	model model.Backend
	// joined is true once the registry has the tools of other servers, and capable once the model is known to make its own calls.
	joined, capable bool
	// talking is true once the conversation has a task, and fresh while the agent is to use nothing that is known.
	talking, fresh bool
	// replaying is true while a model that is down is not worth waiting for.
	replaying bool
	// inTool is true while a workflow runs for the agent or a client, who does the rest if it fails.
	inTool bool
}

// spending counts the replies of models, and the tokens of their prompts.
type spending struct{ calls, tokens, cached int }

func (s *spending) add(calls, tokens, cached int) {
	*s = spending{s.calls + calls, s.tokens + tokens, s.cached + cached}
}

// NewSession returns a session. Nothing starts until it is used.
func (e *Engine) NewSession(options SessionOptions) *Session {
	if e.options.Film && options.scratch == "" { // a scout or a rehearsal is no part of the film
		options.Illustrated = true
	}
	s := &Session{engine: e, options: options, scope: &guard.Scope{Trust: e.options.Trust}, passwords: e.passwordsFor(options.parent)}
	s.audience = cmp.Or(options.audience, &audience{})
	if s.output = e.options.OutputDir; options.Run != nil {
		s.output = filepath.Join(s.output, fmt.Sprint("run-", options.Run.ID))
		s.passwords.watch(options.Run)
	}
	s.gate = &guard.Gate{Allowed: slices.Concat(e.options.Allow, options.Allow), ReadOnly: e.options.ReadOnly || options.ReadOnly, Policy: e.policy, Ask: s.ask, Here: s.URL, AlwaysAllowed: Grants{e.store}.Has}
	if options.scratch != "" {
		s.output, s.gate.Rehearses = options.scratch, true
	}
	tuning := e.options.Agent
	if parent := options.parent; parent != nil {
		s.output, s.gate.Allowed, s.gate.ReadOnly = parent.output, parent.gate.Allowed, parent.gate.ReadOnly
		s.scope, s.gate.Parent, s.fresh, tuning.MaxSteps = parent.scope.Copy(), parent.gate, parent.fresh, min(subtaskSteps, cmp.Or(tuning.MaxSteps, subtaskSteps))
	}
	budget := session.AgentBudget
	if options.ForClient {
		budget = session.DefaultBudget
	}
	s.skills = skills.New(session.Options{
		Host: host{s}, Gate: s.gate, Scope: s.scope, Secrets: e.vault(), Passwords: s.passwords.Passwords,
		Origins: e.options.Browser.Origins, Folders: e.folders(), OutputDir: s.output,
		Budget: cmp.Or(e.options.ViewBudget, budget), LoadsTools: options.ForClient,
	})
	s.pilot = &pilot.Pilot{Skills: s.skills, Scope: s.scope, Hide: e.vault().Hide, ByExtension: e.options.Browser.Relay != nil}
	s.pilot.Emit, s.pilot.Added = s.emitAndKeep, s.newCorrections
	s.Registry = &tool.Registry{Gate: sessionGate{s}, Journal: journal{s}}
	s.executor = &run.Executor{
		Kit: s.skills, Registry: s.Registry, Repair: e.options.Repair,
		Patience: cmp.Or(e.options.Browser.ActionTimeout, browser.DefaultActionTimeout),
	}
	s.Registry.Add(append(s.executor.Tools(), s.mapTool())...)
	if e.options.Schedule != nil && options.parent == nil && options.Door != ScheduleDoor {
		s.planner = s.scheduleTool()
		s.Registry.Add(s.planner)
	}
	if options.depth < maxDepth {
		s.subtasks = s.subtaskTool()
	}
	tuning.Offer, tuning.OnEvent, tuning.Corrections, tuning.Instructions = s.offers, s.emit, s.pilot.Corrections, pilot.Browserless
	if !e.options.NoBrowser {
		s.pilot.Tune(&tuning, e.options.Model.Name)
		tuning.Observe, tuning.Check = s.observe, s.check
	}
	if e.strong != nil {
		tuning.Strong, tuning.StartStrong = s.backend(e.strong), func(task string) bool { return e.options.StartStrong || isComplex(task) }
	}
	s.model = s.backend(e.model)
	tuning.Quote = func(name, text string, failed bool) string {
		if failed || slices.ContainsFunc(s.added, func(t *tool.Tool) bool { return t.Name == name }) {
			return view.EscapeMarkup(text)
		}
		return pilot.Quote(name, text)
	}
	s.agent = agent.New(s.model, s.Registry, tuning)
	return s
}

func (s *Session) emit(event agent.Event) {
	s.pilot.Count(event)
	if s.options.OnEvent != nil {
		s.options.OnEvent(s.hideEvent(event))
	}
}

// emitAndKeep puts an event's note in the journal too. The pilot's notes are the plan and the rows that it has chosen.
func (s *Session) emitAndKeep(event agent.Event) {
	if event.Note != "" && s.run != nil {
		_ = s.run.Note(context.Background(), event.Note) // the next call's record reports a database that fails
	}
	s.emit(event)
}

func (s *Session) note(format string, args ...any) {
	s.emit(agent.Event{Note: fmt.Sprintf(format, args...)})
}

// URL is the address of the current page, or empty.
func (s *Session) URL() string { return s.skills.URL() }

// Allow replaces the effects that the session's own options allow.
func (s *Session) Allow(effects []tool.Effect) {
	s.gate.Allowed = slices.Concat(s.engine.options.Allow, effects)
}

// Offer adds tools to the registry, for the agent too.
func (s *Session) Offer(tools ...*tool.Tool) {
	s.Registry.Add(tools...)
	s.added = append(s.added, tools...)
}

// Clear forgets the conversation, and leaves the browser as it is.
func (s *Session) Clear() {
	s.agent.Clear()
	s.pilot.Clear()
	s.talking = false
}

// Forget makes the next reply a whole view, for a reader who has not seen the last ones.
func (s *Session) Forget() { s.skills.Forget() }

// Close gives up the session's browser context, and ends the run of its loose calls.
func (s *Session) Close(ctx context.Context) {
	s.skills.Close(ctx)
	s.Finish(ctx)
}

// Finish is Close for the engine's last session. It leaves the tabs to the browser, which drops
// the logins that last for a session if its windows close before it does.
func (s *Session) Finish(ctx context.Context) {
	if s.run != nil {
		_ = s.run.Finish(ctx, string(agent.Done), "", "") // the next start would close it too
		s.run = nil
	}
}

// recordedModel is one of the engine's models, with each try recorded in the session's present run.
type recordedModel struct {
	*Session
	source *lazyModel
}

func (m recordedModel) Load(ctx context.Context) (model.Info, error) {
	name, backend, err := m.source.get(ctx)
	if err == nil && (m.source != m.engine.vision || m.source == m.engine.model) {
		err = m.run.UseModel(ctx, name)
	}
	if err != nil {
		return model.Info{}, err
	}
	info, err := backend.Load(ctx)
	m.capable = info.NativeCalls
	return info, err
}

func (m recordedModel) Chat(ctx context.Context, request model.Request, stream func(model.Delta)) (model.Reply, error) {
	name, backend, err := m.source.get(ctx)
	if err != nil {
		return model.Reply{}, err
	}
	request.Messages = slices.Clone(request.Messages)
	for i, message := range request.Messages { // whichever way a value has come here, it goes no further
		request.Messages[i].Content = m.engine.vault().Hide(message.Content)
	}
	return m.run.Chat(ctx, name, request, func() (model.Reply, error) { return chatBounded(ctx, backend, request, stream) })
}
