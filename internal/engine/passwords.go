package engine

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"errand/agent"
	"errand/internal/guard/secret"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/tool"
)

// passwords are those that a session and its subtasks have come to know, with the runs that may have them in clear.
type passwords struct {
	*secret.Passwords
	pictured pictured

	mu   sync.Mutex
	runs []int64
}

func (e *Engine) passwordsFor(parent *Session) *passwords {
	if parent != nil {
		return parent.passwords
	}
	return &passwords{Passwords: secret.NewPasswords(e.vault())}
}

// watch has a run masked from now on, and also looked through when a further password is found.
func (p *passwords) watch(run *store.Run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	run.MaskWith(p.Passwords)
	p.runs = append(p.runs, run.ID)
}

func (p *passwords) watched() []int64 {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.runs)
}

// startRun records a new run of the session. A password in one of its addresses is known before anything is written.
func (s *Session) startRun(ctx context.Context, task, url string) (*store.Run, error) {
	_, logins := secret.SplitLogins(task + "\n" + url)
	for _, login := range logins {
		if s.engine.vault().Hide(login.Password) == login.Password && !secret.References.MatchString(login.Password) {
			s.passwords.Learn(secret.Password{Value: login.Password, Address: login.Origin})
		}
	}
	run, err := s.engine.store.StartRun(ctx, s.options.Door, s.passwords.Hide(task), s.passwords.Hide(url))
	if err == nil {
		s.passwords.watch(run)
	}
	return run, err
}

// Redact implements session.Redactor.
func (s host) Redact(ctx context.Context, found session.Discovery) error {
	redaction := store.Redaction{Redactor: s.passwords, Runs: s.passwords.watched(), InCall: found.InCall}
	if found.IsNew && found.IsUnmistakable() {
		redaction.Value = found.Value
		if err := s.passwords.pictured.removeShowing(ctx, s.passwords.OnPages().Spans); err != nil {
			return tool.Fatal(err)
		}
	}
	s.unshown = append(s.unshown, found.InCall)
	if err := s.engine.store.Redact(ctx, redaction); err != nil {
		return tool.Fatal(err)
	}
	return nil
}

// hideEvent masks what a door is told of the session's progress.
func (s *Session) hideEvent(event agent.Event) agent.Event {
	event.Note = s.passwords.Hide(event.Note)
	if event.Step == nil {
		return event
	}
	step := *event.Step
	arguments := string(step.Call.Args)
	for _, hide := range s.unshown {
		arguments = hide(arguments)
	}
	step.Call.Args = []byte(s.passwords.Hide(arguments))
	step.Thought, step.Result.Text = s.passwords.HideInConversation(step.Thought), s.passwords.Hide(step.Result.Text)
	if step.Err != nil && s.hasSecret(step.Err) {
		step.Err = errors.New(s.passwords.Hide(step.Err.Error()))
	}
	event.Step, s.unshown = &step, nil
	return event
}

func (s *Session) hasSecret(err error) bool { return s.passwords.Hide(err.Error()) != err.Error() }

// hideReport masks a report, and has it say where that has changed the person's data.
func (s *Session) hideReport(report *Report) {
	answer := s.passwords.Hide(report.Answer)
	if answer != report.Answer {
		s.skills.NoteMasked(answer)
	}
	report.Answer, report.Error = answer, s.passwords.Hide(report.Error)
	report.Masked = s.skills.TakeMasked()
	if slices.ContainsFunc(report.Masked, func(notice string) bool { return strings.Contains(answer, notice) }) {
		return // the answer is a tool's reply, which says so itself
	}
	notice := s.skills.MaskedLines("the answer", answer)
	if report.Outputs != nil {
		notice = cmp.Or(notice, s.skills.MaskedLines("the output", workflow.Inline(report.Outputs)))
	}
	if notice != "" {
		report.Masked = append(report.Masked, notice)
		s.note("%s", notice)
	}
}
