package mcp

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

// stillRunning is the status of a task that has not ended.
const stillRunning agent.Status = "running"

type handleArgs struct {
	Handle string `json:"handle"`
}

var (
	waitTool = doorTool[handleArgs](tool.Spec{
		Name: "errand_wait", Effect: tool.Read, Description: "Wait for the result of a call that gave a handle.",
	})
	cancelTool = doorTool[handleArgs](tool.Spec{Name: "errand_cancel", Description: "Stop a call that gave a handle."})
)

// doorTool declares a tool that the server answers itself. It is in no registry, so it is no step of a run.
func doorTool[A any](spec tool.Spec) *tool.Tool {
	var notRun func(context.Context, A) (tool.Result, error)
	return tool.New(spec, notRun)
}

// argumentsOf checks and decodes the arguments of a doorTool.
func argumentsOf[A any](t *tool.Tool, given json.RawMessage) (args A, err error) {
	checked, err := t.Check(given)
	if err != nil {
		return args, err
	}
	err = json.Unmarshal(checked, &args)
	return args, err
}

// newHandle begins with a letter, so that no model takes it for a number.
func newHandle() string { return "h" + strings.ToLower(rand.Text()[:6]) }

// callWithHandle finds the call that a request for waitTool or cancelTool names.
func (c *client) callWithHandle(request tool.Call) (*call, error) {
	args, err := argumentsOf[handleArgs](waitTool, request.Args)
	if err != nil {
		return nil, err
	}
	if k := c.latest.Load(); k != nil && k.handle == args.Handle {
		return k, nil
	}
	return nil, fmt.Errorf("no call has the handle %q, which lasts only until the next call. "+
		"Look at the page before you do anything again", args.Handle)
}

// handOut is the reply for a call that has not ended. The caller has the turn.
func (k *call) handOut() *sdk.CallToolResult {
	k.isOwed = true
	needsPerson := k.question.Load() != nil
	text := k.describePending()
	if k.Name != taskTool {
		return textResult(text, needsPerson)
	}
	pending := struct {
		engine.Report
		Handle string `json:"handle"`
	}{engine.Report{Status: stillRunning, Answer: text, Files: []string{}}, k.handle}
	if needsPerson {
		pending.Status, pending.Answer, pending.Error = agent.NeedsHuman, "", text
	}
	var encoded strings.Builder
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(pending) // it holds only texts and numbers
	return textResult(strings.TrimSpace(encoded.String()), needsPerson)
}

// inTheWayOf is the reply to a call that cannot begin, since this one has not ended.
func (k *call) inTheWayOf(wanted tool.Call) *sdk.CallToolResult {
	return textResult(wanted.Name+" was not run, since an earlier call has not ended. "+k.describePending(), true)
}

// describePending tells the client's model what the call waits for, and how to get its result.
func (k *call) describePending() string {
	toWait := fmt.Sprintf("call %s with handle=%s", waitTool.Name, k.handle)
	if q := k.question.Load(); q != nil {
		k.toldOf = q.ID
		return fmt.Sprintf("%s\nThen %s. Until they answer, make no other call.", q.relay(), toWait)
	}
	text := fmt.Sprintf("%s is still running: %s, or %s to stop it.", k.Name, toWait, cancelTool.Name)
	if step := k.lastStep.Load(); step != nil {
		text += " Its latest step:\n" + view.Quote(view.Inline(*step, 200))
	}
	return text
}

// relay has the model pass a question on. It leaves out the details, since those may show a request's body, which a
// model needs permission to read.
func (q openQuestion) relay() string {
	need, asked := "This needs a person", q.Summary
	answer := fmt.Sprintf("`errand approvals allow %d`", q.ID)
	switch q.Kind {
	case guard.Consent:
		need, asked = "This needs a person's consent", "errand wants to "+q.Summary+"."
	case guard.Pick:
		asked = strings.Join(append([]string{asked}, guard.Numbered(q.Options)...), "\n")
		answer = fmt.Sprintf("`errand approvals allow %d NUMBER`", q.ID)
	case guard.Query:
		answer = fmt.Sprintf("`errand approvals allow %d ANSWER`", q.ID)
	case guard.HandOver:
		answer += " once they have done it (a code goes after the number)"
	}
	lines := []string{
		fmt.Sprintf("%s, and %s. Tell them of question %d:", need, q.outcome, q.ID),
		view.Quote(asked),
		fmt.Sprintf("Only they may answer, in errand's console or in a terminal: %s, or `errand approvals deny %d`. "+
			"`errand approvals list` shows them all of it.", answer, q.ID),
	}
	switch {
	case q.Caution != "":
		lines = append(lines, "It is asked whatever is allowed, since "+view.EscapeMarkup(q.Caution)+".")
	case q.couldBeAllowed():
		lines = append(lines, fmt.Sprintf("Not to be asked again, they can start errand with --allow %s.", q.Effect))
	case q.Kind == guard.Consent:
		lines = append(lines, "It is a yes which no flag can give.")
	}
	return strings.Join(lines, "\n")
}

// couldBeAllowed reports whether --allow would have spared the question. Where a policy asks, "always" is no choice.
func (q openQuestion) couldBeAllowed() bool {
	return guard.Grantable(q.Effect) && (slices.Contains(q.Choices, guard.Always) || site.Of(q.URL) == "")
}
