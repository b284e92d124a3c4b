package watch

import (
	"fmt"
	"regexp"
	"strings"
)

// passingTime matches what changes only because time passes: an age, a clock with seconds, and the time at which a page says that it was made.
var passingTime = regexp.MustCompile(`(?i)\b(\d+|an?|one|a few|about an?) ?(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|weeks?|months?|years?) ago\b|\bjust now\b` +
	`|(\d+|[一两半几])\s*(秒钟?|分钟|个?小时|天|周|个月|年)前|刚刚` +
	`|(\d{4}[-/年]\d\d?[-/月]\d\d?日?[ T]*)?\d\d?:\d\d:\d\d(\.\d+)?( ?[ap]m\b)?` +
	`|\b(generated|rendered|loaded) in [\d.]+ ?(ms|s|seconds)\b`)

// quieter returns the function that takes the noise out of a text.
func (s Spec) quieter() (func(string) string, error) {
	patterns := []*regexp.Regexp{}
	for _, text := range s.Ignore {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return nil, fmt.Errorf("cannot ignore %q: %w", text, err)
		}
		patterns = append(patterns, pattern)
	}
	patterns = append(patterns, passingTime)
	return func(text string) string {
		for _, pattern := range patterns {
			text = pattern.ReplaceAllString(text, "")
		}
		return strings.Join(strings.Fields(text), " ")
	}, nil
}
