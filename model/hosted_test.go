package model_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"errand/internal/rig"
)

// hosted stands in for an API that cannot be reached from a test. It enforces that API's published rules, in the words of
// its refusals. Its model is scripted, and has a token for each byte.
type hosted struct {
	// objection is why it refuses a request, or empty.
	objection func(request) string
	// thought comes before each reply. With hidesThought it shows only in the total of tokens.
	thought      string
	hidesThought bool
	// signature comes with each call.
	signature string
	tellsOdds bool
	// refusalForm wraps the text of a refusal.
	refusalForm string
}

type request struct {
	Model    string
	Messages []struct {
		Role, Content string
		Reasoning     *string `json:"reasoning_content"`
		Calls         []struct {
			Extra json.RawMessage `json:"extra_content"`
		} `json:"tool_calls"`
	}
	Tools  []any
	Format struct {
		Type   string
		Schema struct {
			Schema json.RawMessage
			Strict bool
		} `json:"json_schema"`
	} `json:"response_format"`
	Temperature     *float64
	Logprobs        bool
	TemplateOptions any    `json:"chat_template_kwargs"`
	Effort          string `json:"reasoning_effort"`
	MaxTokens       int    `json:"max_tokens"`
	MaxCompletion   int    `json:"max_completion_tokens"`
}

func (r request) lastText() string { return r.Messages[len(r.Messages)-1].Content }

var pondering = strings.Repeat("Let me think. ", 100)

var deepSeek = hosted{thought: pondering, tellsOdds: true, objection: func(r request) string {
	for _, turn := range r.Messages {
		isOwn := len(turn.Calls) > 0 && r.Messages[0].Role == "system"
		if len(turn.Calls) > 0 && turn.Reasoning == nil || isOwn && *turn.Reasoning != pondering {
			return "The `reasoning_content` in the thinking mode must be passed back to the API."
		}
	}
	switch {
	case r.Format.Type == "json_schema":
		return "This response_format type is unavailable now"
	case r.Format.Type == "json_object" && !strings.Contains(strings.ToLower(r.lastText()), "json"):
		return "Prompt must contain the word 'json' in some form to use 'response_format' of type 'json_object'."
	}
	return ""
}}

const geminiSignature = `{"google":{"thought_signature":"c2lnbmVk"}}`

var gemini = hosted{thought: pondering, hidesThought: true, signature: geminiSignature, refusalForm: "[%s]", objection: func(r request) string {
	for _, turn := range r.Messages {
		if len(turn.Calls) == 0 {
			continue
		}
		given := string(turn.Calls[0].Extra)
		isForeign := r.Messages[0].Role != "system" && strings.Contains(given, "skip_thought_signature_validator")
		if given != geminiSignature && !isForeign {
			return "Function call is missing a thought_signature in functionCall parts."
		}
	}
	switch {
	case r.TemplateOptions != nil:
		return `Invalid JSON payload received. Unknown name "chat_template_kwargs": Cannot find field.`
	case r.Logprobs:
		return `Invalid JSON payload received. Unknown name "logprobs": Cannot find field.`
	}
	return ""
}}

var openAI = hosted{thought: pondering, hidesThought: true, objection: func(r request) string {
	switch {
	case r.TemplateOptions != nil:
		return "Unknown parameter: 'chat_template_kwargs'."
	case r.MaxTokens > 0:
		return "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
	case r.Temperature != nil:
		return "Unsupported value: 'temperature' does not support that with this model."
	case r.Logprobs:
		return "Unsupported parameter: 'logprobs' is not supported with this model."
	case len(r.Tools) > 0 && r.Effort != "none":
		return "Function tools with reasoning_effort are not supported for tiny in /v1/chat/completions."
	}
	return ""
}}

var anthropic = hosted{objection: func(r request) string {
	switch {
	case r.Format.Type == "json_object":
		return "response_format.type: Input should be 'json_schema'"
	case r.Format.Type != "" && !r.Format.Schema.Strict:
		return "response_format.json_schema.strict: Input should be True"
	case strings.Contains(string(r.Format.Schema.Schema), "maxLength"):
		return "response_format.json_schema.schema: property 'maxLength' is not supported"
	}
	return ""
}}

