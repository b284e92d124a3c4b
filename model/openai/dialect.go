package openai

import (
	"errors"
	"net/http"
	"regexp"
	"strings"

	"errand/model"
)

// dialect is what a server has been found to refuse or to need. It is learned from the server's answers and never from
// a name, since a gateway may stand before any model.
type dialect struct {
	// reasoner takes neither max_tokens nor a temperature, and tells no odds.
	reasoner bool
	// thinks before each reply, and counts that against max_tokens.
	thinks bool
	// toolsWithoutThought takes tools only with a reasoning_effort of none.
	toolsWithoutThought bool
	// wantsReasoning needs its own thinking back with each earlier turn, and wantsSignatures a signature with each call.
	wantsReasoning, wantsSignatures bool
	// These optional fields are refused.
	noUsage, noTemplateOptions, noOdds, noSignatures bool

	// strict takes a schema only in strict mode.
	strict bool
	// format is how schema is given. It holds for that one alone, since the next may be simpler.
	format format
	schema string
}

// format is a way of asking for a reply that fits a schema. Each is weaker than the one before.
type format int

const (
	heldToSchema format = iota
	heldToJSON
	askedInWords
)

func (f format) isInPrompt() bool { return f > heldToSchema }

// The protocol has no codes for these refusals, so the fields that they name decide.
var (
	sampling = regexp.MustCompile(`(?i)unsupported.*(max_tokens|temperature)|temperature.*(deprecated|not supported)`)
	formats  = regexp.MustCompile(`(?i)response.format|json.schema|response.schema|output_config|output_format`)
)

func (d dialect) forRequest(request model.Request) dialect {
	if request.Schema != nil && string(request.Schema) != d.schema {
		d.format, d.schema = heldToSchema, string(request.Schema)
	}
	return d
}

// learn reports whether a failure has shown something new, so that another try is worth while.
func (d *dialect) learn(err error, request model.Request) bool {
	refused, ok := errors.AsType[*refusal](err)
	if !ok || refused.status != http.StatusBadRequest && refused.status != http.StatusUnprocessableEntity {
		return false
	}
	before := *d
	names := func(field string) bool { return strings.Contains(refused.Message, field) }
	d.reasoner = d.reasoner || sampling.MatchString(refused.Message)
	d.toolsWithoutThought = d.toolsWithoutThought || len(request.Tools) > 0 && names("reasoning_effort")
	d.wantsReasoning = d.wantsReasoning || names("reasoning_content")
	d.wantsSignatures = d.wantsSignatures || names("thought_signature")
	d.noUsage = d.noUsage || names("stream_options")
	d.noTemplateOptions = d.noTemplateOptions || names("chat_template")
	d.noOdds = d.noOdds || strings.Contains(strings.ToLower(refused.Message), "logprobs")
	d.noSignatures = d.noSignatures || names("extra_content")
	if *d != before {
		return true
	}
	switch {
	case request.Schema == nil || !formats.MatchString(refused.Message) || d.format == askedInWords:
		return false
	case names("strict") && !d.strict:
		d.strict = true
	default:
		d.format++
	}
	return true
}
