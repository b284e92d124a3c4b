package pilot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/model"
)

// reading is what a request wants of the open page, where that takes no steps of the model's. It is the model's word.
type reading string

const (
	summary    reading = "summary"
	table      reading = "table"
	ofText     reading = "text"
	notReading reading = "other"
)

const (
	readingInstructions = `From now on, say what a request wants. Reply with one word.
summary: a summary of the page that is open
table: all the rows of that page as a table, with no condition
text: only to be told something about a text, or to have it reworded
other: anything else
`
	// leastToRead is the probability from which the model's word is taken, and wordTokens is room for it.
	leastToRead = 0.5
	wordTokens  = 3
	// mostTabled is how many rows an answer shows.
	mostTabled = 200
)

var readingExamples = []struct {
	request string
	wants   reading
}{
	{"Give me the gist of this article.", summary},
	{"Press Next.", notReading},
	{"Put these hotels in a table.", table},
	{"把最便宜的三家做成表格。", notReading},
	{"What does this mean in French?", ofText},
	{"Search the shop for this.", notReading},
	{"概括一下本文。", summary},
	{"Where is the office?", ofText},
}

// readingWanted asks the model, at most once in a task.
func (p *planner) readingWanted(ctx context.Context) reading {
	if p.reading == nil {
		p.reading = new(notReading)
		if p.mayOnlyRead() {
			p.reading = new(p.askReading(ctx))
		}
	}
	return *p.reading
}

// mayOnlyRead is false for a request that an answer alone would not meet, whatever the model says of it.
func (p *planner) mayOnlyRead() bool {
	switch {
	case p.Corrected, sense.Alters(sense.Unquoted(p.Request)):
		return false
	case p.selection != "":
		return true // the label takes "rewrite this" for a change
	case p.isTiny && p.Skills.Page() != nil: // there is no label, so go by the controls that the request names
		isNamed := func(e *view.Element) bool { return e.Name() != "" && sense.Holds(p.Request, e.Name()) }
		return !slices.ContainsFunc(p.Skills.Page().Controls(true), isNamed)
	}
	return !p.label.Acts
}

func (p *planner) askReading(ctx context.Context) reading {
	var examples []model.Message
	for _, example := range readingExamples {
		examples = append(examples,
			model.Message{Role: model.User, Content: "Wanted: " + example.request},
			model.Message{Role: model.Assistant, Content: string(example.wants)})
	}
	examples[0].Content = readingInstructions + examples[0].Content
	answer, err := p.newAdviser().Say(ctx, "Wanted: "+p.Request, model.Request{Messages: examples, MaxTokens: wordTokens})
	if err != nil || answer.Sure < leastToRead {
		return notReading
	}
	return reading(strings.ToLower(strings.Trim(answer.Text, " \".\n")))
}

// read meets a request that wants only what is selected or on the open page, and reports whether it has.
func (p *planner) read(ctx context.Context) (answer string, isRead bool) {
	wanted := p.readingWanted(ctx)
	switch {
	case p.selection != "" && slices.Contains([]reading{summary, table, ofText}, wanted):
		const job = "Do what the person asks with the text, in the language that they ask for or in."
		answer, err := p.Skills.Consult(ctx, job, p.selection+"\n\nRequest: "+p.Request, nil, nil)
		return answer, err == nil
	case wanted == table:
		return p.tabulate(ctx)
	case wanted == summary && !p.Skills.Mail.ListsMail():
		return p.summarise(ctx)
	}
	return "", false
}

// summarise gives even a summary that was cut off, since the loop would only read the whole page again.
func (p *planner) summarise(ctx context.Context) (answer string, isRead bool) {
	text, err := p.Skills.Reader.Article(ctx, true)
	if err != nil {
		return "", false
	}
	answer, err = p.Skills.Condense(ctx, "Summarise the text as this request asks, and in its language: "+p.Request+
		"\nKeep names, dates and amounts. Unless it asks for more, write one paragraph of at most five sentences.", text)
	if part, isCut := errors.AsType[session.CutReply](err); isCut {
		return string(part) + " … (cut off)", true
	}
	return answer, err == nil
}

// tabulate takes a figure in the request for a condition, which the whole table would pass over.
func (p *planner) tabulate(ctx context.Context) (answer string, isRead bool) {
	if sense.HasDigit(p.Request) {
		return "", false
	}
	if _, err := p.call(ctx, "browser_extract", map[string]any{"maxPages": 1}); err != nil {
		return "", false
	}
	rows, err := p.Skills.Rows.Data("")
	if err != nil || len(rows.Rows) > mostTabled {
		return "", false
	}
	return rows.Markdown(), true
}
