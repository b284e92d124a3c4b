package view

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

const (
	// maxRelevant is how many lines are singled out for a task, and relevantTokens bounds each.
	maxRelevant    = 2
	relevantTokens = 60
	// minLinesToRank is the size of page from which a reader is helped by that.
	minLinesToRank = 12
)

var (
	taskWord   = regexp.MustCompile(`\p{Han}+|[\p{L}\p{N}]{3,}`)
	smallWords = strings.Fields(`the and for are was were has have had not now you your this that these those with from into about what when
		where which who whom why how much many does did should could would will can please tell there their them then than its all any`)
)

// keywords are a task's words that may say something about a page. Chinese has no spaces, so
// there each two characters count as one.
func keywords(task string) (words []string) {
	for _, word := range taskWord.FindAllString(strings.ToLower(task), -1) {
		if runes := []rune(word); runes[0] >= 0x3400 && runes[0] <= 0x9fff {
			for i := 1; i < len(runes); i++ {
				words = append(words, string(runes[i-1:i+1]))
			}
		} else if !slices.Contains(smallWords, word) {
			words = append(words, word)
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// Pointers is a note for a small model, which loses its way in a long view: the lines that have
// the most of the task's words, folded ones too, or else that the site can be searched.
func (p *Page) Pointers(task string) string {
	words := keywords(task)
	if len(p.lines) < minLinesToRank || len(words) == 0 {
		return ""
	}
	scores, order := make([]int, len(p.lines)), rankInOrder(p.lines, false)
	for i := range p.lines {
		text := strings.ToLower(p.lines[i].format((*Element).Name))
		for _, word := range words {
			if strings.Contains(text, word) {
				scores[i]++
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var best []string
	for _, i := range order[:maxRelevant] {
		if scores[i] >= min(2, len(words)) && scores[i] == scores[order[0]] {
			best = append(best, cutTo(p.lines[i].format(p.Name), relevantTokens))
		}
	}
	if best != nil {
		return "Closest to the task:\n" + strings.Join(best, "\n")
	}
	for _, e := range p.Controls(false) {
		if e.IsEditable() && e.Value() == "" && (e.Role == "searchbox" || searchName.MatchString(e.Name())) {
			return "Little on this page matches the task. The site can be searched: " + p.Name(e)
		}
	}
	return ""
}

var searchName = regexp.MustCompile(`(?i)search|搜索|查找`)
