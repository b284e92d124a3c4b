package skills_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"testing"

	"errand/internal/rig"
)

func TestRepliesWaitForWhatTheActionCaused(t *testing.T) {
	u := visit(t, `<p id=out></p><input aria-label=City oninput="clearTimeout(window.wait); wait = setTimeout(() => get(this.value + 'o'), 300)">
		<button onclick="get('step').then(() => get('chained'))">Chain</button>
		<button onclick="history.pushState(0, '', '?two'); requestAnimationFrame(() => setTimeout(() => out.textContent = 'Second screen', 200))">Route</button>
		<button onclick="history.back()">Back</button>
		<button onclick="faded.style.opacity = 1">Fade</button><p id=faded style="opacity: 0; transition: opacity .2s .2s">Revealed</p>
		<button onclick="setTimeout(() => location = '/slow?ms=200&text=Arrived', 100)">Leave</button>
		<script>const get = async (text) => out.textContent = await (await fetch('/slow?ms=150&text=' + text)).text();
		onpopstate = () => get('First screen'); get('Loaded')</script>`)
	u.sees(u.first, "Loaded")
	u.sees(u.fill("City", "Osl"), "+ Oslo")
	u.sees(u.click("Chain"), "+ chained")
	u.sees(u.click("Route"), "?two", "+ Second screen")
	u.sees(u.click("Back"), "+ First screen")
	u.sees(u.click("Fade"), "+ Revealed")
	u.sees(u.click("Leave"), "\nArrived")
	u.sees(u.do("navigate_back", nil), "Chain")
}

func TestAPageThatIsNeverIdle(t *testing.T) {
	u := visit(t, `<p id=clock></p><p id=out></p><button onclick="out.textContent = 'Noted'">Note</button><button onclick="fetch('/hang?mine')">Subscribe</button>
		<script>(async () => { for (;;) await fetch('/slow?ms=200') })(); (function tick() { clock.textContent = Date.now(); setTimeout(tick, 80) })()</script>`)
	u.sees(u.click("Note"), "+ Noted", "!Still loading")
	u.sees(u.click("Subscribe"), "Still loading", "/hang?mine", "!/slow")
}

func TestWaitFor(t *testing.T) {
	u := visit(t, `<p id=out>Baking</p><button onclick="setTimeout(() => out.textContent = 'Cake is ready', 900)">Start</button>`)
	u.click("Start")
	u.do("wait_for", args{"text": "cake is  ready", "textGone": "Baking"})
	u.sees(u.view(), "Cake is ready")
	u.refused("wait_for", args{"text": "Pie", "time": 0.2}, `"Pie" did not appear`)
	u.refused("wait_for", args{"time": 31}, "at most 30")
}

func TestPagesThatDoNotLoad(t *testing.T) {
	u := visit(t, `<a href=/hang>Stuck</a>`)
	u.refused("click", args{"target": u.ref("Stuck")}, "did not answer in 5s")
	u.refused("navigate", args{"url": u.site.URL + "/hang"}, "did not answer in 5s")
	u.sees(u.view(), "Stuck")
	u.refused("navigate", args{"url": rig.DeadURL()}, "nothing is listening")
	u.refused("navigate", args{"url": "javascript:alert(1)"}, "not a web address")
	u.refused("navigate", args{"url": "chrome://settings"}, "not a web address")
	u.sees(u.do("navigate", args{"url": u.site.URL + "/missing"}), "404 Not Found")
	u.site.HandleFunc("/endless", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "<!doctype html><meta charset=utf-8><p>The beginning</p>")
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	u.sees(u.do("navigate", args{"url": u.site.URL + "/endless"}), "The beginning", "Still loading: the rest of the page")
}

func TestAScriptThatNeverReturns(t *testing.T) {
	u := visit(t, `<button onclick="for (;;);">Spin</button><button onclick="report('alive')">Ping</button>`)
	u.refused("click", args{"target": u.ref("Spin")}, "did not answer")
	u.click("Ping")
	u.reported("alive")
}

