package store

import (
	"errors"
	"fmt"
	"testing"

	"errand/internal/rig"
)

func TestTheOldestGoFirstButNotThoseInDoubt(t *testing.T) { rig.EachDatabase(t, testPruning) }

func testPruning(t *testing.T, database string) {
	s := mustConnect(t, t.TempDir(), database)
	for i, state := range []string{"", `{"doubt": {"summary": "pay\u0000"}}`, `{"row": 0}`, "running", "", ""} {
		run, err := s.StartRun(t.Context(), "run", "task", "")
		if err != nil {
			t.Fatal(err)
		}
		_, save := run.NewPicture()
		if err = save(make([]byte, 10_000)); state != "running" {
			err = errors.Join(err, run.Checkpoint(t.Context(), state, false), run.Finish(t.Context(), "failed", "", ""))
		}
		if err != nil {
			t.Fatal(i, err)
		}
	}
	err := s.PruneIfDue(t.Context(), Retention{Bytes: 25_000})
	runs, _ := s.Runs(t.Context(), 10)
	var left []int64
	for _, run := range runs {
		left = append(left, run.ID)
	}
	if err != nil || fmt.Sprint(left) != "[6 5 4 2]" {
		t.Errorf("left: %v, %v", left, err)
	}
}
