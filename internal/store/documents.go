package store

import (
	"context"
	"time"
)

// Document is a named text. Its Shelf is the collection that it belongs to, such as "secrets".
type Document struct {
	Shelf, Name, Content string
	Changed              time.Time
}

// Documents lists a shelf, by name.
func (s *Store) Documents(ctx context.Context, shelf string) ([]Document, error) {
	return query(ctx, s, `SELECT shelf, name, content, changed FROM documents WHERE shelf = ? ORDER BY name`,
		func(d *Document) []any { return []any{&d.Shelf, &d.Name, &d.Content, timeColumn{&d.Changed}} }, shelf)
}

// Document returns a content, which is empty if there is no such document.
func (s *Store) Document(ctx context.Context, shelf, name string) (string, error) {
	return first(column[string](ctx, s, `SELECT content FROM documents WHERE shelf = ? AND name = ?`, shelf, name))
}

// Put writes all the documents or none. One with no content is removed. If it has no name
// either, its whole shelf is.
func (s *Store) Put(ctx context.Context, documents ...Document) error {
	return s.Atomically(ctx, func(tx *Store) (err error) {
		for _, d := range documents {
			if d.Content == "" {
				err = tx.write(ctx, `DELETE FROM documents WHERE shelf = ? AND ? IN ('', name)`, d.Shelf, d.Name)
			} else {
				err = tx.write(ctx, `INSERT INTO documents VALUES (?, ?, ?, ?) ON CONFLICT (shelf, name) DO UPDATE SET content = excluded.content, changed = excluded.changed`, d.Shelf, d.Name, d.Content, now())
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
