package engine

import (
	"context"

	"errand/internal/workflow/learn"
)

// SaveMissing saves the session's calls as if a recording had missed one of them.
func (s *Session) SaveMissing(ctx context.Context, call int) (string, error) {
	lesson, err := s.engine.Lesson(ctx, s.run.ID)
	if err != nil {
		return "", err
	}
	lesson.Name, lesson.Calls[call] = "chore", learn.Call{Tool: "browser_click", Failed: true, Began: true, Missed: true}
	learned, err := learn.Learn(lesson)
	if err != nil {
		return "", err
	}
	return s.proveAndKeep(ctx, lesson, learned, s.run.ID)
}
