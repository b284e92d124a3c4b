package skills_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"errand/internal/guard/secret"
	"errand/internal/rig"
)

// crates are the numbers of a list's rows, which come three to a page.
var crates = []int{1, 2, 3, 4, 5, 6, 7, 8, 9}

func crateRows(numbers []int) (rows string) {
	for _, n := range numbers {
		rows += fmt.Sprintf("<tr><td>CR-%d<td>Crate %c", 100+n, 'A'+n)
	}
	return rows
}

func crateTable(numbers []int) string {
	return `<title>Crates</title><h1>Crates</h1><table><thead><tr><th>Code<th>Name<tbody id=rowsHere>` + crateRows(numbers) + `</table>`
}

func pageOf(numbers []int, page int) []int {
	return numbers[min(3*page-3, len(numbers)):min(3*page, len(numbers))]
}

// serve answers a path by the page number in its query.
func (u *user) serve(path string, page func(w http.ResponseWriter, n int) string) {
	u.site.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.FormValue("n"))
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Cache-Control", "no-store")
		_, _ = io.WriteString(w, page(w, max(n, 1)))
	})
}

func nextLink(n int) string {
	return map[bool]string{true: fmt.Sprintf(`<a href="/list?n=%d">Next</a>`, n+1)}[n < 3]
}

// collects checks that the file has just these crates, in any order.
func (u *user) collects(numbers []int, says ...string) {
	u.Helper()
	u.sees(u.do("extract", args{"filename": "crates.csv"}), says...)
	got, want := strings.Split(strings.TrimSpace(u.file("crates.csv")), "\n")[1:], []string{}
	for _, n := range numbers {
		want = append(want, fmt.Sprintf("CR-%d,Crate %c", 100+n, 'A'+n))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		u.Errorf("the file has %q", got)
	}
}

// failsToCollect checks that an earlier file stays.
func (u *user) failsToCollect(says ...string) {
	u.Helper()
	if err := os.WriteFile(filepath.Join(u.output, "crates.csv"), []byte("earlier"), 0o600); err != nil {
		u.Fatal(err)
	}
	u.refused("extract", args{"filename": "crates.csv"}, append(says, "crates.partial.csv")...)
	if got := u.file("crates.csv"); got != "earlier" {
		u.Errorf("the earlier file now has %q", got)
	}
}

func onList(t *testing.T, page func(w http.ResponseWriter, n int) string) *user {
	t.Helper()
	u := newUser(t, setting{}, "")
	u.serve("/list", page)
	u.serve("/rows", func(_ http.ResponseWriter, n int) string { return crateRows(pageOf(crates, n)) })
	u.do("navigate", args{"url": u.site.URL + "/list"})
	return u
}

// drawn is a page whose script draws the rows, under some controls.
func drawn(controls, afterwards string) func(http.ResponseWriter, int) string {
	pages, _ := json.Marshal([]string{"", crateRows(crates[:3]), crateRows(crates[3:6]), crateRows(crates[6:])})
	return func(http.ResponseWriter, int) string {
		return crateTable(nil) + controls + `<script>const pages = ` + string(pages) + `; let n;
			function go(to) { rowsHere.innerHTML = pages[n = to]; ` + afterwards + ` } go(1)</script>`
	}
}

