package view

import "slices"

// joinRuns finds the lists whose cards are in several boxes with nothing between them: a box for each line of tiles,
// for each column, or for each batch that was loaded.
func joinRuns(all []*outline) (lists []*outline) {
	var runs [][]section
	latest := map[string]int{} // the run of each kind
	for _, o := range all {
		if o.hasCells() || len(o.items) == 0 || !o.items[0].node.isCard() {
			continue
		}
		kind := o.pathOfKind()
		at, isKnown := latest[kind]
		if isKnown && o.adjoins(runs[at][len(runs[at])-1].outline) {
			runs[at] = append(runs[at], section{outline: o})
			continue
		}
		latest[kind], runs = len(runs), append(runs, []section{{outline: o}})
	}
	for _, run := range runs {
		hasSeveral := slices.ContainsFunc(run, func(s section) bool { return len(s.items) > 1 })
		if len(run) > 1 && hasSeveral && !run[0].holder.isListed() && !areLinesOfCards(run) && areOfOneBuild(run[0].rows) {
			lists = append(lists, joinGroups(run))
		}
	}
	return lists
}

// isCard is true for an item of a list, or a box with three texts or a title. A box with fewer may be a cell of a row.
func (n *node) isCard() bool {
	texts := n.countTexts()
	return texts > 1 && (n.isListed() || (texts > 2 || n.holds((*node).isHeading)) && !n.wrapsRecords())
}

// areOfOneBuild is true if most rows are cards.
func areOfOneBuild(rows []*node) bool {
	others := slices.DeleteFunc(slices.Clone(rows), (*node).isCard)
	return 3*len(others) < len(rows)
}

// adjoins is true for cards that come after others of their kind, with no other text between them or beside them.
func (o *outline) adjoins(before *outline) bool {
	if o.hasCells() || o.holder.depth != before.holder.depth || o.holder == before.holder ||
		!isLikeRow(o.rows[0], before.rows[0]) {
		return false
	}
	around := commonAncestor(o.holder, before.holder)
	isBox := func(n *node) bool { return n.parent == around }
	box, earlier := o.holder.closest(isBox), before.holder.closest(isBox)
	return box.textSize == o.textSize() && earlier.textSize == before.textSize() &&
		slices.Equal(box.textBefore(1), []*node{earlier})
}
