package view

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Row is one record of a List.
type Row struct {
	Fields []Field

	list     *List
	node     *node
	later    []item  // the rows below that go on with it
	key, tag *string // worked out on first use
}

// Field is a cell of a table or a text of a card.
type Field struct {
	Name, Text string
	// IsControl is true in a column that has no data, but only selection boxes, buttons or nothing.
	IsControl bool
	// IsGroup is true for the heading that the row is under, which is not in the row.
	IsGroup bool
	// IsIcon is true if Text is what an icon means.
	IsIcon bool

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
	return r.list.page.asText(cmp.Or(f.node, r.node).firstText())
}

// Controls lists what can be operated in the row.
func (r *Row) Controls() (controls []*Element) {
	for _, part := range slices.Concat([]item{{node: r.node}}, r.later) {
		for n := range part.node.all() {
			if n.element != nil && n.live {
				controls = append(controls, n.element)
			}
		}
	}
	return controls
}

// Text is all the text in the row's own fields.
func (r *Row) Text() string {
	var texts []string
	for _, f := range r.Fields {
		if f.Text != "" && !f.IsGroup && !f.IsIcon {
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

// States names the states that a row can have.
var States = []string{"unread", "starred", "checked", "attachment"}

var (
	unreadLabel     = vocabulary.Regexp(`(?i)^<isUnread>`)
	readLabel       = vocabulary.Regexp(`(?i)^<isRead>$`)
	starredLabel    = vocabulary.Regexp(`(?i)^<isStarred>`)
	starLabel       = vocabulary.Regexp(`(?i)<star>`)
	attachmentLabel = vocabulary.Regexp(`(?i)<attachment>`)
	stateClass      = regexp.MustCompile(`(?:^|[\s_-])(unread|unseen|flagged|starred)(?:$|[\s_-])`)
)

// marks reads a row's states from its classes and from what its icons are called. read is true
// if it says that it is read.
func (r *Row) marks() (states map[string]bool, read bool) {
	states = map[string]bool{"checked": r.node.attr("aria-selected") == "true"}
	for _, match := range stateClass.FindAllStringSubmatch(strings.ReplaceAll(r.node.attr("class"), " ", "  "), -1) {
		states[map[byte]string{'u': "unread", 'f': "starred", 's': "starred"}[match[1][0]]] = true
	}
	for n := range r.node.all() {
		var labels []string
		switch text := strings.TrimSpace(n.text); {
		case n.isText() && len(n.text) < 30 && stateWord.MatchString(text) && (n.visible || n.parent.laidOut):
			labels = []string{text}
		case n.isText() || !n.laidOut:
			continue
		case n.textSize == 0 || n.isButton():
			labels = []string{n.attr("aria-label"), n.attr("title"), n.attr("alt"), n.attr("data-tooltip"), visibleText(n)}
		case n == r.node:
			if label, _, _ := strings.Cut(n.attr("aria-label"), ","); stateWord.MatchString(label) {
				labels = []string{label}
			}
		}
		on, isStar := n.checked || n.attr("aria-checked") == "true" || n.attr("aria-pressed") == "true", false
		for _, label := range slices.DeleteFunc(labels, func(label string) bool { return label == "" }) {
			isStar = isStar || starLabel.MatchString(label) && len(label) < 30
			states["unread"], read = states["unread"] || unreadLabel.MatchString(label), read || readLabel.MatchString(label)
			states["starred"] = states["starred"] || starredLabel.MatchString(label) && n.attr("aria-pressed") != "false" || isStar && on
			states["attachment"] = states["attachment"] || len(label) < 30 && attachmentLabel.MatchString(label)
		}
		states["checked"] = states["checked"] || on && !isStar && declaredRole(n) == "checkbox"
	}
	return states, read
}

// Has reports whether the row is in one of States. A list of mail that says nothing else shows
// what is unread by heavier type.
func (r *Row) Has(state string) bool {
	if r.list.states == nil {
		r.list.readStates()
	}
	return r.list.states[r][state]
}

func (l *List) readStates() {
	l.states = map[*Row]map[string]bool{}
	told := false
	for _, row := range l.Rows {
		states, read := row.marks()
		l.states[row], told = states, told || read || states["unread"]
	}
	if l.Shape.tellsUnread = l.Shape.tellsUnread || told; !l.Shape.tellsUnread {
		for _, row := range l.Rows {
			l.states[row]["unread"] = row.node.count((*node).isBoldText) >= 2
		}
	}
}

func (n *node) isBoldText() bool { return n.isShownText() && n.style(fontWeight) >= "600" }

// isBold is true when all the text in a node is.
func (n *node) isBold() bool {
	return n.textSize > 0 && !n.holds(func(inner *node) bool { return inner.isShownText() && !inner.isBoldText() })
}
