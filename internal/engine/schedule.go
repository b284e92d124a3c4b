package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/plan/choice"
	"errand/internal/plan/intent"
	"errand/internal/plan/timing"
	"errand/internal/workflow"
	"errand/model"
	"errand/tool"
)

// ScheduleDoor is that of the runs of schedules, which cannot set further ones.
const ScheduleDoor = "schedule"

// Appointment is a task that a model wants done later.
type Appointment struct {
	Task  string `json:"task" jsonschema:"What to do each time, with no word of when"`
	Every string `json:"every,omitempty" jsonschema:"An interval such as 30m, 2h or 7d"`
	Daily string `json:"daily,omitempty" jsonschema:"A time of each day, such as 08:30"`
	In    string `json:"in,omitempty" jsonschema:"Once, after a delay such as 45m"`
	At    string `json:"at,omitempty" jsonschema:"Once, at a time such as 2030-12-31 17:45" tool:"advanced"`
	Cron  string `json:"cron,omitempty" jsonschema:"Five fields, such as 0 9 * * mon" tool:"advanced"`
	Zone  string `json:"zone,omitempty" jsonschema:"Such as Asia/Shanghai" tool:"advanced"`
	URL   string `json:"url,omitempty" jsonschema:"Where to start; by default this page" tool:"advanced,url"`
}

func (s *Session) scheduleTool() *tool.Tool {
	return tool.New(tool.Spec{
		Name: "errand_schedule", Family: "chores", Effect: tool.Read,
		Description: "Have a task done later, or again and again.\nGive one of every, daily, in, at and cron. The person is asked.",
	}, func(ctx context.Context, a Appointment) (tool.Result, error) {
		if a.URL == "" && strings.HasPrefix(s.URL(), "http") {
			a.URL = s.URL()
		}
		told, err := s.engine.options.Schedule(ctx, s.engine, a, func(first time.Time) error {
			return tool.Permit(ctx, s.scheduling.intentOf(a, first))
		})
		if err == nil {
			s.scheduling.told = told
		}
		return tool.Result{Text: told}, err
	})
}

// scheduling is the state of a task that is for later.
type scheduling struct {
	// words say when, if code has read that.
	words string
	// isByAgent is true while the agent is to propose the schedule, and may do nothing else.
	isByAgent bool
	// told is empty until a schedule is made.
	told string
}

// intentOf is what the person is asked. A page that could set a schedule would have its words taken for the person's from
// then on, so no flag allows it.
func (c scheduling) intentOf(a Appointment, first time.Time) tool.Intent {
	details := []tool.Detail{{Label: "When", Text: c.words}}
	if c.words == "" {
		details = []tool.Detail{
			{Label: "Every", Text: a.Every}, {Label: "Daily at", Text: a.Daily}, {Label: "In", Text: a.In},
			{Label: "At", Text: a.At}, {Label: "Cron", Text: a.Cron}, {Label: "Zone", Text: a.Zone},
		}
	}
	details = slices.Concat([]tool.Detail{{Label: "Task", Text: a.Task}, {Label: "Start at", Text: a.URL}}, details)
	details = append(details, tool.Detail{Label: "First run", Text: first.Format(TimeInWords)})
	return tool.Intent{
		Effect: tool.Script, Summary: "schedule a task", Caution: "it will run with nobody watching",
		Details: slices.DeleteFunc(details, func(d tool.Detail) bool { return d.Text == "" }),
	}
}

// TimeInWords is the layout in which a person is told when a schedule runs.
const TimeInWords = "Mon 2006-01-02 15:04 MST"

const (
	scheduleHint = "Nothing was done. Begin the request with the time, as in “Every day at 8, …”, or use `errand schedule add`"
	valueHint    = "If the time is only a value, put it in quotation marks"
)

// scheduleIfAsked reports whether a task is for later. It is then scheduled, or fails: it is never done now instead.
func (s *Session) scheduleIfAsked(ctx context.Context, task Task, report *Report) (isForLater bool, err error) {
	if _, wasDoneAtOnce := s.memoryFor(ctx, task).Labels[task.Request]; wasDoneAtOnce && timing.Recurrence(task.Request) == "" {
		return false, nil
	}
	schedule, err := timing.Split(ctx, intent.NewAdviser(s.skills.Host, map[string]choice.Answer{}), task.Request)
	if schedule == nil && err == nil {
		return false, nil
	}
	defer func() { s.scheduling = scheduling{} }()
	switch {
	case s.planner == nil && err == nil:
		return true, fmt.Errorf("“%s” asks for a schedule, which cannot be made here. Nothing was done. Use `errand schedule add`. %s",
			schedule.Said, valueHint)
	case s.planner != nil && s.leavesToAgent(ctx, task, schedule, err):
		err = s.scheduleByAgent(ctx, task, report)
	case errors.Is(err, timing.ErrUnclear):
		return true, fmt.Errorf("%w. %s. %s", err, scheduleHint, valueHint)
	case err == nil:
		err = s.schedule(ctx, task, schedule, report)
	}
	report.Verified = err == nil
	return true, err
}

// leavesToAgent is true where the agent may know more than code: it has the conversation, and a capable one can write any cron line.
func (s *Session) leavesToAgent(ctx context.Context, task Task, schedule *timing.Schedule, err error) bool {
	switch {
	case err == nil:
		return task.Selection != "" || s.talking && schedule.LeansOnEarlier()
	case errors.Is(err, timing.ErrNoAnswer):
		return timing.Recurrence(task.Request) != "" && !errors.Is(err, model.ErrUnavailable)
	}
	s.replaying = true
	defer func() { s.replaying = false }()
	info, err := s.model.Load(ctx)
	return err == nil && info.NativeCalls
}

func (s *Session) schedule(ctx context.Context, task Task, schedule *timing.Schedule, report *Report) error {
	if task.Save != "" {
		return errors.New("a task for later cannot be saved yet. Nothing was done. Save it without its time, then use `errand schedule add`")
	}
	a, times := Appointment{Task: schedule.Task, URL: tool.CompleteURL(task.URL)}, schedule.Times
	switch {
	case times.Interval > 0:
		a.Every = fmt.Sprintf("%.0fm", times.Interval.Minutes())
	case times.Delay > 0:
		a.In = times.Delay.String()
	case times.Repeats:
		a.Cron = times.Cron()
	default:
		a.At = times.Moment(time.Now()).Format("2006-01-02 15:04")
	}
	s.scheduling.words = times.String()
	plan := fmt.Sprintf("“%s”, %s", schedule.Task, times)
	s.note("the schedule: %s", plan)
	report.Steps++
	if _, err := s.Registry.Run(ctx, tool.Call{Name: s.planner.Name, Args: []byte(workflow.Inline(a))}); err != nil {
		return fmt.Errorf("%s is not scheduled, and was not done: %w", plan, err)
	}
	report.Answer = plan + ". " + s.scheduling.told
	return nil
}

func (s *Session) scheduleByAgent(ctx context.Context, task Task, report *Report) error {
	s.scheduling.isByAgent = true
	var err error
	if !s.engine.options.NoBrowser {
		err = s.openPage(ctx, task.URL)
	}
	if err == nil {
		err = s.delegate(ctx, task.Request, nil, report)
	}
	if s.scheduling.told == "" {
		report.Answer = ""
		return cmp.Or(err, errors.New("no schedule was made. "+scheduleHint))
	}
	report.Answer = strings.TrimSpace(report.Answer + "\n" + s.scheduling.told)
	return err
}
