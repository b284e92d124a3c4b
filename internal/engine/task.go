package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"sync"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/page/trace"
	"errand/internal/plan/pilot"
	"errand/internal/plan/recall"
	"errand/internal/plan/timing"
	"errand/internal/run/sheet"
	"errand/internal/setup/ollamad"
	"errand/internal/skills/session"
	"errand/model"
	"errand/tool"
)

// Report is the outcome of a task, in the form that --json prints.
type Report struct {
	// Run is the task's number in the journal, or zero if it never began.
	Run    int64        `json:"run"`
	Status agent.Status `json:"status"`
	// Verified is true when every write is, and each step of a workflow has passed its check or the journal bears out the agent's claim.
	Verified     bool     `json:"verified"`
	Answer       string   `json:"answer"`
	Steps        int      `json:"steps"`
	ModelCalls   int      `json:"model_calls"`
	PromptTokens int      `json:"prompt_tokens"`
	CachedTokens int      `json:"cached_tokens"`
	Seconds      float64  `json:"seconds"`
	Files        []string `json:"files"`
	Error        string   `json:"error"`
	// Workflow is the one that ran, and Outputs are its results: an object, or for a table a list of them.
	Workflow string `json:"workflow,omitempty"`
	Outputs  any    `json:"outputs,omitempty"`
	// Rows counts the rows of a file or a list by their outcomes, if the workflow was run for each.
	Rows sheet.Tally `json:"rows,omitempty"`
	// Writes are what the run has sent to sites, or would have, each with its proof.
	Writes []trace.Write `json:"writes,omitempty"`
	// Changed is true if it has found something else than the last run of its schedule.
	Changed bool `json:"changed,omitempty"`
	// Differences are those of its table from that run's.
	Differences string `json:"differences,omitempty"`
	// Screenshot is the picture of the page on which it failed.
	Screenshot string `json:"screenshot,omitempty"`
	// Masked says where a secret's value stood in the answer, a table or a file, and has been replaced.
	Masked []string `json:"masked,omitempty"`

	cause *failureCause // a pointer, so that printing a report shows nothing of it
}

// Failure is the report of a task that could not begin.
func Failure(err error) Report {
	return Report{Status: agent.StatusOf(err), Files: []string{}, Error: Explain(err), cause: &failureCause{err, []error{err}}}
}

// Task is a request in plain words.
type Task struct {
	Request string
	// URL is where to start. Empty means the current page.
	URL string
	// Selection is what the person has selected on that page.
	Selection string
	// Fresh has the model do it, whatever is known.
	Fresh bool
	// Save, if not empty, names the workflow to make of it.
	Save string
}

// Run does a task: by a workflow if one is known for it, and else by the agent. One that is for later is scheduled.
func (s *Session) Run(ctx context.Context, task Task) Report {
	defer s.beginRun(task.URL != "")()
	defer s.pilot.Hear(task.Request, task.URL, task.Selection)()
	task.Request = s.engine.vault().Hide(task.Request)
	s.fresh, s.advice = task.Fresh, advice{}
	defer func() { s.advice = nil }()
	var replayFailure error
	report := s.record(ctx, task.Request, task.URL, func(report *Report) error {
		known, err := s.do(ctx, task, report)
		if known != nil && errors.As(err, new(harmlessFailure)) {
			replayFailure, task.URL = err, cmp.Or(task.URL, known.start)
		}
		return err
	})
	if replayFailure == nil {
		return report
	}
	s.note("%s did not work, and changed nothing: the model takes over", report.Workflow)
	task.Fresh = true
	second := s.record(ctx, task.Request, task.URL, func(next *Report) error {
		err := s.runAgent(ctx, task, true, next)
		if err != nil && next.Steps == 0 {
			return fmt.Errorf("%s; then %w", replayFailure.Error(), err)
		}
		return err
	})
	second.Steps, second.Seconds = second.Steps+report.Steps, math.Round((second.Seconds+report.Seconds)*10)/10
	second.CachedTokens += report.CachedTokens
	second.ModelCalls, second.PromptTokens = second.ModelCalls+report.ModelCalls, second.PromptTokens+report.PromptTokens
	return second
}

