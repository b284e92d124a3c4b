package view

import (
	"cmp"
	"slices"
	"strings"
)

// List is a table, a list or a run of cards, as it is on one page.
type List struct {
	// Shape recognises the same list on later pages.
	Shape *Shape
	Rows  []*Row

	page    *Page
	holder  *node
	outline *outline
	states  map[*Row]map[string]bool // built on first use
}

// Shape is what the screens and pages of one list have in common. It learns from each that it reads.
type Shape struct {
	// IsTable is true when the rows have cells under a header.
	IsTable bool

	path    string // of the element that holds the rows
	rank    int    // among the lists of the page that are alike
	rowTag  string
	isGrid  bool
	isDrawn bool
	headers []string
	cards   *slot
	// sectionKind is the pathOfKind of the containers that the list is, or may come to be, spread over.
	// sectionMark is the markAsHeading of the heading over the only such container on the first page.
	sectionKind, sectionMark string
	// headingMarks are those of the headings of its groups, and secondRowMark that of its records' second rows.
	headingMarks  []string
	secondRowMark string
	grouping      grouping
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
	// Rows that have scrolled out of their pane may stand higher than the header.
	head := max(0, slices.IndexFunc(rows, func(row *node) bool { return !row.isHeaderRow() }))
	fromTheTop(rows[:head])
	fromTheTop(rows[head:])
	return rows
}

// fromTheTop sorts rows that are all placed by style, as a virtual list has them in any order of the document.
func fromTheTop(rows []*node) []*node {
	if arePlaced(rows) {
		slices.SortStableFunc(rows, func(a, b *node) int { return cmp.Compare(a.box.Y, b.box.Y) })
	}
	return rows
}

func arePlaced(rows []*node) bool {
	return len(rows) > 0 && !slices.ContainsFunc(rows, func(row *node) bool { return row.style(position) != "absolute" })
}

