package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/service/jobs"
	"errand/internal/workflow"
)

// stepWidth bounds the part of a progress line that tells of a step's result.
const stepWidth = 140

func (a *app) runCommand() *cobra.Command {
	var f flags
	var url, save string
	var asJSON, detach bool
	cmd := newCommand(`run "TASK"`, "Do a task in the browser")
	cmd.Args = cobra.ArbitraryArgs
	cmd.RunE = command(func(ctx context.Context, args []string) error {
		task := strings.TrimSpace(strings.Join(args, " "))
		if task == "" {
			return usagef(`say what to do, as in: errand run "TASK"`)
		}
		if err := workflow.CheckName(save); save != "" && err != nil {
			return usageError{err}
		}
		if detach || a.serviceHasProfile(&f) {
			return a.handToService(ctx, cmd, &f, jobs.Job{Task: task, URL: url, Fresh: f.fresh, Save: save}, detach, asJSON)
		}
		return a.withSession(ctx, &f, "run", func(session *engine.Session) error {
			return a.conclude(session.Run(ctx, engine.Task{Request: task, URL: url, Fresh: f.fresh, Save: save}), asJSON)
		})
	})
	cmd.Flags().StringVar(&url, "url", "", "`address` to start at")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the outcome as one JSON object")
	cmd.Flags().BoolVar(&detach, "detach", false, detachUsage)
	f.addBrowser(cmd.Flags())
	cmd.Flags().StringVar(&save, "save", "", "keep the run as a workflow with this `name`")
	f.addModel(cmd.Flags())
	f.addMemory(cmd.Flags())
	return cmd
}

// conclude shows a report, and returns its exit code as an error.
func (a *app) conclude(report engine.Report, asJSON bool) error {
	if asJSON {
		a.showEnding(report)
		return errors.Join(a.printJSON(report), exitOf(report))
	}
	a.showReport(report)
	return exitOf(report)
}

func exitOf(report engine.Report) error {
	if code := exitCodes[report.Status]; code != 0 {
		return exit(code)
	}
	return nil
}

// showProgress writes a line for each step.
func (a *app) showProgress(thinking bool) func(agent.Event) {
	return func(event agent.Event) {
		switch step := event.Step; {
		case event.Note != "":
			a.say("    " + strings.ReplaceAll(event.Note, "\n", "\n    "))
		case step == nil:
			if thinking {
				a.stream(event.Thinking)
			}
		default:
			if thinking && step.Thought != "" && step.Call.Name != "" {
				a.say("    " + step.Thought)
			}
			a.say(stepLine(step))
		}
	}
}

func stepLine(step *agent.Step) string {
	outcome := step.Result.Text
	if step.Err != nil {
		outcome = "failed: " + step.Err.Error()
	}
	outcome, _, _ = strings.Cut(outcome, "\n")
	if step.Result.Unchanged {
		outcome += " Nothing changed."
	}
	if step.Call.Name == "" { // a workflow's step, whose failure the report gives in full
		return fmt.Sprintf("%2d. %s%s (%.1f s)", step.Number, view.Inline(step.Thought, stepWidth), map[bool]string{true: " → failed"}[step.Err != nil], step.Duration.Seconds())
	}
	call := strings.TrimPrefix(step.Call.Name, "browser_") + " " + strings.TrimPrefix(string(step.Call.Args), "{}")
	return fmt.Sprintf("%2d. %s → %s (%.1f s%s)", step.Number, view.Inline(call, stepWidth/2), view.Inline(outcome, stepWidth), step.Duration.Seconds(), tokenUsage(step.PromptTokens, step.CachedTokens, step.CacheGuessed))
}

// tokenUsage says how much of a prompt a server had to read.
func tokenUsage(prompt, cached int, guessed bool) string {
	if prompt == 0 {
		return ""
	}
	if guessed {
		return fmt.Sprintf("; about %d tokens read, %d cached", prompt-cached, cached)
	}
	return fmt.Sprintf("; %d tokens read, %d cached", prompt-cached, cached)
}

func (a *app) showEnding(report engine.Report) {
	a.showWrites(report.Writes)
	if report.Error != "" {
		a.say("errand: " + report.Error)
	}
	if report.Run != 0 {
		a.sayf("Run %d: %s; steps %d, model calls %d, %.1f s", report.Run, report.Status, report.Steps, report.ModelCalls, report.Seconds)
	}
}

// maxWritesShown is how many writes the end of a run lists. Of more, it lists only those that are not verified.
const maxWritesShown = 10

func (a *app) showWrites(writes []trace.Write) {
	isVerified := func(w trace.Write) bool { return w.Outcome == trace.Verified }
	if len(writes) > maxWritesShown {
		doubtful := slices.DeleteFunc(slices.Clone(writes), isVerified)
		a.sayf("%d of %d writes are verified; `errand runs show` lists them all.", len(writes)-len(doubtful), len(writes))
		writes = doubtful[:min(len(doubtful), maxWritesShown)]
	}
	for _, write := range writes {
		a.say(write.String())
	}
}

func (a *app) showReport(report engine.Report) {
	a.showEnding(report)
	for _, file := range report.Files {
		a.say("Saved " + file)
	}
	if report.Answer != "" {
		a.print("%s", report.Answer)
	}
}
