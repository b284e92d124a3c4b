package store

import (
	"context"
	"fmt"
	"time"
)

// Schedule is a schedule as it is stored. Next is zero when it has no time left.
type Schedule struct {
	Name, Definition string
	Next             time.Time
	Paused           bool
	// Busy is true while one of its runs has not ended.
	Busy bool
	// Sealed is true if the definition holds a password, and is stored encrypted.
	Sealed bool
}

func (s *Store) schedules(ctx context.Context, rest string, args ...any) ([]Schedule, error) {
	return query(ctx, s, `SELECT name, definition, next, paused, name IN (SELECT schedule FROM runs WHERE status IN ('queued', 'running')) FROM schedules `+rest,
		func(c *Schedule) []any {
			return []any{&c.Name, sealedColumn{s, &c.Definition, &c.Sealed}, timeColumn{&c.Next}, &c.Paused, &c.Busy}
		}, args...)
}

// Schedules lists them all, by name.
func (s *Store) Schedules(ctx context.Context) ([]Schedule, error) {
	return s.schedules(ctx, `ORDER BY name`)
}

// Due lists those whose time has come.
func (s *Store) Due(ctx context.Context, at time.Time) ([]Schedule, error) {
	return s.schedules(ctx, `WHERE next <= ? AND NOT paused ORDER BY next`, at.UnixMilli())
}

func scheduleFound(name string, found bool, err error) error {
	if err == nil && !found {
		return fmt.Errorf("%w schedule: %s", ErrNotFound, name)
	}
	return err
}

// HoldSchedule returns a schedule, which nobody else changes until the end of Atomically.
func (s *Store) HoldSchedule(ctx context.Context, name string) (Schedule, error) {
	found, err := s.exec(ctx, `UPDATE schedules SET name = name WHERE name = ?`, name)
	if err = scheduleFound(name, found, err); err != nil {
		return Schedule{}, err
	}
	return first(s.schedules(ctx, `WHERE name = ?`, name))
}

// AddSchedule reports whether the name was free.
func (s *Store) AddSchedule(ctx context.Context, c Schedule) (bool, error) {
	definition, err := s.sealIfNeeded(s.mask(c.Definition))
	if err != nil {
		return false, err
	}
	return s.exec(ctx, `INSERT INTO schedules (name, definition, next) VALUES (?, ?, ?) ON CONFLICT DO NOTHING`, c.Name, definition, millisecondsOrNull(c.Next))
}

// MoveSchedule stores its next time, and whether it is paused.
func (s *Store) MoveSchedule(ctx context.Context, c Schedule) error {
	return s.write(ctx, `UPDATE schedules SET next = ?, paused = ? WHERE name = ?`, millisecondsOrNull(c.Next), c.Paused, c.Name)
}

// RemoveSchedule leaves its runs in the journal, but not for a later schedule of that name.
func (s *Store) RemoveSchedule(ctx context.Context, name string) error {
	return s.Atomically(ctx, func(tx *Store) error {
		found, err := tx.exec(ctx, `DELETE FROM schedules WHERE name = ?`, name)
		if found {
			err = tx.write(ctx, `UPDATE runs SET schedule = '' WHERE schedule = ? AND schedule != ''`, name)
		}
		return scheduleFound(name, found, err)
	})
}

// Seen is what a schedule's last run found. It is empty before the first.
func (s *Store) Seen(ctx context.Context, name string) (string, error) {
	return first(column[string](ctx, s, `SELECT seen FROM schedules WHERE name = ?`, name))
}

// SetSeen stores what Seen returns.
func (s *Store) SetSeen(ctx context.Context, name, seen string) error {
	return s.write(ctx, `UPDATE schedules SET seen = ? WHERE name = ?`, seen, name)
}

// ReplaceSchedule stores its definition and its next time. One that was sealed stays so.
func (s *Store) ReplaceSchedule(ctx context.Context, c Schedule) error {
	seal := s.sealIfNeeded
	if c.Sealed {
		seal = s.seal
	}
	definition, err := seal(s.mask(c.Definition))
	if err != nil {
		return err
	}
	return s.write(ctx, `UPDATE schedules SET definition = ?, next = ? WHERE name = ?`, definition, millisecondsOrNull(c.Next), c.Name)
}
