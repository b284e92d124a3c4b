package cli_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"errand/internal/rig"
)

// shop has a page for each item, with a button whose use it counts.
type shop struct {
	*rig.Site
	mu sync.Mutex
	// opened and ordered list the items. Each is first given to hook, if that is set, which may answer in the shop's place.
	opened, ordered []string
	hook            func(w http.ResponseWriter, r *http.Request) (answered bool)
}

func newShop(t testing.TB) *shop {
	s := &shop{Site: rig.NewSite(t, nil)}
	s.HandleFunc("/item/{n}", func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		list := map[string]*[]string{"GET": &s.opened, "POST": &s.ordered}[r.Method]
		*list = append(*list, r.PathValue("n"))
		hook := s.hook
		s.mu.Unlock()
		if w.Header().Set("Content-Type", "text/html; charset=utf-8"); hook != nil && hook(w, r) {
			return
		} else if r.Method == http.MethodPost {
			_, _ = io.WriteString(w, "<title>Thanks</title><h1>Enquiry received</h1>")
			return
		}
		fmt.Fprintf(w, `<title>Item</title><h1>Item</h1><dl><dt>Code<dd>=C%s</dl><form method=post><button>Send enquiry</button></form>`, r.PathValue("n"))
	})
	return s
}

func (s *shop) seen() (opened, ordered []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.opened), slices.Clone(s.ordered)
}

// stock gives the person the workflows read and ask, and returns a file with the addresses of so many items.
func (s *shop) stock(p *person, items int) string {
	const read = "format: 1\nsites: ['{{url}}']\nparams: {url: {type: url}}\noutputs: {code: '{{item.code}}'}\nsteps:\n  - {tool: browser_navigate, args: {url: '{{url}}'}}\n  - {extract: {code: Code}, save: item}\n"
	p.write("workflows/read.yaml", "name: read\n"+read)
	p.write("workflows/ask.yaml", "name: ask\neffects: [send]\n"+read+"  - {tool: browser_click, target: {name: Send enquiry}, effect: send, expect: {text: received}}\n")
	var lines strings.Builder
	for i := range items {
		fmt.Fprintf(&lines, "%s/item/%d\r\n", s.URL, i+1)
	}
	return p.write("urls.txt", "\ufeff# items\r\n"+lines.String())
}

// merged reads a batch's output as maps from column to text.
func (p *person) merged(batch string) (rows []map[string]string) {
	export := p.start("batch", "export", batch)
	export.ends(0)
	lines, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(export.stdout.String(), "\ufeff"))).ReadAll()
	if err != nil {
		p.Fatal(err)
	}
	for _, line := range lines[1:] {
		row := map[string]string{}
		for i, name := range lines[0] {
			row[name] = line[i]
		}
		rows = append(rows, row)
	}
	return rows
}

func TestAKilledBatchRepeatsNoEffect(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		p, s := personOn(t, database), newShop(t)
		var reached atomic.Int32
		s.hook = func(_ http.ResponseWriter, r *http.Request) bool {
			held := r.Method+r.PathValue("n") == "POST2" || r.Method+r.PathValue("n") == "GET3"
			if held {
				reached.Add(1)
				<-r.Context().Done()
			}
			return held
		}
		first := p.start("batch", "run", "ask", s.stock(p, 5), "--allow", "send")
		rig.Eventually(t, "one row to be sending, and one to be loading", func() bool { return reached.Load() == 2 })
		first.kill()
		s.mu.Lock()
		s.hook = nil
		s.mu.Unlock()
		rig.Contains(t, p.run(3, "batch", "resume", "1", "-o", "all.xlsx"), "4 done, 1 needs_human")
		rows := p.merged("1")
		rig.Contains(t, fmt.Sprint(rows[1]), "status:needs_human", "runs retry "+rows[1]["run"])
		rig.Contains(t, fmt.Sprint(rows[2]), "status:done", "code:'=C3", "/item/3")
		p.run(0, "runs", "retry", rows[1]["run"], "--happened")
		rig.Contains(t, p.run(0, "batch", "resume", "1"), "5 done")
		if _, ordered := s.seen(); fmt.Sprint(slices.Sorted(slices.Values(ordered))) != "[1 2 3 4 5]" {
			t.Errorf("the shop got %v", ordered)
		}
		p.leavesNothingBehind()
	})
}

func TestABatchKeepsToASitesLimits(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		p, s := personOn(t, database), newShop(t)
		var mu sync.Mutex
		var times []time.Time
		busy, most := 0, 0
		s.hook = func(w http.ResponseWriter, r *http.Request) bool {
			mu.Lock()
			times, busy, most = append(times, time.Now()), busy+1, max(most, busy+1)
			number := len(times)
			mu.Unlock()
			time.Sleep(200 * time.Millisecond) // a slow site, on which rows could overlap
			mu.Lock()
			defer mu.Unlock()
			if busy--; number == 1 {
				w.Header().Set("Retry-After", "2")
				http.Error(w, "Slow down", http.StatusTooManyRequests)
			} else if number == 3 {
				http.NotFound(w, r)
			}
			return number == 1 || number == 3
		}
		urls := s.stock(p, 3)
		rig.Contains(t, p.run(2, "batch", "run", "read", p.write("bad.txt", s.URL+"/item/1\n\nno address\n")), "bad.txt:3")
		rig.Contains(t, p.run(1, "batch", "run", "read", urls, "--per-site", "1"), "2 done, 1 failed", "404", "batch resume 1")
		rig.Contains(t, p.run(0, "batch", "resume", "1"), "3 done")
		opened, _ := s.seen()
		if mu.Lock(); fmt.Sprint(opened) != "[1 1 2 3 2]" || most != 1 || times[1].Sub(times[0]) < 2*time.Second {
			t.Errorf("the shop got %v, %d at once, at %v", opened, most, times)
		}
		mu.Unlock()
		begun := time.Now()
		p.run(0, "batch", "run", "read", urls, "--rate", "40")
		mu.Lock()
		defer mu.Unlock()
		if times[len(times)-1].Sub(begun) < 3*time.Second {
			t.Errorf("three rows at 40 a minute began within %s", times[len(times)-1].Sub(begun))
		}
	})
}

func TestAWorkerOnAnotherMachineSharesWorkflowsAndFiles(t *testing.T) {
	t.Parallel()
	database := rig.NewPostgres(t).URL
	p, far, s := personOn(t, database), personOn(t, database), newShop(t)
	s.stock(p, 0)
	page := &rig.Changing{}
	page.Set("<table><tr><th>Name<th>Qty<tr><td>茶<td>1<tr><td>Oats<td>2</table>")
	s.Handle("/list", page)
	p.write("workflows/list.yaml", "format: 1\nname: list\nsites: ['"+s.URL+"']\nsteps:\n  - {tool: browser_navigate, args: {url: '"+s.URL+"/list'}}\n  - {tool: browser_extract, args: {filename: list.csv}}\n")
	far.background("worker")
	p.run(0, "workflow", "run", "list", "--detach")
	rig.Contains(t, p.run(0, "runs", "watch"), far.home)
	rig.Contains(t, far.run(0, "workflow", "list"), "read")
	p.run(0, "workflow", "rm", "read")
	rig.Contains(t, far.run(0, "workflow", "list"), "!read", "ask")
	_, address := p.serve()
	files := fetch[struct{ Files []struct{ ID int } }](t, address, "files").Files
	rig.Contains(t, fmt.Sprint(fetch[any](t, address, fmt.Sprintf("files/%d/table", files[0].ID))), "[茶 1] [Oats 2]")
}
