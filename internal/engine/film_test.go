package engine_test

import (
	"bytes"
	"os"
	"strings"
	"testing"

	"errand/internal/engine"
	"errand/internal/guard/secret"
	"errand/internal/rig"
	"errand/internal/store"
)

// pictures returns those of the latest run in order, with nil for one that is not there.
func (d *desk) pictures() (pictures [][]byte) {
	d.session.Close(d.Context())
	d.CloseBrowser() // which waits for them
	runs, err := d.Store().Runs(d.Context(), 1)
	var entries []store.Entry
	if err == nil {
		_, entries, err = d.Store().Show(d.Context(), runs[0].ID)
	}
	if err != nil {
		d.Fatal(err)
	}
	for _, entry := range entries {
		for _, path := range entry.Pictures {
			data, _ := os.ReadFile(path)
			pictures = append(pictures, data)
		}
	}
	return pictures
}

// filmOfSecrets types and shows secrets in every way, and then a note that is none.
func filmOfSecrets(t *testing.T, stored, word, issued, note string) [][]byte {
	const style = `<style>* { font: 30px monospace; caret-color: transparent; outline: none } input { width: 600px }</style>`
	site := rig.NewSite(t, map[string]string{
		"/issue": style + `Your first password is ` + issued,
		"/": style + `<p>Your key is <b>` + stored[:4] + `</b>` + stored[4:] + `</p>
			<p><label>Key <input></label><p><label>Old <input id=old type=password></label>
			<span role=button onclick="old.type = 'text'">Show</span>
			<p><label>First <input type=password oninput="echo.textContent = value"></label> <p id=echo>
			<p><label>Note <input></label>`,
	})
	d := newDesk(t, func(o *engine.Options) { o.Film, o.Secrets = true, []secret.Secret{{Name: "KEY", Value: stored}} })
	d.call("navigate", "url", site.URL+"/issue")
	d.call("navigate", "url", site.URL)
	d.call("type", "target", "Key", "text", "{{secret.KEY}}")
	d.call("type", "target", "Old", "text", word)
	d.call("click", "target", "Show")
	d.call("type", "target", "First", "text", issued)
	d.call("type", "target", "Note", "text", note)
	return d.pictures()
}

// If two runs with different secrets have the same pixels, those tell nothing of the secrets.
func TestAFilmsPixelsDoNotDependOnItsSecrets(t *testing.T) {
	t.Parallel()
	one := filmOfSecrets(t, "key-7-plover", "sunshine", "Quince-41-fig", "Lunch")
	other := filmOfSecrets(t, "WREN-28-HERON-5", "marmalades", "Damson-9-medlar-x", "Dinner")
	if len(one) != len(other) {
		t.Fatalf("%d pictures and %d", len(one), len(other))
	}
	var found []string
	for i := range one {
		switch {
		case one[i] == nil && other[i] == nil:
			found = append(found, "removed")
		case bytes.Equal(one[i], other[i]):
			found = append(found, "same")
		default:
			found = append(found, "differs")
		}
	}
	want := "removed " + strings.Repeat("same ", max(4, len(found)-2)) + "differs"
	if got := strings.Join(found, " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestARunTakesNoPicturesForAFilmUnasked(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<label>Note <input></label>`})
	d.call("navigate", "url", site.URL)
	d.call("type", "target", "Note", "text", "Lunch")
	if pictures := d.pictures(); pictures != nil {
		t.Errorf("%d pictures", len(pictures))
	}
}
