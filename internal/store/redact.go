package store

import (
	"context"
	"fmt"
	"slices"
	"strings"
)

// Redactor masks the passwords that a run has come to know, as well as the stored secrets.
type Redactor interface {
	Hide(text string) string
	// HideInConversation is for a model's prompt or reply, and HideInParameters for a job or a checkpoint.
	HideInConversation(text string) string
	HideInParameters(text string) string
}

// fixedMask is the Redactor of a run that has been given none.
type fixedMask func(string) string

func (m fixedMask) Hide(text string) string               { return m(text) }
func (m fixedMask) HideInConversation(text string) string { return m(text) }
func (m fixedMask) HideInParameters(text string) string   { return m(text) }

// MaskWith has a redactor mask all that the run writes from now on, in place of the store's Mask.
func (r *Run) MaskWith(redactor Redactor) { r.redactor = redactor }

// Hide masks a text as the run's own are.
func (r *Run) Hide(text string) string { return r.redactor.Hide(text) }

// Redaction is the masking of a password in runs that were written before it was known to be one.
type Redaction struct {
	Redactor
	Runs []int64
	// Value, if not empty, adds the runs that have ended and whose task has that text.
	Value string
	// InCall, if set, masks the arguments of calls that are in progress or have failed.
	InCall func(arguments string) string
}

// Redact rewrites what runs have stored. With SQLite it leaves no copy of the old texts in the database's files.
func (s *Store) Redact(ctx context.Context, r Redaction) error {
	ctx = context.WithoutCancel(ctx)
	changed := false
	err := s.Atomically(ctx, func(tx *Store) error {
		runs, err := tx.runsThatSay(ctx, r.Value)
		if err != nil {
			return err
		}
		for _, run := range slices.Concat(r.Runs, runs) {
			for _, texts := range r.columns(tx) {
				rewritten, err := tx.rewrite(ctx, texts, run)
				if err != nil {
					return err
				}
				changed = changed || rewritten
			}
		}
		return nil
	})
	if err != nil || !changed || s.Shared() {
		return err
	}
	return s.write(ctx, `PRAGMA wal_checkpoint(TRUNCATE)`)
}

func (s *Store) runsThatSay(ctx context.Context, value string) ([]int64, error) {
	if value == "" {
		return nil, nil
	}
	position := either(s, "instr", "strpos")
	return column[int64](ctx, s, `SELECT id FROM runs WHERE ended IS NOT NULL AND `+position+`(task, ?) > 0`, value)
}

// textColumns are columns of a table that hold texts of a run, with the way to rewrite them.
type textColumns struct {
	table string
	// key tells the rows apart that where chooses. where takes the run's number.
	key, where string
	names      []string
	rewrite    func(string) (string, error)
}

func (r Redaction) columns(s *Store) []textColumns {
	masking := func(hide func(string) string) func(string) (string, error) {
		return func(text string) (string, error) { return hide(text), nil }
	}
	sealing := func(hide func(string) string) func(string) (string, error) {
		return func(text string) (string, error) {
			if strings.HasPrefix(text, sealedPrefix) || hide(text) == text {
				return text, nil
			}
			return s.seal(text)
		}
	}
	inCall := r.InCall
	if inCall == nil {
		inCall = r.Hide
	}
	const (
		openCalls   = `run = ? AND kind = 'tool' AND (ended IS NULL OR error != '')`
		itsSchedule = `name = (SELECT schedule FROM runs WHERE id = ?)`
		itsBatch    = `id IN (SELECT batch FROM batch_rows WHERE run = ?)`
	)
	hide, conversation, parameters := masking(r.Hide), masking(r.HideInConversation), masking(r.HideInParameters)
	return []textColumns{
		{"entries", "id", openCalls, []string{"input"}, masking(inCall)},
		{"entries", "id", `run = ? AND kind = 'tool'`, []string{"input", "output", "error", "trace", "rulings", "list_row"}, hide},
		{"entries", "id", `run = ? AND kind = 'model'`, []string{"input", "output", "error"}, conversation},
		{"runs", "id", `id = ?`, []string{"task", "url", "answer", "error", "report"}, hide},
		{"questions", "id", `run = ?`, []string{"text", "options"}, hide},
		{"checkpoints", "run", `run = ?`, []string{"state"}, parameters},
		{"row_records", "id", `run = ?`, []string{"details"}, hide},
		{"runs", "id", `id = ?`, []string{"job"}, sealing(r.HideInParameters)},
		{"schedules", "name", itsSchedule, []string{"definition"}, sealing(r.HideInConversation)},
		{"batches", "id", itsBatch, []string{"definition"}, sealing(r.HideInConversation)},
		{"batch_rows", "run", `run = ?`, []string{"params"}, sealing(r.HideInConversation)},
	}
}

// rewrite reports whether any text has changed.
func (s *Store) rewrite(ctx context.Context, c textColumns, run int64) (changed bool, err error) {
	type row struct {
		key  any
		text string
	}
	for _, name := range c.names {
		read := fmt.Sprintf(`SELECT %s, %s FROM %s WHERE %[2]s != '' AND %[4]s`, c.key, name, c.table, c.where)
		rows, err := query(ctx, s, read, func(r *row) []any { return []any{&r.key, &r.text} }, run)
		if err != nil {
			return false, err
		}
		for _, old := range rows {
			text, err := c.rewrite(old.text)
			if err == nil && text != old.text {
				changed = true
				err = s.write(ctx, fmt.Sprintf(`UPDATE %s SET %s = ? WHERE %s = ?`, c.table, name, c.key), text, old.key)
			}
			if err != nil {
				return false, err
			}
		}
	}
	return changed, nil
}

// maskJob masks the job of a run that has ended. One that is sealed stays so unless it is done, so that it can be tried again.
func (s *Store) maskJob(ctx context.Context, r *Run, done bool) error {
	_, err := s.rewrite(ctx, textColumns{"runs", "id", `id = ?`, []string{"job"}, func(job string) (string, error) {
		if strings.HasPrefix(job, sealedPrefix) && !done {
			return job, nil
		}
		job, err := s.unseal(job)
		return r.redactor.HideInParameters(job), err
	}}, r.ID)
	return err
}
