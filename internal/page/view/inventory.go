package view

import (
	"slices"
	"strings"
)

// Fields lists all the page's fields, hidden ones too: those hold what a form really sends.
func (p *Page) Fields() []*Element {
	return p.elementsOf(func(n *node) bool { return n.isField() && declaredRole(n) != "button" })
}

func (p *Page) elementsOf(matches func(*node) bool) (elements []*Element) {
	for n := range p.root.all() {
		if matches(n) {
			elements = append(elements, p.elementOf(n))
		}
	}
	return elements
}

// Embeds lists the frames that can be seen.
func (p *Page) Embeds() (frames []*Element) {
	for n := range p.root.all() {
		if n.isFrame() && n.visible {
			frames = append(frames, p.asText(n))
		}
	}
	return frames
}

// TextSize is the bytes of text that the page shows.
func (p *Page) TextSize() int { return int(p.root.textSize) }

// ID is the same for as long as the element's node lives.
func (e *Element) ID() NodeID { return e.node.id() }

// IsShown is false for a hidden field.
func (e *Element) IsShown() bool { return e.place.live }

// Documents lists the addresses of the element's frame and of those around it.
func (e *Element) Documents() (addresses []string) {
	for n := e.node; n != nil; n = n.doc.owner() {
		addresses = append(addresses, n.doc.url)
	}
	return addresses
}

// Chips is the text of the tokens beside a field, such as the recipients entered into it.
func (e *Element) Chips() string {
	var chips string
	for around, level := e.node.parent, 0; around != nil && level < 3 && around.tag != "form" && around.textSize <= maxRowText; around, level = around.parent, level+1 {
		texts := []string{visibleText(around)}
		for n := range around.all() {
			if n != e.node && n.isField() && n.hasSize() {
				return chips
			}
			if !n.isText() {
				texts = append(texts, n.attr("title"), n.attr("email"), n.attr("data-email"), n.attr("data-hovercard-id"))
			}
		}
		chips = clean(strings.Join(texts, " "))
	}
	return chips
}

// FormAction is the address that the element's form is sent to, or empty.
func (e *Element) FormAction() string {
	if form := e.node.form(); form != nil {
		if action := e.node.doc.resolve(form.attr("action")); action != nil && action.Host != "" {
			return action.String()
		}
	}
	return ""
}

// FormPosts is true if the element has a form whose method is POST.
func (e *Element) FormPosts() bool {
	form := e.node.form()
	return form != nil && strings.EqualFold(form.attr("method"), "post")
}

// Keyed lists the elements that may declare a keyboard shortcut, which works even if they are hidden.
func (p *Page) Keyed() []*Element {
	return p.elementsOf(func(n *node) bool {
		return n.has("accesskey") || n.has("aria-keyshortcuts") ||
			n.element != nil && strings.ContainsAny(n.attr("title")+n.attr("aria-label")+n.attr("data-tooltip"), ")]）")
	})
}

// Headers lists the lines that begin with a label, other than in a field, each with the addresses that its links hold.
func (p *Page) Headers(begins func(label string) bool) (headers []string) {
	for i, text := range p.Lines() {
		if label, _ := splitAt(text, 30); !begins(label) || p.lines[i].node().closest((*node).isField) != nil {
			continue
		}
		for _, s := range p.lines[i].segments {
			if s.element != nil && strings.HasPrefix(s.element.Attr("href"), "mailto:") {
				text += " " + s.element.Attr("href")
			}
		}
		headers = append(headers, text)
	}
	return headers
}

// Selected lists the texts of the rows that are ticked or selected.
func (p *Page) Selected() (rows []string) {
	for n := range p.root.all() {
		if !n.live || n.isText() {
			continue
		}
		row := n
		if n.element != nil && n.element.Role == "checkbox" && n.element.Checked() {
			row = rowOf(n.element)
		} else if !n.isTableRow() && n.ariaRole() != "option" || n.attr("aria-selected") != "true" && !slices.Contains(strings.Fields(n.attr("class")), "selected") {
			continue
		}
		if row != nil {
			rows = append(rows, shorten(visibleText(row), maxLeafText))
		}
	}
	return slices.Compact(rows)
}
