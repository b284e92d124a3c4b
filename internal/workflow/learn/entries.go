package learn

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/internal/workflow"
)

// composedWords is the length from which a text that nobody gave was written for the occasion.
const composedWords = 4

var (
	layouts    = []string{"YYYY-MM-DD", "MM/DD/YYYY", "DD/MM/YYYY", "M/D/YYYY", "D/M/YYYY", "YYYY/MM/DD", "YYYY/M/D", "DD.MM.YYYY", "D.M.YYYY", "D MMMM YYYY", "MMMM D, YYYY", "D MMM YYYY", "MMM D, YYYY", "YYYY年M月D日", "YYYYMMDD"}
	namedDays  = map[string]int{"today": 0, "tonight": 0, "tomorrow": 1, "yesterday": -1, "day after tomorrow": 2, "day before yesterday": -2, "今天": 0, "今日": 0, "明天": 1, "昨天": -1, "后天": 2, "前天": -2}
	countedDay = regexp.MustCompile(`(?i)(\d+)\s*(days?|天|weeks?|周)`)
	datelike   = regexp.MustCompile(`\d[-/.年]\d+[-/.月]\d|\b(19|20)\d\d\b`)
	labelled   = regexp.MustCompile(`([\pL][\pL ]{1,39})\s*(?:[:：]| \|)\s*"?$`)
)

// enter writes a value that a move types or chooses. It may put before the move a step that works the value out.
func (l *learner) enter(m *move, text, label string, before *workflow.Steps) string {
	if bare := strings.TrimSpace(text); m.text("at") != "" && bare != text { // the space parts it from what the field holds
		return strings.Replace(text, bare, l.enter(m, bare, label, before), 1)
	}
	password := m.target != nil && m.target.Password || m.target == nil && slices.Equal(sense.Concepts(label), []string{"password"})
	if references := l.secretIn(text); references != "" {
		return l.enterSecret(references, label, password || m.target == nil)
	}
	if p := l.whole(text, label); password && p != nil {
		p.hidden = true
	} else if password {
		return secret.Reference(secret.NameFor(m.Trace.From))
	}
	if user := l.storedUser(m, text, label); user != "" {
		return user
	}
	if m.is("each") && rowReference.MatchString(text) {
		return rowReference.ReplaceAllString(text, "{{row.$1}}")
	}
	if l.whole(text, label) != nil || text == "" {
		return l.template(text, label)
	}
	name := "the_" + l.freeName(label)
	if date := l.relativeDate(text); date != "" {
		return date
	}
	if shownAs := l.labelOfCopy(m, text); shownAs != "" { // it is read afresh from the page that showed it
		source := l.shownBefore(m, text)
		source.then = append(source.then, workflow.Step{Extract: map[string]string{"value": workflow.Literal(shownAs)}, Save: name})
		return "{{" + name + ".value}}"
	}
	template := l.template(text, label)
	switch {
	case l.Request == "" || l.InPlace && !datelike.MatchString(text), sense.Holds(l.Request, text):
	case m.is("type", "set") && m.text("replace") == "" && (datelike.MatchString(text) || len(sense.Words(text)) >= composedWords):
		*before = append(*before, workflow.Step{
			Write: fmt.Sprintf("The task is: %s\nToday is {{daysFromNow(0)}}. Write only what goes into the field %q%s.", l.requestTemplate(true), workflow.Literal(label), formOf(text)), Save: name,
		})
		return "{{" + name + "}}"
	case l.shownBefore(m, text) != nil && !m.is("select_option"), datelike.MatchString(text):
		l.limit(ThatDay, "%q was worked out from that day's page, and is entered as it is", view.Inline(text, 60))
	default:
		l.limit(SameRequest, "")
	}
	return template
}

func formOf(text string) string {
	if !datelike.MatchString(text) || len(text) > 30 {
		return ""
	}
	return ", in the form " + workflow.Literal(regexp.MustCompile(`\d`).ReplaceAllString(text, "0"))
}

// relativeDate is the template for a date that the request gives by its distance from today. With
// no request, today and the days beside it are taken to be meant so.
func (l *learner) relativeDate(text string) string {
	var distances []int
	if l.Request == "" {
		distances = []int{0, 1, -1}
	}
	for words, days := range namedDays {
		if sense.Holds(l.Request, words) {
			distances = append(distances, days)
		}
	}
	for _, match := range countedDay.FindAllStringSubmatch(l.Request, -1) {
		days, _ := strconv.Atoi(match[1])
		if !strings.ContainsAny(match[2], "dD天") {
			days *= 7
		}
		distances = append(distances, days, -days)
	}
	for _, days := range distances {
		for _, layout := range layouts {
			date := workflow.DateIn(l.When.AddDate(0, 0, days), layout)
			if at := sense.Index(text, date); at != nil && !sense.Holds(l.Request, date) {
				if l.Request == "" {
					l.warn("%s is taken as a date relative to the day of each run: name it as a parameter if it is not", date)
				}
				return fmt.Sprintf("%s{{daysFromNow(%d, %q)}}%s", l.mention(text[:at[0]]), days, layout, l.mention(text[at[1]:]))
			}
		}
	}
	return ""
}

// shownBefore returns the latest earlier move whose page showed the text, or nil.
func (l *learner) shownBefore(m *move, text string) *move {
	for _, earlier := range slices.Backward(l.moves[:slices.Index(l.moves, m)]) {
		if !earlier.fills() && sense.Holds(earlier.Output, text) {
			return earlier
		}
	}
	return nil
}

// labelOfCopy is the label under which an earlier page showed a typed text, or empty.
func (l *learner) labelOfCopy(m *move, text string) string {
	source := l.shownBefore(m, text)
	if source == nil || !m.is("type", "set") || l.InPlace && sense.Holds(l.Request, text) || len(text) < 3 || l.Request == "" && !sense.HasDigit(text) {
		return ""
	}
	for line := range strings.Lines(source.Output) {
		if at := sense.Index(line, text); at != nil && strings.Trim(line[at[1]:], "\" \n") == "" {
			if match := labelled.FindStringSubmatch(line[:at[0]]); match != nil {
				return strings.TrimSpace(strings.TrimPrefix(match[1], "row "))
			}
		}
	}
	return ""
}
