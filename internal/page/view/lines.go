package view

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	// maxLine is the size in bytes after which a line is broken, so that a budget can cut it.
	maxLine = 600
	// maxLineHeight is the height in pixels up to which things side by side are one line and not columns.
	maxLineHeight = 120
)

// segment is a piece of a line: a text or a control.
type segment struct {
	lead    string // what parts it from the segment before
	text    string
	node    *node
	element *Element
}

type line struct {
	segments []segment
	// heads is true for the line that introduces a table, a dialog or a frame.
	heads bool
	isRow bool
	// part counts the lines before this one that begin in the same node.
	part int
}

func (l *line) node() *node { return l.segments[0].node }

// format writes the line, with show for each control.
func (l *line) format(show func(*Element) string) string {
	var out strings.Builder
	for _, s := range l.segments {
		out.WriteString(s.lead)
		if s.element != nil {
			out.WriteString(show(s.element))
		}
		out.WriteString(s.text)
	}
	return out.String()
}

// writer lays the tree out in lines: a row to a line, prose as prose, no wrappers.
type writer struct {
	lines   []line
	current line
	size    int

	previous  *node  // of the last segment
	spaced    bool   // white space has come since
	broken    bool   // the edge of a block has come since
	cells     int    // this many edges of table cells have come since
	prefix    string // for the next segment
	row       *node  // being written on one line
	muted     bool
	nameTexts map[*node]*Element // the text that stands for each open container
}

func layOut(root *node) []line {
	w := &writer{nameTexts: map[*node]*Element{}}
	w.visit(root)
	w.flush()
	return w.lines
}

func (w *writer) flush() {
	if len(w.current.segments) > 0 {
		if last := len(w.lines) - 1; last >= 0 && w.lines[last].node() == w.current.node() {
			w.current.part = w.lines[last].part + 1
		}
		w.lines = append(w.lines, w.current)
	}
	w.current, w.size = line{}, 0
}

