package prose_test

import (
	"strings"
	"testing"

	"errand/internal/plan/prose"
	"errand/internal/rig/draw"
	"errand/internal/workflow"
)

func FuzzAQuotationIsTypedAsItStands(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		value := "a" + strings.NewReplacer(`"`, "", "\n", "", "\r", "").Replace(s.Text("{{1+1}}", "¤", " into ", "it's")) + "z"
		line := prose.Line{Text: `Type "` + value + `" into "Name"`}
		steps := line.Steps("example.com")
		if len(steps) != 1 || steps[0].Target.Name != "Name" {
			t.Fatalf("%q gave %s", line.Text, workflow.Inline(steps))
		}
		if args, err := (workflow.Scope{}).Args(&steps[0]); err != nil || args["value"] != value {
			t.Fatalf("%q types %q, %v", line.Text, args["value"], err)
		}
		line = prose.Line{Text: s.Mangle(line.Text, "“", "”", "¤", `"`), Expects: s.OneIn(2)}
		if line.Steps("example.com") == nil && line.Expects {
			t.Fatalf("the expectation %q is passed over", line.Text)
		}
	})
}
