package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/agent"
	"errand/internal/skills"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/learn"
	"errand/internal/workflow/library"
	"errand/tool"
)

// SaveTool is the tool with which a client saves its calls.
const SaveTool = "workflow_save"

// Lesson reads from the journal what a run did.
func (e *Engine) Lesson(ctx context.Context, id int64) (learn.Lesson, error) {
	run, entries, err := e.store.Show(ctx, id)
	if err != nil {
		return learn.Lesson{}, err
	}
	lesson := learn.Lesson{When: run.Started}
	for _, known := range e.vault().All() {
		if !known.IsUsername() {
			known.Value = ""
		}
		lesson.Secrets = append(lesson.Secrets, known)
	}
	if run.Model != "" && !strings.HasPrefix(run.Task, "workflow ") && !strings.HasPrefix(run.Task, "calls over ") {
		lesson.Request, lesson.Answer = run.Task, run.Answer
	}
	for _, entry := range entries {
		if entry.Kind != store.KindTool || entry.Row != "" || !entry.Finished && entry.Name == SaveTool {
			continue
		}
		call := learn.Call{Tool: entry.Name, Output: entry.Output, Effect: tool.Effect(entry.Effect), Failed: entry.Error != "" || !entry.Finished}
		call.Began = call.Failed && (!entry.Finished || strings.HasPrefix(entry.Decision, "allowed"))
		if call.Effect == tool.Leave { // the workflow names its sites instead
			call.Effect = tool.Interact
		}
		if json.Unmarshal([]byte(entry.Input), &call.Args) != nil && !call.Failed || entry.Trace != "" && json.Unmarshal([]byte(entry.Trace), &call.Trace) != nil {
			return lesson, fmt.Errorf("the journal of run %d is damaged at %s", id, entry.Name)
		}
		call.Missed = call.Failed && entry.Decision == didItThemselves && call.Trace.Targets == nil && call.Args["key"] == nil
		call.Tool, call.Args = skills.Current(call.Tool, call.Args)
		if call.Trace.Run == 0 || call.Trace.Workflow != "" && !call.Failed {
			lesson.Calls = append(lesson.Calls, call)
			continue
		}
		inner, err := e.Lesson(ctx, call.Trace.Run)
		if err != nil {
			return lesson, err
		}
		lesson.Calls = append(lesson.Calls, inner.Calls...)
	}
	return lesson, nil
}

// Saving says what to make of a run.
type Saving struct {
	Name          string         `json:"name"`
	Params        map[string]any `json:"params,omitempty" jsonschema:"Each name with the value used"`
	Description   string         `json:"description,omitempty"`
	SinceLastSave bool           `json:"since_last_save,omitempty"`
	Defaults      []string       `json:"defaults,omitempty" jsonschema:"Params that keep this value if not given"`
	// Unrehearsed saves it without opening the site.
	Unrehearsed bool `json:"-"`
	// Check, if set, may refuse what has been learned, before it is rehearsed.
	Check func(*workflow.Workflow) error `json:"-"`
}

// SaveRun is Session.SaveRun for a door that has no session.
func (e *Engine) SaveRun(ctx context.Context, id int64, saving Saving) (string, error) {
	s := e.NewSession(SessionOptions{Door: "workflow"})
	defer s.Close(context.WithoutCancel(ctx))
	return s.SaveRun(ctx, id, saving)
}

// SaveRun makes a workflow of a run that ended well, and returns what to tell the person.
func (s *Session) SaveRun(ctx context.Context, id int64, saving Saving) (string, error) {
	run, _, err := s.engine.store.Show(ctx, id)
	if err != nil {
		return "", err
	}
	if run.Status != string(agent.Done) {
		return "", fmt.Errorf("run %d is %s, and only one that is done can be saved", id, run.Status)
	}
	return s.saveLesson(ctx, id, saving)
}

// SaveCalls makes a workflow of the session's calls so far.
func (s *Session) SaveCalls(ctx context.Context, saving Saving) (string, error) {
	if s.run == nil {
		return "", learn.ErrNothing
	}
	saving.Description = s.passwords.Hide(saving.Description)
	return s.saveLesson(ctx, s.run.ID, saving)
}

