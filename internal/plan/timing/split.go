package timing

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/choice"
	"errand/model"
)

// Schedule is a request that is for later.
type Schedule struct {
	// Said is the part of the request that gives the Times, and Task is the rest.
	Said, Task string
	Times      Times
}

var (
	// ErrUnclear is matched by the error for a request that is for later, or may be, and that cannot be read.
	ErrUnclear = errors.New("the schedule is not clear")
	// ErrNoAnswer is matched by the error for a model that has failed.
	ErrNoAnswer = errors.New("errand cannot tell whether this is for later")
)

var (
	courteous = regexp.MustCompile(`(?i)^\s*(please\b|请|帮我|麻烦|在|[\s,，])*`)
	governed  = vocabulary.Regexp(`(?i)<governing>\s*$`)
	belonging = vocabulary.Regexp(`^<belonging>`)
	clauseEnd = regexp.MustCompile(`^\s*([,.;:!，。；：！]|$)`)
	setOff    = regexp.MustCompile(`^\s*[,:，：]`)
	limited   = vocabulary.Regexp(`(?i)^[\s,，(（]*<limiting>`)
	now       = vocabulary.Regexp(`(?i)<now>`)
	pointing  = vocabulary.Regexp(`(?i)<pointing>`)
)

func (p phrase) opens(request string) bool { return p.start <= len(courteous.FindString(request)) }

// mayBeForLater goes by a phrase's place in its sentence, so that most times that are values cost no question.
func (p phrase) mayBeForLater(request string) bool {
	text, after := request[p.start:p.end], request[p.end:]
	hasTime, hasDay := p.hasClock || p.part != "", p.hasDay || p.weekdays != nil
	switch {
	case p.repeats && (p.pieces > 1 || len(sense.Words(text)) > 1):
		return true
	case governed.MatchString(request[:p.start]), belonging.MatchString(after):
		return false
	case p.repeats: // "weekly" may also tell which report is meant
		return p.opens(request) || clauseEnd.MatchString(after)
	}
	isAhead := p.hasClock || p.daysAhead > 0 || p.weekdays != nil
	return p.delay > 0 || hasTime && hasDay || isAhead && p.opens(request)
}

func candidatesIn(request string) []phrase {
	return slices.DeleteFunc(phrasesIn(request), func(p phrase) bool { return !p.mayBeForLater(request) })
}

// IsIn is true for a text that ends in a time, as "tea tomorrow" does, or has one that may be for a schedule.
func IsIn(text string) bool {
	return slices.ContainsFunc(phrasesIn(text), func(p phrase) bool { return p.end == len(text) || p.mayBeForLater(text) && p.start > 0 })
}

// Recurrence is the part of a request that speaks of a repeating time, such as "every day", or empty.
func Recurrence(request string) string {
	for _, p := range candidatesIn(request) {
		if p.repeats {
			return request[p.start:p.end]
		}
	}
	return ""
}

// DoneOnce adds a line to the answer of a request that speaks of a repeating time, and was done at once.
func DoneOnce(request, answer string) string {
	if said := Recurrence(request); said != "" {
		return strings.TrimSpace(fmt.Sprintf("%s\n\nThis was done once, and now: “%s” was not taken for a schedule.", answer, said))
	}
	return answer
}

// Split returns nil for a request that is to be done now. A model says whether a time is when errand is to act, or only
// a value or a condition. It is not asked about a repeating time that opens the request and is set off by a comma.
func Split(ctx context.Context, adviser *choice.Adviser, request string) (*Schedule, error) {
	candidates := candidatesIn(request)
	if len(candidates) == 0 {
		return nil, nil
	}
	if first := candidates[0]; first.repeats && first.opens(request) && setOff.MatchString(request[first.end:]) {
		return first.schedule(request)
	}
	answer, err := adviser.Say(ctx, prompt(request), model.Request{Messages: examples, MaxTokens: answerTokens})
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrNoAnswer, err)
	}
	copied := strings.Trim(answer.Text, " \n\"“”.。,，")
	if strings.EqualFold(copied, atOnce) {
		return nil, nil
	}
	at := sense.Index(request, copied)
	if at == nil {
		return nil, fmt.Errorf("%w: the model cannot tell whether this is for later", ErrUnclear)
	}
	i := slices.IndexFunc(candidates, func(p phrase) bool { return p.start < at[1] && at[0] < p.end })
	if i < 0 {
		return nil, fmt.Errorf("%w: errand cannot read “%s” as a time", ErrUnclear, copied)
	}
	return candidates[i].schedule(request) // the whole of it, if the model has copied only a part
}

// schedule takes the phrase out of its request.
func (p phrase) schedule(request string) (*Schedule, error) {
	said, before, after := request[p.start:p.end], request[:p.start], request[p.end:]
	times, ok := p.times()
	switch {
	case !ok:
		return nil, fmt.Errorf("%w: errand cannot read “%s” as one time", ErrUnclear, said)
	case limited.MatchString(after):
		return nil, fmt.Errorf("%w: errand cannot read what follows “%s”", ErrUnclear, said)
	case p.opens(request):
		before = ""
	}
	task := joined(before, after)
	switch unquoted := sense.Unquoted(task); {
	case len(sense.Words(task)) == 0:
		return nil, fmt.Errorf("%w: it does not say what to do", ErrUnclear)
	case now.MatchString(unquoted), Recurrence(task) != "", p.repeats && slices.ContainsFunc(phrasesIn(task), isStrayClock(p, task)):
		return nil, fmt.Errorf("%w: it names another time besides “%s”", ErrUnclear, said)
	}
	return &Schedule{Said: said, Task: task, Times: times}, nil
}

// isStrayClock finds the hour in "Every day, archive the mail at 9", which may be the schedule's or the mail's.
func isStrayClock(p phrase, task string) func(phrase) bool {
	return func(other phrase) bool {
		return other.hasClock && !p.hasClock && !governed.MatchString(task[:other.start])
	}
}

func joined(before, after string) string {
	before, after = strings.TrimRight(before, ",， "), strings.TrimLeft(after, " ")
	if before == "" {
		return strings.TrimLeft(after, ",，:： ")
	}
	if clauseEnd.MatchString(after) || terms.HasHan(before) && terms.HasHan(after) {
		return before + after
	}
	return before + " " + after
}

// LeansOnEarlier is true for a task with a word such as "that". In a conversation it may mean nothing by itself.
func (s Schedule) LeansOnEarlier() bool { return pointing.MatchString(sense.Unquoted(s.Task)) }
