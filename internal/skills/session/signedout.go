package session

import (
	"context"
	"net/http"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/proof"
	"errand/internal/page/trace"
)

// judge is proof.Of. If a redirect has left a write in doubt, it finds out whether that has led to the site's page
// for signing in, which may have any address.
func (s *Session) judge(ctx context.Context, x proof.Exchange, scene proof.Scene) proof.Finding {
	finding := proof.Of(x, scene)
	// A script that is redirected may get the form without showing it.
	unseen := finding.Outcome == trace.Unverified && x.Carrier != guard.ByNavigation && scene.After != nil && !scene.After.Differs(scene.Before)
	if x.Location == "" || scene.Before == nil || finding.Outcome != trace.Unknown && !unseen {
		return finding
	}
	scene.SignInAddress = s.signInAddressFor(ctx, scene.Before.URL)
	return proof.Of(x, scene)
}

// signInAddressFor opens a page again in a spare tab. If the site leads from there to a form for signing in, it
// returns that form's address.
func (s *Session) signInAddressFor(ctx context.Context, address string) (form string) {
	if s.Dialog() != nil || !guard.Request(http.MethodGet, address, "").Harmless() {
		return ""
	}
	_ = s.InSpareTab(ctx, func(tab *browser.Tab) error { // without it, the write stays in doubt
		if err := tab.Navigate(ctx, address); err != nil {
			return err
		}
		page, err := tab.Look(ctx, s.Mask())
		if err == nil && tab.Revisitable(true) && guard.SignInCueOf(page) >= guard.CueForm && guard.OnlySignsIn(page) {
			form = tab.URL()
		}
		return err
	})
	return form
}
