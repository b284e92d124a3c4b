package lead

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

const (
	answerJob = "Answer the person's request from the text, briefly and in the request's language. Copy names, dates, times and numbers exactly."
	// passageSize is how much of a page a question is put to, in bytes.
	passageSize = 3000
	// readingTokens bounds that for a page of long lines.
	readingTokens = 2400
	// mostTabled is how many rows an answer shows.
	mostTabled = 200
)

var (
	summing    = regexp.MustCompile(`(?i)\bsummar(y|i[sz]e)\b|\bsum up\b|tl;?dr|总结|概括|摘要`)
	wholePage  = regexp.MustCompile(`(?i)\b(this|the) (web ?)?(page|article|post)\b|^\W*\w+( this| it)?\W*$|本页|本文|这篇|(这个|当前|此)(页面|网页)|^\p{Han}{2,4}\pP?$`)
	tabling    = regexp.MustCompile(`(?i)\b(these|this page)\b.*\b(as|in|into) a table\b|(这些|本页).*(成|为)表格|表格.*(这些|本页)`)
	choosing   = regexp.MustCompile(`(?i)\d|\b(only|under|over|than|except|without|with|that|which|whose|if|sort\w*|save|\w+est)\b|只|以[上下内]|[低高大小]于|除|最|排序|保存`)
	rephrasing = regexp.MustCompile(`(?i)^\W*(please )?(translate|explain|rewrite|rephrase|define|proofread)\b|翻译|解释|改写|润色`)
)

// read meets a request that wants only what is selected or on the page, with one question to the model or none.
func (l *Leader) read(ctx context.Context) {
	request := sense.Unquoted(l.Request)
	asks := sense.OnlyAsks(l.Request) || !sense.Alters(request) && (summing.MatchString(request) || rephrasing.MatchString(request))
	switch {
	case !asks:
	case l.Selection != "":
		if answer, err := l.Browser.Consult(ctx, "Do what the person asks with the text, in the language that they ask for or in.", l.Selection+"\n\nRequest: "+l.Request, nil, nil); err == nil {
			l.finish(answer)
		}
	case tabling.MatchString(request):
		if !choosing.MatchString(l.Request) {
			l.tabulate()
		}
	case summing.MatchString(request) && wholePage.MatchString(request) && !l.Browser.Mail.ListsMail():
		l.summarise(ctx)
	case l.Brief:
		l.answer(ctx)
	}
}

// summarise gives even a summary that was cut off, since the loop would only read the whole page again.
func (l *Leader) summarise(ctx context.Context) {
	text, err := l.Browser.Reader.Article(ctx, true)
	if err != nil {
		return
	}
	summary, err := l.Browser.Condense(ctx, "Summarise the text as this request asks, and in its language: "+l.Request+
		"\nKeep names, dates and amounts. Unless it asks for more, write one paragraph of at most five sentences.", text)
	if part, cut := errors.AsType[session.CutReply](err); cut {
		l.finish(string(part) + " … (cut off)")
	} else if err == nil {
		l.finish(summary)
	}
}

func (l *Leader) tabulate() {
	if _, err := l.call("browser_extract", args{"maxPages": 1}); err != nil {
		return
	}
	if rows, err := l.Browser.Rows.Data(""); err == nil && len(rows.Rows) <= mostTabled {
		l.finish(rows.Markdown())
	}
}

// answer puts a question to the passages that have most of its words, and takes an answer whose numbers and names stand in them.
func (l *Leader) answer(ctx context.Context) {
	text, err := l.Browser.Reader.Article(ctx, false)
	text = sense.Closest(text, l.Request, passageSize)
	words := sense.Keywords(l.Request)
	if missing := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return sense.Holds(text, word) }); err != nil || 2*len(missing) > len(words) {
		return
	}
	answer, err := l.Browser.Consult(ctx, answerJob, view.Clip(text, readingTokens, "left out")+"\n\nRequest: "+l.Request, nil, nil)
	if err == nil && !slices.ContainsFunc(sense.Values(answer), func(value string) bool { return !sense.Holds(text+"\n"+l.Request, value) }) {
		l.finish(answer)
	}
}
