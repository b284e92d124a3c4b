package lead

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Code recognises a chore by its words, and words mislead: "list the mail in the trash" has "trash" in it. So
// nothing is changed unless the model, asked in plain words, agrees that the request wants that change.

const agreeJob = `Answer a question about what a person's request asks for, as {"answer": "yes"} or {"answer": "no"}. ` +
	`To list, show or count something is not to change it.`

// answers is true if the model gives that answer, yes or no, to a question about the request.
func (l *Leader) answers(ctx context.Context, answer, question string) bool {
	var reply struct{ Answer string }
	schema := map[string]any{"answer": map[string]any{"type": "string", "enum": []string{"yes", "no"}}}
	_, err := l.Browser.Consult(ctx, agreeJob, "Request: "+l.Request+"\n\nQuestion: "+question, schema, &reply)
	return err == nil && strings.EqualFold(reply.Answer, answer)
}

var plainVerbs = map[string]string{
	"mark_read": "mark as read", "mark_unread": "mark as unread", "star": "add a star to", "unstar": "remove the star from",
	"delete": "delete", "archive": "archive", "move": "move", "reply": "send a reply to",
}

func (r rule) question() string {
	which := "the mail"
	if r.Kind != "" {
		which = "some of the mail"
	}
	if r.Sender != "" {
		which += " from " + r.Sender
	}
	if r.Subject != "" {
		which += " about " + strconv.Quote(r.Subject)
	}
	if r.State != "" && r.State != "any" {
		which += " that is " + r.State
	}
	if r.Do == "move" && r.Text != "" {
		which += " to " + r.Text
	}
	return fmt.Sprintf("Does the request, or a part of it, tell you to %s %s?", plainVerbs[r.Do], which)
}

// wantsRules is true if the request asks for each rule, and for none of its other verbs, which the rules would leave undone.
func (l *Leader) wantsRules(ctx context.Context, rules []rule, verbs []string) bool {
	for _, r := range rules {
		if !l.answers(ctx, "yes", r.question()) {
			return false
		}
	}
	for _, verb := range verbs {
		isUsed := slices.ContainsFunc(rules, func(r rule) bool { return r.Do == verb })
		if !isUsed && !l.answers(ctx, "no", rule{Do: verb, Kind: "any"}.question()) {
			return false
		}
	}
	return true
}

// wantsEdit is true if the request asks for a page to be changed and saved.
func (l *Leader) wantsEdit(ctx context.Context) bool {
	return l.answers(ctx, "yes", "Does the request tell you to change the text of a page?") &&
		l.answers(ctx, "no", "Does the request say that the change is not to be saved?")
}
