package guard

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"errand/internal/page/view"
)

// maxFormGap is how many controls may stand between two parts of a sign-in form, such as a link for a forgotten
// password, a button that shows it, and a box for staying signed in.
const maxFormGap = 5

// SignInCue is how clearly a page asks its visitor to sign in.
type SignInCue int

// The cues, from the weakest.
const (
	NoCue SignInCue = iota
	// CueLink is a control that leads to the form, on a page that has none for signing out.
	CueLink
	// CueForm is a form of the right shape, on a page that has little else.
	CueForm
	// CuePlainForm is a form that says what it is for, on a page that has no control for signing out.
	CuePlainForm
)

// SignInCueOf weighs what a page shows.
func SignInCueOf(page *view.Page) SignInCue {
	form := PromptOf(page)
	field := cmp.Or(form.Password, form.Account)
	switch {
	case field == nil && SignInLink(page) != nil && !OffersSignOut(page):
		return CueLink
	case field == nil:
		return NoCue
	case OffersSignOut(page):
		return CueForm
	case saysSignIn(page, field), signingIn.in(read(page.Title + " " + page.MainHeading())):
		return CuePlainForm
	}
	return CueForm
}

// SignInLink returns the control that leads to the form for signing in, or nil. One that says just that comes before
// one that says more, as "Log in to edit" does, or whose address alone says it.
func SignInLink(page *view.Page) *view.Element {
	var second *view.Element
	for _, e := range page.Controls(true) {
		if e.IsField() {
			continue
		}
		label := read(e.Name())
		if signingIn.is(label) {
			return e
		}
		if second == nil && label.length() <= maxCommand && mayLeadToSignIn(e, label) && Click(page.SettingOf(e)).Harmless() {
			second = e
		}
	}
	return second
}

// mayLeadToSignIn leaves out "Login history", and "Sign in with" another site.
func mayLeadToSignIn(e *view.Element, label text) bool {
	address, _, _ := strings.Cut(e.Attr("href"), "?")
	start, end := signingIn.find(label)
	switch rest := label[end:]; {
	case signingOut.in(label), places.in(rest), nowOrWith.begins(rest) && len(rest) > 1:
		return false
	case start == 0 && end > 0:
		return true
	}
	return address != "" && IsSignInAddress(path.Base(address))
}

// OffersSignOut is true for a page that shows a control for signing out, and so that its visitor is signed in.
func OffersSignOut(page *view.Page) bool {
	return slices.ContainsFunc(page.Controls(true), func(e *view.Element) bool {
		return SignsOut(e) && read(e.Name()).length() <= maxCommand
	})
}

// PromptOf finds the form with which a page asks to sign in, whether that is all of the page or stands among its content.
func PromptOf(page *view.Page) SignInForm {
	if page.TextSize() > maxWallText {
		return formAmongContent(page)
	}
	return FormOf(page)
}

// Has reports whether a field is one of the form's own.
func (w SignInForm) Has(e *view.Element) bool {
	return e != nil && (e == w.Account || e == w.Password || slices.Contains(w.Code, e))
}

// formAmongContent finds a form beside other fields and text, as in a sidebar. Such a form must say that it signs in.
func formAmongContent(page *view.Page) SignInForm {
	controls := page.Controls(true)
	for i, e := range controls {
		if !e.IsPassword() || e.Disabled() || !saysSignIn(page, e) || setsPassword(page, e) {
			continue
		}
		form := SignInForm{Password: e}
		if before := lastField(page, e, controls[max(0, i-maxFormGap):i]); before != nil && FieldOf(before).Kind == Line {
			form.Account = before
		}
		return form
	}
	return SignInForm{}
}

// lastField is the last of some controls that is typed into and belongs to the same form as a field, or nil.
func lastField(page *view.Page, field *view.Element, controls []*view.Element) *view.Element {
	together := page.FormFields(field)
	for _, e := range slices.Backward(controls) {
		if e.IsEditable() && slices.Contains(together, e) {
			return e
		}
	}
	return nil
}

// buttonAfter is the label of the button that sends a field's form, or is empty. It goes by the order on the page,
// since there may be no form element, or one around the whole page.
func buttonAfter(page *view.Page, field *view.Element) text {
	controls := page.Controls(true)
	after := controls[1+slices.Index(controls, field):]
	after = after[:min(len(after), maxFormGap)]
	if submit := page.SettingOf(field); submit.InForm && slices.Contains(after, submit.Submit) {
		return read(submit.Submit.Name())
	}
	for _, e := range after {
		label := read(e.Name())
		if IsNextStep(e) || e.Role == "button" && (registering.in(label) || saving.in(label)) {
			return label
		}
	}
	return nil
}

// saysSignIn is true for a field whose button says so, or only says to go on under a heading that does.
func saysSignIn(page *view.Page, field *view.Element) bool {
	button := buttonAfter(page, field)
	if namesSigningIn(button) {
		return true
	}
	goesOn := affirmative.begins(button) || sending.is(button) || nextStep.begins(button)
	return goesOn && namesSigningIn(read(field.Section()))
}

// namesSigningIn is true for "Sign in with a password", but not for "Save login" or "Create a login".
func namesSigningIn(label text) bool {
	return signingIn.begins(label) || signingIn.in(label) && !registering.in(label) && !changing.in(label)
}

// setsPassword is true for the password field of a form that signs up or changes a password.
func setsPassword(page *view.Page, field *view.Element) bool {
	isOther := func(e *view.Element) bool { return e != field && e.IsPassword() }
	setting, button := page.SettingOf(field), buttonAfter(page, field)
	if setting.InForm && slices.ContainsFunc(setting.Fields, isOther) {
		return true
	}
	if namesSigningIn(button) {
		return false
	}
	tellsOfNew := func(label text) bool {
		return !signingIn.in(label) && (registering.in(label) || changing.in(label) && password.in(label))
	}
	return strings.Contains(field.Attr("autocomplete"), "new-password") || registering.in(button) || changing.in(button) ||
		tellsOfNew(read(field.Name())) || tellsOfNew(read(cmp.Or(field.Section(), page.MainHeading())))
}

// NamesOneTimeCode is true for the label of a field for a second factor.
func NamesOneTimeCode(label string) bool { return oneTimeCodes.in(read(label)) }

// NamesSigningIn is true for a label that has words for signing in.
func NamesSigningIn(label string) bool { return namesSigningIn(read(label)) }

// NamesAccount is true for the label of a field for a user name.
func NamesAccount(label string) bool { return accountNames.in(read(label)) }

// SpeaksOfSession is true for a message that is about signing in or out, and so not about what was sent.
func SpeaksOfSession(message string) bool {
	words := read(message)
	return signingIn.begins(words) || signingOut.in(words)
}
