package view

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// maxHint bounds, in characters, a name taken from something that is not on screen.
const maxHint = 80

// nameOf is what a person would call the control. It follows the order of
// https://www.w3.org/TR/accname/ for fields. For other controls what is on screen comes
// first, and an icon with no label at all is named after its picture.
func nameOf(e *Element) string {
	n := e.node
	switch {
	case n.tag == "input" && e.Role == "button":
		return cmp.Or(clean(n.value), ariaName(n), hint(n.attr("alt")), hint(n.attr("title")), n.inputType())
	case n.isField():
		return cmp.Or(ariaName(n), labelText(n), hint(n.attr("placeholder")), hint(n.attr("aria-placeholder")),
			hint(n.attr("title")), wordsBeside(n), textBefore(n), textAfter(n), ownWord(n, "name"), ownWord(n, "id"))
	case n.isSliderHandle():
		return cmp.Or(ariaName(n), textBefore(n))
	case e.isContainer():
		if first := ownText(n); first != nil {
			return shorten(clean(first.text), maxLeafText)
		}
		return cmp.Or(ariaName(n), hint(n.attr("title")))
	}
	text, label := visibleText(n), cmp.Or(ariaName(n), labelText(n))
	switch {
	case text == "":
		return cmp.Or(label, tooltip(n), hiddenText(n), iconName(n))
	case !hasWord(text) && label == "":
		label = hint(n.attr("title"))
		if label == "" || strings.ContainsAny(text, "0123456789") || utf8.RuneCountInString(text) == 1 && n.tag == "a" {
			return text
		}
	}
	switch lower := strings.ToLower(label); {
	case strings.Contains(strings.ToLower(text), lower):
		return text
	case strings.Contains(lower, strings.ToLower(text)), !hasWord(text) && !strings.ContainsAny(text, "0123456789"):
		return label
	}
	return text + " (" + label + ")"
}

func hint(text string) string { return shorten(clean(text), maxHint) }

func ariaName(n *node) string {
	var parts []string
	for id := range strings.FieldsSeq(n.attr("aria-labelledby")) {
		if label := n.byID(id); label != nil {
			parts = append(parts, cmp.Or(visibleText(label), hiddenText(label)))
		}
	}
	return cmp.Or(hint(strings.Join(parts, " ")), hint(n.attr("aria-label")))
}

func labelText(field *node) string {
	var parts []string
	for _, label := range field.doc.labels[field] {
		if text := cmp.Or(visibleText(label), hiddenText(label), hint(label.attr("title"))); !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	return shorten(strings.TrimSpace(strings.Join(parts, " ")), maxLeafText)
}

// textBefore is the short text just ahead of a field that was never tied to it as a label.
func textBefore(field *node) string {
	for n, level := field, 0; n.parent != nil && level < 3; n, level = n.parent, level+1 {
		for _, sibling := range slices.Backward(n.before()) {
			if sibling.element != nil || sibling.hasControls || sibling.textSize > maxHint/2 {
				return ""
			}
			if text := visibleText(sibling); text != "" {
				return text
			}
		}
	}
	return ""
}

// textAfter is the short text that follows a field, where the two are alone in their row.
func textAfter(field *node) string {
	for row, level := field.parent, 0; row != nil && level < 2 && row.textSize <= maxHint/2; row, level = row.parent, level+1 {
		if row.holds(func(n *node) bool { return n.element != nil && n != field }) {
			return ""
		}
		if text := visibleText(row); text != "" {
			return text
		}
	}
	return ""
}

// visibleText is the text on screen in n, without the contents of fields inside it.
func visibleText(n *node) string {
	var text strings.Builder
	var collect func(*node)
	collect = func(at *node) {
		if at.isText() {
			text.WriteString(at.text)
			return
		}
		apart := at.laidOut && at.style(display) != "inline" || at.tag == "br"
		if apart {
			text.WriteByte(' ')
		}
		for _, child := range at.children {
			if child.live && !child.isField() {
				collect(child)
			}
		}
		if apart {
			text.WriteByte(' ')
		}
	}
	if n.live {
		collect(n)
	}
	return clean(text.String())
}

// hiddenText is what a control says to screen readers alone.
func hiddenText(n *node) string {
	var text strings.Builder
	for inner := range n.all() {
		if inner.isText() && !inner.parent.is("style", "script", "textarea") && text.Len() < 4*maxHint {
			text.WriteString(inner.text + " ")
		}
	}
	return hint(text.String())
}

func tooltip(n *node) string {
	for inner := range n.all() {
		if inner.isText() {
			continue
		}
		if text := cmp.Or(hint(inner.attr("aria-label")), hint(inner.attr("alt")), hint(inner.attr("title")), hint(inner.attr("data-tooltip"))); text != "" {
			return text
		}
	}
	return ""
}

var (
	iconClass    = vocabulary.Regexp(`(?:^|[\s#])<iconPrefix>[-_]+([a-z][\w-]*)|(?:^|[\s#])([a-z][\w-]*)[-_]icon\b`)
	iconModifier = vocabulary.Regexp(`^<iconModifier>$`)
	plainWord    = regexp.MustCompile(`^[A-Za-z][A-Za-z_ -]{1,30}$`)
)

// iconName guesses from the names that the page's author gave to the picture.
func iconName(n *node) string {
	var file string
	for inner := range n.all() {
		if inner.isText() {
			continue
		}
		symbol := ""
		if inner.tag == "use" {
			symbol = cmp.Or(inner.attr("href"), inner.attr("xlink:href"))
		}
		for _, match := range iconClass.FindAllStringSubmatch(symbol+" "+inner.attr("class"), -1) {
			if name := match[1] + match[2]; !iconModifier.MatchString(name) {
				return hint(name)
			}
		}
		_, fragment, _ := strings.Cut(symbol, "#")
		file = cmp.Or(file, inner.attr("data-icon"), fragment, fileStem(inner.attr("src")), fileStem(inner.style(backgroundImage)))
	}
	if file == "" && n.isBlank() {
		return "" // there is no picture to name
	}
	class := strings.TrimSpace(n.attr("class")) // authors put the most particular class last
	for _, name := range []string{file, class[strings.LastIndexByte(class, ' ')+1:], n.attr("id"), n.attr("name"), fileStem(n.attr("href"))} {
		if plainWord.MatchString(name) && name != "none" {
			return name
		}
	}
	return ""
}

func fileStem(address string) string {
	if address == "" || address == "none" || strings.Contains(address, "data:") {
		return ""
	}
	stem, _, _ := strings.Cut(path.Base(address), ".")
	return stem
}
