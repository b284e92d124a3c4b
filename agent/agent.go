// Package agent is the loop in which a model does a task with tools. It knows nothing of
// browsers: what the tools are and what they say is up to the registry.
package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"errand/model"
	"errand/tool"
)

// DefaultMaxSteps is the budget of steps when none is set.
const DefaultMaxSteps = 30

// Calling is the way in which a model chooses its actions.
type Calling string

// The ways.
const (
	// Auto follows model.Info, and changes to the other way if the server refuses that one.
	Auto Calling = ""
	// Constrained holds each reply to a schema of the actions that are possible at that step.
	Constrained Calling = "constrained"
	// Native uses the model's own tool calls.
	Native Calling = "native"
)

// Options tune an agent. The zero value works.
type Options struct {
	// Instructions open the system prompt: who the agent is and how its world is shown.
	Instructions string
	// Examples are turns of the user and the model, in turn, that follow the system prompt when
	// replies are constrained. A small model follows an example better than an instruction.
	Examples []string
	// Offer, if set, says which of the registry's tools the model may use at this moment.
	Offer func(*tool.Tool) bool
	// Suggest, if set, narrows those further for a model whose replies are constrained.
	Suggest func(*tool.Tool) bool
	// Staples, if set, name the tools that such a model is told of at the start, which keeps the start of
	// its prompt the same from task to task. It is told of each other tool when it can first use it.
	Staples []string
	// Lead, if set, is called before each turn of such a model, and may take steps in its place.
	// If the task goes on after them, the model is told what Lead returns.
	Lead    func(ctx context.Context, act Act) (finding string)
	Calling Calling
	// MaxSteps bounds the model's turns in a task. Zero means DefaultMaxSteps.
	MaxSteps int
	// MaxTokens bounds the prompt and output tokens of a task, summed over its turns. Zero means no limit.
	MaxTokens int
	// Timeout bounds a task. Zero means no limit.
	Timeout     time.Duration
	Temperature float64
	// Think lets a model that can reason before it replies do so.
	Think bool
	// Observe, if set, describes the world afresh. It is called at the start of a task, and
	// when earlier steps have been condensed to fit the context.
	Observe func(ctx context.Context, task string) (string, error)
	// Quote, if set, rewrites what the model is told of the world: a tool's reply, with failed its
	// error, and with no tool's name what Observe gave.
	Quote func(tool, text string, failed bool) string
	// Doubt, if set, is called when the model says that it is done. The first doubt in a task
	// is put to the model, which may go on or say so again.
	Doubt func() string
	// Check, if set, is a further Doubt, which has the answer to hold against what happened.
	Check func(ctx context.Context, answer string) string
	// Corrections, if set, returns what the person has added to the task since it was last called. A reply
	// that the model began without them is not acted on.
	Corrections func(ctx context.Context) []string
	// Strong, if set, takes a task over for a few steps when the model is stuck or gives up.
	// StartStrong, if set, says which tasks it does from start to end.
	Strong      model.Backend
	StartStrong func(task string) bool
	// OnEvent, if set, hears of progress, on the goroutine of Run.
	OnEvent func(Event)
}

// Event is a piece of progress. One of its fields is set.
type Event struct {
	// Thinking is a piece of the model's reasoning, as it streams.
	Thinking string
	// Draft is the answer so far, as it streams, unless it comes in a native call. It is
	// not checked yet, and the task may go on.
	Draft string
	// Note tells of something that the loop did by itself.
	Note string
	// Step is a step that has ended.
	Step *Step
}

// Step is one action and what came of it.
type Step struct {
	Number  int
	Thought string
	Call    tool.Call
	Result  tool.Result
	Err     error
	// Duration includes the model's time.
	Duration time.Duration
	// PromptTokens are those of the reply that chose it, of which the server had CachedTokens from before.
	// With CacheGuessed that is a guess: see model.Reply.
	PromptTokens, CachedTokens int
	CacheGuessed               bool
}

// Status is how a task ended.
type Status string

// The statuses.
const (
	Done       Status = "done"
	Failed     Status = "failed"
	NeedsHuman Status = "needs_human"
	Cancelled  Status = "cancelled"
)

// Result is the outcome of a task. Done is the model's claim, which only Options.Check tests.
type Result struct {
	Status Status
	Answer string
	// Err is nil exactly when the status is Done.
	Err          error
	Steps        int
	ModelCalls   int
	PromptTokens int
	CachedTokens int
	OutputTokens int
	Files        []string
}

var (
	// ErrBudget means that a task ran out of steps, tokens or time.
	ErrBudget = errors.New("out of budget")
	// ErrStuck means that the model kept doing something that leads nowhere.
	ErrStuck = errors.New("the model is stuck")
	// ErrGaveUp means that the model said that it cannot do the task.
	ErrGaveUp = errors.New("the model gave up")
)

// Agent holds one conversation, which goes on from task to task. It runs one task at a time.
type Agent struct {
	backend  model.Backend
	registry *tool.Registry
	options  Options
	talk     conversation
}

// New returns an agent with an empty conversation.
func New(backend model.Backend, registry *tool.Registry, options Options) *Agent {
	options.MaxSteps = cmp.Or(options.MaxSteps, DefaultMaxSteps)
	return &Agent{backend: backend, registry: registry, options: options}
}

// Clear forgets the conversation.
func (a *Agent) Clear() { a.talk = conversation{} }

// Run does a task. Cancelling ctx stops it at once, with the status Cancelled.
func (a *Agent) Run(ctx context.Context, task string) Result {
	if limit := a.options.Timeout; limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, limit, fmt.Errorf("%w: the time of %s is up", ErrBudget, limit))
		defer cancel()
	}
	r := &run{Agent: a, task: task, watch: newRepeats()}
	err := r.loop(ctx)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	r.result.Status, r.result.Err = StatusOf(err), err
	a.talk.close(r.task, r.result)
	return r.result
}

// StatusOf is the status of a task that ended with err.
func StatusOf(err error) Status {
	switch {
	case err == nil:
		return Done
	case errors.Is(err, context.Canceled):
		return Cancelled
	case errors.Is(err, tool.ErrNeedsHuman):
		return NeedsHuman
	}
	return Failed
}

func (a *Agent) emit(event Event) {
	if a.options.OnEvent != nil {
		a.options.OnEvent(event)
	}
}
