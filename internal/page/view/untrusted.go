package view

import (
	"regexp"
	"strings"
)

// templateMarkup finds what chat templates read as the end of a turn or as a call, and the marks that Quote sets.
var templateMarkup = regexp.MustCompile(`(?i)<[|｜]|[|｜]>|<<\s*/?SYS\s*>>|\[/?(?-i:INST|SYSTEM_PROMPT|AVAILABLE_TOOLS|TOOL_(CALLS|RESULTS|CONTENT)|ARGS|THINK|gMASK)\]|` +
	`<\s*/?\s*(s|bos|eos|sop|think|page|tools?|tool_(calls?|response)|(start|end)_of_\w+|(start|end)_function_\w+|function_(calls?|results?)|extra_id_\d+|seed:\w+)\s*>|<function=`)

var lookalikes = strings.NewReplacer("<", "‹", ">", "›", "[", "⟦", "]", "⟧")

// Defuse makes harmless what could drive a model's template or a terminal, and leaves it legible.
func Defuse(text string) string {
	return templateMarkup.ReplaceAllStringFunc(legible(text), lookalikes.Replace)
}

var forgedTask = regexp.MustCompile(`(?m)^(Task|Error):`)

// Quote marks a tool's reply as data from a page, in a way that nothing in it can end.
func Quote(text string) string {
	if text == "" {
		return ""
	}
	return "<page>\n" + forgedTask.ReplaceAllString(Defuse(text), "$1 :") + "\n</page>"
}
