package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"time"
)

// either returns the value for this kind of database.
func either[T any](s *Store, sqlite, postgres T) T {
	if s.Shared() {
		return postgres
	}
	return sqlite
}

func now() int64 { return time.Now().UnixMilli() }

// ErrUnwritable is the store's own failure, such as a full disk.
var ErrUnwritable = errors.New("cannot write the journal")

func unwritable(err error) error {
	if err != nil {
		return fmt.Errorf("%w: %w", ErrUnwritable, err)
	}
	return nil
}

type querier interface {
	ExecContext(context.Context, string, ...any) (sql.Result, error)
	QueryContext(context.Context, string, ...any) (*sql.Rows, error)
}

func (s *Store) prepare(statement string, args []any) (querier, string, []any) {
	if s.Shared() {
		statement, args = forPostgres(statement, args)
	}
	if s.tx != nil {
		return s.tx, statement, args
	}
	return s.db, statement, args
}

// exec writes even when its context has ended, and reports whether any row changed.
func (s *Store) exec(ctx context.Context, statement string, args ...any) (changed bool, err error) {
	db, statement, args := s.prepare(statement, args)
	err = s.withRetry(ctx, func() error {
		result, err := db.ExecContext(context.WithoutCancel(ctx), statement, args...)
		if err == nil {
			rows, _ := result.RowsAffected() // both drivers know
			changed = rows > 0
		}
		return err
	})
	return changed, unwritable(err)
}

// write is exec for a statement whose count of rows does not matter.
func (s *Store) write(ctx context.Context, statement string, args ...any) error {
	_, err := s.exec(ctx, statement, args...)
	return err
}

// insert is exec for a statement that returns the new row's number. That is zero if it made none.
func (s *Store) insert(ctx context.Context, statement string, args ...any) (int64, error) {
	id, err := first(column[int64](context.WithoutCancel(ctx), s, statement+` RETURNING id`, args...))
	return id, unwritable(err)
}

func query[T any](ctx context.Context, s *Store, statement string, columns func(*T) []any, args ...any) (all []T, err error) {
	db, statement, args := s.prepare(statement, args)
	err = s.withRetry(ctx, func() error {
		rows, err := db.QueryContext(ctx, statement, args...)
		if err != nil {
			return err
		}
		defer rows.Close()
		for all = []T{}; rows.Next(); {
			var one T
			if err := rows.Scan(columns(&one)...); err != nil {
				return err
			}
			all = append(all, one)
		}
		return rows.Err()
	})
	return all, err
}

func column[T any](ctx context.Context, s *Store, statement string, args ...any) ([]T, error) {
	return query(ctx, s, statement, func(value *T) []any { return []any{value} }, args...)
}

// first is the first row of a query, or the zero value.
func first[T any](rows []T, err error) (row T, _ error) {
	if len(rows) > 0 {
		row = rows[0]
	}
	return row, err
}

// required is first for a row that must be there, and fails with missing if it is not.
func required[T any](rows []T, err, missing error) (T, error) {
	if err == nil && len(rows) == 0 {
		err = missing
	}
	return first(rows, err)
}

// Atomically makes all the changes or none. change must use only the Store that it is given, and may be called again.
func (s *Store) Atomically(ctx context.Context, change func(*Store) error) error {
	if s.tx != nil {
		return change(s)
	}
	return s.withRetry(ctx, func() error {
		tx, err := s.db.BeginTx(context.WithoutCancel(ctx), nil)
		if err != nil {
			return unwritable(err)
		}
		defer tx.Rollback() //nolint:errcheck // it does nothing after Commit
		if err := change(&Store{Mask: s.Mask, database: s.database, tx: tx}); err != nil {
			return err
		}
		return unwritable(tx.Commit())
	})
}

// jsonColumn scans a column that holds JSON, or nothing.
type jsonColumn struct{ into any }

func (e jsonColumn) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		return json.Unmarshal([]byte(text), e.into)
	}
	return nil
}

// timeColumn scans a time. NULL is the zero time.
type timeColumn struct{ *time.Time }

func (i timeColumn) Scan(value any) error {
	switch value := value.(type) {
	case nil:
	case int64:
		*i.Time = time.UnixMilli(value)
	default:
		return fmt.Errorf("%v is not a time", value)
	}
	return nil
}

func millisecondsOrNull(t time.Time) sql.NullInt64 {
	return sql.NullInt64{Int64: t.UnixMilli(), Valid: !t.IsZero()}
}
