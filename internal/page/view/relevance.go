package view

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

const (
	// maxRelevant is how many lines are singled out for a task, and relevantTokens bounds each.
	maxRelevant    = 2
	relevantTokens = 60
	// minLinesToRank is the size of page from which a reader is helped by that.
	minLinesToRank = 12
	// longList is the number of rows from which a list is cut down to those that bear on a task, and to its first keptRows.
	longList = 12
	keptRows = 2
	// following is how many lines after one that bears on a task are taken to go on about it.
	following = 3
)

// relevance scores each line by the words of a task that it has. A word that is everywhere counts for little.
func (p *Page) relevance(task string) (scores []float64, hits []int) {
	scores, hits = make([]float64, len(p.lines)), make([]int, len(p.lines))
	texts := make([]string, len(p.lines))
	for i, text := range p.Lines() {
		if !repeats(text, task) {
			texts[i] = strings.ToLower(text)
		}
	}
	for _, word := range sense.Keywords(task) {
		var holders []int
		for i, text := range texts {
			if strings.Contains(text, word) {
				holders = append(holders, i)
			}
		}
		for _, i := range holders {
			scores[i] += 1 / math.Sqrt(float64(len(holders)))
			hits[i]++
		}
	}
	return scores, hits
}

// rankByTask puts first the lines that bear on the page's Task, and leaves out what a reader with
// that task can do without: the other rows of a long list.
func (p *Page) rankByTask(lines []line, limited bool) []int {
	order := p.rankByScreen(lines, limited)
	if !limited || p.foreground > 0 {
		return order
	}
	scores, hits := p.relevance(p.Task)
	worth, needless := slices.Clone(scores), make([]bool, len(lines))
	for i := 0; i < len(lines); i++ {
		size := slices.IndexFunc(lines[i:], func(l line) bool { return !l.isRow })
		if size < 0 {
			size = len(lines) - i
		}
		if size >= longList {
			most := slices.Max(hits[i : i+size])
			for j := i + keptRows; j < i+size; j++ {
				needless[j] = hits[j] < most
			}
		}
		for j := i + 1; size == 0 && j < min(len(lines), i+1+following); j++ {
			worth[j] = max(worth[j], scores[i]/2)
		}
		i += max(0, size-1)
	}
	order = slices.DeleteFunc(order, func(i int) bool { return needless[i] })
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(worth[b], worth[a]) })
	return order
}

// TaskHint is a hint for a small model, which gets lost in a long view: where the page hides what the task
// names, or the lines that have the most of its words, folded ones too, or else that the site can be searched.
func (p *Page) TaskHint(task string) string {
	if thing, opener := p.Hidden(task); opener != nil {
		return quote(thing) + " is hidden inside " + p.Name(opener) + ": open that first."
	}
	words := sense.Keywords(task)
	if len(p.lines) < minLinesToRank || len(words) == 0 {
		return ""
	}
	scores, hits := p.relevance(task)
	order := rankInOrder(p.lines, false)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Or(hits[b]-hits[a], cmp.Compare(scores[b], scores[a])) })
	if tied := order[maxRelevant]; hits[tied] > 1 && scores[tied] == scores[order[0]] {
		return "" // to name some would hide the rest
	}
	var best []string
	for _, i := range order[:maxRelevant] {
		if hits[i] >= min(2, len(words)) && hits[i] == hits[order[0]] {
			best = append(best, cutTo(p.lines[i].format(p.Name), relevantTokens))
		}
	}
	if best != nil {
		return "Closest to the task:\n" + strings.Join(best, "\n")
	}
	for _, e := range p.Controls(false) {
		if e.IsSearch() && e.Value() == "" {
			return "Little on this page matches the task. The site can be searched: " + p.Name(e)
		}
	}
	return ""
}

// Mentions reports whether a line has a name, other than one that only repeats the task.
func (p *Page) Mentions(name, task string) bool {
	return slices.ContainsFunc(p.Lines(), func(line string) bool { return !repeats(line, task) && sense.Holds(line, name) })
}

// repeats is true for a line that is the task itself, which tells nothing new.
func repeats(line, task string) bool {
	return strings.EqualFold(strings.TrimSpace(line), strings.TrimSpace(task))
}

var searchName = vocabulary.Regexp(`(?i)<search>`)

// IsSearch is true for a field that takes words to look for.
func (e *Element) IsSearch() bool {
	return e.IsEditable() && (e.Role == "searchbox" || searchName.MatchString(e.Name()))
}

// Hidden returns something that a task names and that a closed section, tab or menu holds, with the control
// that opens that. Hidden text is otherwise never shown, but these words are already in the task.
func (p *Page) Hidden(task string) (thing string, control *Element) {
	quoted, keywords, best := sense.Quoted(task), sense.Keywords(task), -1
	for n := range p.root.all() {
		if !n.isText() || n.live || len(n.text) > maxLeafText || n.parent.is("script", "style", "option", "title", "textarea") {
			continue
		}
		name := clean(n.text)
		if i := slices.IndexFunc(quoted, func(part string) bool { return strings.HasPrefix(name+" ", part+" ") }); i >= 0 {
			name = quoted[i]
		} else if len(quoted) > 0 || len(name) < 2 || !strings.Contains(task, name) || !sense.IsName(name) || !sense.Holds(task, name) {
			continue
		}
		opener := openerOf(n)
		if opener == nil || slices.ContainsFunc(p.Controls(true), func(e *Element) bool { return strings.HasPrefix(e.Name()+" ", name+" ") }) {
			continue
		}
		row := strings.ToLower(strings.Join(p.textsOfRow(opener), " ")) // each row may have such a menu
		if fit := len(slices.DeleteFunc(slices.Clone(keywords), func(word string) bool { return !strings.Contains(row, word) })); fit > best {
			best, thing, control = fit, name, opener
		}
	}
	return thing, control
}

// Discloses is true for a control that says that it shows or hides something.
func (e *Element) Discloses() bool {
	return slices.ContainsFunc([]*node{e.node, cmp.Or(e.wrapper, e.node)}, func(n *node) bool {
		return n.tag == "summary" || n.has("aria-expanded") || n.has("aria-controls") || n.has("aria-haspopup") || n.ariaRole() == "tab"
	})
}

// openerOf is the control that shows a hidden node: the one that is tied to the hidden part around it,
// or else the one just before that part.
func openerOf(n *node) *Element {
	part := n.closest(func(a *node) bool { return a.parent == nil || a.parent.live })
	if part.parent == nil || part.isText() {
		return nil
	}
	if id := part.attr("id"); id != "" {
		for i := range part.doc.nodes {
			if other := &part.doc.nodes[i]; other.live && (other.attr("aria-controls") == id || other.attr("href") == "#"+id) {
				return lastControl(other)
			}
		}
	}
	for _, before := range slices.Backward(part.before()) {
		if before.live && (before.element != nil || before.hasControls || before.textSize > 0) {
			if before.textSize > maxHint {
				return nil
			}
			if opener := lastControl(before); opener != nil {
				return opener
			}
			return part.parent.element
		}
	}
	return nil
}

func lastControl(n *node) (last *Element) {
	for inner := range n.all() {
		if inner.element != nil && !inner.isField() && (last == nil || inner.textSize > 0) {
			last = inner.element
		}
	}
	return last
}
