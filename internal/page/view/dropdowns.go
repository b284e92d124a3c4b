package view

import (
	"cmp"
	"slices"
	"strings"
)

// paleChannel is the value from which all channels of a colour make it the grey of a placeholder.
const paleChannel = 110

var removing = vocabulary.Regexp(`(?i)<remove>|^[×✕✖╳⨯x]$`)

// choice is one value that a closed dropdown list shows.
type choice struct {
	label string
	text  *node
	// remover is the cross of a chip, or nil.
	remover *node
}

// choicesIn reads the texts in a widget's frame. Its open list may be inside it too, but is drawn beyond its edge.
func choicesIn(frame *node) (choices []choice) {
	var last *node
	for n := range frame.all() {
		if !n.isShownText() || !n.box.overlaps(frame.box) || n.isAsideIn(frame) {
			continue
		}
		block := n.parent.closest(func(a *node) bool { return a == frame || a.laidOut && a.style(display) != "inline" })
		if isCross := removing.MatchString(clean(n.text)) && !strings.ContainsFunc(n.text, isAlphanumeric); block == last && !isCross {
			choices[len(choices)-1].label += n.text
			continue
		}
		if strings.ContainsFunc(n.text, isAlphanumeric) {
			choices, last = append(choices, choice{label: n.text, text: n, remover: removerOf(n, frame)}), block
		}
	}
	for i := range choices {
		choices[i].label = strings.TrimRight(clean(choices[i].label), ",")
	}
	return choices
}

// isAsideIn is true for a text in a frame that is no value: a placeholder, a label or the name of a cross.
func (n *node) isAsideIn(frame *node) bool {
	for a := n.parent; a != frame.parent; a = a.parent {
		isHint := strings.Contains(strings.ToLower(a.attr("class")+a.attr("id")), "placeholder") && n.isPale() || a.has("data-placeholder") && n.isPale()
		isCross := a.is("button", "a") && removing.MatchString(visibleText(a))
		if isHint || a != frame && (isCross || a.is("label", "legend", "kbd")) {
			return true
		}
	}
	return false
}

func (n *node) isPale() bool {
	channels := numbersIn(n.style(color))
	faint := len(channels) == 4 && channels[3] < 0.6 || n.parent.opacity() < 0.6
	return faint || len(channels) >= 3 && slices.Min(channels[:3]) >= paleChannel
}

// removerOf finds the cross in the chip around a text, or nil. A chip holds no field and no other choice.
func removerOf(text, frame *node) *node {
	isCross := func(n *node) bool {
		if n.isText() || !n.hasSize() || n.box.W > popupGap || n.contains(text) {
			return false
		}
		said := n.attr("aria-label") + n.attr("title") + n.attr("class")
		isBareButton := frame.widget != nil && n.isButton() && n.textSize == 0 && tooltip(n) == "" && !n.has("aria-haspopup")
		return removing.MatchString(said) || removing.MatchString(visibleText(n)) || isBareButton
	}
	isOther := func(n *node) bool {
		isChoice := n.isShownText() && n.parent != text.parent && hasWord(n.text) && !n.isAsideIn(frame)
		return isChoice || n.is("input", "textarea") && n.laidOut
	}
	for chip := text.parent; text != frame && chip != frame && !chip.holds(isOther); chip = chip.parent {
		if cross := chip.find(isCross); cross != nil {
			return cross
		}
	}
	return nil
}

// frame is the box in which a dropdown list or a field of chips shows its value. It is nil for a plain field.
func (e *Element) frame() *node {
	switch w := e.widget(); {
	case w != nil:
		return w.frame
	case e.node.tag == "input":
		return frameOf(e.node)
	case e.node.isField():
		return nil
	}
	return e.place
}

// Choice is a value that a dropdown list holds.
type Choice struct {
	Label string
	// Remover is the cross that takes it away, or nil.
	Remover *Element
}

// Choices lists what a dropdown list that the page draws shows as chosen. Text that has only been typed is no choice.
func (p *Page) Choices(e *Element) (choices []Choice) {
	var shown []choice
	if frame := e.frame(); frame != nil {
		shown = choicesIn(frame)
	}
	for _, label := range e.chosen() {
		held := Choice{Label: label}
		at := slices.IndexFunc(shown, func(c choice) bool { return c.label == label })
		if at >= 0 && shown[at].remover != nil {
			held.Remover = p.elementOf(shown[at].remover)
		}
		choices = append(choices, held)
	}
	return choices
}

// chosen is the labels of Choices. A hidden native list knows them best.
func (e *Element) chosen() (labels []string) {
	if native := e.NativeList(); native != nil {
		return native.options(func(option *node) bool {
			isPrompt := option.attr("value") == "" && (option.has("value") || hiddenText(option) == "")
			return option.checked && !isPrompt
		})
	}
	if frame := e.frame(); frame != nil {
		for _, c := range choicesIn(frame) {
			labels = append(labels, c.label)
		}
	}
	return labels
}

// showsChoices is true for a dropdown list whose value is the texts in its frame, and not its own.
func (e *Element) showsChoices() bool {
	w := e.widget()
	return w != nil && w.code == nil && e.node.value == "" && (!e.IsSearch() || w.source != nil)
}

// NativeList is the hidden select element that a dropdown list is drawn for, or nil.
func (e *Element) NativeList() *Element {
	if w := e.widget(); w != nil && w.source != nil && w.source.tag == "select" {
		return &Element{Role: declaredRole(w.source), node: w.source, place: w.source}
	}
	return nil
}

// IsDropdown is true for a control that says that it opens a list, and for a field that shows chips.
func (e *Element) IsDropdown() bool {
	popup := e.Attr("aria-haspopup")
	if e.Role == "combobox" || popup == "listbox" || !e.node.isField() && (popup == "true" || popup == "menu") {
		return true
	}
	frame := e.frame()
	isChip := func(c choice) bool { return c.remover != nil }
	return e.node.tag == "input" && frame != nil && slices.ContainsFunc(choicesIn(frame), isChip)
}

// IsFramed is true for an input that has no border, and sits in a box that looks like a field.
func (e *Element) IsFramed() bool { return e.node.tag == "input" && e.frame() != nil }

// outline is all that is drawn of a closed control.
func (e *Element) outline() *node { return cmp.Or(e.frame(), e.place) }

// dropShownValue unmarks the parts of a dropdown list that only show its value, though they have a role.
func dropShownValue(list *node) {
	for n := range list.all() {
		if e := n.element; e != nil && !n.isField() && (e.Role == "textbox" || e.Role == "option") && n.box.overlaps(list.box) {
			n.element = nil
		}
	}
}

// Typed is the text in an input itself, without the choices that are shown beside it.
func (e *Element) Typed() string { return e.node.value }
