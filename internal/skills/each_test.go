package skills_test

import (
	"fmt"
	"html"
	"net/http"
	"slices"
	"strconv"
	"sync"
	"testing"

	"errand/internal/guard"
	"errand/internal/guard/secret"
)

// Each of these shows the 25 orders that row(i) draws, in its own way.
var longLists = map[string]string{
	"next-page links": `<div id=list></div><a id=next>Next ›</a><script>const from = +location.search.slice(1);
		list.innerHTML = rows(from, from + 12); if (from < 24) next.href = '?' + (from + 12)</script>`,
	"page numbers": `<div id=list></div><p id=pager></p><script>function go(n) { list.innerHTML = rows(n * 10 - 10, n * 10);
		pager.innerHTML = [1, 2, 3].map((i) => i === n ? '<b>' + i + '</b>' : '<button onclick="location.hash = ' + i + '">' + i + '</button>').join(' ') }
		(onhashchange = () => go(+location.hash.slice(1) || 1))()</script>`,
	"load more": `<div id=list></div><button onclick="setTimeout(more, 700)" id=button>Load more</button><script>let n = 0;
		function more() { list.innerHTML = rows(0, n += 10); if (n > 25) button.remove() } more()</script>`,
	"endless scrolling": `<div id=list></div><p id=end style="margin-top: 900px">Loading…</p><script>let n = 10; list.innerHTML = rows(0, n);
		onscroll = () => { if (end.getBoundingClientRect().top < innerHeight && n < 25 && !window.busy) { busy = true;
			fetch('/slow?ms=100').then(() => { list.insertAdjacentHTML('beforeend', rows(n, n += 10)); busy = false; if (n > 25) end.textContent = 'That is all' }) } }</script>`,
	"virtual rows": `<div id=pane style="height: 240px; overflow: auto"><div id=list style="height: 1000px; position: relative"></div></div><script>
		const slots = Array.from({length: 8}, () => list.appendChild(document.createElement('div')));
		(pane.onscroll = () => { const top = Math.min(17, Math.floor(pane.scrollTop / 40)); for (let i = top; i < top + 8; i++) {
			const slot = slots[i % 8]; slot.className = 'order'; slot.style = 'position: absolute; width: 100%; top: ' + i * 40 + 'px'; slot.innerHTML = inside(i) } })()</script>`,
}

const orders = `<style>.order { height: 40px; display: flex; gap: 1em }</style><script>
	const inside = (i) => '<span class=name>Order ' + (i + 1) + '</span><span class=total>$' + i * 100 + '.50</span><button onclick="report(' + (i + 1) + ')">Approve</button>';
	const rows = (from, to) => Array.from({length: Math.min(to, 25) - from}, (_, i) => '<div class=order>' + inside(from + i) + '</div>').join('')</script>`

func TestEveryKindOfLongList(t *testing.T) {
	want := "name,total\n"
	for i := range 25 {
		want += fmt.Sprintf("Order %d,$%d.50\n", i+1, i*100)
	}
	for kind, page := range longLists {
		t.Run(kind, func(t *testing.T) {
			u := visit(t, orders+page)
			u.sees(u.do("extract", args{"filename": "orders.csv"}), "Collected 25 rows", "!Order 9")
			if got := u.file("orders.csv"); got != want {
				t.Errorf("got\n%s", got)
			}
			u.sees(u.do("each", args{"where": `total > 2300 or name endsWith " 2" or total == 1400.5`, "steps": []args{{"do": "click", "target": "Approve"}}}), "4 done, 0 skipped, 0 failed")
			u.reported("2", "15", "24", "25")
		})
	}
}

