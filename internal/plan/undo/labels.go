package undo

import (
	"embed"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/words"
)

//go:embed words
var wordFiles embed.FS

var (
	vocabulary  = words.Load(wordFiles)
	conjunction = vocabulary.Regexp(`(?i)<and>`)
	savesAlone  = vocabulary.Regexp(`(?i)^<saves>$`)
)

// onlySaves is true for the label of a button that can be pressed again without doing anything twice, such as
// "Save contact" and "Save and close". It is false for "Save and notify" and for "Submit order".
func onlySaves(label string) bool {
	parts := conjunction.Split(label, -1)
	for _, further := range parts[1:] {
		if len(sense.Commands(further)) == 0 || !sense.Leads(further) {
			return false
		}
	}
	commands := sense.Commands(parts[0])
	if len(commands) != 1 {
		return savesAlone.MatchString(label)
	}
	bare := len(sense.Concepts(parts[0])) <= 1
	return commands[0] == "save" || commands[0] == "edit" || commands[0] == "submit" && bare
}

// speaksOf reports whether any of the texts has a command, in any of its forms: "Created" speaks of "add".
func speaksOf(command string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return slices.Contains(sense.Concepts(text), command) })
}

// sends is true for the label of a button that gives something to other people.
func sends(label string) bool {
	return speaksOf("send", label) || speaksOf("publish", label) || speaksOf("reply", label) || speaksOf("share", label)
}

// areOpposites is true for the two labels of a button that turns itself back, such as "Pin" and "Unpin".
func areOpposites(a, b string) bool {
	a, b = sense.Fold(a), sense.Fold(b)
	turnsInto := func(from, to string) bool {
		for _, pair := range vocabulary.List("opposites") {
			one, other, _ := strings.Cut(pair, "/")
			if strings.Contains(from, one) && strings.Replace(from, one, other, 1) == to {
				return true
			}
		}
		return slices.ContainsFunc(strings.Fields(from), func(word string) bool {
			return strings.Replace(from, word, "un"+word, 1) == to
		})
	}
	return turnsInto(a, b) || turnsInto(b, a)
}
