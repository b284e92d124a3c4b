package guard

import (
	"cmp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/tool"
)

// Cause is an input to a page, as far as it bears on the requests that it sets off.
type Cause struct {
	// Granted is the effect that has been allowed for it, or empty.
	Granted tool.Effect
	// Edits is true when it gives a field a value, and Submits when it sends a form.
	Edits, Submits bool
	// Searches is true in a form for searching, and ChoosesRows for a pager or a column's heading.
	Searches, ChoosesRows bool
	SignsIn               bool
	// Reversible is true when the control's label names a change that one click undoes.
	Reversible bool
	// Drags is true for a drag, and InMenu for a choice in a menu that has popped up.
	Drags, InMenu bool
	// Expected is true when it is known to have sent something before.
	Expected bool
	// Alters is true when the label names any change at all.
	Alters bool
}

// Covers reports whether its grant goes as far as an effect.
func (c Cause) Covers(effect tool.Effect) bool {
	return c.Granted != "" && MoreSevere(c.Granted, effect) == c.Granted
}

// CauseOf describes the use of a control.
func CauseOf(s view.Setting) Cause {
	e, control := s.Control, ControlOf(s)
	label := read(quoted.ReplaceAllString(e.Name(), " "))
	if e.IsEditable() {
		label = nil
	}
	isCommand := label.length() <= maxCommand && (e.Role != "link" || s.Row == "" || !s.ShowsText)
	onlySearchFields := control.has(Search) > 0 && control.has(Line)+control.has(Lines)+control.has(Password) == 0
	searches := isCommand && isSearchButton(e) || s.Submits && onlySearchFields && len(sense.Commands(e.Name())) == len(label) && !Alters(s)
	button := e
	if e.IsField() {
		button = cmp.Or(s.Submit, e)
		inSearchForm := s.InForm && button != e && isSearchButton(button) && control.has(Password) == 0
		searches = FieldOf(e).Kind == Search || inSearchForm && (e.IsEditable() || s.Row == "")
	}
	signsIn := control.signsIn() && (e.IsField() || s.Submits || IsNextStep(e)) && !changing.in(read(button.Name()))
	return Cause{
		Edits:       e.IsField(),
		Submits:     s.Submits,
		Searches:    searches,
		ChoosesRows: e.ChoosesRows(),
		SignsIn:     isCommand && (signingOut.in(label) || signingIn.begins(label)) || signsIn,
		Reversible:  isCommand && (reversible.in(label) || label.length() == 0 && reversible.in(read(s.Hints)) || strings.ContainsAny(e.Name(), "☆★")),
		InMenu:      s.InMenu(),
		Alters:      Alters(s),
	}
}

// isSearchButton is true for Search and for Apply filters, but not for Add filter.
func isSearchButton(e *view.Element) bool {
	label := read(e.Name())
	return searching.in(label) && (!sense.Alters(e.Name()) || applying.begins(label))
}

// IsJudgedByRequest is true for the button of a POST form when nothing but its being a form speaks of an effect.
// Its request says more, so the question can wait for that.
func IsJudgedByRequest(s view.Setting) bool {
	control := ControlOf(s)
	label := read(control.Name)
	return s.Submits && s.Posts && !s.Control.FormOpensWindow() && control.Effect() == tool.Send &&
		control.has(Lines)+control.has(Password) == 0 &&
		(isSearchButton(s.Control) || effectOf(label).Harmless() && !saving.in(label) && !sense.Alters(control.Name) || reversible.in(label))
}

// OpenQuestion returns what a page has begun to ask since a control with some label was pressed on an earlier one, or
// nothing. That is a new dialog which asks about the same thing or whether to go on. If the control was to have an effect,
// it is also any new dialog with a choice, or a new line that asks so.
func OpenQuestion(before, after *view.Page, label string, hadEffect bool) string {
	asksToGoOn := func(text string) bool {
		return !sense.Confirms(firstSentence(text)) && slices.ContainsFunc(questions.FindAllString(text, -1), func(question string) bool {
			return !effectOfQuestion(question).Harmless() || certainty.in(read(question)) || sense.Shares(label, question)
		})
	}
	dialog := after.NewDialog(before)
	if dialog != "" && (hadEffect && !sense.Confirms(firstSentence(dialog)) || after.SameDocument(before) && asksToGoOn(dialog)) {
		return dialog
	}
	if !hadEffect {
		return ""
	}
	for _, message := range after.NewMessages(before) {
		if asksToGoOn(message.Text) && hasAnswer(before, after) {
			return message.Text
		}
	}
	return ""
}

// firstSentence is empty if that is a question.
func firstSentence(text string) string {
	end := strings.IndexAny(text, ".!。！?？")
	if end < 0 {
		return text
	}
	if strings.HasPrefix(text[end:], "?") || strings.HasPrefix(text[end:], "？") {
		return ""
	}
	return text[:end]
}

// hasAnswer is true if a page has gained a control that would say yes.
func hasAnswer(before, after *view.Page) bool {
	return slices.ContainsFunc(after.Controls(true), func(e *view.Element) bool {
		label := read(e.Name())
		isNew := !after.SameDocument(before) || before.At(e.Address()) == nil || !before.At(e.Address()).IsShown()
		return isNew && !e.IsField() && (affirmative.begins(label) || e.Role == "button" && !effectOf(label).Harmless())
	})
}
