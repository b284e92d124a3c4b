package skills_test

import (
	"net/http"
	"slices"
	"testing"

	"errand/internal/browser"
	"errand/internal/rig"
)

// Nothing is left to wait for by then, so only a further look can find it.
func TestWhatCameSinceTheLastLookIsSeen(t *testing.T) {
	waits := map[string]struct {
		script string
		wait   func(u *user) error
	}{
		"from a timer":   {`draw('Crate E')`, func(u *user) error { return u.session.AwaitTimers(u.Context(), func() bool { return false }) }},
		"from a request": {`fetch('/more').then(r => r.text()).then(draw)`, func(u *user) error { return u.session.AwaitLoading(u.Context(), func() bool { return false }) }},
	}
	for name, c := range waits {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t, setting{}, `<p id=list>Crate D</p><script>
				const draw = text => { list.append(' and ', text); new Image().src = '/report?value=drawn' };
				setTimeout(() => `+c.script+`, 900)</script>`)
			u.serve("/more", func(http.ResponseWriter, int) string { return "Crate E" })
			u.do("navigate", args{"url": u.site.URL})
			rig.Eventually(t, "the late crate and its answer", func() bool { return len(u.site.Reports()) > 0 && !isFetching(u) })
			if err := c.wait(u); err != nil {
				t.Fatal(err)
			}
			u.sees(u.session.Page().Text(), "Crate D and Crate E")
		})
	}
}

func isFetching(u *user) bool {
	return slices.ContainsFunc(u.session.Tab().Fetches(0), browser.Request.IsOpen)
}
