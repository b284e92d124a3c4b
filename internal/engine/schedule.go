package engine

import (
	"context"
	"strings"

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
		// A page that could set a schedule would have its words taken for the person's from then on, so no flag allows it.
		intent := tool.Intent{Effect: tool.Script, Summary: "schedule a task", Caution: "it will run with nobody watching"}
		for _, detail := range [][2]string{{"Task", a.Task}, {"Start at", a.URL}, {"Every", a.Every}, {"Daily at", a.Daily}, {"In", a.In}, {"At", a.At}, {"Cron", a.Cron}, {"Zone", a.Zone}} {
			if detail[1] != "" {
				intent.Details = append(intent.Details, tool.Detail{Label: detail[0], Text: detail[1]})
			}
		}
		told, err := s.engine.options.Schedule(ctx, s.engine, a, func() error { return tool.Permit(ctx, intent) })
		return tool.Result{Text: told}, err
	})
}
