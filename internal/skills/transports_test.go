package skills_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/rig"
	"errand/internal/skills"
	"errand/internal/skills/session"
	"errand/tool"
)

// BenchmarkTransports takes the same actions over the pipe and the extension in turn, and reports the ratios of their medians.
func BenchmarkTransports(b *testing.B) {
	if !*overRelay {
		b.Skip("it needs -relay")
	}
	row := `<tr><td><a href=/>An item of the list</a><td>Some words about it<td>2030-01-02<td><input type=checkbox>`
	site := rig.NewSite(b, map[string]string{"/": `<title>List</title><label>Note <input></label><button onclick="count.textContent++">More</button><p id=count>0<table>` + strings.Repeat(row, 60)})
	var registries [2]tool.Registry
	for i := range registries {
		kit := skills.New(session.Options{Host: host{open: func(ctx context.Context, refs *view.Counter) (*browser.Context, error) {
			if i == 0 {
				return shared.NewContext(ctx, browser.ContextOptions{Refs: refs, Isolated: true})
			}
			return relayed(ctx, b, browser.ContextOptions{Refs: refs})
		}}})
		defer kit.Close(b.Context())
		registries[i].Gate = &guard.Gate{}
		registries[i].Add(kit.Tools()...)
	}
	calls := [][2]string{{"navigate", `{"url": "` + site.URL + `/?%d"}`}, {"snapshot", `{"budget": 1%03d}`}, {"click", `{"target": "More", "element": "%d"}`}, {"type", `{"target": "Note", "text": "Number %d"}`}}
	times := map[string]*[2][]time.Duration{}
	for round := 0; b.Loop(); round++ {
		for i := range registries {
			for _, call := range calls {
				started := time.Now()
				if _, err := registries[i].Run(b.Context(), tool.Call{Name: "browser_" + call[0], Args: fmt.Appendf(nil, call[1], round%1000)}); err != nil {
					b.Fatal(err)
				} else if times[call[0]] == nil {
					times[call[0]] = new([2][]time.Duration)
				}
				times[call[0]][i] = append(times[call[0]][i], time.Since(started))
			}
		}
	}
	for name, both := range times {
		median := func(i int) float64 { return slices.Sorted(slices.Values(both[i]))[len(both[i])/2].Seconds() }
		b.ReportMetric(median(0)*1000, name+"-pipe-ms")
		b.ReportMetric(median(1)/median(0), name+"-ratio")
	}
}
