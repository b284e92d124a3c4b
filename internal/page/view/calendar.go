package view

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Calendar is the month that a date picker shows.
type Calendar struct {
	// Month is its first day.
	Month time.Time
	// Days are its days from the first. Earlier and Later turn the month, and may be nil.
	Days           []*Element
	Earlier, Later *Element
}

// shortestMonth is in days.
const shortestMonth = 28

var (
	namedMonth    = vocabulary.Regexp(`(?i)\b(<month>)[a-z]*\.?,? *(\d{4})`)
	numberedMonth = regexp.MustCompile(`(\d{4}) *(?:年|[-/.]) *(\d\d?)`)
	earlierName   = vocabulary.Regexp(`(?i)<earlierMonth>|^[<‹←◀«]$`)
	laterName     = vocabulary.Regexp(`(?i)<laterMonth>|^[>›→▶»]$`)
	yearName      = vocabulary.Regexp(`(?i)<year>|^[«»]$`)
)

// Calendar returns the first month that the page shows as a grid of days, or nil.
func (p *Page) Calendar() *Calendar {
	var days []*node
	for n := range p.root.all() {
		if !n.isText() || !n.visible {
			continue
		}
		switch number, err := strconv.Atoi(clean(n.text)); {
		case err == nil && number == len(days)+1:
			days = append(days, n)
		case len(days) >= shortestMonth && number == 1:
			return p.calendarOf(days)
		case number == 1:
			days = []*node{n}
		}
	}
	if len(days) < shortestMonth {
		return nil
	}
	return p.calendarOf(days)
}

func (p *Page) calendarOf(days []*node) *Calendar {
	c := &Calendar{}
	for _, day := range days {
		c.Days = append(c.Days, p.elementOf(day.parent))
	}
	for around := commonAncestor(days[0], days[shortestMonth-1]); around != nil && around.textSize <= maxRowText && (c.Month.IsZero() || c.Earlier == nil && c.Later == nil); around = around.parent {
		var heading strings.Builder
		var buttons []*Element
		for n := range around.all() {
			switch e := n.element; {
			case e != nil && e.IsField():
				heading.WriteString(e.Value() + " ")
			case e != nil && !e.Disabled():
				buttons = append(buttons, e)
			case n.isText() && n.visible:
				heading.WriteString(clean(n.text) + " ")
			}
		}
		c.Month, c.Earlier, c.Later = cmp.Or(c.Month, monthIn(heading.String())), monthButton(buttons, earlierName), monthButton(buttons, laterName)
	}
	if c.Month.IsZero() {
		return nil
	}
	return c
}

// monthButton finds the button that goes one way, and prefers one that goes by months to one that goes by years.
func monthButton(controls []*Element, way *regexp.Regexp) *Element {
	fitting := slices.DeleteFunc(slices.Clone(controls), func(e *Element) bool { return !way.MatchString(e.Name()) })
	if len(fitting) == 0 {
		return nil
	}
	return fitting[max(0, slices.IndexFunc(fitting, func(e *Element) bool { return !yearName.MatchString(e.Name()) }))]
}

func monthIn(heading string) (month time.Time) {
	if parts := namedMonth.FindStringSubmatch(heading); parts != nil {
		month, _ = time.Parse("Jan 2006", parts[1]+" "+parts[2])
		return month
	}
	if parts := numberedMonth.FindStringSubmatch(heading); parts != nil {
		month, _ = time.Parse("2006 1", parts[1]+" "+parts[2])
	}
	return month
}
