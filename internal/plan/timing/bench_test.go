package timing_test

import (
	"context"
	"os"
	"strings"
	"testing"

	"errand/internal/plan/choice"
	"errand/internal/plan/intent"
	"errand/internal/plan/timing"
	"errand/model"
	"errand/model/ollama"
)

type realModel struct{ model.Backend }

func (m realModel) Chat(ctx context.Context, request model.Request) (model.Reply, error) {
	return m.Backend.Chat(ctx, request, nil)
}

// Each line says whether its request is for now or for later. The labels are a model's. It needs a running Ollama, named by
// ERRAND_MODEL and ERRAND_MODEL_URL.
func BenchmarkSplit(b *testing.B) {
	name, isOllama := strings.CutPrefix(os.Getenv("ERRAND_MODEL"), "ollama:")
	backend, err := ollama.New(ollama.Options{URL: os.Getenv("ERRAND_MODEL_URL"), Model: name})
	if !isOllama || err != nil {
		b.Skip("set ERRAND_MODEL=ollama:NAME and ERRAND_MODEL_URL")
	}
	lines, err := os.ReadFile("testdata/requests.tsv")
	if err != nil {
		b.Fatal(err)
	}
	counts := map[string]float64{}
	for b.Loop() {
		for line := range strings.Lines(string(lines)) {
			want, request, _ := strings.Cut(strings.TrimSpace(line), "\t")
			schedule, err := timing.Split(b.Context(), intent.NewAdviser(realModel{backend}, map[string]choice.Answer{}), request)
			got := "now"
			switch {
			case err != nil:
				got = "stopped"
			case schedule != nil:
				got = "later"
			}
			if counts[want+"-as-"+got]++; got != want {
				b.Logf("%s: %s: %v", got, request, err)
			}
		}
	}
	for verdict, count := range counts {
		b.ReportMetric(count/float64(b.N), verdict)
	}
}
