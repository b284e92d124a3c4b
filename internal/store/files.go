package store

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"errand/internal/data/outfile"
)

// MaxSharedFile is the largest file that goes into PostgreSQL, in bytes. A larger one stays on its worker.
const MaxSharedFile = 100 << 20

// File is a file that a run has written.
type File struct {
	ID   int64     `json:"id"`
	Run  int64     `json:"run"`
	Name string    `json:"name"`
	Path string    `json:"path"`
	Size int64     `json:"size"`
	Made time.Time `json:"made"`
}

func (r *Run) addFile(ctx context.Context, path string, listed bool, size int64, content []byte) error {
	return r.store.write(ctx, `INSERT INTO files (run, path, listed, size, made, content) VALUES (?, ?, ?, ?, ?, ?)
		ON CONFLICT (run, path) DO UPDATE SET size = excluded.size, made = excluded.made, content = excluded.content`, r.ID, filepath.ToSlash(path), listed, size, now(), content)
}

func (r *Run) keepPicture(ctx context.Context, path string, picture []byte) error {
	if err := outfile.Write(path, picture); err != nil || !r.store.Shared() {
		return err
	}
	return r.addFile(ctx, filepath.Base(path), false, int64(len(picture)), picture)
}

// RemovePicture removes a picture from NewPicture, if it was written. It may be called on any goroutine.
func (r *Run) RemovePicture(ctx context.Context, path string) error {
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return r.store.write(ctx, `DELETE FROM files WHERE run = ? AND path = ? AND NOT listed`, r.ID, filepath.Base(path))
}

// Picture returns one of a run's pictures, by the last part of its path.
func (s *Store) Picture(ctx context.Context, run int64, name string) ([]byte, error) {
	if s.Shared() {
		return s.content(ctx, name, `run = ? AND path = ? AND NOT listed`, run, name)
	}
	paths := s.pictures(run)
	if name == filepath.Base(paths[1]) {
		return os.ReadFile(paths[1])
	}
	return fs.ReadFile(os.DirFS(paths[0]), name)
}

func (s *Store) content(ctx context.Context, name, where string, args ...any) ([]byte, error) {
	found, err := column[[]byte](ctx, s, `SELECT content FROM files WHERE content IS NOT NULL AND `+where, args...)
	return required(found, err, fmt.Errorf("%s is not in the database: %w", name, fs.ErrNotExist))
}

// AddFiles lists the files that the run has written, and shares them if the database is shared.
func (r *Run) AddFiles(ctx context.Context, paths []string) error {
	for _, path := range paths {
		info, err := os.Stat(path)
		if errors.Is(err, fs.ErrNotExist) || err == nil && info.IsDir() {
			continue
		}
		var content []byte
		if err == nil && r.store.Shared() && info.Size() <= MaxSharedFile {
			content, err = os.ReadFile(path)
		}
		if err == nil {
			err = r.addFile(ctx, path, true, info.Size(), content)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *Store) files(ctx context.Context, rest string, args ...any) ([]File, error) {
	files, err := query(ctx, s, `SELECT id, run, path, size, made FROM files WHERE listed AND `+rest,
		func(f *File) []any { return []any{&f.ID, &f.Run, &f.Path, &f.Size, timeColumn{&f.Made}} }, args...)
	for i := range files {
		files[i].Name = filepath.Base(files[i].Path)
	}
	return files, err
}

// Files lists a page of the files, the newest first.
func (s *Store) Files(ctx context.Context, page Page) ([]File, error) {
	return s.files(ctx, `id < ? ORDER BY id DESC LIMIT ?`, page.before(), page.limit())
}

// FilesOf lists the files of one run.
func (s *Store) FilesOf(ctx context.Context, run int64) ([]File, error) {
	return s.files(ctx, `run = ? ORDER BY id`, run)
}

// ReadFile returns a file with its content.
func (s *Store) ReadFile(ctx context.Context, id int64) (file File, content []byte, err error) {
	files, err := s.files(ctx, `id = ?`, id)
	file, err = required(files, err, fmt.Errorf("%w file: %d", ErrNotFound, id))
	switch {
	case err != nil:
	case s.Shared():
		content, err = s.content(ctx, file.Name, `id = ?`, id)
	default:
		content, err = os.ReadFile(file.Path)
	}
	return file, content, err
}
