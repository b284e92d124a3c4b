package view

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// Standing is what a page says of where the rows on the screen stand in their list. What it does not say is zero.
type Standing struct {
	// From and To number the first row and the last.
	From, To int
	Rows     Claim
	// Page is the number of the one that is shown.
	Page  int
	Pages Claim
}

// Claim is a number that a page gives, with its words for it.
type Claim struct {
	Count int
	Words string
	// Sure is false if the number may be an estimate, or count something else.
	Sure bool
}

// Stronger returns the claim to go by. Of two that are alike, that is the first.
func (c Claim) Stronger(other Claim) Claim {
	if c.Count == 0 || other.Sure && !c.Sure {
		return other
	}
	return c
}

// maxStatement is the most bytes in the words around such numbers.
const maxStatement = 120

var (
	wholeNumber = regexp.MustCompile(`\d{1,3}(?:[,.' ]\d{3})+\b|\d+`)
	// notACount finds dates, times, decimals, shares and amounts.
	notACount = regexp.MustCompile(`\d+[-/.年]\d\d?[-/.月]\d+日?|\d+:\d\d(:\d\d)?|[\d,.]*\d[.,]\d\d?\b|[\d,.]+ ?[%€元]|[$€£¥￥#] ?[\d,.]+`)
	rangeDash = vocabulary.Regexp(`(?i)^([-–—~～]|\.\.|<through>)$`)
	ofWord    = vocabulary.Regexp(`(?i)(^|\PL)<outOf>(\PL|$)|/`)
	pageWord  = vocabulary.Regexp(`(?i)<pageWord>`)
	estimate  = vocabulary.Regexp(`(?i)<estimate>|[~≈]\s?\d[\d,. ]*\D*$`)
	// bareTotal has no words but those for rows and for all of them.
	bareTotal   = vocabulary.Regexp(`(?i)^[\s\pP]*((<totalWord>|<rowWord>)[\s\pP]*)*$`)
	totalWord   = vocabulary.Regexp(`(?i)<totalWord>`)
	wordsOfName = regexp.MustCompile(`\pL{3,}|\p{Han}{2}`)
	rowWord     = vocabulary.Regexp(`(?i)<rowWord>`)
)

// phrase is a text taken apart at its numbers: words[i] stands before numbers[i], and the last words after them all.
type phrase struct {
	text    string
	numbers []int
	words   []string
}

func parsePhrase(text string) phrase {
	p := phrase{text: text}
	counts := notACount.ReplaceAllString(text, " § ")
	for _, digits := range wholeNumber.FindAllString(counts, -1) {
		number, err := strconv.Atoi(strings.Map(keepDigit, digits))
		if err != nil {
			return phrase{}
		}
		p.numbers = append(p.numbers, number)
	}
	for _, words := range wholeNumber.Split(" "+counts+" ", -1) {
		p.words = append(p.words, strings.TrimSpace(words))
	}
	return p
}

func keepDigit(r rune) rune {
	if unicode.IsDigit(r) {
		return r
	}
	return -1
}

// isLinkingWord is true for what may be "of" or "to" in some language: such words are short.
func isLinkingWord(words string) bool {
	letters := []rune(words)
	return len(letters) > 0 && len(letters) <= 3 && !slices.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLower(r) })
}

// readRange reads "11–20 of 57" in any language, if the screen has that many rows.
func (p phrase) readRange(shown int) (s Standing) {
	for i := 0; i+1 < len(p.numbers); i++ {
		from, to, isDash := p.numbers[i], p.numbers[i+1], rangeDash.MatchString(p.words[i+1])
		fits := to-from+1 == shown
		if from == 0 || to < from || !isDash && (!fits || !isLinkingWord(p.words[i+1])) {
			continue
		}
		total, saysOf := 0, false
		switch {
		case i+2 < len(p.numbers):
			total, saysOf = p.numbers[i+2], ofWord.MatchString(p.words[i+2])
		case i > 0 && (isDash || p.numbers[i-1] >= to):
			total, saysOf = p.numbers[i-1], ofWord.MatchString(p.words[i-1])
		}
		mayBeDays := to <= 31 && total >= 1900 && total <= 2100 && !saysOf // as in "1–7 June 2030"
		if total >= to && (fits || saysOf) && !mayBeDays {
			return Standing{From: from, To: to, Rows: p.claim(total, true)}
		}
		if fits && isDash && !mayBeDays {
			s = Standing{From: from, To: to}
		}
	}
	return s
}