// do schedules a task, replays it or gives it to the agent. It returns the workflow, if one was replayed.
func (s *Session) do(ctx context.Context, task Task, report *Report) (known *knownWorkflow, err error) {
	// What a later request means may depend on the earlier ones.
	standsAlone := (!s.talking || task.URL != "") && task.Selection == ""
	mayRecall := standsAlone && !task.Fresh && !s.engine.options.NoBrowser
	if mayRecall {
		known = s.recall(ctx, task, recall.Verbatim)
	}
	// A workflow's own words need no model, unless they hold a time such as "daily", which any slot would take.
	maySchedule := s.options.Door != ScheduleDoor && (known == nil || timing.Recurrence(task.Request) != "")
	if maySchedule {
		if isForLater, err := s.scheduleIfAsked(ctx, task, report); isForLater {
			return nil, err
		}
	}
	if known == nil && mayRecall {
		known = s.recallByPlan(ctx, task)
	}
	if known != nil {
		err = s.repeat(ctx, task, known, report)
	} else {
		err = s.runAgent(ctx, task, standsAlone, report)
	}
	if maySchedule && err == nil {
		report.Answer = timing.DoneOnce(task.Request, report.Answer)
	}
	return known, err
}

// Enter turns to the page that the person has open, which counts as where the next task starts.
func (s *Session) Enter(ctx context.Context) error { return s.pilot.Enter(ctx) }

// record does some work as a run of the journal, and completes its report.
func (s *Session) record(ctx context.Context, task, url string, work func(*Report) error) Report {
	started, before := time.Now(), s.spent
	run, outer := s.options.Run, s.run
	var err error
	if run == nil || outer != nil {
		if run, err = s.startRun(ctx, task, url); err != nil {
			return Failure(err)
		}
	}
	s.run = run
	defer func() { s.run = outer }()
	report := Report{Run: run.ID, Files: []string{}}
	ledger, closeLedger := s.skills.OpenLedger()
	err = work(&report)
	closeLedger()
	report.Writes, report.Verified = ledger.Writes, report.Verified && ledger.Verified()
	report.Status, report.Error, report.Verified = agent.StatusOf(err), Explain(err), report.Verified && err == nil
	report.cause = s.causeOf(err)
	s.hideReport(&report)
	report.ModelCalls, report.PromptTokens, report.CachedTokens = s.spent.calls-before.calls, s.spent.tokens-before.tokens, s.spent.cached-before.cached
	if report.Status == agent.Failed || report.Status == agent.NeedsHuman {
		report.Screenshot = s.keepPicture(ctx)
	}
	if err = run.AddFiles(ctx, report.Files); run != s.options.Run {
		err = errors.Join(err, run.Finish(ctx, string(report.Status), report.Answer, report.Error))
	}
	if err != nil && report.Error == "" {
		report.Status, report.Error, report.Verified = agent.Failed, err.Error()+". All its steps are done, so do not run it again", false
		report.cause = s.causeOf(err)
	}
	report.Seconds = math.Round(time.Since(started).Seconds()*10) / 10
	_ = s.engine.store.PruneIfDue(ctx, s.engine.options.Retention) // the next start reports a failure
	return report
}

// runAgent has the agent do a task, and learns from it.
func (s *Session) runAgent(ctx context.Context, task Task, memorable bool, report *Report) error {
	s.fresh = task.Fresh
	if s.engine.options.NoBrowser {
		return s.delegate(ctx, strings.TrimSpace(task.Request+" "+task.URL), nil, report)
	}
	defer s.preload(ctx)()
	err := s.pilot.Begin(ctx, s.Registry, task.Request, task.URL, s.isGuest())
	if err == nil {
		err = s.delegate(ctx, task.Request, s.planningOf(task), report)
	}
	if err != nil {
		return err
	}
	task.Request = s.passwords.Hide(task.Request)
	return s.verifyAndLearn(ctx, task, memorable, report)
}

