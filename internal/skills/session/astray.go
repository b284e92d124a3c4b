package session

import (
	"context"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode"

	"errand/internal/browser"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// route is the words of an address that say which page it is: those of its path, and of a fragment that is a path.
func route(address *url.URL) []string {
	text := address.Path
	if name := path.Base(text); strings.HasPrefix(name, "index.") || strings.HasPrefix(name, "default.") {
		text = path.Dir(text)
	}
	text = strings.TrimSuffix(text, path.Ext(text))
	if fragment, _, _ := strings.Cut(address.Fragment, "?"); strings.Contains(fragment, "/") {
		text += "/" + fragment
	}
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasAll(words, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(word string) bool { return !slices.Contains(words, word) })
}

// IsAt reports whether the tab's address has all that another says, to which a site may have added.
func (s *Session) IsAt(address string) bool {
	asked, err := url.Parse(address)
	here, hereErr := url.Parse(s.URL())
	if err != nil || hereErr != nil {
		return address == s.URL()
	}
	for name, values := range asked.Query() {
		if !hasAll(here.Query()[name], values) {
			return false
		}
	}
	_, askedInFragment, _ := strings.Cut(asked.Fragment, "?")
	return hasAll(route(here), route(asked)) && strings.Contains(here.Fragment, askedInFragment)
}

// CheckNotAstray returns an error if the site has shown a page above the one at an address, or its front page, as sites
// do for one that they do not have or will not show. A page that has only moved is no error.
func (s *Session) CheckNotAstray(ctx context.Context, address string) error {
	asked, err := url.Parse(address)
	if err != nil {
		return err
	}
	here, err := url.Parse(s.URL())
	if err != nil || site.Of(address) != site.Of(s.URL()) || hasAll(route(here), route(asked)) {
		return err
	}
	wanted, shown := route(asked), route(here)
	isAbove := len(shown) < len(wanted) && slices.Equal(shown, wanted[:len(shown)])
	if !isAbove && !s.isFrontPage(ctx, here) {
		return nil
	}
	return fmt.Errorf("%s leads to %s, which is another page: check the address and that you may see it, or give that one",
		view.Inline(address, 200), s.page.Heading())
}

// isFrontPage opens the site's front page in a spare tab, to see whether that leads to the same place.
func (s *Session) isFrontPage(ctx context.Context, here *url.URL) (same bool) {
	front := url.URL{Scheme: here.Scheme, Host: here.Host, Path: "/"}
	if strings.Contains(here.Fragment, "/") {
		// An application that picks its own route has one page, and may keep its session to one tab.
		return true
	}
	_ = s.InSpareTab(ctx, func(tab *browser.Tab) error { // a site may have no front page
		if err := tab.Navigate(ctx, front.String()); err != nil {
			return err
		}
		reached, err := url.Parse(tab.URL())
		same = err == nil && slices.Equal(route(reached), route(here))
		return err
	})
	return same
}
