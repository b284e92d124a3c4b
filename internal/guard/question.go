package guard

import (
	"context"
	"fmt"
	"strconv"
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
	// Pick wants one of the options. No means none of them.
	Pick Kind = "pick"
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
	// Options are those of a Pick, each of one line. They may come from a page.
	Options []string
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
	lines = append(lines, Numbered(q.Options)...)
	if q.Caution != "" {
		lines = append(lines, "Take care: "+q.Caution+".")
	}
	if q.Picture != "" {
		lines = append(lines, "Picture: "+q.Picture)
	}
	return strings.Join(lines, "\n")
}

// Wording is String without the options, for a door that shows those by themselves.
func (q Question) Wording() string {
	q.Options = nil
	return q.String()
}

// Numbered has a line for each option, with the number that picks it.
func Numbered(options []string) (lines []string) {
	for i, option := range options {
		lines = append(lines, fmt.Sprintf("  %d: %s", i+1, option))
	}
	return lines
}

// ReplyByNumber is the reply to a Pick that a typed number gives. It is No for any other text.
func ReplyByNumber(options []string, typed string) Reply {
	number, err := strconv.Atoi(strings.TrimSpace(typed))
	if err != nil || number < 1 || number > len(options) {
		return Reply{Answer: No}
	}
	return Reply{Answer: Once, Option: number}
}

// Reply is what came of a question.
type Reply struct {
	Answer Answer
	Text   string
	// Option is the number of the one that was picked, from 1. It is zero if none was.
	Option int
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
