package browser_test

import (
	"errors"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/rig"
	"errand/internal/view"
)

func open(t testing.TB, b *browser.Browser, options browser.ContextOptions) *browser.Tab {
	t.Helper()
	c, err := b.NewContext(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	tab, err := c.NewTab(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return tab
}

func read(t testing.TB, tab *browser.Tab, url string) string {
	t.Helper()
	if err := tab.Navigate(t.Context(), url); err != nil {
		t.Fatal(err)
	}
	page, err := tab.Look(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return page.View(view.Options{})
}

var loginPages = map[string]string{
	"/login": `<script>document.cookie = 'session=open'; localStorage.name = 'Mei'</script>`,
	"/":      `<script>document.write('cookie ', document.cookie, ', name ', localStorage.name)</script>`,
}

func TestAProfileKeepsLoginsAndHasOneOwner(t *testing.T) {
	site, options := rig.NewSite(t, loginPages), rig.BrowserOptions(t)
	options.ProfileDir = filepath.Join(t.TempDir(), "my profile")
	first := rig.Browser(t, options)
	read(t, open(t, first, browser.ContextOptions{}), site.URL+"/login")
	rig.Contains(t, read(t, open(t, first, browser.ContextOptions{Isolated: true}), site.URL), "cookie , name undefined")
	if _, err := browser.Open(t.Context(), options); !errors.Is(err, browser.ErrProfileInUse) {
		t.Errorf("got %v", err)
	}
	first.Close()
	rig.Contains(t, read(t, open(t, rig.Browser(t, options), browser.ContextOptions{}), site.URL), "cookie session=open, name Mei")
}

func TestStorageState(t *testing.T) {
	site, path := rig.NewSite(t, loginPages), filepath.Join(t.TempDir(), "state.json")
	load := func(content string) (*browser.StorageState, error) {
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		return browser.ReadStorageState(path)
	}
	for _, bad := range []string{"", "[]", "{}", `{"cookies": [`} {
		if _, err := load(bad); err == nil || !strings.Contains(err.Error(), "not a storage state") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
	state, err := load("\ufeff" + `{"cookies": [{"name": "a", "value": "b", "domain": "127.0.0.1", "path": "/", "expires": -1, "sameSite": "Lax"}],` + "\r\n" +
		`"origins": [{"origin": "` + site.URL + `", "localStorage": [{"name": "name", "value": "梅"}]}]}`)
	if err != nil {
		t.Fatal(err)
	}
	tab := open(t, rig.Browser(t, rig.BrowserOptions(t)), browser.ContextOptions{Isolated: true, State: state})
	rig.Contains(t, read(t, tab, site.URL), "cookie a=b, name 梅")
}

func TestAttachingLeavesTheBrowserRunning(t *testing.T) {
	site := rig.NewSite(t, loginPages)
	endpoint := rig.Endpoint(t, site.URL+"/login")
	for range 2 {
		b := rig.Browser(t, browser.Options{Endpoint: endpoint})
		tab := open(t, b, browser.ContextOptions{})
		rig.Eventually(t, "the person's own login", func() bool { return strings.Contains(read(t, tab, site.URL), "session=open") })
		tab.Context().Close(t.Context())
		b.Close()
	}
	if _, err := browser.Open(t.Context(), browser.Options{Endpoint: site.URL}); err == nil || !strings.Contains(err.Error(), "--remote-debugging-port") {
		t.Errorf("got %v", err)
	}
}

func TestACrashedTabCanBeLoadedAgain(t *testing.T) {
	site := rig.NewSite(t, map[string]string{"/": "Alive"})
	tab := open(t, rig.Browser(t, rig.BrowserOptions(t)), browser.ContextOptions{Isolated: true})
	read(t, tab, site.URL)
	_ = tab.Navigate(t.Context(), "chrome://crash")
	if _, err := tab.Look(t.Context(), nil); !errors.Is(err, browser.ErrCrashed) {
		t.Errorf("got %v", err)
	}
	rig.Contains(t, read(t, tab, site.URL), "Alive")
}

func TestOriginsGovernEveryRequest(t *testing.T) {
	site := rig.NewSite(t, map[string]string{
		"/":      `<iframe src="OTHER/inner"></iframe><script>fetch('OTHER/inner', {mode: 'no-cors'}).then(() => 'reached', () => 'blocked').then((t) => document.body.append(t))</script>`,
		"/inner": "Forbidden text",
	})
	site.Handle("/hop", http.RedirectHandler(site.Other+"/inner", http.StatusFound))
	options := rig.BrowserOptions(t)
	options.Origins, _ = browser.ParseOrigins("http://127.0.0.1:*", "")
	tab := open(t, rig.Browser(t, options), browser.ContextOptions{Isolated: true})
	rig.Contains(t, read(t, tab, site.URL), "blocked", "!Forbidden text")
	if err := tab.Navigate(t.Context(), site.URL+"/hop"); err == nil || !strings.Contains(err.Error(), "--allowed-origins") {
		t.Errorf("got %v", err)
	}
}

func TestOriginPatterns(t *testing.T) {
	origins, err := browser.ParseOrigins("https://a.example; *.b.example, 例子.example", "ads.b.example")
	if err != nil {
		t.Fatal(err)
	}
	for address, want := range map[string]bool{
		"https://a.example/100%": true, "https://a.example:443/": true, "http://x.b.example:81/": true, "http://xn--fsqu00a.example/": true,
		"http://a.example/": false, "https://a.example.evil.example/": false, "https://a.example@evil.example/": false,
		"https://notb.example/": false, "https://ads.b.example./": false,
	} {
		if origins.Permits(address) != want {
			t.Errorf("%s: want %t", address, want)
		}
	}
	if _, err := browser.ParseOrigins("https://a.example/path", ""); err == nil {
		t.Error("a path is no origin")
	}
}