// candidates finds the runs of at least so many rows in a node.
func candidates(root *node, least int) (found []candidate) {
	for n := range root.all() {
		switch {
		case !n.live || n.isText():
		case n.isGrid():
			if rows := gridRows(n); len(rows) > 0 && n.textSize > 0 {
				found = append(found, candidate{n, rows, true})
			} else if header := n.hiddenHeader(); header != nil {
				found = append(found, candidate{n, []*node{header}, true})
			}
		case n.textSize == 0 || n.isTableRow() || n.is("thead", "tbody", "tfoot", "select", "pre") || n.ariaRole() == "rowgroup":
		case n.tag == "p" && len(n.boxes()) < 3:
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

// List returns the page's main list. With a target, that is the best one inside it, or else the
// one that it is in. It is nil if there is none.
func (p *Page) List(target *Element) *List {
	var found *outline
	if target != nil {
		found = p.listAt(target.place)
	} else if leading := p.leadingLists(); len(leading) > 0 {
		found = leading[0].outline
	}
	if found == nil {
		return nil
	}
	return p.listOf(found)
}

func (p *Page) listAt(target *node) *outline {
	var best *outline
	highest := 0.0
	for _, r := range p.rankedLists() {
		worth := r.worth
		if r.holder == target {
			worth = max(1, worth) * 100
		}
		if worth > highest && target.contains(r.holder) {
			best, highest = r.outline, worth
		}
	}
	if best != nil {
		return best
	}
	for _, r := range p.rankedLists() {
		if r.isDrawn && r.sections == nil && r.hasInRows(target) {
			return r.outline
		}
	}
	for n := target; n.parent != nil; n = n.parent {
		if n.parent.isGrid() {
			return p.tableOf(n.parent)
		}
		if rows := likeChildren(n.parent); len(rows) > 1 && slices.Contains(rows, n) && !n.isTableRow() {
			return candidate{n.parent, rows, false}.outline(nil)
		}
	}
	return nil
}

// tableOf is the outline of a table, with its other panes. It is nil if the table has no rows at all.
func (p *Page) tableOf(grid *node) *outline {
	rows := gridRows(grid)
	if len(rows) == 0 {
		return nil
	}
	if whole := p.wholeListWith(rows[len(rows)-1]); whole != nil && whole.sections == nil {
		return whole
	}
	return candidate{grid, rows, true}.outline(nil)
}

// wholeListWith finds the list that a row is in, if that is more than the row and its like siblings show, or else nil.
func (p *Page) wholeListWith(row *node) *outline {
	for _, r := range p.leadingLists() {
		isRow := func(it item) bool {
			return it.node == row || it.node.isJoined && slices.Contains(it.node.children, row)
		}
		if (r.isDrawn || r.sections != nil || r.isGrid && !r.holder.isGrid()) && slices.ContainsFunc(r.items, isRow) {
			return r.outline
		}
	}
	return nil
}

// listOf reads a list whose shape is not known yet.
func (p *Page) listOf(o *outline) *List {
	first := o
	if o.sections != nil {
		first = o.sections[0]
	}
	shape := &Shape{
		IsTable: o.headers != nil, path: first.path(), rowTag: first.rows[0].tag, isGrid: o.isGrid, isDrawn: o.isDrawn,
		headers: o.headers, cards: &slot{},
	}
	list := p.read(o, shape)
	shape.rank = max(0, slices.IndexFunc(p.outlinesLike(shape), func(other *outline) bool { return other.holder == first.holder }))
	if p.expectGroups(o, list) {
		return p.read(o, shape)
	}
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
func (c candidate) path() string { return c.pathOfKind() + "#" + withoutDigits(c.holder.attr("id")) }

// pathOfKind is the same for lists that are built and placed alike.
func (c candidate) pathOfKind() (path string) {
	for n := c.holder; n != nil; n = n.parent {
		path += " " + n.tag
	}
	return path + "." + withoutDigits(firstClass(c.holder))
}

// outlinesLike lists what has a shape, in the order of the page.
func (p *Page) outlinesLike(s *Shape) (alike []*outline) {
	if s.isDrawn && s.IsTable {
		return drawnTables(p.root, s.headers)
	}
	for _, c := range candidates(p.root, 1) {
		switch {
		case c.isGrid != s.isGrid:
		case c.isGrid:
			alike = append(alike, c.outline(s.headers))
		case s.isDrawn && c.path() == s.path:
			alike = append(alike, looseCells(c.holder, c.holder.stackedLines()))
		case !s.isDrawn && s.isAt(c) && slices.ContainsFunc(c.rows, s.cards.resembles):
			alike = append(alike, c.outline(nil))
		}
	}
	return slices.DeleteFunc(joinPanes(alike), func(o *outline) bool {
		if s.IsTable {
			return !sameHeaders(o.headers, s.headers)
		}
		return o.isGrid && !s.isAt(o.candidate)
	})
}

func (s *Shape) isAt(c candidate) bool {
	return c.rows[0].tag == s.rowTag && (c.path() == s.path || s.sectionKind != "" && c.pathOfKind() == s.sectionKind)
}

// ListLike returns the page's list of a known shape, however few its rows, or nil.
func (p *Page) ListLike(shape *Shape) *List {
	alike := p.outlinesLike(shape)
	if len(alike) == 0 {
		return nil
	}
	if whole := shape.joinSections(alike); whole != nil {
		return p.read(whole, shape)
	}
	return p.read(alike[min(shape.rank, len(alike)-1)], shape)
}

func (p *Page) read(o *outline, shape *Shape) *List {
	list := &List{Shape: shape, page: p, holder: o.holder, outline: o}
	var records []record
	var trailing []*node
	if o.hasCells() {
		records, trailing = shape.tableRecords(o.items)
	} else {
		records, trailing = cardRecords(o.items)
	}
	shape.learnHeadings(o, records)
	var nodes []*node
	for _, r := range records {
		list.Rows, nodes = append(list.Rows, &Row{list: list, node: r.node, later: r.later}), append(nodes, r.node)
	}
	if shape.IsTable || o.isDrawn || o.isGrid && isPlainGrid(nodes) && shape.names == nil {
		list.readGrid(records)
	} else {
		list.readCards()
	}
	list.readGroups(records, trailing)
	list.Rows = slices.DeleteFunc(list.Rows, func(row *Row) bool { return len(row.Fields) == 0 || row.Fields[0].IsGroup })
	return list
}

// IsJoined is true for a list that is made of several which stand apart on the page.
func (l *List) IsJoined() bool { return l.outline.sections != nil }

// Whole is the element for the list as a whole.
func (l *List) Whole() *Element { return l.page.asText(l.holder) }

// Holds reports whether an element is in one of the list's rows.
func (l *List) Holds(e *Element) bool {
	return l.holder.contains(e.place) && slices.ContainsFunc(l.Rows, func(row *Row) bool { return row.holds(e.place) })
}

func (r *Row) holds(n *node) bool {
	return r.node.contains(n) || slices.ContainsFunc(r.later, func(it item) bool { return it.node.contains(n) })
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
