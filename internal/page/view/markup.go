package view

import (
	"html"
	"regexp"
	"slices"
	"strings"
)

// maxMarkupDepth keeps Markup within the 512 levels that parsers of HTML take. Below it there is only text.
const maxMarkupDepth = 400

// Markup is what a person can see of an element, or of the page if e is nil, as plain HTML with
// frames and shadow roots in place. With links, it keeps their addresses.
func (p *Page) Markup(e *Element, links bool) string {
	var out strings.Builder
	var write func(*node)
	write = func(n *node) {
		tag := n.tag
		switch {
		case n.live && n.element != nil && n.element.IsCodeEditor():
			out.WriteString("<pre><code>" + html.EscapeString(verbatim(n.element.text())) + "</code></pre>")
			return
		case !n.live || strings.HasPrefix(tag, "::") || n.is("button", "input", "select", "svg"):
			return
		case n.isText():
			out.WriteString(html.EscapeString(verbatim(n.text)))
			return
		case n.is("img", "textarea"):
			out.WriteString(html.EscapeString(hint(n.attr("alt")) + verbatim(n.value)))
			return
		case n.depth-e.place.depth > maxMarkupDepth:
			out.WriteString(" " + html.EscapeString(visibleText(n)) + " ")
			return
		case n.is("div", "p", "span") && n.style(display) != "inline" && n.closest((*node).isCell) != nil && n.textSize <= maxLeafText:
			tag = "span" // a cell of Markdown is one line
			defer out.WriteString(" ")
		case n.is("#document", "html", "body", "iframe", "frame", "form") || tag == "span" && n.style(display) == "block":
			tag = "div"
		case tag == "a" && (!links || n.webLink() == ""):
			tag = "span"
		}
		out.WriteString("<" + tag)
		for _, name := range []string{"class", "id", "role", "colspan", "rowspan", "start"} {
			if value := n.attr(name); value != "" {
				out.WriteString(" " + name + `="` + html.EscapeString(value) + `"`)
			}
		}
		if tag == "a" {
			out.WriteString(` href="` + html.EscapeString(n.webLink()) + `"`)
		}
		if out.WriteString(">"); tag != "br" {
			for _, child := range n.children {
				write(child)
			}
			out.WriteString("</" + tag + ">")
		}
	}
	if e == nil {
		e = p.Root()
	}
	write(e.place)
	return out.String()
}

// NewText is the text that the page has and an earlier one did not, without the names of its
// buttons and without the rows of a list. Either may be nil.
func (p *Page) NewText(before *Page, without *List) string {
	plain := func(l line) string {
		l.segments = slices.Clone(l.segments)
		for i, s := range l.segments {
			if s.element != nil || !s.node.isText() {
				l.segments[i].text = ""
			}
		}
		return strings.Trim(l.format(func(e *Element) string {
			if e.Role == "button" || e.node.textSize == 0 || l.heads {
				return ""
			}
			return e.Name()
		}), " |")
	}
	type place struct {
		text   string
		holder NodeID
	}
	placeOf := func(l line) place {
		if p.SameDocument(before) {
			return place{plain(l), l.holder()}
		}
		return place{text: plain(l)}
	}
	old := map[place]int{}
	for i := 0; before != nil && i < len(before.lines); i++ {
		old[placeOf(before.lines[i])]++
	}
	var lines []string
	for _, l := range p.lines {
		at := placeOf(l)
		if at.text == "" || without != nil && without.holder.contains(l.node()) {
			continue
		}
		if old[at]--; old[at] < 0 {
			lines = append(lines, at.text)
		}
	}
	return strings.Join(lines, "\n")
}

// HasPictures reports whether a canvas or a large image is on screen, which may hold words.
func (p *Page) HasPictures() bool {
	return p.root.holds(func(n *node) bool {
		return n.visible && n.distance == 0 && (n.tag == "canvas" || n.tag == "img" && n.box.W > maxLineHeight && n.box.H > maxLineHeight/2)
	})
}

// Labelled returns the value that stands under a label: after its colon, or in the cell or the
// element next to it. It is empty if the page has no such label.
func (p *Page) Labelled(label string) string {
	pattern := regexp.MustCompile(`(?i)^` + regexp.QuoteMeta(clean(strings.ReplaceAll(label, "_", " "))) + `\s*(?:[:：]\s*(.*))?$`)
	for n := range p.root.all() {
		if n.live && !n.isText() && strings.EqualFold(n.attr("itemprop"), label) && n.textSize > 0 {
			return visibleText(n)
		}
		if !n.isText() || n.textSize == 0 || n.closest(func(a *node) bool { return a.isNavigation() && a.tag != "header" && a.tag != "aside" }) != nil {
			continue
		}
		match := pattern.FindStringSubmatch(clean(n.text))
		if match != nil && match[1] != "" {
			return match[1]
		}
		for at := n; match != nil && at.parent != nil && at.textSize == n.textSize; at = at.parent {
			siblings := at.parent.children
			for _, next := range siblings[slices.Index(siblings, at)+1:] {
				if text := strings.TrimLeft(cellText(next), ":： "); text != "" {
					return text
				}
			}
		}
	}
	for n := range p.root.all() {
		if n.live && !n.isShownText() && (strings.EqualFold(labelOf(n), label) || strings.EqualFold(n.attr("id"), label) || n.tag == "h1" && strings.EqualFold(label, "title")) {
			return visibleText(n)
		}
	}
	return ""
}
