package watch

import "slices"

// pattern is a text as several looks agree on it. Wildcards stand where they differ.
type pattern []token

// fits reports whether an earlier text says the same, but for the wildcards and for the time that has passed.
func (p pattern) fits(old []token, passed interval) bool {
	reached := []int{0} // the places in old up to which the pattern so far fits, in rising order
	for _, t := range p {
		var next []int
		for _, at := range reached {
			least, most := t.takes(old[at:], passed)
			for end := at + least; end <= at+most; end++ {
				if len(next) == 0 || end > next[len(next)-1] {
					next = append(next, end)
				}
			}
		}
		if reached = next; reached == nil {
			return false
		}
	}
	return reached[len(reached)-1] == len(old)
}

// takes says how many tokens at the start of a text this one can stand for. If none will do, most is below least.
func (t token) takes(text []token, passed interval) (least, most int) {
	switch {
	case t.kind == anyPhrase:
		if end := slices.IndexFunc(text, isCellEdge); end >= 0 && t.text != cellEdge {
			return 0, end
		}
		return 0, len(text)
	case len(text) == 0:
		return 1, 0
	case t.kind == anyWord && !isCellEdge(text[0]):
		return 1, unitLength(text)
	case passed.explains(text[0], t):
		return 1, 1
	}
	return 1, 0
}

// cellEdge parts the cells of a line. A wildcard reaches across one only if what it stands for did.
const cellEdge = "|"

func isCellEdge(t token) bool { return t.text == cellEdge }

// unitLength counts the tokens of the word or the identifier at the start of a text, such as "k3-Xq_9".
func unitLength(text []token) (length int) {
	for length = 1; length < len(text) && text[0].isCode() && text[length].isCode() && text[length].glued; {
		length++
	}
	return length
}

func countUnits(text []token) (count int) {
	for ; len(text) > 0; count++ {
		text = text[unitLength(text):]
	}
	return count
}

// widen returns the pattern that fits another look's text as well.
func (p pattern) widen(other []token) (wider pattern) {
	from, otherFrom := 0, 0
	common := commonTokens(p, other)
	for i, at := range common {
		t := p[at[0]]
		afterGap := at != [2]int{from, otherFrom}
		following := [2]int{len(p), len(other)}
		if i+1 < len(common) {
			following = common[i+1]
		}
		beforeGap := following != [2]int{at[0] + 1, at[1] + 1}
		if t.isCode() && !t.isWord() && (afterGap && t.glued || beforeGap && at[0]+1 < len(p) && p[at[0]+1].glued) {
			continue // two random identifiers may have a dash in common
		}
		wider = append(append(wider, wildcards(p[from:at[0]], other[otherFrom:at[1]])...), t)
		from, otherFrom = at[0]+1, at[1]+1
	}
	return append(wider, wildcards(p[from:], other[otherFrom:])...)
}

// wildcards stand for either of two texts: word for word if they have as many, so that they hide no word beside them.
func wildcards(a, b []token) pattern {
	both := slices.Concat(a, b)
	if slices.ContainsFunc(both, isCellEdge) {
		return pattern{{kind: anyPhrase, text: cellEdge}}
	}
	if countUnits(a) != countUnits(b) || slices.ContainsFunc(both, func(t token) bool { return t.kind == anyPhrase }) {
		return pattern{{kind: anyPhrase}}
	}
	return slices.Repeat(pattern{{kind: anyWord}}, countUnits(a))
}

// maxAlignment bounds the table of commonTokens. Beyond it, only the tokens at both ends are found to be common.
const maxAlignment = 4 << 20

// commonTokens gives the places in both texts of their longest common subsequence.
func commonTokens(a, b []token) (common [][2]int) {
	same := func(i, j int) bool {
		x, y := a[i], b[j]
		return !x.isWildcard() && x.kind == y.kind && (x.kind == age || x.time.Exact == y.time.Exact && (x.kind == dated || x.text == y.text))
	}
	head, tail := 0, 0
	for ; head < min(len(a), len(b)) && same(head, head); head++ {
		common = append(common, [2]int{head, head})
	}
	for head+tail < min(len(a), len(b)) && same(len(a)-1-tail, len(b)-1-tail) {
		tail++
	}
	if rows, columns := len(a)-head-tail, len(b)-head-tail; rows*columns <= maxAlignment {
		for _, at := range align(rows, columns, func(i, j int) bool { return same(head+i, head+j) }) {
			common = append(common, [2]int{head + at[0], head + at[1]})
		}
	}
	for ; tail > 0; tail-- {
		common = append(common, [2]int{len(a) - tail, len(b) - tail})
	}
	return common
}

func align(rows, columns int, same func(i, j int) bool) (common [][2]int) {
	longest := make([][]int32, rows+1) // of what follows each pair of places
	longest[rows] = make([]int32, columns+1)
	for i := rows - 1; i >= 0; i-- {
		longest[i] = make([]int32, columns+1)
		for j := columns - 1; j >= 0; j-- {
			longest[i][j] = max(longest[i+1][j], longest[i][j+1])
			if same(i, j) {
				longest[i][j] = longest[i+1][j+1] + 1
			}
		}
	}
	for i, j := 0, 0; i < rows && j < columns; {
		switch {
		case same(i, j):
			common = append(common, [2]int{i, j})
			i, j = i+1, j+1
		case longest[i+1][j] >= longest[i][j+1]:
			i++
		default:
			j++
		}
	}
	return common
}
