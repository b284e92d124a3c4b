package openai

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/http"

	"errand/model"
)

// maxEvent bounds a line of a stream, in bytes.
const maxEvent = 16 << 20

// chunk is a piece of a reply.
type chunk struct {
	Choices []choice `json:"choices"`
	Usage   *usage   `json:"usage"`
	Error   *refusal `json:"error"`
}

type choice struct {
	Delta struct {
		Content          string     `json:"content"`
		ReasoningContent string     `json:"reasoning_content"`
		Reasoning        string     `json:"reasoning"`
		Refusal          string     `json:"refusal"`
		Calls            []wireCall `json:"tool_calls"`
	} `json:"delta"`
	Finish   string `json:"finish_reason"`
	Logprobs struct {
		Content []tokenOdds `json:"content"`
	} `json:"logprobs"`
}

type tokenOdds struct {
	Token   string      `json:"token"`
	Logprob float64     `json:"logprob"`
	Others  []tokenOdds `json:"top_logprobs"`
}

type usage struct {
	Prompt        int `json:"prompt_tokens"`
	Completion    int `json:"completion_tokens"`
	Total         int `json:"total_tokens"`
	PromptDetails struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	CompletionDetails struct {
		Reasoning int `json:"reasoning_tokens"`
	} `json:"completion_tokens_details"`
}

// output includes the thinking that Gemini counts in the total alone.
func (u usage) output() int { return max(u.Completion, u.Total-u.Prompt) }

// answer is a reply, with what it shows of the server.
type answer struct {
	model.Reply
	// ranOutThinking is true if thinking took a part of the limit at which the reply was cut.
	ranOutThinking bool
}

// errWithheld is a reply that the model or the server would not give. Asking again does not help.
var errWithheld = errors.New("the reply was withheld")

// collector joins the pieces of a reply.
type collector struct {
	reply model.Reply
	// slots lead from the server's index of a call to its place in the reply.
	slots           map[int]int
	usage           usage
	finish, refusal string
}

// collect reads a stream of server-sent events. A reply that never says why it ended counts as cut.
func collect(response *http.Response, stream func(model.Delta)) (answer, error) {
	c := collector{reply: model.Reply{Message: model.Message{Role: model.Assistant}}, slots: map[int]int{}}
	lines := bufio.NewScanner(response.Body)
	lines.Buffer(nil, maxEvent)
	hasBegun := false
	for lines.Scan() {
		data, isData := bytes.CutPrefix(lines.Bytes(), []byte("data:"))
		if data = bytes.TrimSpace(data); !isData || len(data) == 0 {
			continue
		}
		if string(data) == "[DONE]" {
			break
		}
		hasBegun = true
		delta, err := c.add(data)
		if err != nil {
			return answer{Reply: c.reply}, err
		}
		if stream != nil {
			stream(delta)
		}
	}
	if err := lines.Err(); err != nil {
		return answer{Reply: c.reply}, err
	}
	if !hasBegun {
		return answer{}, fmt.Errorf("it answered with %q and no stream of a reply", response.Header.Get("Content-Type"))
	}
	return c.answer(), c.failure()
}

func (c *collector) add(data []byte) (delta model.Delta, err error) {
	var piece chunk
	if err := json.Unmarshal(data, &piece); err != nil {
		return delta, fmt.Errorf("it sent %.200q: %w", data, err)
	}
	if piece.Error != nil {
		return delta, piece.Error
	}
	if piece.Usage != nil {
		c.usage = *piece.Usage
	}
	for _, choice := range piece.Choices {
		delta = model.Delta{Content: choice.Delta.Content, Thinking: cmp.Or(choice.Delta.ReasoningContent, choice.Delta.Reasoning)}
		for _, part := range choice.Delta.Calls {
			c.addToCall(part)
		}
		for _, token := range choice.Logprobs.Content {
			if c.reply.Odds == nil {
				c.reply.Odds = oddsOf(token)
			}
			c.reply.Surprise -= token.Logprob
		}
		c.finish = cmp.Or(choice.Finish, c.finish)
		c.refusal += choice.Delta.Refusal
	}
	c.reply.Content += delta.Content
	c.reply.Thinking += delta.Thinking
	return delta, nil
}

func (c *collector) answer() answer {
	reply, used := c.reply, c.usage
	reply.Cut = c.finish == "" || c.finish == "length"
	reply.PromptTokens, reply.OutputTokens, reply.CachedTokens = used.Prompt, used.output(), used.PromptDetails.Cached
	hasThought := reply.Thinking != "" || used.CompletionDetails.Reasoning > 0 || used.output() > used.Completion
	return answer{reply, c.finish == "length" && hasThought}
}

func (c *collector) failure() error {
	switch {
	case c.refusal != "":
		return fmt.Errorf("%w by the model, which said %q", errWithheld, c.refusal)
	case c.finish == "content_filter":
		return fmt.Errorf("%w by the server's content filter", errWithheld)
	case c.finish == "error":
		return errors.New("it failed in the middle of its reply")
	}
	return nil
}

func oddsOf(first tokenOdds) map[string]float64 {
	odds := map[string]float64{first.Token: math.Exp(first.Logprob)}
	for _, other := range first.Others {
		odds[other.Token] = math.Exp(other.Logprob)
	}
	return odds
}

// addToCall joins the parts of streamed calls.
func (c *collector) addToCall(part wireCall) {
	slot, known := c.slots[part.Index]
	if !known || beginsAnother(c.reply.Calls[slot], part) {
		slot = len(c.reply.Calls)
		c.slots[part.Index] = slot
		c.reply.Calls = append(c.reply.Calls, model.Call{ID: part.ID})
	}
	call := &c.reply.Calls[slot]
	call.Name = cmp.Or(call.Name, part.Function.Name)
	call.Args += part.Function.Arguments
	if string(part.Signature) != "null" {
		call.Signature = cmp.Or(call.Signature, string(part.Signature))
	}
}

// beginsAnother is for servers that give every call the same index, or none, and perhaps no id either.
func beginsAnother(last model.Call, part wireCall) bool {
	if part.ID != "" {
		return part.ID != last.ID
	}
	name := part.Function.Name
	return name != "" && last.Name != "" && (name != last.Name || part.Function.Arguments != "" && json.Valid([]byte(last.Args)))
}
