package store

import (
	"context"
	"encoding/json"
	"errors"
	"path/filepath"
	"reflect"

	"errand/model"
	"errand/tool"
)

// The kinds of entry.
const (
	KindModel = "model"
	KindTool  = "tool"
	// KindNote is something that errand has told the person, such as its plan.
	KindNote = "note"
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
func (r *Run) begin(ctx context.Context, kind, name, input, row string) (func(Entry) error, error) {
	mask := r.Hide
	if kind == KindModel {
		mask = r.redactor.HideInConversation
	}
	id, err := r.store.insert(ctx, `INSERT INTO entries (run, kind, name, input, list_row, started) SELECT id, ?, ?, ?, ?, ? FROM runs WHERE `+held,
		kind, r.Hide(name), mask(input), mask(row), now(), r.ID, r.tries)
	if err = lostUnless(id != 0, err); err != nil {
		return nil, err
	}
	return func(e Entry) error {
		_, err := r.store.exec(ctx, `UPDATE entries SET output = ?, error = ?, effect = ?, decision = ?, trace = ?, rulings = ?, pictures = ?, prompt_tokens = ?, cached_tokens = ?, cache_guessed = ?, output_tokens = ?, ended = ? WHERE id = ?`,
			mask(e.Output), mask(e.Error), e.Effect, e.Decision, mask(e.Trace), mask(listOf(e.Rulings)), listOf(e.Pictures), e.PromptTokens, e.CachedTokens, e.CacheGuessed, e.OutputTokens, now(), id)
		return err
	}, nil
}

// listOf is a list as JSON, or empty.
func listOf[T any](items []T) string {
	if len(items) == 0 {
		return ""
	}
	data, _ := json.Marshal(items) // they are plain data
	return string(data)
}

func textOf(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}

// Evidence is what a call has left beside its outcome.
type Evidence struct {
	// Trace is what it did, as JSON.
	Trace string
	// Pictures are paths from NewPicture.
	Pictures []string
}

// Begin records a call, and returns the function that completes the record.
func (r *Run) Begin(ctx context.Context, call tool.Call) (func(tool.Outcome, Evidence) error, error) {
	return r.BeginForRow(ctx, call, "")
}

// BeginForRow is Begin for a call that is a step for a row of a list, which it names.
func (r *Run) BeginForRow(ctx context.Context, call tool.Call, row string) (func(tool.Outcome, Evidence) error, error) {
	end, err := r.begin(ctx, KindTool, call.Name, string(call.Args), row)
	return func(outcome tool.Outcome, evidence Evidence) error {
		entry := Entry{Output: outcome.Text, Error: textOf(outcome.Err), Effect: string(outcome.Effect), Decision: outcome.Decision, Trace: evidence.Trace}
		for _, ruling := range outcome.Rulings {
			entry.Rulings = append(entry.Rulings, Ruling{string(ruling.Effect), ruling.Summary, ruling.Details, ruling.Caution, ruling.Decision})
		}
		for _, path := range evidence.Pictures {
			name, _ := filepath.Rel(r.store.home, path) // so that the home can be moved
			entry.Pictures = append(entry.Pictures, filepath.ToSlash(name))
		}
		return end(entry)
	}, err
}

// Note records a text as an entry's output.
func (r *Run) Note(ctx context.Context, text string) error {
	end, err := r.begin(ctx, KindNote, "", "", "")
	if err != nil {
		return err
	}
	return end(Entry{Output: text})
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
	end, err := r.begin(ctx, KindModel, name, string(input), "")
	if err != nil {
		return model.Reply{}, err
	}
	reply, failure := chat()
	output, err := json.Marshal(Reply{reply.Message, reply.Thinking, reply.Cut})
	entry := Entry{Output: string(output), Error: textOf(failure), PromptTokens: reply.PromptTokens, CachedTokens: reply.CachedTokens, CacheGuessed: reply.CacheGuessed, OutputTokens: reply.OutputTokens}
	return reply, errors.Join(failure, err, end(entry))
}
