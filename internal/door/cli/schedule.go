package cli

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"errand/internal/engine"
	"errand/internal/engine/watch"
	"errand/internal/page/view"
	"errand/internal/service/jobs"
)

const timeLayout = "Mon 2006-01-02 15:04 MST"

// scheduleFlags holds the flags of a new schedule.
type scheduleFlags struct {
	flags
	jobs.Schedule
	daily  string
	pairs  []string
	rows   rowFlags
	asJSON bool
}

func (p *scheduleFlags) add(set *pflag.FlagSet) {
	set.StringVar(&p.Name, "name", "", "`name` of the schedule (default one made from what it does)")
	set.StringVar(&p.When.At, "at", "", "once, at a `time` such as \"2030-12-31 17:45\" or 17:45; with --every, the first time")
	set.StringVar(&p.When.In, "in", "", "the same after a `delay`, such as 90m")
	set.StringVar(&p.When.Every, "every", "", "at an `interval`, such as 30m, 12h or 7d")
	set.StringVar(&p.daily, "daily", "", "each day at a `time`, such as 08:30")
	set.StringVar(&p.When.Cron, "cron", "", "by a cron `line`, such as \"30 8 * * mon-fri\"")
	set.StringVar(&p.When.Zone, "zone", "", "time `zone`, such as Asia/Shanghai (default the service's)")
	set.StringVar(&p.When.Missed, "missed", "run", "`what` to do about times that were missed: run once, or skip")
	set.StringVar(&p.Notify.On, "notify", "changes", "`when` to tell you: on changes (and failures), failures, always or never")
	set.StringArrayVar(&p.Notify.Webhooks, "webhook", nil, "`address` to post each notice to; may be repeated")
	set.BoolVar(&p.Notify.NoDesktop, "no-desktop", false, "show no notice on the desktop")
	set.StringArrayVar(&p.pairs, "set", nil, "a parameter of the workflow, as `name=value`; may be repeated")
	set.BoolVar(&p.asJSON, "json", false, "print the schedule as one JSON object")
	p.addBounds(set)
}

func (a *app) addSchedule(ctx context.Context, p *scheduleFlags) (err error) {
	p.Job.Params, err = assignments("set", p.pairs)
	if err != nil {
		return err
	}
	if p.daily != "" && p.When.Cron != "" {
		return usagef("give --daily or --cron, not both")
	}
	if p.daily != "" {
		if p.When.Cron, err = jobs.Daily(p.daily); err != nil {
			return err
		}
	}
	return a.withQueue(ctx, &p.flags, func(queue *jobs.Queue, e *engine.Engine) error {
		if p.Job.Bounds = p.bounds(); p.Job.Workflow == "" && p.Job.URL == "" && !strings.ContainsAny(p.Job.Task, " \n") {
			// One word is a name, perhaps mistyped, unless it is in a script that has no spaces.
			if _, err := e.Library.Find(ctx, p.Job.Task); err == nil || len(p.pairs) > 0 || utf8.RuneCountInString(p.Job.Task) == len(p.Job.Task) {
				p.Job.Workflow, p.Job.Task = p.Job.Task, ""
			}
		}
		if p.Job.ForEach, err = p.rows.resolve(ctx, e); err != nil {
			return err
		}
		added, err := queue.Add(ctx, e, p.Schedule)
		if err != nil {
			return err
		}
		defer a.remindOfService()
		if p.asJSON {
			return a.printJSON(added)
		}
		var times []string
		for _, at := range added.Next {
			times = append(times, at.Format(timeLayout))
		}
		what := added.Title
		if added.Job.Task != "" {
			what = fmt.Sprintf("the task %q", added.Job.Task)
		}
		a.print("%s: %s, %s.\nNext: %s", added.Name, what, added.When, strings.Join(times, "; "))
		return nil
	})
}

