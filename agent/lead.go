package agent

import (
	"context"
	"errors"
	"time"

	"errand/model"
	"errand/tool"
)

// Act takes a step in the model's place. A call to "done" with an answer ends the task.
// Once the task is over, it takes none and returns ErrOver.
type Act func(call tool.Call) (tool.Result, error)

// ErrOver is what an Act returns when the task has ended.
var ErrOver = errors.New("the task is over")

// lead lets code take the steps that it is sure of, and reports whether they have ended the task.
func (r *run) lead(ctx context.Context) (over bool, err error) {
	if r.options.Lead == nil || r.talk.native {
		return false, nil
	}
	before, started := r.result.Steps, time.Now()
	finding := r.options.Lead(ctx, func(call tool.Call) (tool.Result, error) {
		if over {
			return tool.Result{}, ErrOver
		}
		r.doubted = r.doubted || isEnding(call.Name) // nobody is there to hear a doubt
		reply := model.Reply{Message: model.Message{Content: asConstrainedReply(call)}}
		over, err = r.perform(ctx, Step{}, r.talk.propose(reply, []model.Call{{Name: call.Name, Args: string(call.Args)}}), started)
		started = time.Now()
		return r.last.Result, r.last.Err
	})
	if over || r.result.Steps == before {
		return over, err
	}
	if finding != "" {
		r.notes.findings = append(r.notes.findings, finding)
	}
	err = r.condense(ctx)
	return err != nil, err
}

// asConstrainedReply writes a call as a constrained reply.
func asConstrainedReply(call tool.Call) string {
	args := string(call.Args[1:])
	if args != "}" {
		args = ", " + args
	}
	return `{"thought": "", "action": {"tool": ` + string(encode(call.Name)) + args + "}"
}
