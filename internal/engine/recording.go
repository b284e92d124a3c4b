package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/skills/record"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/tool"
)

// didItThemselves is the decision that the journal has for a recorded gesture.
const didItThemselves = "allowed by the person, who did it"

// Record opens a page and journals what the person does there, until they close the window or
// ctx ends. ready is called once they can begin. The run can then be saved like any other.
func (s *Session) Record(ctx context.Context, url string, ready func()) Report {
	return s.recordUntil(ctx, url, ready, func() error { return nil })
}

// recordUntil calls over when the recording has ended, while its run has not.
func (s *Session) recordUntil(ctx context.Context, url string, ready func(), over func() error) Report {
	return s.record(ctx, "workflow recording at "+url, url, func(report *Report) error {
		open := func() error {
			_, err := s.Registry.Run(session.Starting(ctx), tool.Call{Name: "browser_navigate", Args: json.RawMessage(workflow.Inline(map[string]string{"url": url}))})
			if err == nil {
				ready()
			}
			return err
		}
		err := record.Record(ctx, s.skills.Session, open, func(d record.Action) error {
			report.Steps++
			s.note("%s", d)
			end, err := s.run.Begin(ctx, tool.Call{Name: d.Tool, Args: json.RawMessage(workflow.Inline(d.Args))})
			if err != nil {
				return err
			}
			return end(tool.Outcome{Result: tool.Result{Text: d.Output}, Err: d.Err, Effect: d.Effect, Decision: didItThemselves}, store.Evidence{Trace: workflow.Inline(d.Trace)})
		})
		return cmp.Or(err, over())
	})
}

var notInName = regexp.MustCompile(`[^\pL\pN]+`)

// SaveRecording is SaveRun for a recording that began at an address. With no name, it gets its site's and its number.
func (s *Session) SaveRecording(ctx context.Context, report Report, url string, saving Saving) (string, error) {
	if report.Steps == 0 {
		return "", errors.New("nothing was done, so nothing is saved")
	}
	saving.Name = cmp.Or(saving.Name, fmt.Sprintf("%.35s-%d", notInName.ReplaceAllString(site.Of(url), "-"), report.Run))
	told, err := s.SaveRun(ctx, report.Run, saving)
	if err != nil {
		return "", fmt.Errorf("%w. The recording is kept: try again with `errand workflow save %d NAME`", err, report.Run)
	}
	return told, nil
}

// RecordRemotely is Record for a person who has the page by way of Remote, and ends it by answering a question.
func (s *Session) RecordRemotely(ctx context.Context, url string) Report {
	recording, stop := context.WithCancel(ctx)
	var asking sync.WaitGroup
	var reply guard.Reply
	var unasked error
	report := s.recordUntil(recording, url, func() {
		question := guard.Question{Kind: guard.HandOver, Choices: []guard.Answer{guard.Once, guard.No}}
		question.Intent = tool.Intent{Summary: "Do the chore in the page, and then say that you are done. What you do there is real.", URL: url}
		asking.Go(func() {
			defer stop()
			reply, unasked = s.ask(recording, question)
		})
	}, func() error {
		stop()
		asking.Wait()
		switch {
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case reply.Answer == guard.No:
			return context.Canceled
		case errors.Is(unasked, context.Canceled): // the page has closed its window
			return nil
		}
		return unasked
	})
	stop()
	return report
}
