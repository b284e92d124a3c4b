package alone

import (
	"context"
	"slices"
	"sync"

	"errand/internal/door/panel"
	"errand/internal/guard"
)

// questions holds the one that a task is waiting on.
type questions struct {
	mu      sync.Mutex
	last    int64
	open    []panel.Question
	replies chan guard.Reply
}

func (q *questions) ask(ctx context.Context, question guard.Question) (guard.Reply, error) {
	posted, replies := panel.Question{Kind: string(question.Kind), Text: question.String()}, make(chan guard.Reply, 1)
	for _, choice := range question.Choices {
		posted.Choices = append(posted.Choices, string(choice))
	}
	q.mu.Lock()
	q.last++
	posted.ID = q.last
	q.open, q.replies = []panel.Question{posted}, replies
	q.mu.Unlock()
	select {
	case reply := <-replies:
		return reply, nil
	case <-ctx.Done():
		q.Answer(ctx, posted.ID, string(guard.No), "")
		return guard.Reply{}, context.Cause(ctx)
	}
}

func (q *questions) Questions(context.Context) ([]panel.Question, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.open, nil
}

func (q *questions) Answer(_ context.Context, id int64, choice, text string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open != nil && q.open[0].ID == id && (choice == string(guard.No) || slices.Contains(q.open[0].Choices, choice)) {
		q.open = nil
		q.replies <- guard.Reply{Answer: guard.Answer(choice), Text: text}
	}
}
