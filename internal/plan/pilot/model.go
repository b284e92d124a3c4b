package pilot

import (
	"regexp"
	"strconv"
	"strings"
)

// Temperature is low, since an agent should do the likeliest thing, but not zero, at
// which small models repeat themselves.
const Temperature = 0.1

// SplitModel returns the kind of server and the model's name there.
func SplitModel(name string) (kind, rest string) {
	if kind, rest, _ := strings.Cut(name, ":"); kind == "ollama" || kind == "openai" || kind == "browser" {
		return kind, rest
	}
	return "ollama", name
}

// billions matches the size in a model's name, as in SmolLM3-3B or gemma-4-E2B.
var billions = regexp.MustCompile(`(?i)(\d+(?:\.\d+)?)B\b`)

// leastToPlan is the size from which a model in the browser plans, in billions of parameters.
const leastToPlan = 2

// isTiny is true for a model in the browser whose name does not show it to be large enough to plan. Such a model
// tells no odds, so each of its guesses would count as sure, and it reads the planner's examples slowly.
func isTiny(name string) bool {
	kind, rest := SplitModel(name)
	if kind != "browser" {
		return false
	}
	match := billions.FindStringSubmatch(rest)
	if match == nil {
		return true
	}
	size, _ := strconv.ParseFloat(match[1], 64) // it is digits
	return size < leastToPlan
}
