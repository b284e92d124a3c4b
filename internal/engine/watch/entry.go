package watch

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"errand/internal/page/view"
)

// entry is a row of a table, or a line of text as a row of one cell. Its JSON is a stored format.
type entry struct {
	Cells []string `json:"cells"`
	// Times are those of the cells that have any.
	Times map[int][]view.ExactTime `json:"times,omitempty"`
	// Values are those of the cells for which the page's data has one that is more exact than the text.
	Values map[int]string `json:"values,omitempty"`
	// Since is when it was first seen with these texts, in seconds of Unix time.
	Since int64 `json:"since"`
	// Varied is true if a part of it has differed between two looks.
	Varied bool `json:"varied,omitempty"`

	patterns []pattern // of the cells, worked out on first use
}

func (e *entry) text() string { return strings.Join(e.Cells, " | ") }

// spelling is the same for entries that are the same to the letter.
func (e *entry) spelling() string {
	spelling := strings.Join(e.Cells, "\x00")
	if len(e.Times)+len(e.Values) > 0 {
		spelling += fmt.Sprint(e.Times, e.Values)
	}
	return spelling
}

// exactly is a cell's value, or else its text with the times that it stands for.
func (e *entry) exactly(cell int) string {
	if value, known := e.Values[cell]; known {
		return value
	}
	text := e.Cells[cell]
	for _, t := range e.Times[cell] {
		text += " (" + t.Exact + ")"
	}
	return text
}

// comparer compares the entries of one check.
type comparer struct {
	*reader
	// skipped are the cells that do not count.
	skipped map[int]bool
	// once is true if there is only one look.
	once bool
	// upgrading is true if the old entries are those of version 0.1.0, which kept no exact times.
	upgrading bool
}

func (c *comparer) patternsOf(e *entry) []pattern {
	if e.patterns != nil {
		return e.patterns
	}
	e.patterns = make([]pattern, len(e.Cells))
	for i, text := range e.Cells {
		if !c.skipped[i] {
			e.patterns[i] = c.tokens(text, e.Times[i])
		}
		for j, t := range e.patterns[i] {
			if c.upgrading && t.kind == dated {
				e.patterns[i][j].kind = anyPhrase
			}
		}
	}
	return e.patterns
}

// words lists the words of an entry, but for its times and wildcards.
func (c *comparer) words(e *entry) []string { return c.wordsOutside(e, nil) }

// neededWords are those that an entry must have to fit this one. A cell with a value may fit under another text.
func (c *comparer) neededWords(e *entry) []string { return c.wordsOutside(e, e.Values) }

func (c *comparer) wordsOutside(e *entry, cells map[int]string) (words []string) {
	for cell, p := range c.patternsOf(e) {
		if _, isLeftOut := cells[cell]; isLeftOut {
			continue
		}
		for _, t := range p {
			if t.isWord() {
				words = append(words, t.text)
			}
		}
	}
	return words
}

func (c *comparer) cellFits(old, now *entry, cell int) bool {
	passed := interval{from: time.Unix(old.Since, 0), to: time.Unix(now.Since, 0), once: c.once}
	oldValue, wasKnown := old.Values[cell]
	if value, known := now.Values[cell]; known && wasKnown && !c.skipped[cell] {
		return c.withoutIgnored(value) == c.withoutIgnored(oldValue)
	}
	return c.patternsOf(now)[cell].fits(c.patternsOf(old)[cell], passed)
}

// fits reports whether an entry says the same as an old one, but for noise.
func (c *comparer) fits(old, now *entry) bool {
	for cell := range now.Cells {
		if !c.cellFits(old, now, cell) {
			return false
		}
	}
	return true
}

// widen returns an entry with wildcards wherever another look's differs from it.
func (c *comparer) widen(e, other *entry) *entry {
	wider := *e
	wider.Varied, wider.patterns = true, nil
	for cell, p := range c.patternsOf(e) {
		wider.patterns = append(wider.patterns, p.widen(c.patternsOf(other)[cell]))
	}
	wider.Values = maps.Clone(e.Values)
	maps.DeleteFunc(wider.Values, func(cell int, value string) bool { return other.Values[cell] != value })
	return &wider
}
