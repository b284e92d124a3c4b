package view

import (
	"regexp"
	"slices"
	"strings"
)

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
