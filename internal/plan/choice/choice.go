// Package choice asks a small model short questions, and reads from the odds of its tokens how sure it is.
package choice

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"errand/model"
)

// Model answers a request.
type Model interface {
	Chat(ctx context.Context, request model.Request) (model.Reply, error)
}

// Question has answers of one word.
type Question struct {
	// Opening has its examples. It stays the same, so that the server's cache holds it.
	Opening []model.Message
	Options []Option
}

// Option is an answer. The words of a question's options must differ in their first three letters. A small model does
// better with a word that means something than with a letter.
type Option struct {
	Word string
	// Others are words that the model may say for it.
	Others []string
}

// Odds has the probability of each option. They add up to one.
type Odds []float64

// leastHeed is how much of a token's probability must be on the options for the odds among them to mean anything.
const leastHeed = 0.05

// ErrNoAnswer means that the model has given none of the options.
var ErrNoAnswer = errors.New("the model did not choose")

// Ask puts the question about a subject. Where the server tells no odds, the model's own word has them all.
func (q Question) Ask(ctx context.Context, m Model, subject string) (Odds, error) {
	request := model.Request{Messages: after(q.Opening, subject), MaxTokens: 1, Odds: true}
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

func after(opening []model.Message, prompt string) []model.Message {
	return append(slices.Clone(opening), model.Message{Role: model.User, Content: prompt})
}

// read is nil if the model would rather have said something else.
func (q Question) read(tokens map[string]float64) Odds {
	odds, total := make(Odds, len(q.Options)), 0.0
	for token, probability := range tokens {
		start := strings.ToLower(strings.Trim(token, " \n\".*"))
		for i, option := range q.Options {
			word := strings.ToLower(option.Word)
			if len(start) >= min(3, len(word)) && strings.HasPrefix(word, start) || slices.Contains(option.Others, start) {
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

// askUnderSchema is for a model that begins with other words unless it is held to the options.
func (q Question) askUnderSchema(ctx context.Context, m Model, messages []model.Message) (Odds, error) {
	var words []string
	for _, option := range q.Options {
		words = append(words, option.Word)
	}
	chosen, err := holdTo(ctx, m, messages, words)
	if err != nil {
		return nil, err
	}
	odds := make(Odds, len(words))
	odds[chosen] = 1
	return odds, nil
}

// maxReply is enough tokens for an option in JSON.
const maxReply = 48

// holdTo has a model answer with one of some options under a schema, and returns its index.
func holdTo(ctx context.Context, m Model, messages []model.Message, options []string) (int, error) {
	schema, err := json.Marshal(map[string]any{
		"type": "object", "required": []string{"answer"}, "additionalProperties": false,
		"properties": map[string]any{"answer": map[string]any{"type": "string", "enum": options}},
	})
	if err != nil {
		return 0, err
	}
	reply, err := m.Chat(ctx, model.Request{Messages: messages, Schema: schema, MaxTokens: maxReply, Odds: true})
	if err != nil && !errors.Is(err, model.ErrUnsupported) {
		return 0, err
	}
	var given struct{ Answer string }
	_ = json.Unmarshal([]byte(reply.Content), &given) // what cannot be read is no option
	if i := slices.Index(options, given.Answer); i >= 0 {
		return i, nil
	}
	return 0, ErrNoAnswer
}
