package engine

import (
	"context"
	"errors"
	"fmt"

	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/run"
	"errand/internal/workflow"
	"errand/internal/workflow/learn"
	"errand/internal/workflow/library"
)

// PickTarget rehearses a plan as far as a step, has the person point at what that step is to use, and saves that as a revision.
func (s *Session) PickTarget(ctx context.Context, plan *library.Plan, number int, params map[string]any) Report {
	step, err := plan.StepWithTarget(number)
	if err != nil {
		return Failure(err)
	}
	stage, closeStage, err := s.openStage(ctx, plan, params, false)
	if err != nil {
		return Failure(err)
	}
	defer closeStage()
	return stage.record(ctx, fmt.Sprintf("workflow %s, picking for step %d", plan.Ref(), number), "", func(report *Report) error {
		ended := &rehearsed{Rehearsal: run.Rehearsal{Until: step}}
		if err := stage.playRehearsal(ctx, plan, params, ended, report); err != nil && (ctx.Err() != nil || stage.URL() == "") {
			return err
		}
		request := fmt.Sprintf("Point at what step %d is to use.", number)
		if ended.Last != step {
			request += " The rehearsal has ended before that step, so go to its page first. What you do there is real."
		}
		observed, e, err := stage.askToPoint(ctx, request)
		if err != nil {
			return err
		}
		values, _ := plan.Bind(params) // the rehearsal has reported a fault
		target := learn.Target(observed, values)
		if err := s.engine.retarget(ctx, plan, step, target, report.Run); err != nil {
			return err
		}
		stage.keepPictureOf(ctx, plan.Ref(), &target, e)
		report.Answer = fmt.Sprintf("Step %d now uses %s.", number, target)
		return nil
	})
}

func (s *Session) askToPoint(ctx context.Context, request string) (view.Observation, *view.Element, error) {
	if _, err := s.skills.Ask.HandOver(ctx, guard.HandOver, request, nil); err != nil {
		return view.Observation{}, nil, err
	}
	pointed := s.audience.Pointed()
	if pointed == nil {
		return view.Observation{}, nil, errors.New("you pointed at nothing, so the step stays as it is")
	}
	pointed.Tab.Context().Select(pointed.Tab)
	s.skills.LoseTrack()
	page, err := s.skills.See(ctx, true)
	if err != nil {
		return view.Observation{}, nil, err
	}
	e := page.At(pointed.At)
	if e == nil {
		return view.Observation{}, nil, errors.New("what you pointed at has left the page, so the step stays as it is")
	}
	return page.Describe(e), page.SettingOf(e).Control, nil
}

func (e *Engine) retarget(ctx context.Context, plan *library.Plan, step *workflow.Step, target view.Description, run int64) error {
	now, err := e.Library.Find(ctx, plan.Ref())
	if err != nil {
		return err
	}
	if string(now.Source) != string(plan.Source) {
		return library.ErrChanged
	}
	fresh, err := plan.Repicked(step, target)
	if err != nil {
		return err
	}
	fresh.Name = plan.Ref()
	_, err = e.Library.Save(ctx, fresh, fmt.Sprint("picked again in run ", run))
	return err
}
