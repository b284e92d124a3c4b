package store

import (
	"context"
	"database/sql/driver"
	"errors"
	"fmt"
	"io"
	"net"
	"path/filepath"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/jackc/pgx/v5/stdlib"
)

const (
	connectTimeout = 10 * time.Second
	connections    = 8
	// outage is how long a statement waits for a server that has gone, as it does for a restart.
	outage      = time.Minute
	outagePause = 250 * time.Millisecond
	// schemaLock is the number of the advisory lock: "errand" in ASCII.
	schemaLock = 0x657272616e64
)

func openPostgres(ctx context.Context, home, address string) (*Store, error) {
	config, err := pgxpool.ParseConfig(address)
	if err != nil || !strings.HasPrefix(address, "postgres://") && !strings.HasPrefix(address, "postgresql://") {
		return nil, errors.New("--database is an address such as postgres://USER:PASSWORD@HOST/NAME; without it errand uses SQLite")
	}
	where := config.ConnConfig
	if config.MaxConns = max(config.MaxConns, connections); where.ConnectTimeout == 0 {
		where.ConnectTimeout = connectTimeout
	}
	pool, err := pgxpool.NewWithConfig(context.WithoutCancel(ctx), config)
	if err != nil {
		return nil, err
	}
	// Its runs have the same numbers as those of the home's own journal, so their pictures go elsewhere.
	s := &Store{database: &database{db: stdlib.OpenDBFromPool(pool), home: filepath.Join(home, "shared"), pool: pool}}
	if err := s.Exclusively(ctx, func() error { return s.migrate(ctx) }); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot open the database %s on %s: %w", where.Database, where.Host, err), s.Close())
	}
	return s, nil
}

func (s *Store) withAdvisoryLock(ctx context.Context, change func() error) error {
	tx, err := s.pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(context.WithoutCancel(ctx)) //nolint:errcheck // it only frees the lock
	if _, err := tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1)`, int64(schemaLock)); err != nil {
		return err
	}
	return change()
}

// isTransient is true for an error that a retry of the same statement may not get.
func isTransient(err error) bool {
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		// The classes are a lost connection, a deadlock, and a server that is stopping or starting.
		return strings.HasPrefix(refusal.Code, "08") || strings.HasPrefix(refusal.Code, "40") || strings.HasPrefix(refusal.Code, "57P")
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, driver.ErrBadConn) || pgconn.SafeToRetry(err)
}

// withRetry tries again while PostgreSQL is away. A try whose answer was lost may have taken effect.
func (s *Store) withRetry(ctx context.Context, try func() error) error {
	for since := time.Now(); ; time.Sleep(outagePause) {
		if err := try(); err == nil || !s.Shared() || s.tx != nil || !isTransient(err) || ctx.Err() != nil || time.Since(since) > outage {
			return err
		}
	}
}

// forPostgres numbers a statement's parameters, and takes out of its texts what PostgreSQL cannot hold.
func forPostgres(statement string, args []any) (string, []any) {
	clean := make([]any, len(args))
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			arg = strings.ReplaceAll(strings.ToValidUTF8(text, "\ufffd"), "\x00", "\ufffd")
		}
		statement, clean[i] = strings.Replace(statement, "?", fmt.Sprint("$", i+1), 1), arg
	}
	return statement, clean
}
