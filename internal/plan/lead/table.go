package lead

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
)

// longTable is the number of rows from which a small model cannot pick out the right ones.
const longTable = 12

// excluding is in a question that may name a value in order to leave its rows out.
var excluding = regexp.MustCompile(`(?i)\b(not|no|except|other than|outside|without|than)\b|n't|不|除|以外|没有|非`)

// lookUp answers a question from the rows of a long table that have the values that it names.
func (l *Leader) lookUp(ctx context.Context) (finding string) {
	page, err := l.Browser.See(ctx, false)
	if err != nil || !sense.OnlyAsks(l.Request) || excluding.MatchString(l.Request) {
		return ""
	}
	rule := filterFor(l.Request, page.ListOfAtLeast(longTable))
	if l.triedTable = rule != ""; !l.triedTable {
		return ""
	}
	result, err := l.call("browser_extract", args{"where": rule, "maxPages": surveyPages})
	if err != nil {
		return ""
	}
	rows, err := l.Browser.Rows.Data("")
	if err != nil || len(rows.Rows) == 0 || view.Tokens(rows.Markdown()) > readingTokens {
		return view.Quote(result.Text)
	}
	finding = fmt.Sprintf("These are all %d rows where %s:\n%s", len(rows.Rows), rule, rows.Markdown())
	var reply struct{ Answer string }
	_, err = l.Browser.Consult(ctx, `Answer the question from the rows, briefly and in the question's language, as {"answer": "…"}. Leave it empty if they do not say.`,
		finding+"\n\nQuestion: "+l.Request, map[string]any{"answer": map[string]any{"type": "string"}}, &reply)
	if err == nil && strings.TrimSpace(reply.Answer) != "" {
		l.finish(reply.Answer)
	}
	return view.Quote(finding)
}

// filterFor is the rule for the rows whose cells a request names whole, or empty. It takes only
// values that several rows share, since a row's own title is more often the way to another page.
func filterFor(request string, list *view.List) string {
	if list == nil || !list.Shape.IsTable {
		return ""
	}
	named := map[string]map[string]int{}
	for _, row := range list.Rows {
		for _, f := range row.Fields {
			if len(f.Text) > 2 && strings.Contains(sense.Fold(request), sense.Fold(f.Text)) && sense.Holds(request, f.Text) {
				if named[f.Name] == nil {
					named[f.Name] = map[string]int{}
				}
				named[f.Name][f.Text]++
			}
		}
	}
	var conditions []string
	for _, column := range slices.Sorted(maps.Keys(named)) {
		var either []string
		for _, value := range slices.Sorted(maps.Keys(named[column])) {
			if named[column][value] > 1 {
				either = append(either, fmt.Sprintf("row[%q] == %q", column, value))
			}
		}
		if either != nil {
			conditions = append(conditions, "("+strings.Join(either, " or ")+")")
		}
	}
	return strings.Join(conditions, " and ")
}
