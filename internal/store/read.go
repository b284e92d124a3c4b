package store

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"time"

	"errand/internal/page/trace"
	"errand/tool"
)

var (
	// ErrNotFound means that there is nothing of that name or number.
	ErrNotFound = errors.New("no such")
	// ErrNoRun is that for a run.
	ErrNoRun = fmt.Errorf("%w run", ErrNotFound)
)

// Summary is a run in the journal, without its entries.
type Summary struct {
	ID           int64     `json:"run"`
	Door         string    `json:"door"`
	Task         string    `json:"task"`
	URL          string    `json:"url"`
	Model        string    `json:"model"`
	Status       string    `json:"status"`
	Answer       string    `json:"answer"`
	Error        string    `json:"error"`
	Screenshot   string    `json:"screenshot"`
	Schedule     string    `json:"schedule,omitempty"`
	Started      time.Time `json:"started"`
	Seconds      float64   `json:"seconds"`
	ToolCalls    int       `json:"tool_calls"`
	ModelCalls   int       `json:"model_calls"`
	PromptTokens int       `json:"prompt_tokens"`
	OutputTokens int       `json:"output_tokens"`
	// Waiting is true while it runs but waits for a person, and Changed if it has found something else than its schedule's last run.
	Waiting bool `json:"waiting,omitempty"`
	Changed bool `json:"changed,omitempty"`
}

// Entry is one call to a model or a tool. A model's input is a Prompt and its output a Reply, as JSON.
type Entry struct {
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Input    string   `json:"input"`
	Output   string   `json:"output"`
	Error    string   `json:"error"`
	Effect   string   `json:"effect"`
	Decision string   `json:"decision"`
	Rulings  []Ruling `json:"rulings,omitempty"`
	// Writes are what the call has sent to a site, or would have, each with its proof.
	Writes []trace.Write `json:"writes,omitempty"`
	// Row names the row of a list that the call was a step for. The call that chose the rows stands before it.
	Row string `json:"row,omitempty"`
	// Pictures are paths. One that could not be taken has no file.
	Pictures     []string  `json:"pictures,omitempty"`
	Trace        string    `json:"-"`
	CachedTokens int       `json:"cached_tokens"`
	CacheGuessed bool      `json:"cache_guessed,omitempty"`
	PromptTokens int       `json:"prompt_tokens"`
	OutputTokens int       `json:"output_tokens"`
	Started      time.Time `json:"started"`
	Seconds      float64   `json:"seconds"`
	// Finished is false for a call that is running, or during which errand died.
	Finished bool `json:"finished"`
}

// Ruling is the gate's decision on one thing that a call was about to do.
type Ruling struct {
	Effect   string        `json:"effect"`
	Summary  string        `json:"summary"`
	Details  []tool.Detail `json:"details,omitempty"`
	Caution  string        `json:"caution,omitempty"`
	Decision string        `json:"decision"`
}

// Page is a part of a list that has the newest first: at most Limit entries, with numbers below Before.
// Zero, or less, is no bound.
type Page struct {
	Limit  int64
	Before int64
}

func (p Page) limit() int64  { return cmp.Or(max(0, p.Limit), math.MaxInt64) }
func (p Page) before() int64 { return cmp.Or(max(0, p.Before), math.MaxInt64) }

// ScoutDoor marks a run that only looks around for another. Lists leave such runs out.
const ScoutDoor = "scout"

// RunFilter narrows the list of runs. An empty field does not.
type RunFilter struct {
	Page
	Status, Schedule string
	// WaitingNeedsHuman has Status take a run that waits for a person as needs_human, and not as running.
	WaitingNeedsHuman bool
	// WithScouts adds the runs of ScoutDoor.
	WithScouts bool
}

// waitingRuns selects those with a question whose answer is waited for.
const waitingRuns = `SELECT questions.run FROM questions WHERE questions.answer = '' AND questions.waiting`

// reportedChange is the part of a stored report that a Summary has.
type reportedChange struct {
	Changed *bool `json:"changed"`
}

