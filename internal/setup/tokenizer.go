package setup

import (
	"encoding/json"
	"slices"
)

// digitwiseSplit is Qwen2's rule for splitting text into words, which Ollama knows by its hash.
const digitwiseSplit = `(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+`

// spellOutSplit returns a tokenizer.json that Ollama imports faithfully.
//
// Ollama recognises a way of splitting text only by its regular expression. SmolLM's and
// StarCoder's tokenizers have none: they name a built-in rule, with digits apart. Ollama then
// parts every sign from the space before it, so that the model reads JSON in pieces that it was
// never trained on, and writes nonsense. The nearest rule that Ollama knows is put in their place.
func spellOutSplit(tokenizer []byte) ([]byte, error) {
	type step struct {
		Type             string `json:"type"`
		IndividualDigits bool   `json:"individual_digits"`
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(tokenizer, &fields); err != nil {
		return nil, err
	}
	var split struct {
		Steps []step `json:"pretokenizers"`
	}
	_ = json.Unmarshal(fields["pre_tokenizer"], &split) // any other form is left as it is
	if !slices.Equal(split.Steps, []step{{"Digits", true}, {"ByteLevel", false}}) {
		return tokenizer, nil
	}
	var err error
	fields["pre_tokenizer"], err = json.Marshal(map[string]any{"type": "Sequence", "pretokenizers": []any{
		map[string]any{"type": "Split", "pattern": map[string]string{"Regex": digitwiseSplit}, "behavior": "Isolated"},
		map[string]any{"type": "ByteLevel", "use_regex": false},
	}})
	if err != nil {
		return nil, err
	}
	return json.Marshal(fields)
}
