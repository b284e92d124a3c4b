package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/model"
	"errand/tool"
)

const (
	// replyTokens is room for a thought and an action with a few paragraphs of text.
	replyTokens = 700
	// thinkingTokens is added for a model that reasons first.
	thinkingTokens = 4000
	// maxMisfires is how many replies in a row may hold no usable action.
	maxMisfires = 3
	// tokensPerRecap is the context that earns a condensed conversation one more of the last steps.
	tokensPerRecap = 600
)

// run is the state of one task.
type run struct {
	*Agent
	task     string
	context  int // tokens
	switched bool
	doubted  bool
	watch    *repeats
	result   Result
	route    route
	notes    notes
	// long is true once the task is seen to need notes.
	long     bool
	misfires int
	last     Step
	// unchecked is the claim that has been doubted.
	unchecked *claim
}

type claim struct {
	answer string
	calls  int // of the model, until then
}

func (r *run) loop(ctx context.Context) error {
	strong := r.options.Strong != nil && r.options.StartStrong != nil && r.options.StartStrong(r.task)
	native, err := r.load(ctx, strong)
	if err != nil {
		return err
	} else if len(r.talk.messages) == 0 || r.options.Strong != nil && r.talk.native != native {
		r.talk.native, r.talk.messages, r.talk.listed = native, nil, nil
	}
	situation, err := r.observe(ctx)
	if err != nil {
		return err
	}
	for r.talk.open(r.task, situation); ; {
		over, err := r.turn(ctx)
		if over && err != nil && r.unchecked != nil && ctx.Err() == nil && r.result.ModelCalls == r.unchecked.calls {
			r.result.Answer = r.unchecked.answer // the model has not heard the doubt, so its claim stands
			return nil
		} else if over && err == nil {
			return nil
		} else if over {
			if err = r.escalate(ctx, err); err != nil {
				return err
			}
		}
	}
}

// turn asks the model and does what it says, and reports whether the task is over.
func (r *run) turn(ctx context.Context) (over bool, err error) {
	if err := r.withinBudget(); err != nil {
		return true, err
	}
	started := time.Now()
	r.heedCorrections(ctx)
	if over, err := r.lead(ctx); over {
		return true, err
	}
	reply, err := r.ask(ctx)
	if err != nil || r.heedCorrections(ctx) {
		return err != nil, err
	}
	thought, calls, problem := r.read(reply)
	if problem != "" {
		if r.misfires++; r.misfires%maxMisfires == 0 {
			return true, fmt.Errorf("%w: %d replies in a row held no usable action", ErrStuck, maxMisfires)
		}
		r.emit(Event{Note: "asking again: " + problem})
		r.talk.reject(reply, problem)
		return false, nil
	}
	r.misfires = 0
	first := Step{Thought: thought, PromptTokens: reply.PromptTokens, CachedTokens: reply.CachedTokens, CacheGuessed: reply.CacheGuessed}
	if over, err = r.perform(ctx, first, r.talk.propose(reply, calls), started); over || len(r.watch.futile) > 0 {
		return over, err
	}
	err = r.comeBack(ctx)
	return err != nil, err
}

// heedCorrections makes the person's further words a part of the task, and reports whether there were any.
func (r *run) heedCorrections(ctx context.Context) bool {
	if r.options.Corrections == nil {
		return false
	}
	added := r.options.Corrections(ctx)
	for _, text := range added {
		r.task += "\nCorrection: " + text
		r.emit(Event{Note: "the task is corrected: " + text})
	}
	if len(added) > 0 {
		r.watch, r.doubted, r.unchecked = newRepeats(), false, nil
		r.talk.open(r.task, "")
	}
	return len(added) > 0
}

// condense starts the conversation afresh from the task, the notes, the last steps and the world as it is.
func (r *run) condense(ctx context.Context) error {
	situation, err := r.observe(ctx)
	if err == nil {
		r.talk.condense(r.task, r.quote("", r.notes.String(), true), situation, r.context/tokensPerRecap)
	}
	return err
}

func (r *run) observe(ctx context.Context) (string, error) {
	if r.options.Observe == nil {
		return "", nil
	}
	situation, err := r.options.Observe(ctx, r.task)
	return r.quote("", situation, false), err
}

