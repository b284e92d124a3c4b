package view

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// trait is a respect in which the parts that fill one slot tend to be alike.
type trait int

// The traits before classTrait are stored with a shape.
const (
	kindTrait   trait = iota
	lookTrait         // colours and weight
	repeatTrait       // whether other cards have the same text
	classTrait
	tagTrait
	buildTrait
	edgeTrait    // how far from the card's left edge it begins
	lettersTrait // its capitals and its length
	leadTrait    // its first word
	traitCount
)

// doubts says by what share a part's fit for a slot falls if the slot has not seen its value of a trait.
var doubts = [traitCount]float64{
	kindTrait: 0.75, lookTrait: 0.5, repeatTrait: 0.3, classTrait: 0.5, tagTrait: 0.7, buildTrait: 0.3,
	edgeTrait: 0.15, lettersTrait: 0.08, leadTrait: 0.15,
}

// traits has a part's value of each trait. An empty one says nothing.
type traits [traitCount]string

// tally counts the values of each trait that a slot has seen.
type tally struct {
	counts [traitCount]map[string]int
	totals [traitCount]int
	// caption is the label, such as "Weight:", that the slot's parts have.
	caption string
}

// maxTally is how many parts a slot learns from.
const maxTally = 200

func (t *tally) add(part traits) {
	for trait, value := range part {
		if value == "" || t.totals[trait] >= maxTally {
			continue
		}
		if t.counts[trait] == nil {
			t.counts[trait] = map[string]int{}
		}
		t.counts[trait][value]++
		t.totals[trait]++
	}
}

// fit is one for a part that is like those seen, and nearer to zero the more it differs.
func (t *tally) fit(part traits) float64 {
	fit := 1.0
	for trait, value := range part {
		if value != "" && t.totals[trait] > 0 {
			share := float64(t.counts[trait][value]) / float64(t.totals[trait])
			fit *= 1 - doubts[trait]*(1-min(1, 2*share))
		}
	}
	return fit
}

func (t *tally) usual() (values []string) {
	for _, counts := range t.counts[:classTrait] {
		if len(counts) == 0 {
			return values
		}
		values = append(values, slices.MaxFunc(slices.Sorted(maps.Keys(counts)), func(a, b string) int {
			return counts[a] - counts[b]
		}))
	}
	return values
}

func (t *tally) assume(usual []string) {
	var part traits
	copy(part[:classTrait], usual)
	t.add(part)
}

func (r *cardReader) traitsOf(n *node) (t traits) {
	t[classTrait], t[tagTrait] = "."+n.attr("class"), n.tag
	if n.textSize == 0 {
		return t
	}
	first := n.firstText()
	text := clean(first.text)
	if n.textSize <= maxDatum {
		text = visibleText(n)
	}
	t[kindTrait] = string(kindOfValue(text))
	t[lookTrait] = n.look() + n.style(backgroundColor) + n.style(position)
	t[repeatTrait] = strconv.FormatBool(r.repeats[first.text] > 1)
	t[buildTrait] = "." + n.childTags()
	t[edgeTrait] = strconv.Itoa(int(math.Round((n.box.X - r.card.box.X) / slack)))
	t[lettersTrait] = strconv.FormatBool(strings.ContainsFunc(text, unicode.IsLower)) + strconv.Itoa(int(math.Log2(float64(n.textSize))/2))
	t[leadTrait], _, _ = strings.Cut(withoutDigits(strings.NewReplacer("：", " ", ":", " ").Replace(text)), " ")
	return t
}

// captionOfPart is the label that a part has or follows, as a term of a definition list or a text that ends in a colon.
func captionOfPart(parts []*node, at int) string {
	asCaption := func(text *node) string {
		if !text.isShownText() || text.textSize > maxHeader {
			return ""
		}
		if label := clean(text.text); text.parent.tag == "dt" || strings.HasSuffix(label, ":") ||
			strings.HasSuffix(label, "：") {
			return label
		}
		return ""
	}
	if own := parts[at]; own.countTexts() <= 2 && asCaption(own.firstText()) != "" {
		return asCaption(own.firstText())
	}
	if at > 0 && parts[at-1].countTexts() == 1 {
		return asCaption(parts[at-1].firstText())
	}
	return ""
}