func TestDialogs(t *testing.T) {
	u := visit(t, `<button onclick="report(confirm('Sure?'))">Confirm</button><button onclick="report(prompt('Name?', 'usual')); alert('Thanks')">Prompt</button>
		<a href=/next>Away</a><script>onbeforeunload = (e) => e.preventDefault()</script>`, "/next", "Elsewhere")
	prompt := u.ref("Prompt")
	u.sees(u.click("Confirm"), `confirm "Sure?"`, "browser_handle_dialog")
	u.refused("click", args{"target": prompt}, "a dialog is open")
	u.do("handle_dialog", args{"accept": false})
	u.click("Prompt")
	u.sees(u.do("handle_dialog", args{"accept": true}), `alert "Thanks"`)
	u.do("handle_dialog", args{"accept": true})
	u.refused("handle_dialog", args{"accept": true}, "no dialog")
	u.sees(u.click("Away"), "whether to leave")
	u.sees(u.do("handle_dialog", args{"accept": false}), "!Elsewhere")
	u.click("Away")
	u.sees(u.do("handle_dialog", args{"accept": true}), "Elsewhere")
	u.reported("false", "usual")
}

func TestTabs(t *testing.T) {
	u := visit(t, `<title>Home</title><a href=/terms target=_blank>Terms</a><button onclick="open('/picker', '', 'width=400,height=300')">Pick</button><p id=out></p>`,
		"/terms", "<title>Terms</title>Small print", "/picker", `<button onclick="opener.out.textContent = 'Chose blue'; window.close()">Blue</button>`)
	pick := u.ref("Pick")
	u.sees(u.click("Terms"), "A new tab opened: tab 1", "Small print")
	u.refused("click", args{"target": pick}, "no longer on this tab")
	u.sees(u.do("tabs", args{"action": "list"}), "0: Home", "1: Terms", "/terms (current)")
	u.do("tabs", args{"action": "select", "index": 0})
	u.do("click", args{"target": pick})
	u.sees(u.click("Blue"), "Tab 2 closed", "Chose blue")
	u.sees(u.do("tabs", args{"action": "close", "index": 1}), "!Terms")
	u.sees(u.do("tabs", args{"action": "new", "url": u.site.URL + "/terms"}), "Opened tab 1", "Small print")
	u.refused("tabs", args{"action": "select", "index": 7}, "no tab 7")
}

func TestDownloadsNeverOverwrite(t *testing.T) {
	u := visit(t, `<a href="/slow?text=figures" download="../report.txt">Get</a>`)
	u.click("Get")
	result, err := u.try("click", args{"target": u.ref("Get")})
	if err != nil || len(result.Files) != 1 || filepath.Dir(result.Files[0]) != u.output {
		t.Fatalf("got %+v, %v", result, err)
	}
	u.sees(result.Text, "Downloaded", "report-2.txt")
	if content, err := os.ReadFile(result.Files[0]); string(content) != "figures" {
		t.Errorf("the file holds %q, %v", content, err)
	}
}

func TestAFormsOutcomeIsNamed(t *testing.T) {
	u := visit(t, `<title>Guests</title><h1>Guests</h1><p>Ann</p><script>if (location.search) document.write('<p>Saved: Bo</p>')</script>
		<form><input name=who aria-label=Name><button>Add</button></form>`)
	u.sees(u.fill("Name", "Bo"), "not submitted yet")
	u.sees(u.click("Add"), `button "Add" [e`, "\nNew on the page: Saved: Bo", "!; textbox")
}

func TestASlowDownloadIsWaitedFor(t *testing.T) {
	u := visit(t, `<a href="/slow?ms=400&text=late" download="late.txt">Get</a>
		<button onclick="Object.assign(document.createElement('a'), {href: '/slow?ms=400', download: 'made.txt'}).click()">Make</button>`)
	u.sees(u.click("Get"), "Downloaded", "late.txt")
	u.sees(u.click("Make"), "Downloaded", "made.txt")
}

func TestAPageIsShownWithTheFramesInItsHTML(t *testing.T) {
	u := visit(t, `<a href=/letter>Open</a>`, "/letter", `<iframe src="/slow?ms=300&text=Dear+reader"></iframe>`)
	u.sees(u.click("Open"), "Dear reader")
}
