package browser_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/rig"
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