func (s *Store) summaries(ctx context.Context, choice string, args ...any) ([]Summary, error) {
	runs, err := query(ctx, s, `SELECT r.id, door, task, url, model, status, answer, r.error, screenshot, schedule, r.started,
			(COALESCE(r.ended, ?) - r.started) / 1000.0,
			COUNT(CASE kind WHEN 'tool' THEN 1 END), COUNT(CASE kind WHEN 'model' THEN 1 END),
			COALESCE(SUM(prompt_tokens), 0), COALESCE(SUM(output_tokens), 0),
			r.id IN (`+waitingRuns+`) AND status = 'running', CASE WHEN schedule != '' THEN r.report ELSE '' END
		FROM runs r LEFT JOIN entries ON run = r.id WHERE r.id IN (SELECT id FROM runs WHERE `+choice+`) GROUP BY r.id ORDER BY r.id DESC`,
		func(r *Summary) []any {
			return []any{
				&r.ID, &r.Door, &r.Task, &r.URL, &r.Model, &r.Status, &r.Answer, &r.Error, &r.Screenshot, &r.Schedule, timeColumn{&r.Started},
				&r.Seconds, &r.ToolCalls, &r.ModelCalls, &r.PromptTokens, &r.OutputTokens,
				&r.Waiting, jsonColumn{&reportedChange{&r.Changed}},
			}
		}, append([]any{now()}, args...)...)
	for i, run := range runs {
		if run.Screenshot != "" {
			runs[i].Screenshot = filepath.Join(s.home, run.Screenshot)
		}
	}
	return runs, err
}

// Runs lists the latest runs, the newest first.
func (s *Store) Runs(ctx context.Context, limit int) ([]Summary, error) {
	return s.FindRuns(ctx, RunFilter{Page: Page{Limit: int64(limit)}})
}

// FindRuns is Runs for some of them.
func (s *Store) FindRuns(ctx context.Context, c RunFilter) ([]Summary, error) {
	where, args := `id < ?`, []any{c.before()}
	if !c.WithScouts {
		where, args = where+` AND door != ?`, append(args, ScoutDoor)
	}
	switch {
	case c.WaitingNeedsHuman && c.Status == "needs_human":
		where += ` AND (status = 'needs_human' OR status = 'running' AND id IN (` + waitingRuns + `))`
	case c.WaitingNeedsHuman && c.Status == Running:
		where += ` AND status = 'running' AND id NOT IN (` + waitingRuns + `)`
	case c.Status != "":
		where, args = where+` AND status = ?`, append(args, c.Status)
	}
	if c.Schedule != "" { // the last part lets the index be used
		where, args = where+` AND schedule = ? AND schedule != ''`, append(args, c.Schedule)
	}
	return s.summaries(ctx, where+` ORDER BY id DESC LIMIT ?`, append(args, c.limit())...)
}

// Show returns a run with its entries in order.
func (s *Store) Show(ctx context.Context, id int64) (Summary, []Entry, error) {
	return s.ShowFrom(ctx, id, 0)
}

// ShowFrom is Show without so many of the first entries.
func (s *Store) ShowFrom(ctx context.Context, id int64, skipped int) (Summary, []Entry, error) {
	runs, err := s.summaries(ctx, `id = ?`, id)
	run, err := required(runs, err, fmt.Errorf("%w: %d", ErrNoRun, id))
	if err != nil {
		return run, nil, err
	}
	entries, err := query(ctx, s, `SELECT kind, name, input, list_row, output, error, effect, decision, trace, rulings, pictures, cached_tokens, cache_guessed, prompt_tokens, output_tokens, started,
			(COALESCE(ended, started) - started) / 1000.0, ended IS NOT NULL FROM entries WHERE run = ? ORDER BY id LIMIT ? OFFSET ?`,
		func(e *Entry) []any {
			return []any{
				&e.Kind, &e.Name, &e.Input, &e.Row, &e.Output, &e.Error, &e.Effect, &e.Decision, &e.Trace, jsonColumn{&e.Rulings}, jsonColumn{&e.Pictures}, &e.CachedTokens, &e.CacheGuessed, &e.PromptTokens, &e.OutputTokens,
				timeColumn{&e.Started}, &e.Seconds, &e.Finished,
			}
		}, id, Page{}.limit(), skipped)
	for at, entry := range entries {
		var traced struct{ Writes []trace.Write }
		if strings.Contains(entry.Trace, `"writes"`) && json.Unmarshal([]byte(entry.Trace), &traced) == nil {
			entries[at].Writes = traced.Writes
		}
		for i, name := range entry.Pictures {
			entry.Pictures[i] = filepath.Join(s.home, name)
		}
	}
	return run, entries, err
}

// Ended is false for a run that is queued or running.
func (r Summary) Ended() bool { return r.Status != Queued && r.Status != Running }
