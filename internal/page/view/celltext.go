package view

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"errand/internal/data/sense"
)

// cellText is what a cell shows, or else what its field or its picture says.
func cellText(cell *node) string {
	if cell == nil {
		return ""
	}
	if text := visibleText(cell); text != "" {
		return text
	}
	for n := range cell.all() {
		switch e := n.element; {
		case e != nil && e.IsCheckable():
			return map[bool]string{true: "true"}[e.Checked()]
		case e != nil && e.IsField():
			return e.Value()
		}
	}
	return pictureText(cell)
}

func pictureText(cell *node) string {
	picture := cell.find(func(n *node) bool {
		return n.tag == "img" && n.visible && n.closest(func(a *node) bool { return a.tag == "button" }) == nil
	})
	if picture == nil {
		return ""
	}
	return hint(picture.attr("alt"))
}

// cellValue is cellText without the buttons beside the value, and in full if the page has cut it short.
func cellValue(cell *node) string {
	text := cellText(cell)
	if text == "" || cell.textSize == 0 {
		return text
	}
	if cell.hasControls {
		text = cmp.Or(textWithout(cell, func(n *node) bool { return n.isCommandButton() || n.isPagerOfRecord() }), text)
	}
	return fullText(cell, text)
}

// isPagerOfRecord is true for links 1, 2, 3 to the pages of a row's own subject, as forums have.
func (n *node) isPagerOfRecord() bool {
	return n.hasControls && n.textSize < maxHint/2 && strings.HasPrefix(visibleText(n), "1 2") && !strings.ContainsFunc(visibleText(n), unicode.IsLetter)
}

// isCommandButton is true for a button such as Copy or +, and false for one that shows a value.
func (n *node) isCommandButton() bool {
	if !n.isButton() {
		return false
	}
	label := visibleText(n)
	return !strings.ContainsFunc(label, isAlphanumeric) || isCommand(label) ||
		n.firstText().closestIn(n, (*node).isOrnament) != nil
}

func isCommand(label string) bool { return len(label) < 20 && len(sense.Commands(label)) > 0 }

// textWithout is visibleText, less the elements that match.
func textWithout(n *node, leftOut func(*node) bool) string {
	var prune func(*node) *node
	prune = func(at *node) *node {
		if len(at.children) == 0 {
			return at
		}
		kept := *at
		kept.children = nil
		for _, child := range at.children {
			if child.isText() || !leftOut(child) {
				kept.children = append(kept.children, prune(child))
			}
		}
		return &kept
	}
	return visibleText(prune(n))
}

func textOutsideControls(n *node) string {
	if n.element != nil && !n.isCell() && !n.element.isContainer() {
		return ""
	}
	return textWithout(n, func(inner *node) bool { return inner.element != nil && !inner.isCell() })
}

// closestIn is closest among a node and its ancestors below an outer one.
func (n *node) closestIn(outer *node, matches func(*node) bool) *node {
	for ; n != nil && n.depth > outer.depth; n = n.parent {
		if matches(n) {
			return n
		}
	}
	return nil
}

var iconFont = regexp.MustCompile(`(?i)icon|symbols`)

// isOrnament is true for an element whose text is drawn as an icon, or is only there for the eye.
func (n *node) isOrnament() bool {
	if n.isText() || n.textSize > maxHint {
		return false
	}
	isGlyph := iconFont.MatchString(n.tag+" "+n.attr("class")) && n.box.W <= 1.5*n.box.H
	return isGlyph || n.attr("aria-hidden") == "true"
}

var ellipsis = regexp.MustCompile(`\s*(\.\.\.|…)\s*`)

var tooltipAttributes = []string{"title", "aria-label", "data-tooltip", "data-title", "data-original-title"}

// fullText is the whole of a text that the page has shortened, if its tooltip has that.
func fullText(n *node, text string) string {
	if !strings.Contains(text, "...") && !strings.Contains(text, "…") {
		return text
	}
	marks := ellipsis.FindAllStringIndex(text, -1)
	mark := marks[len(marks)-1]
	start, end := text[:mark[0]], text[mark[1]:]
	for inner := range n.all() {
		for _, name := range tooltipAttributes {
			whole := clean(inner.attr(name))
			if start+end != "" && len(whole) > len(start+end) && strings.HasPrefix(whole, start) &&
				strings.HasSuffix(whole, end) {
				return whole
			}
		}
	}
	return text
}

var (
	yesIcon = vocabulary.Regexp(`(?i)(^|[-_ ])<yesIcon><iconFrame>?($| )`)
	noIcon  = vocabulary.Regexp(`(?i)(^|[-_ ])<noIcon><iconFrame>?($| )`)
)

// iconText says what a cell shows that has only an icon: its label, or true for a tick and false for a cross, or else
// its name. An icon with no name at all gets a number that is the same wherever it is drawn.
func iconText(cell *node) string {
	if cell == nil || cell.textSize > 0 || cell.holds(func(n *node) bool { return n.isField() || n.holdsValue() }) {
		return ""
	}
	icon := cell.find(func(n *node) bool { return n != cell && n.isIcon() })
	if icon == nil {
		return ""
	}
	if label := cmp.Or(tooltip(cell), hiddenText(cell)); label != "" {
		return label
	}
	if sign := clean(icon.text); sign != "" {
		return sign
	}
	if strings.HasPrefix(icon.tag, "::") {
		icon = icon.parent
	}
	name := iconName(icon)
	switch names := strings.Join([]string{name, icon.attr("class"), icon.attr("data-testid")}, " "); {
	case yesIcon.MatchString(names):
		return "true"
	case noIcon.MatchString(names):
		return "false"
	case icon.tag == "img" && icon.box.W > maxIcon/2:
		return "" // a photograph, perhaps
	case icon.tag == "svg" && !iconClass.MatchString(icon.attr("class")):
		return cmp.Or(drawingOf(icon), name) // its classes may only style it
	}
	return cmp.Or(name, drawingOf(icon))
}

// maxIcon is the most pixels of an icon's side.
const maxIcon = 48

func (n *node) isIcon() bool {
	if !n.visible || n.isText() || n.box.W <= tinySize || n.box.W > maxIcon || n.box.H > maxIcon {
		return false
	}
	image := n.style(backgroundImage)
	isDot := n.hasFill() && len(n.children) == 0 && n.box.W == n.box.H
	isSign := func(r rune) bool { return unicode.In(r, unicode.Co, unicode.So) || r == '×' }
	isGlyph := strings.HasPrefix(n.tag, "::") && strings.ContainsFunc(n.text, isSign)
	return n.is("svg", "img") || isGlyph || strings.HasPrefix(image, "url") ||
		isDot && (n.has("title") || n.has("aria-label")) || n.attr("role") == "img"
}

func drawingOf(icon *node) string {
	var strokes []string
	for n := range icon.all() {
		strokes = append(strokes, n.attr("d"), n.attr("points"), n.attr("r"), strings.TrimSpace(n.text))
	}
	if strokes = slices.DeleteFunc(strokes, func(stroke string) bool { return stroke == "" }); len(strokes) == 0 {
		return ""
	}
	return fmt.Sprintf("icon %04d", crc32.ChecksumIEEE([]byte(strings.Join(strokes, " ")))%10000)
}
