package view

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	// MinBudget is the smallest budget that can be kept: a heading, a fold and a little text.
	MinBudget = 100
	// sampleRows is how many rows of a list on screen rank with the controls around it.
	sampleRows = 5
	// widestRef stands for a ref that has not been given out yet, when a line is priced.
	widestRef = "e000000"
)

// Options say what part of a page to show.
type Options struct {
	// Budget is the most tokens, as Tokens counts them. Zero means no limit.
	Budget int
	// Target limits the view to an element. If it is a fold, the view goes on from there.
	Target *Element
	// Depth, if not zero, folds what lies inside that many lists, tables and frames or more.
	Depth int
	// Annotate, if set, returns text to put after each ref.
	Annotate func(*Element) string
}

// View is the page as text. What is on screen is kept first, then what is nearest to it.
// Each part left out is replaced by a line that says so and how to open it.
func (p *Page) View(options Options) string {
	heading := p.Heading()
	lines, rank := p.lines, p.rankByScreen
	if target := options.Target; target != nil {
		lines, rank = p.linesOf(target), rankInOrder
	} else if p.Task != "" {
		rank = p.rankByTask
	}
	if options.Budget > 0 {
		options.Budget = max(options.Budget, MinBudget)
		heading = cutTo(heading, options.Budget/4)
	}
	if p.Note != "" && options.Target == nil {
		heading += "\n" + p.Note
	}
	if options.Budget > 0 {
		options.Budget -= Tokens(heading) + 1
	}
	if len(lines) == 0 {
		return heading + "\n(nothing is shown)"
	}
	return heading + "\n" + p.fit(lines, rank, options)
}

// cutTo cuts text to a number of tokens.
func cutTo(text string, tokens int) string {
	for Tokens(text) > tokens && len(text) > 8 {
		head, _ := splitAt(text, len(text)*3/4)
		text = head + "…"
	}
	return text
}

// Clip cuts any text to a budget in tokens, and says so if it did. Zero means no limit.
func Clip(text string, budget int, advice string) string {
	if budget == 0 || Tokens(text) <= budget {
		return text
	}
	head, _ := splitAt(text, 8*budget)
	head = cutTo(head, budget-Tokens(advice)-16)
	return fmt.Sprintf("%s\n… %d more bytes: %s", head, len(text)-len(head), advice)
}

// Pieces parts a text, between lines where it can, into pieces of at most so many tokens. There is always one.
func Pieces(text string, budget int) []string {
	var pieces []string
	var piece strings.Builder
	spent := 0
	for line := range strings.Lines(text) {
		for line != "" {
			head := line
			for size := min(len(line), 4*budget); len(head) > 8*budget || Tokens(head) > budget; size /= 2 {
				if head, _ = splitAt(line, size); line[len(head):] != "" && line[len(head)] == ' ' {
					head = line[:len(head)+1]
				}
			}
			cost := Tokens(head)
			if spent+cost > budget {
				pieces, spent = append(pieces, strings.TrimSpace(piece.String())), 0
				piece.Reset()
			}
			piece.WriteString(head)
			line, spent = line[len(head):], spent+cost
		}
	}
	return append(pieces, strings.TrimSpace(piece.String()))
}

func (p *Page) linesOf(target *Element) []line {
	if target.node.isField() && target.Role == roleFold && target.part > 0 && target.node.element != nil {
		lines := p.linesOf(target.node.element)
		return lines[min(target.part, len(lines)):]
	}
	if target.node.isField() && target.Role != roleFold {
		lines := []line{{segments: []segment{{node: target.place, element: target}}}}
		text := strings.TrimSpace(target.state(true))
		if target.IsMultiline() {
			text = verbatim(target.text()) // its breaks and indents are needed to edit it
		}
		for rest := range strings.SplitSeq(text, "\n") {
			for first := true; first || rest != ""; first = false {
				var head string
				head, rest = splitAt(rest, maxLine)
				lines = append(lines, line{segments: []segment{{node: target.place, text: head}}, part: len(lines)})
			}
		}
		return lines
	}
	var lines []line
	for i, l := range p.lines {
		if target.Role == roleFold && l.node() == target.node {
			return p.lines[min(i+target.part, len(p.lines)):]
		}
		if target.Role != roleFold && slices.ContainsFunc(l.segments, func(s segment) bool { return target.place.contains(s.node) }) {
			lines = append(lines, l)
		}
	}
	return lines
}

