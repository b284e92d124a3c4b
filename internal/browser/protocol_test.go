package browser_test

import (
	"bytes"
	"fmt"
	"image/color"
	"image/png"
	"math"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/browser/cdp"
	"errand/internal/rig"
)

func TestAnOldBrowserIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "old")
	answer, err := os.Create(path + ".answer")
	if err != nil {
		t.Fatal(err)
	}
	defer answer.Close()
	if err := cdp.NewCBORPipe(answer, answer).Write([]byte(`{"id": 1, "result": {"product": "Chrome/133.0.6943.53"}}`)); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte("#!/bin/sh\nhead -c 1 <&3\ncat \"$0.answer\" >&4\ncat <&3\n"), 0o700); err != nil {
		t.Fatal(err)
	}
	_, err = browser.Open(t.Context(), browser.Options{ExecutablePath: path, Headless: true})
	rig.Contains(t, fmt.Sprint(err), "too old", "Chrome/133.0.6943.53", "version 142 or later")
	manifest, _ := os.ReadFile("../../extension/static/manifest.json")
	rig.Contains(t, string(manifest), fmt.Sprintf(`"minimum_chrome_version": "%d"`, browser.OldestVersion))
}

func TestAnEndpointBehindAProxy(t *testing.T) {
	port, _ := url.Parse(rig.Endpoint(t, "about:blank"))
	proxy := httptest.NewServer(&httputil.ReverseProxy{Rewrite: func(r *httputil.ProxyRequest) {
		if r.SetURL(port); r.In.FormValue("as") != "" {
			r.Out.Host = r.In.FormValue("as")
		}
	}})
	defer proxy.Close()
	rig.Browser(t, browser.Options{Endpoint: proxy.URL + "?token=1"})
	_, err := browser.Open(t.Context(), browser.Options{Endpoint: proxy.URL + "?as=browser.test"})
	rig.Contains(t, fmt.Sprint(err), "only to an IP address or localhost")
}

func TestAPictureOfAZoomedPage(t *testing.T) {
	options := rig.BrowserOptions(t)
	options.ProfileDir, options.NamedProfile = t.TempDir(), true
	settings := fmt.Appendf(nil, `{"partition": {"default_zoom_level": {"x": %v}}}`, math.Log(2)/math.Log(1.2))
	if err := os.Mkdir(filepath.Join(options.ProfileDir, "Default"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(options.ProfileDir, "Default", "Preferences"), settings, 0o600); err != nil {
		t.Fatal(err)
	}
	site := rig.NewSite(t, map[string]string{"/": `<body style="margin: 0; height: 1000px">
		<div style="position: absolute; right: 0; top: 990px; width: 10px; height: 10px; background: blue"></div><script>scrollTo(0, 1000)</script>`})
	tab := open(t, rig.Browser(t, options), browser.ContextOptions{})
	read(t, tab, site.URL)
	for want, shot := range map[string]browser.ShotOptions{"(640,360)": {}, "(1280,720)": {DevicePixels: true}, "(640,1000)": {FullPage: true}} {
		taken, err := tab.Screenshot(t.Context(), shot)
		if err != nil {
			t.Fatal(err)
		}
		picture, err := png.Decode(bytes.NewReader(taken.Data))
		if err != nil {
			t.Fatal(err)
		}
		size := picture.Bounds().Max
		if corner := picture.At(size.X-4, size.Y-4); size.String() != want || corner != (color.RGBA{B: 255, A: 255}) {
			t.Errorf("%+v: got %v with %v in the corner, want %s with blue", shot, size, corner, want)
		}
	}
}

func TestWhatTheBrowserOnlyHintsAt(t *testing.T) {
	site := rig.NewSite(t, map[string]string{
		"/":      `<iframe src="OTHER/set"></iframe>`,
		"/set":   `<script>document.cookie = 'chip=salted; Secure; SameSite=None; Partitioned'</script>`,
		"/outer": `<iframe src="OTHER/show"></iframe>`,
		"/show":  `<script>document.write('Cookies: ', document.cookie, '.')</script>`,
	})
	b := rig.Browser(t, rig.BrowserOptions(t))
	tab := open(t, b, browser.ContextOptions{})

	t.Run("a cookie stays in its partition", func(t *testing.T) {
		read(t, tab, site.URL)
		state, err := b.ProfileState(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		seeded := open(t, b, browser.ContextOptions{Isolated: true, State: state})
		rig.Contains(t, read(t, seeded, site.URL+"/outer"), "Cookies: chip=salted.")
		rig.Contains(t, read(t, seeded, site.Other+"/show"), "Cookies: .")
	})
	t.Run("which cookie is refused", func(t *testing.T) {
		err := tab.Context().SetCookies(t.Context(), []browser.Cookie{{Name: "good", URL: site.URL}, {Name: "bad", Value: "a;b", URL: site.URL}})
		rig.Contains(t, fmt.Sprint(err), `the cookie "bad"`)
	})
	t.Run("why no page came", func(t *testing.T) {
		site.HandleFunc("/empty", func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) })
		site.Handle("/loop", http.RedirectHandler("/loop", http.StatusFound))
		site.HandleFunc("/locked", func(w http.ResponseWriter, r *http.Request) {
			if _, _, given := r.BasicAuth(); !given {
				w.Header().Set("WWW-Authenticate", "Basic")
				w.WriteHeader(http.StatusUnauthorized)
			}
			_, _ = w.Write([]byte("Inside"))
		})
		for path, want := range map[string]string{"/empty": "sent no page", "/loop": "redirects without end", "/locked": "errand secret set"} {
			rig.Contains(t, fmt.Sprint(tab.Navigate(t.Context(), site.URL+path)), want)
		}
		if err := tab.Context().SetRoutes(t.Context(), []browser.Route{{Pattern: "**/locked", Headers: map[string]string{"Authorization": "Basic YTpi"}}}); err != nil {
			t.Fatal(err)
		}
		rig.Contains(t, read(t, tab, site.URL+"/locked"), "Inside")
	})
	t.Run("a command that it has no room for", func(t *testing.T) {
		err := tab.Feed(t.Context(), browser.Input{Kind: "text", Text: strings.Repeat("x", 100<<20)})
		rig.Contains(t, fmt.Sprint(err), "less than 100 MiB")
		rig.Contains(t, read(t, tab, site.URL+"/show"), "Cookies")
	})
	t.Run("values cross the pipe unchanged", func(t *testing.T) {
		read(t, tab, site.URL+"/show")
		const values = `[-2147483649,2147483648,-1,0.1,1e+21,"é\u0000中😀",null,true,{"b":[],"a":{}}]`
		if got, _, err := tab.Evaluate(t.Context(), "() => "+values, nil); strings.Join(strings.Fields(got), "") != values {
			t.Errorf("got %s, %v", got, err)
		}
	})
	t.Run("a crashed tab can be reloaded", func(t *testing.T) {
		read(t, tab, site.URL+"/show")
		_ = tab.Navigate(t.Context(), "chrome://crash")
		rig.Eventually(t, "the crash", func() bool { return !tab.Responds() })
		if err := tab.GoInHistory(t.Context(), 0); err != nil {
			t.Fatal(err)
		}
		if _, err := tab.Look(t.Context(), nil); err != nil {
			t.Error(err)
		}
	})
}
