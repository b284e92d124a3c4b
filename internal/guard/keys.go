package guard

import (
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"errand/internal/page/view"
	"errand/tool"
)

// Chord is a key as the page sees it, with the names of the modifiers that are held.
type Chord struct {
	Key  string
	Held []string
}

func (c Chord) hasCommandKey() bool {
	return slices.ContainsFunc(c.Held, func(name string) bool { return name != "Shift" })
}

// editingKeys move about or change a text, in any field, when Control or Meta is held.
const editingKeys = "acxzybiukf"

// Key judges a chord pressed on the focused element. It counts as the control that it triggers, which
// is returned if that is another.
func Key(c Chord, s view.Setting) (tool.Effect, *view.Element) {
	field, key := s.Control, strings.ToLower(c.Key)
	typing, letter := field.IsEditable(), utf8.RuneCountInString(key) == 1
	if control := c.triggers(s.Page); control != nil && (c.hasCommandKey() || !typing) {
		return Click(s.Page.SettingOf(control)), control
	}
	switch {
	case c.hasCommandKey() && key == "v", len(c.Held) > 0 && key == "insert", key == "paste":
		return tool.File, nil // the clipboard is the person's
	case (key == "delete" || key == "backspace") && !typing:
		return tool.Delete, nil
	case key == "enter":
		return enter(c, s)
	case key == " " && !typing:
		return ControlOf(s).Effect(), nil
	case c.hasCommandKey() && letter && (!strings.Contains(editingKeys, key) || slices.Contains(c.Held, "Alt")):
		_, worst := ControlsWithEffect(s.Page) // the page does not say what the chord does
		if key == "s" && worst == tool.Delete || key == "s" && field.IsMultiline() {
			return tool.Send, nil
		}
		return worst, nil
	case !typing && !field.IsSelect() && (key == "#" || key == "d"): // as in most webmail
		if _, worst := ControlsWithEffect(s.Page); worst != tool.Send && !worst.Harmless() {
			return tool.Delete, nil
		}
	}
	return tool.Interact, nil
}

func enter(c Chord, s view.Setting) (effect tool.Effect, control *view.Element) {
	field := s.Control
	switch {
	case !field.IsField() && field.Role != "text" && !c.hasCommandKey():
		return ControlOf(s).Effect(), nil
	case !field.IsField(): // a page may give it to an open dialog, and the chord to its message
		effect = ControlOf(s).Effect()
		controls, _ := ControlsWithEffect(s.Page)
		for _, e := range controls {
			if own := Click(s.Page.SettingOf(e)); e.InDialog() || c.hasCommandKey() && own != tool.Delete {
				effect, control = MoreSevere(effect, own), e
			}
		}
		return effect, control
	case s.Submit != nil:
		effect, control = Click(s.Page.SettingOf(s.Submit)), s.Submit
	case s.InForm:
		form := ControlOf(s)
		form.Near = s.Near()
		effect = form.submission(nil, tool.Interact)
	default:
		effect = tool.Interact
	}
	if effect.Harmless() && FieldOf(field).Kind != Search && (messageBox.in(read(field.Name())) || c.hasCommandKey() && !field.IsPassword()) {
		return tool.Send, nil
	}
	return effect, control
}

var (
	statedChord = regexp.MustCompile(`[(\[（]([^()\[\]（）]{1,24})[)\]）]`)
	keyNames    = strings.NewReplacer("control", "ctrl", "command", "ctrl", "meta", "ctrl", "cmd", "ctrl", "strg", "ctrl", "⌘", "ctrl+", "⇧", "shift+", "⌥", "alt+", "option", "alt", "return", "enter")
)

func chordParts(chord string) []string {
	parts := strings.FieldsFunc(keyNames.Replace(strings.ToLower(chord)), func(r rune) bool { return r == '+' || r == '-' || r == ' ' })
	slices.Sort(parts)
	return parts
}

// triggers finds the control that says that the chord is its shortcut.
func (c Chord) triggers(page *view.Page) *view.Element {
	pressed := chordParts(strings.Join(c.Held, "+") + "+" + c.Key)
	if len(pressed) == 0 {
		return nil
	}
	var found *view.Element
	for _, e := range page.Keyed() {
		stated := strings.Fields(e.Attr("aria-keyshortcuts"))
		for _, match := range statedChord.FindAllStringSubmatch(e.Attr("title")+e.Attr("aria-label")+e.Attr("data-tooltip"), -1) {
			stated = append(stated, match[1])
		}
		if slices.Contains(c.Held, "Alt") && strings.EqualFold(e.Attr("accesskey"), c.Key) ||
			len(c.Held) > 0 == (len(pressed) > 1) && slices.ContainsFunc(stated, func(chord string) bool { return slices.Equal(chordParts(chord), pressed) }) {
			if !Click(page.SettingOf(e)).Harmless() {
				return e
			}
			if c.hasCommandKey() && c.Key != "Enter" && !strings.EqualFold(c.Key, "v") {
				found = e
			}
		}
	}
	return found
}
