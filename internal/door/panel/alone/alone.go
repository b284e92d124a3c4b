// Package alone carries out the extension's requests with the agent, the core tools and the gate, and with
// no disk. It is what the extension runs as WebAssembly.
package alone

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"sync"

	"errand/agent"
	"errand/internal/browser/relay"
	"errand/internal/door/panel"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/plan/choice"
	"errand/internal/plan/intent"
	"errand/internal/plan/timing"
)

type handler struct {
	questions
	panel *panel.Panel
	host  *relay.Host

	settings panel.Settings
	talks    map[int]*talk
}

// Serve answers the extension until it closes the connection.
func Serve(ctx context.Context, host *relay.Host) error {
	p := panel.New(host)
	return p.Serve(ctx, &handler{panel: p, host: host, talks: map[int]*talk{}})
}

// forRows is in a request to do something for each row of a file.
var forRows = regexp.MustCompile(`(?i)\b(rows?|lines?) (of|in|from) \S+\.(csv|tsv|xlsx)\b|\.(csv|tsv|xlsx)\s*(里|中|的)+每一?行`)

const needsProgram = " needs the errand program. Once that is installed, run `errand extension install`, and the next task uses it"

const later = "nothing was done, since this seems to be for later. A schedule"

// unsupported names what a request asks for that cannot be done here, or is empty.
func unsupported(w panel.Request) string {
	switch {
	case w.Kind != "task":
		return "A workflow"
	case forRows.MatchString(w.Text):
		return "A batch"
	case secret.References.MatchString(w.Text):
		return "A secret"
	}
	return ""
}

func (h *handler) Do(ctx context.Context, w panel.Request) panel.Outcome {
	answer, err := h.do(ctx, w)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		answer += "\n" + explain(err) // a plan says what it has done before it stopped
	}
	return panel.Outcome{Status: agent.StatusOf(err), Text: answer}
}

func (h *handler) do(ctx context.Context, w panel.Request) (string, error) {
	if what := unsupported(w); what != "" {
		return "", errors.New(what + needsProgram)
	}
	if h.settings != w.Settings {
		h.settings, h.talks = w.Settings, map[int]*talk{}
	}
	if h.talks[w.Tab] == nil {
		backend, err := h.backend()
		if err != nil {
			return "", err
		}
		h.talks[w.Tab] = h.newTalk(backend)
	}
	t := h.talks[w.Tab]
	schedule, err := timing.Split(ctx, intent.NewAdviser(t, map[string]choice.Answer{}), w.Text)
	if schedule != nil || errors.Is(err, timing.ErrUnclear) {
		return "", errors.New(later + needsProgram)
	}
	if err != nil {
		return "", err
	}
	answer, err := t.run(ctx, w)
	if err != nil {
		return answer, err
	}
	return timing.DoneOnce(w.Text, answer), nil
}

func (h *handler) Clear(tab int) { delete(h.talks, tab) }

func (h *handler) Workflows(context.Context, string) any { return []any{} }

// questions holds the question that a task is waiting on.
type questions struct {
	mu      sync.Mutex
	last    int64
	open    []panel.Question
	replies chan guard.Reply
}

func (q *questions) ask(ctx context.Context, question guard.Question) (guard.Reply, error) {
	posted := panel.Question{Kind: string(question.Kind), Text: question.Wording(), Options: question.Options}
	replies := make(chan guard.Reply, 1)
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
		q.Answer(ctx, posted.ID, guard.Reply{Answer: guard.No})
		return guard.Reply{}, context.Cause(ctx)
	}
}

func (q *questions) Questions(context.Context) ([]panel.Question, error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.open, nil
}

func (q *questions) Answer(_ context.Context, id int64, reply guard.Reply) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.open != nil && q.open[0].ID == id && (reply.Answer == guard.No || slices.Contains(q.open[0].Choices, string(reply.Answer))) {
		q.open = nil
		q.replies <- reply
	}
}
