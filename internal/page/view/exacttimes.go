package view

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"
)

const (
	// maxTimeText is the longest text, in bytes, that can be a way of writing one time.
	maxTimeText = 60
	// maxTimeWords is the most words of such a text, or of a title besides its figures.
	maxTimeWords = 6
)

// ExactTime is a text such as "3 hours ago" with the time that the page's markup gives for it.
type ExactTime struct {
	Shown string `json:"shown"`
	Exact string `json:"exact"`
	// FromTitle is true if a tooltip gave the time. That may stand on other texts than times too.
	FromTitle bool `json:"from_title,omitempty"`
}

// Shown is a cell as the screen has it. A collected table may have a more exact value in its place.
type Shown struct {
	Text  string
	Times []ExactTime
}

var (
	clockTime = regexp.MustCompile(`\d:\d\d`)
	yearLike  = regexp.MustCompile(`(^|\D)(19|20)\d\d(\D|$)|\d\d?[./-]\d\d?[./-]\d\d`)
	isoDay    = regexp.MustCompile(`^\d{4}-\d\d-\d\d$`)
	// amountLike finds a price or a fraction, which no age has.
	amountLike = regexp.MustCompile(`[\p{Sc}%]|\d[.,]\d`)
)

// exactTime reads the time that an element stands for.
func (n *node) exactTime() (ExactTime, bool) {
	if n.isText() || n.textSize == 0 || n.textSize > 2*maxTimeText || n.is("ins", "del") {
		return ExactTime{}, false
	}
	stated := n.attr("datetime")
	title := cmp.Or(n.attr("title"), n.attr("data-original-title"), n.attr("data-tooltip"))
	if stated == "" && !isTimeTitle(title) {
		return ExactTime{}, false
	}
	t := ExactTime{Shown: visibleText(n), Exact: hint(cmp.Or(stated, title)), FromTitle: stated == ""}
	switch {
	case t.Shown == "" || len(t.Shown) > maxTimeText || len(strings.Fields(t.Shown)) > maxTimeWords:
		return t, false
	case clockTime.MatchString(t.Shown):
		return t, clockTime.MatchString(t.Exact) // or else the text says more than the markup
	case t.FromTitle:
		return t, strings.ContainsFunc(t.Shown, unicode.IsLetter) && !amountLike.MatchString(t.Shown)
	}
	return t, true
}

func isTimeTitle(title string) bool {
	if title == "" || len(title) > maxHint {
		return false
	}
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) })
	return isoDay.MatchString(title) || clockTime.MatchString(title) && yearLike.MatchString(title) && len(words) <= maxTimeWords
}

// exactTimes lists the times in a node, or else the one that it is a part of.
func (n *node) exactTimes() (times []ExactTime) {
	var collect func(*node)
	collect = func(at *node) {
		found := len(times)
		for _, child := range at.children {
			collect(child)
		}
		if t, ok := at.exactTime(); ok && len(times) == found {
			times = append(times, t)
		}
	}
	collect(n)
	for around := n.parent; times == nil && around != nil && around.textSize <= 2*maxTimeText; around = around.parent {
		if t, ok := around.exactTime(); ok && !around.isRow() {
			return []ExactTime{t}
		}
	}
	return times
}

// ExactTimes lists the times in the field, in order.
func (f Field) ExactTimes() []ExactTime {
	if f.node == nil {
		return nil
	}
	return f.node.exactTimes()
}