func (p phrase) claim(count int, sure bool) Claim {
	return Claim{Count: count, Words: p.text, Sure: sure && !estimate.MatchString(p.text)}
}

// readShare reads "Page 2 of 6", and "10 of 57" if the screen has ten rows.
func (p phrase) readShare(shown int) (s Standing) {
	span := p.readRange(shown)
	for i := 0; i+1 < len(p.numbers); i++ {
		part, whole, between := p.numbers[i], p.numbers[i+1], p.words[i+1]
		isShare := isLinkingWord(between) || len(between) <= 20 && ofWord.MatchString(between)
		isOfSpan := part == span.From && whole == span.To || part == span.To && whole == span.Rows.Count
		isOfRange := isOfSpan || rangeDash.MatchString(between) || i > 0 && rangeDash.MatchString(p.words[i])
		if part == 0 || whole < part || !isShare || isOfRange {
			continue
		}
		after := p.words[i+2]
		namesPage := pageWord.MatchString(p.words[i]+" "+between) || pageWord.MatchString(after) && !rowWord.MatchString(after)
		if part == shown && !namesPage {
			s.Rows = s.Rows.Stronger(p.claim(whole, shown > 1))
		} else if pages := p.claim(whole, namesPage); s.Pages.Stronger(pages) == pages {
			s.Page, s.Pages = part, pages
		}
	}
	return s
}

// readTotal reads "57 results", and "Orders (57)" or "57 orders" for a list of that name. Further words make it unsure,
// and "Order 57" is no count at all.
func (p phrase) readTotal(name string) (best Claim) {
	for i, number := range p.numbers {
		before, after := strings.ToLower(lastClause(p.words[i])), strings.ToLower(firstClause(p.words[i+1]))
		isLabelled := strings.HasSuffix(before, "(") || strings.HasSuffix(before, "（") || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "：")
		isInName := strings.Contains(name, strconv.Itoa(number)) // as in "Last 30 days"
		if isInName && !isLabelled {
			continue
		}
		others, isNamed := before+" "+after, rowWord.MatchString(after) || isLabelled && rowWord.MatchString(before)
		for _, word := range wordsOfName.FindAllString(strings.ToLower(name), -1) {
			isNamed = isNamed || strings.Contains(after, word) || isLabelled && strings.Contains(before, word)
			others = strings.ReplaceAll(others, word, "")
		}
		isBare, mayBeYear := bareTotal.MatchString(others), number >= 1990 && number <= 2100 && !rowWord.MatchString(after)
		if isNamed && !pageWord.MatchString(others) || isBare && totalWord.MatchString(others) {
			best = best.Stronger(p.claim(number, isNamed && isBare && !mayBeYear))
		}
	}
	return best
}

const clauseMarks = ",;.!·•|，；。！§"

func firstClause(words string) string {
	if end := strings.IndexAny(words, clauseMarks); end >= 0 {
		return words[:end]
	}
	return words
}

func lastClause(words string) string {
	clauses := strings.FieldsFunc(" "+words+" ", func(r rune) bool { return strings.ContainsRune(clauseMarks, r) })
	return strings.TrimSpace(clauses[len(clauses)-1])
}

// merge adds what a statement that is further from the list says.
func (s *Standing) merge(other Standing) {
	if s.To == 0 && other.To > 0 {
		s.From, s.To, s.Rows = other.From, other.To, other.Rows.Stronger(s.Rows)
	}
	s.Rows = s.Rows.Stronger(other.Rows)
	if s.Pages.Stronger(other.Pages) != s.Pages {
		s.Page, s.Pages = other.Page, other.Pages
	}
}