// A server's list, in which settling a ticket on its own page moves the others up.
func TestTripsIntoDetailPages(t *testing.T) {
	u := newUser(t, setting{Secrets: secret.NewVault(secret.Secret{Name: "KEY", Value: "hunter2"})}, "")
	var mu sync.Mutex
	open, settled := []string{"Printer", "{{secret.KEY}}", "Lamp", "Chair", "Door", "Window", "Fan"}, []string{}
	u.site.HandleFunc("/tickets", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Cache-Control", "no-store")
		from, _ := strconv.Atoi(r.FormValue("from"))
		fmt.Fprint(w, "<!doctype html><table><tr><th>No<th>Thing")
		for i := from; i < min(from+3, len(open)); i++ {
			fmt.Fprintf(w, `<tr><td>%d<td><a href="/ticket?id=%s">%[2]s</a>`, i+1, html.EscapeString(open[i]))
		}
		if fmt.Fprint(w, "</table>"); from+3 < len(open) {
			fmt.Fprintf(w, `<a href="?from=%d">Next</a>`, from+3)
		}
	})
	u.site.HandleFunc("/ticket", func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if fmt.Fprint(w, "<!doctype html>"); r.Method == http.MethodGet {
			fmt.Fprint(w, `<form method=post><textarea name=note aria-label=Note></textarea><button>Settle</button></form>`)
			return
		}
		settled = append(settled, r.FormValue("note"))
		open = slices.DeleteFunc(open, func(thing string) bool { return thing == r.FormValue("id") || thing == "Window" }) // someone else settles that
		fmt.Fprint(w, "Settled")
	})
	u.do("navigate", args{"url": u.site.URL + "/tickets"})
	steps := []args{{"do": "open"}, {"do": "type", "target": "Note", "text": "{{Thing}} mended"}, {"do": "click", "target": "Settle"}}
	u.refused("each", args{"where": "colour > 1", "steps": steps}, `no column "colour"`, "Thing")
	u.refused("each", args{"steps": []args{{"do": "type", "target": "Note", "text": "{{Colour}}"}}}, "is no column")
	u.sees(u.do("each", args{"where": `thing != "Lamp"`, "steps": steps}), "5 done, 1 skipped, 0 failed", "Window | skipped: it is no longer in the list")
	if want := []string{"Printer mended", "{{secret.KEY}} mended", "Chair mended", "Door mended", "Fan mended"}; !slices.Equal(settled, want) || len(u.asked) != 1 {
		t.Errorf("settled %q after %d questions", settled, len(u.asked))
	}
}

func TestRowsThatLookAlikeAreEachDoneOnce(t *testing.T) {
	u := visit(t, `<ul id=list></ul><script>list.innerHTML = ['Tea', 'Milk', 'Tea', 'Tea'].map((name, i) =>
		'<li>' + name + ' <button onclick="report(\'kept ' + i + '\')">Keep</button><button onclick="report(\'gone ' + i + '\'); parentNode.remove()">Remove</button>').join('')</script>`)
	u.do("each", args{"where": `text == "Tea"`, "steps": []args{{"do": "click", "target": "Keep"}}})
	u.do("each", args{"where": `text == "Tea"`, "steps": []args{{"do": "click", "target": "Remove"}}})
	u.reported("kept 0", "kept 2", "kept 3", "gone 0", "gone 2", "gone 3")
}

func TestAStepNeverTakesAnotherRowsControl(t *testing.T) {
	u := visit(t, `<table><tr><th>Name<th><tr><td>First<td><button onclick="report('first')">Approve</button><tr><td>Second<td>
		<tr><td>Third<td><button onclick="report('paid')">Pay</button><tr><td>Fourth<td><button onclick="report('paid')">Pay</button></table>`)
	u.sees(u.do("each", args{"where": `name in ["First", "Second"]`, "steps": []args{{"do": "click", "target": "Approve"}}}), "1 done, 0 skipped, 1 failed", "Second: click")
	u.answer = func() guard.Answer { return []guard.Answer{guard.ForRun, guard.No}[len(u.asked)-1] }
	u.refused("each", args{"where": `name in ["Third", "Fourth"]`, "steps": []args{{"do": "click", "target": "Pay"}}}, "declined", "1 done, 1 skipped")
	u.reported("first", "paid")
}
