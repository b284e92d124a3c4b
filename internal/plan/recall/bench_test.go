package recall_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"testing"

	"errand/internal/plan/choice"
	"errand/internal/plan/intent"
	"errand/internal/plan/recall"
	"errand/model"
	"errand/model/ollama"
)

type realModel struct{ model.Backend }

func (m realModel) Chat(ctx context.Context, request model.Request) (model.Reply, error) {
	return m.Backend.Chat(ctx, request, nil)
}

// Each line has a taught request, its value, a new request, and the value with which that should replay, or a dash. The
// pairs are a model's. It needs a running Ollama, named by ERRAND_MODEL and ERRAND_MODEL_URL.
func BenchmarkPairs(b *testing.B) {
	name, isOllama := strings.CutPrefix(os.Getenv("ERRAND_MODEL"), "ollama:")
	backend, err := ollama.New(ollama.Options{URL: os.Getenv("ERRAND_MODEL_URL"), Model: name})
	if !isOllama || err != nil {
		b.Skip("set ERRAND_MODEL=ollama:NAME and ERRAND_MODEL_URL")
	}
	pairs, err := os.ReadFile("testdata/pairs.tsv")
	if err != nil {
		b.Fatal(err)
	}
	m, known := realModel{backend}, map[string]recall.Meaning{}
	read := func(request string) (recall.Meaning, error) {
		if meaning, isKnown := known[request]; isKnown {
			return meaning, nil
		}
		label, err := intent.LabelOf(b.Context(), m, request)
		if err != nil {
			b.Fatal(err)
		}
		plan, err := intent.Compile(b.Context(), intent.NewAdviser(m, map[string]choice.Answer{}), request, label)
		if fmt.Printf("\t%s\t%v\t%s\t%v\n", request, label, plan, err); err == nil {
			known[request] = recall.Meaning{Label: label, Plan: plan}
		}
		return known[request], err
	}
	counts := map[string]float64{}
	for b.Loop() {
		for line := range strings.Lines(string(pairs)) {
			pair := strings.Split(strings.TrimSpace(line), "\t")
			w, request, want := taught(pair[0], "x", pair[1]), pair[2], pair[3]
			params, fits := recall.Verbatim(w, request)
			if !fits {
				params, fits = recall.ByPlan(w, request, read)
			}
			verdict := "missed"
			switch {
			case fits && params["x"] == want:
				verdict = "replayed"
			case fits:
				verdict = "wrong"
			case want == "-":
				verdict = "refused"
			}
			counts[verdict]++
			fmt.Printf("%s\t%s\n", verdict, request)
		}
	}
	for verdict, count := range counts {
		b.ReportMetric(count/float64(b.N), verdict)
	}
}