func (r *run) quote(tool, text string, failed bool) string {
	if r.options.Quote == nil || isEnding(tool) || tool != "" && !failed && r.registry.Lookup(tool) == nil {
		return text
	}
	return r.options.Quote(tool, text, failed)
}

func (r *run) withinBudget() error {
	if r.result.ModelCalls >= r.options.MaxSteps {
		return fmt.Errorf("%w: all %d steps are used", ErrBudget, r.options.MaxSteps)
	}
	if limit := r.options.MaxTokens; limit > 0 && r.result.PromptTokens+r.result.OutputTokens >= limit {
		return fmt.Errorf("%w: all %d tokens are used", ErrBudget, limit)
	}
	return nil
}

// ask gets the next reply. It condenses the conversation when that has outgrown the context.
func (r *run) ask(ctx context.Context) (model.Reply, error) {
	for condensed := false; ; {
		request := r.request()
		reply, err := model.Reply{}, model.ErrContextFull
		if condensed || !r.talk.canCondense() || r.talk.estimate(request)+min(replyTokens, r.context/8) <= r.context {
			reply, err = r.route.backend.Chat(ctx, request, r.listener())
		}
		switch {
		case err == nil:
			r.talk.calibrate(request, reply)
			r.result.ModelCalls++
			r.result.PromptTokens += reply.PromptTokens
			r.result.CachedTokens += reply.CachedTokens
			r.long = r.long || reply.PromptTokens > r.context*2/3 || r.result.Steps >= longTask
			r.result.OutputTokens += reply.OutputTokens
			return reply, nil
		case errors.Is(err, model.ErrContextFull) && !condensed && r.talk.canCondense():
			condensed = true
			r.emit(Event{Note: "the context is full: condensing the earlier steps"})
		case errors.Is(err, model.ErrUnsupported) && r.options.Calling == Auto && !r.switched:
			r.switched, r.talk.native = true, !r.talk.native
			r.emit(Event{Note: "the server refused one way of calling tools: using the other"})
		default:
			return reply, err
		}
		if err := r.condense(ctx); err != nil {
			return reply, err
		}
	}
}

func (r *run) request() model.Request {
	verbs := r.verbs()
	request := model.Request{Temperature: r.options.Temperature, MaxTokens: replyTokens, Think: r.options.Think}
	if r.options.Think {
		request.MaxTokens += thinkingTokens
	}
	if r.talk.native {
		request.Tools = nativeTools(verbs)
	} else {
		choices := slices.DeleteFunc(slices.Clone(verbs), func(t *tool.Tool) bool {
			return r.options.Suggest != nil && !r.options.Suggest(t) || liveSchema(t, r.watch) == nil
		})
		if len(choices) == 0 {
			choices = []*tool.Tool{doneVerb, giveUpVerb}
		}
		if request.Schema = actionSchema(choices, r.watch); r.options.Staples != nil {
			verbs = slices.DeleteFunc(verbs, func(t *tool.Tool) bool { return !isEnding(t.Name) && !slices.Contains(r.options.Staples, t.Name) })
			r.talk.system(r.options.Instructions, verbs)
			verbs = choices
		}
	}
	system := model.Message{Role: model.System, Content: r.talk.system(r.options.Instructions, verbs)}
	request.Messages = []model.Message{system}
	for i := 0; i < len(r.options.Examples) && !r.talk.native; i++ {
		request.Messages = append(request.Messages, model.Message{Role: []model.Role{model.User, model.Assistant}[i%2], Content: r.options.Examples[i]})
	}
	request.Messages = append(request.Messages, r.talk.messages...)
	return request
}

// verbs are the tools on offer, and the loop's own. A small model gets those for notes only once it needs them.
func (r *run) verbs() []*tool.Tool {
	offered := slices.DeleteFunc(r.registry.Tools(), func(t *tool.Tool) bool {
		return r.options.Offer != nil && !r.options.Offer(t)
	})
	if r.long || r.talk.native {
		offered = append(offered, noteVerbs...)
	}
	return append(offered, doneVerb, giveUpVerb)
}

