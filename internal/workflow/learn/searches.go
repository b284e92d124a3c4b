package learn

import (
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
)

// completeSearches has a search for a part of a name, such as "Lar" for "Larch", type the whole name. Another name
// needs another search, and its own text is the one that is sure to find it.
func (l *learner) completeSearches() {
	for i, m := range l.moves {
		if !m.is("type", "set") || !m.harmless() || m.target.Password || m.target.Checkable || m.text("replace") != "" {
			continue
		}
		argument := map[bool]string{true: "text", false: "value"}[m.is("type")]
		query := strings.TrimSpace(m.text(argument))
		result := resultOf(query, l.moves[i+1:])
		if result == nil {
			continue
		}
		joinHighlights(result.target, query)
		if name := l.nameSought(query, result.target); name != "" {
			m.Args[argument] = name
		}
	}
}

// resultOf returns the move that picks what a query has brought up, or nil. Only the sending of the query may come first.
func resultOf(query string, later []*move) *move {
	for _, m := range later[:min(len(later), 3)] {
		if query == "" || m.is("type", "select_option", "navigate") {
			return nil
		}
		hasQuery := func(text string) bool { return strings.Contains(sense.Fold(text), sense.Fold(query)) }
		if m.is("click", "set") && slices.ContainsFunc(textsOf(m.target), hasQuery) {
			return m
		}
		if !m.harmless() {
			return nil
		}
	}
	return nil
}

// textsOf lists what a target and its row say, the parts of a label before the whole.
func textsOf(target *view.Observation) []string {
	texts := append(slices.Clone(target.Phrases), target.Name)
	for _, t := range target.Texts {
		if target.Twins || target.Record {
			texts = append(texts, t.Text)
		}
	}
	return texts
}

// joinHighlights puts a row's text together again, where the page has marked the query in it.
func joinHighlights(target *view.Observation, query string) {
	for _, t := range slices.Clone(target.Texts) {
		if t.Phrase == "" || sense.Fold(t.Text) != sense.Fold(query) {
			continue
		}
		isPart := func(other view.RowText) bool { return other.Phrase == t.Phrase }
		at := slices.IndexFunc(target.Texts, isPart)
		whole := view.RowText{Text: t.Phrase, Rows: 1, Column: t.Column}
		target.Texts = slices.Insert(slices.DeleteFunc(slices.Clone(target.Texts), isPart), at, whole)
	}
}

// nameSought is the value that a query is only a part of, or empty if the query is a value itself.
func (l *learner) nameSought(query string, result *view.Observation) string {
	if l.whole(query, "") != nil {
		return ""
	}
	texts := textsOf(result)
	for _, p := range l.params {
		isShown := slices.ContainsFunc(texts, func(text string) bool { return sense.Holds(text, p.text) })
		if isShown && strings.Contains(sense.Fold(p.text), sense.Fold(query)) {
			return p.text
		}
	}
	if !l.infers() || slices.ContainsFunc(texts, func(text string) bool { return sense.Holds(text, query) }) {
		return ""
	}
	for _, text := range texts { // it was cut off in a word, so it is no value
		name := text
		if l.Request != "" {
			name = sense.CommonPhrase(l.Request, text)
		} else if words := view.AttachedAfter(text); !sense.HasDigit(query) {
			name = words
		}
		if strings.Contains(sense.Fold(name), sense.Fold(query)) {
			return name
		}
	}
	return ""
}
