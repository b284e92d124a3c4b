package store

import (
	"errors"
	"sync"
	"testing"

	"errand/internal/rig"
)

func TestAJobOfRowsIsOneRunsAtATime(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		home, ctx := t.TempDir(), t.Context()
		var runs [2]*Run
		var holders [2]int64
		for i := range runs {
			runs[i] = must(mustConnect(t, home, database).StartRun(ctx, "test", "rows", ""))
		}
		var racing sync.WaitGroup
		for i, run := range runs {
			racing.Go(func() { holders[i] = must(run.TakeJob(ctx, "job")) })
		}
		if racing.Wait(); holders[0] != holders[1] {
			t.Fatalf("the job went to both runs: %v", holders)
		}
		winner, loser := runs[0], runs[1]
		if winner.ID != holders[0] {
			winner, loser = loser, winner
		}
		row := RowRecord{Workflow: "w", Job: "job", Key: "a", Outcome: "unknown", Details: `{"label":"李"}`, Run: winner.ID}
		other := RowRecord{Workflow: "w", Job: "job", Key: "b", Outcome: "failed", Gone: true}
		err := errors.Join(winner.KeepRows(ctx, true, row, other), winner.Finish(ctx, "failed", "", ""))
		if holder := must(loser.TakeJob(ctx, "job")); err != nil || holder != loser.ID {
			t.Fatalf("run %d has the job after its end: %v", holder, err)
		}
		if err := winner.KeepRows(ctx, false, row); !errors.Is(err, ErrLost) {
			t.Errorf("a run that has ended wrote a row: %v", err)
		}
		row.Outcome, other.Outcome = "done", ""
		err = loser.KeepRows(ctx, false, row, other)
		kept := must(loser.store.RowRecords(ctx, "w"))
		if err != nil || len(kept) != 1 || kept[0].Outcome != "done" || kept[0].Details != row.Details {
			t.Errorf("got %+v, %v", kept, err)
		}
	})
}
