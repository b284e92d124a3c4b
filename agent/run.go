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
	// maxBadReplies is how many replies in a row may hold no usable action.
	maxBadReplies = 3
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
	long       bool
	badReplies int
	last       Step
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
	}
	if len(r.talk.messages) == 0 || r.options.Strong != nil && r.talk.native != native {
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
		}
		if over && err == nil {
			return nil
		}
		if over {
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
	r.applyCorrections(ctx)
	if over, err := r.lead(ctx); over {
		return true, err
	}
	reply, err := r.ask(ctx)
	if err != nil || r.applyCorrections(ctx) {
		return err != nil, err
	}
	thought, calls, problem := r.read(reply)
	if problem != "" {
		if r.badReplies++; r.badReplies%maxBadReplies == 0 {
			return true, fmt.Errorf("%w: %d replies in a row held no usable action", ErrStuck, maxBadReplies)
		}
		r.emit(Event{Note: "asking again: " + problem})
		r.talk.reject(reply, problem)
		return false, nil
	}
	r.badReplies = 0
	first := Step{Thought: thought, PromptTokens: reply.PromptTokens, CachedTokens: reply.CachedTokens, CacheGuessed: reply.CacheGuessed}
	if over, err = r.perform(ctx, first, r.talk.propose(reply, calls), started); over || len(r.watch.futile) > 0 {
		return over, err
	}
	err = r.countStrongStep(ctx)
	return err != nil, err
}

// applyCorrections makes the person's further words a part of the task, and reports whether there were any.
func (r *run) applyCorrections(ctx context.Context) bool {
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
	}
	if ctx.Err() != nil {
		return true, context.Cause(ctx)
	}
	err = r.watch.record(step)
	return err != nil, err
}
