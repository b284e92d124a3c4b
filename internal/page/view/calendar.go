package view

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Calendar is what an open date picker shows.
type Calendar struct {
	// Months are in order, and there is at least one.
	Months []Month
	// Earlier and Later are the buttons that turn it. Those that seem to go by years come last.
	Earlier, Later []*Element
	// MonthField and YearField are in its heading, and may be nil.
	MonthField, YearField *Element
	// Clock has the fields for a time of day, and Meridiem is the switch between AM and PM, or nil.
	Clock    []*Element
	Meridiem *Element
	// Confirm is the button that takes the choice over, or nil.
	Confirm *Element
	// Floats is false for a calendar that is always on the page.
	Floats bool
}

// Month is one grid of days.
type Month struct {
	First time.Time
	Days  []Day
}

// Day is a cell of a Month.
type Day struct {
	*Element
	Unavailable bool
}

const (
	// shortestMonth is in days.
	shortestMonth = 28
	// maxCalendarText is the most text, in bytes, of a picker with two months and some shortcuts.
	maxCalendarText = 700
)

var (
	monthWord     = vocabulary.Regexp(`(?i)\b(<month>)[a-z]*\b|(十[一二]?|[一二三四五六七八九]|\b\d\d?) ?月`)
	numberedMonth = regexp.MustCompile(`\b(\d{4}) *[-/.] *(\d\d?)\b`)
	yearNumber    = regexp.MustCompile(`\b\d{4}\b`)
	earlierName   = vocabulary.Regexp(`(?i)<earlierMonth>|^[<‹←◀«]+$`)
	laterName     = vocabulary.Regexp(`(?i)<laterMonth>|^[>›→▶»]+$`)
	yearName      = vocabulary.Regexp(`(?i)<year>|^([«»]|<<|>>)$`)
	confirmName   = vocabulary.Regexp(`(?i)^<confirm>$`)
	meridiem      = regexp.MustCompile(`(?i)^([ap]m|[上下]午)$`)
	chineseMonths = strings.Fields("一 二 三 四 五 六 七 八 九 十 十一 十二")
)

// CalendarOf returns the calendar that belongs to a field, or nil: one that has come up since an earlier page, or
// else one at the field's edge.
func (p *Page) CalendarOf(field *Element, before *Page) *Calendar {
	outline := field.outline()
	grids := p.dayGrids()
	var own [][]*node
	for _, days := range grids {
		layer := layerOf(holderOf(days), outline)
		isAtEdge := layer.doc == outline.doc && layer.box.gap(outline.box) <= 2*popupGap
		isOnlyWay := len(grids) == 1 && field.IsReadOnly() || field.node.parent == nil
		if holderOf(days).isNewSince(before) && (layer.isNewSince(before) || isAtEdge) || isAtEdge && layer.floats() || isOnlyWay {
			own = append(own, days)
		}
	}
	c := &Calendar{}
	for _, days := range own {
		if first := monthOf(days, own); !first.IsZero() {
			c.Months = append(c.Months, p.monthFrom(first, days))
		}
	}
	if len(c.Months) == 0 {
		return nil
	}
	p.readControls(c, own, outline)
	return c
}

// CalendarHolder stands for the field of a calendar that has none, in CalendarOf. It is nil unless the page shows just
// one calendar, whose months follow each other.
func (p *Page) CalendarHolder() *Element {
	whole := &Element{Role: "the page", node: p.root, place: p.root, name: new("")}
	c := p.CalendarOf(whole, p)
	if c == nil {
		return nil
	}
	for i, month := range c.Months {
		if !month.First.Equal(c.Months[0].First.AddDate(0, i, 0)) {
			return nil
		}
	}
	return whole
}

func holderOf(days []*node) *node { return commonAncestor(days[0], days[shortestMonth-1]) }

// dayGrids finds the runs of texts that count from 1 to at least 28. The number of a week may stand between two days.
func (p *Page) dayGrids() (grids [][]*node) {
	var texts []*node
	var numbers []int
	for n := range p.root.all() {
		if !n.isShownText() || n.textSize > 2 {
			continue
		}
		if number, err := strconv.Atoi(clean(n.text)); err == nil {
			texts, numbers = append(texts, n), append(numbers, number)
		}
	}
	for start := 0; start < len(texts); start++ {
		if numbers[start] != 1 {
			continue
		}
		days, end := []*node{texts[start]}, start
		for at := start + 1; at < len(texts) && at <= end+2; at++ {
			switch last := len(days) - 1; {
			case numbers[at] == len(days)+1:
				days, end = append(days, texts[at]), at
			case numbers[at] == len(days) && len(days) < shortestMonth && texts[at].box.X > days[last].box.X:
				days[last], end = texts[at], at // the other was a week's, which stands at the left
			}
		}
		if len(days) >= shortestMonth {
			grids, start = append(grids, days), end
		}
	}
	return grids
}

func (p *Page) monthFrom(first time.Time, days []*node) Month {
	month := Month{First: first}
	holder := holderOf(days)
	for _, day := range days[:min(len(days), first.AddDate(0, 1, -1).Day())] {
		marked := day.parent.closest(func(a *node) bool { return a == holder || a.looksDisabled() })
		month.Days = append(month.Days, Day{p.elementOf(day.parent), marked != holder})
	}
	return month
}

