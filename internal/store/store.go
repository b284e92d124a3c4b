// Package store keeps errand's journal in SQLite or PostgreSQL: every run, prompt, reply, call and
// result, written as it happens, and with them the schedules and batches that runs come from.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
	"github.com/jackc/pgx/v5/pgxpool"
	_ "modernc.org/sqlite" // registers the driver
)

// Store is the database under one home folder, or one that several machines share. It is safe for
// concurrent use, by several processes too.
type Store struct {
	// Mask, if set before the first run, rewrites every text of a run on its way in.
	Mask func(string) string

	*database
	tx       *sql.Tx // nil outside Atomically
	borrowed bool
}

// database is what the copies of a Store share.
type database struct {
	db *sql.DB
	// home holds the locks and the pictures.
	home     string
	pool     *pgxpool.Pool // nil for SQLite
	presence presence
}

// Open creates or upgrades the database of a home folder, and closes the runs whose process has died.
func Open(ctx context.Context, home string) (*Store, error) {
	s := &Store{database: &database{home: home}}
	path := filepath.Join(home, "errand.db")
	if err := s.open(ctx, path); err != nil {
		if s.db != nil {
			_ = s.db.Close()
		}
		return nil, fmt.Errorf("cannot open the journal %s: %w", path, err)
	}
	return s, nil
}

// Connect is Open for the PostgreSQL database at an address, or for the home's own if that is empty.
func Connect(ctx context.Context, home, address string) (*Store, error) {
	if address == "" {
		return Open(ctx, home)
	}
	return openPostgres(ctx, home, address)
}

func (s *Store) open(ctx context.Context, path string) (err error) {
	if err := os.MkdirAll(filepath.Join(s.home, "locks"), 0o700); err != nil {
		return err
	}
	err = s.Exclusively(ctx, func() error {
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) { // SQLite would make it readable by all
			if err := os.WriteFile(path, nil, 0o600); err != nil {
				return err
			}
		}
		// With a write-ahead log, NORMAL loses nothing when errand dies; only a power cut can cost the last entries.
		address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: url.Values{
			"_pragma": {"busy_timeout(10000)", "journal_mode(WAL)", "synchronous(NORMAL)", "foreign_keys(1)", "cache_size(-512)", "secure_delete(1)"},
			"_txlock": {"immediate"},
		}.Encode()}
		if s.db, err = sql.Open("sqlite", address.String()); err != nil {
			return err
		}
		s.db.SetMaxOpenConns(1)
		return s.migrate(ctx)
	})
	if err != nil {
		return err
	}
	return s.Sweep(ctx)
}

// Exclusively runs a change of the schema while no other process does.
func (s *Store) Exclusively(ctx context.Context, change func() error) error {
	if s.Shared() {
		return s.withAdvisoryLock(ctx, change)
	}
	lock := s.lock("database")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

func (s *Store) lock(name string) *flock.Flock {
	return flock.New(filepath.Join(s.home, "locks", name))
}

// Shared is true for PostgreSQL.
func (s *Store) Shared() bool { return s.pool != nil }

// Borrow returns the same database with a Mask of its own, and a Close that does nothing.
func (s *Store) Borrow() *Store { return &Store{database: s.database, borrowed: true} }

// Close closes the database.
func (s *Store) Close() error {
	if s.borrowed {
		return nil
	}
	s.leave()
	err := s.db.Close()
	if s.Shared() {
		s.pool.Close()
	}
	return err
}
