package guard

import (
	"context"
	"fmt"
	"strings"
	"time"

	"errand/tool"
)

// Kind is what a question wants of the person.
type Kind string

// The kinds.
const (
	// Consent wants one of the choices.
	Consent Kind = "consent"
	// HandOver wants something done in the browser. A text in the reply is a code to enter.
	HandOver Kind = "hand-over"
	// Query wants a text.
	Query Kind = "query"
)

// Answer is a person's reply to a question. Its values are stored.
type Answer string

// The answers.
const (
	// Nobody means that no one answered.
	Nobody Answer = ""
	No     Answer = "no"
	Once   Answer = "once"
	// ForRun allows the effect on the site until the run ends, and Always until that is revoked.
	ForRun Answer = "for this run"
	Always Answer = "always on this site"
	// OnlyReads says that a kind of request changes nothing on the site, until that is revoked.
	OnlyReads Answer = "this only reads"
)

// Question is put to a person. One that is not for consent has only a Summary and a URL in its intent.
type Question struct {
	tool.Intent
	Kind    Kind
	Choices []Answer
	// ID is its number for `errand approvals`, and Picture the path of a screenshot. Either may be missing.
	ID      int64
	Picture string
}

// String is the whole question, but for its choices.
func (q Question) String() string {
	lines := []string{q.Summary}
	if q.Kind == Consent {
		lines[0] = "errand wants to " + q.Summary + "."
	}
	for _, detail := range q.Details {
		lines = append(lines, fmt.Sprintf("  %s: %s", detail.Label, strings.ReplaceAll(detail.Text, "\n", "\n    ")))
	}
	if q.Caution != "" {
		lines = append(lines, "Take care: "+q.Caution+".")
	}
	if q.Picture != "" {
		lines = append(lines, "Picture: "+q.Picture)
	}
	return strings.Join(lines, "\n")
}

// Reply is what came of a question.
type Reply struct {
	Answer Answer
	Text   string
	// By says who answered, if it was not the person at the door.
	By string
	// ID is that of a question which no one answered and which can still be. Waited is how long it was open.
	ID     int64
	Waited time.Duration
}

// Absence says why there was no answer.
func (r Reply) Absence() string {
	if r.Waited > 0 {
		return "no one answered in " + r.Waited.String()
	}
	return "there is no one to ask"
}

// Asker puts a question to a person. It returns when its context ends.
type Asker func(context.Context, Question) (Reply, error)

// Put asks. With a nil Asker nobody answers.
func (ask Asker) Put(ctx context.Context, question Question) (Reply, error) {
	if ask == nil {
		return Reply{}, nil
	}
	return ask(ctx, question)
}
