package secret

import (
	"slices"
	"strings"

	"errand/internal/guard"
)

const (
	// announcementReach is how far before a password, in bytes, a word that announces it is looked for.
	announcementReach = 48
	// contextReach is how much of a task on each side of a password tells that place from others.
	contextReach = 10
)

// givenAsPassword returns the placement of a common password: after a word such as "password", as its field's
// parameter in an address, or amid the same words as in the task.
func (p Password) givenAsPassword() placement {
	places := p.placesInTask()
	return func(text string, start, end int) bool {
		isParameter := p.Parameter != "" && strings.HasSuffix(text[:start], p.Parameter+"=")
		asInTask := slices.ContainsFunc(places, func(around [2]string) bool {
			return strings.HasSuffix(text[:start], around[0]) && strings.HasPrefix(text[end:], around[1])
		})
		return standsAlone(text, start, end) && (isParameter || asInTask || isAnnounced(text, start))
	}
}

// placesInTask returns what stands before and after the password in the task, unless a word there announces it.
func (p Password) placesInTask() (places [][2]string) {
	alone := &Mask{}
	alone.addExactly(p.Name, p.Value, standsAlone)
	announced := false
	for line := range strings.Lines(p.Task) {
		line = strings.TrimSpace(line)
		alone.scan(line, true, func(start, end int, _ string) {
			announced = announced || isAnnounced(line, start)
			before, after := line[max(0, start-contextReach):start], line[end:min(len(line), end+contextReach)]
			if before+after != "" {
				places = append(places, [2]string{before, after})
			}
		})
	}
	if announced {
		return nil
	}
	return places
}

func isAnnounced(text string, start int) bool {
	before := text[max(0, start-announcementReach):start]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	// The name in a reference announces nothing.
	if reference := strings.LastIndex(before, "}}"); reference >= 0 {
		before = before[reference:]
	}
	return guard.AnnouncesPassword(before)
}

func isQuoted(text string, start, end int) bool {
	return strings.HasSuffix(text[:start], `"`) && strings.HasPrefix(text[end:], `"`)
}
