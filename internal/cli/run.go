package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"errand/agent"
	"errand/internal/engine"
)

// stepWidth bounds the part of a progress line that tells of a step's result.
const stepWidth = 140

func (a *app) runCommand() *cobra.Command {
	var f flags
	var url string
	var asJSON bool
	cmd := &cobra.Command{
		Use:     `run "TASK"`,
		Short:   "Do a task in the browser",
		Example: `  errand run "What does the Pro plan cost?" --url example.com`,
		RunE: command(func(ctx context.Context, args []string) error {
			task := strings.TrimSpace(strings.Join(args, " "))
			if task == "" {
				return usageError{errors.New(`say what to do, as in: errand run "TASK"`)}
			}
			return a.withSession(ctx, &f, "run", func(session *engine.Session) error {
				report := session.Run(ctx, task, url)
				if asJSON {
					a.showEnding(report)
					return errors.Join(a.printJSON(report), exitOf(report))
				}
				a.showReport(report)
				return exitOf(report)
			})
		}),
	}
	cmd.Flags().StringVar(&url, "url", "", "`address` to start at")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the outcome as one JSON object")
	f.addBrowser(cmd.Flags())
	f.addModel(cmd.Flags())
	return cmd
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
			a.say("    " + event.Note)
		case step == nil:
			if thinking {
				a.stream(event.Thinking)
			}
		default:
			if thinking && step.Thought != "" {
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
	call := strings.TrimPrefix(step.Call.Name, "browser_") + " " + strings.TrimPrefix(string(step.Call.Args), "{}")
	return fmt.Sprintf("%2d. %s → %s (%.1f s)", step.Number, clip(call, stepWidth/2), clip(outcome, stepWidth), step.Duration.Seconds())
}

// clip makes one line of at most limit characters.
func clip(text string, limit int) string {
	runes := []rune(strings.Join(strings.Fields(text), " "))
	if len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return string(runes)
}

func (a *app) showEnding(report engine.Report) {
	if report.Error != "" {
		a.say("errand: " + report.Error)
	}
	if report.Run != 0 {
		a.say(fmt.Sprintf("Run %d: %s; steps %d, model calls %d, %.1f s", report.Run, report.Status, report.Steps, report.ModelCalls, report.Seconds))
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
