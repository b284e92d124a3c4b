package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/run"
	"errand/internal/workflow"
	"errand/internal/workflow/learn"
	"errand/internal/workflow/library"
)

const (
	// provingTime bounds all the rehearsals of one saving. MCP clients give up on a call after a minute.
	provingTime = 40 * time.Second
	// differencesTold is how many of them a person is told.
	differencesTold = 4
)

// trial is a rehearsal of what was learned, with the values that it was taught with.
type trial struct {
	*rehearsed
	learned *learn.Result
	// differences are those of its write from the taught one.
	differences []string
}

// proves is true if it has come to the very write that was taught, or as far as it may go.
func (t trial) proves() bool { return t.failure == nil && t.differences == nil }

// proven is the workflow to keep, with what to tell the person.
type proven struct {
	*learn.Result
	verdict string
	// sameRequest is true if it has come to a request that was compared with the taught one, and is the same.
	sameRequest bool
}

func (t trial) success(preface string) proven {
	compared := t.held != nil && t.learned.Writes != nil && !t.learned.Autosaves
	return proven{t.repaired(), preface + t.verdict(), compared}
}

// prove rehearses what was learned. If that fails, it tries what may repair it, and takes a repair that
// comes to the taught write.
func (s *Session) prove(ctx context.Context, lesson learn.Lesson, learned *learn.Result) proven {
	ctx, cancel := context.WithTimeoutCause(ctx, provingTime, errors.New("it took too long"))
	defer cancel()
	first := s.try(ctx, learned)
	if first.proves() {
		return first.success("")
	}
	if first.Last == nil || ctx.Err() != nil {
		return proven{Result: learned, verdict: fmt.Sprintf("It is not rehearsed: %s.", cmp.Or(first.Error, "interrupted"))}
	}
	for _, repair := range []func(learn.Lesson) (*learn.Result, string){first.withoutCheck, first.verbatim} {
		other, how := repair(lesson)
		if other == nil || string(other.Source) == string(learned.Source) {
			continue
		}
		if second := s.try(ctx, other); second.proves() && (second.held != nil || learned.Writes == nil) {
			return second.success("A first rehearsal failed, so " + how + ". ")
		}
	}
	return proven{Result: learned, verdict: first.verdict()}
}

func (s *Session) try(ctx context.Context, learned *learn.Result) trial {
	t := trial{learned: learned}
	entry := library.Entry{Ref: learned.Name, Origin: library.Own, Workflow: learned.Workflow}
	plan, err := s.engine.Library.Plan(ctx, entry, s.Registry.Lookup)
	params, entered := map[string]any{}, []string{}
	for name, param := range learned.Params {
		if param.Default == nil {
			params[name] = param.Example
		}
		entered = append(entered, cmp.Or(workflow.Text(param.Default), workflow.Text(param.Example)))
	}
	if err == nil {
		params, err = plan.Bind(params)
	}
	if err != nil {
		t.rehearsed = &rehearsed{Report: Failure(err), failure: err}
		return t
	}
	t.rehearsed = s.rehearse(ctx, plan, params, true)
	isGet := func(w trace.Write) bool { return w.Method == http.MethodGet }
	if len(t.held) > 0 && isGet(t.held[0]) && learned.Writes != nil && !slices.ContainsFunc(learned.Writes, isGet) {
		t.held = nil // a step only looked as if it sent, as Enter in a search box may, so its read was held
	}
	if t.failure == nil && t.held != nil && learned.Writes != nil && !learned.Autosaves {
		t.differences = differences(t.held[0], learned.Writes, entered)
	}
	return t
}

func differences(held trace.Write, taught []trace.Write, entered []string) []string {
	i := slices.IndexFunc(taught, held.SameRoute)
	if i < 0 {
		return []string{fmt.Sprintf("it would go to %s %s, and went to %s %s", held.Method, held.URL, taught[0].Method, taught[0].URL)}
	}
	return held.Differences(taught[i], entered)
}

// repaired is what was learned, with the targets that the rehearsal had to look for as they are now.
func (t trial) repaired() *learn.Result {
	if len(t.outcome.Repairs) == 0 {
		return t.learned
	}
	result := *t.learned
	if fresh, err := result.Retargeted(t.outcome.Repairs); err == nil {
		result.Workflow = fresh
	}
	return &result
}

// withoutCheck drops a step's check for an address or a change that came about by chance. Those of values and writes stay.
func (t trial) withoutCheck(learn.Lesson) (*learn.Result, string) {
	expect := t.Last.Expect
	if !errors.Is(t.failure, run.ErrUnmet) || expect == nil || expect.Value != nil || expect.Sent || t.learned.Writes == nil {
		return nil, ""
	}
	t.Last.Expect = nil
	rewritten, err := t.learned.Written()
	t.Last.Expect = expect
	if err != nil {
		return nil, ""
	}
	result := *t.learned
	result.Workflow = rewritten
	return &result, "a check that does not hold every time is left out"
}

func (t trial) verbatim(lesson learn.Lesson) (*learn.Result, string) {
	if t.isByChore() {
		return nil, ""
	}
	lesson.Verbatim = true
	result, _ := learn.Learn(lesson) // without one, the first failure is told
	return result, "the steps that seemed needless are kept"
}

// isByChore is true if the failure is what one expects when the chore has just been done with the same values:
// its record is gone or is there twice, or there is nothing left to save.
func (t trial) isByChore() bool {
	if t.failure == nil {
		return t.AlreadySet
	}
	target := cmp.Or(t.Last.Target, &view.Description{})
	names := len(target.Row)+len(target.RowContains) > 0 || workflow.IsTemplate(target.Name+target.NameContains+target.Within)
	notFound := errors.Is(t.failure, view.ErrMissing) || errors.Is(t.failure, view.ErrAmbiguous)
	opensRecord := workflow.IsTemplate(workflow.Text(t.Last.Args["url"]))
	return t.learned.Writes != nil && (names && notFound || opensRecord || t.Last.Sends() && t.AlreadySet && !notFound)
}

func (t trial) verdict() string {
	again := fmt.Sprintf("`errand workflow run %s --rehearse`", t.learned.Name)
	switch {
	case t.proves() && t.held != nil && t.learned.Autosaves:
		return "Rehearsed, with nothing sent, as far as the page's first saving of a draft: " + view.Inline(t.Summary, 160) + "."
	case t.proves() && t.held != nil && t.learned.Writes != nil:
		return fmt.Sprintf("Rehearsed, with nothing sent: it comes to the same request as you did, %s %s.", t.held[0].Method, t.held[0].URL)
	case t.proves():
		return "Rehearsed. " + t.lines()[0]
	case t.isByChore():
		return fmt.Sprintf("Rehearsed only as far as this step, since your own chore seems to have changed what it needs: %s. "+
			"To try the rest with nothing sent, give other values to %s.", view.Inline(t.Summary, 160), again)
	case t.failure == nil:
		told := t.differences[:min(len(t.differences), differencesTold)]
		return fmt.Sprintf("Warning: in a rehearsal, its request was not the one that you taught: %s. "+
			"Check it with %s before you use it.", strings.Join(told, "; "), again)
	}
	if inner, ok := errors.AsType[*workflow.Error](t.failure); ok {
		t.Error = inner.Err.Error()
	}
	return fmt.Sprintf("Warning: a rehearsal stopped at this step, with nothing sent: %s. The reason: %s. "+
		"If your own chore has not changed that page, teach it again from the start, or check it with %s.",
		view.Inline(t.Summary, 160), view.Inline(t.Error, 300), again)
}
