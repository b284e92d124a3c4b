package session

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

// maxOwn bounds, in bytes, what is kept of a client's own texts.
const maxOwn = 32 << 10

// Leaks notices when a text from one site is about to go to another site, or to someone whom the task does not name.
type Leaks struct {
	// Mail follows whom the open message came from, and which addresses errand has typed.
	Mail guard.RecipientTracker

	scope *guard.Scope
	gate  *guard.Gate
	taint guard.Taint
	own   string // what a client has typed that stood on no page
}

// Hear notes that a text came from a site, or from another source with a name.
func (l *Leaks) Hear(source, text string) { l.taint.Hear(source, text) }

// said is all that came from the person or their client, and so from no page.
func (l *Leaks) said() string { return l.scope.Words() + l.own }

// typed keeps a client's text that stood on no page as the client's own.
func (l *Leaks) typed(text string) {
	if !l.scope.Literal() && l.taint.Source(text, "", l.said()) == "" {
		l.own += "\n" + text
		l.own = l.own[max(0, len(l.own)-maxOwn):]
	}
}

// isStranger is true for an address on a site that the person has not named. A client has no task
// in which to name one, so leave, if that is allowed, does it.
func (l *Leaks) isStranger(address string) bool {
	return !l.scope.Names(address) && (l.scope.Bounded() || !l.gate.Lets(tool.Leave, address))
}

// Caution says, as a caution, if any of some texts would take one site's words to a stranger's at an address.
func (l *Leaks) Caution(address string, texts ...string) string {
	for i := 0; i < len(texts) && l.isStranger(address); i++ {
		if source := l.taint.Source(secret.References.ReplaceAllString(texts[i], " "), site.Of(address), l.said()); source != "" {
			return fmt.Sprintf("text from %s would go to %s, which the task does not name (--trust does)", source, cmp.Or(site.Of(address), "a page of no site"))
		}
	}
	return ""
}

// RecipientCaution is the caution for writing texts to recipients whom no one has named. A client may have
// heard of them from its user, so there it takes words of a page too.
func (l *Leaks) RecipientCaution(strangers, texts []string) string {
	fromPage := func(text string) bool { return l.taint.Source(text, "", l.said()) != "" }
	if len(strangers) == 0 || !l.scope.Literal() && !slices.ContainsFunc(slices.Concat(strangers, texts), fromPage) {
		return ""
	}
	return fmt.Sprintf("it goes to %s, whom the task does not name (--trust does)", view.Inline(strings.Join(strangers, ", "), 200))
}

// PermitText comes before a page at an address is given a text. Its scripts can read it at once, with no form sent.
func (s *Session) PermitText(ctx context.Context, address, where, text string) error {
	caution := s.Leaks.Caution(address, text)
	if caution == "" {
		s.Leaks.typed(text)
		return nil
	}
	return s.Consent(ctx, tool.Intent{
		Effect: tool.Leave, URL: address, Summary: "enter a text " + where, Caution: caution,
		Details: []tool.Detail{{Label: "Text", Text: view.Inline(text, MaxDetail)}},
	})
}
