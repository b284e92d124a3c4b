// Package alone carries out the extension's requests with the agent, the core tools and the gate, and with
// no disk. It is what the extension runs as WebAssembly.
package alone

import (
	"context"
	"errors"
	"regexp"

	"errand/agent"
	"errand/internal/browser/relay"
	"errand/internal/data/sense"
	"errand/internal/door/panel"
	"errand/internal/guard/secret"
)

type hands struct {
	questions
	panel *panel.Panel
	host  *relay.Host

	settings panel.Settings
	talks    map[int]*talk
}

// Serve answers the extension until it closes the connection.
func Serve(ctx context.Context, host *relay.Host) error {
	p := panel.New(host)
	return p.Serve(ctx, &hands{panel: p, host: host, talks: map[int]*talk{}})
}

// forRows is in a request to do something for each row of a file.
var forRows = regexp.MustCompile(`(?i)\b(rows?|lines?) (of|in|from) \S+\.(csv|tsv|xlsx)\b|\.(csv|tsv|xlsx)\s*(里|中|的)+每一?行`)

const needsProgram = " needs the errand program. Once that is installed, run `errand extension install`, and the next task uses it."

// unsupported names what a request asks for that cannot be done here, or is empty.
func unsupported(w panel.Wish) string {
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

func (h *hands) Do(ctx context.Context, w panel.Wish) panel.Outcome {
	answer, err := h.do(ctx, w)
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if err != nil {
		answer = explain(err)
	} else if sense.SpeaksOfTimes(sense.Unquoted(w.Text)) && !sense.OnlyAsks(w.Text) {
		answer += "\n\nThis was done once, and now. A schedule" + needsProgram
	}
	return panel.Outcome{Status: agent.StatusOf(err), Text: answer}
}

func (h *hands) do(ctx context.Context, w panel.Wish) (string, error) {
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
	return h.talks[w.Tab].run(ctx, w)
}

func (h *hands) Clear(tab int) { delete(h.talks, tab) }

func (h *hands) Workflows(context.Context, string) any { return []any{} }
