package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/model"
	"errand/tool"
)

// pictureTimeout bounds the screenshot of a failure, which must not hold up the report of it.
const pictureTimeout = 5 * time.Second

// Report is the outcome of a task, in the form that --json prints.
type Report struct {
	// Run is the task's number in the journal, or zero if it never began.
	Run    int64        `json:"run"`
	Status agent.Status `json:"status"`
	// Verified is true only when errand itself has checked the outcome. It does not check a model's claim.
	Verified     bool     `json:"verified"`
	Answer       string   `json:"answer"`
	Steps        int      `json:"steps"`
	ModelCalls   int      `json:"model_calls"`
	PromptTokens int      `json:"prompt_tokens"`
	Seconds      float64  `json:"seconds"`
	Files        []string `json:"files"`
	Error        string   `json:"error"`
}

// Failure is the report of a task that could not begin.
func Failure(err error) Report {
	return Report{Status: agent.StatusOf(err), Files: []string{}, Error: Explain(err)}
}

// Run does a task, starting at url if that is not empty, and records it in the journal.
func (s *Session) Run(ctx context.Context, task, url string) Report {
	started := time.Now()
	run, err := s.engine.store.StartRun(ctx, s.options.Door, task, url)
	if err != nil {
		return Failure(err)
	}
	outer := s.run
	s.run, s.consulted = run, agent.Result{}
	defer func() { s.run = outer }()
	defer s.gate.EndRun()
	result := agent.Result{Err: s.begin(ctx, url)}
	if result.Err == nil {
		result = s.agent.Run(ctx, task)
	}
	report := Report{
		Run: run.ID, Status: agent.StatusOf(result.Err), Answer: result.Answer, Steps: result.Steps,
		ModelCalls: result.ModelCalls + s.consulted.ModelCalls, PromptTokens: result.PromptTokens + s.consulted.PromptTokens,
		Files: append([]string{}, result.Files...), Error: Explain(result.Err),
	}
	if report.Status == agent.Failed || report.Status == agent.NeedsHuman {
		s.keepPicture(ctx)
	}
	if err := run.Finish(ctx, string(report.Status), report.Answer, report.Error); err != nil && report.Error == "" {
		report.Status, report.Error = agent.Failed, err.Error()
	}
	report.Seconds = math.Round(time.Since(started).Seconds()*10) / 10
	return report
}

// begin opens the first page, while the model loads.
func (s *Session) begin(ctx context.Context, url string) error {
	loading, stop := context.WithCancel(ctx)
	defer stop()
	loaded := make(chan struct{})
	go func() {
		defer close(loaded)
		if _, backend, err := s.engine.model.get(loading); err == nil {
			_, _ = backend.Load(loading) // the agent loads it again, and reports a failure
		}
	}()
	err := s.openPage(ctx, url)
	if err != nil {
		stop()
	}
	<-loaded
	return err
}

func (s *Session) openPage(ctx context.Context, url string) error {
	if url == "" {
		return nil
	}
	call := map[string]string{"url": url}
	name := "browser_navigate"
	if s.engine.options.Browser.Endpoint != "" && !s.engine.options.Isolated { // the tabs that are there are the person's
		name, call["action"] = "browser_tabs", "new"
	}
	args, err := json.Marshal(call)
	if err == nil {
		_, err = s.Registry.Run(ctx, tool.Call{Name: name, Args: args})
	}
	return err
}

func (s *Session) keepPicture(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pictureTimeout)
	defer cancel()
	if picture, err := s.skills.Picture(ctx); err == nil {
		_, _ = s.run.SaveScreenshot(ctx, picture) // the run's own failure is the one to report
	}
}

// cures say what a person can do about errors that come from packages that know nothing of flags.
var cures = []struct {
	cause error
	cure  string
}{
	{model.ErrUnknownModel, "see `errand model list`, or get it with `errand model pull NAME`"},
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
	for _, known := range cures {
		if errors.Is(err, known.cause) {
			return fmt.Sprintf("%v: %s", err, known.cure)
		}
	}
	return err.Error()
}