// screen is what a statement is held against: how many rows are shown, what the list is called, and what its columns add up to.
type screen struct {
	rows int
	name string
	sums []int
}

// readStanding reads the phrases around a list, the nearest first.
func readStanding(texts []string, shown screen) (s Standing) {
	var phrases []phrase
	for _, text := range texts {
		phrases = append(phrases, parsePhrase(text))
	}
	for _, p := range phrases {
		s.merge(p.readRange(shown.rows))
	}
	for _, p := range phrases {
		s.merge(p.readShare(shown.rows))
	}
	for _, p := range phrases {
		if total := p.readTotal(shown.name); total.Count == shown.rows || total.Count > shown.rows && !slices.Contains(shown.sums, total.Count) {
			s.Rows = s.Rows.Stronger(total)
		}
	}
	return s
}

// Standing gathers what the page's words, its pager and its markup say.
func (p *Paging) Standing() Standing {
	if p.standing != nil {
		return *p.standing
	}
	s := readStanding(p.phrases(), screen{len(p.list.Rows), p.list.Name(), p.list.sums()})
	s.merge(p.numberedStanding())
	s.Rows = s.Rows.Stronger(p.list.declaredRows())
	p.standing = &s
	return s
}

// sums adds up each column's whole numbers. A basket of three rows may have "5 items".
func (l *List) sums() []int {
	sums := map[string]int{}
	for _, row := range l.Rows {
		for _, f := range row.Fields {
			if number, err := strconv.Atoi(f.Text); err == nil {
				sums[f.Name] += number
			}
		}
	}
	return slices.Collect(maps.Values(sums))
}

// phrases lists the short texts with numbers that belong to the list, the nearest first. Controls part them.
func (p *Paging) phrases() (texts []string) {
	for _, holder := range p.statements {
		for text := range strings.SplitSeq(statementOf(holder), "\x00") {
			if text = clean(text); withoutDigits(text) != text && !slices.Contains(texts, text) {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

// statementOf is a node's text, with the number in a field for the page, and a zero byte for any other control.
func statementOf(n *node) string {
	switch e := n.element; {
	case !n.live:
		return ""
	case n.isText():
		return n.text
	case e != nil && e.IsField() && e.Value() == strconv.Itoa(e.pageInField()):
		return " " + e.Value() + " "
	case e != nil && !e.isContainer():
		return "\x00"
	}
	var text strings.Builder
	for _, child := range n.children {
		text.WriteString(statementOf(child))
	}
	switch {
	case n.isHeading() || n.is("p", "br", "tr", "li"):
		return "\x00" + text.String() + "\x00"
	case n.style(display) != "inline" || n.attr("class") != "":
		return " " + text.String() + " "
	}
	return text.String()
}

// declaredRows reads aria-rowcount and aria-setsize. Programs differ on whether a header counts, so one row is let off.
func (l *List) declaredRows() Claim {
	if len(l.Rows) == 0 {
		return Claim{}
	}
	if size, says := l.Rows[0].node.number("aria-setsize"); says {
		return Claim{Count: size, Words: "aria-setsize", Sure: !l.Rows[0].node.has("aria-level")}
	}
	count, says := l.holder.number("aria-rowcount")
	if !says {
		return Claim{}
	}
	others := max(1, len(gridRows(l.holder))-len(l.Rows))
	isBranch := func(row *Row) bool { return row.node.has("aria-expanded") || row.node.has("aria-level") }
	isFlat := others <= 2 && !slices.ContainsFunc(l.Rows, isBranch)
	return Claim{Count: max(count-others, 0), Words: "aria-rowcount", Sure: isFlat}
}

var emptiness = vocabulary.Regexp(`(?i)^\W*<noRows>|<pastTheEnd>`)

// SaysEmpty is true for a text that says that there are no rows, or no more.
func SaysEmpty(text string) bool { return emptiness.MatchString(text) }
