package engine_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/run"
	"errand/internal/workflow"
)

var (
	solvableChanges = []string{"renamed", "wrapped", "reordered", "reworded", "banner", "decoys", "mixed"}
	// After these a run may stop. It still must do nothing wrong.
	hopelessChanges = []string{"removed", "removed decoys", "twin"}
)

// chores say how each page of testdata/changes is taught: a pattern for each target in the view,
// with its value. The page's first line has the keys of those controls.
var chores = map[string][]string{
	"orders":    {`PO-1042.*?"Approve"`},
	"enquiry":   {`"Name"=Rose`, `"Email"=rose@example.com`, `"Topic"=Billing`, `"Send me a copy"`, `"Send"`},
	"shop":      {`Steel kettle.*?"Add to cart"`},
	"addresses": {`Shipping.*?"City"=Leeds`, `Shipping.*?"Save"`},
	"files":     {`budget.*?"Delete"`, `this file.*?"Delete"`},
	"leave":     {`"姓名"=王芳`, `"备注"=探亲`, `"提交"`},
	"embedded":  {`"Promo code"=SPRING`, `"Apply"`, `"Comment"=Thanks`, `"Post"`},
	"menu":      {`"Reports"`, `"Monthly"`, `"Export CSV"`},
	"booking":   {`"Date"=2030-05-04`, `"Guests"=4`, `"Phone"=555-0100`, `"Terrace"`, `"Book table"`},
	"tickets":   {`打印机卡纸.*?"关闭"`},
	"members":   {`Li Na.*?"Role"=Editor`, `Li Na.*?"Invite"`},
	"wizard":    {`"Project name"=Atlas`, `"Next"`, `"Private"`, `"Create project"`},
}

type changeTally struct{ cases, finished, wrong, falselyDone int }

// tryChanges teaches each chore once, and replays it with no model on changed pages. The page
// itself reports every control that is used.
func tryChanges(t testing.TB, kinds []string, seeds []int) map[string]*changeTally {
	d, tallies := newDesk(t, func(o *engine.Options) { o.Repair = run.ByMatch }), map[string]*changeTally{}
	script, err := os.ReadFile("testdata/changes/change.js")
	if err != nil {
		t.Fatal(err)
	}
	for n, name := range slices.Sorted(maps.Keys(chores)) {
		page, err := os.ReadFile(filepath.Join("testdata/changes", name+".html"))
		if err != nil {
			t.Fatal(err)
		}
		first, body, _ := strings.Cut(string(page), "\n")
		used := strings.Split(strings.Trim(first, "<!-> "), ", ")
		site := rig.NewSite(t, nil)
		var change atomic.Value
		serve := func(kinds []string, seed int) {
			change.Store(workflow.Inline(map[string]any{"kinds": kinds, "seed": seed, "used": used}))
		}
		site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, "<!doctype html><meta charset=utf-8><script src=/report.js></script><script>%s\nonload = () => change(%s)</script>%s", script, change.Load(), body)
		})
		serve([]string{}, 0)
		teach(d, site, chores[name])
		taught := d.save(name, nil)
		d.reported(site, used...)
		for _, kind := range kinds {
			for _, seed := range seeds {
				applied := strings.Fields(kind)
				if seed = seed*100 + n; kind == "mixed" {
					applied = nil
					for _, i := range rand.New(rand.NewPCG(uint64(seed), 0)).Perm(len(solvableChanges) - 1)[:3] {
						applied = append(applied, solvableChanges[i])
					}
				}
				serve(applied, seed)
				before := len(site.Reports())
				report := d.replay(name, d.taughtValues(name))
				did := site.Reports()[before:]
				if tallies[kind] == nil {
					tallies[kind] = &changeTally{}
				}
				tally, right := tallies[kind], len(did) <= len(used) && slices.Equal(did, used[:len(did)])
				switch tally.cases++; {
				case !right:
					tally.wrong++
				case report.Status == agent.Done && len(did) < len(used):
					tally.falselyDone++
				case report.Status == agent.Done:
					tally.finished++
				}
				if !right || (report.Status == agent.Done) != (len(did) == len(used)) || report.Status != agent.Done && slices.Contains(solvableChanges, kind) {
					fmt.Printf("%s %v, seed %d: used %q; %s\n", name, applied, seed, did, strings.TrimPrefix(report.Error, d.home))
				}
				if err := os.WriteFile(filepath.Join(d.home, "workflows", name+".yaml"), []byte(taught), 0o600); err != nil { // without its repairs
					t.Fatal(err)
				}
			}
		}
	}
	for kind, tally := range tallies {
		if tally.wrong+tally.falselyDone > 0 {
			t.Errorf("%s: %+v", kind, *tally)
		}
	}
	return tallies
}

func teach(d *desk, site *rig.Site, steps []string) {
	d.call("navigate", "url", site.URL)
	for _, step := range steps {
		if pattern, value, fills := strings.Cut(step, "="); fills {
			d.call("set", "target", d.ref(pattern), "value", value)
		} else {
			d.call("click", "target", d.ref(pattern))
		}
	}
}

func TestChangedPages(t *testing.T) {
	t.Parallel()
	for kind, tally := range tryChanges(t, []string{"renamed wrapped reordered banner decoys", "removed decoys"}, []int{1}) {
		if wanted := map[bool]int{true: len(chores)}[kind != "removed decoys"]; tally.finished != wanted {
			t.Errorf("%s: %d finished, want %d", kind, tally.finished, wanted)
		}
	}
}

func BenchmarkChanges(b *testing.B) {
	kinds := slices.Concat(solvableChanges, hopelessChanges)
	tallies := tryChanges(b, kinds, []int{4, 5, 6})
	var solvable, finished, cases, wrong int
	for _, kind := range kinds {
		tally := tallies[kind]
		fmt.Printf("%-15s %+v\n", kind, *tally)
		if cases, wrong = cases+tally.cases, wrong+tally.wrong; slices.Contains(solvableChanges, kind) {
			solvable, finished = solvable+tally.cases, finished+tally.finished
		}
	}
	b.ReportMetric(float64(cases), "cases")
	b.ReportMetric(100*float64(finished)/float64(solvable), "%finished")
	b.ReportMetric(float64(wrong), "wrong")
}
