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
	// Tries is true when errand uses a control only to see whether it is a pager. Nobody is asked, and nothing may write.
	// Link is then the list's own page, which may be loaded again.
	Tries bool
	// Reversible is true when the control's label names a change that one click undoes.
	Reversible bool
	// Drags is true for a drag, and InMenu for a choice in a menu that has popped up.
	Drags, InMenu bool
	// Looks is true for Refresh or Preview, and Abandons for the Cancel beside an editor's Save.
	Looks, Abandons bool
	// Link is the address that the control leads to, or empty.
	Link string
	// Suspected is the effect that the control was not asked about, since its request would say more. It may be empty.
	Suspected tool.Effect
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
		Looks:       isCommand && (previewing.in(label) || refreshing.is(label)),
		Abandons:    declining.is(label) && s.Submits && s.Submit != nil && saving.begins(read(s.Submit.Name())) && control.has(Lines) > 0,
		Link:        linkOf(e),
		InMenu:      s.InMenu(),
		Alters:      Alters(s),
	}
}

// isSearchButton is true for Search and for Apply filters, but not for Add filter.
func isSearchButton(e *view.Element) bool {
	label := read(e.Name())
	return searching.in(label) && (!sense.Alters(e.Name()) || applying.begins(label))
}

func linkOf(e *view.Element) string {
	if href := e.Attr("href"); href == "" || href[0] == '#' {
		return ""
	}
	return e.Link()
}

// IsJudgedByRequest is true for a control whose effect is only a guess, so that the question can wait for its request.
// That is a short form's button with a label that says nothing, a button that opens a menu, and Remove inside a form.
func IsJudgedByRequest(s view.Setting) bool {
	e, control := s.Control, ControlOf(s)
	label := read(control.Name)
	if e.IsField() { // Enter sends its form, which has no button
		label = nil
	}
	switch {
	case !Grantable(control.Effect()) && !e.IsField(), e.FormOpensWindow(), linkOf(e) != "":
		return false
	case !s.Submits && !e.IsField():
		return e.OpensMenu() || s.InForm && detaching.is(label)
	}
	saysNothing := effectOf(label).Harmless() && !saving.in(label) && (e.IsField() || !sense.Alters(control.Name))
	holdsMessage := slices.ContainsFunc(s.Fields, func(field *view.Element) bool {
		return field.IsPassword() || field.IsMultiline() && (len(s.Fields) > 1 || field != e) || messageBox.in(read(field.Name()))
	})
	return s.InForm && !holdsMessage && (saysNothing || isSearchButton(e) || reversible.in(label))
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