// read finds the calls in a reply, or says what is wrong with it.
func (r *run) read(reply model.Reply) (thought string, calls []model.Call, problem string) {
	if len(reply.Calls) > 0 && !reply.Cut {
		return reply.Content, reply.Calls, ""
	}
	thought, calls = recoverCalls(reply.Content, r.verbs())
	switch {
	case len(calls) == 1 && len(reply.Calls) == 0:
		return thought, calls, ""
	case reply.Cut:
		return "", nil, "the reply was too long and was cut off. Be brief"
	case len(calls) > 1:
		return "", nil, "the reply held several actions. Give one"
	}
	return "", nil, "the reply held no action. Use a tool, or done with the answer"
}

// perform runs a reply's calls in order, and reports whether the task is over. After a
// failure the rest are skipped: they were chosen on the belief that it would work.
func (r *run) perform(ctx context.Context, first Step, calls []model.Call, started time.Time) (over bool, err error) {
	skip := false
	for i, call := range calls {
		if skip || over {
			r.talk.note(call.Name + " → not run")
			r.talk.answer(call, "Not run, because an earlier call failed or ended the task.", "")
			continue
		}
		step := first
		step.Number, step.Call, first = r.result.Steps+1, tool.Call{Name: call.Name, Args: []byte(call.Args)}, Step{Thought: first.Thought}
		if i > 0 && isEnding(call.Name) {
			step.Err = errors.New("read the results before you end the task")
		} else {
			over, err = r.execute(ctx, &step)
		}
		if !over || !isEnding(call.Name) {
			r.result.Steps++
			r.result.Files = append(r.result.Files, step.Result.Files...)
			step.Duration, started = time.Since(started), time.Now()
			r.emit(Event{Step: &step})
		}
		r.last = step
		text, gist, reminder := r.quote(call.Name, step.Result.Text, false), step.Result.Text, r.task
		if skip = step.Err != nil; skip {
			gist = "Error: " + step.Err.Error()
			text = strings.TrimSpace(r.quote(call.Name, gist, true) + "\n" + text)
		}
		if !isEnding(call.Name) {
			r.talk.note(call.Name + " → " + r.quote(call.Name, gist, true))
		}
		if over {
			reminder = ""
		}
		r.talk.answer(call, text, reminder)
	}
	return over, err
}

// execute fills in the step's outcome, and reports whether and how that ends the task.
func (r *run) execute(ctx context.Context, step *Step) (over bool, err error) {
	verbs := r.verbs()
	i := slices.IndexFunc(verbs, func(t *tool.Tool) bool { return t.Name == step.Call.Name })
	if i >= 0 {
		if args, err := verbs[i].Check(step.Call.Args); err == nil {
			step.Call.Args = args // so that two spellings of one call count as a repeat
		}
	}
	if step.Err = r.watch.forbids(step.Call); step.Err != nil {
		return errors.Is(step.Err, ErrStuck), step.Err
	}
	switch note := slices.IndexFunc(noteVerbs, func(t *tool.Tool) bool { return t.Name == step.Call.Name }); {
	case isEnding(step.Call.Name):
		var answer string
		if answer, step.Err = ending(step.Call, verbs); step.Err == nil {
			if step.Err = r.doubt(ctx, answer); step.Err != nil {
				return false, nil //nolint:nilerr // a doubt is for the model to hear, and does not end the task
			}
		}
		if step.Err == nil || errors.Is(step.Err, ErrGaveUp) {
			r.result.Answer, step.Result.Text = answer, "The task has ended."
			return true, step.Err
		}
	case note >= 0 && r.registry.Lookup(step.Call.Name) == nil:
		step.Result, step.Err = r.notes.take(noteVerbs[note], step.Call.Args, r.context/2)
	case i < 0 && r.registry.Lookup(step.Call.Name) != nil:
		step.Err = fmt.Errorf("%w %q: it is not offered for this task", tool.ErrUnknown, step.Call.Name)
	default:
		step.Result, step.Err = r.registry.Run(ctx, step.Call)
	}
	if errors.Is(step.Err, tool.ErrFatal) || errors.Is(step.Err, tool.ErrNeedsHuman) {
		return true, step.Err
	} else if ctx.Err() != nil {
		return true, context.Cause(ctx)
	}
	err = r.watch.record(step)
	return err != nil, err
}
