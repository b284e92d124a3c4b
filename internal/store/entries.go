package store

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"errand/model"
	"errand/tool"
)

// The kinds of entry.
const (
	KindModel = "model"
	KindTool  = "tool"
)

// Prompt is the input of a model's entry. A prompt mostly repeats the one before it in the
// run, so only the difference is stored.
type Prompt struct {
	// Kept is how many messages of the run's previous prompt come first.
	Kept     int             `json:"kept"`
	Messages []model.Message `json:"messages"`
}

// Reply is the output of a model's entry.
type Reply struct {
	model.Message
	Thinking string `json:"thinking,omitempty"`
	Cut      bool   `json:"cut,omitempty"`
}

// begin writes an entry, and returns the function that completes it.
func (r *Run) begin(ctx context.Context, kind, name, input string) (func(Entry) error, error) {
	result, err := r.store.exec(ctx, `INSERT INTO entries (run, kind, name, input, started) VALUES (?, ?, ?, ?, ?)`, r.ID, kind, name, input, now())
	if err != nil {
		return nil, err
	}
	id, err := result.LastInsertId()
	return func(e Entry) error {
		_, err := r.store.exec(ctx, `UPDATE entries SET output = ?, error = ?, effect = ?, decision = ?, trace = ?, prompt_tokens = ?, output_tokens = ?, ended = ? WHERE id = ?`,
			e.Output, e.Error, e.Effect, e.Decision, e.Trace, e.PromptTokens, e.OutputTokens, now(), id)
		return err
	}, err
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// Begin records a call. trace, if not nil, is asked at its end for what it did, as JSON.
func (r *Run) Begin(ctx context.Context, call tool.Call, trace func() string) (func(tool.Outcome) error, error) {
	end, err := r.begin(ctx, KindTool, call.Name, string(call.Args))
	return func(outcome tool.Outcome) error {
		entry := Entry{Output: outcome.Text, Error: textOf(outcome.Err), Effect: string(outcome.Effect), Decision: outcome.Decision}
		if trace != nil {
			entry.Trace = trace()
		}
		return end(entry)
	}, err
}

// UseModel records which model the run uses.
func (r *Run) UseModel(ctx context.Context, name string) error {
	_, err := r.store.exec(ctx, `UPDATE runs SET model = ? WHERE id = ?`, name, r.ID)
	return err
}

// Chat records a request to the named model, has chat make it, and records the reply.
func (r *Run) Chat(ctx context.Context, name string, request model.Request, chat func() (model.Reply, error)) (model.Reply, error) {
	kept := 0
	for kept < min(len(r.prompt), len(request.Messages)) && reflect.DeepEqual(r.prompt[kept], request.Messages[kept]) {
		kept++
	}
	r.prompt = request.Messages
	input, err := json.Marshal(Prompt{kept, request.Messages[kept:]})
	if err != nil {
		return model.Reply{}, err
	}
	end, err := r.begin(ctx, KindModel, name, string(input))
	if err != nil {
		return model.Reply{}, err
	}
	reply, failure := chat()
	output, err := json.Marshal(Reply{reply.Message, reply.Thinking, reply.Cut})
	entry := Entry{Output: string(output), Error: textOf(failure), PromptTokens: reply.PromptTokens, OutputTokens: reply.OutputTokens}
	return reply, errors.Join(failure, err, end(entry))
}
