package view

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// codeText is what a code editor holds. Most draw only the lines that are in sight.
type codeText struct {
	drawn string
	// whole is nil until the editor has been asked for it.
	whole *string
}

// findCodeEditor makes a widget of a node that takes the keys for a code editor, and reports whether it is one.
func findCodeEditor(n *node) bool {
	if n.laidOut && n.isEditor() && n.hasSize() {
		isCode := n.attr("spellcheck") == "false" && n.style(whiteSpace) != "collapse" && !n.holds(isParagraph)
		if isCode {
			newWidget(n, withoutGutter(n)).code = &codeText{drawn: editedText(n)}
		}
		return isCode
	}
	if !n.isKeyCatcher() {
		return false
	}
	frame := n.parent.closest(func(a *node) bool { return a.hasSize() || n.depth-a.depth > 2 })
	if frame == nil || !frame.hasSize() || !frame.clips() || n.hasSize() && n.box.H > frame.box.H/2 && n.box.W > frame.box.W/2 {
		return false
	}
	code := &codeText{drawn: drawnLines(frame)}
	for _, child := range frame.children {
		child.conceal()
	}
	newWidget(n, frame).code = code
	return true
}

// withoutGutter hides the numbers of lines that scroll with an editable text, and returns the box around both.
func withoutGutter(editor *node) *node {
	frame := editor.parent
	isWords := func(n *node) bool { return n.isShownText() && hasWord(n.text) && !editor.contains(n) }
	if !frame.clips() || frame.holds(isWords) {
		return editor
	}
	for _, child := range frame.children {
		if child != editor {
			child.conceal()
		}
	}
	return frame
}

func isParagraph(n *node) bool { return n.tag == "p" }

// isKeyCatcher is true for a text area that follows the caret, out of sight, while the text is drawn beside it.
func (n *node) isKeyCatcher() bool {
	takesLines := n.tag == "textarea" || n.ariaRole() == "textbox" && n.attr("aria-multiline") == "true" && n.textSize == 0
	if !takesLines || !n.laidOut || !n.floats() || n.style(visibility) != "visible" || n.attr("aria-hidden") == "true" {
		return false
	}
	return n.attr("spellcheck") == "false" || n.attr("autocorrect") == "off" || n.attr("wrap") == "off"
}

// drawnLines reads an editor's text by where it is drawn, since its lines may be in any order. A number in a box
// of its own is that of a line.
func drawnLines(frame *node) string {
	var texts []*node
	for n := range frame.all() {
		if !n.isText() || !n.visible || n.parent.tag == "textarea" {
			continue
		}
		if _, err := strconv.Atoi(strings.TrimSpace(n.text)); err != nil || n.parent.style(display) == "inline" {
			texts = append(texts, n)
		}
	}
	slices.SortStableFunc(texts, func(a, b *node) int { return cmp.Compare(a.box.Y, b.box.Y) })
	var lines []string
	for len(texts) > 0 {
		count := slices.IndexFunc(texts, func(n *node) bool { return n.box.Y > texts[0].box.Y+texts[0].box.H/2 })
		if count < 0 {
			count = len(texts)
		}
		row := texts[:count]
		slices.SortStableFunc(row, func(a, b *node) int { return cmp.Compare(a.box.X, b.box.X) })
		var line strings.Builder
		for _, n := range row {
			line.WriteString(n.text)
		}
		lines, texts = append(lines, line.String()), texts[count:]
	}
	return plainSpaces(strings.Join(lines, "\n"))
}

func plainSpaces(text string) string { return legible(strings.ReplaceAll(text, "\u00a0", " ")) }

// editedText is the text of an editable element, with a line for each paragraph and each line break.
func editedText(editor *node) string {
	var text strings.Builder
	atStart := true // of a line
	var collect func(*node)
	collect = func(n *node) {
		isBlock := n.laidOut && !n.isText() && !strings.HasPrefix(n.style(display), "inline") && n.tag != "br"
		endLine := func() {
			if isBlock && !atStart {
				text.WriteByte('\n')
				atStart = true
			}
		}
		switch {
		case n.tag == "br" && n.laidOut:
			text.WriteByte('\n')
			atStart = true
		case !n.live || strings.HasPrefix(n.tag, "::") || n != editor && n.attr("aria-hidden") == "true":
		case n.isText() && n.style(whiteSpace) == "collapse":
			text.WriteString(strings.NewReplacer("\n", " ", "\t", " ").Replace(n.text))
			atStart = atStart && strings.TrimSpace(n.text) == ""
		case n.isText():
			text.WriteString(n.text)
			atStart = strings.HasSuffix(n.text, "\n")
		default:
			endLine()
			for _, child := range n.children {
				collect(child)
			}
			endLine()
		}
	}
	collect(editor)
	return strings.TrimRight(plainSpaces(text.String()), "\n")
}

// findDesignedBody notes the body of a frame in design mode. No attribute says so, but the snapshot marks all that
// is editable as clickable, from the root down, and with no listeners.
func (d *document) findDesignedBody() {
	isInert := func(n *node) bool {
		return n.laidOut && !n.isText() && !strings.HasPrefix(n.tag, "::") && n.listens&Clicks == 0 && !n.has("contenteditable")
	}
	if d.owner() == nil {
		return
	}
	body := d.nodes[0].find(func(n *node) bool { return n.tag == "body" })
	if body != nil && body.parent.listens&(Clicks|pointerListener) == Clicks && !body.holds(isInert) {
		d.designed = body
	}
}

// frameName is what the page calls a frame that is all one editor. It is empty for any other element.
func (e *Element) frameName() string {
	owner := e.node.doc.owner()
	if e.node.tag != "body" || owner == nil || !e.node.isEditor() {
		return ""
	}
	return cmp.Or(ariaName(e.node), ariaName(owner), hint(owner.attr("title")), textBefore(owner), hint(owner.attr("name")))
}

// IsCodeEditor is true for a field that may indent what is typed, close its brackets and draw only a part of it.
func (e *Element) IsCodeEditor() bool { return e.widget() != nil && e.widget().code != nil }

// text is a field's text with its line breaks. It is all of it, unless a code editor has not been asked yet.
func (e *Element) text() string {
	switch {
	case e.IsCodeEditor() && e.widget().code.whole != nil:
		return *e.widget().code.whole
	case e.IsCodeEditor():
		return e.widget().code.drawn
	case e.node.isEditor():
		return editedText(e.node)
	}
	return e.node.value
}

// KnowText tells the page the whole text of a code editor. Later pages know it too, until the editor draws another.
func (p *Page) KnowText(editor *Element, whole string) {
	if editor.IsCodeEditor() {
		editor.widget().code.whole = &whole
		p.refs.codeTexts[editor.node.id()] = *editor.widget().code
	}
}

func (r *Refs) recallCodeTexts(p *Page) {
	for id, known := range r.codeTexts {
		n := p.lookup(id)
		if n == nil || n.widget == nil || n.widget.code == nil || n.widget.code.drawn != known.drawn {
			delete(r.codeTexts, id)
			continue
		}
		n.widget.code.whole = known.whole
	}
}

// codeEditorAround returns the control of the code editor whose drawing a node is part of, or nil.
func (n *node) codeEditorAround() *node {
	if n.live {
		return nil
	}
	return n.closest(func(a *node) bool { return a.widget != nil && a.widget.code != nil }).shownAs()
}
