package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"errand/internal/rig"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestARunIsOneProcesssAtATime(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		home, ctx := t.TempDir(), t.Context()
		a, b := mustConnect(t, home, database), mustConnect(t, home, database)
		id := must(a.Enqueue(ctx, Order{Task: "what? $1 \x00 \xff 李", Job: "{}"}))
		var runs [2]*Run
		var racing sync.WaitGroup
		for i, s := range []*Store{a, b} {
			racing.Go(func() { runs[i] = must(s.Claim(ctx, id, 0)) })
		}
		if racing.Wait(); runs[0] == nil {
			a, b, runs = b, a, [2]*Run{runs[1], nil}
		}
		if runs[0] == nil || runs[1] != nil {
			t.Fatalf("the claims gave %v", runs)
		}
		must(b.exec(ctx, `DELETE FROM processes WHERE name = ?`, must(a.Self(ctx)))) // as when it has been silent for too long
		if err := b.Sweep(ctx); err != nil {
			t.Fatal(err)
		}
		heir := must(b.Claim(ctx, id, 1))
		for _, err := range []error{runs[0].Checkpoint(ctx, "{}", true), runs[0].Finish(ctx, "failed", "", "")} {
			if !errors.Is(err, ErrLost) {
				t.Errorf("the process that lost the run could write to it: %v", err)
			}
		}
		if err := heir.Finish(ctx, "done", "", ""); err != nil {
			t.Fatal(err)
		}
		rig.Contains(t, fmt.Sprint(must(a.Runs(ctx, 1))), "what? $1", "李", "done")
	})
}

func TestAnotherMachineReadsTheFiles(t *testing.T) {
	t.Parallel()
	server, home, ctx := rig.NewPostgres(t), t.TempDir(), t.Context()
	here, there := mustConnect(t, home, server.URL), mustConnect(t, t.TempDir(), server.URL)
	run, path := must(here.StartRun(ctx, "run", "", "")), filepath.Join(home, "表.csv")
	picture, save := run.NewPicture()
	if err := errors.Join(os.WriteFile(path, []byte("a\x00b"), 0o600), run.AddFiles(ctx, []string{path}), save([]byte("JPEG")), os.Remove(path),
		os.Chtimes(filepath.Dir(picture), time.Time{}, time.Now().Add(-2*copyAge)), here.PruneIfDue(ctx, Retention{})); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(picture); err == nil {
		t.Error("the machine keeps its old copy")
	}
	server.Stop()
	var read atomic.Value
	go func() { // a statement waits for the server to come back
		files, err := there.Files(ctx, Page{})
		read.Store(fmt.Sprint(files, err))
	}()
	server.Start()
	rig.Eventually(t, "the list", func() bool { return read.Load() != nil })
	rig.Contains(t, read.Load().(string), "表.csv", "<nil>", "!1.jpg")
	if _, content, err := there.ReadFile(ctx, must(there.FilesOf(ctx, run.ID))[0].ID); string(content) != "a\x00b" || string(must(there.Picture(ctx, run.ID, "1.jpg"))) != "JPEG" {
		t.Errorf("got %q, %v", content, err)
	}
}