func (h hosted) server() server {
	start := func(t *testing.T) string {
		started := httptest.NewServer(h)
		t.Cleanup(started.Close)
		return started.URL
	}
	return server{start: start, connect: asOpenAI, takesTools: true, tellsNoOdds: !h.tellsOdds, followsOrders: true}
}

func (h hosted) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	var asked request
	refuse := func(status int, why string) {
		http.Error(w, fmt.Sprintf(cmp.Or(h.refusalForm, "%s"), fmt.Sprintf(`{"error":{"message":%q}}`, why)), status)
	}
	switch err := json.Unmarshal(body, &asked); {
	case err != nil:
		refuse(http.StatusBadRequest, err.Error())
	case asked.Model != rig.Tiny:
		refuse(http.StatusNotFound, "The model does not exist.")
	case h.objection(asked) != "":
		refuse(http.StatusBadRequest, h.objection(asked))
	case len(body) > rig.TinyContext:
		refuse(http.StatusBadRequest, "That is more than this model's maximum context length.")
	default:
		h.reply(w, asked, len(body))
	}
}

func (h hosted) reply(w io.Writer, asked request, prompt int) {
	send := func(choice string, args ...any) { fmt.Fprintf(w, "data: {\"choices\":[{"+choice+"}]}\n\n", args...) }
	limit := cmp.Or(asked.MaxTokens, asked.MaxCompletion)
	thought := h.thought[:min(len(h.thought), limit)]
	used, finish := len(thought), "stop"
	if !h.hidesThought {
		send(`"delta":{"reasoning_content":%q}`, thought)
	}
	odds := "null"
	if asked.Logprobs && h.tellsOdds {
		odds = `{"content":[{"token":"a","logprob":-0.5,"top_logprobs":[{"token":"b","logprob":-2}]}]}`
	}
	text, call := scripted(asked)
	for _, letter := range text {
		if used++; used > limit {
			break
		}
		send(`"delta":{"content":%q},"logprobs":%s`, string(letter), odds)
	}
	if used >= limit {
		finish = "length"
	} else if call != "" {
		send(`"delta":{"tool_calls":[{"id":"call%d","function":%s,"extra_content":%s}]}`, prompt, call, cmp.Or(h.signature, "null"))
	}
	send(`"delta":{},"finish_reason":%q`, finish)
	shown := used
	if h.hidesThought {
		shown -= len(thought)
	}
	fmt.Fprintf(w, `data: {"usage":{"prompt_tokens":%d,"completion_tokens":%d,"total_tokens":%d}}`+"\n\ndata: [DONE]\n\n", prompt, shown, prompt+used)
}

// scripted is the model. It keeps to a schema that it has been shown in either way, and with tools it counts twice.
func scripted(asked request) (text, call string) {
	shown := string(asked.Format.Schema.Schema) + asked.lastText()
	results := 0
	for _, turn := range asked.Messages {
		if turn.Role == "tool" {
			results++
		}
	}
	switch {
	case slices.Contains([]string{"go on", "choose"}, strings.SplitN(asked.lastText(), "\n", 2)[0]):
		return strings.Repeat("on ", 10000), ""
	case strings.Contains(shown, `"pick"`):
		return `{"pick": "北京 [e1]"}`, ""
	case strings.Contains(shown, `"thought"`):
		return `{"thought": "a", "action": {"tool": "type", "text": "b"}}`, ""
	case len(asked.Tools) > 0 && results < 2:
		return "", fmt.Sprintf(`{"name":"count","arguments":"{\"from\":%d}"}`, results)
	case len(asked.Tools) > 0:
		return "", fmt.Sprintf(`{"name":"done","arguments":%q}`, fmt.Sprintf(`{"answer":%q}`, asked.lastText()))
	}
	return "Hello.", ""
}