// A ranking lists the indexes of the lines worth showing, the best first.
type ranking func(lines []line, limited bool) []int

func rankInOrder(lines []line, _ bool) []int {
	order := make([]int, len(lines))
	for i := range order {
		order[i] = i
	}
	return order
}

func (p *Page) rankByScreen(lines []line, limited bool) []int {
	if !limited {
		return rankInOrder(lines, limited)
	}
	if p.foreground > 0 {
		return rankInOrder(lines[:p.foreground], limited)
	}
	cost := make([]float32, len(lines))
	run := 0
	for i, l := range lines {
		n := l.node()
		if run++; !l.isRow || n.distance > 0 {
			run = 0
		}
		switch {
		case n.distance > 0 && n.above:
			cost[i] = 1 + 4*n.distance // most likely read already
		case n.distance > 0:
			cost[i] = 1 + n.distance
		case run > sampleRows:
			cost[i] = 0.5 // a long list must not crowd out the pager below it
		}
	}
	order := rankInOrder(lines, limited)
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(cost[a], cost[b]) })
	return order
}

// fit takes lines in their ranking for as long as they, and the folds between them, fit.
func (p *Page) fit(lines []line, rank ranking, options Options) string {
	show := func(ref func(*Element) string) func(*Element) string {
		return func(e *Element) string {
			if options.Annotate != nil {
				return e.label(ref(e)) + options.Annotate(e)
			}
			return e.label(ref(e))
		}
	}
	unissued := widestRef[:min(len(widestRef), len(fmt.Sprint("e", p.refs.counter.last+options.Budget/4)))]
	price := show(func(e *Element) string { return cmp.Or(e.ref, unissued) })
	foldCost := Tokens(foldLine(len(lines), "lines behind the dialog", unissued) + "\n")
	kept := make([]bool, len(lines))
	spent := foldCost
	for taken, i := range rank(lines, options.Budget > 0) {
		if options.Depth > 0 && nesting(lines[i].node(), options.Target) >= options.Depth {
			continue
		}
		if options.Budget > 0 {
			folds := -1 // taking a line splits a fold, shortens one or removes one
			for _, neighbour := range []int{i - 1, i + 1} {
				if neighbour >= 0 && neighbour < len(lines) && !kept[neighbour] {
					folds++
				}
			}
			spent += Tokens(lines[i].format(price)+"\n") + folds*foldCost
			if spent > options.Budget && taken > 0 {
				break
			}
		}
		kept[i] = true
	}

	var out []string
	issue := show(func(e *Element) string { return p.refs.issue(p, e) })
	for i := 0; i < len(lines); {
		if kept[i] {
			text := lines[i].format(issue)
			if options.Budget > 0 { // the first line is taken whatever its size
				text = cutTo(text, options.Budget-min(2, len(lines)-1)*foldCost)
			}
			out = append(out, text)
			i++
			continue
		}
		size := slices.Index(kept[i:], true)
		if size < 0 {
			size = len(lines) - i
		}
		out = append(out, p.fold(lines[i:i+size]))
		i += size
	}
	return strings.Join(out, "\n")
}

// nesting counts the lists, tables and frames around a node, within the target if there is one.
func nesting(n *node, target *Element) (depth int) {
	for n = n.parent; n != nil && (target == nil || n != target.place); n = n.parent {
		if n.is("ul", "ol", "dl", "table", "iframe", "frame") {
			depth++
		}
	}
	return depth
}

func (p *Page) fold(hidden []line) string {
	what := "more rows"
	if slices.ContainsFunc(hidden, func(l line) bool { return !l.isRow }) {
		what = "more lines"
	}
	if p.foreground > 0 && p.foreground < len(p.lines) && &hidden[0] == &p.lines[p.foreground] {
		what = "lines behind the dialog"
	}
	return foldLine(len(hidden), what, p.refs.issue(p, p.foldAt(hidden[0].node(), hidden[0].part)))
}

func foldLine(count int, what, ref string) string {
	return fmt.Sprintf("… %d %s: browser_snapshot target=%s", count, what, ref)
}
