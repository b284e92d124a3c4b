package view

import (
	"cmp"
	"slices"
	"strings"
)

// ranked is a candidate with its score.
type ranked struct {
	candidate
	worth float64
}

// Lists returns the lists that a person might mean, best first. None is inside another's rows, and none is a menu or
// a pager. The first is the main list.
func (p *Page) Lists() (lists []*List) {
	for _, r := range p.rankedLists() {
		lists = append(lists, p.listOf(r.candidate))
	}
	return lists
}

// RivalLists returns the leading lists if the page gives no good ground to choose between them, and else nil.
func (p *Page) RivalLists() (rivals []*List) {
	all := p.rankedLists()
	for _, r := range all {
		if r.isGrid == all[0].isGrid && 2*r.worth > all[0].worth && 2*r.holder.textSize > all[0].holder.textSize {
			rivals = append(rivals, p.listOf(r.candidate))
		}
	}
	if len(rivals) < 2 {
		return nil
	}
	return rivals
}

// maxLists bounds the lists that a page is said to have.
const maxLists = 30

func (p *Page) rankedLists() (kept []ranked) {
	var all []ranked
	for _, c := range candidates(p.root, 2) {
		if worth := c.score(); worth > 0 && c.holder.closest((*node).isNavigation) == nil && !c.isPager() {
			all = append(all, ranked{c, worth})
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int { return cmp.Compare(b.worth, a.worth) })
	for _, r := range all {
		nests := func(other ranked) bool { return other.hasInRows(r.holder) || r.hasInRows(other.holder) }
		if len(kept) < maxLists && !slices.ContainsFunc(kept, nests) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (c candidate) hasInRows(n *node) bool {
	return c.holder.contains(n) && slices.ContainsFunc(c.rows, func(row *node) bool { return row.contains(n) })
}

// isPager is true for controls side by side, most of which are numbers.
func (c candidate) isPager() bool {
	numbers := 0
	for _, row := range c.rows {
		if row.box.Y >= c.rows[0].box.bottom() {
			return false
		}
		if row.textSize < 5 && strings.TrimSpace(withoutDigits(visibleText(row))) == "" {
			numbers++
		}
	}
	return c.holder.hasControls && numbers > 1 && 2*numbers >= len(c.rows)
}

// Name is what a person would call the list: its caption, its label or the heading above it. It may be empty.
func (l *List) Name() string {
	for _, child := range l.holder.children {
		if child.tag == "caption" && child.textSize > 0 {
			return hint(visibleText(child))
		}
	}
	return sectionOf(l.holder)
}
