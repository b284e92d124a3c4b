package pilot

import "strings"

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
