package view

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// List is a table, a list or a run of cards, as it is on one page.
type List struct {
	// Shape recognises the same list on later pages.
	Shape *Shape
	Rows  []*Row

	page   *Page
	holder *node
	states map[*Row]map[string]bool // built on first use
}

// Shape is what the screens and pages of one list have in common. It learns from each that it reads.
type Shape struct {
	// IsTable is true when the rows have cells under a header.
	IsTable bool

	path    string // of the element that holds the rows
	rank    int    // among the lists of the page that are alike
	rowTag  string
	isGrid  bool
	headers []string
	cards   *slot
	// tellsUnread is true once a row has said outright whether it is read.
	tellsUnread bool
	names       []string // that the cards' fields have been given
}

// Columns are those of a table's header.
func (s *Shape) Columns() []string { return s.headers }

// candidate is a run of nodes that may be the rows of a list.
type candidate struct {
	holder *node
	rows   []*node
	isGrid bool
}

func (n *node) isGrid() bool {
	role := n.ariaRole()
	return n.tag == "table" && role != "presentation" && role != "none" || role == "table" || role == "grid" || role == "treegrid"
}

// gridRows lists a table's own rows, and not those of tables inside it.
func gridRows(n *node) (rows []*node) {
	for _, child := range n.children {
		switch {
		case !child.live || child.isText() || child.isGrid():
		case child.isTableRow():
			rows = append(rows, child)
		default:
			rows = append(rows, gridRows(child)...)
		}
	}
	return rows
}

// candidates finds the runs of at least so many rows in a node.
func candidates(root *node, least int) (found []candidate) {
	for n := range root.all() {
		switch {
		case !n.live || n.textSize == 0 || n.isText() || n.isTableRow() || n.is("thead", "tbody", "tfoot", "select", "p", "pre") || n.ariaRole() == "rowgroup":
		case n.isGrid():
			if rows := gridRows(n); len(rows) > 0 {
				found = append(found, candidate{n, rows, true})
			}
		default:
			if rows := likeChildren(n); len(rows) >= least {
				found = append(found, candidate{n, rows, false})
			}
		}
	}
	return found
}

// likeChildren is the largest set of a node's children that are of one kind: they have the
// same tag, and a class, a role or their children's tags in common.
func likeChildren(n *node) (best []*node) {
	var kinds []string
	groups := map[string][]*node{}
	for _, child := range n.children {
		if !child.live || child.isText() || child.textSize == 0 || child.isHeading() || child.isCell() || child.is("p", "pre", "dd", "dt", "table", "::before", "::after", "::marker") {
			continue
		}
		marks := strings.Fields(child.attr("class"))
		if len(marks) == 0 || child.ariaRole() != "" || child.is("li", "article") {
			marks = append(marks, "@"+child.ariaRole())
		}
		if build := child.childTags(); strings.Count(build, " ") > 1 {
			marks = append(marks, build)
		}
		slices.Sort(marks)
		for _, mark := range slices.Compact(marks) {
			kind := child.tag + " " + mark
			if groups[kind] == nil {
				kinds = append(kinds, kind)
			}
			groups[kind] = append(groups[kind], child)
		}
	}
	for _, kind := range kinds {
		if len(groups[kind]) > len(best) {
			best = groups[kind]
		}
	}
	return best
}

// childTags lists the tags of a node's children.
func (n *node) childTags() (tags string) {
	for _, child := range n.children[:min(len(n.children), 24)] {
		if !child.isText() {
			tags += " " + child.tag
		}
	}
	return tags
}

func (n *node) isNavigation() bool {
	role := n.ariaRole()
	return n.is("nav", "header", "footer", "aside") || role == "navigation" || role == "menu" || role == "menubar" || role == "toolbar" || role == "tree" || role == "tablist"
}

// fewRecords is the number of rows below which a table that holds another is taken for a layout.
const fewRecords = 4

// longestMenu is the number of bare links beyond which a list gains nothing by its length.
const longestMenu = 9

// score is high for many rows that are alike, each with several short texts: records, and not
// menus or the sections of a page.
func (c candidate) score() float64 {
	builds, commonest := map[string]int{}, 0
	var texts []int
	var nested int32 // the text in rows that hold tables, which a pager under the rows may be too
	for _, row := range c.rows[:min(len(c.rows), 200)] {
		if c.isGrid && row.holds(func(n *node) bool { return n.live && n.isGrid() }) {
			nested += row.textSize
		}
		builds[row.childTags()]++
		texts, commonest = append(texts, row.count((*node).isShownText)), max(commonest, builds[row.childTags()])
	}
	if nested > 0 && (len(c.rows) < fewRecords || 5*nested > c.holder.textSize) {
		return 0 // a table that lays out others
	}
	slices.Sort(texts)
	usual, alike := texts[len(texts)/2], float64(commonest)/float64(len(texts))
	worth := float64(len(c.rows)-1) * float64(min(usual, 5)) * max(alike, 0.4)
	switch {
	case c.isGrid && len(c.rows) == 1 && c.rows[0].isHeaderRow() && usual > 1:
		worth = 2 * float64(min(usual, 5)) // a table that is empty today
	case c.isGrid:
		worth *= 4
	case usual > 40 || len(c.rows) == 2 && (alike < 1 || usual < 2) && !c.rows[0].is("li", "article"):
		return 0
	case !c.rows[0].is("li", "article") && c.rows[0].ariaRole() == "" && c.rows[0].attr("class") == "" && alike < 0.6:
		return 0
	case slices.ContainsFunc(c.rows, func(row *node) bool { return row.hasRows && 4*row.textSize > 3*c.holder.textSize }):
		return 0 // the columns of a layout
	case usual == 1 && linkOf(c.rows[0]) != "":
		worth = min(worth, longestMenu) / 3
	case usual == 1:
		worth /= 3
	}
	if c.holder.closest((*node).isNavigation) != nil {
		worth /= 50
	}
	return worth
}

