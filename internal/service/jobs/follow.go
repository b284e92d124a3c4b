package jobs

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/store"
	"errand/internal/workflow"
)

// Poll is how often a follower reads the store, which any process may write to.
const Poll = 250 * time.Millisecond

// Step is an entry of the journal, in short.
type Step struct {
	// Kind is tool, model or note.
	Kind string `json:"kind"`
	Name string `json:"name"`
	// Input is a tool's arguments. Text is the first line of its reply, or a model's thought.
	Input string `json:"input,omitempty"`
	Text  string `json:"text"`
	// Args are those of Input, each cut short. Target is what they have led to, and Row the row of a list that it is for.
	Args     map[string]string `json:"args,omitempty"`
	Target   *view.Description `json:"target,omitempty"`
	Row      string            `json:"row,omitempty"`
	Error    string            `json:"error,omitempty"`
	Effect   string            `json:"effect,omitempty"`
	Decision string            `json:"decision,omitempty"`
	Writes   []trace.Write     `json:"writes,omitempty"`
	Pictures []string          `json:"pictures,omitempty"`
	Tokens   int               `json:"tokens,omitempty"`
	Cached   int               `json:"cached,omitempty"`
	Seconds  float64           `json:"seconds"`
}

// stepWidth bounds each text of a step, in characters.
const stepWidth = 400

func stepOf(e store.Entry) Step {
	s := Step{Kind: e.Kind, Name: e.Name, Error: e.Error, Effect: e.Effect, Decision: e.Decision, Writes: e.Writes, Tokens: e.PromptTokens + e.OutputTokens, Cached: e.CachedTokens, Seconds: e.Seconds}
	var reply store.Reply
	var constrained struct{ Thought string }
	switch {
	case e.Kind == store.KindNote:
		return Step{Kind: e.Kind, Text: e.Output}
	case e.Kind == store.KindTool:
		s.Input, s.Args, s.Target, s.Row = view.Inline(e.Input, stepWidth), argsOf(e), targetOf(e), e.Row
		s.Text, _, _ = strings.Cut(e.Output, "\n")
	case json.Unmarshal([]byte(e.Output), &reply) == nil:
		s.Text = reply.Content
		if json.Unmarshal([]byte(reply.Content), &constrained) == nil && constrained.Thought != "" {
			s.Text = constrained.Thought
		}
	}
	if s.Text = view.Inline(s.Text, stepWidth); !e.Finished {
		s.Error = "did not finish"
	}
	for _, path := range e.Pictures {
		s.Pictures = append(s.Pictures, filepath.Base(path))
	}
	return s
}

func argsOf(e store.Entry) map[string]string {
	var given map[string]any
	_ = json.Unmarshal([]byte(e.Input), &given) // a call with bad arguments has none to show
	args := map[string]string{}
	for name, value := range given {
		args[name] = view.Inline(workflow.Text(value), stepWidth)
	}
	return args
}

// targetOf names a record's control with the first text of its row.
func targetOf(e store.Entry) *view.Description {
	var did trace.Trace
	if json.Unmarshal([]byte(e.Trace), &did) != nil || len(did.Targets) == 0 {
		return nil
	}
	seen := did.Targets[0]
	target := &view.Description{Role: seen.Role, Name: seen.Name, After: seen.After, Near: seen.Near}
	if seen.Twins && len(seen.Texts) > 0 {
		target.Row = []string{seen.Texts[0].Text}
	}
	return target
}

// Follower hears of a run.
type Follower struct {
	Step func(Step)
	// State is told of the run and its open questions at the start, and whenever its status or those have changed.
	State func(store.Summary, []store.Question)
}

// Follow tells of all that any run has done and does, and returns its report once it has ended.
func Follow(ctx context.Context, journal *store.Store, id int64, f Follower) (engine.Report, error) {
	var known string
	for told := 0; ; {
		run, entries, err := journal.ShowFrom(ctx, id, told)
		if err != nil {
			return engine.Report{}, err
		}
		for i, entry := range entries {
			// An unfinished entry was cut off if a later tool call follows it. A model call may be a part of it.
			if !entry.Finished && !run.Ended() && !slices.ContainsFunc(entries[i+1:], func(e store.Entry) bool { return e.Kind == store.KindTool }) {
				break
			}
			f.Step(stepOf(entry))
			told++
		}
		questions, err := journal.Questions(ctx)
		if err != nil {
			return engine.Report{}, err
		}
		questions = slices.DeleteFunc(questions, func(q store.Question) bool { return q.Run != id || !q.Waiting })
		if state := fmt.Sprint(run.Status, questions); state != known {
			known = state
			f.State(run, questions)
		}
		if run.Ended() {
			return Report(ctx, journal, run)
		}
		if err := browser.Pause(ctx, Poll); err != nil {
			return engine.Report{}, err
		}
	}
}
