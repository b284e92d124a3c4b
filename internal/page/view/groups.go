package view

import (
	"hash/fnv"
	"regexp"
	"slices"
	"strings"
)

// group is the headings that a row is under: the outer one, and the inner one if there are two levels.
type group [2]string

// grouping is what a list has shown of its groups. It lets a group go on from the page or the screen before.
type grouping struct {
	// innerMark is the markAsHeading of the inner level.
	innerMark string
	// ofRow has the group of each row that has been read, by rowSum.
	ofRow map[uint64]group
	// last and lastRow are of the latest screen's last row.
	last    group
	lastRow uint64
}

func rowSum(row *Row) uint64 {
	sum := fnv.New64a()
	sum.Write([]byte(row.Key() + row.Position()))
	return sum.Sum64()
}

// readGroups gives each row the headings above it as fields. trailing are those after the last row.
func (l *List) readGroups(records []record, trailing []*node) {
	g := &l.Shape.grouping
	hasHeadings := slices.ContainsFunc(records, func(r record) bool { return len(r.headings) > 0 })
	if len(records) == 0 || !hasHeadings && g.ofRow == nil {
		return
	}
	if g.ofRow == nil {
		g.ofRow = map[uint64]group{}
	}
	sums := make([]uint64, len(l.Rows))
	for i, row := range l.Rows {
		sums[i] = rowSum(row)
	}
	for _, r := range records {
		if n := len(r.headings); n > 1 && g.innerMark == "" &&
			markAsHeading(r.headings[n-2]) != markAsHeading(r.headings[n-1]) {
			g.innerMark = markAsHeading(r.headings[n-1])
		}
	}
	current := g.atTop(sums)
	for i, row := range l.Rows {
		current = g.after(current, records[i].headings)
		g.ofRow[sums[i]] = current
		for level, name := range []string{"group", "subgroup"} {
			if current[level] != "" {
				row.Fields = append(row.Fields, Field{Name: distinct(name, l.Shape.columnNames()), Text: current[level], IsGroup: true})
			}
		}
	}
	g.last, g.lastRow = g.after(current, trailing), sums[len(sums)-1]
}

// after is the group that some headings lead into.
func (g *grouping) after(current group, headings []*node) group {
	for _, heading := range headings {
		if markAsHeading(heading) == g.innerMark {
			current[1] = headingText(heading)
		} else {
			current = group{headingText(heading)}
		}
	}
	return current
}

// atTop is the group that a screen begins in. If the screen has been seen, or overlaps the one before, its first row
// is known. Otherwise it is the next page.
func (g *grouping) atTop(sums []uint64) group {
	known := 0
	for _, sum := range sums {
		if _, isKnown := g.ofRow[sum]; isKnown {
			known++
		}
	}
	if 2*known <= len(sums) && !slices.Contains(sums, g.lastRow) {
		return g.last
	}
	for _, sum := range sums {
		if top, isKnown := g.ofRow[sum]; isKnown {
			return top
		}
	}
	return g.last
}

func (s *Shape) columnNames() []string {
	if s.IsTable {
		return s.headers
	}
	return s.names
}

// markAsHeading is the same for the headings of one level.
func markAsHeading(n *node) string {
	text := n.firstText()
	return n.tag + " " + text.parent.tag + " " + withoutDigits(firstClass(n)+" "+firstClass(n.closestRow())) + " " + text.style(fontWeight)
}

// closestRow is the row of a table's cell, and any other node itself.
func (n *node) closestRow() *node {
	if n.isCell() {
		return n.parent
	}
	return n
}

var (
	toggleSigns = regexp.MustCompile(`^[▲-◃⊞⊟›⌄+−\s]+|[▲-◃›⌄\s]+$`)
	continued   = vocabulary.Regexp(`(?i)\s*[(（]<continued>[)）]$`)
)

// headingText is a group's name, without its toggle, its buttons, and a count that stands apart from it.
func headingText(heading *node) string {
	name := heading.find(func(n *node) bool {
		return n.isShownText() && strings.ContainsFunc(n.text, isAlphanumeric) &&
			n.closestIn(heading, (*node).isOrnament) == nil
	})
	text := textWithout(heading, func(n *node) bool {
		if name == nil || n.contains(name) {
			return false
		}
		return n.isOrnament() || n.isButton() || countText.MatchString(visibleText(n)) &&
			(n.isSetApart() || n.tag == "small")
	})
	return continued.ReplaceAllString(toggleSigns.ReplaceAllString(text, ""), "")
}

var countText = regexp.MustCompile(`^[(（]?\d+( ?\pL+)?[)）]?$`)
