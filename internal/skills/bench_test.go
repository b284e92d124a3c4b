package skills_test

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"runtime"
	"strconv"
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

var inGate time.Duration

// bench serves pages of so many rows, each with a link to the next.
func bench(b *testing.B, pages, rows int) (site *rig.Site, call func(verb, arguments string) string) {
	site = rig.NewSite(b, nil)
	site.HandleFunc("/list", func(w http.ResponseWriter, r *http.Request) {
		page, _ := strconv.Atoi(r.FormValue("page"))
		var html strings.Builder
		html.WriteString("<!doctype html><title>Stock</title><table><tr><th>SKU<th>Name<th>Place<th>Price<th>Date")
		for i := page * rows; i < (page+1)*rows; i++ {
			fmt.Fprintf(&html, `<tr><td>S-%05d<td><a href="/item/%[1]d">Item %[1]d</a><td>Shelf %d<td>%d.50<td>2030-01-%02d`, i, i%40, i%900, 1+i%28)
		}
		if html.WriteString("</table>" + r.FormValue("more")); page+1 < pages {
			fmt.Fprintf(&html, `<a href="?page=%d">Next</a>`, page+1)
		}
		fmt.Fprint(w, html.String())
	})
	kit := skills.New(session.Options{OutputDir: b.TempDir(), Host: host{open: func(ctx context.Context, refs *view.Counter) (*browser.Context, error) {
		return shared.NewContext(ctx, browser.ContextOptions{Refs: refs, Isolated: true})
	}}})
	b.Cleanup(func() { kit.Close(context.Background()) })
	registry := &tool.Registry{Gate: &guard.Gate{Allowed: []tool.Effect{tool.Send}}}
	registry.Add(append(kit.Tools(), kit.TimeGate(&inGate))...)
	return site, func(verb, arguments string) string {
		result, err := registry.Run(b.Context(), tool.Call{Name: "browser_" + verb, Args: []byte(arguments)})
		if err != nil {
			b.Fatal(err)
		}
		return result.Text
	}
}

// It reports the time to collect 10,000 rows over that to load their 100 pages and look at none,
// and over that to open them with browser_navigate.
func BenchmarkCollecting(b *testing.B) {
	site, call := bench(b, 100, 100)
	plain, err := shared.NewContext(b.Context(), browser.ContextOptions{Isolated: true})
	if err != nil {
		b.Fatal(err)
	}
	tab, err := plain.NewTab(b.Context())
	if err != nil {
		b.Fatal(err)
	}
	var loading, opening, collecting time.Duration
	timed := func(total *time.Duration, pages int, work func(address string)) {
		started := time.Now()
		for page := range pages {
			work(fmt.Sprint(site.URL, "/list?page=", page))
		}
		*total += time.Since(started)
	}
	navigate := func(address string) { call("navigate", fmt.Sprintf(`{"url": %q}`, address)) }
	for b.Loop() {
		timed(&loading, 100, func(address string) {
			if err := tab.Navigate(b.Context(), address); err != nil {
				b.Fatal(err)
			}
		})
		timed(&opening, 100, navigate)
		timed(&collecting, 1, func(address string) {
			navigate(address)
			rig.Contains(b, call("extract", `{"filename": "rows.csv"}`), "10000 rows from 100 pages")
		})
		rig.Contains(b, call("data", `{"unique": "SKU"}`), "10000 rows, of")
	}
	b.ReportMetric(collecting.Seconds()/float64(b.N), "s/collection")
	b.ReportMetric(collecting.Seconds()/loading.Seconds(), "×loading")
	b.ReportMetric(collecting.Seconds()/opening.Seconds(), "×navigate")
}

// The second should take about ten times as long as the first.
func BenchmarkSnapshot(b *testing.B) {
	for _, rows := range []int{500, 5000} {
		b.Run(fmt.Sprint(rows, " rows"), func(b *testing.B) {
			site, call := bench(b, 1, rows)
			call("navigate", fmt.Sprintf(`{"url": %q}`, site.URL+"/list"))
			for b.Loop() {
				call("snapshot", "{}")
			}
		})
	}
}

// It reports the gate's own time in a click, and its share of the whole, on a page with a message and 500 rows.
func BenchmarkGate(b *testing.B) {
	const form = `<form onsubmit="return false"><input aria-label=To value=ann@home.example><textarea>Hello</textarea><button id=send>Send</button></form><button id=more>More</button>`
	for name, id := range map[string]string{"harmless": "more", "sending": "send"} {
		b.Run(name, func(b *testing.B) {
			site, call := bench(b, 1, 500)
			call("navigate", `{"url": "`+site.URL+`/list?more=`+url.QueryEscape(form)+`"}`)
			var clicking time.Duration
			for inGate = 0; b.Loop(); {
				call("gate", `{"target": "#`+id+`"}`)
				started := time.Now()
				call("click", `{"target": "#`+id+`"}`)
				clicking += time.Since(started)
			}
			b.ReportMetric(inGate.Seconds()*1000/float64(b.N), "gate-ms")
			b.ReportMetric(inGate.Seconds()/clicking.Seconds(), "gate/click")
		})
	}
}

// It reports how much longer ten times the rows take, and how much more memory is allocated for them.
func BenchmarkTenTimesTheRows(b *testing.B) {
	const script = `<table><thead><tr><th>SKU<th>Name<th>Price<tbody id=rows></table><button id=more>Load more</button><script>let n = 0;
		function add(count) { let html = ''; for (const end = Math.min(n + count, TOTAL); n < end; n++) html += '<tr><td>S-' + n + '<td>Item ' + n + '<td>9.50';
			rows.insertAdjacentHTML('beforeend', html); more.hidden ||= n === TOTAL }`
	for name, page := range map[string]string{
		"one page":  script + `add(TOTAL)</script>`,
		"load more": script + `(more.onclick = () => add(50))()</script>`,
		"scrolling": script + `more.hidden = true; add(50); onscroll = () => scrollY + innerHeight > document.body.scrollHeight - 99 && add(50)</script>`,
		"pages":     script + `more.textContent = 'Next'; (more.onclick = () => { rows.innerHTML = ''; add(50) })()</script>`,
	} {
		b.Run(name, func(b *testing.B) {
			site, call := bench(b, 0, 0)
			site.HandleFunc("/rows/{total}", func(w http.ResponseWriter, r *http.Request) {
				fmt.Fprint(w, "<!doctype html>"+strings.ReplaceAll(page, "TOTAL", r.PathValue("total")))
			})
			var seconds, bytes [2]float64
			for b.Loop() {
				for i, total := range []int{500, 5000} {
					call("navigate", fmt.Sprintf(`{"url": "%s/rows/%d"}`, site.URL, total))
					var before, after runtime.MemStats
					runtime.ReadMemStats(&before)
					started := time.Now()
					rig.Contains(b, call("extract", `{"filename": "rows.csv"}`), fmt.Sprintf("Collected %d rows", total))
					seconds[i] += time.Since(started).Seconds()
					runtime.ReadMemStats(&after)
					bytes[i] += float64(after.TotalAlloc - before.TotalAlloc)
				}
			}
			b.ReportMetric(seconds[1]/seconds[0], "×time")
			b.ReportMetric(bytes[1]/bytes[0], "×bytes")
		})
	}
}