func (a *app) scheduleCommand() *cobra.Command {
	var p scheduleFlags
	var asJSON, detach bool
	add := newCommand(`add WORKFLOW|"TASK"`, "Schedule a workflow, or a task in plain words")
	add.Args = cobra.ArbitraryArgs
	add.RunE = command(func(ctx context.Context, args []string) error {
		p.Job.Task = strings.Join(args, " ")
		return a.addSchedule(ctx, &p)
	})
	add.Flags().StringVar(&p.Job.Workflow, "workflow", "", "`name` or file of the workflow")
	add.Flags().StringVar(&p.Job.URL, "url", "", "`address` at which the task starts")
	p.add(add.Flags())
	p.rows.add(add.Flags())
	list := newCommand("list", "List the schedules and watches")
	list.RunE = a.queueCommand(func(ctx context.Context, queue *jobs.Queue, _ []string) error {
		return a.listSchedules(ctx, queue, asJSON)
	})
	run := newCommand("run NAME", "Run a schedule now, beside its times")
	run.RunE = a.queueCommand(func(ctx context.Context, queue *jobs.Queue, args []string) error {
		id, err := queue.RunNow(ctx, args[0])
		if err == nil {
			err = a.ensureWorker(ctx)
		}
		if err != nil {
			return err
		}
		return a.followQueued(ctx, queue, id, detach, asJSON)
	})
	run.Flags().BoolVar(&detach, "detach", false, "return at once")
	for _, cmd := range []*cobra.Command{list, run} {
		cmd.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	}
	change := func(name, short, done string, do func(context.Context, *jobs.Queue, string) error) *cobra.Command {
		cmd := newCommand(name+" NAME", short)
		cmd.RunE = a.queueCommand(func(ctx context.Context, queue *jobs.Queue, args []string) error {
			return a.printUnless(do(ctx, queue, args[0]), "%s %s.", args[0], done)
		})
		return cmd
	}
	return group("schedule", "Run workflows and tasks at set times", add, list, run,
		change("pause", "Pause a schedule", "is paused", func(ctx context.Context, q *jobs.Queue, name string) error { return q.Pause(ctx, name, true) }),
		change("resume", "Let a paused one go on", "goes on", func(ctx context.Context, q *jobs.Queue, name string) error { return q.Pause(ctx, name, false) }),
		change("accept", "Have a watch start afresh with its page as it now is", "starts afresh at its next look",
			func(ctx context.Context, q *jobs.Queue, name string) error { return q.Accept(ctx, name) }),
		change("rm", "Remove a schedule; its runs stay in the journal", "is removed", func(ctx context.Context, q *jobs.Queue, name string) error { return q.Store.RemoveSchedule(ctx, name) }))
}

func (a *app) listSchedules(ctx context.Context, queue *jobs.Queue, asJSON bool) error {
	schedules, err := queue.Schedules(ctx)
	undelivered, unread := queue.Undelivered(ctx)
	if err := errors.Join(err, unread); err != nil {
		return err
	}
	if asJSON {
		return a.printJSON(map[string]any{"schedules": schedules, "undelivered": undelivered})
	}
	if len(schedules) == 0 {
		a.print("No schedules yet. Add one with `errand schedule add` or `errand watch`.")
		return nil
	}
	rows := [][]string{{"NAME", "WHEN", "NEXT", "LAST RUN", "WHAT"}}
	for _, s := range schedules {
		next, last := "-", "-"
		if s.Paused {
			next = "paused"
		} else if len(s.Next) > 0 {
			next = s.Next[0].Format(timeLayout)
		}
		if len(s.Runs) > 0 {
			last = fmt.Sprint(s.Runs[0].ID, " ", s.Runs[0].Status)
		}
		rows = append(rows, []string{s.Name, s.When.String(), next, last, view.Inline(s.Title, 60)})
	}
	a.printTable(rows)
	for _, n := range undelivered {
		a.print("The notice of run %d is not delivered after %d tries, and is %s: %s", n.Run, n.Tries, map[bool]string{true: "given up", false: "tried again"}[n.GivenUp], n.Error)
	}
	a.remindOfService()
	return nil
}

func (a *app) watchCommand() *cobra.Command {
	var p scheduleFlags
	var spec watch.Spec
	var table, screenshot bool
	cmd := newCommand("watch URL", "Tell me when a page changes; it looks every hour unless told otherwise")
	cmd.RunE = command(func(ctx context.Context, args []string) error {
		spec.URL, spec.Kind, p.Job.Watch = args[0], watch.Text, &spec
		if table {
			spec.Kind = watch.Table
		} else if screenshot {
			spec.Kind = watch.Screenshot
		}
		return a.addSchedule(ctx, &p)
	})
	set := cmd.Flags()
	set.StringVar(&spec.Target, "target", "", "CSS `selector` of the part to watch (default the page, or its main table)")
	set.BoolVar(&table, "table", false, "watch the rows of a table or list, across its pages")
	set.StringVar(&spec.List, "list", "", "`name` or number of that table or list, if the page has several")
	set.BoolVar(&screenshot, "screenshot", false, "watch how it looks")
	set.StringSliceVar(&spec.Key, "key", nil, "`columns` that tell the rows apart (default the first that does)")
	set.StringVar(&spec.When, "when", "", "`rule` over value, previous, text, added, removed and count, which must hold for you to be told")
	set.StringArrayVar(&spec.Ignore, "ignore", nil, "regular `expression` for text whose changes do not count; may be repeated")
	set.StringVar(&p.Job.Workflow, "first", "", "`workflow` to run before each look, such as a sign-in")
	cmd.MarkFlagsMutuallyExclusive("table", "screenshot")
	p.add(set)
	return cmd
}
