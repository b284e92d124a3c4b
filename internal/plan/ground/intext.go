package ground

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

// passage is a part of a document that has the build of a new value.
type passage struct {
	field Field
	// text is the part, and around a stretch with it that stands only once in the document.
	text, around string
	shared       int
}

var (
	digits       = regexp.MustCompile(`\d+`)
	weekday      = vocabulary.Regexp(`<weekday>`)
	sentenceEnds = regexp.MustCompile(`[.!?;,]\s|[。！？；，\n|]`)
)

// inText finds the figure in a document that a new one corrects: it has the same build, as 17:30 has for 18:15, and the
// clause around it has more of the request's words than any other such.
func (a *assigner) inText(ctx context.Context, value intent.Value) (Entry, error) {
	text := value.Text()
	if a.Step.Action != intent.Change || !sense.HasDigit(text) && !weekday.MatchString(text) || !sense.Holds(a.Request, text) {
		return Entry{}, nil
	}
	pattern := weekday.ReplaceAllLiteralString(digits.ReplaceAllLiteralString(regexp.QuoteMeta(text), `\d+`), weekday.String())
	build := regexp.MustCompile(`(?:^|[^\d.:,])(` + pattern + `)(?:$|[^\w.:,]|[.:,]\D|[.:,]$)`)
	wanted := terms.Of(value.Field() + " " + a.Unused)
	if weekday.MatchString(text) {
		wanted = terms.Of(a.Request)
	}
	var found []passage
	for _, f := range a.fields(func(f Field) bool { return f.Kind == Lines }) {
		for _, clause := range sentenceEnds.Split(f.Holds, -1) {
			found = append(found, passagesIn(f, clause, build, wanted, terms.Of(value.Field()))...)
		}
	}
	slices.SortStableFunc(found, func(a, b passage) int { return b.shared - a.shared })
	if len(found) == 0 || found[0].shared == 0 {
		return Entry{}, nil
	}
	found = slices.DeleteFunc(found, func(p passage) bool { return p.shared < found[0].shared })
	chosen := 0
	if len(found) > 1 {
		var options []string
		for _, p := range found {
			options = append(options, p.around)
		}
		var err error
		if chosen, err = a.Pick(ctx, Question{a.inContext("Which is to be corrected?"), options, ToJudge}); err != nil {
			return Entry{}, err
		}
	}
	p := found[chosen]
	if strings.Count(p.field.Holds, p.text) == 1 {
		return Entry{Field: p.field, Replaces: p.text, Text: text}, nil
	}
	return Entry{Field: p.field, Replaces: p.around, Text: strings.Replace(p.around, p.text, text, 1)}, nil
}

// passagesIn parts a clause between its figures. The words next to a figure count twice if they are the field's own.
func passagesIn(f Field, clause string, build *regexp.Regexp, wanted, own terms.Set) (found []passage) {
	places := build.FindAllStringSubmatchIndex(clause, -1)
	for i, at := range places {
		from, to := 0, len(clause)
		if i > 0 {
			from = places[i-1][3]
		}
		if i+1 < len(places) {
			to = places[i+1][2]
		}
		around := strings.TrimSpace(clause[from:to])
		words := terms.Of(around)
		found = append(found, passage{f, clause[at[2]:at[3]], around, wanted.Shared(words) + own.Shared(words)})
	}
	return found
}