func TestAPagerIsFoundByWhatItDoes(t *testing.T) {
	const arrow = `<svg width=12 height=12><path d="M3 1l5 5-5 5" stroke=black /></svg>`
	for name, page := range map[string]func(http.ResponseWriter, int) string{
		"a link in another language": func(_ http.ResponseWriter, n int) string {
			return crateTable(pageOf(crates, n)) + `<a href="/about">Om oss</a> ` + strings.Replace(nextLink(n), "Next", "Nästa", 1)
		},
		"older ones as the previous": func(_ http.ResponseWriter, n int) string {
			newer := map[bool]string{true: fmt.Sprintf(` <a href="/list?n=%d">Next</a>`, n-1)}[n > 1]
			return crateTable(pageOf(crates, n)) + strings.Replace(nextLink(n), "Next", "← Previous", 1) + newer
		},
		"links to the first and the last too": func(_ http.ResponseWriter, n int) (page string) {
			for i, to := range []int{1, n - 1, 3, n + 1} {
				if to >= 1 && to <= 3 && to != n {
					page += fmt.Sprintf(`<a href="/list?n=%d">%s</a> `, to, []string{"Alku", "Edellinen", "Loppu", "Seuraava"}[i])
				}
			}
			return crateTable(pageOf(crates, n)) + page
		},
		"a link in the head": func(_ http.ResponseWriter, n int) string {
			return map[bool]string{true: fmt.Sprintf(`<link rel=next href="/list?n=%d">`, n+1)}[n < 3] + crateTable(pageOf(crates, n))
		},
		"a button with a word": drawn(`<button id=on onclick="go(n + 1)">Dalej</button>`, `on.disabled = n === 3`),
		"four arrows": drawn(`<div id=bar><span id=at></span><button onclick="go(1)">`+arrow+`</button><button onclick="go(n - 1)">`+arrow+
			`</button><button onclick="go(n + 1)">`+arrow+`</button><button onclick="go(3)">`+arrow+`</button></div>`,
			`at.textContent = (3 * n - 2) + '–' + 3 * n + ' z 9'; bar.querySelectorAll('button').forEach((b, i) => b.disabled = n === (i < 2 ? 1 : 3))`),
		"numbers, none marked": drawn(`<p><button onclick="go(1)">1</button><button onclick="go(2)">2</button><button onclick="go(3)">3</button>`, ``),
		"numbers in blocks": drawn(`<p id=bar>`, `bar.innerHTML = [, '<b>1</b> <button onclick=go(2)>2</button>',
			'<button onclick=go(1)>1</button> <b>2</b> <button onclick=go(3)>...</button>', '<button onclick=go(2)>...</button> <button onclick=go(2)>2</button> <b>3</b>'][n]`),
		"a list of pages": drawn(`<select onchange="go(+value)"><option>1<option>2<option>3</select>`, ``),
		"more by a request": drawn(`<button id=on onclick="fetch('/rows?n=' + ++n).then((r) => r.text()).then((rows) => {
			rowsHere.innerHTML += rows; on.hidden = n === 3 })">Visa fler</button>`, ``),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := onList(t, page)
			u.collects(crates, "9 rows from 3 pages", `the table "Crates"`, "That is all")
			u.sees(u.view(), "CR-101")
		})
	}
}

func TestATryChangesNothing(t *testing.T) {
	t.Parallel()
	u := visit(t, crateTable(crates[:3])+`<p><button onclick="commit('gone'); rowsHere.innerHTML = ''">Töm allt</button>
		<button onclick="localStorage.clear(); localStorage.kept = 'no'; rowsHere.innerHTML = ''">Rensa</button>
		<button onclick="location = '/report'">Avsluta</button> <a href="/report?value=a1">Läst</a> <a href="/del/2">Om oss</a><p id=shown></p>
		<script>shown.textContent = 'Kept: ' + (localStorage.kept ??= sessionStorage.seen ? 'lost' : 'yes'); sessionStorage.seen = 1</script>`)
	u.collects(crates[:3], "That is all")
	u.do("navigate", args{"url": u.site.URL})
	if u.sees(u.view(), "Kept: yes"); len(u.site.Reports())+len(u.asked) > 0 {
		t.Errorf("the site got %q, and the person %d questions", u.site.Reports(), len(u.asked))
	}
}

func TestASwitchToOtherRowsIsNoPager(t *testing.T) {
	t.Parallel()
	onList(t, drawn(`<button id=on onclick="go(3 - n)"></button>`, `on.textContent = n === 1 ? 'Arkiverade' : 'Aktuella'`)).
		failsToCollect("shows other rows")
}

