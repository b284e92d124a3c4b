package engine_test

import (
	"net/http"
	"testing"

	"errand/internal/rig"
	"errand/tool"
)

func TestAPageInThePlaceOfTheOneAskedForIsNotCollected(t *testing.T) {
	t.Parallel()
	const table = `<table><tr><th>Day<th>Visits<tr><td>Monday<td>90<tr><td>Tuesday<td>91</table>`
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/home": table, "/visits": table})
	for from, to := range map[string]string{"/{$}": "/home", "/orders": "/home", "/visits/old": "/visits", "/guests": "/visits"} {
		site.Handle(from, http.RedirectHandler(to, http.StatusFound))
	}
	for path, isAstray := range map[string]bool{"/orders": true, "/visits/old": true, "/guests": false, "/": false} {
		_, err := d.session.Collect(t.Context(), site.URL+path, tool.Call{Name: "browser_extract", Args: []byte("{}")}, func(string) {})
		if (err != nil) != isAstray {
			t.Errorf("%s gives %v", path, err)
		} else if isAstray {
			rig.Contains(t, err.Error(), "is another page")
		}
	}
}
