package agent

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"errand/model"
	"errand/tool"
)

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
	if r.talk.native || r.long && r.notes.plan != nil {
		offered = append(offered, noteVerbs...)
	} else if r.long { // it would tick steps of a plan that it has not made, one after another
		offered = append(offered, planVerb, rememberVerb)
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
