package engine_test

import (
	"context"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/rig"
	"errand/internal/service/jobs"
)

func TestARequestForLaterIsScheduledAndNeverDoneNow(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": shoppingList})
	task := engine.Task{Request: "Every day at 8, add tea to the list", URL: site.URL}

	without := newDesk(t)
	without.failed(without.session.Run(t.Context(), task), "cannot be made here", "Nothing was done")

	d := newDesk(t, func(o *engine.Options) { o.Schedule = jobs.Appoint })
	if report := d.failed(d.session.Run(t.Context(), task), "is not scheduled, and was not done"); report.Status != agent.NeedsHuman {
		t.Errorf("with nobody to ask: %+v", report)
	}
	var asked string
	d.session = d.NewSession(engine.SessionOptions{Ask: func(_ context.Context, q guard.Question) (guard.Reply, error) {
		asked = q.String()
		return guard.Reply{Answer: guard.Once}, nil
	}})
	d.failed(d.session.Run(t.Context(), engine.Task{Request: "Twice a day, add tea"}), "cannot read “Twice a day”", "Nothing was done")
	rig.Contains(t, d.done(d.session.Run(t.Context(), task), 0).Answer, "every day at 08:00", "It is scheduled as add-tea")
	rig.Contains(t, asked, "Task: add tea to the list", "When: every day at 08:00", "First run:", "!Cron")
	kept, err := d.Store().Schedules(t.Context())
	if err != nil || len(kept) != 1 {
		t.Fatal(kept, err)
	}
	rig.Contains(t, kept[0].Definition, `"add tea to the list"`, "0 8 * * *", site.URL)
	d.reported(site)

	d.script.Advice = map[string]string{"When:": "now"}
	report := d.done(d.ask("Add yoga every day to the list", site.URL, addsItem("yoga every day")...), 4)
	rig.Contains(t, report.Answer, "done once", "“every day” was not taken for a schedule")
}
