package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"slices"
	"strings"

	"errand/agent"
	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/internal/run"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/tool"
)

// errNoRehearsal is for the extension, which cannot open a context apart from the person's own.
var errNoRehearsal = errors.New("a rehearsal needs a private window, which the extension cannot open")

// rehearsed is how a rehearsal has ended.
type rehearsed struct {
	run.Rehearsal
	Report
	outcome run.Outcome
	// held are the writes that it has kept from leaving the browser.
	held []trace.Write
	// failure is why a real run would have stopped, or nil.
	failure error
}

// Rehearse does a plan's steps as far as its first write, once for each set of parameters, and answers with what that would send.
func (s *Session) Rehearse(ctx context.Context, plan *library.Plan, rows []map[string]any) (report Report) {
	var answers []string
	var writes []trace.Write
	for i, params := range rows {
		ended := s.rehearse(ctx, plan, params, false)
		report, writes = ended.Report, append(writes, ended.held...)
		if len(rows) > 1 && ended.failure != nil {
			report.Error = fmt.Sprintf("row %d of %d: %s", i+1, len(rows), report.Error)
		}
		if ended.failure != nil {
			break
		}
		if len(rows) > 1 {
			answers = append(answers, fmt.Sprintf("Row %d:", i+1))
		}
		answers = append(answers, ended.lines()...)
	}
	report.Answer, report.Writes = strings.Join(answers, "\n"), writes
	return report
}

// rehearse works in a copy of the session's logins. So what a page stores, or queues to send later, goes with that copy.
func (s *Session) rehearse(ctx context.Context, plan *library.Plan, params map[string]any, justTaught bool) *rehearsed {
	ended := &rehearsed{Rehearsal: run.Rehearsal{JustTaught: justTaught}}
	stage, closeStage, err := s.openStage(ctx, plan, params, justTaught)
	if err != nil {
		ended.Report, ended.failure = Failure(err), err
		return ended
	}
	defer closeStage()
	ended.Report = stage.record(ctx, "workflow "+plan.Ref()+", rehearsed", "", func(report *Report) error {
		return stage.playRehearsal(ctx, plan, params, ended, report)
	})
	ended.held = slices.DeleteFunc(slices.Clone(ended.Writes), func(w trace.Write) bool { return w.Outcome != trace.Withheld })
	for i := range ended.held {
		ended.held[i].Proof = "this was a rehearsal, so it never left the browser"
	}
	return ended
}

// playRehearsal is for a stage, in its present run.
func (s *Session) playRehearsal(ctx context.Context, plan *library.Plan, params map[string]any, ended *rehearsed, report *Report) error {
	report.Workflow = plan.Ref()
	runner := s.runner(plan.Plan, startOf(plan, params))
	runner.Foreign, runner.Recorder = plan.Foreign(), rehearsalRecorder{unresumable{runRecorder{s, ctx, plan}}}
	ended.outcome, ended.failure = s.play(ended.Of(ctx, plan.Plan), runner, report)
	if errors.Is(ended.failure, guard.ErrRehearsal) {
		ended.failure = nil
	}
	report.Verified, report.Files, report.Outputs = false, []string{}, nil
	return ended.failure
}

// openStage makes the session that a rehearsal runs in. Right after teaching, it asks and shows nothing.
func (s *Session) openStage(ctx context.Context, plan *library.Plan, params map[string]any, quiet bool) (*Session, func(), error) {
	if s.engine.options.Browser.Relay != nil {
		return nil, nil, errNoRehearsal
	}
	if err := s.checkTrusted(plan); err != nil {
		return nil, nil, err
	}
	return s.openCopy(ctx, originsOf(plan, params), quiet)
}

// openCopy makes a session that is signed in to some origins as this one is, and whose gate refuses every write.
func (s *Session) openCopy(ctx context.Context, origins []string, quiet bool) (*Session, func(), error) {
	state, err := s.skills.Logins(ctx, origins)
	if err != nil {
		return nil, nil, err
	}
	scratch, err := os.MkdirTemp("", "errand-rehearsal-")
	if err != nil {
		return nil, nil, err
	}
	options := SessionOptions{Door: s.options.Door, OwnContext: true, Roots: s.options.Roots, state: state, scratch: scratch}
	if !quiet {
		options.Ask, options.Attended, options.OnEvent, options.Allow = s.options.Ask, s.options.Attended, s.options.OnEvent, s.options.Allow
		options.Run, options.Wait, options.Illustrated, options.audience = s.options.Run, s.options.Wait, s.options.Illustrated, s.audience
	}
	stage, own := s.engine.NewSession(options), s.audience.Context()
	stage.skills.Inherit(s.skills.Session)
	if quiet {
		stage.executor.Repair = min(stage.executor.Repair, run.ByMatch)
	}
	return stage, func() {
		stage.Close(context.WithoutCancel(ctx))
		if !quiet {
			s.audience.Show(own)
		}
		_ = os.RemoveAll(scratch) // the system empties its temporary folder too
	}, nil
}

// originsOf lists those that a plan's own steps open.
func originsOf(plan *library.Plan, params workflow.Scope) (origins []string) {
	for _, entry := range plan.Entries {
		for step := range entry.Steps.All() {
			template := workflow.Text(step.Args["url"])
			filled, _ := params.Text(template) // one that needs a step's result most likely has a fixed start
			start, _, _ := strings.Cut(cmp.Or(filled, template), "{{")
			address, err := url.Parse(start)
			if err == nil && strings.HasPrefix(address.Scheme, "http") && address.Host != "" {
				origins = append(origins, address.Scheme+"://"+address.Host)
			}
		}
	}
	slices.Sort(origins)
	return slices.Compact(origins)
}

// rehearsalRecorder shows the step that a rehearsal ends at as held back, and not as failed.
type rehearsalRecorder struct{ unresumable }

// Allowed changes no approval, since nothing has been done.
func (rehearsalRecorder) Allowed(tool.Effect) error { return nil }

func (r rehearsalRecorder) StepDone(step agent.Step) {
	if errors.Is(step.Err, guard.ErrRehearsal) {
		step.Err, step.Thought = nil, "held back: "+step.Thought
	}
	r.runRecorder.StepDone(step)
}

// lines say what a real run would do where the rehearsal has ended.
func (r *rehearsed) lines() []string {
	if len(r.held) == 0 && r.outcome.Failed == nil {
		return []string{"Every step works, and none sends anything."}
	}
	if len(r.held) == 0 {
		return []string{"Nothing was sent. The steps work as far as this one, which was not done: " + r.Summary}
	}
	var lines []string
	for _, write := range r.held {
		lines = append(lines, fmt.Sprintf("Nothing was sent. A real run would send %s %s", write.Method, write.URL))
		for _, value := range write.Values {
			lines = append(lines, fmt.Sprintf("  %s: %s", value.Label, value.Text))
		}
	}
	return lines
}
