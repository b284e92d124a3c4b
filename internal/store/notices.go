package store

import (
	"context"
	"time"
)

// Notice is a message that has not been delivered. Webhook is empty for the desktop.
type Notice struct {
	ID               int64
	Webhook, Content string
	Tries            int
	Error            string
	Made             time.Time
}

// AddNotice stores a notice and returns its number.
func (s *Store) AddNotice(ctx context.Context, webhook, content string) (int64, error) {
	return s.insert(ctx, `INSERT INTO notices (webhook, content, made) VALUES (?, ?, ?)`, webhook, content, now())
}

func (s *Store) notices(ctx context.Context, rest string, args ...any) ([]Notice, error) {
	return query(ctx, s, `SELECT id, webhook, content, tries, error, made FROM notices `+rest,
		func(n *Notice) []any {
			return []any{&n.ID, &n.Webhook, &n.Content, &n.Tries, &n.Error, timeColumn{&n.Made}}
		}, args...)
}

// Notice returns a notice, whose ID is zero if it has been delivered.
func (s *Store) Notice(ctx context.Context, id int64) (Notice, error) {
	return first(s.notices(ctx, `WHERE id = ?`, id))
}

// Undelivered lists the latest notices whose delivery has failed.
func (s *Store) Undelivered(ctx context.Context, limit int) ([]Notice, error) {
	return s.notices(ctx, `WHERE tries > 0 ORDER BY id DESC LIMIT ?`, limit)
}

// Tried records an attempt to deliver a notice. With no failure, the notice is removed.
func (s *Store) Tried(ctx context.Context, id int64, failure error) error {
	if failure == nil {
		return s.write(ctx, `DELETE FROM notices WHERE id = ?`, id)
	}
	return s.write(ctx, `UPDATE notices SET tries = tries + 1, error = ? WHERE id = ?`, failure.Error(), id)
}
