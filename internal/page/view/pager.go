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

// Pager is Paging.Control.
func (l *List) Pager(turn Turn) *Element { return l.Paging().Control(turn) }

// Control returns the one that says that it makes a turn, or nil if there is none or it is disabled.
func (p *Paging) Control(turn Turn) *Element {
	best := p.named(turn)
	if best == nil && turn == NextPage {
		return p.nextNumber()
	}
	if best == nil || best.isOff() {
		return nil
	}
	return best
}

// HasEnded is true if the control for the next page is there, and disabled.
func (p *Paging) HasEnded() bool {
	next := p.named(NextPage)
	return next != nil && next.isOff() && p.owns(next.place)
}

// named returns the control that is most clearly for a turn. The list's own comes before another's, and the nearest first.
func (p *Paging) named(turn Turn) (best *Element) {
	var bestRank []int
	for _, e := range p.controls {
		fit := e.fitFor(turn)
		if fit == 0 || e.IsField() {
			continue
		}
		rank := []int{0, fit, int(p.nearness(e.place))}
		if p.owns(e.place) {
			rank[0] = 1
		}
		if slices.Compare(rank, bestRank) > 0 {
			best, bestRank = e, rank
		}
	}
	return best
}

func (e *Element) isOff() bool {
	return e.Disabled() || offClass.MatchString(e.Attr("class")+" "+e.node.parent.attr("class"))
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
	paging := list.Paging()
	for _, turn := range turns {
		pager := paging.Control(turn)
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
	if turnRels[turn] != "" && slices.Contains(strings.Fields(e.Attr("rel")), turnRels[turn]) {
		return 10
	}
	if at := slices.Index(turnSigns[turn], name); at >= 0 {
		return len(turnSigns[turn]) - at // beside ›, » is the last page
	}
	return 0
}

// nextNumber serves a pager that has only numbers.
func (p *Paging) nextNumber() *Element { return p.numberAfterCurrent(1) }

// numberAfterCurrent returns the control whose number is so much above that of the current page, which is marked or
// is no link.
func (p *Paging) numberAfterCurrent(step int) *Element {
	for _, e := range p.controls {
		current := e.pageNumber() - step
		if e.pageNumber() == 0 || current < 1 || e.IsField() || !p.owns(e.place) {
			continue
		}
		for around, level := e.place.parent, 0; around != nil && level < 2; around, level = around.parent, level+1 {
			if around.holds(func(n *node) bool {
				isNumber := n.isText() && n.visible && strings.Trim(n.text, " \t\n[]|") == strconv.Itoa(current)
				return isNumber && n.box.bottom() > e.place.box.Y && n.box.Y < e.place.box.bottom() && n.isCurrentPage(around)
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
