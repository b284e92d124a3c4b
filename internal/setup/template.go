package setup

import (
	"context"
	_ "embed"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
	kinds "github.com/ollama/ollama/types/model"
)

// chatML lays out a conversation, with tools, for the models whose turns end in endOfTurn.
// Ollama learns the tag that opens a call only from the text under an `if .ToolCalls`.
//
//go:embed chatml.gotmpl
var chatML string

const endOfTurn = "<|im_end|>"

// completeTemplate gives an imported model a chat template if Ollama has found none with tools for it.
// Ollama cannot run the one that comes with a model, and with none at all the model writes nonsense.
func (p Puller) completeTemplate(ctx context.Context, name string) error {
	shown, err := p.Ollama.Show(ctx, &api.ShowRequest{Model: name, Verbose: true})
	if err != nil || slices.Contains(shown.Capabilities, kinds.CapabilityTools) {
		return err
	}
	tokens, _ := shown.ModelInfo["tokenizer.ggml.tokens"].([]any)
	if end, _ := shown.ModelInfo["tokenizer.ggml.eos_token_id"].(float64); int(end) >= len(tokens) || tokens[int(end)] != endOfTurn {
		return nil
	}
	noThought := ""
	if slices.Contains(tokens, "<think>") { // a model that can reason first is told that it has
		noThought = "<think>\n\n</think>\n"
	}
	return p.create(ctx, &api.CreateRequest{Model: name, From: name, Template: strings.ReplaceAll(chatML, "NO_THOUGHT", noThought)})
}
