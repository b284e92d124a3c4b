package view

import "slices"

// cardItems lists a candidate's cards, and the headings that stand between them.
func (c candidate) cardItems() (items []item) {
	isRow := make(map[*node]bool, len(c.rows))
	for _, row := range c.rows {
		isRow[row] = true
	}
	usual := slices.MaxFunc(c.rows[:min(len(c.rows), sampleSize)], func(a, b *node) int {
		return a.countTexts() - b.countTexts()
	})
	for _, child := range c.holder.children {
		switch {
		case child.isText() || child.textSize == 0:
		case isRow[child]:
			items = append(items, item{node: child, isHeading: len(c.rows) > 2 && child.dividesCards(usual, c.rows)})
		case child.textSize <= maxHeadingText && (child.heading() != nil || child.dividesCards(usual, c.rows)):
			items = append(items, item{node: child, isHeading: true})
		}
	}
	items = inDrawnOrder(items)
	for len(items) > 0 && items[len(items)-1].isHeading && !isRow[items[len(items)-1].node] {
		items = items[:len(items)-1]
	}
	// What stands above all the cards is the list's title, unless it is like a heading between them.
	first := max(0, slices.IndexFunc(items, func(it item) bool { return !it.isHeading }))
	marks := map[string]bool{}
	for _, it := range items[first:] {
		if it.isHeading {
			marks[markAsHeading(it.node)] = true
		}
	}
	for len(items) > 0 && items[0].isHeading && !marks[markAsHeading(items[0].node)] && !isRow[items[0].node] {
		items = items[1:]
	}
	return items
}

func (n *node) countTexts() int { return n.count((*node).isShownText) }

// dividesCards is true for a short text among cards that is drawn as a heading, and not as a card is.
func (n *node) dividesCards(usual *node, rows []*node) bool {
	if n.textSize > maxHeadingText || n == usual && usual.countTexts() > 1 || n.countTexts() > 2 || linkOf(n) != "" {
		return false
	}
	text := n.firstText()
	isMarked := text.closestIn(n.parent, (*node).isHeading) != nil || n.ariaRole() == "separator" ||
		groupClass.MatchString(n.attr("class"))
	if !isMarked && !text.isBoldText() || headingText(n) != toggleSigns.ReplaceAllString(clean(text.text), "") {
		return false
	}
	if usual.countTexts() == 1 { // among plain items, only a few may stand out
		alike := 0
		for _, row := range rows[:min(len(rows), sampleSize)] {
			if row.firstText().isBoldText() {
				alike++
			}
		}
		return (isMarked || !slices.Contains(rows, n)) && text.isBoldText() && 2*alike < min(len(rows), sampleSize)
	}
	isCardText := n.tag == usual.tag && firstClass(n) == firstClass(usual) && usual.holds(func(other *node) bool {
		return other.isShownText() && other.depth == text.depth && other.parent.tag == text.parent.tag &&
			firstClass(other.parent) == firstClass(text.parent) && other.isBoldText() == text.isBoldText()
	})
	return !isCardText && (isMarked || !n.hasControls)
}

var groupClass = vocabulary.Regexp(`(?i)(^|[\s_-])<headingClass>($|\s)`)

// headingOver finds the heading of a list that may be one group of several, and the box that has both. The heading is
// nil if there is none.
func (o *outline) headingOver() (heading, box *node) {
	if len(o.items) == 0 {
		return nil, nil
	}
	from := o.items[0].node
	if o.hasCells() {
		if caption := o.holder.captionOf(); caption != nil {
			return caption, o.holder
		}
		from = o.holder
	}
	for level := 0; level < 4 && from.parent != nil && !from.is("body", "main"); level++ {
		if before := from.textBefore(2); len(before) > 0 {
			return headingAmong(before, from, o.items[0].node != from), from.parent
		}
		from = from.parent
	}
	return nil, nil
}

func (n *node) captionOf() *node {
	for _, child := range n.children {
		if child.tag == "caption" && child.textSize > 0 {
			return child
		}
	}
	return nil
}

// textBefore returns up to so many earlier siblings that have text, nearest first.
func (n *node) textBefore(most int) (found []*node) {
	for _, other := range slices.Backward(n.before()) {
		if other.textSize > 0 && other.tag != "::marker" {
			if found = append(found, other); len(found) == most {
				break
			}
		}
	}
	return found
}

// headingAmong picks the heading of a list from what comes before it, nearest first. A description may be between.
// list is its first row, or a box around all its rows if isWhole.
func headingAmong(before []*node, list *node, isWhole bool) *node {
	for i, n := range before {
		inner := n.find(func(a *node) bool { return a.isHeading() && a.textSize > 0 })
		isToggle := n.tag == "summary" || n.holds(func(a *node) bool { return a.has("aria-expanded") })
		isBare := n.countTexts() <= 2 && (isToggle || n.element == nil && !n.hasControls)
		isAllBeside := len(before) == 1 && isWhole && n.tag != "p" && len(withText(n.parent.boxes())) <= 2
		isLabel := isBare && (n.isBold() || n.is("summary", "dt", "legend") || isAllBeside)
		switch {
		case n.textSize > maxHeadingText && (i > 0 || n.tag != "p"):
			return nil
		case inner != nil && n.countTexts() <= 4 && n.count((*node).isHeading) == 1 && (n == inner || !isLikeRow(n, list)):
			return inner
		case isLabel || groupClass.MatchString(n.attr("class")) && n.countTexts() <= 2 && textOutsideControls(n) != "":
			return n
		case n.tag != "p":
			return nil
		}
	}
	return nil
}
