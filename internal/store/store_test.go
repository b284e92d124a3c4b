package store

import (
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/pressly/goose/v3"

	"errand/tool"
)

func mustOpen(t *testing.T, home string) *Store { return mustConnect(t, home, "") }

func mustConnect(t testing.TB, home, database string) *Store {
	t.Helper()
	s, err := Connect(t.Context(), home, database)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func TestARunIsReadableAsItHappensAndClosedIfAbandoned(t *testing.T) {
	home := filepath.Join(t.TempDir(), "家 with ?odd#signs%")
	const task = "'); DROP TABLE runs; -- 买牛奶"
	run, err := mustOpen(t, home).StartRun(t.Context(), "run", task, "")
	if err == nil {
		_, err = run.Begin(t.Context(), tool.Call{Name: "click", Args: []byte("{}")})
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"running", "failed"} {
		summary, entries, err := mustOpen(t, home).Show(t.Context(), run.ID)
		if err != nil || summary.Status != want || summary.Task != task || len(entries) != 1 || entries[0].Finished {
			t.Errorf("got %+v, %+v, %v; want it %s", summary, entries, err, want)
		}
		release(run.store.presence.alive) // as the system does when a process dies
	}
	if info, err := os.Stat(filepath.Join(home, "errand.db")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the journal is open to others: %v", err)
	}
}

func TestAJournalThatCannotBeReadIsLeftAlone(t *testing.T) {
	newer, spoilt := t.TempDir(), t.TempDir()
	if _, err := mustOpen(t, newer).db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (9999, 1)`); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(t.Context(), newer); err == nil || !strings.Contains(err.Error(), "upgrade errand") {
		t.Errorf("got %v", err)
	}
	path, junk := filepath.Join(spoilt, "errand.db"), strings.Repeat("not a database\n", 100)
	if err := os.WriteFile(path, []byte(junk), 0o600); err != nil {
		t.Fatal(err)
	}
	_, err := Open(t.Context(), spoilt)
	if after, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), path) || string(after) != junk {
		t.Errorf("got %v", err)
	}
}

func TestAJournalOfTheFirstFormatOpensWhole(t *testing.T) {
	home := t.TempDir()
	db, err := sql.Open("sqlite", filepath.Join(home, "errand.db"))
	if err != nil {
		t.Fatal(err)
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, db, os.DirFS("migrations"))
	if err == nil {
		_, err = provider.UpTo(t.Context(), 1)
	}
	if err == nil {
		_, err = db.Exec(`INSERT INTO runs (door, task, url, status, started, ended) VALUES ('run', '买牛奶', '', 'done', 1, 2);
			INSERT INTO entries (run, kind, name, input, output, started, ended) VALUES (1, 'tool', 'click', '{}', 'Clicked', 1, 2)`)
	}
	if err = errors.Join(err, db.Close()); err != nil {
		t.Fatal(err)
	}
	if run, entries, err := mustOpen(t, home).Show(t.Context(), 1); err != nil || run.Task != "买牛奶" || len(entries) != 1 || entries[0].Output != "Clicked" {
		t.Errorf("got %+v, %+v, %v", run, entries, err)
	}
}
