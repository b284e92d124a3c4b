package workflow_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	"go.yaml.in/yaml/v3"

	"errand/internal/rig"
	"errand/internal/workflow"
)

const (
	head = "format: 1\nname: x\nsites: [example.com]\n"
	step = "steps:\n  - tool: browser_navigate\n    args: {url: example.com}\n"
)

func TestRefusals(t *testing.T) {
	for source, want := range map[string]string{
		"":                                     "x.yaml: it is empty",
		"format: 2\nnovelty: 1\n":              "x.yaml:1: it has format 2",
		head:                                   "x.yaml:1: the workflow needs steps",
		head + "steps: [\n":                    "x.yaml:4: it is not valid YAML",
		head + step + "    retrys: 1\n":        `x.yaml:7: an item of steps has no "retrys"`,
		head + step + "    retries: many\n":    "x.yaml:7: retries must be a whole number",
		head + step + "    effect: send\n":     "x.yaml:5: the step's effect, send, is not among",
		head + step + "    write: hello\n":     "x.yaml:5: a step has exactly one of",
		head + step + "name: y\n":              "x.yaml:7: name is given twice",
		head + step + "---\n" + head:           "a file holds one workflow",
		head + step + "outputs: {a: '{{no}}'}": "x.yaml:7: no is no parameter",
		head + step + "outputs: {a: '{{no'}":   "is not closed",
		head + step + "outputs: {a: {{no}}}":   "needs quotes",
		head + "params: {n: {type: number, default: x}}\n" + step:                                         "x.yaml:4: the default of n",
		head + "steps: [{tool: browser_click, args: {target: e1}}]":                                       "a ref or a selector does not last",
		head + "steps: [{tool: browser_click, target: {nth: 1, of: 2}}]":                                  "a target needs a role or a name",
		strings.Replace(head, "name: x", "name: ../x", 1) + step:                                          `x.yaml:2: "../x" cannot name a workflow`,
		head + "steps: [{tool: a, args: {a: &a [1, 1], b: [*a, *a]}}]":                                    "x.yaml:4: anchors and aliases",
		head + "steps: [{tool: a, args: {a: " + strings.Repeat("[", 99) + strings.Repeat("]", 99) + "}}]": "nested more than",
		head + step + "outputs: {" + strings.Repeat("a: b, ", 1001) + "}":                                 "x.yaml:7: outputs has more than 1000 keys",
		head + step + "outputs: {a: '" + strings.Repeat("{{1}}", 1001) + "'}":                             "has more than 1000 placeholders",
		strings.Repeat("#", workflow.MaxSize+1):                                                           "at most 1024 kB",
	} {
		if _, err := workflow.Parse("x.yaml", []byte(source)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200q: got %v, want %s", source, err, want)
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := head + "params: {zip: {default: 01234}, day: {default: 2030-01-02}, reply: {default: no}, blank: }\ndescription:\n" + step
	want, err := workflow.Parse("x.yaml", []byte(clean))
	if err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, workflow.Inline(want), `"01234"`, `"2030-01-02"`, `"no"`, `"blank"`)
	indented, _ := json.MarshalIndent(want, "", "\t")
	utf16 := []byte{0xff, 0xfe}
	for _, b := range []byte(clean) {
		utf16 = append(utf16, b, 0)
	}
	for _, source := range []string{"\ufeff" + clean, strings.ReplaceAll(clean, "\n", "\r\n"), "---\n" + clean + "---\n", string(indented), string(utf16)} {
		if got, err := workflow.Parse("x.yaml", []byte(source)); err != nil || workflow.Inline(got) != workflow.Inline(want) {
			t.Errorf("%q: %v", source, err)
		}
	}
}

func TestValuesAreEscapedForWhereTheyLand(t *testing.T) {
	scope := workflow.Scope{"v": `a/b & "c" or true`, "secretive": "{{secret.KEY}}", "brace": "{", "rest": "{secret.KEY}}", "three": "{{{secret.KEY}}"}
	for _, c := range [][3]string{
		{"url", "https://example.com/{{v}}?q={{v}}", "https://example.com/a%2Fb%20&%20%22c%22%20or%20true?q=a%2Fb%20%26%20%22c%22%20or%20true"},
		{"where", "name == {{v}}", `name == "a/b & \"c\" or true"`},
		{"where", `name == "x {{v}}"`, `name == "x a/b & \u0022c\u0022 or true"`},
		{"where", `name == '{{v}}'`, `name == 'a/b & \u0022c\u0022 or true'`},
		{"text", "{{secret.PIN}} {{brace}}{{rest}} {{three}}", "{{secret.PIN}} { {secret.KEY}} { { {secret.KEY}}"},
		{"filename", "{{v}}.csv", "a_b & _c_ or true.csv"},
		{"text", "{{secret.PIN}} {{secretive}}", "{{secret.PIN}} { {secret.KEY}}"},
	} {
		if args, err := scope.Args(&workflow.Step{Args: map[string]any{c[0]: c[1]}}); err != nil || args[c[0]] != c[2] {
			t.Errorf("%s %s: got %v, %v", c[0], c[1], args, err)
		}
	}
}

func TestAFilledTextIsBounded(t *testing.T) {
	_, err := workflow.Scope{"v": strings.Repeat("x", 1<<20)}.Text(strings.Repeat("{{v}}", 1000))
	if err == nil || !strings.Contains(err.Error(), "past 16 MB") {
		t.Errorf("got %v", err)
	}
}

func TestATextThatBeginsWithABlankIsSavedAsItIs(t *testing.T) {
	for _, text := range []string{"\nDear Ann,", "  indented\nlines\n", "\ttab\n"} {
		w := &workflow.Workflow{Format: 1, Name: "x", Sites: []string{"example.com"}, Steps: workflow.Steps{{Note: text, Tool: "a", Args: map[string]any{"values": []any{text}}}}}
		if saved, err := w.Written(); err != nil || workflow.Inline(saved) != workflow.Inline(w) {
			t.Errorf("%q came back as %s, %v", text, workflow.Inline(saved), err)
		}
	}
}

func TestARepairKeepsABlankValueBlank(t *testing.T) {
	w, err := workflow.Parse("x.yaml", []byte(head+"params: {who: }\n"+step))
	if err == nil {
		_, err = w.Retargeted(nil)
	}
	if err != nil {
		t.Error(err)
	}
}

func TestThePublishedSchemaIsCurrentAndTakesTheExamples(t *testing.T) {
	published, _ := os.ReadFile("../../docs/workflow.schema.json")
	if string(published) != string(workflow.Schema()) {
		t.Fatal("run: errand workflow schema > docs/workflow.schema.json")
	}
	var schema jsonschema.Schema
	if err := json.Unmarshal(published, &schema); err != nil {
		t.Fatal(err)
	}
	resolved, err := schema.Resolve(nil)
	paths, _ := filepath.Glob("../../examples/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatal(paths, err)
	}
	for _, path := range paths {
		var document map[string]any
		source, _ := os.ReadFile(path)
		if err := yaml.Unmarshal(source, &document); err != nil {
			t.Fatal(err)
		} else if err := resolved.Validate(document); err != nil {
			t.Errorf("%s: %v", path, err)
		} else if document["steps"] = []any{map[string]any{"tol": "x"}}; resolved.Validate(document) == nil {
			t.Error("the schema takes any step")
		}
	}
}

func TestARowsStepsAreFilledInTwiceAndValuesComeOutWhole(t *testing.T) {
	const value = `{{secret.KEY}} {{Price}} {`
	step := &workflow.Step{Args: map[string]any{"steps": "{{note}}{{row.unit_price}}"}}
	args, err := workflow.Scope{"note": value}.Args(step)
	if err != nil {
		t.Fatal(err)
	}
	row := workflow.RowScope([]string{"#", "Unit price"}, []string{"1", "{{note}}"})
	if got, err := row.Text(args["steps"].(string) + "|{{Unit price}}"); got != value+"{{note}}|{{note}}" {
		t.Errorf("got %q, %v", got, err)
	}
	if secrets := (&workflow.Step{Args: args}).Secrets(); secrets != nil {
		t.Errorf("a value names the secrets %q", secrets)
	}
}

func TestWhatAWorkflowUsesComesFromItsExpressions(t *testing.T) {
	const steps = "steps:\n  - {tool: browser_snapshot, save: shot}\n"
	for source, want := range map[string][2]bool{
		steps + "description: Reads the page. See shot.page for more.": {false, false},
		steps + `outputs: {answer: '{{page["title"]}}'}`:               {true, false},
		steps + `outputs: {answer: '{{upper(shot["page"])}}'}`:         {false, true},
	} {
		w, err := workflow.Parse("x.yaml", []byte(head+source))
		if err != nil {
			t.Fatal(err)
		}
		if got := [2]bool{w.Uses("page"), w.Uses("shot.page")}; got != want {
			t.Errorf("%s: got %v", source, got)
		}
	}
}
