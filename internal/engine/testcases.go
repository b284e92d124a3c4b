package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"errand/internal/guard/site"
	"errand/internal/plan/prose"
	"errand/internal/run"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/internal/workflow/learn"
	"errand/tool"
)

// testRun is a test case at work.
type testRun struct {
	*Session
	report *Report
	// learned holds the steps to keep if the case passes, by key.
	learned map[string]*workflow.Workflow
}

// Test runs a case. A step that code cannot read is done by the agent once, and replayed from then on.
func (s *Session) Test(ctx context.Context, c prose.Case, url string, fresh bool) Report {
	defer s.beginRun(true)()
	var words strings.Builder
	for _, line := range c.Lines {
		words.WriteString(line.Text + "\n")
	}
	defer s.pilot.Bound(words.String(), url)()
	path, _ := filepath.Abs(c.File)
	return s.record(ctx, "workflow test "+c.Name, url, func(report *Report) error {
		t, seen := &testRun{s, report, map[string]*workflow.Workflow{}}, map[string]int{}
		s.fresh = true
		if err := s.openPage(session.DrivenBy(ctx, session.Workflow), url); err != nil {
			return err
		}
		for _, line := range c.Lines {
			seen[line.Text]++
			key := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, path, "\n", c.Name, "\n", site.Of(s.URL()), "\n", line.Text, "\n", seen[line.Text])))
			err := t.do(ctx, line, key, fresh)
			if inner, ok := errors.AsType[*workflow.Error](err); ok {
				err = inner.Err
			}
			if err != nil {
				return &workflow.Error{File: c.File, Line: line.Number, Err: fmt.Errorf("%s: %w", line.Text, err)}
			}
		}
		return s.engine.Library.KeepLessons(ctx, t.learned)
	})
}

func (t *testRun) do(ctx context.Context, line prose.Line, key string, fresh bool) (err error) {
	w := &workflow.Workflow{Name: "test", Steps: line.Steps(t.URL()), Sites: []string{workflow.Literal(t.URL())}, Effects: []tool.Effect{tool.Send, tool.Delete, tool.Pay, tool.Credentials}}
	if w.Steps != nil && w.Steps[0].Tool == "browser_navigate" {
		w.Sites = []string{workflow.Text(w.Steps[0].Args["url"])}
	} else if t.URL() == "" {
		return errors.New("no page is open: begin with a step such as Open https://example.com, or give --url")
	}
	if w.Steps == nil {
		w, err = t.engine.Library.Lesson(ctx, key)
		if fresh || w == nil && err == nil {
			return t.teach(ctx, line, key)
		}
		if err != nil {
			return err
		}
	}
	runner := t.runner(workflow.Plan{Workflow: w}, run.State{Rows: []map[string]any{{}}})
	outcome, err := t.play(ctx, runner, t.report)
	if w.Steps[0].Classify != "" && errors.Is(err, run.ErrUnmet) {
		return errors.New("the model finds that this is not so")
	}
	if err == nil && w.Source != nil && len(outcome.Repairs) > 0 {
		t.learned[key], err = w.Retargeted(outcome.Repairs)
	}
	return err
}

func (t *testRun) teach(ctx context.Context, line prose.Line, key string) error {
	var err error
	t.Clear()
	done := t.record(ctx, line.Text, t.URL(), func(report *Report) error {
		err = t.delegate(ctx, line.Text, nil, report)
		return err
	})
	lesson, unread := t.engine.Lesson(ctx, done.Run)
	if t.report.Steps += done.Steps; err != nil || unread != nil {
		return cmp.Or(err, unread)
	}
	lesson.Name, lesson.InPlace = "test", true
	learned, err := learn.Learn(lesson)
	if errors.Is(err, learn.ErrNothing) {
		return errors.New("the model did nothing for it; begin it with Expect if it is an expectation")
	}
	if err == nil {
		t.learned[key] = learned.Workflow
	}
	return err
}
