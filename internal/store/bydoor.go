package store

import "context"

// RunsThrough lists the runs that came in through a door after another run, the newest first.
func (s *Store) RunsThrough(ctx context.Context, door string, after int64) ([]Summary, error) {
	return s.summaries(ctx, `door = ? AND id > ?`, door, after)
}