// monthOf reads the nearest heading around a grid. Grids that share one heading follow each other.
func monthOf(days []*node, grids [][]*node) time.Time {
	for around := holderOf(days); around != nil && around.textSize <= maxCalendarText; around = around.parent {
		month := MonthIn(headingIn(around))
		if month.IsZero() {
			continue
		}
		for _, other := range grids {
			if other[0] == days[0] {
				return month
			}
			if around.contains(other[0]) {
				month = month.AddDate(0, 1, 0)
			}
		}
	}
	return time.Time{}
}

func headingIn(around *node) string {
	var heading strings.Builder
	for n := range around.all() {
		if e := n.element; e != nil && e.IsField() {
			heading.WriteString(e.Value() + " ")
		} else if n.isShownText() {
			heading.WriteString(clean(n.text) + " ")
		}
	}
	return heading.String()
}

// MonthIn returns the first day of the first month that a text names with a year, or the zero time.
func MonthIn(text string) (month time.Time) {
	name, year := monthWord.FindStringSubmatch(text), yearNumber.FindString(text)
	switch numbered := numberedMonth.FindStringSubmatch(text); {
	case name != nil && name[1] != "":
		month, _ = time.Parse("Jan 2006", name[1]+" "+year)
	case name != nil && slices.Contains(chineseMonths, name[2]):
		month, _ = time.Parse("1 2006", strconv.Itoa(slices.Index(chineseMonths, name[2])+1)+" "+year)
	case name != nil:
		month, _ = time.Parse("1 2006", name[2]+" "+year)
	case numbered != nil:
		month, _ = time.Parse("2006 1", numbered[1]+" "+numbered[2])
	}
	return month
}

// readControls sorts the controls around the grids by what they are for.
func (p *Page) readControls(c *Calendar, grids [][]*node, field *node) {
	first, last := grids[0], grids[len(grids)-1]
	whole := commonAncestor(first[0], last[len(last)-1])
	for whole.parent != nil && !whole.parent.contains(field) && whole.parent.textSize <= maxCalendarText && !whole.is("body") {
		c.Floats = c.Floats || whole.floats()
		whole = whole.parent
	}
	c.Floats = c.Floats || whole.floats()
	var icons []*Element
	for n := range whole.all() {
		e := n.element
		isAbove, isBelow := n.box.Y < first[0].box.Y, n.box.Y > last[shortestMonth-1].box.bottom()
		switch {
		case e == nil || slices.ContainsFunc(grids, func(days []*node) bool { return n.isDayOf(days) }):
		case isBelow && meridiem.MatchString(visibleText(n)):
			c.Meridiem = e
		case isBelow && e.IsEditable():
			c.Clock = append(c.Clock, e)
		case e.IsField() && isAbove:
			c.noteHeadingField(e)
		case confirmName.MatchString(strings.ReplaceAll(e.Name(), " ", "")):
			c.Confirm = e
		case n.looksDisabled() || isBelow:
		case n.points(earlierName):
			c.Earlier = append(c.Earlier, e)
		case n.points(laterName):
			c.Later = append(c.Later, e)
		case isAbove && e.IsIcon() && n.textSize == 0 && !n.points(removing):
			icons = append(icons, e)
		}
	}
	if len(c.Earlier)+len(c.Later) == 0 && len(icons)%2 == 0 { // arrows with no names point outwards
		c.Earlier, c.Later = icons[:len(icons)/2], icons[len(icons)/2:]
	}
	slices.Reverse(c.Earlier) // the arrows for months stand inside those for years
	for _, buttons := range [][]*Element{c.Earlier, c.Later} {
		slices.SortStableFunc(buttons, func(a, b *Element) int {
			return cmp.Compare(len(yearName.FindString(a.Name())), len(yearName.FindString(b.Name())))
		})
	}
}

// isDayOf is also true for the days of the months around, which fill up a grid.
func (n *node) isDayOf(days []*node) bool {
	_, err := strconv.Atoi(visibleText(n))
	return err == nil && n.textSize <= 2 && holderOf(days).parent.contains(n)
}

// points reports whether a button's name or its author's name for it fits.
func (n *node) points(way *regexp.Regexp) bool {
	if way.MatchString(n.element.Name()) {
		return true
	}
	return n.element.IsIcon() && (way.MatchString(iconName(n)) || way.MatchString(n.attr("data-action")))
}

func (c *Calendar) noteHeadingField(e *Element) {
	switch value := strings.TrimSuffix(e.Value(), "年"); {
	case value != "" && yearNumber.FindString(value) == value:
		c.YearField = cmp.Or(c.YearField, e)
	case e.IsSelect() && monthWord.MatchString(value):
		c.MonthField = cmp.Or(c.MonthField, e)
	}
}

// Partner is the field that follows on the same line, as the end of a range follows its start. It may be nil.
func (e *Element) Partner() *Element {
	isNext := func(n *node) bool {
		return n.element != nil && n.element.IsEditable() && n.box.X > e.node.box.X && sideBySide(e.node, n)
	}
	for a := e.node.parent; a != nil && e.node.depth-a.depth <= dialReach; a = a.parent {
		if next := a.find(isNext); next != nil {
			return next.element
		}
	}
	return nil
}

// IconBeside is the button with no words at a field's end, which may open its picker. It may be nil.
func (e *Element) IconBeside() *Element {
	isIcon := func(n *node) bool {
		if n.element == nil || n.isField() || !n.element.IsIcon() || n.submits() && n.form() != nil {
			return false
		}
		return n.box.gap(e.node.box) <= popupGap/4 && !n.contains(e.node) && !n.points(removing)
	}
	for a := e.node.parent; a != nil && e.node.depth-a.depth < dialReach; a = a.parent {
		if icon := a.find(isIcon); icon != nil {
			return icon.element
		}
	}
	return nil
}
