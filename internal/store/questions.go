package store

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"time"
)

// Question is stored so that any process can answer it.
type Question struct {
	ID      int64    `json:"id"`
	Run     int64    `json:"run"`
	Kind    string   `json:"kind"`
	Effect  string   `json:"effect"`
	Site    string   `json:"site"`
	Subject string   `json:"-"`
	Text    string   `json:"text"`
	Picture string   `json:"picture"`
	Choices []string `json:"choices"`
	Options []string `json:"options,omitempty" jsonschema:"What a question of the kind pick offers"`
	// Waiting is false once its run has gone on without an answer.
	Waiting bool      `json:"waiting"`
	Asked   time.Time `json:"asked"`
	Expires time.Time `json:"expires"`
}

// Answer is a choice, with a text or an option's number if one was wanted.
type Answer struct{ Choice, Text string }

// AnswerOf has the option's number for its text, unless that is zero.
func AnswerOf(choice, text string, option int) Answer {
	if option != 0 {
		text = strconv.Itoa(option)
	}
	return Answer{Choice: choice, Text: text}
}

// Post opens a question in place of any older one on its subject that nobody waits for, and returns its number.
func (r *Run) Post(ctx context.Context, q Question) (int64, error) {
	if err := r.store.write(ctx, `DELETE FROM questions WHERE expires < ? OR subject = ? AND NOT waiting`, now(), q.Subject); err != nil {
		return 0, err
	}
	choices, _ := json.Marshal(q.Choices)
	options := r.Hide(strings.Join(q.Options, "\n"))
	return r.store.insert(ctx, `INSERT INTO questions (run, kind, effect, site, subject, text, picture, choices, options, waiting, asked, expires)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.ID, q.Kind, q.Effect, q.Site, q.Subject, r.Hide(q.Text), q.Picture, string(choices), options, q.Waiting, now(), q.Expires.UnixMilli())
}

// Questions lists those that are open, the oldest first.
func (s *Store) Questions(ctx context.Context) ([]Question, error) {
	return query(ctx, s, `SELECT q.id, run, kind, effect, site, subject, text, picture, choices, options, waiting AND status = 'running', asked, expires
		FROM questions q JOIN runs ON runs.id = run WHERE q.answer = '' AND expires > ? AND (status = 'running' OR effect != '') ORDER BY q.id`,
		func(q *Question) []any {
			return []any{
				&q.ID, &q.Run, &q.Kind, &q.Effect, &q.Site, &q.Subject, &q.Text, &q.Picture,
				jsonColumn{&q.Choices}, linesColumn{&q.Options}, &q.Waiting, timeColumn{&q.Asked}, timeColumn{&q.Expires},
			}
		}, now())
}

// linesColumn scans a text as its lines.
type linesColumn struct{ into *[]string }

func (c linesColumn) Scan(value any) error {
	if text, _ := value.(string); text != "" {
		*c.into = strings.Split(text, "\n")
	}
	return nil
}

// Reply answers a question, unless someone has.
func (s *Store) Reply(ctx context.Context, id int64, answer Answer) error {
	changed, err := s.exec(ctx, `UPDATE questions SET answer = ?, reply = ? WHERE id = ? AND answer = '' AND expires > ?`, answer.Choice, answer.Text, id, now())
	if err == nil && !changed {
		return fmt.Errorf("question %d is no longer open", id)
	}
	return err
}

func (s *Store) take(ctx context.Context, where string, args ...any) (Answer, error) {
	answers, err := query(context.WithoutCancel(ctx), s, `DELETE FROM questions WHERE id = (SELECT id FROM questions WHERE `+where+` LIMIT 1) RETURNING answer, reply`,
		func(a *Answer) []any { return []any{&a.Choice, &a.Text} }, args...)
	return cmp.Or(answers...), unwritable(err)
}

// Take closes a question that has an answer, and returns that. It is empty while there is none.
func (s *Store) Take(ctx context.Context, id int64) (Answer, error) {
	return s.take(ctx, `id = ? AND answer != ''`, id)
}

// Withdraw closes a question, and returns its answer if it had one.
func (s *Store) Withdraw(ctx context.Context, id int64) (Answer, error) {
	return s.take(ctx, `id = ?`, id)
}

// Redeem is Take for an answer on a subject that came when no one was waiting for it.
func (s *Store) Redeem(ctx context.Context, subject string) (Answer, error) {
	return s.take(ctx, `subject = ? AND answer != '' AND expires > ? AND (NOT waiting OR run IN (SELECT id FROM runs WHERE status != 'running'))`, subject, now())
}

// Abandon leaves a question open, with no one waiting.
func (s *Store) Abandon(ctx context.Context, id int64) error {
	return s.write(ctx, `UPDATE questions SET waiting = FALSE WHERE id = ?`, id)
}
