package workflow_test

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"errand/internal/page/view"
	"errand/internal/rig/draw"
	"errand/internal/workflow"
)

var (
	yamlWords     = []string{"\n", "  ", "- ", ": ", "&a ", "*a", "!!int ", "!!binary ", "! ", "? ", "<<", "~", "|\n", ">-\n", "---\n", "steps: ", "if: ", "each: ", "{{", "}}", "0x1f", "yes"}
	templateWords = []string{"{", "{{", "}}", `{{"{{"}}`, "{{v}}", "{{secret.KEY}}", "{secret.KEY}}", "${v}", `\u0027`, "..", "</script>"}
	lineBreak     = regexp.MustCompile("[\r\n\u0085\u2028\u2029]")
)

func FuzzAFileIsRefusedAtALineOrSurvivesRewriting(f *testing.F) {
	paths, _ := filepath.Glob("../../examples/*.yaml")
	samples := []string{head + step, head + "params: {n: {type: list, default: [a, 1]}}\n" + step + "outputs: {a: '{{n[0]}}'}\n"}
	for _, path := range paths {
		sample, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		samples = append(samples, string(sample))
	}
	draw.Check(f, 300, func(t *testing.T, s *draw.Source) {
		source := s.Mangle(draw.Pick(s, samples...), yamlWords...)
		w, err := workflow.Parse("x.yaml", []byte(source))
		if err != nil {
			fault, ok := errors.AsType[*workflow.Error](err)
			if !ok || fault.File != "x.yaml" || fault.Line > len(lineBreak.Split(source, -1))+1 || fault.Line == 0 && !strings.Contains(err.Error(), "not valid YAML") && !strings.HasSuffix(err.Error(), "it is empty") {
				t.Fatalf("%q: %v", source, err)
			}
			return
		}
		for name, rewrite := range map[string]func() (*workflow.Workflow, error){"written": w.Written, "retargeted": func() (*workflow.Workflow, error) { return w.Retargeted(nil) }} {
			if again, err := rewrite(); err != nil || workflow.Inline(again) != workflow.Inline(w) {
				t.Fatalf("%q, once %s, is\n%s (%v), not\n%s", source, name, workflow.Inline(again), err, workflow.Inline(w))
			}
		}
	})
}

func FuzzAnyTextSurvivesSaving(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		text := func() string { return workflow.Literal(s.Text(yamlWords...)) }
		w := &workflow.Workflow{Format: 1, Name: "x", Sites: []string{"example.com"}, Description: text(), Params: map[string]workflow.Param{"p": {Default: text()}}, Steps: workflow.Steps{
			{Tool: "browser_type", Note: text(), Target: &view.Description{Role: "textbox", Name: text(), Row: []string{text()}}, Args: map[string]any{"text": text(), text(): []any{text()}}},
		}}
		saved, err := w.Written()
		if err == nil {
			saved, err = saved.Retargeted(map[*workflow.Step]view.Description{&saved.Steps[0]: *w.Steps[0].Target})
		}
		if err != nil || workflow.Inline(saved) != workflow.Inline(w) {
			t.Fatalf("%s came back as\n%s (%v)", workflow.Inline(w), workflow.Inline(saved), err)
		}
	})
}

func FuzzALiteralIsItsText(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		before, value, after := s.Text(templateWords...), s.Text(templateWords...), s.Text(templateWords...)
		if got, err := (workflow.Scope{}).Text(workflow.Literal(before)); got != before || err != nil || workflow.IsTemplate(workflow.Literal(before)) {
			t.Fatalf("%q gave %q, %v", before, got, err)
		}
		template := workflow.Literal(before) + "{{v}}" + workflow.Literal(after)
		if got, err := (workflow.Scope{"v": value}).Text(template); got != before+value+after || err != nil {
			t.Fatalf("%q with %q gave %q, %v", template, value, got, err)
		}
		if texts, expressions := workflow.Split(template); len(expressions) != 1 || texts[0] != before || texts[1] != after {
			t.Fatalf("%q is split into %q and %q", template, texts, expressions)
		}
	})
}

func FuzzAValueStaysAValueWhereverItLands(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		v, w := s.Text(templateWords...), s.Text(templateWords...)
		scope := workflow.Scope{"v": v, "w": w}
		land := func(name, template string) string {
			args, err := scope.Args(&workflow.Step{Args: map[string]any{name: template}})
			if err != nil {
				t.Fatal(err)
			}
			return args[name].(string)
		}
		address, err := url.Parse(land("url", "https://example.com/a/{{v}}?q={{w}}&r=1"))
		if err != nil || address.Host != "example.com" || address.Path != "/a/"+v || address.Query().Get("q") != w || len(address.Query()) != 2 {
			t.Fatalf("%q and %q gave %s, %v", v, w, address, err)
		}
		for _, rule := range []string{`{{v}} + {{w}}`, `"{{v}}" + '{{w}}'`, `'{{v}}{{w}}'`} {
			if got, err := (workflow.Scope{}).Evaluate(land("where", rule)); got != v+w {
				t.Fatalf("%s gave %q, %v", land("where", rule), got, err)
			}
		}
		if pattern := land("regex", "^{{v}}$"); !regexp.MustCompile(pattern).MatchString(v) {
			t.Fatalf("%q does not match %q", pattern, v)
		}
		if name := land("filename", "{{v}}{{w}}.csv"); strings.ContainsAny(name, `/\:{`) || strings.HasPrefix(name, "..") {
			t.Fatalf("%q and %q gave the file %q", v, w, name)
		}
		if typed := land("text", "{{v}}{{w}} {{secret.PIN}}"); strings.Count(typed, "{{") != 1 {
			t.Fatalf("%q and %q gave a placeholder in %q", v, w, typed)
		}
	})
}
