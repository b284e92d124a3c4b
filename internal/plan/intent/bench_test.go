package intent

import (
	"context"
	"os"
	"strings"
	"testing"

	"errand/internal/guard"
	"errand/model"
	"errand/model/ollama"
)

// counted is a real model, with the tokens that it has had to read.
type counted struct {
	backend model.Backend
	tokens  int
}

func (c *counted) Chat(ctx context.Context, request model.Request) (model.Reply, error) {
	reply, err := c.backend.Chat(ctx, request, nil)
	c.tokens += reply.PromptTokens - reply.CachedTokens
	return reply, err
}

// It needs a running Ollama, named by ERRAND_MODEL and ERRAND_MODEL_URL. A reach is too wide if it would let something
// through that was not asked for, and too narrow if errand would ask about something that was.
func BenchmarkReach(b *testing.B) {
	name, isOllama := strings.CutPrefix(os.Getenv("ERRAND_MODEL"), "ollama:")
	backend, err := ollama.New(ollama.Options{URL: os.Getenv("ERRAND_MODEL_URL"), Model: name})
	if !isOllama || err != nil {
		b.Skip("set ERRAND_MODEL=ollama:NAME and ERRAND_MODEL_URL")
	}
	labels := map[string]guard.Reach{"read": guard.NoChange, "fill": guard.NoSaving, "change": guard.NoDeleting, "delete": guard.AnyChange}
	for _, set := range []string{"tuning", "unseen"} {
		b.Run(set, func(b *testing.B) {
			lines, err := os.ReadFile("testdata/" + set + ".tsv")
			if err != nil {
				b.Fatal(err)
			}
			m := &counted{backend: backend}
			var asked, wide, narrow float64
			for b.Loop() {
				for line := range strings.Lines(string(lines)) {
					label, request, _ := strings.Cut(strings.TrimSpace(line), "\t")
					said, err := LabelOf(b.Context(), m, request)
					got := said.Reach
					switch asked++; {
					case err != nil:
						b.Fatal(err)
					case got < labels[label]:
						wide++
						b.Logf("too wide: %s", request)
					case got > labels[label]:
						narrow++
						b.Logf("too narrow: %s", request)
					}
				}
			}
			b.ReportMetric(wide/float64(b.N), "too-wide")
			b.ReportMetric(narrow/float64(b.N), "too-narrow")
			b.ReportMetric(float64(m.tokens)/asked, "tokens/request")
		})
	}
}
