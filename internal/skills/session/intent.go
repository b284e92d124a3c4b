package session

import (
	"cmp"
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

// maxDetails is how many fields a question shows.
const maxDetails = 12

// The labels of details that are not fields.
const (
	toLabel       = "To"
	selectedLabel = "Selected"
	DialogLabel   = "The page asks"
)

// DescribeEffect lists what an effect will be done to, and says why it needs a person if it does.
func (s *Session) DescribeEffect(effect tool.Effect, setting view.Setting) (details []tool.Detail, caution string) {
	add := func(label, text string) {
		if text != "" && len(details) < maxDetails {
			details = append(details, tool.Detail{Label: view.Inline(cmp.Or(label, "Text"), 60), Text: text})
		}
	}
	add(DialogLabel, setting.Dialog)
	switch effect {
	case tool.Delete:
		selected := setting.Page.Selected()
		if more := len(selected) - MaxListed; more > 0 {
			selected = append(selected[:MaxListed], fmt.Sprintf("and %d more", more))
		}
		add(selectedLabel, strings.Join(selected, "\n"))
		return details, ""
	case tool.File:
		return nil, ""
	}
	button := setting.Control
	if button.IsField() {
		button = setting.Submit
	}
	recipients := guard.Recipients(setting.Page, button)
	var addresses []string
	for _, r := range recipients {
		addresses = append(addresses, r.Address)
	}
	add(toLabel, strings.Join(addresses, ", "))
	fields := setting.Fields
	if !setting.InForm { // its fields are anywhere, or in a frame
		fields = slices.DeleteFunc(setting.Page.Fields(), func(e *view.Element) bool { return !e.IsShown() })
	}
	for _, e := range fields {
		if value := e.Value(); e.IsCheckable() && e.Checked() {
			add(e.Name(), "checked")
		} else if !e.IsCheckable() && guard.FieldOf(e).Kind != guard.Search && !slices.Contains(addresses, strings.ToLower(value)) {
			if shown := view.Inline(value, MaxDetail); shown != value {
				value = fmt.Sprintf("%s (%d bytes in all)", shown, len(value))
			}
			add(e.Name(), value)
		}
	}
	return details, s.leak(setting.Page, setting.Control, fields, recipients)
}

// leak says why a form needs a person's own yes, or is empty.
func (s *Session) leak(page *view.Page, control *view.Element, fields []*view.Element, recipients []guard.Recipient) string {
	scope := s.Scope
	var texts []string
	for _, e := range fields {
		texts = append(texts, e.Value())
		for _, match := range secret.References.FindAllStringSubmatch(e.Value(), -1) {
			if s.IsInMessage(match[1]) && !sense.Holds(scope.Words(), match[1]) {
				return fmt.Sprintf("the secret %s stands in %s for others to read", match[1], e)
			}
		}
	}
	if caution := s.Leaks.RecipientCaution(s.Leaks.Mail.Strangers(page, recipients, scope), texts); caution != "" {
		return caution
	}
	if action := control.FormAction(); action != "" && site.Of(action) != site.Of(control.Origin()) {
		return s.Leaks.Caution(action, texts...)
	}
	return ""
}
