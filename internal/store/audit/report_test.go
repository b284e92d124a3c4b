package audit_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"time"

	"errand/internal/browser"
	"errand/internal/rig"
	"errand/internal/store"
	"errand/internal/store/audit"
)

var begun = time.Date(2026, 3, 1, 9, 0, 0, 0, time.UTC)

// call lasts from one second of the run to another.
func call(name, args string, from, to int, pictures ...string) store.Entry {
	return store.Entry{
		Kind: store.KindTool, Name: name, Input: args, Pictures: pictures, Finished: true,
		Started: begun.Add(time.Duration(from) * time.Second), Seconds: float64(to - from),
	}
}

// noise is a picture that cannot be compressed.
func noise(width, height int) []byte {
	pixels := image.NewGray(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(pixels.Pix)
	var out bytes.Buffer
	_ = png.Encode(&out, pixels)
	return out.Bytes()
}

func reportOf(t *testing.T, entries []store.Entry, read func(string) []byte) string {
	t.Helper()
	var page strings.Builder
	if err := audit.Page(&page, store.Summary{Status: "done", Started: begun}, entries, read); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestTheFilmPlaysInOrderAndByKeyboard(t *testing.T) {
	const markup = `</script><img src=x onerror=alert(1)>`
	widths := map[string]int{"opened": 10, "before": 20, "after": 30, "finished": 40}
	page := reportOf(t, []store.Entry{
		call("browser_navigate", `{"url": "https://shop.example"}`, 0, 1, "opened"),
		call("browser_each", `{}`, 1, 5, "finished"),
		call("browser_type", fmt.Sprintf(`{"target": "Note", "text": %q}`, markup), 2, 3),
		call("browser_click", `{"target": "Send"}`, 3, 5, "before", "after"),
	}, func(path string) []byte { return noise(widths[path], 10) })
	site := rig.NewSite(t, map[string]string{"/": page})
	c, err := rig.Browser(t, rig.BrowserOptions(t)).NewContext(t.Context(), browser.ContextOptions{})
	if err != nil {
		t.Fatal(err)
	}
	tab, err := c.NewTab(t.Context())
	if err == nil {
		err = tab.Navigate(t.Context(), site.URL)
	}
	if err != nil {
		t.Fatal(err)
	}
	// shown is the film's text, and the width that tells its picture.
	shown := func() string {
		const script = `async () => { const screen = film.querySelector('img'); await screen.decode()
			return film.innerText + ' width ' + screen.naturalWidth }`
		text, _, err := tab.Evaluate(t.Context(), script, nil)
		if err != nil {
			t.Fatal(err)
		}
		return strings.NewReplacer(`\"`, `"`, `\u003c`, "<", `\u003e`, ">").Replace(text)
	}
	rig.Contains(t, shown(), "1 of 6", "Open https://shop.example", "width 10", "!Click")
	for _, step := range [][]string{
		{"ArrowRight", `Type "` + markup + `" into Note`, "earlier step", "width 10"},
		{"ArrowRight", "Next: Click Send", "width 20", "!earlier step"},
		{"ArrowRight", "Click Send", "!Next:", "width 30"},
		{"End", "6 of 6", "The end", "done"},
		{"Home", "1 of 6"},
		{"End"},
		{"ArrowLeft", "5 of 6", "Each", "width 40"},
		{"Space"},
	} {
		key, err := browser.ParseChord(step[0])
		if err == nil {
			err = tab.Press(t.Context(), key, "")
		}
		if err != nil {
			t.Fatal(err)
		}
		rig.Contains(t, shown(), step[1:]...)
	}
	rig.Eventually(t, "the film to play to its end", func() bool { return strings.Contains(shown(), "6 of 6") })
}

func TestAReportShrinksItsPicturesToItsBound(t *testing.T) {
	large, small := noise(1600, 1000), noise(100, 100)
	entries := []store.Entry{call("browser_click", `{}`, 0, 1, "small")}
	for i := range 12 {
		entries = append(entries, call("browser_click", `{}`, i+1, i+2, fmt.Sprint(i)))
	}
	page := reportOf(t, entries, func(path string) []byte {
		if path == "small" {
			return small
		}
		return large
	})
	kinds := regexp.MustCompile(`data:image/\w+`).FindAllString(page, -1)
	if len(page) > 20_100_000 || len(kinds) != len(entries) || kinds[0] != "data:image/png" {
		t.Errorf("%d bytes, with %q", len(page), kinds)
	}
}

func TestARunWithNoPicturesHasNoFilm(t *testing.T) {
	page := reportOf(t, []store.Entry{call("browser_click", `{}`, 0, 1, "lost")}, func(string) []byte { return nil })
	rig.Contains(t, page, "No picture of this was kept", "!<script", `!id="film"`)
}
