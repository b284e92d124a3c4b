package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/page/view"
	"errand/internal/run"
	"errand/internal/service"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

const detachUsage = "hand it to the service, which is started if need be, and return at once"

// queueFlags are the flags that a run keeps when the service does it.
var queueFlags = []string{"allow", "read-only", "isolated", "database", "headless"}

// onlyQueueFlags refuses a flag that the service would ignore, since it may be one that limits the run.
func onlyQueueFlags(cmd *cobra.Command, own ...string) error {
	var others []string
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains(slices.Concat(notSettings, queueFlags, own), flag.Name) {
			others = append(others, "--"+flag.Name)
		}
	})
	if others != nil {
		return usagef("the service does this run, with its own settings, so it cannot have %s: give that to `errand serve`", strings.Join(others, " "))
	}
	return nil
}

// withQueue runs use with the queue, and an engine to check what goes into it.
func (a *app) withQueue(ctx context.Context, f *flags, use func(*jobs.Queue, *engine.Engine) error) error {
	return a.withEngine(ctx, f, func(e *engine.Engine) error {
		queue, err := jobs.Open(ctx, e.Store())
		if err != nil {
			return err
		}
		return use(queue, e)
	})
}

// queueCommand is withQueue for a command with no flags of the engine's.
func (a *app) queueCommand(use func(context.Context, *jobs.Queue, []string) error) runFunc {
	return a.withStore(func(ctx context.Context, journal *store.Store, args []string) error {
		queue, err := jobs.Open(ctx, journal)
		if err != nil {
			return err
		}
		return use(ctx, queue, args)
	})
}

// serviceHasProfile is true when the service has the profile open, so the run must go through it.
func (a *app) serviceHasProfile(f *flags) bool {
	options, err := f.resolve(a.home)
	address, running := service.Find(a.home)
	return err == nil && running && !options.Browser.Attaches() && options.Browser.ProfileDir != "" &&
		options.Browser.ProfileDir == address.Profile && browser.ProfileBusy(address.Profile)
}

// ensureWorker starts the service, unless the queue is shared, and so may have workers elsewhere.
func (a *app) ensureWorker(ctx context.Context) (err error) {
	if a.database == "" {
		_, err = a.reachService(ctx)
	}
	return err
}

func (a *app) handToService(ctx context.Context, cmd *cobra.Command, f *flags, job jobs.Job, detach, asJSON bool) error {
	if err := onlyQueueFlags(cmd, "encoding", "decimal", "dates"); err != nil {
		return err
	}
	return a.withQueue(ctx, f, func(queue *jobs.Queue, e *engine.Engine) error {
		job.Bounds = f.bounds()
		if err := job.Check(ctx, e); err != nil {
			return err
		}
		if err := a.ensureWorker(ctx); err != nil {
			return err
		}
		id, err := queue.Submit(ctx, e, job, cmd.Name())
		if err != nil {
			return err
		}
		return a.followQueued(ctx, queue, id, detach, asJSON)
	})
}

// followQueued follows a run that this command has queued, and cancels it at Ctrl-C.
func (a *app) followQueued(ctx context.Context, queue *jobs.Queue, id int64, detach, asJSON bool) error {
	if detach {
		a.sayf("Run %d is queued. `errand runs watch %[1]d` follows it.", id)
		if asJSON {
			return a.printJSON(engine.Report{Run: id, Status: store.Queued, Files: []string{}})
		}
		a.print("%d", id)
		return nil
	}
	err := a.follow(ctx, queue.Store, id, following{asJSON: asJSON})
	if ctx.Err() != nil && !errors.As(err, new(exit)) {
		_ = queue.Cancel(context.WithoutCancel(ctx), id) // it has just ended
	}
	return err
}

// following says how to follow a run.
type following struct {
	asJSON bool
	// untilQuestion stops following at a question, and leaves the run waiting.
	untilQuestion bool
}

