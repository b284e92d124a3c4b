package errand_test

import (
	"context"
	"fmt"
	"testing"

	"errand"
	"errand/internal/rig"
	"errand/tool"
)

func TestAnAddedToolIsOfferedAndGated(t *testing.T) {
	site := rig.NewSite(t, map[string]string{"/": "The gate code is 4711."})
	script := &rig.Script{Turns: []rig.Turn{rig.Act("notify", `"text": "no"`), rig.Act("notify", `"text": 4711`), rig.Act("done", `"answer": "told"`)}}
	questions := 0
	client, err := errand.Open(t.Context(), errand.Options{
		Home: t.TempDir(), Headless: true, ExecutablePath: rig.BrowserOptions(t).ExecutablePath, Backend: script,
		Ask: func(context.Context, tool.Intent) (bool, error) { questions++; return questions > 1, nil },
	})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	var told string
	client.AddTool(tool.New(tool.Spec{Name: "notify", Effect: tool.Send}, func(_ context.Context, args struct{ Text string }) (tool.Result, error) {
		told += args.Text
		return tool.Result{Text: "sent"}, nil
	}))
	if report, err := client.Run(t.Context(), "Tell me the code", site.URL); err != nil || report.Answer != "told" || told != "4711" {
		t.Errorf("got %+v, %v; told %q", report, err, told)
	}
	rig.Contains(t, fmt.Sprint(script.Requests()[0].Messages), "notify(Text)", "The gate code is 4711.")
}
