// Package ground ties the words of a plan to a site's rows and fields. What the site shows decides wherever it can, and
// a model is asked only for what is left. The package does no I/O.
package ground

import (
	"context"
	"errors"
	"fmt"

	"errand/internal/plan/choice"
	"errand/internal/plan/intent"
)

// Question is put to a model, and to the person if the model is not sure enough.
type Question struct {
	Text    string
	Options []string
	// Least is the probability from which the model's answer is taken.
	Least float64
}

// How sure a model must be. A choice that can only narrow a write, or only leads to reading, needs less.
const (
	ToTry    = 0.01
	ToRead   = 0.4
	ToNarrow = 0.5
	ToWrite  = 0.6
	toChange = 0.7
	// ToGuess is for a choice for which the site gives no evidence at all.
	ToGuess = 0.8
	ToJudge = 0.85
	// OnlyPerson is for a question that the request has left open, which no model can answer.
	OnlyPerson = 2
)

// Oracle answers what the words alone do not.
type Oracle interface {
	// Pick returns the index of an option, or ErrUnsure.
	Pick(context.Context, Question) (int, error)
	// IsAttended reports whether the person would answer.
	IsAttended() bool
	// Translate returns a Chinese phrase in English.
	Translate(ctx context.Context, phrase string) (string, error)
	// Aliases are the other texts of the one record that has a name, anywhere on the site. It may be empty.
	Aliases(ctx context.Context, name string) []string
}

// ErrUnsure is matched by the error for a question that nobody has answered with certainty.
var ErrUnsure = errors.New("it is not sure")

// NoMatchError says that nothing fits some phrases.
type NoMatchError struct {
	Phrases []string
	// Certain is true if their words are of the site's language, and no record has them.
	Certain bool
}

func (e *NoMatchError) Error() string { return "nothing matches " + intent.Quote(e.Phrases, " and ") }

// Grounder grounds one step of a request.
type Grounder struct {
	Oracle
	Request string
	Step    intent.Step
	// Unused is the request without the words that its plan uses.
	Unused string
	// Found are the texts that earlier steps have found, which a value may be besides the words of the request.
	Found string
}

func (g *Grounder) least() float64 {
	if g.Step.Action.Writes() {
		return ToWrite
	}
	return ToRead
}

// pickOrNone returns -1 for none.
func (g *Grounder) pickOrNone(ctx context.Context, text string, options []string, least float64) (int, error) {
	if len(options) == 0 {
		return -1, nil
	}
	i, err := g.Pick(ctx, Question{text, append(options[:len(options):len(options)], choice.None), least})
	if i == len(options) {
		i = -1
	}
	return i, err
}

// inContext is a question that needs the whole request.
func (g *Grounder) inContext(format string, args ...any) string {
	return `"` + g.Request + "\"\n" + fmt.Sprintf(format, args...)
}
