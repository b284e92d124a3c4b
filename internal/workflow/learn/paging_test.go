package learn_test

import (
	"slices"
	"testing"

	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/workflow/learn"
	"errand/tool"
)

func TestWhichClicksOnTheWayToARowAreKept(t *testing.T) {
	const page = "https://example.com/repairs"
	click := func(seen view.Observation, changed bool) learn.Call {
		return learn.Call{
			Tool: "browser_click", Args: map[string]any{}, Effect: tool.Interact,
			Trace: trace.Trace{Targets: []view.Observation{seen}, Changed: changed, From: page, To: page},
		}
	}
	control := func(role, name, turns string) view.Observation {
		return view.Observation{Description: view.Description{Role: role, Name: name}, Turns: turns}
	}
	row := control("link", "Kiln", "")
	row.Record, row.List, row.Texts = true, "repairs", []view.RowText{{Text: "Kiln", Rows: 1}, {Text: "open", Rows: 9}}
	result, err := learn.Learn(learn.Lesson{Name: "attach", Calls: []learn.Call{
		click(control("button", "Next", "customers"), true), // it leads to another list, as in a wizard
		click(control("link", "Older", "repairs"), true),
		click(control("link", "3", "repairs"), true),
		click(row, true),
		click(control("file", "Photo", ""), false),
		{Tool: "browser_file_upload", Args: map[string]any{"paths": []any{"kiln.jpg"}}, Effect: tool.File},
	}})
	if err != nil {
		t.Fatal(err)
	}
	var clicked []string
	for _, step := range result.Steps {
		if step.Target != nil {
			clicked = append(clicked, step.Target.Role)
		}
	}
	if want := []string{"button", "link", "file"}; !slices.Equal(clicked, want) {
		t.Errorf("the workflow clicks %q, want %q", clicked, want)
	}
}
