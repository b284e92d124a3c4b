// Package setup installs what errand needs: a browser, a model server and a model.
package setup

import "slices"

const gigabyte = 1 << 30

// Candidate is a model that set-up can choose. All are instruction models under the Apache-2.0 licence.
type Candidate struct {
	Title string
	// Library is its name in Ollama's library, if it is there, and Hub its repository on Hugging Face.
	Library string
	Hub     string
	// Download is roughly what has to be fetched, in gigabytes.
	Download float64
	// Memory is the least that a machine needs to run it beside a browser, in bytes, with ollamad.PromptCache.
	Memory uint64
}

// Catalog lists the candidates, the best first. The Qwen models know Chinese as well as
// English, and were trained to call tools; SmolLM3 has less Chinese, and SmolLM2 knows English.
// SmolLM3 stands twice, so that a yes to the small download is not taken for a yes to the large one.
// Qwen publishes no GGUF file of its 4B Instruct: Qwen/Qwen3-4B-GGUF is an earlier model, which thinks first.
var Catalog = []Candidate{
	{"Qwen3 4B Instruct", "qwen3:4b-instruct-2507-q4_K_M", "unsloth/Qwen3-4B-Instruct-2507-GGUF", 2.5, 7 * gigabyte},
	{"SmolLM3 3B", "", "ggml-org/SmolLM3-3B-GGUF", 2.0, 6 * gigabyte},
	{"SmolLM3 3B in its makers' larger files", "", "HuggingFaceTB/SmolLM3-3B", 6.2, 6 * gigabyte},
	{"Qwen3 1.7B", "qwen3:1.7b", "Qwen/Qwen3-1.7B-GGUF", 1.8, 5 * gigabyte},
	{"SmolLM2 1.7B Instruct", "smollm2:1.7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF", 1.8, 5 * gigabyte},
	{"Qwen3 0.6B", "qwen3:0.6b", "Qwen/Qwen3-0.6B-GGUF", 0.6, 0},
}

// Fitting lists the candidates that a machine with this much memory can run.
func Fitting(memory uint64) []Candidate {
	return slices.DeleteFunc(slices.Clone(Catalog), func(c Candidate) bool { return c.Memory > memory })
}

// Preferred picks the best of the catalogue among installed models. It is empty if none is there.
func Preferred(installed []string) string {
	for _, candidate := range Catalog {
		for _, name := range []string{candidate.Library, importName(candidate.Hub) + ":latest"} {
			if slices.Contains(installed, name) {
				return name
			}
		}
	}
	return ""
}
