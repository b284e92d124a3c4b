package mcp

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/guard"
	"errand/internal/page/view"
)

// readingTime is the least in which a person reads a question and declines it. Some clients decline every form
// themselves, and nothing but their speed tells that from a person's no. Neither is ever taken for a yes.
const readingTime = time.Second

// formOutcome says, for the client's model, what has become of a question's form.
type formOutcome string

const (
	formOpen      formOutcome = "they have yet to answer the form that this client was sent"
	formLacking   formOutcome = "this client cannot ask them"
	formDeclined  formOutcome = "this client declined the question too quickly for them to have read it"
	formDismissed formOutcome = "its form was closed with no answer"
)

// ask puts a question to the client's user. If the client does not bring back an answer, the question stays open for
// `errand approvals` and the console, and the client's model is told to pass it on. The model has no way to answer.
func (c *client) ask(parent context.Context, q guard.Question) (guard.Reply, error) {
	k := c.latest.Load()
	if k.isLeft() {
		return guard.Reply{}, nil
	}
	ctx, cancel := context.WithCancel(parent)
	defer cancel()
	defer context.AfterFunc(k.unattended, cancel)()
	defer func() {
		if errors.Is(parent.Err(), context.DeadlineExceeded) {
			k.leave()
		}
		k.question.Store(nil)
	}()

	outcome := formLacking
	if k.request.Load().showsForms() {
		k.question.Store(&openQuestion{q, formOpen})
		var reply guard.Reply
		if reply, outcome = k.elicit(ctx, formOf(q)); reply.Answer != guard.Nobody || ctx.Err() != nil {
			return reply, nil
		}
	}
	k.question.Store(&openQuestion{q, outcome})
	if !c.options.WaitsForAnswers {
		select {
		case k.unshown <- struct{}{}:
		default:
		}
	}
	<-ctx.Done()
	return guard.Reply{}, nil
}

func (w *waiter) showsForms() bool {
	abilities := w.ClientCapabilities()
	if abilities == nil || abilities.Elicitation == nil {
		return false
	}
	return abilities.Elicitation.Form != nil || abilities.Elicitation.URL == nil
}

// elicit returns the person's reply, or else why there is none.
func (k *call) elicit(ctx context.Context, f form) (guard.Reply, formOutcome) {
	response, took := k.need(ctx, f.params)
	answer, _ := response.(*sdk.ElicitResult)
	switch {
	case answer == nil:
		return guard.Reply{}, formLacking
	case answer.Action == "accept":
		value, _ := answer.Content[f.field].(string)
		return f.read(value), formDismissed
	case answer.Action != "decline":
		return guard.Reply{}, formDismissed
	case took < readingTime:
		return guard.Reply{}, formDeclined
	}
	return guard.Reply{Answer: guard.No}, ""
}

// form is a question as an elicitation with one field.
type form struct {
	params *sdk.ElicitParams
	field  string
	// read gives no answer for a value that was not offered.
	read func(value string) guard.Reply
}

func formOf(q guard.Question) form {
	switch q.Kind {
	case guard.Consent:
		return consentForm(q)
	case guard.Pick:
		return pickForm(q)
	}
	f := newForm(q.String(), "answer", "Your answer, if one is needed", nil)
	f.read = func(text string) guard.Reply { return guard.Reply{Answer: guard.Once, Text: text} }
	return f
}

// newForm's field is a required choice if it has labels, and otherwise a text that may be left empty.
func newForm(message, field, title string, labels []string) form {
	property := map[string]any{"type": "string", "title": title}
	schema := map[string]any{"type": "object", "properties": map[string]any{field: property}}
	if labels != nil {
		property["enum"], schema["required"] = labels, []string{field}
	}
	params := &sdk.ElicitParams{Mode: "form", Message: view.EscapeMarkup(message), RequestedSchema: schema}
	return form{params: params, field: field}
}

func consentForm(q guard.Question) form {
	var labels []string
	choices := map[string]guard.Answer{}
	for _, choice := range q.Choices {
		label := strings.Replace(string(choice), "this run", "this session", 1)
		labels, choices[label] = append(labels, label), choice
	}
	f := newForm(q.String(), "allow", fmt.Sprintf("Allow this (%s)?", q.Effect), labels)
	f.read = func(label string) guard.Reply { return guard.Reply{Answer: choices[label]} }
	return f
}

// pickForm keeps each option's number, since two may read alike.
func pickForm(q guard.Question) form {
	const none = "none of these"
	var labels []string
	for _, line := range guard.Numbered(q.Options) {
		labels = append(labels, view.EscapeMarkup(strings.TrimSpace(line)))
	}
	f := newForm(q.Wording(), "option", "Your answer", append(slices.Clone(labels), none))
	f.read = func(label string) guard.Reply {
		if i := slices.Index(labels, label); i >= 0 {
			return guard.Reply{Answer: guard.Once, Option: i + 1}
		}
		if label == none {
			return guard.Reply{Answer: guard.No}
		}
		return guard.Reply{}
	}
	return f
}
