package guard

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/page/view"
)

const (
	// maxWallText is the most text, in bytes, on a page that is only there to stop the visitor.
	maxWallText = 2500
	// maxBareForm is that of a form with its labels and a footer.
	maxBareForm = 200
	// minCode is the fewest digits in a one-time code.
	minCode = 4
)

var (
	captchaFrame  = regexp.MustCompile(`(?i)^[^?#]*(captcha|challenges\.cloudflare\.com|turnstile|arkoselabs|geetest)`)
	captchaAnswer = regexp.MustCompile(`(?i)(captcha|turnstile)-response`)
)

// IsCaptcha is true for a part of a test that only a person may pass.
func IsCaptcha(e *view.Element) bool {
	documents := e.Documents()
	if slices.ContainsFunc(documents[:len(documents)-1], captchaFrame.MatchString) {
		return true
	}
	if e.IsField() || e.IsCheckable() {
		return FieldOf(e).Kind != Search && captchas.in(read(e.Name()+" "+e.Attr("name")+" "+e.Attr("id")))
	}
	name := read(e.Name())
	return captchaFrame.MatchString(e.Attr("src")) && !strings.Contains(e.Attr("src"), "size=invisible") ||
		e.Role != "link" && e.Role != "text" && name.length() <= 6 && captchas.in(name) && !strings.Contains(strings.Join(name, ""), "captcha")
}

// Captcha returns the part of the page's CAPTCHA that is still to be done, or nil.
func Captcha(page *view.Page) *view.Element {
	if slices.ContainsFunc(page.Fields(), func(e *view.Element) bool { return captchaAnswer.MatchString(e.Attr("name")) && e.Value() != "" }) {
		return nil
	}
	for _, e := range slices.Concat(page.Embeds(), page.Controls(true)) {
		if e.Role != "link" && IsCaptcha(e) && !e.Checked() && (!e.IsEditable() || e.Value() == "") {
			return e
		}
	}
	return nil
}

// SignInForm is what a sign-in or CAPTCHA page asks for. Its zero value wants nothing.
type SignInForm struct {
	Captcha, Account, Password *view.Element
	// Code is the field for a second factor, or a box for each of its digits.
	Code []*view.Element
}

// SignInFormOf finds what a page that has little else on it wants.
func SignInFormOf(page *view.Page) SignInForm {
	if page.TextSize() > maxWallText {
		return SignInForm{}
	}
	return FormOf(page)
}

// FormOf is SignInFormOf for a page of any size.
func FormOf(page *view.Page) SignInForm {
	w := onlyForm(page)
	if w.Password != nil && setsPassword(page, w.Password) {
		w.Account, w.Password = nil, nil
	}
	if w.Password == nil {
		if among := formAmongContent(page); among.Password != nil {
			return among
		}
	}
	return w
}

// onlyForm takes all the fields of a page as one form.
func onlyForm(page *view.Page) (w SignInForm) {
	var lines, passwords []*view.Element
	for _, e := range page.Controls(true) {
		if !e.IsEditable() || e.Disabled() || e.OpensOnClick() && e.Role != "combobox" || IsCaptcha(e) {
			continue
		}
		switch f := FieldOf(e); {
		case f.Kind == Lines, strings.Contains(f.Label, "new-password") && !submitsToSignIn(page, e):
			return SignInForm{}
		case f.Kind != Search && oneTimeCodes.in(read(f.Label+" "+e.Attr("name"))), f.Kind == Digit:
			w.Code = append(w.Code, e)
		case f.Kind == Password:
			passwords = append(passwords, e)
		case f.Kind == Line:
			lines = append(lines, e)
		}
	}
	if len(lines) > 1 || len(passwords) > 1 {
		return SignInForm{}
	}
	said := func(v vocabulary) bool {
		return page.TextSize() <= maxWallText && v.in(read(page.Title+" "+page.Text()))
	}
	if len(w.Code) > 0 && FieldOf(w.Code[0]).Kind == Digit && (len(w.Code) < minCode || !said(oneTimeCodes)) {
		w.Code = nil
	}
	if len(passwords) == 1 {
		w.Password = passwords[0]
	}
	if len(lines) == 1 {
		switch label := FieldOf(lines[0]).Label; {
		case w.Password != nil, strings.HasSuffix(label, " username"), accountNames.in(read(label)) && signingIn.in(read(page.Title+" "+page.SettingOf(lines[0]).Near())):
			w.Account = lines[0]
		case w.Code == nil && !accountNames.in(read(label)) && slices.ContainsFunc(read(label), func(word string) bool { return word == "code" || word == "码" }) && said(oneTimeCodes):
			w.Code = lines
		default:
			return SignInForm{} // an ordinary form
		}
	}
	if page.TextSize() <= maxWallText {
		w.Captcha = Captcha(page)
	}
	return w
}

// submitsToSignIn overrides autocomplete=new-password, which sign-in forms set to prevent autofill.
func submitsToSignIn(page *view.Page, field *view.Element) bool {
	submit := page.SettingOf(field).Submit
	return submit != nil && SignsIn(submit)
}

// OnlySignsIn is true for a page whose form for signing in is all that it has, and is no box beside its content.
func OnlySignsIn(page *view.Page) bool {
	return page.TextSize() <= maxBareForm || signingIn.in(read(page.Title))
}

// SpeaksOfSigningIn is true for a request that is about signing in, or gives what is needed for it.
func SpeaksOfSigningIn(request string) bool {
	return signingIn.in(read(request)) || password.in(read(request))
}

// SignsOut is true for the control that ends a session.
func SignsOut(e *view.Element) bool { return NamesSigningOut(e.Name()) }

// NamesSigningOut is the same for a label.
func NamesSigningOut(label string) bool { return signingOut.in(read(label)) }

// SignsIn is true for a control that leads to the form for signing in.
func SignsIn(e *view.Element) bool { return signingIn.is(read(e.Name())) && !e.IsField() }

// IsNextStep is true for a button that takes a form for signing in to its next step.
func IsNextStep(e *view.Element) bool {
	name := read(e.Name())
	return !e.IsField() && (signingIn.is(name) || affirmative.begins(name) || sending.is(name) || nextStep.begins(name))
}

var signInAddress = regexp.MustCompile(`(?i)(log.?[io]n|sign.?in|(^|[^a-z])(o?auth(enticate|ori[sz]e)?|sso))((?-i:[^a-z])|$)`)

// IsSignInAddress is true for an address, or a part of one, that looks like that of a page for signing in.
func IsSignInAddress(address string) bool { return signInAddress.MatchString(address) }