func TestAFailedPageIsTriedAgainOrNamed(t *testing.T) {
	const app = `<button id=on>Next</button><script>let n = 0; (on.onclick = async () => { on.disabled = true;
		const answer = await fetch('/data?n=' + ++n); rowsHere.innerHTML = answer.ok ? await answer.text() : ''; on.disabled = !answer.ok || n === 3 })()</script>`
	for name, failures := range map[string]int32{"once": 1, "always": 99} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var asked atomic.Int32
			u := newUser(t, setting{}, crateTable(nil)+app)
			u.serve("/data", func(w http.ResponseWriter, n int) string {
				if n == 3 && asked.Add(1) <= failures {
					w.WriteHeader(http.StatusBadGateway)
				}
				return crateRows(pageOf(crates, n))
			})
			if u.do("navigate", args{"url": u.site.URL}); failures == 1 {
				u.collects(crates)
				return
			}
			u.failsToCollect("page 3 of the list", "502 Bad Gateway", "6 rows")
			u.sees(u.do("data", args{"filename": "crates.csv"}), "only a part", "crates.partial.csv")
			u.refused("compare", args{"file": "crates.csv"}, "only a part")
		})
	}
}

func TestASessionThatEndsInTheListIsRenewedOrNamed(t *testing.T) {
	for _, hasPassword := range []bool{true, false} {
		t.Run(fmt.Sprint("password ", hasPassword), func(t *testing.T) {
			t.Parallel()
			var renewed atomic.Bool
			site, vault := rig.NewSite(t, nil), secret.NewVault()
			if hasPassword {
				vault = secret.NewVault(secret.Secret{Name: "PASSWORD", Value: "moss-and-fern", Sites: site.URL})
			}
			u := newUser(t, setting{Secrets: vault}, "")
			u.site = site
			u.serve("/in", func(http.ResponseWriter, int) string { renewed.Store(true); return "<p>Welcome back" })
			u.serve("/list", func(_ http.ResponseWriter, n int) string {
				if n == 3 && !renewed.Load() {
					return `<title>Sign in</title><form method=post action=/in><label>Password <input type=password name=p></label><button>Sign in</button></form>`
				}
				return crateTable(pageOf(crates, n)) + nextLink(n)
			})
			if u.do("navigate", args{"url": u.site.URL + "/list"}); hasPassword {
				u.collects(crates)
			} else {
				u.failsToCollect("page 3 of the list", "asks to sign in", "errand login")
			}
		})
	}
}

func TestTheEndOfAListIsProved(t *testing.T) {
	t.Run("the page says that it has more", func(t *testing.T) {
		t.Parallel()
		u := visit(t, crateTable(crates[:3])+`<p>Showing 1 to 3 of 9 entries`)
		u.failsToCollect("3 of the 9 rows")
		u.sees(u.do("extract", args{"maxPages": 1}), "goes on after page 1")
	})
	t.Run("an error in the place of a page", func(t *testing.T) {
		t.Parallel()
		onList(t, func(_ http.ResponseWriter, n int) string {
			if n == 3 {
				return "<title>Crates</title><p>Something went wrong."
			}
			return crateTable(pageOf(crates, n)) + nextLink(n)
		}).failsToCollect("Something went wrong")
	})
	t.Run("a warning over an empty table", func(t *testing.T) {
		t.Parallel()
		onList(t, func(_ http.ResponseWriter, n int) string {
			if n == 3 {
				return "<p>Verbindung zur Datenbank verloren</p>" + crateTable(nil)
			}
			return crateTable(pageOf(crates, n)) + nextLink(n)
		}).failsToCollect("no rows, and says", "Datenbank")
	})
	t.Run("a page past the last", func(t *testing.T) {
		t.Parallel()
		onList(t, func(_ http.ResponseWriter, n int) string {
			if n == 4 {
				return "<title>Crates</title><p>There are no more crates."
			}
			return crateTable(pageOf(crates, n)) + fmt.Sprintf(`<a href="/list?n=%d">Next</a>`, n+1)
		}).collects(crates)
	})
	t.Run("late rows", func(t *testing.T) {
		t.Parallel()
		visit(t, crateTable(crates[:3])+`<progress id=bar></progress><script>
			setTimeout(() => { rowsHere.innerHTML += '`+crateRows(crates[3:])+`'; bar.remove() }, 1200)</script>`).collects(crates)
	})
	t.Run("late rows with no sign", func(t *testing.T) {
		t.Parallel()
		visit(t, crateTable(crates[:3])+`<script>setTimeout(() => rowsHere.innerHTML += '`+crateRows(crates[3:])+`', 1500)</script>`).collects(crates)
	})
	t.Run("another part of the page is broken", func(t *testing.T) {
		t.Parallel()
		u := newUser(t, setting{}, crateTable(crates)+`<script>fetch('/weather')</script>`)
		u.serve("/weather", func(w http.ResponseWriter, _ int) string { w.WriteHeader(http.StatusInternalServerError); return "" })
		u.do("navigate", args{"url": u.site.URL})
		u.collects(crates)
	})
}

