package spelled

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
	"errand/internal/plan/intent"
)

var counted = regexp.MustCompile(`^(\pL+)(?: \pL+)? (\d+)$`)

// position reads a name such as "checkbox 2". nth is zero for any other.
func (s Step) position() (kind string, nth int) {
	parts := counted.FindStringSubmatch(s.On)
	if parts == nil {
		return "", 0
	}
	nth, _ = strconv.Atoi(parts[2]) // one that is too large counts no control
	return strings.ToLower(parts[1]), nth
}

// isSaid is true for a step that code can take, and whose words are the request's own.
func (s Step) isSaid(request string) bool {
	_, nth := s.position()
	isNamed := sense.Holds(request, s.On) || nth > 0 && slices.Contains(terms.Of(request), strconv.Itoa(nth))
	switch s.Do {
	case Click, Untick, Find, Hover:
		return isNamed
	case Scroll, Tab:
		return true
	case Type:
		return s.Text != "?" && s.Text != "" && strings.Contains(request, s.Text)
	}
	return false
}

// unused is a request without the words of some steps.
func (p Plan) unused(request string) string {
	var phrases []string
	for _, step := range p {
		phrases = append(phrases, step.Text, step.On)
	}
	return sense.Without(request, phrases)
}

// isWhole is true if the steps have all of a request's values and names, and nothing in it qualifies them.
func (p Plan) isWhole(request string) bool {
	unused := p.unused(request)
	figures := terms.Set(terms.SpelledNumbers(unused))
	for _, value := range slices.Concat(sense.Values(unused), intent.Names(unused)) {
		figures = append(figures, terms.Of(value)...)
	}
	for _, step := range p {
		if _, nth := step.position(); nth > 0 {
			figures = figures.Without(terms.Of(strconv.Itoa(nth) + " st nd rd th"))
		}
	}
	return len(figures) == 0 && !intent.IsQualified(unused)
}

// usesVerbAsButton is true for a click such as "Renew" in "Renew my loan". The request has not said which button that is.
func (s Step) usesVerbAsButton(request string) bool {
	for _, clause := range intent.Clauses(request) {
		if at := sense.Index(clause, s.On); at != nil && at[0] == 0 && len(terms.Of(clause[at[1]:])) > 0 && sense.Alters(s.On) {
			return true
		}
	}
	return false
}

// Takeable is how many of a plan's steps code may take. It is none unless they say all that the request does.
func (p Plan) Takeable(request string, label intent.Label) int {
	isUnnamed := func(s Step) bool {
		deletesUnnamed := label.Deletes && !slices.Contains(sense.Quoted(request), s.On)
		return s.Do == Click && p.Count(Find) == 0 && (deletesUnnamed || s.usesVerbAsButton(request))
	}
	if !p.isWhole(request) || slices.ContainsFunc(p, isUnnamed) {
		return 0
	}
	if i := slices.IndexFunc(p, func(s Step) bool { return !s.isSaid(request) }); i >= 0 {
		return i
	}
	return len(p)
}

// Meets is true if a request is met once all of the plan's steps are taken.
func (p Plan) Meets(request string) bool {
	last := p[len(p)-1].Do
	fillsWhatItOpened := last == Type && p.Count(Click) > 0
	hasFurtherCommand := slices.ContainsFunc(intent.Clauses(request), func(clause string) bool {
		isUsed := p.unused(clause) != clause || strings.Contains(clause, "“”")
		return !isUsed && len(sense.Commands(clause)) > 0 && !sense.Leads(clause)
	})
	return last != Find && !fillsWhatItOpened && !hasFurtherCommand && !intent.HasQuestion(request)
}
