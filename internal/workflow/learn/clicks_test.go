package learn_test

import (
	"slices"
	"testing"

	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/workflow/learn"
	"errand/tool"
)

const page = "https://example.com/repairs"

func click(seen view.Observation, changed bool) learn.Call {
	return learn.Call{
		Tool: "browser_click", Args: map[string]any{}, Effect: tool.Interact,
		Trace: trace.Trace{Targets: []view.Observation{seen}, Changed: changed, From: page, To: page},
	}
}

func control(role, name, turns string) view.Observation {
	return view.Observation{Description: view.Description{Role: role, Name: name}, Turns: turns}
}

func TestADraftThatWasSavedOnTheWayIsNotExpectedAgain(t *testing.T) {
	sending := func(name, route string) learn.Call {
		call := click(control("button", name, ""), true)
		call.Effect = tool.Send
		call.Trace.Writes = []trace.Write{{Method: "POST", URL: page + route, Outcome: trace.Verified}}
		return call
	}
	calls := []learn.Call{sending("Hand up", "/hands"), sending("More actions", "/edit"), sending("Publish", "/edit")}
	result, err := learn.Learn(learn.Lesson{Name: "publish", Calls: calls})
	if err != nil {
		t.Fatal(err)
	}
	var expected []bool
	for _, step := range result.Steps[1:] {
		expected = append(expected, step.Expect.Sent)
	}
	if want := []bool{true, false, true}; !slices.Equal(expected, want) {
		t.Errorf("the steps expect writes as in %v, want %v", expected, want)
	}
}

func TestWhichClicksAreKept(t *testing.T) {
	row := control("link", "Kiln", "")
	row.Record, row.List, row.Texts = true, "repairs", []view.RowText{{Text: "Kiln", Rows: 1}, {Text: "open", Rows: 9}}
	unseen := click(control("text", "Ann Lee", ""), false)
	unseen.Trace.Unseen = true
	result, err := learn.Learn(learn.Lesson{Name: "attach", Calls: []learn.Call{
		click(control("button", "Next", "customers"), true), // it leads to another list, as in a wizard
		click(control("link", "Older", "repairs"), true),
		click(control("link", "3", "repairs"), true),
		click(row, true),
		click(control("text", "Details", ""), false),
		unseen,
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
	if want := []string{"button", "link", "text", "file"}; !slices.Equal(clicked, want) {
		t.Errorf("the workflow clicks %q, want %q", clicked, want)
	}
}
