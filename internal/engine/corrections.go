package engine

import (
	"context"
	"fmt"
	"time"

	"errand/internal/store"
)

func correctionsShelf(run int64) string { return fmt.Sprint("corrections/", run) }

// Correct adds the person's words to a task that any process is running.
func Correct(ctx context.Context, journal *store.Store, id int64, text string) error {
	run, _, err := journal.Show(ctx, id)
	if err != nil {
		return err
	}
	if run.Status != "running" || run.Model == "" {
		return fmt.Errorf("no model is at work on run %d", id)
	}
	return journal.Put(ctx, store.Document{Shelf: correctionsShelf(id), Name: fmt.Sprint(time.Now().UnixNano()), Content: text})
}

// newCorrections takes what the person has added to the task since it was last called.
func (s *Session) newCorrections(ctx context.Context) (texts []string) {
	if s.options.Corrections != nil {
		texts = s.options.Corrections()
	}
	documents, _ := s.engine.store.Documents(ctx, correctionsShelf(s.run.ID)) // they are still there at the next step
	for _, d := range documents {
		if s.engine.store.Put(ctx, store.Document{Shelf: d.Shelf, Name: d.Name}) == nil {
			texts = append(texts, d.Content)
		}
	}
	return texts
}
