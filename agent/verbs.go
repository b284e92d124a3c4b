package agent

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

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

// doubt returns, once in a task, a reason to doubt the claim that it is done.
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

const (
	// maxPlan is the most steps in a plan.
	maxPlan = 12
	// longTask is the number of steps from which a small model is offered the verbs for notes.
	longTask = 15
)

type planArgs struct {
	Steps []string `json:"steps"`
}

type tickArgs struct {
	Step int `json:"step"`
}

type rememberArgs struct {
	Text string `json:"text" tool:"alias=fact|finding|note"`
}

// What these verbs are given outlasts the condensing of a conversation. The loop handles them itself.
var (
	planVerb     = tool.New(tool.Spec{Name: "plan", Description: "Write down the parts of a long task."}, handledByLoop[planArgs])
	tickVerb     = tool.New(tool.Spec{Name: "tick", Description: "Mark a part of the plan as done, by its number."}, handledByLoop[tickArgs])
	rememberVerb = tool.New(tool.Spec{Name: "remember", Description: "Keep a fact for later: earlier steps will be forgotten."}, handledByLoop[rememberArgs])
	noteVerbs    = []*tool.Tool{planVerb, tickVerb, rememberVerb}
)

// notes are a task's plan and findings.
type notes struct {
	plan     []string
	ticked   []bool
	findings []string
}

// take handles a call to one of noteVerbs. room bounds the findings, in bytes.
func (n *notes) take(verb *tool.Tool, raw json.RawMessage, room int) (tool.Result, error) {
	var args struct {
		planArgs
		tickArgs
		rememberArgs
	}
	switch err := decodeArgs(verb, raw, &args); {
	case err != nil:
		return tool.Result{}, err
	case verb == rememberVerb && slices.Contains(n.findings, args.Text):
		return tool.Result{Text: "That is kept already.", Unchanged: true}, nil
	case verb == rememberVerb && len(strings.Join(n.findings, "\n"))+len(args.Text) > room:
		return tool.Result{}, errors.New("there is no room for more notes: finish with what is kept, or save data to a file")
	case verb == rememberVerb:
		n.findings = append(n.findings, args.Text)
		return tool.Result{Text: "Kept."}, nil
	case verb == planVerb && (len(args.Steps) == 0 || len(args.Steps) > maxPlan || len(strings.Join(args.Steps, "")) > room/2):
		return tool.Result{}, fmt.Errorf("a plan has from 1 to %d short steps", maxPlan)
	case verb == planVerb:
		n.plan, n.ticked = args.Steps, make([]bool, len(args.Steps))
	case n.plan == nil:
		return tool.Result{}, errors.New("there is no plan to tick: go on with the task")
	case args.Step < 1 || args.Step > len(n.plan):
		return tool.Result{}, fmt.Errorf("the plan has %d steps", len(n.plan))
	default:
		n.ticked[args.Step-1] = true
	}
	if next := n.next(); next != "" {
		return tool.Result{Text: "Next in the plan: " + next}, nil
	}
	return tool.Result{Text: "All of the plan is done."}, nil
}

// next is the first step of the plan that is not ticked, or empty.
func (n *notes) next() string {
	if i := slices.Index(n.ticked, false); i >= 0 {
		return fmt.Sprintf("%d. %s", i+1, n.plan[i])
	}
	return ""
}

func (n *notes) String() string {
	var lines []string
	for i, step := range n.plan {
		if i == 0 {
			lines = append(lines, "Plan:")
		}
		if lines = append(lines, fmt.Sprintf("%d. %s", i+1, step)); n.ticked[i] {
			lines[i+1] += " (done)"
		}
	}
	if n.findings != nil {
		lines = append(append(lines, "Found so far:"), n.findings...)
	}
	return strings.Join(lines, "\n")
}