func TestAListThatChangesBetweenItsPagesIsReadAgain(t *testing.T) {
	for name, later := range map[string][]int{"sorted anew": {8, 1, 2, 3, 4, 5, 6, 7, 9}, "a row less": crates[1:]} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var changed atomic.Bool
			onList(t, func(_ http.ResponseWriter, n int) string {
				if changed.CompareAndSwap(false, n > 1); changed.Load() {
					return crateTable(pageOf(later, n)) + nextLink(n)
				}
				return crateTable(pageOf(crates, n)) + nextLink(n)
			}).collects(slices.Sorted(slices.Values(later)))
		})
	}
	t.Run("with ties that hide a row", func(t *testing.T) {
		t.Parallel()
		onList(t, func(_ http.ResponseWriter, n int) string {
			return crateTable(pageOf([]int{1, 2, 3, 4, 5, 6, 5, 8, 9}, n)) + nextLink(n)
		}).failsToCollect("on two pages")
	})
	t.Run("at every page", func(t *testing.T) {
		t.Parallel()
		var turns atomic.Int32
		onList(t, func(_ http.ResponseWriter, n int) string {
			by := int(turns.Add(1)) % len(crates)
			return crateTable(pageOf(slices.Concat(crates[9-by:], crates[:9-by]), n)) + nextLink(n) + "<p>9 crates"
		}).collects(crates)
	})
}

func TestOneOfSeveralListsIsNamed(t *testing.T) {
	t.Parallel()
	u := visit(t, `<h2>In the yard</h2>`+strings.Replace(crateTable(crates[:3]), "<h1>Crates</h1>", "", 1)+
		`<h2>On the road</h2>`+strings.Replace(crateTable(crates[3:7]), "<h1>Crates</h1>", "", 1)+`<p>1–4 of 4`)
	u.refused("extract", nil, "several lists", `1. the table "In the yard", 3 rows`, `2. the table "On the road", 4 rows`)
	u.sees(u.do("extract", args{"list": "yard"}), "3 rows", "CR-101")
	u.sees(u.do("extract", args{"list": "2"}), "all 4", "CR-104")
	u.refused("extract", args{"list": "shed"}, `no list "shed"`, "On the road")
}

func TestExactValuesComeFromThePagesData(t *testing.T) {
	t.Parallel()
	vault := secret.NewVault(secret.Secret{Name: "PIN", Value: "gate-7781"})
	u := newUser(t, setting{Secrets: vault}, `<table><thead><tr><th>Code<th>Note<th>Weight<tbody id=rowsHere></table><script>
		fetch('/data').then((r) => r.json()).then(({ items }) => rowsHere.innerHTML = items.map((it) =>
			'<tr><td>' + it.code + '<td>' + it.note.slice(0, 7) + '…<td>' + it.kg.toFixed(1) + ' kg').join(''))</script>`)
	var total atomic.Int32
	u.serve("/data", func(w http.ResponseWriter, _ int) string {
		w.Header().Set("Content-Type", "application/json")
		return fmt.Sprintf(`{"totalCount": %d, "items": [{"code": "CR-101", "note": "Keep it upright", "kg": 1.234},
			{"code": "CR-102", "note": "Keep it by gate-7781", "kg": 20}]}`, 2+total.Load())
	})
	u.do("navigate", args{"url": u.site.URL})
	u.sees(u.do("extract", args{"where": `note contains "upright"`}), "| CR-101 | Keep it upright | 1.234 |", "in Note, Weight", "all 2")
	u.do("extract", args{"filename": "notes.csv"})
	u.sees(u.file("notes.csv"), "Keep it by {{secret.PIN}}")
	u.sees(u.do("extract", args{"asShown": true}), "| CR-101 | Keep it… | 1.2 kg |")
	total.Store(5)
	u.do("navigate", args{"url": u.site.URL})
	u.failsToCollect("2 of the 7 rows")
}

