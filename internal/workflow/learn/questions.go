package learn

import (
	"regexp"

	"errand/internal/data/sense"
)

// A lesson may come from a client or a capable model, which make no plan. Its request's form then decides whether the
// workflow ends by reading an answer. It decides nothing about a write.
var (
	question = regexp.MustCompile(`(?i)[?？]|^\W*(what|when|where|who|which|how|why|is|are|does|did)\b|\b(tell|show|give) me\b|\bsummari[sz]e\b|多少|什么|哪|几点|是否|告诉我|总结`)
	enquiry  = regexp.MustCompile(`(?i)^\W*(please )?(list|find|check|get|look up|report|count|read|compare|show)\b|列出|查一?[下询找看]|统计|找出`)
	politely = regexp.MustCompile(`(?i)^\W*(can|could|would|will) you\b`)
)

// wantsAnswer is true for a request that wants an answer. One that was met by acting must be a plain question.
func wantsAnswer(request string, acted bool) bool {
	request = sense.Unquoted(request)
	return question.MatchString(request) && (!acted || !politely.MatchString(request)) || !acted && enquiry.MatchString(request)
}
