package view

import (
	"cmp"
	"hash/crc32"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Turn is a way to get to other rows of a list.
type Turn int

// The turns.
const (
	NextPage Turn = iota
	PreviousPage
	FirstPage
	LoadMore
)

var turnNames = map[Turn]*regexp.Regexp{
	NextPage:     vocabulary.Regexp(`(?i)^<nextPage>$`),
	PreviousPage: vocabulary.Regexp(`(?i)^<previousPage>$`),
	FirstPage:    vocabulary.Regexp(`(?i)^<firstPage>$`),
	LoadMore:     vocabulary.Regexp(`(?i)^<loadMore>$`),
}

var (
	turnSigns = map[Turn][]string{NextPage: {">", "›", "→", "❯", "▶", "»", ">>"}, PreviousPage: {"<", "‹", "←", "❮", "◀", "«", "<<"}}
	turnRels  = map[Turn]string{NextPage: "next", PreviousPage: "prev"}
	offClass  = regexp.MustCompile(`(?:^|[\s_-])disabled(?:$|\s)`)
)

// Pager returns the control that makes a turn, or nil if there is none or it is disabled. Of
// several, it is the one nearest to the list.
func (l *List) Pager(turn Turn) *Element {
	var best *Element
	bestFit, bestDepth := 0, int32(0)
	rows := map[*node]bool{}
	for _, row := range l.Rows {
		rows[row.node] = true
	}
	var outside []*Element
	var collect func(*node)
	collect = func(n *node) {
		if e := n.element; e != nil && !e.IsField() && !n.hasRows {
			outside = append(outside, e)
		}
		for _, child := range n.children {
			if child.live && !rows[child] {
				collect(child)
			}
		}
	}
	collect(&l.holder.doc.nodes[0])
	for _, e := range outside {
		fit, depth := e.fitFor(turn), commonAncestor(e.place, l.holder).depth
		if fit > bestFit || fit == bestFit && fit > 0 && depth > bestDepth {
			best, bestFit, bestDepth = e, fit, depth
		}
	}
	if best == nil && turn == NextPage {
		return nextNumber(outside)
	}
	if best == nil || best.Disabled() || offClass.MatchString(best.Attr("class")+" "+best.node.parent.attr("class")) {
		return nil
	}
	return best
}

// listAround is the same for the rows of one list, on any of its pages.
func listAround(row *node) string {
	holder := row.parent
	if row.isTableRow() {
		holder = cmp.Or(row.closest((*node).isGrid), holder)
	}
	return strconv.FormatUint(uint64(crc32.ChecksumIEEE([]byte(candidate{holder: holder}.path()))), 36)
}

// listTurnedBy is listAround for the main list if an element is of its pager, and else empty.
func (p *Page) listTurnedBy(e *Element) string {
	turns := []Turn{NextPage, PreviousPage, FirstPage, LoadMore}
	_, notNumber := strconv.Atoi(e.Name())
	if e.IsField() || notNumber != nil && !slices.ContainsFunc(turns, func(turn Turn) bool { return e.fitFor(turn) > 0 }) {
		return ""
	}
	list := p.List(nil)
	if list == nil || len(list.Rows) == 0 || list.Holds(e) {
		return ""
	}
	for _, turn := range turns {
		pager := list.Pager(turn)
		if pager == e || pager != nil && notNumber == nil && commonAncestor(pager.place, e.place).textSize <= maxHint {
			return listAround(list.Rows[0].node)
		}
	}
	return ""
}

// Next returns the control that leads to the next page, for a page that need have no list, or nil.
func (p *Page) Next() (best *Element) {
	for _, e := range p.Controls(true) {
		if fit := e.fitFor(NextPage); fit > 0 && e.Role != "button" && !e.Disabled() && (best == nil || fit > best.fitFor(NextPage)) {
			best = e
		}
	}
	return best
}

// fitFor is higher the more clearly a control makes the turn, and zero if it does not.
func (e *Element) fitFor(turn Turn) int {
	name := e.Name()
	for _, label := range []string{name, e.Attr("aria-label"), e.Attr("title")} {
		if turnNames[turn].MatchString(strings.Trim(label, " <>‹›«»←→❮❯.…")) {
			return 20
		}
	}
	if turnRels[turn] != "" && e.Attr("rel") == turnRels[turn] {
		return 10
	}
	if at := slices.Index(turnSigns[turn], name); at >= 0 {
		return len(turnSigns[turn]) - at // beside ›, » is the last page
	}
	return 0
}

// nextNumber serves a pager that has only numbers: the current one is marked, or is no link.
func nextNumber(controls []*Element) *Element {
	for _, e := range controls {
		number, err := strconv.Atoi(e.Name())
		if err != nil || number < 2 {
			continue
		}
		for around, level := e.place.parent, 0; around != nil && level < 2; around, level = around.parent, level+1 {
			if around.holds(func(n *node) bool {
				return n.isText() && n.visible && strings.Trim(n.text, " \t\n[]|") == strconv.Itoa(number-1) && n.isCurrentPage(around)
			}) {
				return e
			}
		}
	}
	return nil
}

var currentClass = regexp.MustCompile(`(?:^|[\s_-])(active|current|selected)(?:$|\s)`)

func (n *node) isCurrentPage(pager *node) bool {
	linked := false
	for ; n != pager; n = n.parent {
		if n.has("aria-current") && n.attr("aria-current") != "false" || currentClass.MatchString(n.attr("class")) || n.has("disabled") {
			return true
		}
		linked = linked || n.element != nil
	}
	return !linked
}
