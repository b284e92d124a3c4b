package workflow

import (
	"strings"
	"testing"

	"errand/internal/page/view"
)

const edited = `format: 1
name: book
request: Book {{guest}}
sites: [a.example]
params:
  guest: {type: text, example: Rose}
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: 'https://a.example/'}}
  # whoever is coming
  - {tool: browser_type, target: {name: Guest}, args: {text: '{{guest}}'}, expect: {value: '{{guest}}'}}
  - steps:
      - {tool: browser_select_option, target: {name: Room}, args: {values: [Attic]}, expect: {value: Attic}}
      - {tool: browser_click, target: {name: Edit, row: [May], attributes: {id: may}, strict: true}}
  - {tool: browser_click, target: {name: Save}, effect: send, expect: {sent: true, text: 'Attic for {{guest}}'}}
`

func TestEdits(t *testing.T) {
	w, err := Parse("book.yaml", []byte(edited))
	if err != nil {
		t.Fatal(err)
	}
	for name, c := range map[string]struct {
		Edit
		want []string
	}{
		"checks follow a value":                 {Edit{4, "change", "args.values.0", "true", ""}, []string{`"values":["true"]`, `"value":"true"`, "true for {{guest}}", "whoever is coming", "!request"}},
		"a fixed value ends its parameter":      {Edit{2, "change", "args.text", "Ann: #1", ""}, []string{`"value":"Ann: #1"`, "Attic for Ann: #1", "!params"}},
		"a value becomes a parameter":           {Edit{4, "change", "args.values.0", "", "the room"}, []string{`"the room":{"example":"Attic"}`, `{{$env['the room']}} for`}},
		"a renamed parameter keeps its type":    {Edit{2, "change", "args.text", "Bo", "who"}, []string{`"params":{"who":{"type":"text","default":"Bo","example":"Rose"}}`}},
		"another row drops the old one's marks": {Edit{5, "change", "target.row.0", "June", ""}, []string{`"row":["June"]`, "!attributes", "!strict"}},
		"another site is declared":              {Edit{1, "change", "args.url", "https://b.example/x", ""}, []string{`"sites":["a.example","b.example"]`}},
		"a removed value leaves the checks":     {Edit{Step: 2, Do: "remove"}, []string{`"expect":{"sent":true}`, "!guest"}},
		"a removed write leaves the effects":    {Edit{Step: 6, Do: "remove"}, []string{"!effects", "guest"}},
		"a step moves among its own":            {Edit{Step: 5, Do: "up"}, []string{`"steps":[{"tool":"browser_click"`}},
		"but not out of them":                   {Edit{Step: 4, Do: "up"}, []string{"no further"}},
		"an unknown placeholder":                {Edit{2, "change", "args.text", "{{nobody}}", ""}, []string{"nobody", "book.yaml"}},
		"an unknown place":                      {Edit{2, "change", "tool", "x", ""}, []string{"no value"}},
		"an unknown step":                       {Edit{Step: 7, Do: "remove"}, []string{"no step 7"}},
		"a reserved name":                       {Edit{2, "change", "args.text", "", "secret"}, []string{"cannot name"}},
	} {
		after, err := w.Edited(c.Edit)
		var got string
		if err != nil {
			got = err.Error()
		} else {
			got = Inline(after) + string(after.Source)
		}
		for _, want := range c.want {
			if text, absent := strings.CutPrefix(want, "!"); strings.Contains(got, text) == absent {
				t.Errorf("%s: want %s in\n%s", name, want, got)
			}
		}
	}
}

func TestAWorkflowWithAnotherTargetNoLongerAnswersItsRequest(t *testing.T) {
	w, err := Parse("book.yaml", []byte(edited))
	if err != nil {
		t.Fatal(err)
	}
	picked, err := w.Repicked(&w.Steps[3], view.Description{Name: "Cancel"})
	if err != nil {
		t.Fatal(err)
	}
	if picked.Request != "" || picked.Steps[3].Target.Name != "Cancel" {
		t.Errorf("got:\n%s", picked.Source)
	}
}
