package lead

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
)

const (
	// minDocument is the number of lines from which a field holds a document, which typing would wipe out.
	minDocument = 4
	// excerptSize is how much of it, in bytes, the model sees.
	excerptSize = 800
)

var corrects = regexp.MustCompile(`(?i)\b(correct|fix|change|update|edit|amend|replace)\b|改|更[正新]|纠正|替换`)

func documents(page *view.Page) []*view.Element {
	return slices.DeleteFunc(page.Controls(true), func(e *view.Element) bool { return len(e.Lines()) < minDocument || e.IsReadOnly() })
}

var (
	siteInTitle = regexp.MustCompile(` *[\[|·–—].*| - .*`)
	editsPage   = regexp.MustCompile(`(?i)^(edit (this )?(page|source|article|document)\b|编辑(本页|此页|页面|源代码))`)
	edits       = regexp.MustCompile(`(?i)^(edit|编辑)$`)
)

// editorOf is the control that opens a page for editing, if a request names that page.
func editorOf(page *view.Page, request string) *view.Element {
	for _, name := range []*regexp.Regexp{editsPage, edits} {
		found := slices.DeleteFunc(page.Controls(true), func(e *view.Element) bool { return !name.MatchString(e.Name()) })
		if len(found) == 1 && sense.Holds(request, siteInTitle.ReplaceAllString(page.Title, "")) {
			return found[0]
		}
	}
	return nil
}

// likeliestLines are those that share the most words with a request. The title's words only say which page is meant.
func likeliestLines(text, request, title string) (lines []string) {
	words, most := lacking(sense.Keywords(request), title), 1
	for line := range strings.Lines(text) {
		shared := len(words) - len(lacking(words, line))
		if shared > most {
			lines, most = nil, shared
		}
		if shared == most {
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	return lines
}

// lacking are the words that a text does not have. Four letters stand for a word, whatever its ending.
func lacking(words []string, text string) []string {
	has := sense.Keywords(text)
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return slices.ContainsFunc(has, func(other string) bool { return fmt.Sprintf("%.4s", other) == fmt.Sprintf("%.4s", word) })
	})
}

// correct changes one line of a document that is open for editing, saves it, and leaves the rest as it is.
func (l *Leader) correct(ctx context.Context) {
	if !corrects.MatchString(sense.Unquoted(l.Request)) {
		return
	}
	page, err := l.Browser.See(ctx, false)
	if err != nil {
		return
	}
	if opener := editorOf(page, l.Request); opener != nil && len(documents(page)) == 0 {
		l.triedEdit = true
		if _, err := l.call("browser_click", args{"target": page.Name(opener)}); err != nil {
			return
		} else if page, err = l.Browser.See(ctx, false); err != nil {
			return
		}
	}
	fields := documents(page)
	if l.triedEdit = l.triedEdit || len(fields) > 0; len(fields) != 1 {
		return
	}
	document := strings.Join(fields[0].Lines(), "\n")
	excerpt := sense.Closest(document, l.Request, excerptSize)
	lines := slices.DeleteFunc(likeliestLines(excerpt, l.Request, page.Title), func(line string) bool { return strings.Count(document, line) != 1 })
	if len(lines) == 0 {
		return
	}
	listed, _ := json.Marshal(lines) // texts always encode
	var reply struct{ Line, Rewritten string }
	_, err = l.Browser.Consult(ctx, `Pick the one line of the text that the request changes, and rewrite it with that change alone, as {"line": "…", "rewritten": "…"}.`,
		excerpt+"\n\nRequest: "+l.Request, map[string]any{"line": json.RawMessage(`{"type":"string","enum":` + string(listed) + `}`), "rewritten": map[string]any{"type": "string"}}, &reply)
	if err != nil || !slices.Contains(lines, reply.Line) || reply.Rewritten == reply.Line || !sense.Covers(l.Request+"\n"+reply.Line, reply.Rewritten) {
		return
	}
	if !l.wantsEdit(ctx) {
		return
	}
	save := page.SettingOf(fields[0]).Submit
	if _, err := l.call("browser_type", args{"target": page.Name(fields[0]), "replace": reply.Line, "text": reply.Rewritten}); err != nil || save == nil {
		return
	}
	if slices.ContainsFunc(sense.Values(l.Request), func(value string) bool { return !strings.Contains(reply.Line+"\n"+reply.Rewritten, value) }) {
		return // there is more to change
	}
	if _, err := l.call("browser_click", args{"target": page.Name(save)}); err == nil {
		l.finish("Changed " + reply.Line + " to " + reply.Rewritten)
	}
}
