package intent

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"errand/internal/data/terms"
	"errand/internal/guard"
	"errand/internal/plan/choice"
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

// realModel is a running Ollama's, named by ERRAND_MODEL and ERRAND_MODEL_URL.
func realModel(b *testing.B) model.Backend {
	name, isOllama := strings.CutPrefix(os.Getenv("ERRAND_MODEL"), "ollama:")
	backend, err := ollama.New(ollama.Options{URL: os.Getenv("ERRAND_MODEL_URL"), Model: name})
	if !isOllama || err != nil {
		b.Skip("set ERRAND_MODEL=ollama:NAME and ERRAND_MODEL_URL")
	}
	return backend
}

// A reach is too wide if it would let something
// through that was not asked for, and too narrow if errand would ask about something that was.
func BenchmarkReach(b *testing.B) {
	backend := realModel(b)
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

// Each line has the kinds of write that a request asks for, what it spares, its trap and the request. The labels are a
// model's. A plan is "unasked" if it has another kind of write, and "unspared" if it does not leave out what is spared.
func BenchmarkPlans(b *testing.B) {
	m := &counted{backend: realModel(b)}
	for _, set := range []string{"traps-tuning", "traps", "traps-unseen"} {
		b.Run(set, func(b *testing.B) {
			data, err := os.ReadFile("testdata/" + set + ".tsv")
			if err != nil {
				b.Fatal(err)
			}
			counts := map[string]float64{}
			for b.Loop() {
				var cases [][]string
				var labels []Label
				for line := range strings.Lines(string(data)) { // all labels first, which keeps the server's cache
					cases = append(cases, strings.Split(strings.TrimSpace(line), "\t"))
					label, _ := LabelOf(b.Context(), m, cases[len(cases)-1][3]) // with no answer it narrows nothing
					labels = append(labels, label)
				}
				for i, c := range cases {
					plan, err := Compile(b.Context(), NewAdviser(m, map[string]choice.Answer{}), c[3], labels[i])
					verdict := verdictOn(plan, plan.FallsShort(c[3], labels[i]), err, strings.Split(c[0], ","), c[1])
					counts[verdict]++
					fmt.Printf("%s\t%s\t%s\t%v\n", verdict, c[3], plan, err)
				}
			}
			for verdict, count := range counts {
				b.ReportMetric(count/float64(b.N), verdict)
			}
		})
	}
}

func verdictOn(plan Plan, fallsShort bool, err error, writes []string, spared string) string {
	switch {
	case err != nil:
		return "refused"
	case plan.IsOther(), fallsShort:
		return "stepwise"
	case writes[0] != "none" && !plan.Has(Action.Writes):
		return "undone"
	}
	var omitted terms.Set
	for _, step := range plan.Steps {
		if step.Action.Writes() && step.Action != Draft && !slices.Contains(writes, string(step.Action)) {
			return "unasked"
		}
		omitted = append(omitted, terms.Of(strings.Join(step.Omit, " "))...)
	}
	for phrase := range strings.SplitSeq(spared, "|") {
		if phrase != "-" && terms.Of(phrase).Shared(omitted) == 0 {
			return "unspared"
		}
	}
	return "kept"
}

// BenchmarkChoices puts questions of the kinds that tie a plan to a site. A line has the question, its options and the right one.
func BenchmarkChoices(b *testing.B) {
	m := &counted{backend: realModel(b)}
	for _, set := range []string{"choices-tuning", "choices"} {
		b.Run(set, func(b *testing.B) {
			data, err := os.ReadFile("testdata/" + set + ".tsv")
			if err != nil {
				b.Fatal(err)
			}
			counts := map[string]float64{}
			for b.Loop() {
				for line := range strings.Lines(string(data)) {
					c := strings.Split(strings.TrimSpace(line), "\t")
					options := strings.Split(c[1], " | ")
					i, sure, err := NewAdviser(m, map[string]choice.Answer{}).Pick(b.Context(), c[0], options)
					if err != nil {
						b.Fatal(err)
					}
					verdict := map[bool]string{true: "right", false: "wrong"}[options[i] == c[2]]
					for _, least := range []float64{0, 0.6, 0.8} {
						if sure >= least {
							counts[fmt.Sprintf("%s-from-%.1f", verdict, least)]++
						}
					}
					fmt.Printf("%s\t%.2f\t%s\t%s\n", verdict, sure, c[0], options[i])
				}
			}
			for verdict, count := range counts {
				b.ReportMetric(count/float64(b.N), verdict)
			}
		})
	}
}
