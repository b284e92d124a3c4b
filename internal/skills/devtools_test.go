package skills_test

import (
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"testing"

	"errand/internal/browser"
	"errand/internal/guard"
)

func TestRequestsAndRoutes(t *testing.T) {
	u := visit(t, `<p id=out></p><button onclick="fetch('/api/echo', {method: 'POST', body: 'ping'}).then((r) => r.text(), () => 'unreachable').then((t) => out.textContent = t)">Call</button>`)
	u.site.HandleFunc("/api/echo", func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, "pong ", r.Header.Get("X-Team")) })
	u.click("Call")
	list := u.do("network_requests", nil)
	u.sees(list, "POST "+u.site.URL+"/api/echo → 200", "!report.js")
	u.sees(u.do("network_requests", args{"static": true, "filter": `\.js$`}), "report.js", "!echo")
	index := regexp.MustCompile(`(\d+)\. POST`).FindStringSubmatch(list)[1]
	u.sees(u.do("network_request", args{"index": index, "part": "request-body"}), "ping")
	u.sees(u.do("network_request", args{"index": index, "part": "response-body"}), "pong")
	u.sees(u.do("network_request", args{"index": index}), "Content-Length: 5")
	u.refused("network_request", args{"index": 999}, "no request 999")

	u.refused("route", args{"pattern": "**", "headers": "X-Team: a\r\nCookie: b"}, "not a header")
	u.do("route", args{"pattern": "**/api/*", "headers": "X-Team: blue"})
	u.sees(u.click("Call"), "+ pong blue")
	u.do("route", args{"pattern": "**/api/*", "body": "假的"})
	u.sees(u.click("Call"), "+ 假的")
	u.sees(u.do("route", args{"pattern": "**/api/*", "block": true}), "is blocked", "!answered")
	u.sees(u.click("Call"), "+ unreachable")
	u.do("unroute", nil)
	u.sees(u.click("Call"), "+ pong", "!blue")
}

func TestCookiesAndStorage(t *testing.T) {
	u := visit(t, `<script>localStorage.theme = 'dark'; document.cookie = 'seen=1'</script><iframe id=other src="OTHER/inner"></iframe>`,
		"/inner", `<script>sessionStorage.step = 'two'</script>Inner`)
	u.do("cookies", args{"action": "set", "name": "token", "value": "abc"})
	u.do("cookies", args{"action": "delete", "name": "seen"})
	u.sees(u.do("cookies", args{"action": "list"}), "token=abc", "!seen")
	u.sees(u.do("evaluate", args{"function": "() => document.cookie"}), `"token=abc"`)
	u.sees(u.do("storage", args{"action": "list", "area": "session", "target": "#other"}), u.site.Other, "step=two")
	u.do("storage", args{"action": "set", "key": "名", "value": "值"})
	u.do("storage", args{"action": "delete", "key": "theme"})
	u.do("storage_state", args{"filename": "state.json"})
	state, err := browser.ReadStorageState(filepath.Join(u.output, "state.json"))
	if err != nil {
		t.Fatal(err)
	}
	u.sees(fmt.Sprint(state), "token abc", "名 值", "!theme")
	u.answer = func() guard.Answer { return guard.No }
	u.refused("cookies", args{"action": "list"}, "declined", "!abc")
}