func (w *writer) visit(n *node) {
	switch {
	case !n.live:
	case n.isText():
		w.text(n)
	case n.tag == "br":
		w.broken = true
	case strings.HasPrefix(n.tag, "::"):
		if text := clean(n.text); n.visible && !w.muted && strings.ContainsFunc(text, isAlphanumeric) {
			w.add(segment{text: text, node: n})
			w.spaced = n.tag != "::first-letter"
		}
	default:
		w.edge(n)
		w.element(n)
		w.edge(n)
	}
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func (w *writer) edge(n *node) {
	switch kind := n.style(display); {
	case kind == "", kind == "inline", kind == "contents", strings.HasPrefix(kind, "ruby"):
	case strings.HasPrefix(kind, "inline"):
		w.spaced = true
	default:
		w.broken = true
	}
}

func (w *writer) element(n *node) {
	switch e := n.element; {
	case e == nil:
		if w.picture(n) {
			return
		}
		w.introduce(n)
	case !e.isContainer():
		w.control(e)
		return
	case ownText(n) != nil && clean(ownText(n).text) == e.Name():
		w.nameTexts[ownText(n)] = e
	default:
		w.control(e)
	}
	if w.row == nil && n.fitsOneLine() {
		w.flush()
		w.row = n
		defer func() {
			w.current.isRow = true
			w.flush()
			w.row, w.cells = nil, 0
		}()
	}
	if n.isHeading() && w.row == nil {
		w.flush()
		w.prefix = "# "
		defer func() { w.prefix = "" }()
	}
	muted := w.muted
	w.muted = muted || n.muted && strings.Contains(labelled(n).nameIfShown(), visibleText(n))
	for _, child := range n.children {
		w.visit(child)
	}
	w.muted = muted
	if w.row != nil && n.isCell() {
		w.cells++
	}
}

func (n *node) nameIfShown() string {
	if n.element == nil {
		return ""
	}
	return n.element.Name()
}

func (w *writer) control(e *Element) {
	w.spaced = true
	w.add(segment{node: e.place, element: e, text: e.state(false)})
	w.size += len(e.Name()) + len(" [e000] button")
	w.spaced = true
}

// picture writes what an image or an icon without text says, and reports whether n is one.
func (w *writer) picture(n *node) bool {
	if n.textSize > 0 || n.hasControls || n.hasRows || !n.hasSize() {
		return false
	}
	label := cmp.Or(hint(n.attr("alt")), hint(n.attr("aria-label")), hint(n.attr("title")))
	if n.tag == "svg" {
		label = cmp.Or(label, hiddenText(n))
	}
	switch {
	case n.is("canvas", "video"), n.tag == "img" && label != "":
		label = strings.TrimSuffix(strings.Replace(n.tag, "img", "image", 1)+": "+label, ": ")
	case n.is("progress", "meter"), n.ariaRole() == "progressbar":
		label = strings.TrimSpace("progress " + label + " " + hint(cmp.Or(n.attr("value"), n.attr("aria-valuenow"))))
	case label == "" || n.box.H > maxLineHeight || n.isCell():
		return false
	}
	w.spaced = true
	w.add(segment{text: "(" + label + ")", node: n})
	w.spaced = true
	return true
}

// introduce gives a line and a ref to the containers that a model may want to name.
func (w *writer) introduce(n *node) {
	if w.row != nil {
		return
	}
	var role, name, note string
	switch aria := n.ariaRole(); {
	case n.isDialog() && n.textSize > 0:
		role = "dialog"
	case n.isFrame() && (n.textSize > 0 || n.hasControls):
		role, name = "frame", hint(n.attr("title"))
	case n.tag == "table" && aria != "presentation" || aria == "table" || aria == "grid":
		if rows := countRows(n); rows > 2 {
			role, note = "table", fmt.Sprintf(" %d rows", rows)
		}
	case n.widget != nil:
	case n.listens&Drops != 0 && n.textSize <= maxRowText && !n.is("html", "body", "#document") && n.hasSize():
		role = roleDropArea
	}
	if role != "" {
		n.element = &Element{Role: role, node: n, place: n, name: new(cmp.Or(ariaName(n), name))}
		w.flush()
		w.add(segment{node: n, element: n.element, text: note})
		w.current.heads = true
		w.flush()
	}
}

func (w *writer) text(n *node) {
	if e := w.nameTexts[n]; e != nil {
		w.control(e)
		return
	}
	if w.muted {
		return
	}
	if n.style(whiteSpace) == "collapse" || w.row != nil {
		w.words(n, n.text)
		return
	}
	for part := range strings.Lines(n.text) { // preformatted: its breaks and indents mean something
		if indent := len(part) - len(strings.TrimLeft(part, " \t")); len(w.current.segments) == 0 && indent > 0 {
			w.prefix = part[:min(indent, 32)]
		}
		w.words(n, part)
		if strings.HasSuffix(part, "\n") {
			w.flush()
			w.prefix = ""
		}
	}
}

func (w *writer) words(n *node, raw string) {
	first, _ := utf8.DecodeRuneInString(raw)
	last, _ := utf8.DecodeLastRuneInString(raw)
	w.spaced = w.spaced || unicode.IsSpace(first)
	for rest := clean(raw); rest != ""; {
		var head string
		head, rest = splitAt(rest, maxLine)
		w.add(segment{text: head, node: n})
		w.size += len(head)
		if rest != "" {
			w.flush()
		}
	}
	w.spaced = w.spaced || unicode.IsSpace(last)
}

// add puts a segment on the current line or on a new one, as the layout suggests.
func (w *writer) add(s segment) {
	if len(w.current.segments) > 0 {
		last := w.current.segments[len(w.current.segments)-1]
		beside := sideBySide(w.previous, s.node)
		switch {
		case w.size > maxLine && (w.row == nil && w.spaced || w.size > 3*maxLine):
			w.flush()
		case w.cells > 0:
			s.lead = strings.Repeat(" |", w.cells) + " "
		case w.broken && w.row == nil && (!beside || commonAncestor(w.previous, s.node).box.H > maxLineHeight):
			w.flush()
		case w.broken && s.element == nil && last.element == nil && last.node.tag != "::marker" && (w.row == nil || !w.row.isTableRow()):
			s.lead = " | "
		case last.element != nil && s.element == nil && strings.ContainsAny(s.text[:1], ".,;:)"):
		case w.broken, w.spaced, beside && s.node.box.X-w.previous.box.right() > tinySize:
			s.lead = " "
		}
	}
	if len(w.current.segments) == 0 {
		s.lead = w.prefix + strings.Repeat("| ", w.cells)
	}
	if s.lead == "" && s.element == nil && w.current.closesRef(s.text) {
		s.text = strings.Replace(s.text, "]", ")", 1)
	}
	w.current.segments = append(w.current.segments, s)
	w.previous, w.spaced, w.broken, w.cells, w.prefix = s.node, false, false, 0, ""
}

// closesRef reports whether a text, joined to the line's end, would complete what passes for a ref.
func (l *line) closesRef(text string) bool {
	end := strings.IndexByte(text, ']')
	if end < 0 {
		return false
	}
	joined := text[:end+1]
	for i := len(l.segments) - 1; i >= 0 && !strings.Contains(joined, "[") && len(joined) < 2*len(widestRef); i-- {
		joined = l.segments[i].lead + l.segments[i].text + joined
	}
	return refLike.MatchString(joined)
}

func sideBySide(a, b *node) bool {
	shared := min(a.box.bottom(), b.box.bottom()) - max(a.box.Y, b.box.Y)
	return a.doc == b.doc && shared > min(a.box.H, b.box.H)/2 && (b.box.X >= a.box.right()-tinySize || b.box.right() <= a.box.X+tinySize)
}