func (a *app) follow(ctx context.Context, journal *store.Store, id int64, how following) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var stoppedAt *store.Question
	number := 0
	report, err := jobs.Follow(ctx, journal, id, jobs.Follower{
		Step: func(step jobs.Step) {
			if step.Kind == store.KindTool {
				number++
				if step.Error != "" {
					step.Text = "failed: " + step.Error
				}
				a.sayf("%2d. %s → %s (%.1f s)", number, view.Inline(strings.TrimPrefix(step.Name, "browser_")+" "+step.Input, stepWidth/2), view.Inline(step.Text, stepWidth), step.Seconds)
			}
		},
		State: func(_ store.Summary, questions []store.Question) {
			a.showQuestions(questions)
			if how.untilQuestion && len(questions) > 0 {
				stoppedAt = &questions[0]
				stop()
			}
		},
	})
	if err != nil && stoppedAt != nil {
		return a.leaveWaiting(*stoppedAt, how.asJSON)
	}
	if err != nil {
		return err
	}
	return a.conclude(report, how.asJSON)
}

func (a *app) leaveWaiting(q store.Question, asJSON bool) error {
	if !asJSON {
		return exit(exitNeedsHuman)
	}
	waits := fmt.Sprintf("the run is still waiting for an answer to question %d: %s", q.ID, withOptions(q))
	report := engine.Report{Run: q.Run, Status: agent.NeedsHuman, Files: []string{}, Error: waits}
	return errors.Join(a.printJSON(report), exitOf(report))
}

func (a *app) showQuestions(questions []store.Question) {
	for _, q := range questions {
		a.sayf("%s\nRun %d waits for `errand approvals allow %d` or deny, or for an answer in the console.", withOptions(q), q.Run, q.ID)
	}
}

func (a *app) followCommand() *cobra.Command {
	var how following
	cmd := newCommand("watch [RUN]", "Follow a run until it ends; without a number, the latest. Ctrl-C leaves it running")
	cmd.RunE = a.withRun(func(ctx context.Context, journal *store.Store, id int64) error {
		return a.follow(ctx, journal, id, how)
	})
	cmd.Flags().BoolVar(&how.asJSON, "json", false, "print the outcome as one JSON object")
	cmd.Flags().BoolVar(&how.untilQuestion, "until-question", false, "exit with 3 at a question, and leave the run waiting")
	return cmd
}

func (a *app) cancelCommand() *cobra.Command {
	cmd := newCommand("cancel RUN", "Cancel a run of the service")
	cmd.RunE = a.queueCommand(func(ctx context.Context, queue *jobs.Queue, args []string) error {
		id, err := parseNumber("run", args[0])
		if err == nil {
			err = queue.Cancel(ctx, id)
		}
		return a.printUnless(err, "Run %d is being cancelled.", id)
	})
	return cmd
}

func (a *app) retryCommand() *cobra.Command {
	var happened, didNot bool
	cmd := newCommand("retry RUN", "Queue a run of the service again, to go on from where it stopped")
	cmd.RunE = a.queueCommand(func(ctx context.Context, queue *jobs.Queue, args []string) error {
		id, err := parseNumber("run", args[0])
		if err == nil {
			err = queue.Retry(ctx, id, run.VerdictOf(happened, didNot))
		}
		if err == nil {
			a.print("Run %d is queued again.", id)
			a.remindOfService()
		}
		return err
	})
	cmd.Flags().BoolVar(&happened, "happened", false, "what is in doubt had its effect")
	cmd.Flags().BoolVar(&didNot, "did-not-happen", false, "it did not, so do it")
	cmd.MarkFlagsMutuallyExclusive("happened", "did-not-happen")
	return cmd
}

func (a *app) remindOfService() {
	if a.database == "" && !service.Running(a.home) {
		a.say("Nothing runs until the service does: `errand service start`, or `errand service install` to have it start when you log in.")
	}
}
