package view

import (
	"regexp"
	"strings"
)

var (
	loadingText = vocabulary.Regexp(`(?i)^<loading>[^.]{0,20}(\.\.\.|…)?$`)
	// waitClass matches what programs call a sign to wait. They use English whatever the page's language.
	waitClass = regexp.MustCompile(`(?i)(^|[\s_-])(spinner|loader|skeleton|shimmer)($|[\s_-])`)
)

// maxLoadingText is the most bytes of a text that only says to wait.
const maxLoadingText = 40

// saysLoading is true for a node on the screen that says that more is on its way.
func (n *node) saysLoading() bool {
	switch {
	case !n.live || n.distance != 0:
		return false
	case n.isText():
		return n.textSize < maxLoadingText && loadingText.MatchString(strings.TrimSpace(n.text))
	}
	return n.attr("aria-busy") == "true"
}

// showsLoading also counts a bar that gives no measure, and a picture of waiting.
func (n *node) showsLoading() bool {
	if n.isText() || !n.visible || n.distance != 0 || !n.hasSize() {
		return n.saysLoading()
	}
	isBar := n.tag == "progress" && !n.has("value") || n.attr("role") == "progressbar" && !n.has("aria-valuenow")
	isEmptyBar := isBar && n.attr("aria-hidden") != "true" && n.attr("style") == ""
	isPicture := n.textSize == 0 && !n.hasControls && waitClass.MatchString(n.attr("class"))
	return isEmptyBar || isPicture || n.saysLoading()
}

// IsLoading reports whether the page says that more is on its way.
func (p *Page) IsLoading() bool { return p.root.holds((*node).saysLoading) }

// AwaitsContent is IsLoading for a page that is to be read: any sign to wait counts, unless it is a value in a record.
func (p *Page) AwaitsContent() bool {
	return p.root.holds(func(n *node) bool { return n.showsLoading() && !n.isValueOfRecord() })
}

// isValueOfRecord is true in a row that has other things to say, such as a lorry whose state is "Loading".
func (n *node) isValueOfRecord() bool {
	row := n.closest((*node).isRow)
	return row != nil && row.textSize <= maxRowText && row.holds(func(text *node) bool {
		return text.isShownText() && !n.contains(text) && !text.saysLoading()
	})
}

// AwaitsRows is AwaitsContent for the part of the page that is above, in or under the list.
func (l *List) AwaitsRows() bool {
	return l.surroundings().holds(func(n *node) bool {
		return n.showsLoading() && l.sharesColumnWith(n) && !n.isValueOfRecord()
	})
}

// surroundings is the page's main part if the list is in that, and else its whole document.
func (l *List) surroundings() *node {
	return l.holder.closest(func(n *node) bool {
		return n.is("main", "#document") || n.ariaRole() == "main" || n.isDialog()
	})
}

// sharesColumnWith is false for a node in a bar or a panel beside the list.
func (l *List) sharesColumnWith(n *node) bool {
	common := commonAncestor(n, l.holder)
	if common == n || common == l.holder {
		return true
	}
	branch := n.closest(func(a *node) bool { return a.parent == common })
	own := l.holder.closest(func(a *node) bool { return a.parent == common })
	standsBeside := branch.box.X >= own.box.right() || branch.box.right() <= own.box.X
	overlapsInHeight := branch.box.Y < own.box.bottom() && branch.box.bottom() > own.box.Y
	isAside := n.closest(func(a *node) bool { return a == common || a.tag == "aside" }) != common
	return !isAside && (!standsBeside || !overlapsInHeight)
}
