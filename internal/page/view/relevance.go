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

// Pointers is a note for a small model, which loses its way in a long view: where the page hides what the task
// names, or the lines that have the most of its words, folded ones too, or else that the site can be searched.
func (p *Page) Pointers(task string) string {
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

// Lacks returns the name that a task says to find, if the page neither shows it nor can be searched.
func (p *Page) Lacks(task string) string {
	sought := sense.Sought(task)
	if slices.ContainsFunc(p.Controls(false), (*Element).IsSearch) || slices.ContainsFunc(p.Lines(), func(line string) bool { return !repeats(line, task) && sense.Holds(line, sought) }) {
		return ""
	}
	return sought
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
