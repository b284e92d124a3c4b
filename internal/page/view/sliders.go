package view

import (
	"cmp"
	"regexp"
	"strconv"
)

// dialReach is how many levels around a dial its number and its buttons are looked for.
const dialReach = 3

var sliderHandle = regexp.MustCompile(`(?i)slider[-_]*(handle|thumb)`)

// isSliderHandle is true for the knob of a slider that does not say that it is one.
func (n *node) isSliderHandle() bool {
	return n.has("tabindex") && sliderHandle.MatchString(n.attr("class"))
}

// IsDial is true for a control whose number can be changed a step at a time.
func (e *Element) IsDial() bool {
	return e.Role == "spinbutton" || e.Role == "slider" && !e.node.isField()
}

// numberBeside is the text next to a node, if that is one number.
func numberBeside(n *node) string {
	around := n.closest(func(a *node) bool { return a.textSize > 0 || n.depth-a.depth == dialReach })
	if around == nil {
		return ""
	}
	text := visibleText(around)
	if _, err := strconv.ParseFloat(text, 64); err != nil {
		return ""
	}
	return text
}

// Steppers are the two buttons with no words that stand with a dial, or nil.
func (e *Element) Steppers() (buttons []*Element) {
	for around := e.node.parent; around != nil && len(buttons) == 0 && e.node.depth-around.depth < dialReach; around = around.parent {
		for n := range around.all() {
			if other := n.element; other != nil && other != e && !other.IsField() && other.IsIcon() {
				buttons = append(buttons, other)
			}
		}
	}
	if len(buttons) != 2 {
		return nil
	}
	return buttons
}

// Number is where a dial stands, or empty if it does not say.
func (e *Element) Number() string {
	if e.node.isField() {
		return e.Value()
	}
	return cmp.Or(e.node.attr("aria-valuenow"), numberBeside(e.node))
}
