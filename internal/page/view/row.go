package view

import (
	"cmp"
	"strings"
)

// Row is one record of a List.
type Row struct {
	Fields []Field

	list     *List
	node     *node
	key, tag *string // worked out on first use
}

// Field is a cell of a table or a text of a card.
type Field struct {
	Name, Text string

	node *node // nil for a place that no cell fills
}

// Link is the address of the first link in or around the field, or empty.
func (f Field) Link() string {
	if f.node == nil {
		return ""
	}
	return linkOf(f.node)
}

func (n *node) webLink() string {
	if href := n.attr("href"); n.tag != "a" || href == "" || href[0] == '#' || strings.HasPrefix(strings.ToLower(href), "javascript:") {
		return ""
	}
	return n.link()
}

func linkOf(n *node) string {
	inner := n.find(func(a *node) bool { return a.live && a.webLink() != "" })
	if link := cmp.Or(inner, n.closest(func(a *node) bool { return a.tag == "a" })); link != nil {
		return link.webLink()
	}
	return ""
}

// MainLink is the link to the row's own page: the one in its heading, or else the one with the
// most text. It is nil if there is none.
func (r *Row) MainLink() *Element {
	var best *node
	weight := func(n *node) int32 {
		if n.closest((*node).isHeading) != nil {
			return n.textSize + maxRowText
		}
		return n.textSize
	}
	for n := range r.node.all() {
		if n.live && n.webLink() != "" && !strings.HasPrefix(n.attr("href"), "mailto:") && (best == nil || weight(n) > weight(best)) {
			best = n
		}
	}
	if best == nil {
		return nil
	}
	return r.list.page.elementOf(best)
}

// Element is the row as a whole.
func (r *Row) Element() *Element { return r.list.page.asText(r.node) }

func (n *node) firstText() *node { return cmp.Or(n.find((*node).isShownText), n) }

// TextAt returns the text of a field as something to click.
func (r *Row) TextAt(f Field) *Element {
	return r.list.page.asText(f.node.firstText())
}

// Controls lists what can be operated in the row.
func (r *Row) Controls() (controls []*Element) {
	for n := range r.node.all() {
		if n.element != nil && n.live {
			controls = append(controls, n.element)
		}
	}
	return controls
}

// Text is all the row's fields.
func (r *Row) Text() string {
	var texts []string
	for _, f := range r.Fields {
		if f.Text != "" {
			texts = append(texts, f.Text)
		}
	}
	return strings.Join(texts, " | ")
}

// These texts change while a row stays the same.
var (
	stateWord = vocabulary.Regexp(`(?i)^<state>,?$`)
	age       = vocabulary.Regexp(`(?i)^(<justNow>|.{0,20}<ago>)$`)
)

func isVolatile(text string) bool {
	return len(text) < 30 && (stateWord.MatchString(text) || age.MatchString(text))
}

// IsStateWord is true for a text that says a row's state, such as "Unread".
func IsStateWord(text string) bool { return stateWord.MatchString(text) }

// Key is the same for a row after it is drawn again, hovered over, opened or marked. It is made of
// the row's texts, the hidden ones too, since a hover may swap those.
func (r *Row) Key() string {
	if r.key != nil {
		return *r.key
	}
	var key strings.Builder
	var collect func(*node)
	collect = func(n *node) {
		if text := strings.TrimSpace(n.text); n.isText() && strings.ContainsFunc(text, isAlphanumeric) && !isVolatile(text) {
			key.WriteString(text + "\x00")
		}
		if role := n.ariaRole(); n == r.node || !n.is("button", "script", "style", "select", "textarea") && role != "button" && role != "toolbar" && role != "menu" {
			for _, child := range n.children {
				collect(child)
			}
		}
	}
	collect(r.node)
	r.key = new(key.String())
	return *r.key
}

// Tag tells apart rows with the same Key, if the page does: by an id in a data attribute, a
// checkbox's value or a link.
func (r *Row) Tag() string {
	if r.tag == nil {
		r.tag = new(r.findTag())
	}
	return *r.tag
}

// Position is the row's number in the whole of a virtual list, if the page gives it.
func (r *Row) Position() string {
	return r.node.attr("aria-rowindex") + r.node.attr("aria-posinset") + r.node.attr("data-index")
}

func (r *Row) findTag() string {
	for n := range r.node.all() {
		for i := 0; i+1 < len(n.attrs); i += 2 {
			if name := n.doc.strings[n.attrs[i]]; strings.HasPrefix(name, "data-") && name != "data-testid" && (strings.HasSuffix(name, "id") || name == "data-key") {
				return n.attr(name)
			}
		}
		if n.inputType() == "checkbox" && n.has("value") {
			return n.attr("value")
		}
	}
	if link := r.MainLink(); link != nil {
		return link.Link()
	}
	return ""
}
