package browser_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/coder/websocket"

	"errand/internal/browser"
	"errand/internal/guard/site"
	"errand/internal/rig"
)

// reaching tries every way in which a page can make a request to TO, and says when all have ended.
const reaching = `<script type=speculationrules>{"prefetch": [{"urls": ["TO/prefetch"]}], "prerender": [{"urls": ["TO/prerender"]}]}</script>
<link rel=prefetch href=TO/link><iframe src=TO/frame></iframe><img src=TO/picture><script>
const socket = (path) => new Promise((end) => { const s = new WebSocket('TO'.replace('http', 'ws') + path); s.onmessage = s.onerror = end })
const inWorker = (code) => new Promise((end) => { new Worker(URL.createObjectURL(new Blob(['(' + code + ').catch(() => {}).then(() => postMessage(1))']))).onmessage = end })
navigator.sendBeacon('TO/beacon')
Promise.allSettled([
  fetch('TO/fetch', {mode: 'no-cors'}), fetch('/hop?to=TO/redirect', {mode: 'no-cors'}), socket('/socket'),
  inWorker("fetch('TO/worker', {mode: 'no-cors'})"), inWorker('(' + socket + ')("/worker-socket")'),
  navigator.serviceWorker.register('/service.js?TO/service').then(() => navigator.serviceWorker.ready),
]).then(() => new Promise((end) => setTimeout(end, 1500))) // pages are fetched ahead only while this one is in front
  .then(() => { open('TO/popup'); setTimeout(() => report('ended'), 500) })
</script>`

// listener notes the paths that it is asked for.
type listener struct {
	mu    sync.Mutex
	paths []string
}

func (l *listener) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	l.mu.Lock()
	l.paths = append(l.paths, r.URL.Path)
	l.mu.Unlock()
	if r.Header.Get("Upgrade") == "" {
		return
	}
	if conn, err := websocket.Accept(w, r, &websocket.AcceptOptions{InsecureSkipVerify: true}); err == nil {
		_ = conn.Write(r.Context(), websocket.MessageText, []byte("hello"))
		_ = conn.Close(websocket.StatusNormalClosure, "")
	}
}

func (l *listener) heard() []string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return slices.Clone(l.paths)
}

func TestOriginsGovernEveryRequest(t *testing.T) {
	for _, c := range []struct {
		name, allowed, blocked string
		isolated, reaches      bool
	}{
		{"allowed", "HOME;AWAY", "", false, true}, {"not allowed", "HOME", "", false, false}, {"blocked", "", "AWAY", true, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			far := &listener{}
			away := httptest.NewServer(far)
			defer away.Close()
			home := rig.NewSite(t, map[string]string{"/": strings.ReplaceAll(reaching, "TO", away.URL)})
			home.HandleFunc("/hop", func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, r.FormValue("to"), http.StatusFound) })
			home.HandleFunc("/service.js", func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Content-Type", "text/javascript")
				_, _ = io.WriteString(w, `oninstall = (e) => e.waitUntil(fetch(location.search.slice(1), {mode: 'no-cors'}).catch(() => {}))`)
			})
			options, fill := rig.BrowserOptions(t), strings.NewReplacer("HOME", home.URL, "AWAY", away.URL).Replace
			options.Origins, _ = site.ParseOrigins(fill(c.allowed), fill(c.blocked))
			tab := open(t, rig.Browser(t, options), browser.ContextOptions{Isolated: c.isolated})
			read(t, tab, home.URL)
			rig.Eventually(t, "the requests to end", func() bool { return len(home.Reports()) > 0 })
			err := tab.Navigate(t.Context(), home.URL+"/hop?to="+away.URL)
			if heard := strings.Join(far.heard(), " ") + " "; c.reaches {
				rig.Contains(t, heard, "/frame", "/picture", "/popup", "/beacon", "/fetch", "/redirect", "/socket", "/worker ", "/worker-socket", "/service")
			} else if heard != " " || err == nil || !strings.Contains(err.Error(), "-origins") {
				t.Errorf("it heard %q, and the redirect gave %v", heard, err)
			}
		})
	}
}

func TestLimitedOriginsKeepThePersonsProxy(t *testing.T) {
	far, used := &listener{}, &listener{}
	away := httptest.NewServer(far)
	defer away.Close()
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodConnect {
			(&httputil.ReverseProxy{Rewrite: func(p *httputil.ProxyRequest) {
				p.Out.URL.Scheme, p.Out.URL.Host = "http", away.Listener.Addr().String()
			}}).ServeHTTP(w, r)
		} else if r.Host == "behind.example:80" {
			used.ServeHTTP(w, r)
		}
	}))
	defer proxy.Close()
	home := rig.NewSite(t, map[string]string{"/": `<script>fetch('http://behind.example/fetch', {mode: 'no-cors'}); new WebSocket('ws://behind.example/')</script>`})
	options := rig.BrowserOptions(t)
	options.Origins, _ = site.ParseOrigins(home.URL+";behind.example", "")
	options.Proxy = proxy.URL
	read(t, open(t, rig.Browser(t, options), browser.ContextOptions{}), home.URL)
	rig.Eventually(t, "both to pass the proxy", func() bool { return slices.Contains(far.heard(), "/fetch") && len(used.heard()) > 0 })
}
