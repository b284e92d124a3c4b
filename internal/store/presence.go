package store

import (
	"context"
	"crypto/rand"
	"os"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

const (
	heartbeat = time.Second
	// lease is how long a process on PostgreSQL may miss heartbeats before its work goes to others.
	lease = 10 * time.Second
)

// presence is how others know that this process lives: with SQLite by a lock that the system frees
// when it dies, and with PostgreSQL by a heartbeat.
type presence struct {
	mu    sync.Mutex
	name  string
	alive *flock.Flock
	stop  context.CancelFunc
	// The heartbeat has been written without a gap from steady to heard.
	steady, heard time.Time
}

// Self is the name of this process in the database, which it joins the first time. It must not be
// first called within Atomically.
func (s *Store) Self(ctx context.Context) (string, error) {
	p := &s.presence
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.name != "" {
		return p.name, nil
	}
	name := rand.Text()[:12]
	if !s.Shared() {
		p.alive = s.processLock(name)
		if err := p.alive.Lock(); err != nil {
			return "", unwritable(err)
		}
	}
	if err := s.announce(ctx, name); err != nil {
		release(p.alive)
		return "", err
	}
	if p.name = name; s.Shared() {
		ctx, p.stop = context.WithCancel(context.WithoutCancel(ctx))
		go s.beat(ctx, name)
	}
	return name, nil
}

func (s *Store) processLock(name string) *flock.Flock { return s.lock("process-" + name) }

// serverClock is PostgreSQL's time, which is the same for all machines.
const serverClock = `(EXTRACT(EPOCH FROM now()) * 1000)::BIGINT`

func (s *Store) announce(ctx context.Context, name string) error {
	return s.write(ctx, `INSERT INTO processes VALUES (?, `+either(s, "0", serverClock)+`) ON CONFLICT (name) DO UPDATE SET seen = excluded.seen`, name)
}

func (s *Store) beat(ctx context.Context, name string) {
	for ticks := time.Tick(heartbeat); ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		if p := &s.presence; s.announce(ctx, name) == nil {
			p.mu.Lock()
			if time.Since(p.heard) > lease/2 {
				p.steady = time.Now()
			}
			p.heard = time.Now()
			p.mu.Unlock()
		}
	}
}

func (s *Store) leave() {
	p := &s.presence
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.stop != nil {
		p.stop()
	}
	if p.name != "" {
		ended, cancel := context.WithCancel(context.Background())
		cancel()                                                             // so that it does not wait for a server that is away
		_, _ = s.exec(ended, `DELETE FROM processes WHERE name = ?`, p.name) // or else it is found dead
	}
	release(p.alive)
	p.name, p.alive = "", nil
}

func release(lock *flock.Flock) {
	if lock != nil {
		_ = lock.Close()
		_ = os.Remove(lock.Path())
	}
}

// removeDeadProcesses removes the processes that ended without signing off.
func (s *Store) removeDeadProcesses(ctx context.Context) error {
	if p := &s.presence; s.Shared() {
		p.mu.Lock()
		// After an outage every heartbeat is old, so the others first get a lease's time to come back.
		trustsHeartbeats := p.heard.Sub(p.steady) > lease && time.Since(p.heard) < lease/2
		p.mu.Unlock()
		if !trustsHeartbeats {
			return nil
		}
		return s.write(ctx, `DELETE FROM processes WHERE seen < `+serverClock+` - ?`, lease.Milliseconds())
	}
	names, err := column[string](ctx, s, `SELECT name FROM processes`)
	for _, name := range names {
		lock := s.processLock(name)
		if free, _ := lock.TryLock(); free && err == nil {
			err = s.write(ctx, `DELETE FROM processes WHERE name = ?`, name)
			release(lock)
		}
	}
	return err
}

// Sweep deals with the runs whose process has died. Those of the queue go back into it, and the others have failed.
func (s *Store) Sweep(ctx context.Context) error {
	if err := s.removeDeadProcesses(ctx); err != nil {
		return err
	}
	const abandoned = `status = 'running' AND process NOT IN (SELECT name FROM processes)`
	if found, err := column[int64](ctx, s, `SELECT id FROM runs WHERE `+abandoned+` LIMIT 1`); len(found) == 0 {
		return err
	}
	if err := s.write(ctx, `UPDATE runs SET status = 'queued' WHERE job != '' AND `+abandoned); err != nil {
		return err
	}
	return s.write(ctx, `UPDATE runs SET status = 'failed', error = 'errand was stopped before the run ended',
		ended = COALESCE((SELECT MAX(COALESCE(ended, started)) FROM entries WHERE run = runs.id), started) WHERE job = '' AND `+abandoned)
}
