package intent

import (
	_ "embed"
	"strings"

	"errand/internal/plan/choice"
	"errand/model"
)

// openingText has the instructions, and after them the examples. labelsText and choicesText have further ones.
// They follow only for their own kind of question, since a small model does best with the examples that it has seen last.
var (
	//go:embed opening.txt
	openingText string
	//go:embed labels.txt
	labelsText string
	//go:embed choices.txt
	choicesText string
)

var opening = readOpening()

func readOpening() []model.Message {
	instructions, examples, _ := strings.Cut(strings.ReplaceAll(openingText, "\r", ""), "\n\n")
	return append([]model.Message{{Role: model.System, Content: instructions}}, ReadExamples(examples)...)
}

// ReadExamples parts them at empty lines. The last line of each is the answer, and the others begin with ">".
func ReadExamples(text string) (messages []model.Message) {
	for example := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(text, "\r", "")), "\n\n") {
		end := strings.LastIndexByte(example, '\n')
		question := strings.ReplaceAll(example[len("> "):end], "\n> ", "\n")
		messages = append(messages,
			model.Message{Role: model.User, Content: question}, model.Message{Role: model.Assistant, Content: example[end+1:]})
	}
	return messages
}

// NewAdviser returns the adviser for a task, which knows some answers already.
func NewAdviser(m choice.Model, known map[string]choice.Answer) *choice.Adviser {
	return &choice.Adviser{Model: m, Opening: opening, Choices: ReadExamples(choicesText), Known: known}
}
