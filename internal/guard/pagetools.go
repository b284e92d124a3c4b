package guard

import (
	"regexp"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/tool"
)

// wordBreak is where a name such as addToCart has a new word.
var wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)

// InWords spells out a name from a page's code, such as addToCart or card_number, as a label would have it.
func InWords(name string) string {
	return strings.Join(read(wordBreak.ReplaceAllString(name, "$1 $2")), " ")
}

// PageCall is a call to a tool that a page has declared by WebMCP.
type PageCall struct {
	Name, Description string
	// Arguments are the names of those that are given.
	Arguments []string
	// Consequential is the page's own warning.
	Consequential bool
	// Form is the setting of the form that declares the tool, if one does. Its control is the submit button, if it has one.
	Form *view.Setting
}

// Effect is what the call is asked about before it is made. What a page says of a script's tool can only raise the
// effect. Interact leaves the question to the requests that the call sets off.
func (c PageCall) Effect() tool.Effect {
	name := read(InWords(c.Name))
	effect := tool.Interact
	if !showing.begins(name) && !searching.begins(name) { // in get_post, post is a noun
		effect = effectOf(name)
	}
	if description := firstWords(c.Description); paying.begins(description) || deleting.begins(description) {
		effect = MoreSevere(effect, effectOf(description))
	}
	control := c.control()
	if byFields := control.submission(name, effect); !Grantable(byFields) {
		effect = MoreSevere(effect, byFields)
	}
	if c.Form != nil && (!IsJudgedByRequest(*c.Form) || !Grantable(control.Effect())) {
		effect = MoreSevere(effect, control.Effect())
	}
	if c.Consequential {
		effect = MoreSevere(effect, tool.Send)
	}
	return effect
}

// control is the call as the button of a form that has been filled in.
func (c PageCall) control() Control {
	control := Control{Role: "button", Name: InWords(c.Name)}
	if c.Form != nil {
		control = ControlOf(*c.Form)
	} else {
		for _, argument := range c.Arguments {
			field := Field{Kind: Line, Label: InWords(argument)}
			if NamesPassword(field.Label) {
				field.Kind = Password
			}
			control.Fields = append(control.Fields, field)
		}
	}
	control.Submits = true
	for i, field := range control.Fields {
		control.Fields[i].Filled = field.Kind == Password
	}
	return control
}

// Cause describes the call as an input. A form is sent as by its button. A script's tool gets none of the trust that a
// control has from its label, such as Search or Archive.
func (c PageCall) Cause() Cause {
	var cause Cause
	if c.Form != nil {
		cause = CauseOf(*c.Form)
		cause.Edits, cause.Submits = false, true
		if effect := c.control().Effect(); !effect.Harmless() && c.Effect().Harmless() {
			cause.Suspected = effect
		}
	}
	name := InWords(c.Name)
	cause.Alters = cause.Alters || c.Consequential || sense.Alters(name) && !showing.begins(read(name)) && !searching.begins(read(name))
	return cause
}

// TakesSecret is true for an argument that is named for a password, a code or an account, and so is not shown to others.
func TakesSecret(argument string) bool {
	name := read(InWords(argument))
	return !messageBox.in(name) && (password.in(name) || oneTimeCodes.in(name) || accountNames.in(name))
}
