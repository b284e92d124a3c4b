package timing

import (
	"embed"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

// piece is one part of a time, such as "every day" or "at 8". Its expression has a branch for each language. A name with
// a capital is that of a group, and any other that of a word table.
type piece struct {
	pattern *regexp.Regexp
	// note adds what it says to a phrase. Each of its groups is a text of the match, by its name in the expression.
	note func(p *phrase, groups map[string]string)
}

var shorthand = strings.NewReplacer(
	"<count>", `(?P<Count>\d{1,4}|[二两三四五六七八九]?十[一二三四五六七八九]?|<number>|两|<single>|<double>|<half>)`,
	"<unit>", `(?P<Unit><minute>|<hour>|<day>|<week>)`,
	"<part>", `(?P<Part><morning>|<noon>|<afternoon>|<evening>|<night>)`,
	"<figure>", `(?:\d{1,2}|[二三四五]?十[一二三四五六七八九]?|零?<number>|两)`,
)

func newPiece(expression string, note func(*phrase, map[string]string)) piece {
	return piece{vocabulary.Regexp(`(?i)^(?:` + shorthand.Replace(expression) + `)`), note}
}

// Of the pieces that match at a place, the longest is taken, and then the first.
var pieces = []piece{
	newPiece(`<every> ?(?:<count> ?)?个?<unit>|(?P<Unit><hourly>|<daily>|<weekly>)`, notePeriod),
	newPiece(`<every> ?个?<month>|<monthly>`, func(p *phrase, _ map[string]string) { p.repeats, p.isMonthly = true, true }),
	newPiece(`(?:on )?the (?P<Date>\d{1,2})(?:st|nd|rd|th)(?: of)?|(?P<Date><figure>) ?[号日]`, noteDayOfMonth),
	newPiece(`(?:<every> ?个?|on )?(?:(?P<Work><workday>)|<weekend>)s?`, noteKindOfDay),
	newPiece(`(?:(?P<Every><every>) |on )?(?P<Weekday>(?:sun|mon|tues|wednes|thurs|fri|satur)day)(?P<Every>s)?|`+
		`(?P<Every>每个?)?<week>(?P<Weekday>[日天一二三四五六])`, noteWeekday),
	newPiece(`in <count> <unit>|<count> ?个?<unit>[之以]?后`, noteDelay),
	newPiece(`(?:(?P<Every><every>) ?|in the |at |(?P<Today><today>) ?|(?P<Tomorrow><tomorrow>) ?)?<part>`, notePartOfDay),
	newPiece(`(?P<Tomorrow>tomorrow|明天)|today|今天`, noteDay),
	newPiece(`(?:at )?(?P<Hour>\d{1,2})(?:[:：.](?P<Minute>\d\d))? ?(?P<Half>[ap])\.?m\b\.?|(?:at )?(?P<Hour>\d{1,2})[:：](?P<Minute>\d\d)|`+
		`at (?P<Hour><figure>|midnight)(?:\.(?P<Minute>\d\d))?(?: o['’]clock)?|`+
		`(?P<Hour><figure>) ?[点时](?:钟|整|(?P<Minute>半|<figure>)分?)?`, noteClock),
	newPiece(`<unreadable>`, func(p *phrase, _ map[string]string) { p.repeats, p.isUnreadable = true, true }),
}

func is(name, text string) bool { return vocabulary.Regexp(`(?i)^<` + name + `>$`).MatchString(text) }

// figureOf reads digits, an English word up to twelve, or a Chinese number below a hundred. Anything else is zero.
func figureOf(text string) int {
	if tens, units, found := strings.Cut(text, "十"); found {
		return 10*max(1, figureOf(tens)) + figureOf(units)
	}
	text = strings.ToLower(strings.NewReplacer("两", "二", "零", "").Replace(text))
	for _, language := range vocabulary["number"] {
		if i := slices.Index(strings.Split(language, "|"), text); i >= 0 {
			return i
		}
	}
	figure, _ := strconv.Atoi(text)
	return figure
}

func spanOf(groups map[string]string) time.Duration {
	unit := week
	switch name := groups["Unit"]; {
	case is("minute", name):
		unit = time.Minute
	case is("hour", name), is("hourly", name):
		unit = time.Hour
	case is("day", name), is("daily", name):
		unit = day
	}
	switch count := groups["Count"]; {
	case count == "", is("single", count):
		return unit
	case is("double", count):
		return 2 * unit
	case is("half", count):
		return unit / 2
	}
	return time.Duration(figureOf(groups["Count"])) * unit
}

func notePeriod(p *phrase, groups map[string]string) {
	span := spanOf(groups)
	p.isUnreadable = p.isUnreadable || p.period > 0 || span < time.Minute
	p.repeats, p.period = true, span
}

func noteDelay(p *phrase, groups map[string]string) {
	span := spanOf(groups)
	p.isUnreadable = p.isUnreadable || span < time.Minute
	p.delay += span
}

func noteDayOfMonth(p *phrase, groups map[string]string) {
	date := figureOf(groups["Date"])
	p.isUnreadable = p.isUnreadable || p.dayOfMonth > 0 || date < 1 || date > 31
	p.dayOfMonth = date
}

func noteKindOfDay(p *phrase, groups map[string]string) {
	days := []time.Weekday{time.Saturday, time.Sunday}
	if groups["Work"] != "" {
		days = []time.Weekday{time.Monday, time.Tuesday, time.Wednesday, time.Thursday, time.Friday}
	}
	p.repeats, p.weekdays = true, append(p.weekdays, days...)
}

func noteWeekday(p *phrase, groups map[string]string) {
	name := strings.Replace(strings.ToLower(groups["Weekday"]), "天", "日", 1)
	p.weekdays = append(p.weekdays, time.Weekday(slices.Index(vocabulary.List("weekday"), name)%7))
	p.repeats = p.repeats || groups["Every"] != ""
}

func noteDay(p *phrase, groups map[string]string) {
	if p.hasDay = true; groups["Tomorrow"] != "" {
		p.daysAhead = 1
	}
}

// usualHours stand for the parts of a day where no hour is given.
var usualHours = map[string]int{"morning": 8, "noon": 12, "afternoon": 14, "evening": 18, "night": 21}

func notePartOfDay(p *phrase, groups map[string]string) {
	p.isUnreadable = p.isUnreadable || p.part != ""
	for name := range usualHours {
		if is(name, groups["Part"]) {
			p.part = name
		}
	}
	if groups["Today"]+groups["Tomorrow"] != "" || strings.EqualFold(groups["Part"], "tonight") {
		noteDay(p, groups)
	}
	p.repeats = p.repeats || groups["Every"] != ""
}

func noteClock(p *phrase, groups map[string]string) {
	p.isUnreadable = p.isUnreadable || p.hasClock
	p.hasClock, p.half = true, strings.ToLower(groups["Half"])
	p.hour, p.minute = figureOf(groups["Hour"]), figureOf(strings.Replace(groups["Minute"], "半", "30", 1))
}
