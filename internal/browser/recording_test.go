package browser_test

import (
	"errors"
	"fmt"
	"net/http"
	"testing"

	"errand/internal/browser"
	"errand/internal/rig"
)

func TestARecordingDoesNotStopAPageThatIsSlowToCome(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{
		"/": `<script>setInterval(async () => (await fetch('/leave')).ok && !window.left && (left = location = '/late'), 50)</script>`,
	})
	leave, asked, answer := make(chan struct{}), make(chan struct{}), make(chan struct{})
	site.HandleFunc("/leave", func(w http.ResponseWriter, _ *http.Request) {
		select {
		case <-leave:
		default:
			w.WriteHeader(http.StatusTooEarly)
		}
	})
	site.HandleFunc("/late", func(w http.ResponseWriter, r *http.Request) {
		close(asked)
		select {
		case <-answer:
			fmt.Fprint(w, "It has come")
		case <-r.Context().Done():
		}
	})
	tab := open(t, rig.Browser(t, rig.BrowserOptions(t)), browser.ContextOptions{Isolated: true})
	read(t, tab, site.URL)
	tab.Context().StartRecording()
	close(leave)
	<-asked
	if _, err := tab.Look(t.Context(), nil); err != nil && !errors.Is(err, browser.ErrHung) {
		t.Fatal(err)
	}
	close(answer)
	rig.Eventually(t, "the slow page", func() bool { return tab.URL() == site.URL+"/late" })
}