// delegate gives the agent a request, on the page that is open.
func (s *Session) delegate(ctx context.Context, request string, planning *pilot.Planning, report *Report) error {
	if !s.fresh {
		s.WorkflowTools(ctx)
	}
	if s.joinServers(ctx); s.subtasks != nil {
		s.Registry.Add(s.subtasks)
		defer s.Registry.Remove(subtaskTool) // it is the agent's alone
	}
	result := s.pilot.Run(ctx, s.agent, s.Registry, request, planning)
	s.talking = true
	s.spent.add(result.ModelCalls, result.PromptTokens, result.CachedTokens)
	report.Answer, report.Steps, report.Files = result.Answer, report.Steps+result.Steps, append(report.Files, result.Files...)
	return result.Err
}

// preload has the model load while the first page opens. The agent loads it again, within its time, and reports a failure.
func (s *Session) preload(ctx context.Context) (stop func()) {
	// A load that is stuck holds up the agent's own tries until it is given up.
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(s.engine.options.Model.Silence, model.DefaultSilence))
	var loading sync.WaitGroup
	loading.Go(func() {
		if _, backend, err := s.engine.model.get(ctx); err == nil {
			_, _ = backend.Load(ctx)
		}
	})
	return func() {
		cancel()
		loading.Wait()
	}
}

// isGuest is true in a browser whose tabs are the person's.
func (s *Session) isGuest() bool {
	return s.engine.options.Browser.Attaches() && !s.engine.options.Isolated
}

func (s *Session) openPage(ctx context.Context, url string) error {
	return pilot.OpenPage(ctx, s.Registry, url, s.isGuest())
}

func (s *Session) keepPicture(ctx context.Context) (path string) {
	if picture := s.skills.Picture(ctx, "png"); picture != nil {
		path, _ = s.run.SaveScreenshot(ctx, picture) // the run's own failure is the one to report
	}
	return path
}

// cures say what a person can do about errors that come from packages that know nothing of flags.
var cures = []struct {
	cause error
	cure  string
}{
	{model.ErrUnknownModel, "see `errand model list`, or get it with `errand model pull NAME`"},
	{model.ErrOutOfMemory, "close other programs, lower --context or choose a smaller model; " +
		"if you start Ollama yourself, set LLAMA_ARG_CACHE_RAM=" + ollamad.PromptCache + " for it"},
	{model.ErrUnavailable, "start the server, or correct --model-url or OLLAMA_HOST; `errand doctor` checks it"},
	{model.ErrContextFull, "raise --context or the server's own limit, or lower --view-budget"},
	{model.ErrUnsupported, "try the other value of --calls"},
	{agent.ErrBudget, "raise --max-steps, --max-tokens or --timeout"},
	{agent.ErrStuck, "say the task in smaller steps, or use a larger model"},
	{browser.ErrGone, "run the task again; `errand runs show` says how far it got"},
}

// Explain is an error's message with its cure. It is empty for nil.
func Explain(err error) string {
	if err == nil {
		return ""
	}
	if errors.Is(err, context.Canceled) {
		return "interrupted"
	}
	if errors.Is(err, browser.ErrGone) && errors.As(err, new(resumable)) {
		return err.Error()
	}
	for _, known := range cures {
		if errors.Is(err, known.cause) {
			return fmt.Sprintf("%v: %s", err, known.cure)
		}
	}
	return err.Error()
}

// Result is the report as the result of the tool that was done as this run, which links the two in the journal.
func (r Report) Result(text string) tool.Result {
	reply := session.Reply{Text: text, Details: r.Masked, Files: r.Files}
	if r.Run != 0 {
		reply.Trace = &trace.Trace{Run: r.Run}
	}
	return reply.Result()
}
