package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"errand/internal/run"
	"errand/internal/skills"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/tool"
)

// journal records a session's calls in its present run. Calls outside any task share one
// run, which lasts as long as the session.
type journal struct{ *Session }

func (j journal) Begin(ctx context.Context, call tool.Call) (func(tool.Outcome) error, error) {
	if j.run == nil {
		var err error
		if j.run, err = j.startRun(ctx, "calls over "+j.options.Door, ""); err != nil {
			return nil, err
		}
	}
	if j.audience.wanted.Swap(false) {
		if err := j.skills.Ask.Yield(ctx, "You have the page. Say when errand is to go on."); err != nil {
			return nil, err
		}
	}
	outer := j.pictures
	j.pictures = nil
	row := ""
	if cursor := rows.CursorOf(ctx); cursor != nil {
		row = cmp.Or(cursor.Label, "a row with no text")
	}
	end, err := j.run.BeginForRow(ctx, call, row)
	return func(outcome tool.Outcome) error {
		var evidence store.Evidence
		if trace := session.ReplyOf(outcome.Result).Trace; trace != nil { // or else the call did not reach the browser
			evidence.Trace = workflow.Inline(trace)
			if trace.Run == 0 { // a run of its own has its own pictures
				j.illustrate(ctx, outcome)
			}
		}
		evidence.Pictures, j.pictures = j.pictures, outer
		return end(outcome, evidence)
	}, err
}

// addPicture adds a picture of the page to the call's record, and returns the path that it will have, or
// nothing. It is written while the call goes on.
func (s *Session) addPicture(ctx context.Context, failed bool) string {
	if s.run == nil || !s.run.HasRoomForPicture() {
		return ""
	}
	picture := s.skills.Snap(ctx, failed || s.engine.options.Film)
	if picture == nil {
		return ""
	}
	path, save := s.run.NewPicture()
	s.pictures = append(s.pictures, path)
	saved := make(chan struct{})
	s.passwords.pictured.add(picturedPage{s.run, path, textInSight(s.skills.Page()), saved})
	s.engine.pictures.Go(func() {
		defer close(saved)
		if data := <-picture; data != nil {
			_ = save(data) // the record says that it is missing
		}
	})
	return path
}

// sessionGate is the gate as the registry knows it. It keeps secrets out of questions, and takes a picture before each effect.
type sessionGate struct{ *Session }

func (g sessionGate) Admit(ctx context.Context, call tool.Call, effect tool.Effect) (string, error) {
	call.Name, _ = skills.Current(call.Name, nil)
	call.Args = []byte(g.passwords.Hide(string(call.Args)))
	return g.gate.Admit(ctx, call, effect)
}

func (g sessionGate) Permit(ctx context.Context, intent tool.Intent) (string, error) {
	hide := g.passwords.Hide
	intent.Tool, _ = skills.Current(intent.Tool, nil)
	intent.Summary, intent.Details = hide(intent.Summary), slices.Clone(intent.Details)
	for i := range intent.Details {
		intent.Details[i].Text = hide(intent.Details[i].Text)
	}
	g.picture = g.addPicture(ctx, false)
	defer func() { g.picture = "" }()
	return run.Gate{Next: g.gate}.Permit(ctx, intent)
}

// illustrate takes a picture of a call that has failed, unless the question that stopped it has one.
func (s *Session) illustrate(ctx context.Context, outcome tool.Outcome) {
	refused := errors.Is(outcome.Err, tool.ErrDeclined) || errors.Is(outcome.Err, tool.ErrNeedsHuman)
	switch {
	case outcome.Err == nil && s.options.Illustrated && !outcome.Unchanged:
		s.addPicture(ctx, false)
	case outcome.Err != nil && ctx.Err() == nil && (s.pictures == nil || !refused):
		s.addPicture(ctx, true)
	}
}
