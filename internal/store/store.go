// Package store keeps errand's journal in SQLite: every run, prompt, reply, call and result,
// written as it happens.
package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/pressly/goose/v3"
	_ "modernc.org/sqlite" // registers the driver
)

//go:embed migrations/*.sql
var migrations embed.FS

// Store is the database under one home folder. It is safe for concurrent use, by several
// processes too.
type Store struct {
	// Mask, if set before the first run, rewrites every text of a run on its way in.
	Mask func(string) string

	db   *sql.DB
	home string
}

// Open creates or upgrades the database, and closes the runs whose process has died.
func Open(ctx context.Context, home string) (*Store, error) {
	s := &Store{home: home}
	path := filepath.Join(home, "errand.db")
	if err := s.open(ctx, path); err != nil {
		if s.db != nil {
			_ = s.db.Close()
		}
		return nil, fmt.Errorf("cannot open the journal %s: %w", path, err)
	}
	return s, nil
}

func (s *Store) open(ctx context.Context, path string) (err error) {
	if err := os.MkdirAll(filepath.Join(s.home, "locks"), 0o700); err != nil {
		return err
	}
	lock := s.lock("database")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) { // SQLite would make it readable by all
		if err := os.WriteFile(path, nil, 0o600); err != nil {
			return err
		}
	}
	// With a write-ahead log, NORMAL loses nothing when errand dies; only a power cut can cost the last entries.
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: url.Values{
		"_pragma": {"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(NORMAL)", "foreign_keys(1)", "cache_size(-512)", "secure_delete(fast)"},
		"_txlock": {"immediate"},
	}.Encode()}
	if s.db, err = sql.Open("sqlite", address.String()); err != nil {
		return err
	}
	s.db.SetMaxOpenConns(1)
	if err := s.migrate(ctx); err != nil {
		return err
	}
	return s.closeAbandoned(ctx)
}

func (s *Store) migrate(ctx context.Context) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.db, files)
	if err != nil {
		return err
	}
	current, latest, err := provider.GetVersions(ctx)
	if err != nil {
		return err
	}
	if current > latest {
		return fmt.Errorf("a newer errand wrote it (format %d; this one reads %d): upgrade errand", current, latest)
	}
	_, err = provider.Up(ctx)
	return err
}

func (s *Store) lock(name string) *flock.Flock {
	return flock.New(filepath.Join(s.home, "locks", name))
}

// Close closes the database.
func (s *Store) Close() error { return s.db.Close() }
