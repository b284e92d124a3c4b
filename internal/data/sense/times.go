package sense

import "regexp"

var times = regexp.MustCompile(`(?i)\b(every|each|once an?|twice an?) (\d+ |other )?(minute|hour|day|morning|evening|night|week|weekday|month|(mon|tues|wednes|thurs|fri|satur|sun)day)s?\b` +
	`|\bin (\d+|an?|half an) (minute|hour)s?\b|\bschedule (this|it|a task)\b|每(天|日|晚|周|月|隔|个?小时|\d+)|(分钟|小时)[之以]?后|定时`)

// SpeaksOfTimes is true for a request that may be for a schedule.
func SpeaksOfTimes(request string) bool { return times.MatchString(request) }
