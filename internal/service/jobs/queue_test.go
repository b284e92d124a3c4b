package jobs

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/riverqueue/river"

	"errand/internal/rig"
	"errand/internal/store"
)

func TestANewerQueueIsRefused(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		journal := must(store.Connect(t.Context(), t.TempDir(), database))
		defer journal.Close()
		must(Open(t.Context(), journal))
		must(0, journal.Driver().GetExecutor().Exec(t.Context(), `INSERT INTO river_migration (line, version) VALUES ('main', 999)`))
		_, err := Open(t.Context(), journal)
		rig.Contains(t, fmt.Sprint(err), "format 999", "upgrade errand")
	})
}

func TestAPanicIsLoggedAndItsJobComesAgain(t *testing.T) {
	logged := ""
	w := &Worker{active: map[int64]*activity{}, Log: func(text string) { logged = text }}
	err := w.track(t.Context(), 1, 1, func(context.Context, *activity) error { panic("out of range") })
	if rig.Contains(t, logged, "out of range", "queue_test.go"); !errors.As(err, new(*river.JobSnoozeError)) {
		t.Errorf("got %v", err)
	}
}
