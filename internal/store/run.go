package store

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"errand/internal/outfile"
	"errand/model"
)

// Run is a run that is being written. It takes one caller at a time. Its methods write even
// when their context has ended: a cancelled run must be recorded too.
type Run struct {
	ID int64

	store *Store
	// alive is held while the run lasts. The system frees it if errand dies, which is how
	// the next process knows.
	alive    *flock.Flock
	pictures int
	prompt   []model.Message // the last one, which the next is stored as a change to
}

func now() int64 { return time.Now().UnixMilli() }

func unwritable(err error) error {
	if err != nil {
		return fmt.Errorf("cannot write the journal: %w", err)
	}
	return nil
}

func (s *Store) exec(ctx context.Context, query string, args ...any) (sql.Result, error) {
	result, err := s.db.ExecContext(context.WithoutCancel(ctx), query, args...)
	return result, unwritable(err)
}

func (s *Store) mask(text string) string {
	if s.Mask == nil {
		return text
	}
	return s.Mask(text)
}

func (s *Store) runLock(id int64) *flock.Flock { return s.lock(fmt.Sprint("run-", id)) }

// StartRun records a new run. door says how it came in, such as "run" or "chat".
func (s *Store) StartRun(ctx context.Context, door, task, url string) (*Run, error) {
	tx, err := s.db.BeginTx(context.WithoutCancel(ctx), nil)
	if err != nil {
		return nil, unwritable(err)
	}
	defer tx.Rollback() //nolint:errcheck // it does nothing after Commit
	run := &Run{store: s}
	if err := tx.QueryRow(`INSERT INTO runs (door, task, url, started) VALUES (?, ?, ?, ?) RETURNING id`, door, s.mask(task), s.mask(url), now()).Scan(&run.ID); err != nil {
		return nil, unwritable(err)
	}
	run.alive = s.runLock(run.ID) // before the commit, so that no one sees the run without it
	if err := run.alive.Lock(); err != nil {
		return nil, unwritable(err)
	}
	if err := tx.Commit(); err != nil {
		release(run.alive)
		return nil, unwritable(err)
	}
	return run, nil
}

func release(lock *flock.Flock) {
	_ = lock.Close()
	_ = os.Remove(lock.Path())
}

const (
	picturesFolder = "screenshots"
	// maxPictures bounds those of one run's calls.
	maxPictures = 500
)

// HasRoomForPicture is false once the run has all that it may.
func (r *Run) HasRoomForPicture() bool { return r.pictures < maxPictures }

// NewPicture returns the path for a JPEG of a call, and the function that writes it, on any goroutine.
func (r *Run) NewPicture() (path string, save func([]byte) error) {
	r.pictures++
	path = filepath.Join(r.store.pictures(r.ID)[0], fmt.Sprint(r.pictures, ".jpg"))
	return path, func(picture []byte) error { return outfile.Write(path, picture) }
}

// SaveScreenshot keeps a PNG picture of the page on which the run failed, and returns its path.
func (r *Run) SaveScreenshot(ctx context.Context, picture []byte) (string, error) {
	name := fmt.Sprintf("%s/run-%d.png", picturesFolder, r.ID)
	path := filepath.Join(r.store.home, name)
	if err := outfile.Write(path, picture); err != nil {
		return "", err
	}
	_, err := r.store.exec(ctx, `UPDATE runs SET screenshot = ? WHERE id = ?`, name, r.ID)
	return path, err
}

// Finish records how the run ended.
func (r *Run) Finish(ctx context.Context, status, answer, failure string) error {
	defer release(r.alive)
	_, err := r.store.exec(ctx, `UPDATE runs SET status = ?, answer = ?, error = ?, ended = ? WHERE id = ?`, status, r.store.mask(answer), r.store.mask(failure), now(), r.ID)
	return err
}

// closeAbandoned marks as failed the runs whose process died without finishing them.
func (s *Store) closeAbandoned(ctx context.Context) error {
	ids, err := query(ctx, s, `SELECT id FROM runs WHERE status = 'running'`, func(id *int64) []any { return []any{id} })
	for _, id := range ids {
		lock := s.runLock(id)
		if free, _ := lock.TryLock(); free && err == nil {
			_, err = s.exec(ctx, `UPDATE runs SET status = 'failed', error = 'errand was stopped before the run ended',
				ended = COALESCE((SELECT MAX(COALESCE(ended, started)) FROM entries WHERE run = runs.id), started)
				WHERE id = ? AND status = 'running'`, id)
			release(lock)
		}
	}
	return err
}
