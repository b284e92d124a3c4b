// Package choice asks a model a question with one-word answers, and reads from the odds of one token how sure it is.
package choice

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"errand/model"
)

// Model answers a request.
type Model interface {
	Chat(ctx context.Context, request model.Request) (model.Reply, error)
}

// Question is what stays the same from one asking to the next, so that the server's cache holds it.
type Question struct {
	Text     string
	Options  []Option
	Examples []Example
}

// Option is an answer. The words of a question's options must differ in their first three letters. A small model does
// better with a word that means something than with a letter.
type Option struct{ Word, Meaning string }

// Example is a subject with the index of its right option.
type Example struct {
	Subject string
	Option  int
}

// Odds has the probability of each option. They add up to one.
type Odds []float64

// leastHeed is how much of a token's probability must be on the options for the odds among them to mean anything.
const leastHeed = 0.5

// ErrNoAnswer means that the model has given none of the options.
var ErrNoAnswer = errors.New("the model did not choose")

// Ask puts the question about a subject. Where the server tells no odds, the model's own word has them all.
func (q Question) Ask(ctx context.Context, m Model, subject string) (Odds, error) {
	request := model.Request{Messages: q.messages(subject), MaxTokens: 1, Odds: true}
	reply, err := m.Chat(ctx, request)
	if err != nil {
		return nil, err
	}
	if reply.Odds == nil {
		reply.Odds = map[string]float64{reply.Content: 1}
	}
	if odds := q.read(reply.Odds); odds != nil {
		return odds, nil
	}
	return q.askUnderSchema(ctx, m, request.Messages)
}

func (q Question) messages(subject string) []model.Message {
	text := q.Text
	for _, option := range q.Options {
		text += fmt.Sprintf("\n%s: %s", option.Word, option.Meaning)
	}
	messages := []model.Message{{Role: model.System, Content: text}}
	for _, example := range q.Examples {
		messages = append(messages,
			model.Message{Role: model.User, Content: example.Subject},
			model.Message{Role: model.Assistant, Content: q.Options[example.Option].Word})
	}
	return append(messages, model.Message{Role: model.User, Content: subject})
}

// read is nil if the model would rather have said something else.
func (q Question) read(tokens map[string]float64) Odds {
	odds, total := make(Odds, len(q.Options)), 0.0
	for token, probability := range tokens {
		start := strings.ToLower(strings.Trim(token, " \n\".*"))
		for i, option := range q.Options {
			if word := strings.ToLower(option.Word); len(start) >= min(3, len(word)) && strings.HasPrefix(word, start) {
				odds[i], total = odds[i]+probability, total+probability
			}
		}
	}
	if total < leastHeed {
		return nil
	}
	for i := range odds {
		odds[i] /= total
	}
	return odds
}

// maxReply is enough tokens for a word in JSON.
const maxReply = 16

// askUnderSchema is for a model that begins with other words unless it is held to the options.
func (q Question) askUnderSchema(ctx context.Context, m Model, messages []model.Message) (Odds, error) {
	var words []string
	for _, option := range q.Options {
		words = append(words, option.Word)
	}
	schema, err := json.Marshal(map[string]any{
		"type": "object", "required": []string{"answer"}, "additionalProperties": false,
		"properties": map[string]any{"answer": map[string]any{"type": "string", "enum": words}},
	})
	if err != nil {
		return nil, err
	}
	reply, err := m.Chat(ctx, model.Request{Messages: messages, Schema: schema, MaxTokens: maxReply})
	if err != nil && !errors.Is(err, model.ErrUnsupported) {
		return nil, err
	}
	var given struct{ Answer string }
	_ = json.Unmarshal([]byte(reply.Content), &given) // what cannot be read is no option
	if odds := q.read(map[string]float64{given.Answer: 1}); odds != nil {
		return odds, nil
	}
	return nil, ErrNoAnswer
}
