package view

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxGone is how many lines that have gone are quoted. The rest are counted.
	maxGone = 4
	// goneWidth bounds each of them, in characters: they were shown in full before.
	goneWidth = 70
)

// Changes says how the page differs from an earlier one, within a budget as for View.
// It is empty if nothing changed, and the whole view if that says it better.
func (p *Page) Changes(before *Page, budget int) string {
	if news := p.newLinesSince(before); news != "" {
		if budget > 0 {
			news = cutTo(news, budget/4)
			budget -= Tokens(news) + 1
		}
		return p.View(Options{Budget: budget}) + "\n" + news
	}
	if !p.SameDocument(before) || p.foreground != before.foreground && before.foreground > 0 {
		return p.View(Options{Budget: budget})
	}
	added, gone := compare(before.lines, p.lines)
	if len(added) > maxGone && len(added) > len(p.lines)*2/3 {
		return p.View(Options{Budget: budget})
	}
	var out []string
	if p.Heading() != before.Heading() {
		out = append(out, p.Heading())
	}
	if p.Note != before.Note && p.Note != "" {
		out = append(out, p.Note)
	}
	for _, l := range gone[:min(len(gone), maxGone)] {
		out = append(out, "- "+shorten(l.format((*Element).withoutRef), goneWidth))
	}
	if more := len(gone) - maxGone; more > 0 {
		out = append(out, fmt.Sprintf("- … and %d more lines", more))
	}
	if budget > 0 {
		budget = max(budget, MinBudget)
		if cost := Tokens(strings.Join(out, "\n")); cost > budget || cost > budget/3 && len(added) > 0 {
			out = []string{fmt.Sprintf("- %d lines", len(gone))}
		}
		budget -= Tokens(strings.Join(out, "\n")) + 1
	}
	if len(added) > 0 {
		for i := range added {
			added[i].segments = slices.Clone(added[i].segments)
			added[i].segments[0].lead = "+ " + added[i].segments[0].lead
		}
		out = append(out, p.fit(added, rankInOrder, Options{Budget: budget}))
	}
	return strings.Join(out, "\n")
}

// newLinesSince names the few lines by which a page that was loaded afresh differs from the one
// before: the outcome of a form, which a reader would otherwise have to search for.
func (p *Page) newLinesSince(before *Page) string {
	if before == nil || p.SameDocument(before) || p.Title != before.Title {
		return ""
	}
	plain := func(l line) string {
		l.segments = slices.Clone(l.segments)
		for i, s := range l.segments {
			if s.element != nil {
				l.segments[i].text = "" // a form comes back empty
			}
		}
		return l.format((*Element).withoutRef)
	}
	old := map[string]int{}
	for _, l := range before.lines {
		old[plain(l)]++
	}
	var added []string
	for _, l := range p.lines {
		text := plain(l)
		if old[text]--; old[text] < 0 {
			if added = append(added, shorten(text, 2*goneWidth)); len(added) > min(maxGone, len(p.lines)/2) {
				return ""
			}
		}
	}
	if len(added) == 0 {
		return ""
	}
	return "New on the page: " + strings.Join(added, "; ")
}

// compare returns the lines that are new or have moved, and those that are gone. A line
// whose place was taken by a new version of itself is not listed as gone.
func compare(before, after []line) (added, gone []line) {
	places := map[string][]int{}
	for i := range before {
		key := before[i].key()
		places[key] = append(places[key], i)
	}
	kept := make([]bool, len(before))
	rewritten := map[NodeID]bool{}
	furthest := -1
	for _, l := range after {
		key := l.key()
		moved := true
		if queue := places[key]; len(queue) > 0 && !l.isRenewed() {
			kept[queue[0]], places[key] = true, queue[1:]
			moved = l.isRow && queue[0] < furthest
			if l.isRow {
				furthest = max(furthest, queue[0])
			}
		}
		if moved {
			added = append(added, l)
			rewritten[l.holder()] = true
		}
	}
	for i, l := range before {
		if !kept[i] && !rewritten[l.holder()] {
			gone = append(gone, l)
		}
	}
	return added, gone
}

// key is equal for lines that read the same and whose controls are the same nodes.
func (l *line) key() string {
	return l.format(func(e *Element) string { return e.Name() + "\x00" + strconv.Itoa(int(e.node.backend)) })
}

// holder is the element that a line begins in. Scripts replace its text, but seldom itself.
func (l *line) holder() NodeID {
	if n := l.node(); n.isText() {
		return n.parent.id()
	}
	return l.node().id()
}

func (l *line) isRenewed() bool {
	return slices.ContainsFunc(l.segments, func(s segment) bool { return s.element != nil && s.element.renewed && s.element.ref == "" })
}

// Lines are the page's lines as plain text, with no refs and no states.
func (p *Page) Lines() []string {
	if p.plain == nil {
		p.plain = plainLines(p.lines)
	}
	return p.plain
}

func plainLines(lines []line) []string {
	plain := make([]string, len(lines))
	for i, l := range lines {
		var text strings.Builder
		for _, s := range l.segments {
			if text.WriteString(s.lead); s.element != nil {
				text.WriteString(s.element.Name())
			} else {
				text.WriteString(s.text)
			}
		}
		plain[i] = strings.TrimPrefix(text.String(), "# ")
	}
	return plain
}

// Differs reports whether anything that a view shows is not as it was on an earlier page.
func (p *Page) Differs(before *Page) bool {
	return !p.SameDocument(before) || p.URL != before.URL || !slices.EqualFunc(p.lines, before.lines, func(a, b line) bool { return a.key() == b.key() })
}

// Remarks lists the short messages that were not on an earlier page: those that the page marks as
// such, or else its few new lines that are no rows and have no controls.
func (p *Page) Remarks(before *Page) []string {
	old := map[string]bool{}
	for _, text := range before.Lines() {
		old[text] = true
	}
	var marked, plain []string
	for i, text := range p.Lines() {
		l := p.lines[i]
		if old[text] || len(text) > maxLeafText || l.heads {
			continue
		}
		if l.node().closest((*node).isStatus) != nil {
			marked = append(marked, text)
		} else if !l.isRow && !slices.ContainsFunc(l.segments, func(s segment) bool { return s.element != nil }) {
			plain = append(plain, text)
		}
	}
	if marked == nil && len(plain) <= 3 {
		return plain
	}
	return marked
}

func (n *node) isStatus() bool {
	return n.ariaRole() == "status" || n.ariaRole() == "alert" || n.tag == "output" || n.has("aria-live") && n.textSize <= maxLeafText
}
