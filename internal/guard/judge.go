package guard

import (
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/tool"
)

// bySeverity orders the effects that a control can have.
var bySeverity = []tool.Effect{tool.Interact, tool.Send, tool.Delete, tool.Credentials, tool.Pay}

// MoreSevere returns the effect that matters more: "Pay and send" pays.
func MoreSevere(a, b tool.Effect) tool.Effect {
	return bySeverity[max(0, slices.Index(bySeverity, a), slices.Index(bySeverity, b))]
}

// effectOf is the effect that a text speaks of.
func effectOf(t text) tool.Effect {
	switch {
	case paying.in(t):
		return tool.Pay
	case password.in(t) && changing.in(t) && t.length() <= maxCommand+1:
		return tool.Credentials
	case transient.in(t) && t.length() <= 3 && !sending.in(t):
		return tool.Interact
	case deleting.in(t), emptying.begins(t) && !slices.Equal(t, text{"clear"}), affirmative.begins(t) && deletion.in(t):
		return tool.Delete
	case sending.in(t):
		return tool.Send
	}
	return tool.Interact
}

// effectOfQuestion is the effect that a question speaks of, whose verb may stand anywhere.
func effectOfQuestion(question string) tool.Effect {
	t := read(question)
	if emptying.in(t) && !transient.in(t) || deletion.in(t) {
		return MoreSevere(effectOf(t), tool.Delete)
	}
	return effectOf(t)
}

// maxCommand is the most words in a link that is a command.
const maxCommand = 4

// commandOf is the effect of a label that reads as a command. A link's text is often a subject or a
// title, in which "send" is only a word. A command has its verb first or, as in German, last.
func commandOf(t text) tool.Effect {
	effect := effectOf(t)
	if effect.Harmless() || t.length() > maxCommand || len(t) == 1 && t[0] == "trash" {
		return tool.Interact
	}
	if _, end := paying.find(t); end == 1 && len(t) > 1 && !nowOrWith.in(t) && !strings.ContainsAny(strings.Join(t, ""), "0123456789") {
		return tool.Interact // "Pay scales", "Purchase orders"
	}
	for _, verbs := range []vocabulary{paying, changing, deleting, emptying, sending} {
		if start, end := verbs.find(t); end > 0 && (start == 0 || t.length() <= 3 && (effect == tool.Delete || end == len(t))) {
			return effect
		}
	}
	return tool.Interact
}

// Click judges the pressing of an element, by what it, its dialog and its form are.
func Click(s view.Setting) tool.Effect {
	effect := ControlOf(s).Effect()
	for _, inner := range s.Inner {
		effect = MoreSevere(effect, ControlOf(s.Page.SettingOf(inner)).Effect())
	}
	return effect
}

// quoted finds the name of what a control acts on, and aside a second label.
var (
	quoted      = regexp.MustCompile(`“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」|"[^"]*"`)
	parenthesis = regexp.MustCompile(`\s*[(（](.*)[)）]$`)
	// questions finds the end of each sentence that asks.
	questions = regexp.MustCompile(`[^\n?？!。|]{1,100}[^\n\[(]\s?[?？]`)
)

// Effect is that of pressing the control.
func (c Control) Effect() tool.Effect {
	label := quoted.ReplaceAllString(c.Name, " ")
	c.Hints = quoted.ReplaceAllString(c.Hints, " ")
	if c.Role == "link" {
		label = parenthesis.ReplaceAllString(label, "")
	}
	name := read(label)
	if slices.Contains([]string{"field", "checkbox", "radio", "tab", "file"}, c.Role) && !c.Submits || declining.is(name) {
		return tool.Interact
	}
	effect := MoreSevere(c.byLabel(name), c.byCode(name))
	if negation.begins(name) && (effect.Harmless() || !strings.ContainsAny(c.Name, ",，")) && (!c.Submits || c.Dialog != "" || name.length() == 1) {
		return tool.Interact // "No", "Don't send", but not "No, delete it"
	}
	switch {
	case !effect.Harmless():
	case affirmative.begins(name) && c.Dialog != "":
		effect = effectOfQuestion(c.Dialog)
	case affirmative.begins(name):
		for _, question := range questions.FindAllString(c.Near, -1) {
			effect = MoreSevere(effect, effectOfQuestion(question))
		}
	case c.Role == "button" && name.length() == 1 && effectOf(firstWords(c.Dialog)) == tool.Credentials:
		return tool.Credentials
	}
	if c.Submits && (effect.Harmless() || effect == tool.Send) || effect == tool.Send && (c.Editing || c.has(Password) > 0) {
		return c.submission(name, effect)
	}
	if effect == tool.Send && c.pays() {
		return tool.Pay
	}
	return effect
}

