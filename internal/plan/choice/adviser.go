package choice

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"errand/model"
)

// Adviser puts all the questions of a task after one opening. A server keeps only its latest prompt, so a second
// opening would have to be read anew each time.
type Adviser struct {
	Model   Model
	Opening []model.Message
	// Choices are examples that come after it for a Pick.
	Choices []model.Message
	// Known has the answers that need no asking, by their questions. New ones are added.
	Known map[string]Answer
}

// Answer is what was said to a question. Its JSON is a stored format.
type Answer struct {
	Text string `json:"text"`
	// Sure is its probability. It is one where the server does not tell.
	Sure float64 `json:"sure"`
}

// None is the option for a question that may have no answer.
const None = "none"

// Prompt is a question with its options, as the opening's examples write it.
func Prompt(question string, options []string) string {
	return "Choice: " + question + "\nOptions: " + strings.Join(options, " | ")
}

// Pick has the model copy one of some options. It returns the index, and how likely that reply was.
func (a *Adviser) Pick(ctx context.Context, question string, options []string) (int, float64, error) {
	prompt := Prompt(question, options)
	answer, err := a.Say(ctx, prompt, model.Request{Messages: a.Choices, MaxTokens: maxReply / 2})
	if err != nil {
		return 0, 0, err
	}
	if i := indexOf(options, answer.Text); i >= 0 {
		return i, answer.Sure, nil
	}
	if answer.Sure < 1 { // the odds tell that it would rather say something else
		return 0, 0, nil
	}
	i, err := holdTo(ctx, a.Model, after(slices.Concat(a.Opening, a.Choices), prompt), options)
	if errors.Is(err, ErrNoAnswer) {
		return 0, 0, nil
	}
	if err == nil {
		a.Known[prompt] = Answer{options[i], 1}
	}
	return i, 1, err
}

func indexOf(options []string, reply string) int {
	line, _, _ := strings.Cut(reply, "\n")
	plain := func(text string) string { return strings.ToLower(strings.Trim(text, ` ".*`)) }
	return slices.IndexFunc(options, func(option string) bool { return plain(option) == plain(line) })
}

// Say has the model reply to a prompt, within the bounds of a request. Any messages of that are further examples.
func (a *Adviser) Say(ctx context.Context, prompt string, request model.Request) (Answer, error) {
	key := prompt
	if request.Schema != nil {
		key += fmt.Sprintf("\n%.4x", sha256.Sum256(request.Schema))
	}
	if answer, known := a.Known[key]; known {
		return answer, nil
	}
	request.Messages, request.Odds = after(slices.Concat(a.Opening, request.Messages), prompt), true
	reply, err := a.Model.Chat(ctx, request)
	if errors.Is(err, model.ErrUnsupported) && request.Schema != nil {
		request.Schema = nil // the examples show the form
		reply, err = a.Model.Chat(ctx, request)
	}
	if err != nil {
		return Answer{}, err
	}
	a.Known[key] = Answer{strings.TrimSpace(reply.Content), math.Exp(-reply.Surprise)}
	return a.Known[key], nil
}