// List returns the page's main list. With a target, that is the best one inside it, or else the
// one that it is in. It is nil if there is none.
func (p *Page) List(target *Element) *List {
	if target == nil {
		if ranked := p.rankedLists(); len(ranked) > 0 {
			return p.listOf(ranked[0].candidate)
		}
		return nil
	}
	within := target.place
	var best candidate
	highest := 0.0
	for _, c := range candidates(within, 2) {
		worth := c.score()
		if c.holder == within {
			worth = max(1, worth) * 100
		}
		if worth > highest {
			best, highest = c, worth
		}
	}
	for n := within; best.holder == nil && n.parent != nil; n = n.parent {
		if n.parent.isGrid() {
			best = candidate{n.parent, gridRows(n.parent), true}
			break
		}
		if rows := likeChildren(n.parent); len(rows) > 1 && slices.Contains(rows, n) && !n.isTableRow() {
			best = candidate{n.parent, rows, false}
		}
	}
	if len(best.rows) == 0 {
		return nil
	}
	return p.listOf(best)
}

// listOf reads a list whose shape is not known yet.
func (p *Page) listOf(best candidate) *List {
	shape := &Shape{path: best.path(), rowTag: best.rows[0].tag, isGrid: best.isGrid, cards: &slot{}}
	if best.isGrid {
		shape.headers, _ = splitGrid(best)
		shape.IsTable = shape.headers != nil
	}
	list := p.read(best, shape)
	shape.rank = max(0, slices.IndexFunc(p.candidatesLike(shape), func(c candidate) bool { return c.holder == best.holder }))
	return list
}

// ListOfAtLeast is the page's main list if it has so many rows, and else nil.
func (p *Page) ListOfAtLeast(rows int) *List {
	if list := p.List(nil); list != nil && len(list.Rows) >= rows {
		return list
	}
	return nil
}

// path is the same for the same list on another page.
func (c candidate) path() (path string) {
	for n := c.holder; n != nil; n = n.parent {
		path += " " + n.tag
	}
	return path + "." + withoutDigits(firstClass(c.holder)) + "#" + withoutDigits(c.holder.attr("id"))
}

func (p *Page) candidatesLike(shape *Shape) []candidate {
	return slices.DeleteFunc(candidates(p.root, 1), func(c candidate) bool { return !shape.fits(c) })
}

// shownRange finds the "51-62 of 62" that some tables have in their header.
var shownRange = regexp.MustCompile(`\d+\s*[-–]\s*\d+\D{1,12}\d+`)

func (s *Shape) fits(c candidate) bool {
	if c.isGrid != s.isGrid {
		return false
	}
	if s.IsTable {
		headers, _ := splitGrid(c)
		return slices.EqualFunc(headers, s.headers, func(a, b string) bool {
			return shownRange.ReplaceAllString(a, "") == shownRange.ReplaceAllString(b, "")
		})
	}
	return c.rows[0].tag == s.rowTag && c.path() == s.path && (c.isGrid || slices.ContainsFunc(c.rows, s.cards.resembles))
}

// ListLike returns the page's list of a known shape, however few its rows, or nil.
func (p *Page) ListLike(shape *Shape) *List {
	alike := p.candidatesLike(shape)
	if len(alike) == 0 {
		return nil
	}
	return p.read(alike[min(shape.rank, len(alike)-1)], shape)
}

func (p *Page) read(c candidate, shape *Shape) *List {
	list := &List{Shape: shape, page: p, holder: c.holder}
	if c.isGrid {
		_, c.rows = splitGrid(c)
	}
	// A virtual list places its rows by style, in any order of the document.
	if len(c.rows) > 0 && c.rows[0].style(position) == "absolute" {
		slices.SortStableFunc(c.rows, func(a, b *node) int { return cmp.Compare(a.box.Y, b.box.Y) })
	}
	for _, n := range c.rows {
		list.Rows = append(list.Rows, &Row{list: list, node: n})
	}
	if shape.IsTable || c.isGrid && isPlainGrid(c.rows) && shape.names == nil {
		list.readGrid()
	} else {
		list.readCards()
	}
	list.Rows = slices.DeleteFunc(list.Rows, func(row *Row) bool { return row.Fields == nil })
	return list
}

// Whole is the element for the list as a whole.
func (l *List) Whole() *Element { return l.page.asText(l.holder) }

// Holds reports whether an element is in one of the list's rows.
func (l *List) Holds(e *Element) bool {
	return l.holder.contains(e.place) && slices.ContainsFunc(l.Rows, func(row *Row) bool { return row.node.contains(e.place) })
}

// InPane is true for a list that a frame or a scrolling box holds, so that a picture of the whole page may lack rows.
func (l *List) InPane() bool {
	if len(l.Rows) == 0 {
		return false
	}
	last := l.Rows[len(l.Rows)-1].node
	return last.closest(func(n *node) bool {
		return n.isFrame() || n.laidOut && n.clips() && n.box.bottom()+tinySize < last.box.bottom()
	}) != nil
}
