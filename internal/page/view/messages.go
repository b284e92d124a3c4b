package view

import (
	"slices"
	"strings"
	"unicode"
)

// Message is a short text that has come up on a page, with what the page's markup says of it.
type Message struct {
	Text string
	// Announced is true in a region for messages, such as one with the role status or alert.
	Announced bool
	// Marked is true if its class calls it an error, and Red if it is drawn as one.
	Marked, Red bool
	// Field is the one that it stands beside, or nil.
	Field *Element
}

// NewMessages lists the texts that were not on an earlier page, which may be nil. It leaves out controls, and the
// data in rows.
func (p *Page) NewMessages(before *Page) (messages []Message) {
	old := map[string]bool{}
	if before != nil {
		for n := range before.root.all() {
			if n.isShownText() {
				old[n.text] = true
			}
		}
	}
	told := map[*node]bool{}
	for n := range p.root.all() {
		if !n.isShownText() || old[n.text] || !strings.ContainsFunc(n.text, unicode.IsLetter) {
			continue
		}
		if holder, message := p.messageAround(n); holder != nil && !told[holder] {
			told[holder], messages = true, append(messages, message)
		}
	}
	return messages
}

// messageAround returns the message that a text is part of, and its node. That is nil if the text is none.
func (p *Page) messageAround(text *node) (*node, Message) {
	holder := text.parent
	message := Message{Red: isRed(text.style(color))}
	for n := holder; n != nil && n.textSize <= maxRowText && !n.holds((*node).isField); n = n.parent {
		if errorClass.MatchString(n.attr("class")) {
			holder, message.Marked = n, true
		}
		message.Announced = message.Announced || n.isStatus()
	}
	inControl := text.closest(func(n *node) bool { return n.element != nil && !n.isDialog() && !n.element.isContainer() }) != nil
	message.Field = holder.onlyFieldAround()
	isData := !message.Marked && !message.Announced && (inControl || message.Field == nil && text.closest((*node).isRow) != nil)
	if isData || holder.textSize > maxRowText || holder.is("button", "option") {
		return nil, Message{}
	}
	message.Text = visibleText(holder)
	return holder, message
}

// onlyFieldAround is the field that shares a small box with the node and with no other control, or nil.
func (n *node) onlyFieldAround() *Element {
	for level := 0; n != nil && level < 3 && !n.is("form", "body"); n, level = n.parent, level+1 {
		var controls []*Element
		for inner := range n.all() {
			if inner.element != nil {
				controls = append(controls, inner.element)
			}
		}
		if len(controls) == 1 && controls[0].IsField() {
			return controls[0]
		}
		if controls != nil {
			break
		}
	}
	return nil
}

func isRed(colour string) bool {
	rgb := numbersIn(colour)
	return strings.HasPrefix(colour, "rgb") && len(rgb) >= 3 && rgb[0] >= 130 && rgb[0] > 2*rgb[1] && rgb[0] > 1.8*rgb[2]
}

// InvalidFields lists the fields that the page marks as invalid.
func (p *Page) InvalidFields() []*Element {
	return slices.DeleteFunc(p.Controls(true), func(e *Element) bool { return e.Attr("aria-invalid") != "true" })
}

// NewDialog is the text of a dialog with buttons that an earlier page did not have, or empty.
func (p *Page) NewDialog(before *Page) string {
	old := before.dialogs()
	for _, text := range p.dialogs() {
		if !slices.Contains(old, text) {
			return text
		}
	}
	return ""
}

func (p *Page) dialogs() (texts []string) {
	for _, e := range p.Controls(true) {
		if dialog := e.place.closest((*node).isDialog); dialog != nil && e.Role == "button" && e.dismisses() == 0 {
			texts = append(texts, shorten(visibleText(dialog), maxRowText))
		}
	}
	return slices.Compact(texts)
}

// ChoosesRows is true for a control that turns the pages of a list, or heads one of its columns.
func (e *Element) ChoosesRows() bool {
	isNumber := e.Name() != "" && !strings.ContainsFunc(e.Name(), func(c rune) bool { return !unicode.IsDigit(c) })
	turns := slices.ContainsFunc([]Turn{NextPage, PreviousPage, FirstPage, LoadMore}, func(turn Turn) bool { return e.fitFor(turn) > 0 })
	return isNumber || turns || e.place.closest(func(n *node) bool {
		names := strings.ToLower(n.attr("class") + n.attr("aria-label"))
		return n.tag == "th" || n.ariaRole() == "columnheader" || n.textSize <= maxRowText && (strings.Contains(names, "pagina") || strings.Contains(names, "pager"))
	}) != nil
}

// FormOpensWindow is true in a form whose answer goes to another tab or frame.
func (e *Element) FormOpensWindow() bool {
	form := e.node.form()
	return form != nil && form.attr("target")+e.Attr("formtarget") != ""
}

// Prose is all the text that the page shows outside its fields.
func (p *Page) Prose() string {
	var texts []string
	var collect func(*node)
	collect = func(n *node) {
		if n.isShownText() {
			texts = append(texts, n.text)
		}
		for _, child := range n.children {
			if !child.isField() {
				collect(child)
			}
		}
	}
	collect(p.root)
	return strings.Join(texts, " ")
}

// OpensMenu is true for a control that says that it brings up a menu or a dialog.
func (e *Element) OpensMenu() bool {
	return e.HasAttr("popovertarget") || e.HasAttr("aria-haspopup") && e.Attr("aria-haspopup") != "false"
}
