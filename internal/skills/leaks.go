package skills

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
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
	return !s.options.Scope.Names(address) && (s.options.Scope.Bounded() || !s.options.LetsLeave(address))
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

// permitTyping comes before a field is given a text. It returns the field as it is afterwards.
func (s *Session) permitTyping(ctx context.Context, e *view.Element, text string) (*view.Element, error) {
	e, err := s.permit(ctx, s.raise(tool.Interact, s.options.ReadOnly && !s.onlyLooks(e)), "type into", e)
	if err != nil {
		return nil, err
	}
	if guard.FieldOf(e).Kind != guard.Search && (!e.IsMultiline() || guard.IsAddressField(e)) {
		s.post.Wrote(" " + text)
	}
	return e, s.tell(ctx, e.Origin(), "into "+s.page.Name(e)+" on "+s.page.Heading(), text)
}

// onlyLooks is true for a field for searching or for signing in.
func (s *Session) onlyLooks(e *view.Element) bool {
	form := guard.FormOf(s.page)
	return guard.FieldOf(e).Kind == guard.Search || e == form.Account || e == form.Password || slices.Contains(form.Code, e)
}

// leak says why a form needs a person's own yes, or is empty.
func (s *Session) leak(control *view.Element, fields []*view.Element, recipients []guard.Recipient) string {
	scope := s.options.Scope
	var texts []string
	for _, e := range fields {
		texts = append(texts, e.Value())
		for _, match := range secret.References.FindAllStringSubmatch(e.Value(), -1) {
			if s.inMessage[match[1]] && !sense.Holds(scope.Words(), match[1]) {
				return fmt.Sprintf("the secret %s stands in %s for others to read", match[1], e)
			}
		}
	}
	if caution := s.newcomers(s.post.Strangers(s.page, recipients, scope), texts); caution != "" {
		return caution
	}
	if action := control.FormAction(); action != "" && site.Of(action) != site.Of(control.Origin()) {
		return s.carries(action, texts...)
	}
	return ""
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
