package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// Retention bounds the journal with its pictures. A zero field is no bound.
type Retention struct {
	Age   time.Duration
	Bytes int64
}

// Pruned is what has gone.
type Pruned struct {
	Runs  int   `json:"runs"`
	Bytes int64 `json:"bytes"`
}

// pictures lists the files and folders with a run's pictures.
func (s *Store) pictures(run int64) []string {
	folder := filepath.Join(s.home, picturesFolder, fmt.Sprint("run-", run))
	return []string{folder, folder + ".png"}
}

func sizeOf(paths []string) (size int64) {
	for _, path := range paths {
		_ = filepath.WalkDir(path, func(_ string, entry fs.DirEntry, err error) error { // most runs have no pictures
			if err == nil && !entry.IsDir() {
				if info, err := entry.Info(); err == nil {
					size += info.Size()
				}
			}
			return nil
		})
	}
	return size
}

// Prune removes the oldest runs until the rest are within the bounds. It spares those that are
// not over, and those that stopped after an effect, whose record is what keeps that from being repeated.
func (s *Store) Prune(ctx context.Context, keep Retention) (pruned Pruned, err error) {
	type run struct {
		id, ended, size int64
		spared          bool
	}
	state := either(s, `state`, `replace(state, '\u0000', '')::json`) // which PostgreSQL cannot read as JSON
	runs, err := query(ctx, s, `SELECT id, COALESCE(ended, started),
			octet_length(task) + octet_length(answer) + octet_length(error) + octet_length(job) + octet_length(report) +
			(SELECT COALESCE(SUM(100 + octet_length(input) + octet_length(output) + octet_length(trace) + octet_length(rulings)), 0) FROM entries WHERE run = runs.id) +
			(SELECT COALESCE(SUM(octet_length(content)), 0) FROM files WHERE run = runs.id),
			ended IS NULL OR EXISTS (SELECT 1 FROM checkpoints WHERE run = runs.id AND (`+state+` ->> 'commits' IS NOT NULL OR `+state+` ->> 'doubt' IS NOT NULL))
		FROM runs ORDER BY id DESC`, func(r *run) []any { return []any{&r.id, &r.ended, &r.size, &r.spared} })
	var total int64
	for _, r := range runs {
		if !s.Shared() { // there they are among its files
			r.size += sizeOf(s.pictures(r.id))
		}
		if total += r.size; r.spared || (keep.Bytes == 0 || total <= keep.Bytes) && (keep.Age == 0 || now()-r.ended < keep.Age.Milliseconds()) {
			continue
		}
		for _, path := range s.pictures(r.id) {
			err = errors.Join(err, os.RemoveAll(path))
		}
		if err == nil {
			err = s.write(ctx, `DELETE FROM runs WHERE id = ?`, r.id)
		}
		if err != nil {
			break
		}
		pruned = Pruned{pruned.Runs + 1, pruned.Bytes + r.size}
	}
	return pruned, err
}

// pruneInterval is the least time between two prunings that no one asked for.
const pruneInterval = time.Hour

// PruneIfDue is Prune, unless that was done lately with the same bounds. The space is used again, and not given back.
func (s *Store) PruneIfDue(ctx context.Context, keep Retention) error {
	s.dropCopies()
	mark := Document{Shelf: "upkeep", Name: "pruned", Content: fmt.Sprint(keep)}
	last, err := s.Documents(ctx, mark.Shelf)
	if err != nil || keep == (Retention{}) || len(last) > 0 && last[0].Content == mark.Content && time.Since(last[0].Changed).Abs() < pruneInterval {
		return err
	}
	if _, err := s.Prune(ctx, keep); err != nil {
		return err
	}
	return s.Put(ctx, mark)
}

// Compact gives the space of what was removed back to the disk.
func (s *Store) Compact(ctx context.Context) error {
	return s.write(ctx, either(s, `VACUUM; PRAGMA wal_checkpoint(TRUNCATE)`, `VACUUM`))
}

// copyAge is how long a machine keeps its own copy of a picture that is in a shared database.
const copyAge = 24 * time.Hour

func (s *Store) dropCopies() {
	if !s.Shared() {
		return
	}
	folder := filepath.Join(s.home, picturesFolder)
	entries, _ := os.ReadDir(folder) // there may be none yet
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > copyAge {
			_ = os.RemoveAll(filepath.Join(folder, entry.Name())) // it is tried again
		}
	}
}
