package ground

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/data/terms"
)

var writtenDay = regexp.MustCompile(`^\d{4}-\d\d-\d\d`)

// Day writes a date as 2030-12-31. It is empty for a text that is none, or may be either of two.
func Day(text string) string { return dayLike(text, "") }

// dayLike reads 01/02/2030 in the order that an example shows.
func dayLike(text, example string) string {
	if day := writtenDay.FindString(text); day != "" {
		return day
	}
	return writtenDay.FindString(extract.WrittenDate(text, example, time.Now()))
}

// days has the day of each row in a column. It is nil unless all that the column has are dates.
func (t *Table) days(column string) (days []string) {
	values := t.Values(column)
	if len(values) == 0 || !sense.HasDigit(values[0]) && !t.IsMail {
		return nil
	}
	example := values[max(0, slices.IndexFunc(values, func(value string) bool { return Day(value) != "" && !isSymmetric(value) }))]
	for row := range t.Rows {
		cell := t.Cell(row, column)
		day := dayLike(cell, example)
		if day == "" && t.IsMail && column == "date" {
			day = writtenDay.FindString(extract.RecentDate(cell, time.Now()))
		}
		if day == "" && cell != "" {
			return nil
		}
		days = append(days, day)
	}
	return days
}

func isSymmetric(date string) bool { day := Day(date); return day[5:7] == day[8:] }

// IsDated is true for a column of dates.
func (t *Table) IsDated(column string) bool { return t.days(column) != nil }

// periodOf is the request's period that a phrase stands for, in whole or in part.
func (g *Grounder) periodOf(phrase string) (period, bool) {
	own := periodsIn(phrase, time.Now())
	if len(own) != 1 {
		return period{}, false
	}
	periods := periodsIn(g.Request, time.Now())
	periods = slices.DeleteFunc(periods, func(p period) bool {
		return !sense.Holds(p.text, own[0].text) && !sense.Holds(phrase, p.text) && (p.day == "" || p.day != own[0].day)
	})
	if len(periods) == 0 {
		return period{}, false
	}
	return periods[0], true
}

// during has a condition for each column of dates, or only for those that the request names.
func (g *Grounder) during(t *Table, p period) (found []condition) {
	for _, column := range t.telling() {
		if days := t.days(column); days != nil {
			found = append(found, condition{text: column + " " + p.String(), column: column, holds: func(row int) bool { return p.holds(days[row]) }})
		}
	}
	isUnnamed := func(c condition) bool {
		return terms.Of(c.column).Without(terms.Of("date")).Shared(terms.Of(g.Request)) == 0
	}
	if named := slices.DeleteFunc(slices.Clone(found), isUnnamed); len(named) > 0 {
		return named
	}
	return found
}

// byPeriod reads a phrase as a time, and as whatever else of it the rows have. A title such as "May fair" is no time.
func (g *Grounder) byPeriod(t *Table, phrase string) []condition {
	p, isTime := g.periodOf(phrase)
	if !isTime || t.inOneCell(phrase, terms.Of(phrase)) != nil {
		return nil
	}
	found := g.during(t, p)
	rest := terms.Of(phrase).Without(terms.Of(p.text + " " + periodsIn(phrase, time.Now())[0].text)).Without(g.spare(t))
	if len(rest) == 0 {
		return found
	}
	others := t.having("", strings.Join(rest, " "), rest)
	isOnlyAbout := len(t.nearest(rest, t.All())) == 0 // as "due back" is, which says what date is meant
	for i := range found {
		if !isOnlyAbout {
			found[i] = found[i].and(others)
		}
	}
	return found
}
