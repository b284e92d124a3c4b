package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

// maxOwn bounds, in bytes, what is kept of a client's own texts.
const maxOwn = 32 << 10

// said is all that came from the person or their client, and so from no page.
func (s *Session) said() string { return s.options.Scope.Words() + s.own }

// isStranger is true for an address on a site that the person has not named. A client has no task
// in which to name one, so leave, if that is allowed, does it.
func (s *Session) isStranger(address string) bool {
	return !s.options.Scope.Names(address) && (s.options.Scope.Bounded() || !s.options.Gate.LetsLeave(address))
}

// carries says, as a caution, if any of some texts would take one site's words to a stranger's at an address.
func (s *Session) carries(address string, texts ...string) string {
	for i := 0; i < len(texts) && s.isStranger(address); i++ {
		if source := s.taint.Source(secret.References.ReplaceAllString(texts[i], " "), site.Of(address), s.said()); source != "" {
			return fmt.Sprintf("text from %s would go to %s, which the task does not name (--trust does)", source, cmp.Or(site.Of(address), "a page of no site"))
		}
	}
	return ""
}

// tell comes before a page at an address is given a text. Its scripts can read it at once, with no form sent.
func (s *Session) tell(ctx context.Context, address, where, text string) error {
	if caution := s.carries(address, text); caution != "" {
		intent := tool.Intent{Effect: tool.Leave, URL: address, Summary: "enter a text " + where, Details: []tool.Detail{{Label: "Text", Text: view.Inline(text, maxDetail)}}, Caution: caution}
		return s.consent(ctx, intent)
	}
	if !s.options.Scope.Literal() && s.taint.Source(text, "", s.said()) == "" {
		s.own += "\n" + text
		s.own = s.own[max(0, len(s.own)-maxOwn):]
	}
	return nil
}

// newcomers is the caution for writing texts to recipients whom no one has named. A client may have
// heard of them from its user, so there it takes words of a page too.
func (s *Session) newcomers(strangers, texts []string) string {
	fromPage := func(text string) bool { return s.taint.Source(text, "", s.said()) != "" }
	if len(strangers) == 0 || !s.options.Scope.Literal() && !slices.ContainsFunc(slices.Concat(strangers, texts), fromPage) {
		return ""
	}
	return fmt.Sprintf("it goes to %s, whom the task does not name (--trust does)", view.Inline(strings.Join(strangers, ", "), 200))
}
