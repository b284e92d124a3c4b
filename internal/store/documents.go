package store

import (
	"context"
	"time"
)

// Document is a named text on a shelf.
type Document struct {
	Shelf, Name, Content string
	Changed              time.Time
}

// Documents lists a shelf, by name.
func (s *Store) Documents(ctx context.Context, shelf string) ([]Document, error) {
	return s.documents(ctx, `shelf = ? ORDER BY name`, shelf)
}

// Document returns a content, which is empty if there is no such document.
func (s *Store) Document(ctx context.Context, shelf, name string) (string, error) {
	found, err := s.documents(ctx, `shelf = ? AND name = ?`, shelf, name)
	if len(found) == 0 {
		return "", err
	}
	return found[0].Content, err
}

func (s *Store) documents(ctx context.Context, where string, args ...any) ([]Document, error) {
	return query(ctx, s, `SELECT shelf, name, content, changed FROM documents WHERE `+where,
		func(d *Document) []any { return []any{&d.Shelf, &d.Name, &d.Content, instant{&d.Changed}} }, args...)
}

// Put writes all the documents or none. One with no content is removed, and one with no name
// either stands for its whole shelf.
func (s *Store) Put(ctx context.Context, documents ...Document) error {
	return s.Atomically(ctx, func(tx *Store) (err error) {
		for _, d := range documents {
			if d.Content == "" {
				_, err = tx.exec(ctx, `DELETE FROM documents WHERE shelf = ? AND ? IN ('', name)`, d.Shelf, d.Name)
			} else {
				_, err = tx.exec(ctx, `INSERT INTO documents VALUES (?, ?, ?, ?) ON CONFLICT (shelf, name) DO UPDATE SET content = excluded.content, changed = excluded.changed`, d.Shelf, d.Name, d.Content, now())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
