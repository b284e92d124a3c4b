// Package mailbox recognises a webmail, its commands and the parts of its rows.
package mailbox

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/page/view"
)

// IsWebmail is true for a page with an inbox and a way to write a message.
func IsWebmail(page *view.Page) bool {
	controls := page.Controls(false)
	has := func(pattern *regexp.Regexp) bool {
		return slices.ContainsFunc(controls, func(e *view.Element) bool { return e.IsShort() && pattern.MatchString(e.Name()) })
	}
	return has(Compose) && has(Inbox)
}

// ListsMail also takes a list for mail if some row is unread, and either the page speaks of an
// inbox or the rows have a sender and a subject.
func ListsMail(page *view.Page, list *view.List) bool {
	if IsWebmail(page) {
		return true
	}
	named := func(pattern *regexp.Regexp) bool {
		return len(list.Rows) > 0 && slices.ContainsFunc(list.Rows[0].Fields, func(f view.Field) bool { return pattern.MatchString(f.Name) })
	}
	inbox := slices.ContainsFunc(strings.Fields(page.Title), Inbox.MatchString) || slices.ContainsFunc(page.Controls(false), Called(Inbox))
	return (inbox || named(senderName) && named(subjectName)) && slices.ContainsFunc(list.Rows, func(row *view.Row) bool { return row.Has("unread") })
}

var (
	senderName  = vocabulary.Regexp(`(?i)^<sender-column>$`)
	subjectName = vocabulary.Regexp(`(?i)^<subject-column>$`)
	dateName    = vocabulary.Regexp(`(?i)^<date-column>$`)
	// trivia are the initials in an avatar, the size of a thread and that of a message.
	trivia = regexp.MustCompile(`^(\p{Lu}{1,2}|\p{Han}|\(?\d+\)?|[\d.]+ ?[kKM]?B|[\pP\pS]{1,2})$`)
)

// Parts finds a message's sender, subject and date by their columns' names, or else by their
// order, which every webmail shares. rest is what is left, such as a snippet.
func Parts(row *view.Row) (sender, subject, date view.Field, rest []view.Field) {
	rest = slices.DeleteFunc(slices.Clone(row.Fields), func(f view.Field) bool {
		return f.Text == "" || f.IsTickBox() || f.IsIcon || f.IsGroup
	})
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

// Cells gives a message the same columns in every webmail.
func Cells(row *view.Row) []extract.Cell {
	sender, subject, date, rest := Parts(row)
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