func (c Control) byLabel(name text) tool.Effect {
	isButton := c.Role == "button" || strings.HasPrefix(c.Role, "menuitem")
	effect := commandOf(name)
	if isButton {
		effect = effectOf(name)
	}
	if places.in(name) && !deleting.begins(name) && (effect != tool.Delete || !isButton) && (effect != tool.Send || !c.Submits) && !saving.begins(name) {
		return tool.Interact
	}
	navigates := c.Link != "" && c.Link[0] != '#' && !strings.HasPrefix(c.Link, "javascript:")
	if navigates && (effect == tool.Credentials || effect == tool.Send && name.length() > 2) {
		return tool.Interact // it leads to the form for that
	}
	hints := read(c.Hints)
	hinted := effectOf(hints)
	hintsCount := (c.Role != "link" || c.Icon) && (hinted != tool.Credentials || c.Link == "") &&
		(hinted != tool.Send || sending.begins(hints) || sharing.in(hints))
	switch {
	case !effect.Harmless():
	case hintsCount:
		effect = hinted
	case c.InMenu && trash.is(name): // it is where a message is moved to
		return tool.Delete
	}
	if effect.Harmless() && isButton && locking.is(name) {
		return tool.Send
	}
	if effect.Harmless() && c.Editing && (isButton || saving.begins(name) && name.length() <= 2 && c.Link == "") && !drafts.in(name) && !strings.Contains(c.Marks, "refresh") {
		return tool.Send
	}
	return effect
}

var (
	deletingMark = wordTable.Regexp(`(?i)(^|[\s_-]|submit|btn)<deletingMark>($|[\s_-])`)
	savingMark   = regexp.MustCompile(`(?i)(^|\s|btn[_-]?)(save|send)($|\s|[_-]?(btn|button))`)
	// csrfToken is the CSRF token that sites put in the address of a link that does something.
	csrfToken    = wordTable.Regexp(`(?i)[?&]\w*<tokenParameter>=\w`)
	slightAction = wordTable.Regexp(`(?i)<slightAction>`)
)

// byCode judges by the control's id, class and address, which are English whatever the page's language.
func (c Control) byCode(name text) tool.Effect {
	switch {
	case name.length() > maxCommand+2 || transient.in(name) || places.in(name) || affirmative.begins(name) && c.Dialog != "":
		return tool.Interact
	case deletingMark.MatchString(c.Marks), Request("GET", c.Link, "") == tool.Delete && (!trash.is(name) || csrfToken.MatchString(c.Link)):
		return tool.Delete
	case savingMark.MatchString(c.Marks) && c.has(Line)+c.has(Lines) > 0 && c.Role == "button" && !c.Submits && !drafts.in(name) && !searching.in(name):
		return tool.Send
	case csrfToken.MatchString(c.Link) && !slightAction.MatchString(csrfToken.ReplaceAllString(c.Link, "")) && !signingOut.in(name):
		return tool.Send
	}
	return tool.Interact
}

func (c Control) has(kind FieldKind) (count int) {
	for _, f := range c.Fields {
		if f.Kind == kind {
			count++
		}
	}
	return count
}

func (c Control) pays() bool {
	return slices.ContainsFunc(c.Fields, func(f Field) bool { return cardNumber.in(read(f.Label)) })
}

