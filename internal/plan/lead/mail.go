package lead

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

const (
	// surveyPages is how many pages of a mailbox are looked through for the messages that a request is about.
	surveyPages = 10
	// maxRead is the most messages that are read for one request, and fewRead how many when it is unsure which is meant.
	maxRead = 12
	fewRead = 3
	// readingTokens is shared by the texts of those messages.
	readingTokens = 2400
)

// handling are the commands that do something with a message, and need not know what it says.
var handling = []string{"forward", "send", "reply", "delete", "archive", "star", "move"}

// letter is a row of a mailbox.
type letter struct{ sender, subject, content string }

// mail carries out a request's rules, or else reads the messages that it speaks of.
func (l *Leader) mail(ctx context.Context) (finding string) {
	verbs := verbsOf(l.Request)
	names := slices.ContainsFunc(l.Browser.Mail.Senders(), func(sender string) bool { return sense.CommonPhrase(l.Request, sender) != "" })
	if len(verbs) == 0 && (!names && !sense.Asks(l.Request, false) || slices.ContainsFunc(sense.Commands(l.Request), func(command string) bool { return slices.Contains(handling, command) })) {
		return ""
	} else if _, err := l.call("browser_extract", args{"maxPages": surveyPages}); err != nil {
		return ""
	}
	if len(verbs) > 0 {
		return l.obey(ctx, verbs, l.letters())
	}
	rule := ruleFor(l.Request, l.letters())
	if rule == "" {
		return ""
	} else if _, err := l.call("browser_each", args{"where": rule, "steps": []args{{"do": "read"}}, "maxPages": surveyPages}); err != nil {
		return ""
	}
	finding = l.digest(l.letters())
	if !sense.OnlyAsks(l.Request) {
		return view.Quote(finding)
	}
	answer, err := l.Browser.Consult(ctx, "Answer the person's request from their mail, briefly and in the request's language. Copy names, dates, times and numbers exactly.",
		finding+"\n\nRequest: "+l.Request, nil, nil)
	if err == nil {
		l.finish(answer)
	}
	return view.Quote(finding)
}

// letters are the rows of the latest data set.
func (l *Leader) letters() (letters []letter) {
	table, err := l.Browser.Rows.Data("")
	if err != nil {
		return nil
	}
	for _, row := range table.Rows {
		cell := func(column string) string {
			if i := slices.Index(table.Columns, column); i >= 0 && i < len(row) {
				return row[i]
			}
			return ""
		}
		letters = append(letters, letter{cell("sender"), cell("subject"), cell("content")})
	}
	return letters
}

// ruleFor picks out the messages whose sender and subject have the most of a request's words. It is
// empty if none stands out. It names those words and not the messages, so that it holds on another day.
func ruleFor(request string, letters []letter) string {
	type match struct {
		words []string
		count int
	}
	var matches []*match
	keywords := sense.Keywords(request)
	for _, m := range letters {
		text := strings.ToLower(m.sender + " " + m.subject)
		words := slices.DeleteFunc(slices.Clone(keywords), func(word string) bool { return !strings.Contains(text, word) })
		if i := slices.IndexFunc(matches, func(other *match) bool { return slices.Equal(other.words, words) }); i >= 0 {
			matches[i].count++
		} else if len(words) > 1 || len(words) == 1 && strings.Contains(strings.ToLower(m.sender), words[0]) {
			matches = append(matches, &match{words, 1})
		}
	}
	slices.SortStableFunc(matches, func(a, b *match) int { return cmp.Compare(len(b.words), len(a.words)) })
	var rules []string
	read := 0
	for _, m := range matches {
		behind := len(matches[0].words) - len(m.words)
		within := !slices.ContainsFunc(m.words, func(word string) bool { return !slices.Contains(matches[0].words, word) })
		if behind > 0 && (within || behind > 1 || read+m.count > fewRead) {
			continue
		} else if read += m.count; read > maxRead {
			return ""
		}
		var parts []string
		for _, word := range m.words {
			parts = append(parts, "text contains "+strconv.Quote(word))
		}
		rules = append(rules, strings.Join(parts, " and "))
	}
	return strings.Join(rules, " or ")
}

var (
	wantsSum = regexp.MustCompile(`(?i)\b(total|sum|altogether)\b|总[额计共和金]|合计|一共`)
	amount   = regexp.MustCompile(`[$€£¥] ?\d[\d,]*(\.\d+)?|\b\d[\d,]*\.\d\d\b`)
	attached = regexp.MustCompile(`(?i)\.ics\b`)
)

// digest is the text of the messages that have been read, with what a model cannot work out from it: an attached invitation, a sum.
func (l *Leader) digest(letters []letter) string {
	var parts []string
	amounts := &extract.Table{}
	for _, m := range letters {
		parts = append(parts, fmt.Sprintf("From: %s\nSubject: %s\n%s", m.sender, m.subject, view.Clip(m.content, readingTokens/len(letters), "left out")))
		if found := slices.Compact(amount.FindAllString(m.content, -1)); len(found) == 1 {
			amounts.Add([]extract.Cell{{Column: "amount", Text: found[0]}})
		}
	}
	if len(letters) > 0 && attached.MatchString(letters[len(letters)-1].content) { // the last is still open
		if result, err := l.call("browser_invitation", args{}); err == nil {
			parts = append(parts, "The attached invitation: "+view.Inline(session.ReplyOf(result).Event.String(), 500))
		}
	}
	if wantsSum.MatchString(l.Request) && len(amounts.Rows) == len(letters) && len(letters) > 1 {
		if sum, err := amounts.Apply(extract.Query{Sum: []string{"amount"}}, time.Now()); err == nil && len(sum.Rows) == 1 {
			parts = append(parts, fmt.Sprintf("The total of the amounts in these %d messages is %s.", len(letters), sum.Rows[0][len(sum.Rows[0])-1]))
		}
	}
	return strings.Join(parts, "\n\n")
}
