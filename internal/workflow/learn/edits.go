package learn

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"errand/internal/page/trace"
)

// keptWords is how many words of a field's text must stay, for typing to count as an edit of that text.
const keptWords = 4

// narrowEdits makes a step that typed a field's text again with one change do only that change. Another record has
// another text, which the lesson's must not take the place of.
func (l *learner) narrowEdits() {
	for _, m := range l.moves {
		before, after := m.heldBefore(), m.text("text")
		if before == "" || m.templated || m.text("replace")+m.text("at") != "" || l.whole(after, "") != nil || l.secretIn(after) != "" {
			continue
		}
		switch {
		case strings.HasPrefix(after, before) && l.isAddition(before, after[len(before):]):
			m.Args["text"], m.Args["at"] = after[len(before):], "end"
		case strings.HasSuffix(after, before) && l.isAddition(before, strings.TrimSuffix(after, before)):
			m.Args["text"], m.Args["at"] = strings.TrimSuffix(after, before), "start"
		default:
			if old, changed, isEdit := changedPart(before, after); isEdit {
				m.Args["replace"], m.Args["text"] = old, changed
			}
		}
	}
}

// heldBefore is the text that a move has typed over, or empty.
func (m *move) heldBefore() string {
	if !m.is("type") || m.Trace.Changes == nil {
		return ""
	}
	at := slices.IndexFunc(m.Trace.Changes.Uses, func(use trace.Use) bool { return use.Kind == trace.Fill && use.Text })
	if at < 0 {
		return ""
	}
	return strings.TrimRightFunc(m.Trace.Changes.Uses[at].Before, unicode.IsSpace)
}

// isAddition is true if a text that was put beside another is a line or a parameter, or if that other is long.
func (l *learner) isAddition(kept, added string) bool {
	bare := strings.TrimFunc(added, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;，；、", r) })
	return bare != "" && (strings.Contains(added, "\n") || bare != added && l.whole(bare, "") != nil || len(piecesOf(kept)) >= keptWords)
}

// changedPart returns the words of before that after has others for. The old ones stand only once in before.
func changedPart(before, after string) (old, changed string, isEdit bool) {
	was, is := piecesOf(before), piecesOf(after)
	head, tail := 0, 0
	for head < min(len(was), len(is)) && was[head] == is[head] {
		head++
	}
	for head+tail < min(len(was), len(is)) && was[len(was)-1-tail] == is[len(is)-1-tail] {
		tail++
	}
	if before == after || head+tail < keptWords || 2*(head+tail) < len(was) {
		return "", "", false
	}
	for {
		old, changed = strings.Join(was[head:len(was)-tail], ""), strings.Join(is[head:len(is)-tail], "")
		if strings.TrimSpace(old) != "" && strings.Count(before, old) == 1 {
			break
		}
		if head > 0 {
			head--
		} else {
			tail--
		}
	}
	if space := old[len(strings.TrimRightFunc(old, unicode.IsSpace)):]; strings.HasSuffix(changed, space) && strings.Count(before, strings.TrimSuffix(old, space)) == 1 {
		old, changed = strings.TrimSuffix(old, space), strings.TrimSuffix(changed, space)
	}
	return old, changed, true
}

// A piece is a Chinese character or a word, with the space after it.
var piece = regexp.MustCompile(`(?:\p{Han}|[^\s\p{Han}]+)\s*|\s+`)

func piecesOf(text string) []string { return piece.FindAllString(text, -1) }