// submission judges a form by its fields, and by what its button says. One that is not known to be harmless sends.
func (c Control) submission(button text, said tool.Effect) tool.Effect {
	passwords, others := c.has(Password), c.has(Line)+c.has(Digit)+3*c.has(Lines)
	replaces := slices.ContainsFunc(c.Fields, func(f Field) bool { return f.Kind == Password && currentPassword.in(read(f.Label)) })
	renews := slices.ContainsFunc(c.Fields, func(f Field) bool { return f.Kind == Password && strings.Contains(f.Label, "new-password") })
	filled := slices.ContainsFunc(c.Fields, func(f Field) bool { return f.Filled })
	looks := searching.begins(button) || searching.in(button) && button.length() <= 2 || previewing.in(button) || exporting.is(button) || signingIn.in(button) || signingOut.in(button) || slices.Equal(button, text{"go"}) && !c.Posts
	switch {
	case c.pays():
		return tool.Pay
	case passwords > 1 && replaces, filled && (passwords > 1 || renews) && saving.in(button) && !registering.in(button), others == 0 && (passwords > 1 || renews), effectOf(firstWords(c.Dialog)) == tool.Credentials:
		return tool.Credentials
	case said.Harmless() && looks && (c.has(Lines) == 0 || previewing.in(button) || searching.is(button) || exporting.is(button)):
		return tool.Interact
	case saving.in(button), password.in(button):
	case c.signsIn(), c.has(Search) > 0 && others+passwords == 0 && (said.Harmless() && !c.Posts || c.has(Choice) == 0):
		return tool.Interact
	}
	return tool.Send
}

// firstWords is as much of a dialog as its title may be.
func firstWords(dialog string) text {
	words := read(dialog)
	return words[:min(len(words), maxCommand)]
}

// signsIn is true for the form of any step of signing in: name and password, the name alone, or a code.
func (c Control) signsIn() bool {
	lines := slices.DeleteFunc(slices.Clone(c.Fields), func(f Field) bool { return f.Kind != Line })
	switch {
	case c.has(Lines) > 0, len(lines) > 1, c.has(Password) > 1:
		return false
	case c.has(Password) == 1, len(lines) == 0 && c.has(Digit) >= minCode:
		return true
	}
	return len(lines) == 1 && (oneTimeCodes.in(read(lines[0].Label)) || strings.HasSuffix(lines[0].Label, " username") || accountNames.in(read(lines[0].Label)) && signingIn.in(read(c.Near)))
}

// Alters is true for a control that needs no approval, yet makes a lasting change: Archive, Star, a switch.
func Alters(s view.Setting) bool {
	e := s.Control
	name := read(e.Name())
	return e.Role == "switch" || name.length() <= maxCommand && (e.Role != "link" || s.Row == "" || !s.ShowsText) && !e.IsEditable() &&
		(marking.in(name) || sense.Alters(e.Name()) && !affirmative.is(name) && (!s.Submits || !ControlOf(s).signsIn()))
}

// Drop judges the dropping of something onto an element. A drag that ends where it began is a click.
func Drop(onto view.Setting) tool.Effect {
	if trash.in(read(onto.Control.Name())) {
		return tool.Delete
	}
	return ControlOf(onto).Effect()
}

// Dialog judges the accepting of a native dialog by its message.
func Dialog(kind, message string) tool.Effect {
	if kind == "alert" || kind == "beforeunload" {
		return tool.Interact
	}
	return effectOfQuestion(message)
}

// Options judges a choice in a list, which some pages use as a menu of commands.
func Options(labels []string) tool.Effect {
	for _, label := range labels {
		if name := read(label); commandOf(name) == tool.Delete && !places.in(name) {
			return tool.Delete
		}
	}
	return tool.Interact
}

var deletingAddress = wordTable.Regexp(`(?i)(^|/)<deletingPath>(\.php)?([/?&]|$)|[?&]_?<actionParameter>=(\w+[_-])?<deletingAction>`)

// Request judges a request by its address and body. A method other than GET writes.
func Request(method, address, body string) tool.Effect {
	end := linkEnd(address)
	switch {
	case method == "DELETE", deletingAddress.MatchString(end+"&"+body) && (method != "GET" || strings.ContainsAny(end, "=0123456789")):
		return tool.Delete
	case method != "GET":
		return tool.Send
	}
	return tool.Interact
}

// maxJudged bounds the controls of a page that are judged in full.
const maxJudged = 400

// ControlsWithEffect lists the page's controls that have an effect, and gives the gravest of those.
func ControlsWithEffect(page *view.Page) (controls []*view.Element, worst tool.Effect) {
	judged, worst := 0, tool.Interact
	for _, e := range page.Controls(true) {
		if name := read(e.Name()); e.IsField() || judged == maxJudged || e.Role == "link" && !e.IsIcon() && effectOf(name).Harmless() && !affirmative.begins(name) {
			continue
		}
		judged++
		if effect := ControlOf(page.SettingOf(e)).Effect(); !effect.Harmless() {
			controls, worst = append(controls, e), MoreSevere(worst, effect)
		}
	}
	return controls, worst
}
