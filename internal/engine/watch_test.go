package engine_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/engine/watch"
	"errand/internal/rig"
)

// lookout is a watch on a page that the test changes.
type lookout struct {
	*desk
	site *rig.Site
	page *rig.Changing
}

func newLookout(t *testing.T) *lookout {
	l := &lookout{desk: newDesk(t), site: rig.NewSite(t, nil), page: &rig.Changing{}}
	l.site.Handle("/boats", l.page)
	return l
}

// check shows a page to a watch. It returns what the watch says, after "failed: " or "news: " if it is that, and what
// it has seen.
func (l *lookout) check(spec watch.Spec, seen, page string) (said, nowSeen string) {
	l.page.Set(page)
	spec.URL = l.site.URL + "/boats" + spec.URL
	report, finding := l.session.Watch(l.Context(), engine.Watching{Name: "boats", Spec: spec, Seen: seen})
	switch {
	case report.Status != agent.Done:
		return "failed: " + report.Error, seen
	case finding.News:
		return "news: " + finding.Text, finding.Seen
	}
	return finding.Text, finding.Seen
}

const (
	harbour   = `<title>Boats</title><nav><a href=/>Home</a> <a href=/tides>Tides</a></nav><h1>Boats</h1>`
	boatsHead = `<table><thead><tr><th>Boat<th>State<tbody>`
	boats     = boatsHead + `<tr><td>Avocet<td>Moored<tr><td>Dunlin<td>Moored<tr><td>Godwit<td>At sea<tr><td>Knot<td>Moored</table>`
)

func TestAWatchTakesNothingElseForItsContent(t *testing.T) {
	t.Parallel()
	l := newLookout(t)
	l.site.HandleFunc("/refused", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) })
	const maintenance = `<title>Gleich zurück</title><h1>Gleich zurück</h1><p>Wir bauen um.</p>`
	_, text := l.check(watch.Spec{}, "", harbour+boats)
	for page, want := range map[string]string{
		maintenance: "failed: another page",
		harbour + `<p>` + strings.Repeat("Members see more. ", 20) + `<form><input name=u><input type=password></form>`: "failed: the page asks for a password",
		harbour + `<label><input type=checkbox name=captcha> I am not a robot</label>`:                                  "shows a CAPTCHA",
		harbour + boatsHead + `</table><p role=alert>Das ging schief.</p>`:                                              "failed: an error",
		harbour + `<p>Bitte später wiederkommen.</p>`:                                                                   "failed: a message",
		harbour + boatsHead + `</table><script>fetch('/refused')</script>`:                                              "answered 401",
		harbour + boatsHead + `</table><p>Keine Boote.</p>`:                                                             "- Knot | Moored",
	} {
		said, _ := l.check(watch.Spec{}, text, page)
		rig.Contains(t, said, want)
	}

	said, _ := l.check(watch.Spec{}, text, maintenance)
	rig.Contains(t, said, "Wir bauen um", "errand schedule accept boats")

	said, _ = l.check(watch.Spec{}, "", harbour+`<h1>Log in</h1><p>`+strings.Repeat("Members see more. ", 20)+`<input type=password>`)
	rig.Contains(t, said, "failed: ", "errand login")

	said, _ = l.check(watch.Spec{Target: "#fleet"}, "", harbour+boats)
	rig.Contains(t, said, `failed: the page has no "#fleet"`)

	rows := watch.Spec{Kind: watch.Table}
	_, table := l.check(rows, "", harbour+boats)
	said, _ = l.check(rows, table, harbour+`<table><tr><th>Day<th>Tide<tr><td>Mon<td>high<tr><td>Tue<td>low</table>`)
	rig.Contains(t, said, "failed: another list")
	said, empty := l.check(rows, table, harbour+`<p>There are no boats.</p>`)
	rig.Contains(t, said, "news: - Avocet: Moored")
	said, _ = l.check(rows, empty, harbour+boats)
	rig.Contains(t, said, "news: + Avocet: Moored")
}

func TestAWatchOnOneOfSeveralLists(t *testing.T) {
	t.Parallel()
	l := newLookout(t)
	page := func(age, state string) string {
		seen := `<td><span title="2030-03-05 10:00">` + age + `</span>`
		return harbour + `<h2>North</h2>` + boats + `<h2>South</h2><table><tr><th>Boat<th>State<th>Seen<tr><td>Tern<td>` + state + seen +
			`<tr><td>Skua<td>Moored` + seen + `<tr><td>Gull<td>Moored` + seen + `</table>`
	}
	said, _ := l.check(watch.Spec{Kind: watch.Table}, "", page("gestern", "Moored"))
	rig.Contains(t, said, "failed: the page has several lists", `"South"`, "--list")
	south := watch.Spec{Kind: watch.Table, List: "South"}
	_, seen := l.check(south, "", page("gestern", "Moored"))
	if said, _ := l.check(south, seen, page("vor 2 Tagen", "At sea")); said != "news: ~ Tern, State: Moored → At sea" {
		t.Error(said)
	}
}

func TestAWatchSeesPastCachesAndBelowTheScreen(t *testing.T) {
	t.Parallel()
	l, state := newLookout(t), &rig.Changing{}
	l.site.HandleFunc("/state", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=3600")
		state.ServeHTTP(w, r)
	})
	l.site.HandleFunc("/worker.js", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/javascript")
		_, _ = io.WriteString(w, `onactivate = () => clients.claim(); onfetch = (e) => e.respondWith(caches.open('all').then(
			async (cache) => await cache.match(e.request) ?? cache.add(e.request).then(() => cache.match(e.request))))`)
	})
	page := func(age string) string {
		return fmt.Sprintf(`<p>Gezählt <time datetime="2030-03-05T10:00Z">%s</time></p>
			<div id=pane style="height:300px;overflow:auto"><ul id=rows style="height:900px;margin:0;position:relative"></ul></div>
			<script>navigator.serviceWorker.register('/worker.js');
			fetch('/state').then((reply) => reply.text()).then((state) => (pane.onscroll = () => {
				const first = Math.floor(pane.scrollTop / 30);
				rows.innerHTML = Array.from({length: Math.min(11, 30 - first)}, (_, i) => first + i).map((n) =>
					'<li style="position:absolute;height:30px;top:' + n * 30 + 'px">Berth ' + n + ' ' + (n == 25 ? state : 'free')).join('');
			})())</script>`, age)
	}
	spec := watch.Spec{URL: "#/berths"}
	state.Set("free")
	_, seen := l.check(spec, "", page("gestern"))
	state.Set("taken")
	if said, _ := l.check(spec, seen, page("vor 2 Tagen")); said != "news: - Berth 25 free\n+ Berth 25 taken" {
		t.Error(said)
	}
}
