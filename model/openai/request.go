package openai

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"net/http"

	"errand/model"
)

// thinkingTokens is added to the limit of a hosted model whose thinking counts against it.
const thinkingTokens = 25000

// unsigned is what Gemini takes for the signature of a call that it did not make itself.
const unsigned = `{"google":{"thought_signature":"skip_thought_signature_validator"}}`

type wireRequest struct {
	Model               string          `json:"model"`
	Messages            []wireMessage   `json:"messages"`
	Tools               []wireTool      `json:"tools,omitempty"`
	ResponseFormat      *wireFormat     `json:"response_format,omitempty"`
	Stream              bool            `json:"stream"`
	StreamOptions       map[string]bool `json:"stream_options,omitempty"`
	TemplateOptions     map[string]bool `json:"chat_template_kwargs,omitempty"`
	Temperature         *float64        `json:"temperature,omitempty"`
	MaxTokens           int             `json:"max_tokens,omitempty"`
	MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
	ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
	Logprobs            bool            `json:"logprobs,omitempty"`
	TopLogprobs         int             `json:"top_logprobs,omitempty"`
}

type wireMessage struct {
	Role model.Role `json:"role"`
	// Content is a text, a list of parts, or nil beside calls.
	Content   any        `json:"content,omitempty"`
	Reasoning *string    `json:"reasoning_content,omitempty"`
	Calls     []wireCall `json:"tool_calls,omitempty"`
	CallID    string     `json:"tool_call_id,omitempty"`
}

type wirePart struct {
	Type  string            `json:"type"`
	Text  string            `json:"text,omitempty"`
	Image map[string]string `json:"image_url,omitempty"`
}

// wireCall is a call in a request, or a part of one in a reply.
type wireCall struct {
	Index    int    `json:"index,omitempty"`
	ID       string `json:"id"`
	Type     string `json:"type"`
	Function struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	} `json:"function"`
	Signature json.RawMessage `json:"extra_content,omitempty"`
}

type wireTool struct {
	Type     string       `json:"type"`
	Function wireFunction `json:"function"`
}

type wireFunction struct {
	Name        string          `json:"name"`
	Description string          `json:"description,omitempty"`
	Parameters  json.RawMessage `json:"parameters,omitempty"`
}

func (b *Backend) encode(request model.Request, spoken dialect) wireRequest {
	wire := wireRequest{Model: b.options.Model, Stream: true}
	if !spoken.noUsage {
		wire.StreamOptions = map[string]bool{"include_usage": true}
	}
	if !spoken.noTemplateOptions && b.isSelfRun() { // llama-server and vLLM otherwise let a model think
		wire.TemplateOptions = map[string]bool{"enable_thinking": request.Think}
	}
	if request.Odds && !spoken.noOdds && !spoken.reasoner {
		wire.Logprobs, wire.TopLogprobs = true, model.OddsListed
	}
	if spoken.reasoner {
		wire.MaxCompletionTokens = b.limit(request, spoken)
	} else {
		wire.MaxTokens, wire.Temperature = b.limit(request, spoken), &request.Temperature
	}
	if spoken.toolsWithoutThought && len(request.Tools) > 0 {
		wire.ReasoningEffort = "none"
	}
	messages := request.Messages
	if request.Schema != nil {
		wire.ResponseFormat = encodeFormat(request.Schema, spoken)
		if spoken.format.isInPrompt() {
			messages = withSchema(messages, request.Schema)
		}
	}
	for _, message := range messages {
		wire.Messages = append(wire.Messages, encodeMessage(message, spoken))
	}
	for _, spec := range request.Tools {
		wire.Tools = append(wire.Tools, wireTool{"function", wireFunction{spec.Name, spec.Description, spec.Schema}})
	}
	return wire
}

// limit leaves room for thinking, so that the reply itself has as many tokens as the request allows.
func (b *Backend) limit(request model.Request, spoken dialect) int {
	switch {
	case request.MaxTokens == 0, !spoken.reasoner && !spoken.thinks:
		return request.MaxTokens
	case !spoken.reasoner && b.isSelfRun():
		return request.MaxTokens + b.options.Context/4 // there the limit must fit into the context beside the prompt
	}
	return request.MaxTokens + thinkingTokens
}

func encodeMessage(message model.Message, spoken dialect) wireMessage {
	encoded := wireMessage{Role: message.Role}
	switch {
	case len(message.Images) > 0:
		encoded.Content = encodeParts(message)
	case message.Content != "", len(message.Calls) == 0:
		encoded.Content = cmp.Or(message.Content, "(empty)") // some servers refuse an empty text
	}
	if spoken.wantsReasoning && message.Role == model.Assistant {
		encoded.Reasoning = &message.Reasoning
	}
	for i, call := range message.Calls {
		if i == 0 && spoken.wantsSignatures { // of several calls at once, only the first has one
			call.Signature = cmp.Or(call.Signature, unsigned)
		}
		encoded.Calls = append(encoded.Calls, encodeCall(call, spoken))
	}
	if message.Answers != nil {
		encoded.CallID = message.Answers.ID
	}
	return encoded
}

func encodeParts(message model.Message) (parts []wirePart) {
	if message.Content != "" {
		parts = append(parts, wirePart{Type: "text", Text: message.Content})
	}
	for _, picture := range message.Images {
		address := "data:" + http.DetectContentType(picture) + ";base64," + base64.StdEncoding.EncodeToString(picture)
		parts = append(parts, wirePart{Type: "image_url", Image: map[string]string{"url": address}})
	}
	return parts
}

func encodeCall(call model.Call, spoken dialect) wireCall {
	encoded := wireCall{ID: call.ID, Type: "function"}
	encoded.Function.Name, encoded.Function.Arguments = call.Name, call.Args
	if json.Unmarshal([]byte(call.Args), new(map[string]any)) != nil {
		encoded.Function.Arguments = "{}" // servers parse them again, and would refuse the whole conversation
	}
	if !spoken.noSignatures {
		encoded.Signature = json.RawMessage(call.Signature)
	}
	return encoded
}
