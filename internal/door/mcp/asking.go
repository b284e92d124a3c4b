package mcp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/guard"
	"errand/internal/page/view"
)

// rootsTimeout bounds the wait for a client's list of folders, which needs no person to answer.
const rootsTimeout = 5 * time.Second

// question is something that a call needs from the client.
type question struct {
	request sdk.InputRequest
	// open ends when the answer is no longer wanted.
	open   context.Context
	answer chan sdk.InputResponse
}

// put returns the client's answer, or nil.
func (k *call) put(ctx context.Context, request sdk.InputRequest) sdk.InputResponse {
	q := &question{request: request, open: ctx, answer: make(chan sdk.InputResponse, 1)}
	for questions := k.questions; ; {
		select {
		case questions <- q:
			questions = nil
		case answer := <-q.answer:
			return answer
		case <-ctx.Done():
			return nil
		}
	}
}

// send asks in the middle of a request, as older protocols do. A failure is no answer.
func (q *question) send(parent context.Context, session *sdk.ServerSession) {
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	defer context.AfterFunc(q.open, cancel)()
	if params, elicits := q.request.(*sdk.ElicitParams); elicits {
		answer, _ := session.Elicit(ctx, params)
		q.answer <- answer
	} else {
		answer, _ := session.ListRoots(ctx, nil) //nolint:staticcheck // clients that have roots still give them
		q.answer <- answer
	}
}

// attended reports whether the client can ask its user.
func (c *client) attended() bool {
	abilities := c.running.Load().request.Load().ClientCapabilities()
	return abilities != nil && abilities.Elicitation != nil && (abilities.Elicitation.Form != nil || abilities.Elicitation.URL == nil)
}

// ask puts a question to the client's user.
func (c *client) ask(ctx context.Context, q guard.Question) (guard.Reply, error) {
	if q.Kind == guard.Pick {
		return c.pick(ctx, q), nil
	}
	choices := map[string]guard.Answer{}
	schema := map[string]any{"type": "object", "properties": map[string]any{"answer": map[string]any{"type": "string", "title": "Your answer, if one is needed"}}}
	if q.Kind == guard.Consent {
		var labels []string
		for _, choice := range q.Choices {
			label := strings.Replace(string(choice), "this run", "this session", 1)
			labels, choices[label] = append(labels, label), choice
		}
		schema["required"] = []string{"allow"}
		schema["properties"] = map[string]any{"allow": map[string]any{"type": "string", "title": fmt.Sprintf("Allow this (%s)?", q.Effect), "enum": labels}}
	}
	answer, _ := c.running.Load().put(ctx, &sdk.ElicitParams{Mode: "form", Message: view.EscapeMarkup(q.String()), RequestedSchema: schema}).(*sdk.ElicitResult)
	switch {
	case answer == nil:
		return guard.Reply{}, nil
	case answer.Action == "accept" && q.Kind != guard.Consent:
		text, _ := answer.Content["answer"].(string)
		return guard.Reply{Answer: guard.Once, Text: text}, nil
	}
	if label, _ := answer.Content["allow"].(string); answer.Action == "accept" && choices[label] != guard.Nobody {
		return guard.Reply{Answer: choices[label]}, nil
	}
	return guard.Reply{Answer: guard.No}, nil
}

// pick offers a question's options as an enum. Each keeps its number, since two may read alike.
func (c *client) pick(ctx context.Context, q guard.Question) guard.Reply {
	var labels []string
	for _, line := range guard.Numbered(q.Options) {
		labels = append(labels, view.EscapeMarkup(strings.TrimSpace(line)))
	}
	option := map[string]any{"type": "string", "title": "Your answer", "enum": append(slices.Clone(labels), "none of these")}
	schema := map[string]any{"type": "object", "required": []string{"option"}, "properties": map[string]any{"option": option}}
	request := &sdk.ElicitParams{Mode: "form", Message: view.EscapeMarkup(q.Wording()), RequestedSchema: schema}
	answer, _ := c.running.Load().put(ctx, request).(*sdk.ElicitResult)
	if answer == nil {
		return guard.Reply{}
	}
	label, _ := answer.Content["option"].(string)
	if i := slices.Index(labels, label); i >= 0 && answer.Action == "accept" {
		return guard.Reply{Answer: guard.Once, Option: i + 1}
	}
	return guard.Reply{Answer: guard.No}
}

// roots lists the client's folders.
//
//nolint:staticcheck // the protocol has deprecated roots, and clients that have them still give them
func (c *client) roots(ctx context.Context) (folders []string) {
	running := c.running.Load()
	if abilities := running.request.Load().ClientCapabilities(); abilities == nil || abilities.RootsV2 == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, rootsTimeout)
	defer cancel()
	listed, _ := running.put(ctx, &sdk.ListRootsParams{}).(*sdk.ListRootsResult)
	for i := 0; listed != nil && i < len(listed.Roots); i++ {
		if folder := guard.PathOf(listed.Roots[i].URI); folder != "" {
			folders = append(folders, folder)
		}
	}
	return folders
}
