package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/engine/toolserver"
	"errand/internal/guard/site"
	"errand/internal/plan/recall"
	"errand/internal/skills/ask"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/internal/workflow/learn"
	"errand/internal/workflow/library"
)

// notesTold is how many notes on a site the agent is given.
const notesTold = 3

// repeat does a task by a known workflow.
func (s *Session) repeat(ctx context.Context, task Task, k *knownWorkflow, report *Report) error {
	s.note("this is known as %s %s; --fresh has the model do it anew", k.Ref(), strings.TrimPrefix(workflow.Inline(k.params), "{}"))
	state := startOf(k.Plan, k.params)
	if err := s.openPage(session.DrivenBy(ctx, session.Workflow), task.URL); err != nil {
		return err
	}
	if k.start != "" {
		state.BeginAt(k.Plan.Plan, s.skills.URL())
	}
	if err := s.replay(ctx, k.Plan, state, report); err != nil {
		return err
	}
	if report.Answer = cmp.Or(report.Answer, "Done."); task.Save == "" || task.Save == k.Ref() {
		return nil
	}
	entry, err := s.engine.Library.Find(ctx, k.Ref()) // as it is after any repair
	if err != nil {
		return err
	}
	entry.Name = task.Save
	copied, err := entry.Written()
	if err == nil {
		err = s.keep(ctx, &learn.Result{Workflow: copied}, report.Run)
	}
	return unsaved(err)
}

func unsaved(err error) error {
	if err != nil {
		return fmt.Errorf("the task is done, but is not saved: %w", err)
	}
	return nil
}

func (s *Session) keep(ctx context.Context, learned *learn.Result, run int64) error {
	told, err := s.engine.Keep(ctx, learned, run)
	if err == nil {
		s.note("%s", told)
	}
	return err
}

// check holds the agent's claim against the journal, while it can still do something about it.
func (s *Session) check(ctx context.Context, answer string) string {
	if err := s.skills.OpenQuestion(); err != nil {
		return err.Error()
	}
	lesson, err := s.engine.Lesson(ctx, s.run.ID)
	if lesson.Request, lesson.Answer, lesson.Seen = s.passwords.Hide(s.pilot.Request), answer, s.pilot.Observed; err != nil || s.pilot.Corrected {
		return ""
	}
	return lesson.Objection()
}

// verifyAndLearn checks the agent's claim against the journal, and saves or remembers the run.
func (s *Session) verifyAndLearn(ctx context.Context, task Task, memorable bool, report *Report) error {
	lesson, err := s.engine.Lesson(ctx, report.Run)
	if err != nil {
		return err
	}
	lesson.Name, lesson.Request, lesson.Answer = cmp.Or(task.Save, "remembered"), task.Request, report.Answer
	doubt := lesson.Doubt()
	if planned := s.pilot.Planned; planned != nil {
		doubt, memorable = doubtOf(planned), memorable && planned.Repeatable
	}
	if report.Verified = doubt == ""; task.Save == "" && (!report.Verified || !memorable || s.engine.options.NoMemory) {
		return nil
	}
	learned, err := learn.Learn(lesson)
	if s.pilot.Corrected || slices.ContainsFunc(lesson.Calls, func(c learn.Call) bool {
		return c.Tool == subtaskTool || c.Tool == ask.AskTool || strings.HasPrefix(c.Tool, toolserver.Prefix)
	}) {
		err = errors.New("it took a correction, an answer, subtasks or another server's tools, which a replay would leave out")
	}
	if planned := s.pilot.Planned; planned != nil && !planned.Repeatable {
		err = errors.New("its steps are for today's records, and would be wrong for another day's. Run or schedule the request itself, which needs no model from now on")
	}
	switch {
	case task.Save != "" && err == nil:
		if doubt != "" {
			learned.Warnings = append(learned.Warnings, "the run may not have done what was asked: "+doubt)
		}
		told, err := s.proveAndKeep(ctx, lesson, learned, report.Run)
		if err == nil {
			s.note("%s", told)
		}
		return unsaved(errors.Join(err, s.engine.Library.Note(ctx, learned.Sites[0], learned.Notes)))
	case task.Save != "":
		return unsaved(err)
	case err == nil:
		err = s.remember(ctx, task.Request, learned)
	}
	if err != nil && !errors.Is(err, learn.ErrNothing) {
		s.note("this run is not remembered: %v", err)
	}
	return nil
}

func (s *Session) remember(ctx context.Context, request string, learned *learn.Result) error {
	if err := s.engine.Library.Note(ctx, learned.Sites[0], learned.Notes); err != nil {
		return err
	}
	if learned.Reach == learn.ThatDay {
		return errors.New(strings.Join(learned.Warnings, "; "))
	}
	ref, err := s.engine.Library.Remember(ctx, *learned.Workflow, func(old library.Entry) bool {
		_, fits := recall.Verbatim(old.Workflow, request)
		return fits && old.IsFor(learned.Sites[0])
	})
	if err == nil {
		s.note("remembered as %s: %s", ref, cmp.Or(strings.Join(learned.Missing, "; "), "next time it is replayed"))
	}
	return err
}

// observe is the page for the agent, with those notes on its site that bear on the task.
func (s *Session) observe(ctx context.Context, task string) (string, error) {
	page, err := s.pilot.Observe(ctx, task)
	if err != nil || s.fresh {
		return page, err
	}
	all, err := s.engine.Library.Notes(ctx)
	notes := slices.DeleteFunc(all[site.Of(s.skills.URL())], func(note string) bool { return !sense.Shares(strings.Join(sense.Quoted(note), " "), task) })
	if len(notes) > 0 {
		page += "\nSeen before on this site: " + strings.Join(notes[max(0, len(notes)-notesTold):], "; ")
	}
	return page, err
}
