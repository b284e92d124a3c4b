package view

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// ErrStale is matched by the error for a ref that does not stand for anything on the page.
var ErrStale = errors.New("stale ref")

type staleError string

func (e staleError) Error() string        { return string(e) }
func (e staleError) Is(target error) bool { return target == ErrStale }

// Counter numbers refs. The tabs of a session share one, so that no ref is ever reused.
type Counter struct{ last int }

// Refs remembers what each ref of one tab stood for when it was shown.
type Refs struct {
	counter *Counter
	held    map[string]*meaning
	// changed holds the refs retired lately because their element came to mean something else.
	changed map[string]NodeID
	// passwordFields are the latest that the tab has shown.
	passwordFields []NodeID
	// codeTexts are the whole texts that code editors have given.
	codeTexts map[NodeID]codeText
}

type meaning struct {
	place   NodeID
	part    int
	role    string
	name    string
	row     []string // the texts that told its row from every other
	element *Element // on the latest page; nil while it is hidden
}

// NewRefs returns the empty table of a new tab.
func NewRefs(counter *Counter) *Refs {
	return &Refs{counter: counter, held: map[string]*meaning{}, changed: map[string]NodeID{}, codeTexts: map[NodeID]codeText{}}
}

// issue returns the element's ref. Refs are given out only as elements are shown, which
// keeps their numbers short and the table small.
func (r *Refs) issue(p *Page, e *Element) string {
	if e.ref == "" {
		r.counter.last++
		e.ref = "e" + strconv.Itoa(r.counter.last)
		r.held[e.ref] = &meaning{place: e.place.id(), part: e.part, role: e.Role, name: e.Name(), row: p.uniqueRowTexts(e), element: e}
	}
	return e.ref
}

func (r *Refs) carryOver(p *Page) {
	for ref, id := range r.changed {
		if p.lookup(id) == nil || len(r.changed) > 1000 {
			delete(r.changed, ref)
		}
	}
	for ref, m := range r.held {
		n := p.lookup(m.place)
		m.element = nil
		if n == nil {
			delete(r.held, ref)
			continue
		}
		e := n.element
		switch m.role {
		case RoleText:
			e = p.asText(n)
		case roleFold:
			e = p.foldAt(n, m.part)
		}
		switch {
		case e == nil || !n.live:
		case m.holdsFor(p, e):
			e.ref, m.element = ref, e
		default:
			e.renewed, r.changed[ref] = true, m.place
			delete(r.held, ref)
		}
	}
}

// holdsFor reports whether the element still means what it did. A count in its name may
// change, and so may a small part of its row, such as a status or a clock.
func (m *meaning) holdsFor(p *Page, e *Element) bool {
	if e.Role == roleFold {
		return true
	}
	if e.Name() != m.name && (withoutDigits(e.Name()) != withoutDigits(m.name) || !hasWord(m.name) || p.hasLookAlike(e)) {
		return false
	}
	if len(m.row) == 0 {
		return true
	}
	now := p.textsOfRow(e)
	kept, lost := 0, 0
	for _, text := range m.row {
		switch {
		case slices.Contains(now, text):
			if hasWord(text) || len(text) > 3 || len(m.row) == 1 { // a short number may be just the row's position
				kept += len(text)
			}
		case p.textCounts()[text] > 0 && p.textsAround(rowOf(e))[text] > 0:
			return false // it has moved to another row
		case !slices.ContainsFunc(now, func(other string) bool { return withoutDigits(other) == withoutDigits(text) }):
			lost += len(text)
		}
	}
	return kept > lost || slices.Equal(m.row, p.uniqueRowTexts(e))
}

// hasLookAlike is true when another control's name differs from e's in its digits alone.
func (p *Page) hasLookAlike(e *Element) bool {
	pattern := withoutDigits(e.Name())
	alike := func(s segment) bool {
		return s.element != nil && s.element != e && withoutDigits(s.element.Name()) == pattern
	}
	return slices.ContainsFunc(p.lines, func(l line) bool { return slices.ContainsFunc(l.segments, alike) })
}