func (s *Session) saveLesson(ctx context.Context, id int64, saving Saving) (string, error) {
	lesson, err := s.engine.Lesson(ctx, id)
	if err != nil {
		return "", err
	}
	for i, call := range slices.Backward(lesson.Calls) {
		if saving.SinceLastSave && call.Tool == SaveTool && !call.Failed {
			lesson.Calls = lesson.Calls[i+1:]
			break
		}
	}
	lesson.Calls = slices.DeleteFunc(lesson.Calls, func(call learn.Call) bool { return call.Tool == SaveTool })
	lesson.Name, lesson.Params, lesson.Description = saving.Name, saving.Params, saving.Description
	lesson.Defaults = saving.Defaults
	learned, err := learn.Learn(lesson)
	if err == nil && saving.Check != nil {
		err = saving.Check(learned.Workflow)
	}
	if err != nil {
		return "", err
	}
	if saving.Unrehearsed {
		return s.engine.Keep(ctx, learned, id)
	}
	return s.proveAndKeep(ctx, lesson, learned, id)
}

var errMissed = errors.New("the recording missed an action, so a replay might do the chore differently. " +
	"Record it again, and let each page come to rest. If that action did nothing, save with --no-rehearsal")

// proveAndKeep saves the workflow however its rehearsal ends, even if that is interrupted. But one that lacks a
// gesture is saved only if the rehearsal shows that it does the same without.
func (s *Session) proveAndKeep(ctx context.Context, lesson learn.Lesson, learned *learn.Result, run int64) (string, error) {
	if _, err := s.engine.Library.Find(ctx, learned.Name); errors.Is(err, workflow.ErrNewer) {
		return "", err // it could not be saved
	}
	s.note("rehearsing %s, with nothing sent", learned.Name)
	proved := s.prove(ctx, lesson, learned)
	if some, beforeWrites := lesson.Missed(); some && (!beforeWrites || !proved.sameRequest) {
		return "", errMissed
	}
	told, err := s.engine.Keep(context.WithoutCancel(ctx), proved.Result, run)
	if err != nil {
		return "", err
	}
	return told + "\n" + proved.verdict, nil
}

// Keep saves what was learned from a run as the person's own, and returns what to tell them.
func (e *Engine) Keep(ctx context.Context, learned *learn.Result, run int64) (string, error) {
	old, _ := e.Library.Find(ctx, learned.Name)
	entry, err := e.Library.Save(ctx, learned.Workflow, fmt.Sprint("learned from run ", run))
	if err != nil {
		return "", err
	}
	lines := []string{fmt.Sprintf("Saved %s: %d steps in %s.", entry.Ref, len(slices.Collect(entry.Steps.All())), entry.File)}
	lines = append(lines, describeParams(entry)...)
	if old.Ref == entry.Ref {
		lines = append(lines, fmt.Sprintf("It replaces one of that name: `errand workflow revert %s` goes back.", entry.Ref))
	}
	if len(entry.Effects) > 0 {
		lines = append(lines, fmt.Sprintf("It asks before it can %s, until `errand workflow approve %s`.", joinEffects(entry.Effects), entry.Ref))
	}
	for _, warning := range learned.Warnings {
		lines = append(lines, "Note: "+warning+".")
	}
	return strings.Join(lines, "\n"), nil
}

// describeParams says what each parameter takes, and how to keep from giving one every time.
func describeParams(entry library.Entry) (lines []string) {
	var described []string
	for _, name := range slices.Sorted(maps.Keys(entry.Params)) {
		if kind := entry.Params[name].Type; kind != "" {
			name += " (" + string(kind) + ")"
		}
		described = append(described, name)
	}
	if described != nil {
		lines = append(lines, "Its parameters: "+strings.Join(described, ", ")+".")
	}
	needed := slices.DeleteFunc(entry.Missing(nil), func(name string) bool { return entry.Params[name].Example == nil })
	if len(needed) > 0 {
		lines = append(lines, fmt.Sprintf("Each run must give %s. To keep a taught value: `errand workflow default %s %s`.",
			strings.Join(needed, ", "), entry.Ref, needed[0]))
	}
	return lines
}

func joinEffects(effects []tool.Effect) string {
	return strings.Join(library.EffectNames(effects), " or ")
}
