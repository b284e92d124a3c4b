package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"errand/tool"
)

// ErrNoRun means that there is no run with that number.
var ErrNoRun = errors.New("no such run")

// Summary is a run as it stands in the journal.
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
	Started      time.Time `json:"started"`
	Seconds      float64   `json:"seconds"`
	ToolCalls    int       `json:"tool_calls"`
	ModelCalls   int       `json:"model_calls"`
	PromptTokens int       `json:"prompt_tokens"`
	OutputTokens int       `json:"output_tokens"`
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

// Ruling is the gate's word on one thing that a call was about to do.
type Ruling struct {
	Effect   string        `json:"effect"`
	Summary  string        `json:"summary"`
	Details  []tool.Detail `json:"details,omitempty"`
	Caution  string        `json:"caution,omitempty"`
	Decision string        `json:"decision"`
}

// encoded scans a column that holds JSON, or nothing.
type encoded struct{ into any }

func (e encoded) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		return json.Unmarshal([]byte(text), e.into)
	}
	return nil
}

type instant struct{ *time.Time }

func (i instant) Scan(value any) error {
	milliseconds, ok := value.(int64)
	if !ok {
		return fmt.Errorf("%v is not a time", value)
	}
	*i.Time = time.UnixMilli(milliseconds)
	return nil
}

func query[T any](ctx context.Context, s *Store, statement string, columns func(*T) []any, args ...any) ([]T, error) {
	rows, err := s.db.QueryContext(ctx, statement, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	all := []T{}
	for rows.Next() {
		var one T
		if err := rows.Scan(columns(&one)...); err != nil {
			return nil, err
		}
		all = append(all, one)
	}
	return all, rows.Err()
}

func (s *Store) summaries(ctx context.Context, choice string, arg any) ([]Summary, error) {
	runs, err := query(ctx, s, `SELECT r.id, door, task, url, model, status, answer, r.error, screenshot, r.started,
			(COALESCE(r.ended, ?) - r.started) / 1000.0,
			COUNT(CASE kind WHEN 'tool' THEN 1 END), COUNT(CASE kind WHEN 'model' THEN 1 END),
			COALESCE(SUM(prompt_tokens), 0), COALESCE(SUM(output_tokens), 0)
		FROM (SELECT * FROM runs `+choice+`) r LEFT JOIN entries ON run = r.id GROUP BY r.id ORDER BY r.id DESC`,
		func(r *Summary) []any {
			return []any{
				&r.ID, &r.Door, &r.Task, &r.URL, &r.Model, &r.Status, &r.Answer, &r.Error, &r.Screenshot, instant{&r.Started},
				&r.Seconds, &r.ToolCalls, &r.ModelCalls, &r.PromptTokens, &r.OutputTokens,
			}
		}, now(), arg)
	for i, run := range runs {
		if run.Screenshot != "" {
			runs[i].Screenshot = filepath.Join(s.home, run.Screenshot)
		}
	}
	return runs, err
}

// Runs lists the latest runs, the newest first.
func (s *Store) Runs(ctx context.Context, limit int) ([]Summary, error) {
	return s.summaries(ctx, `ORDER BY id DESC LIMIT ?`, limit)
}

// Show returns a run with its entries in order.
func (s *Store) Show(ctx context.Context, id int64) (Summary, []Entry, error) {
	runs, err := s.summaries(ctx, `WHERE id = ?`, id)
	if err != nil {
		return Summary{}, nil, err
	} else if len(runs) == 0 {
		return Summary{}, nil, fmt.Errorf("%w: %d", ErrNoRun, id)
	}
	entries, err := query(ctx, s, `SELECT kind, name, input, output, error, effect, decision, trace, rulings, pictures, cached_tokens, cache_guessed, prompt_tokens, output_tokens, started,
			(COALESCE(ended, started) - started) / 1000.0, ended IS NOT NULL FROM entries WHERE run = ? ORDER BY id`,
		func(e *Entry) []any {
			return []any{
				&e.Kind, &e.Name, &e.Input, &e.Output, &e.Error, &e.Effect, &e.Decision, &e.Trace, encoded{&e.Rulings}, encoded{&e.Pictures}, &e.CachedTokens, &e.CacheGuessed, &e.PromptTokens, &e.OutputTokens,
				instant{&e.Started}, &e.Seconds, &e.Finished,
			}
		}, id)
	for _, entry := range entries {
		for i, name := range entry.Pictures {
			entry.Pictures[i] = filepath.Join(s.home, name)
		}
	}
	return runs[0], entries, err
}
