package watch

import (
	"embed"
	"fmt"
	"regexp"
	"strings"

	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

// timeNoise matches what changes only because time passes: an age, a clock with seconds, and the time at which a page says that it was made.
var timeNoise = vocabulary.Regexp(`(?i)<age>|(\d{4}[-/年]\d\d?[-/月]\d\d?日?[ T]*)?\d\d?:\d\d:\d\d(\.\d+)?( ?[ap]m\b)?|<renderTime>`)

// noiseFilter returns the function that takes the noise out of a text.
func (s Spec) noiseFilter() (func(string) string, error) {
	patterns := []*regexp.Regexp{}
	for _, text := range s.Ignore {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return nil, fmt.Errorf("cannot ignore %q: %w", text, err)
		}
		patterns = append(patterns, pattern)
	}
	patterns = append(patterns, timeNoise)
	return func(text string) string {
		for _, pattern := range patterns {
			text = pattern.ReplaceAllString(text, "")
		}
		return strings.Join(strings.Fields(text), " ")
	}, nil
}
