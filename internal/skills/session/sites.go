package session

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

type startKey struct{}

// Starting marks the call that opens the address which the person gave. Wherever its site sends it is theirs too.
func Starting(ctx context.Context) context.Context { return context.WithValue(ctx, startKey{}, true) }

// PermitAddress comes before an address that a caller wrote is opened. Those that are not web
// pages read files, run scripts or open the browser's own settings.
func (s *Session) PermitAddress(ctx context.Context, address string) error {
	switch scheme, _, _ := strings.Cut(strings.ToLower(address), ":"); {
	case address == "about:blank":
		return nil
	case scheme == "file":
		return s.permitOpening(ctx, address)
	case scheme == "data":
		return s.Consent(ctx, tool.Intent{
			Effect: tool.Script, Summary: "open a page written out in its address, " + view.Inline(address, 200),
			Caution: s.Leaks.Caution(address, guard.Payload("://"+address, "")...),
		})
	case site.Of(address) == "":
		return fmt.Errorf("%q is not a web address: give one such as https://example.com", view.Inline(address, 80))
	}
	if err := s.Origins.Check(address); err != nil {
		return fmt.Errorf("cannot open %s: %w", view.Inline(address, 200), err)
	}
	if ctx.Value(startKey{}) != nil || s.Scope.HasNoSite() {
		s.Scope.Name(address)
		CallOf(ctx).starting = true
		return nil
	}
	s.Leaks.Mail.Wrote(" " + address + " ")
	effect, link := tool.Interact, s.linkTo(address)
	if link != nil {
		effect = guard.Click(s.page.SettingOf(link))
	} else {
		CallOf(ctx).payload = guard.Payload(address, site.Of(address))
	}
	if link == nil && site.Of(address) == site.Of(s.URL()) {
		effect = guard.Request(http.MethodGet, address, "")
	}
	if err := s.Consent(ctx, tool.Intent{Effect: effect, URL: address, Summary: "open " + view.Inline(address, 200)}); err != nil {
		return err
	}
	return s.leave(ctx, address, s.Leaks.Caution(address, CallOf(ctx).payload...))
}

// linkTo returns a link of the page to an address, or nil.
func (s *Session) linkTo(address string) *view.Element {
	if s.page != nil && address != s.page.URL {
		for _, e := range s.page.Controls(true) {
			if href := e.Attr("href"); href != "" && href[0] != '#' && strings.HasSuffix(address, href[strings.LastIndexByte(href, '/')+1:]) && e.Link() == address {
				return e
			}
		}
	}
	return nil
}

// leave asks about going to an address, if that is outside the task or there is a caution.
func (s *Session) leave(ctx context.Context, address, caution string) error {
	if caution == "" && s.Scope.Holds(address) {
		return nil
	}
	err := tool.Permit(ctx, tool.Intent{
		Effect: tool.Leave, URL: address, Caution: caution, Summary: "go to " + site.Of(address) + " (not a site of the task)",
		Details: []tool.Detail{{Label: "Address", Text: view.Inline(address, MaxDetail)}},
	})
	if err == nil {
		s.Scope.Visit(address)
	}
	return err
}

// Admit comes before a tab's page is read or used. It may have come there by a way that no request shows.
func (s *Session) Admit(ctx context.Context, tab *browser.Tab) error {
	address := tab.URL()
	if err := tab.CheckAllowed(); err != nil {
		return err
	}
	if strings.HasPrefix(address, "file:") {
		return requestGuard{s}.Opens(address)
	}
	if s.secrets.first == "" && site.Of(address) != "" && s.Scope.Holds(address) {
		s.secrets.first = address
	}
	if ctx.Value(callKey{}) == nil { // outside a call there is no gate
		return nil
	}
	return s.leave(ctx, address, "")
}
