package proof

import (
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
)

// fewMessages is how many new plain texts can be messages. More are a new view of something.
const fewMessages = 4

func (s Scene) messages() []view.Message {
	if !s.isWhole() {
		return s.Passing
	}
	return append(s.After.NewMessages(s.Before), s.Passing...)
}

// Objection is what the page has begun to say against what was done, or is empty.
func (s Scene) Objection() string {
	messages, formStays := s.messages(), s.formStays()
	if formStays && !s.After.SameDocument(s.Before) { // the site may make the same objection as the last time
		messages = append(messages, slices.DeleteFunc(s.After.NewMessages(nil), func(m view.Message) bool {
			return !m.Marked || m.Field == nil && !sense.Refuses(m.Text)
		})...)
	}
	values := []string{s.Row}
	for _, entry := range s.Entries {
		values = append(values, entry.Text)
	}
	var objections []string
	for _, m := range messages {
		own := m
		own.Text = sense.Without(m.Text, values) // a ticket may be called "Cannot print"
		if !slices.Contains(objections, m.Text) && s.objects(own, formStays, len(messages) <= fewMessages) {
			objections = append(objections, m.Text)
		}
	}
	if formStays && objections == nil {
		for _, e := range s.After.InvalidFields() {
			objections = append(objections, e.Name()+" is marked as invalid")
		}
	}
	return strings.Join(objections, " ")
}

// objects weighs a message's markup before its words, so that an error is known in any language.
func (s Scene) objects(m view.Message, formStays, few bool) bool {
	switch {
	case len(sense.Words(m.Text)) == 0:
		return false
	case m.Field != nil && !formStays: // a form that has been emptied wants its fields again
		return false
	case sense.Refuses(m.Text) && (m.Announced || m.Marked || m.Red || m.Field != nil || few):
		return true
	case sense.Confirms(m.Text), strings.HasSuffix(m.Text, "…"), strings.HasSuffix(m.Text, "..."):
		return false
	case m.Marked, m.Red:
		return formStays || m.Announced || few
	}
	besideEntry := m.Field != nil && slices.ContainsFunc(s.Entries, func(entry guard.Entry) bool { return entry.Label == m.Field.Name() })
	return besideEntry && !m.Announced && few && (!s.Cause.Edits || s.Cause.Submits) && len(sense.Words(m.Text)) > 1
}

// formStays reports whether the fields that were filled in are still there, and not emptied. A page that was
// loaded anew may have emptied them itself.
func (s Scene) formStays() bool {
	if !s.isWhole() {
		return false
	}
	reloaded := !s.After.SameDocument(s.Before)
	return slices.ContainsFunc(s.After.Fields(), func(e *view.Element) bool {
		if !e.IsShown() || guard.FieldOf(e).Kind == guard.Search || e.Value() == "" && !reloaded {
			return false
		}
		if len(s.Entries) == 0 {
			return !reloaded
		}
		return slices.ContainsFunc(s.Entries, func(entry guard.Entry) bool { return entry.Label == e.Name() })
	})
}
