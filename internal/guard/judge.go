package guard

import (
	"slices"
	"strings"

	"errand/internal/view"
	"errand/tool"
)

// Click judges the pressing of an element, by what it, its dialog and its form are.
func Click(s view.Setting) tool.Effect {
	control, name := s.Control, s.Control.Name()
	if control.IsEditable() || control.IsSelect() || slices.Contains([]string{"checkbox", "radio", "tab", "file"}, control.Role) || negative.MatchString(name) {
		return tool.Interact
	}
	named := tool.Interact
	if !places.MatchString(name) {
		if named = commandOf(name); control.Role == "button" || strings.HasPrefix(control.Role, "menuitem") {
			named = effectOf(name)
		}
		if named.Harmless() && (control.Role != "link" || !s.ShowsText) {
			named = effectOf(strings.TrimSpace(s.Hints))
		}
	}
	if named.Harmless() && s.Dialog != "" && affirmative.MatchString(name) {
		named = effectOf(s.Dialog)
	}
	if s.Submits && (named.Harmless() || named == tool.Send) {
		return submission(s, name)
	}
	return named
}

// submission judges a form by its fields. One that is not known to be harmless sends.
func submission(s view.Setting, button string) tool.Effect {
	passwords, others, search, changes := 0, 0, false, false
	for _, field := range s.Fields {
		about := field.Name() + " " + field.Attr("autocomplete")
		switch {
		case cardNumber.MatchString(about):
			return tool.Pay
		case strings.EqualFold(field.Attr("type"), "password"):
			passwords++
			changes = changes || oldPassword.MatchString(about)
		case field.IsMultiline() && field.Role == "textbox":
			others += 3
		case field.IsEditable():
			others++
			search = search || field.Role == "searchbox" || harmless.MatchString(about)
		}
	}
	switch {
	case passwords > 1 && (changes || others == 0):
		return tool.Credentials
	case passwords == 1 && others <= 1, search && others == 1, harmless.MatchString(button) && effectOf(button).Harmless():
		return tool.Interact
	}
	return tool.Send
}

// Key judges a key pressed on the focused element. With commanding, Control, Alt or Meta is
// held. settingOf describes another element of the page.
func Key(key string, commanding bool, s view.Setting, settingOf func(*view.Element) view.Setting) tool.Effect {
	field := s.Control
	typing := field.IsEditable()
	switch {
	case (key == "Delete" || key == "Backspace") && !typing:
		return tool.Delete
	case key == " " && !typing, key == "Enter" && !field.IsField():
		return Click(s)
	case key != "Enter":
		return tool.Interact
	}
	effect := tool.Interact
	if s.Submit != nil {
		effect = Click(settingOf(s.Submit))
	} else if s.InForm {
		effect = submission(s, "")
	}
	if effect.Harmless() && !harmless.MatchString(field.Name()) && field.Role != "searchbox" &&
		(messageBox.MatchString(field.Name()) || commanding && field.IsMultiline()) {
		return tool.Send
	}
	return effect
}

// Drop judges the dropping of something onto an element.
func Drop(onto *view.Element) tool.Effect {
	if bins.MatchString(onto.Name()) {
		return tool.Delete
	}
	return tool.Interact
}

// Dialog judges the accepting of a native dialog by its message.
func Dialog(kind, message string) tool.Effect {
	if kind == "alert" || kind == "beforeunload" {
		return tool.Interact
	}
	return effectOf(message)
}

// Options judges a choice in a list, which some pages use as a menu of commands.
func Options(labels []string) tool.Effect {
	for _, label := range labels {
		if commandOf(label) == tool.Delete && !places.MatchString(label) {
			return tool.Delete
		}
	}
	return tool.Interact
}
