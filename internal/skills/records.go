package skills

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/page/view"
)

// recorder turns rows into cells.
type recorder struct {
	// mail gives every webmail's rows the same columns.
	mail bool
	// links adds each cell's link to a table's row. A card always has its own.
	links bool
}

const linkColumn = "link"

func (r recorder) cells(row *view.Row, isTable bool) []extract.Cell {
	cells := make([]extract.Cell, 0, len(row.Fields)+2)
	if r.mail {
		cells = mailCells(row)
	}
	for _, f := range row.Fields {
		if !r.mail {
			cells = append(cells, extract.Cell{Column: f.Name, Text: f.Text})
		}
		if r.links && isTable && f.Link() != "" {
			cells = append(cells, extract.Cell{Column: f.Name + " " + linkColumn, Text: f.Link()})
		}
	}
	if !isTable && (!r.mail || r.links) {
		if link := row.MainLink(); link != nil {
			cells = append(cells, extract.Cell{Column: linkColumn, Text: link.Link()})
		}
	}
	return cells
}

// withStates adds what a rule may ask about a row besides its columns.
func withStates(cells []extract.Cell, row *view.Row) []extract.Cell {
	cells = slices.Clip(cells)
	add := func(name, text string) {
		if !slices.ContainsFunc(cells, func(cell extract.Cell) bool { return strings.EqualFold(cell.Column, name) }) {
			cells = append(cells, extract.Cell{Column: name, Text: text})
		}
	}
	for _, f := range row.Fields { // the page's own names for a message's parts
		add(f.Name, f.Text)
	}
	if len(cells) > 0 && cells[0].Column == "sender" {
		add("from", cells[0].Text)
	}
	add("text", row.Text())
	for _, state := range view.States {
		add(state, strconv.FormatBool(row.Has(state)))
	}
	add("flagged", strconv.FormatBool(row.Has("starred")))
	return cells
}

var (
	senderName  = regexp.MustCompile(`(?i)^(from|fromto|sender|correspondents?|author|发件人)$`)
	subjectName = regexp.MustCompile(`(?i)^(subject|subj|title|主题|标题)$`)
	dateName    = regexp.MustCompile(`(?i)^(date|time|received|when|日期|时间)$`)
	// trivia are the initials in an avatar, the size of a thread and that of a message.
	trivia = regexp.MustCompile(`^(\p{Lu}{1,2}|\p{Han}|\(?\d+\)?|[\d.]+ ?[kKM]?B|[\pP\pS]{1,2})$`)
)

// mailParts finds a message's sender, subject and date by their columns' names, or else by their
// order, which every webmail shares. rest is what is left, such as a snippet.
func mailParts(row *view.Row) (sender, subject, date view.Field, rest []view.Field) {
	rest = slices.DeleteFunc(slices.Clone(row.Fields), func(f view.Field) bool { return f.Text == "" })
	take := func(part *view.Field, fits func(view.Field) bool) {
		if i := slices.IndexFunc(rest, fits); i >= 0 && part.Text == "" {
			*part = rest[i]
			rest = slices.Delete(rest, i, i+1)
		}
	}
	take(&sender, func(f view.Field) bool { return senderName.MatchString(f.Name) })
	take(&subject, func(f view.Field) bool { return subjectName.MatchString(f.Name) })
	take(&date, func(f view.Field) bool { return dateName.MatchString(f.Name) })
	slices.Reverse(rest)
	take(&date, func(f view.Field) bool { return extract.RecentDate(f.Text, time.Now()) != "" })
	slices.Reverse(rest)
	rest = slices.DeleteFunc(rest, func(f view.Field) bool { return view.IsStateWord(f.Text) })
	for len(rest) > 2 && sender.Text == "" && trivia.MatchString(rest[0].Text) {
		rest = rest[1:]
	}
	take(&sender, func(view.Field) bool { return true })
	rest = slices.DeleteFunc(rest, func(f view.Field) bool { return trivia.MatchString(f.Text) && len(rest) > 1 })
	take(&subject, func(view.Field) bool { return true })
	return sender, subject, date, rest
}

func mailCells(row *view.Row) []extract.Cell {
	sender, subject, date, rest := mailParts(row)
	if recent := extract.RecentDate(date.Text, time.Now()); recent != "" {
		date.Text = recent
	}
	cells := []extract.Cell{
		{Column: "sender", Text: sender.Text}, {Column: "subject", Text: subject.Text}, {Column: "date", Text: date.Text},
		{Column: "unread", Text: strconv.FormatBool(row.Has("unread"))}, {Column: "starred", Text: strconv.FormatBool(row.Has("starred"))},
	}
	var snippet []string
	for _, f := range rest {
		if !trivia.MatchString(f.Text) {
			snippet = append(snippet, strings.TrimLeft(f.Text, "-–— "))
		}
	}
	if snippet != nil {
		cells = append(cells, extract.Cell{Column: "snippet", Text: strings.Join(snippet, " ")})
	}
	return cells
}
