package openai

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	sdk "github.com/sashabaranov/go-openai"

	"errand/model"
)

// chunk is a piece of a reply. The client's own type lacks the fields that compatible servers add.
type chunk struct {
	Choices []struct {
		Delta struct {
			sdk.ChatCompletionStreamChoiceDelta
			Reasoning string `json:"reasoning"`
		} `json:"delta"`
		FinishReason sdk.FinishReason                       `json:"finish_reason"`
		Logprobs     sdk.ChatCompletionStreamChoiceLogprobs `json:"logprobs"`
	} `json:"choices"`
	Usage *sdk.Usage    `json:"usage"`
	Error *sdk.APIError `json:"error"`
}

// errWithheld is a reply that the model or the server would not give. Asking again does not help.
var errWithheld = errors.New("the reply was withheld")

func receive(pieces *sdk.ChatCompletionStream) (piece chunk, err error) {
	data, err := pieces.RecvRaw()
	if err != nil {
		return piece, err
	}
	if len(data) == 0 { // the client loses an error that comes after a comment or an event's name
		return piece, errors.New("it failed in the middle of its reply")
	}
	if err := json.Unmarshal(data, &piece); err != nil {
		return piece, fmt.Errorf("it sent %.200q: %w", data, err)
	}
	if piece.Error != nil {
		return piece, piece.Error
	}
	return piece, nil
}

// collect reads a reply. One that never says why it ended counts as cut.
func collect(pieces *sdk.ChatCompletionStream, stream func(model.Delta)) (model.Reply, error) {
	reply := model.Reply{Message: model.Message{Role: model.Assistant}}
	slots := map[int]int{} // the server's index of a call, to its place in reply.Calls
	var finish sdk.FinishReason
	var refusal string
	for count := 0; ; count++ {
		piece, err := receive(pieces)
		if errors.Is(err, io.EOF) && count == 0 {
			return reply, fmt.Errorf("it answered with %q and no stream of a reply", pieces.Header().Get("Content-Type"))
		}
		if errors.Is(err, io.EOF) {
			reply.Cut = finish == "" || finish == sdk.FinishReasonLength
			return reply, failureOf(finish, refusal)
		}
		if err != nil {
			return reply, err
		}
		if piece.Usage != nil {
			reply.PromptTokens, reply.OutputTokens = piece.Usage.PromptTokens, piece.Usage.CompletionTokens
			if details := piece.Usage.PromptTokensDetails; details != nil {
				reply.CachedTokens = details.CachedTokens
			}
		}
		var delta model.Delta
		for _, choice := range piece.Choices {
			delta = model.Delta{Content: choice.Delta.Content, Thinking: cmp.Or(choice.Delta.ReasoningContent, choice.Delta.Reasoning)}
			for _, part := range choice.Delta.ToolCalls {
				reply.Calls = addToCall(reply.Calls, slots, part)
			}
			if tokens := choice.Logprobs.Content; len(tokens) > 0 && reply.Odds == nil {
				reply.Odds = oddsOf(tokens[0])
			}
			for _, token := range choice.Logprobs.Content {
				reply.Surprise -= token.Logprob
			}
			finish, refusal = cmp.Or(choice.FinishReason, finish), refusal+choice.Delta.Refusal
		}
		reply.Content += delta.Content
		reply.Thinking += delta.Thinking
		if stream != nil {
			stream(delta)
		}
	}
}

func oddsOf(first sdk.ChatCompletionTokenLogprob) map[string]float64 {
	odds := map[string]float64{first.Token: math.Exp(first.Logprob)}
	for _, other := range first.TopLogprobs {
		odds[other.Token] = math.Exp(other.Logprob)
	}
	return odds
}

func failureOf(finish sdk.FinishReason, refusal string) error {
	switch {
	case refusal != "":
		return fmt.Errorf("%w by the model, which said %q", errWithheld, refusal)
	case finish == sdk.FinishReasonContentFilter:
		return fmt.Errorf("%w by the server's content filter", errWithheld)
	case finish == "error":
		return errors.New("it failed in the middle of its reply")
	}
	return nil
}

// addToCall joins the parts of streamed calls.
func addToCall(calls []model.Call, slots map[int]int, part sdk.ToolCall) []model.Call {
	index := *cmp.Or(part.Index, new(0))
	slot, known := slots[index]
	if !known || beginsAnother(calls[slot], part) {
		slot = len(calls)
		slots[index] = slot
		calls = append(calls, model.Call{ID: part.ID})
	}
	calls[slot].Name = cmp.Or(calls[slot].Name, part.Function.Name)
	calls[slot].Args += part.Function.Arguments
	return calls
}

// beginsAnother is for servers that give every call the same index, or none, and perhaps no id either.
func beginsAnother(last model.Call, part sdk.ToolCall) bool {
	if part.ID != "" {
		return part.ID != last.ID
	}
	name := part.Function.Name
	return name != "" && last.Name != "" && (name != last.Name || part.Function.Arguments != "" && json.Valid([]byte(last.Args)))
}
