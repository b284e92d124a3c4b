package store

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"errand/model"
)

// The statuses of a run that has not ended.
const (
	Queued  = "queued"
	Running = "running"
)

// ErrLost means that the run's process was taken for dead, so that the run is no longer its own.
var ErrLost = errors.New("this process lost touch with the database for too long, and the run with it")

// Run is a run that is being written. It takes one caller at a time. Its methods write even
// when their context has ended: a cancelled run must be recorded too.
type Run struct {
	ID int64

	store    *Store
	redactor Redactor
	tries    int
	pictures int
	prompt   []model.Message // the last one, which the next is stored as a change to
}

// held is the condition that a run is still this Run's. It takes ID and tries.
const held = `id = ? AND tries = ? AND status = 'running'`

func lostUnless(changed bool, err error) error {
	if err == nil && !changed {
		return ErrLost
	}
	return err
}

func (s *Store) mask(text string) string {
	if s.Mask == nil {
		return text
	}
	return s.Mask(text)
}

// StartRun records a new run. door says how it came in, such as "run" or "chat".
func (s *Store) StartRun(ctx context.Context, door, task, url string) (*Run, error) {
	self, err := s.Self(ctx)
	if err != nil {
		return nil, err
	}
	id, err := s.insert(ctx, `INSERT INTO runs (door, task, url, started, process) VALUES (?, ?, ?, ?, ?)`, door, s.mask(task), s.mask(url), now(), self)
	if err != nil {
		return nil, err
	}
	return &Run{ID: id, store: s, redactor: fixedMask(s.mask)}, nil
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
	// Each try at a run has numbers of its own.
	path = filepath.Join(r.store.pictures(r.ID)[0], fmt.Sprint(max(0, r.tries-1)*maxPictures+r.pictures, ".jpg"))
	return path, func(picture []byte) error { return r.keepPicture(context.Background(), path, picture) }
}

// SaveScreenshot keeps a PNG picture of the page on which the run failed, and returns its path.
func (r *Run) SaveScreenshot(ctx context.Context, picture []byte) (string, error) {
	name := fmt.Sprintf("%s/run-%d.png", picturesFolder, r.ID)
	path := filepath.Join(r.store.home, name)
	if err := r.keepPicture(ctx, path, picture); err != nil {
		return "", err
	}
	err := r.store.write(ctx, `UPDATE runs SET screenshot = ? WHERE id = ?`, name, r.ID)
	return path, err
}

// Finish records how the run ended.
func (r *Run) Finish(ctx context.Context, status, answer, failure string) error {
	return r.store.Atomically(ctx, func(tx *Store) error {
		return tx.End(ctx, r, Ending{Status: status, Answer: answer, Error: failure})
	})
}

// Ending is how a run ended. One of the queue has its whole Report too, as JSON.
type Ending struct{ Status, Answer, Error, Report string }

// End is Finish for use within Atomically. A run that is done has nothing left to resume.
func (s *Store) End(ctx context.Context, r *Run, e Ending) error {
	mask := r.Hide
	err := lostUnless(s.exec(ctx, `UPDATE runs SET status = ?, answer = ?, error = ?, report = ?, ended = ? WHERE `+held,
		e.Status, mask(e.Answer), mask(e.Error), mask(e.Report), now(), r.ID, r.tries))
	if err == nil && r.tries > 0 {
		err = s.maskJob(ctx, r, e.Status == "done")
	}
	if err == nil && e.Status == "done" {
		err = s.write(ctx, `DELETE FROM checkpoints WHERE run = ?`, r.ID)
	}
	return err
}
