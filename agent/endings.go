package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"errand/tool"
)

type doneArgs struct {
	Answer string `json:"answer" tool:"alias=text|result|message|summary"`
}

type giveUpArgs struct {
	Reason string `json:"reason" tool:"alias=text|message|answer"`
}

// A task ends only through these verbs, so that no stray prose is taken for its answer.
// The loop handles them itself; they are tools for the sake of their schemas.
var (
	doneVerb   = tool.New(tool.Spec{Name: "done", Description: "The task is complete. Give the answer, with the facts asked for."}, handledByLoop[doneArgs])
	giveUpVerb = tool.New(tool.Spec{Name: "give_up", Description: "The task cannot be done."}, handledByLoop[giveUpArgs])
)

func handledByLoop[A any](context.Context, A) (tool.Result, error) { return tool.Result{}, nil }

func decodeArgs(verb *tool.Tool, raw json.RawMessage, args any) error {
	checked, err := verb.Check(raw)
	if err != nil {
		return err
	}
	return json.Unmarshal(checked, args)
}

func isEnding(name string) bool { return name == doneVerb.Name || name == giveUpVerb.Name }

// ending returns the answer of a call to done, or ErrGaveUp with the reason.
func ending(call tool.Call, verbs []*tool.Tool) (string, error) {
	verb := doneVerb
	if call.Name == giveUpVerb.Name {
		verb = giveUpVerb
	}
	var args struct {
		doneArgs
		giveUpArgs
	}
	if err := decodeArgs(verb, call.Args, &args); err != nil {
		return "", err
	}
	if verb == giveUpVerb {
		return "", fmt.Errorf("%w: %s", ErrGaveUp, args.Reason)
	}
	if _, calls := recoverCalls(args.Answer, verbs); len(calls) > 0 {
		return "", errors.New("that answer is a tool call: make the call, or answer in words")
	}
	return args.Answer, nil
}

// doubt returns, once in a task, what speaks against the claim that it is done.
func (r *run) doubt(ctx context.Context, answer string) error {
	if r.doubted {
		return nil
	}
	var doubt string
	if next := r.notes.next(); next != "" {
		doubt = "this is not ticked in the plan: " + next
	} else if r.options.Doubt != nil {
		doubt = r.options.Doubt()
	}
	if doubt == "" && r.options.Check != nil {
		doubt = r.options.Check(ctx, answer)
	}
	if doubt == "" {
		return nil
	}
	r.doubted, r.unchecked = true, &claim{answer, r.result.ModelCalls}
	return errors.New(doubt)
}