// prefixOf is the "Weight" of a text such as "Weight: 3 kg", or empty.
func prefixOf(text string) string {
	if at := strings.IndexAny(text, ":："); at > 0 && at < maxHeader && !strings.ContainsFunc(text[:at], unicode.IsDigit) {
		return strings.TrimSpace(text[:at])
	}
	return ""
}

// usualPrefix is the prefix of a part that is one text, if most cards have it. Then it is a label, and not a "Re:".
func (r *cardReader) usualPrefix(n *node) string {
	if prefix := prefixOf(n.firstText().text); prefix != "" && 2*r.prefixes[prefix] > max(r.cards, 2) &&
		n.countTexts() == 1 {
		return prefix + ":"
	}
	return ""
}

// part is a child of a card's node, on its way to a slot.
type part struct {
	node           *node
	traits         traits
	label, caption string
}

// place returns the slot of each of a node's parts, and makes new ones for those that fit none. Parts keep their
// order, so one that is missing or extra leaves the others where they belong.
func (r *cardReader) place(s *slot, nodes []*node) []*slot {
	var parts []part
	runs := make([]int, len(nodes)) // the index in parts of each node
	for i, n := range nodes {
		if i == 0 || !goesOnFrom(nodes, i, s.parent == nil) {
			parts = append(parts, part{n, r.traitsOf(n), labelOf(n), cmp.Or(captionOfPart(nodes, i), r.usualPrefix(n))})
		}
		runs[i] = len(parts) - 1
	}
	found := s.align(parts)
	for i, p := range parts {
		if found[i] == nil {
			found[i] = &slot{tag: p.node.tag, class: firstClass(p.node), label: p.label, parent: s}
			at := 0
			if i > 0 {
				at = slices.Index(s.children, found[i-1]) + 1
			}
			s.children = slices.Insert(s.children, at, found[i])
		}
		found[i].seen.add(p.traits)
		found[i].seen.caption = cmp.Or(found[i].seen.caption, p.caption)
	}
	slots := make([]*slot, len(nodes))
	for i, run := range runs {
		slots[i] = found[run]
	}
	return slots
}

// goesOnFrom is true for a part that is one more of the kind before it: tags and the like, of which a card has any
// number. If a whole card is such a run, those are its cells.
func goesOnFrom(nodes []*node, at int, isCard bool) bool {
	n, before := nodes[at], nodes[at-1]
	isSame := func(other *node) bool { return other.tag == n.tag && firstClass(other) == firstClass(n) }
	if !isSame(before) || isCard && !slices.ContainsFunc(withText(nodes), func(other *node) bool { return !isSame(other) }) {
		return false
	}
	if captionOfPart(nodes, at) != captionOfPart(nodes, at-1) {
		return false
	}
	if label := labelOf(n); label != "" {
		isNextLine := n.tag != "li" && n.style(display) == "block" && n.parent.style(display) != "flex" &&
			!n.box.isBeside(before.box)
		return label == labelOf(before) && !isNextLine
	}
	return n.tag == "li"
}

// maxAligned bounds the parts and the slots that are weighed against each other. Any more are taken in order.
const maxAligned = 60

// adjacency is the gain for giving neighbouring parts neighbouring slots. It only breaks ties.
const adjacency = 0.02

// align returns the slot that each part fits best, or nil for it, so that the whole fits best.
func (s *slot) align(parts []part) []*slot {
	found := s.byClass(parts)
	if !slices.Contains(found, nil) {
		return found
	}
	if len(parts) > maxAligned || len(s.children) > maxAligned {
		found = make([]*slot, len(parts))
		copy(found, s.children)
		return found
	}
	fit := func(i, j int) float64 {
		if found[i] != nil || slices.Contains(found, s.children[j]) {
			return map[bool]float64{true: 2}[found[i] == s.children[j]]
		}
		return s.children[j].fit(parts[i])
	}
	for i, j := range bestPairs(len(parts), len(s.children), fit) {
		if j >= 0 {
			found[i] = s.children[j]
		}
	}
	return found
}