// rowOf is the row or card that the element acts on, or nil.
func rowOf(e *Element) *node {
	var nearest *node
	for n := e.place; n != nil && n.textSize <= 2*maxRowText; n = n.parent {
		if !n.isRow() || n != e.place && ownText(n) == nil && !n.isTableRow() && n.textSize <= e.place.textSize {
			continue
		}
		if n.isTableRow() || n.tag == "li" && n != e.place {
			return n
		}
		if nearest == nil && (n != e.place || n.hasControls) && ownText(n) != nil {
			nearest = n
		}
	}
	return nearest
}

func (p *Page) textsOfRow(e *Element) []string {
	row := rowOf(e)
	if row == nil {
		return nil
	}
	texts, known := p.rowTexts[row]
	if !known {
		for n := range row.all() {
			if n.isShownText() && n.closest((*node).isEditor) == nil {
				texts = append(texts, strings.TrimSpace(n.text))
			}
		}
		p.rowTexts[row] = texts
	}
	return texts
}

// textsAround counts the texts in the list that a row is in. The same text elsewhere, as
// in a preview of the row, does not mean that it has moved.
func (p *Page) textsAround(row *node) map[string]int {
	if row == nil {
		return nil
	}
	if p.listTexts[row.parent] == nil {
		p.listTexts[row.parent] = row.parent.textCounts()
	}
	return p.listTexts[row.parent]
}

// uniqueRowTexts lists the texts of the element's row that stand nowhere else on the page. A
// control whose own name is such a text needs no row to say what it is.
func (p *Page) uniqueRowTexts(e *Element) []string {
	texts := p.textsOfRow(e)
	if len(texts) == 0 || e.Role == roleFold || p.textCounts()[e.Name()] == 1 && !rowOf(e).isTableRow() && rowOf(e).tag != "li" {
		return nil
	}
	var marks []string
	for _, text := range texts {
		if p.textCounts()[text] == 1 {
			marks = append(marks, strings.Clone(text))
		}
	}
	return marks
}

func (p *Page) textCounts() map[string]int {
	if p.texts == nil {
		p.texts = p.root.textCounts()
	}
	return p.texts
}

// textCounts says how often each text is shown in the node.
func (n *node) textCounts() map[string]int {
	counts := map[string]int{}
	for inner := range n.all() {
		if inner.isShownText() {
			counts[strings.TrimSpace(inner.text)]++
		}
	}
	return counts
}

var refPattern = regexp.MustCompile(`^(?:@|ref=)?(e\d+)$|\[(?:ref=)?(e\d+)\]$`)

// ParseRef finds the ref in a target written as e12, [e12], ref=e12 or as on its line,
// with the name before it.
func ParseRef(target string) (string, bool) {
	match := refPattern.FindStringSubmatch(strings.TrimSpace(target))
	if match == nil {
		return "", false
	}
	return match[1] + match[2], true
}

// Resolve returns the element of the page that the ref stands for.
func (p *Page) Resolve(ref string) (*Element, error) {
	m := p.refs.held[ref]
	switch number, _ := strconv.Atoi(ref[1:]); {
	case m != nil && m.element != nil:
		return m.element, nil
	case m != nil:
		return nil, staleError(fmt.Sprintf("%s %s is hidden now: open the menu or section that holds it", ref, quote(m.name)))
	case p.lookup(p.refs.changed[ref]) != nil:
		return nil, staleError(ref + " now stands for something else, because the page changed: take a new ref from browser_snapshot")
	case number < 1 || number > p.refs.counter.last:
		return nil, staleError("there is no ref " + ref + ": use one from browser_snapshot or browser_find")
	}
	return nil, staleError(ref + " is no longer on this tab's page: take a new ref from browser_snapshot")
}
