package undo

import (
	"regexp"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/page/trace"
)

var number = regexp.MustCompile(`\d+`)

// enteredTexts are those that were typed into empty fields.
func enteredTexts(fields []control) (texts []string) {
	for _, field := range fields {
		if field.Text && field.Before == "" && field.After != "" {
			texts = append(texts, field.After)
		}
	}
	return texts
}

// readCreation is true if a form has made something new, whether or not that can be removed.
func (r *reader) readCreation(call Call, at route, fields []control, form *trace.Form) bool {
	entered := enteredTexts(fields)
	wasBlank := !slices.ContainsFunc(form.Fields, func(field trace.Field) bool {
		return field.Text && field.Value != "" && !trace.IsMadeOf(field.Value, entered)
	})
	saysNew := speaksOf("add", form.Button, form.Heading, r.opener) && !speaksOf("edit", form.Heading, r.opener)
	hasOwnAddress := call.Trace.From != call.Trace.To && sense.HasDigit(afterHost(call.Trace.From))
	if !saysNew && (!wasBlank || len(entered) == 0 || hasOwnAddress) {
		return false
	}
	news := call.Trace.Changes.News
	row, why := r.newRow(call, entered)
	switch {
	case why == "":
		r.add(call, newCreation(routeToList(call.Trace, at, form), news.List, row, fields))
	case saysNew && landsOnNewRecord(call, entered):
		r.add(call, &newPage{address: call.Trace.To, Landing: *call.Trace.Changes.Landing})
	case saysNew:
		r.leave(call, why)
	default:
		return false
	}
	return true
}

// routeToList leads to the page that a form has left on the screen.
func routeToList(t trace.Trace, toForm route, form *trace.Form) route {
	switch {
	case t.Redirected, t.From != t.To && !t.Loaded:
		return route{address: t.To}
	case form.Closed:
		return toForm.beforeForm()
	}
	return toForm
}

// newRow returns the row that a form has made, or else says why none is known to be that.
func (r *reader) newRow(call Call, entered []string) (row trace.Row, why string) {
	news := call.Trace.Changes.News
	if news == nil {
		return row, "no new row appeared that errand could remove"
	}
	at, err := only(news.Rows, func(row trace.Row) bool { return row.Shows(entered...) })
	if err != nil {
		return row, "errand cannot tell which row it made"
	}
	row = news.Rows[at]
	// An old row looks new when an edit has changed its texts, or has brought it onto this page of the list.
	replaces := row.OwnTag && slices.Contains(news.Lost, row.Tag) || !row.OwnTag && len(news.Lost) > 0
	wasOpen := r.opened != nil && related(r.opened.after, row) || namesSame(call.Trace.From, row.Tag)
	switch {
	case replaces, wasOpen, !news.Whole && isOlder(row.Tag, news.LastTag):
		return row, "the row that shows its values may have been there before"
	case row.Twins > 0 && !row.OwnTag:
		return row, errRowTwins.Error()
	case news.Unseen && (!news.Whole || !speaksOf("add", call.Trace.Remarks...)):
		return row, "the run had not seen the list before, so errand cannot tell that the row is new"
	}
	return row, ""
}

// isOlder is true if two tags differ only in their numbers, and the first has the lower.
func isOlder(tag, other string) bool {
	alike := number.ReplaceAllString(tag, "0") == number.ReplaceAllString(other, "0")
	return alike && trace.CompareTags(tag, other) < 0
}

// landsOnNewRecord is true if a form has led to the page of a record that was not there before.
func landsOnNewRecord(call Call, entered []string) bool {
	t, landing := call.Trace, call.Trace.Changes.Landing
	if landing == nil || t.Changes.Posted || t.Loaded && !t.Redirected {
		return false
	}
	isNamed := slices.ContainsFunc(entered, func(text string) bool { return trace.Brief(text) == landing.Name })
	hasOwnAddress := sense.HasDigit(afterHost(t.To)) && !namesSame(t.From, t.To)
	return isNamed && hasOwnAddress && (landing.Unlisted || speaksOf("add", t.Remarks...))
}

// namesSame is true if a page's address ends in the same number as a row's tag.
func namesSame(address, tag string) bool {
	inAddress, inTag := number.FindAllString(afterHost(address), -1), number.FindAllString(afterHost(tag), -1)
	return len(inTag) > 0 && len(inAddress) > 0 && inAddress[len(inAddress)-1] == inTag[len(inTag)-1]
}

var host = regexp.MustCompile(`^\w+://[^/]*`)

func afterHost(address string) string { return host.ReplaceAllString(address, "") }
