package jobs

import (
	"sync"
	"testing"
	"time"

	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/store"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEachTimeGivesOneRun(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		home, ctx := t.TempDir(), t.Context()
		var queues []*Queue
		for range 3 {
			journal := must(store.Connect(ctx, home, database))
			defer journal.Close()
			queues = append(queues, must(Open(ctx, journal)))
		}
		q := queues[0]
		e := must(engine.Open(ctx, engine.Options{Home: home, Store: q.Store}))
		defer e.Close()
		var first time.Time
		for _, missed := range []string{"run", "skip"} {
			first = must(q.Add(ctx, e, Schedule{Name: missed, Job: Job{Task: "Look"}, When: When{Every: "1h", At: "2099-01-01 00:00", Missed: missed}})).Next[0]
		}
		tick := func(what string, after time.Duration, made, skipping int) {
			t.Helper()
			var racing sync.WaitGroup
			for _, q := range queues {
				racing.Go(func() { must(0, q.FireDue(ctx, first.Add(after))) })
			}
			racing.Wait()
			if all := must(q.Schedules(ctx)); len(all[0].Runs) != made || len(all[1].Runs) != skipping {
				t.Fatalf("%s: %d and %d runs, want %d and %d", what, len(all[0].Runs), len(all[1].Runs), made, skipping)
			}
		}
		endAll := func() {
			for _, run := range must(q.Store.FindRuns(ctx, store.RunFilter{Status: store.Queued})) {
				must(0, q.Cancel(ctx, run.ID))
			}
		}
		tick("too early", -time.Second, 0, 0)
		tick("on time", time.Second, 1, 1)
		tick("while those have not ended", time.Hour, 1, 1)
		if _, err := q.RunNow(ctx, "run"); err == nil {
			t.Error("two runs overlap")
		}
		endAll()
		tick("after a long sleep", 50*time.Hour+30*time.Minute, 2, 1)
		endAll()
		tick("the clock is set back", 50*time.Hour, 2, 1)
		tick("waking just at a time", 90*time.Hour+time.Second, 3, 2)
		endAll()
		must(0, q.Pause(ctx, "run", true))
		tick("paused", 91*time.Hour, 3, 3)
	})
}