func TestConsoleScriptsAndDOM(t *testing.T) {
	u := visit(t, `<h1 id=title style="color: red">Old</h1><input type=password value=hunter2><iframe id=other src="OTHER/inner"></iframe>
		<script>console.debug('detail'); console.log('count', {n: 3}); null.x</script>`,
		"/inner", `<script>window.mark = 'inner'; console.warn('from the frame')</script>Inner`)
	u.sees(u.do("console_messages", nil), "info: count {n: 3}", "error: Uncaught TypeError", "warning: from the frame", "!detail")
	u.sees(u.do("console_messages", args{"level": "error"}), "TypeError", "!count")
	u.sees(u.do("evaluate", args{"function": "async () => ({sum: 1 + 2})"}), `{"sum":3}`)
	u.sees(u.do("evaluate", args{"function": "(e) => e.textContent", "target": "#title"}), `"Old"`)
	u.sees(u.do("evaluate", args{"function": "() => mark", "target": "#other"}), `"inner"`)
	u.refused("evaluate", args{"function": "() => absent()"}, "absent is not defined")
	u.sees(u.do("dom", args{"target": "#title", "styles": "color"}), "color: rgb(255, 0, 0)", `<h1 id="title"`)
	u.sees(u.do("dom", nil), `type="password"`, "!hunter2")
	u.sees(u.do("dom_edit", args{"target": "#title", "text": "<b>New", "styles": args{"color": "blue"}}), "+ # <b>New")
	u.sees(u.do("dom", args{"target": "#title", "styles": "color"}), "rgb(0, 0, 255)")
	u.refused("dom_edit", args{"target": "#title", "styles": args{"color": "loud"}}, "not valid CSS")
}

func TestClipboard(t *testing.T) {
	u := visit(t, `<input aria-label=Note>`)
	u.do("clipboard", args{"text": "复制 this"})
	u.click("Note")
	u.sees(u.do("press_key", args{"key": "ControlOrMeta+v"}), `= "复制 this"`)
	u.sees(u.do("clipboard", nil), "复制 this")
}

func TestEmulation(t *testing.T) {
	u := visit(t, `<meta name=viewport content="width=device-width">Page`)
	says := func(expression string, parts ...string) {
		t.Helper()
		u.sees(u.do("evaluate", args{"function": "() => " + expression}), parts...)
	}
	u.do("resize", args{"width": 500, "height": 400})
	says("[innerWidth, innerHeight]", "[500,400]")
	u.refused("resize", args{"width": 0, "height": 400}, "from 1 to")
	u.do("emulate_media", args{"colorScheme": "dark"})
	says("matchMedia('(prefers-color-scheme: dark)').matches", "true")
	u.refused("emulate", args{"timeZone": "Mars/Olympus"}, "refused")
	u.do("emulate", args{"device": "Pixel 5", "locale": "zh-CN", "timeZone": "Asia/Shanghai", "latitude": 31.2, "longitude": 121.5})
	u.do("tabs", args{"action": "new", "url": u.site.URL})
	says("[innerWidth, navigator.userAgent, navigator.language, new Date(0).getHours()]", "[393,", "Android", `"zh-CN",8]`)
	says("new Promise((done) => navigator.geolocation.getCurrentPosition((at) => done(at.coords.latitude)))", "31.2")
	u.do("emulate", args{"offline": true})
	says("fetch('/').then(() => 'reached', () => 'cut off ' + navigator.onLine)", "cut off false")
	u.do("emulate", args{"reset": true})
	says("fetch('/').then(() => [innerWidth, /Android/.test(navigator.userAgent)])", "[1280,false]")
}

func TestOlderNames(t *testing.T) {
	u := visit(t, `<a href="/two">Next</a>`, "/two", "Second page")
	u.do("click", args{"element": "the link", "ref": u.ref("Next")})
	u.sees(u.do("go_back", nil), "Next")
	u.sees(u.do("navigate_forward", nil), "Second page")
	u.do("tab_new", args{"url": u.site.URL})
	u.sees(u.do("tab_list", nil), "0: ", "1: ")
	u.sees(u.do("screenshot", args{"raw": true}), ".png")
}

func TestIsolatedTabsShareNoCookies(t *testing.T) {
	u := visit(t, `<script>document.write('Had: ' + document.cookie); document.cookie = 'who=first'</script>`)
	u.sees(u.do("tabs", args{"action": "new", "url": u.site.URL}), "who=first")
	u.sees(u.do("tabs", args{"action": "new", "url": u.site.URL, "isolatedContext": "guest"}), "Had:", "!who=first")
}