// byClass gives a part the slot that has its class, if no other part or slot does.
func (s *slot) byClass(parts []part) []*slot {
	found := make([]*slot, len(parts))
	for i, p := range parts {
		class := firstClass(p.node)
		hasClass := func(c *slot) bool { return c.tag == p.node.tag && c.class == class }
		isTwin := func(other part) bool {
			return other.node != p.node && other.node.tag == p.node.tag && firstClass(other.node) == class
		}
		at := slices.IndexFunc(s.children, hasClass)
		if class == "" || at < 0 || slices.ContainsFunc(s.children[at+1:], hasClass) || slices.ContainsFunc(parts, isTwin) {
			continue
		}
		c := s.children[at]
		isSame := c.seen.totals[classTrait] == 0 || c.seen.counts[classTrait][p.traits[classTrait]] > 0 ||
			p.label != "" && p.label == c.label
		if isSame && !differ(p.caption, c.seen.caption) {
			found[i] = c
		}
	}
	return found
}

func differ(a, b string) bool { return a != "" && b != "" && a != b }

// leastFit is the fit below which a part gets a slot of its own.
const leastFit = 0.04

// fit is zero for a part that is called something else than the slot's. A class may change with a row's state.
func (s *slot) fit(p part) float64 {
	isOtherClass := s.tag != p.node.tag || s.class != firstClass(p.node)
	if differ(p.caption, s.seen.caption) || isOtherClass && differ(p.label, s.label) {
		return 0
	}
	fit := s.seen.fit(p.traits)
	if isOtherClass && s.seen.totals[classTrait] == 0 {
		fit *= 1 - doubts[classTrait]
	}
	if fit < leastFit {
		return 0
	}
	return fit
}

// bestPairs pairs some of m things with some of n, in order, for the highest sum of fits. It returns the partner of
// each of the first, or -1.
func bestPairs(m, n int, fit func(i, j int) float64) []int {
	type step struct {
		sum    float64
		isPair bool
	}
	best := make([][]step, m+1) // for the things from i and from j on
	for i := range best {
		best[i] = make([]step, n+1)
	}
	for i := m - 1; i >= 0; i-- {
		for j := n - 1; j >= 0; j-- {
			best[i][j].sum = max(best[i+1][j].sum, best[i][j+1].sum)
			own, rest := fit(i, j), best[i+1][j+1]
			if rest.isPair {
				rest.sum += adjacency
			}
			if own > 0 && own+rest.sum >= best[i][j].sum {
				best[i][j] = step{own + rest.sum, true}
			}
		}
	}
	partners := slices.Repeat([]int{-1}, m)
	for i, j := 0, 0; i < m && j < n; {
		switch {
		case best[i][j].isPair:
			partners[i] = j
			i, j = i+1, j+1
		case best[i+1][j].sum >= best[i][j+1].sum:
			i++
		default:
			j++
		}
	}
	return partners
}

// ofText keeps the traits that a text has whatever element it is in.
func (t traits) ofText() traits {
	t[classTrait], t[tagTrait], t[buildTrait] = "", "", ""
	return t
}

var struckOut = []string{"del", "s", "strike"}

// partFor serves a slot that has held text, in a card that has parts there instead, such as an old price and a new
// one. It returns the index of the part that has the slot's text, or -1.
func (r *cardReader) partFor(s *slot, parts []*node, slots []*slot) int {
	best, highest := -1, 1-doubts[kindTrait]
	for i, n := range parts {
		if n.textSize == 0 || slots[i].used || n.isButton() || n.is(struckOut...) || len(withText(n.parts())) > 0 {
			continue
		}
		if fit := s.seen.fit(r.traitsOf(n).ofText()); fit > highest {
			best, highest = i, fit
		}
	}
	return best
}

// innerSlotFor is the reverse: it finds the slot for a node's own text, where other cards have parts. It may be nil.
func (r *cardReader) innerSlotFor(s *slot, n *node) (best *slot) {
	highest, own := 1-doubts[kindTrait], r.traitsOf(n).ofText()
	for _, inner := range s.children {
		isColumn := (inner.holdsText || inner.column != "") && !slices.Contains(struckOut, inner.tag)
		if fit := inner.seen.fit(own); isColumn && fit > highest {
			best, highest = inner, fit
		}
	}
	return best
}
