package view

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// maxCardLines is the most lines of a card that come with a match inside it.
const maxCardLines = 8

// maxPhrase is how many characters of a phrase are compared. A pattern cannot be of any size.
const maxPhrase = 100_000

// Phrase matches text whatever its case and spacing.
func Phrase(text string) *regexp.Regexp {
	characters := []rune(text) // a byte that is not UTF-8 becomes what a pattern reads it as
	words := strings.Fields(string(characters[:min(len(characters), maxPhrase)]))
	for i := range words {
		words[i] = regexp.QuoteMeta(words[i])
	}
	return regexp.MustCompile(`(?i)` + strings.Join(words, `[\s\v\x{85}\pZ]+`))
}

// Find returns each match with its row, and how many there are. A matching text that is no
// control gets a ref too, so that anything a person can read can be pointed at. It shows at
// most limit matches within the budget; zero means no limit for either.
func (p *Page) Find(pattern *regexp.Regexp, limit, budget int) (string, int) {
	var out []string
	matches, shown, spent, next := 0, 0, 0, 0
	for i := range p.lines {
		if !p.lines[i].matches(pattern) {
			continue
		}
		if matches++; i < next {
			shown++
			continue
		}
		if limit > 0 && shown >= limit || budget > 0 && spent > budget {
			continue
		}
		from, to := p.rowAround(i)
		var block []string
		for _, l := range p.lines[max(from, next):to] {
			block = append(block, p.withRefs(l, pattern).format(p.Name))
		}
		text := strings.Join(block, "\n")
		if spent += Tokens(text) + 1; budget > 0 && spent > budget-findNoteCost {
			if spent = budget + 1; shown > 0 {
				continue
			}
			text = cutTo(text, budget-findNoteCost)
		}
		out, next = append(out, text), to
		shown++
	}
	if matches > shown {
		out = append(out, fmt.Sprintf("… %d more matches: search for a longer text", matches-shown))
	}
	return strings.Join(out, "\n"), matches
}

// findNoteCost is kept back for the lines that count the matches.
const findNoteCost = 30

func (l *line) matches(pattern *regexp.Regexp) bool {
	return pattern.MatchString(l.format((*Element).Name)) || slices.ContainsFunc(l.segments, func(s segment) bool {
		e := s.element
		return e != nil && (e.node.isField() && pattern.MatchString(e.state(true)) || e.Role != roleLink && pattern.MatchString(e.String()))
	})
}

// rowAround returns the lines of the card that line i is in. A heading comes with the line after it.
func (p *Page) rowAround(i int) (from, to int) {
	from, to = i, i+1
	if p.lines[i].isRow {
		return from, to
	}
	card := p.lines[i].node().closest(func(n *node) bool { return n.isRow() && n.hasControls })
	if card == nil || card.textSize > 2*maxRowText {
		if p.lines[i].segments[0].lead == "# " {
			to = min(to+1, len(p.lines))
		}
		return from, to
	}
	for from > 0 && i-from < maxCardLines/2 && card.contains(p.lines[from-1].node()) {
		from--
	}
	for to < len(p.lines) && to-from < maxCardLines && card.contains(p.lines[to].node()) {
		to++
	}
	return from, to
}

// withRefs returns a copy of the line in which short matching texts are elements.
func (p *Page) withRefs(l line, pattern *regexp.Regexp) *line {
	l.segments = slices.Clone(l.segments)
	for i, s := range l.segments {
		if s.element == nil && s.node.isText() && len(s.text) <= maxLeafText && s.text == clean(s.node.text) && pattern.MatchString(s.text) {
			l.segments[i].element, l.segments[i].text = p.asText(s.node), ""
		}
	}
	return &l
}