func TestALongListThatGrowsLosesNoRow(t *testing.T) {
	const page = `<table><thead><tr><th>Code<tbody id=rows></table><button id=more>Load more</button><script>let n = 0;
		(more.onclick = () => { for (const end = n + 160; n < end; n++) rows.insertAdjacentHTML('beforeend', '<tr><td>CR-' + n);
			while (rows.children.length > KEPT) rows.firstChild.remove(); more.hidden = n > 900 })()</script>`
	for name, kept := range map[string]string{"all stay": "9999", "the first go": "500"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := visit(t, strings.Replace(page, "KEPT", kept, 1))
			u.sees(u.do("extract", nil), "Collected 960 rows")
			u.sees(u.do("data", args{"unique": "Code"}), "960 rows, of")
		})
	}
}

func TestAPageThatGoesOnPastAFailedRequestIsNotWhole(t *testing.T) {
	t.Parallel()
	u := newUser(t, setting{}, crateTable(crates[:3])+`<button id=on>Load more</button><script>let n = 1;
		const add = () => fetch('/data?n=' + ++n).then(async (answer) => answer.ok ? rowsHere.innerHTML += await answer.text() : add());
		on.onclick = () => add().then(() => on.hidden = n > 3)</script>`)
	u.serve("/data", func(w http.ResponseWriter, n int) string {
		if n == 3 {
			w.WriteHeader(http.StatusServiceUnavailable)
		}
		return crateRows([]int{10 + n})
	})
	u.do("navigate", args{"url": u.site.URL})
	u.failsToCollect("n=3", "503")
}

func TestARowsPageThatFailsMakesTheResultPartial(t *testing.T) {
	t.Parallel()
	u := visit(t, `<table><tr><th>Code<th>Name<tr><td><a href=/one>CR-1</a><td>Tea<tr><td><a href=/two>CR-2</a><td>Rice</table>`, "/one", "<p>Weight: 4 kg")
	u.serve("/two", func(w http.ResponseWriter, _ int) string { w.WriteHeader(http.StatusBadGateway); return "Try later" })
	u.refused("extract", args{"filename": "crates.csv", "detail": true, "fields": args{"weight": "Weight"}}, "row 2", "502", "crates.partial.csv")
	if err := u.session.Rows.CheckWhole(nil); err == nil {
		t.Error("a task could end as done with that")
	}
}

func TestStepsAreNotDoneInGroupsThatNobodyNamed(t *testing.T) {
	t.Parallel()
	group := func(name string, numbers []int) (html string) {
		for _, n := range numbers {
			html += fmt.Sprintf(`<li class=claim><b class=who>Claim %d</b> <span class=sum>$%[1]d0</span> <button onclick="report(%[1]d)">Pick</button>`, n)
		}
		return "<section><h2>" + name + "</h2><ul>" + html + "</ul></section>"
	}
	u := visit(t, group("Waiting", crates[:3])+group("Refused", crates[3:5]))
	steps := []args{{"do": "click", "target": "Pick"}}
	u.refused("each", args{"steps": steps}, "Waiting, Refused")
	u.do("each", args{"steps": steps, "where": `group == "Refused"`})
	u.reported("4", "5")
}
