package panel

import (
	"context"

	"errand/agent"
)

// Wish is a request from the extension. extension/script/shapes.ts says which kind has which fields.
type Wish struct {
	Kind, Text, URL, Choice string
	Tab                     int
	// Here is true for work in the tab itself, and false for work in a new one behind it.
	Here bool
	ID   int64
	// Selection is the text that was selected on the page.
	Selection string
	// Params are those of the workflow that Text names.
	Params   map[string]any
	Settings Settings
}

// Settings are the extension's. Each that is not zero overrides the program's own.
type Settings struct {
	Model, ModelURL, ModelKey string
	MaxSteps                  int
	Think                     bool
}

// Outcome is how a request has ended.
type Outcome struct {
	Status agent.Status
	// Text is the answer, or what went wrong.
	Text  string
	Files []string
}

// Question is one that is waiting for the person.
type Question struct {
	ID      int64    `json:"id"`
	Kind    string   `json:"kind"`
	Text    string   `json:"text"`
	Choices []string `json:"choices"`
}

// Handler carries out requests. Do and Clear are called one at a time, and the others at any time.
type Handler interface {
	// Do takes a request of the kind task, workflow or record.
	Do(ctx context.Context, w Wish) Outcome
	// Clear forgets a tab's conversation.
	Clear(tab int)
	// Workflows lists those for the site of an address, as plain data.
	Workflows(ctx context.Context, url string) any
	Questions(ctx context.Context) ([]Question, error)
	Answer(ctx context.Context, id int64, choice, text string)
}
