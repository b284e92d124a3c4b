package setup

import (
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"path"
	"strings"
	"testing"

	"github.com/ollama/ollama/api"

	"errand/internal/rig"
	"errand/internal/setup/hub"
	"errand/internal/setup/ollamad"
)

type object = map[string]any

// tinySmolLM3 is a repository of random weights, with changes to its config.json.
func tinySmolLM3(layers uint32, changes object) rig.Repository {
	shape := smolLM3{
		Layers: layers, Context: 512, Width: 64, Inner: 96, Heads: 4, KVHeads: 2, Tokens: 261,
		Begin: 257, End: 258, Epsilon: 1e-6, RopeBase: 50, NoRopeEvery: 4, Tied: true,
	}
	config := object{"architectures": []string{"SmolLM3ForCausalLM"}}
	_ = json.Unmarshal(marshal(shape), &config)
	maps.Copy(config, changes)

	var weights []byte
	index, random := object{}, rand.New(rand.NewPCG(1, 1))
	for _, t := range shape.tensors() {
		start, sides, mean := len(weights), []uint32{t.rows, t.columns}, 0.0
		if t.rows == 1 {
			sides, mean = sides[1:], 1
		}
		for range t.rows * t.columns {
			value := float32(mean + math.Round(random.NormFloat64()*16)/64) // exact in either kind of 16 bits
			weights = binary.LittleEndian.AppendUint16(weights, uint16(math.Float32bits(value)>>16))
		}
		index["model."+t.from+".weight"] = object{"dtype": "BF16", "shape": sides, "data_offsets": []int{start, len(weights)}}
	}
	header := append(binary.LittleEndian.AppendUint64(nil, uint64(len(marshal(index)))), marshal(index)...)

	var bytewise struct {
		Model struct{ Vocab object }
	}
	_ = json.Unmarshal(rig.TinyRepository("")["tokenizer.json"], &bytewise)
	bytewise.Model.Vocab["zz"] = 256
	var added []object
	for n, token := range []string{"<|im_start|>", endOfTurn, "<think>", "</think>"} {
		added = append(added, object{"id": 257 + n, "content": token, "special": n < 2})
	}
	model := object{"type": "BPE", "vocab": bytewise.Model.Vocab, "merges": [][]string{{"z", "z"}}}
	return rig.Repository{
		"config.json":       marshal(config),
		"model.safetensors": append(header, weights...),
		"tokenizer.json":    marshal(object{"model": model, "added_tokens": added}),
	}
}

func marshal(value any) []byte {
	data, _ := json.Marshal(value) // it is plain data
	return data
}

// hubOf serves one repository and refuses every other. It notes the files that were asked for.
func hubOf(t *testing.T, repo string, files rig.Repository) (client hub.Client, fetched map[string]bool) {
	site, fetched := rig.NewSite(t, nil), map[string]bool{}
	site.HandleFunc("/api/models/"+repo+"/tree/main", func(w http.ResponseWriter, _ *http.Request) {
		var list []object
		for name, data := range files {
			sum := fmt.Sprintf("%x", sha256.Sum256(data))
			list = append(list, object{"type": "file", "path": name, "size": len(data), "lfs": object{"oid": sum}})
		}
		_, _ = w.Write(marshal(list))
	})
	site.HandleFunc("/"+repo+"/resolve/main/", func(w http.ResponseWriter, r *http.Request) {
		fetched[path.Base(r.URL.Path)] = true
		files.ServeHTTP(w, r)
	})
	return hub.Client{Endpoint: site.URL}, fetched
}

func quietPuller(t *testing.T, server *ollamad.Server) Puller {
	return Puller{Ollama: server.Client, Downloads: t.TempDir(), Progress: func(string, int64, int64) {}}
}

// canQuantize is false from Ollama 0.40.
func canQuantize(t *testing.T, server *ollamad.Server) bool {
	version, err := server.Client.Version(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	var major, minor int
	_, _ = fmt.Sscanf(version, "%d.%d", &major, &minor)
	return major == 0 && minor < 40
}

func quantizingOllama(t *testing.T) *ollamad.Server {
	server := rig.EmptyOllama(t)
	if !canQuantize(t, server) {
		t.Skip("this Ollama quantizes no GGUF file")
	}
	return server
}

func TestSetUpFallsBackOnTheMakersSmolLM3(t *testing.T) {
	puller := quietPuller(t, quantizingOllama(t))
	puller.Hub, _ = hubOf(t, "HuggingFaceTB/SmolLM3-3B", tinySmolLM3(4, nil))
	var asked []string
	dialogue := Dialogue{Say: func(string) {}, Confirm: func(_ context.Context, question string) (bool, error) {
		asked = append(asked, question)
		return true, nil
	}}
	name, err := puller.PullDefault(t.Context(), Catalog, SourceHub, dialogue)
	if err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, strings.Join(asked, "\n"), "Qwen3 4B", "SmolLM3 3B (up to 2.0 GB)", "(up to 6.2 GB)", "!1.7B")

	list, err := puller.Ollama.List(t.Context())
	if err != nil || len(list.Models) != 1 || list.Models[0].Details.Family != "smollm3" {
		t.Fatalf("got %+v, %v", list, err)
	}
	if got := Preferred([]string{"qwen3:1.7b", list.Models[0].Name}); got != name+":latest" {
		t.Errorf("%s is preferred", got)
	}
	request := &api.ChatRequest{Model: name, DebugRenderOnly: true, Messages: []api.Message{{Role: "user", Content: "hello"}}}
	err = puller.Ollama.Chat(t.Context(), request, func(reply api.ChatResponse) error {
		rig.Contains(t, reply.DebugInfo.RenderedTemplate, "hello<|im_end|>\n<|im_start|>assistant\n<think>\n\n</think>\n")
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}

// Up to its third layer a SmolLM3 is a Llama, so Ollama's own conversion can vouch for errand's.
func TestSmolLM3PartsFromLlamaAtTheFourthLayer(t *testing.T) {
	const prompt = "abcdefghijklmnop"
	server := quantizingOllama(t)
	continuation := func(repo string, files rig.Repository) (tokens string) {
		puller := quietPuller(t, server)
		puller.Hub, _ = hubOf(t, repo, files)
		name, err := puller.Pull(t.Context(), "hf:"+repo)
		if err != nil {
			t.Fatal(err)
		}
		request := &api.GenerateRequest{
			Model: name, Prompt: prompt, Raw: true, Stream: new(false), Logprobs: true, KeepAlive: &api.Duration{},
			Options: object{"temperature": 0, "num_predict": 8, "num_thread": 1},
		}
		err = puller.Ollama.Generate(t.Context(), request, func(reply api.GenerateResponse) error {
			if reply.PromptEvalCount != len(prompt) {
				t.Errorf("%s read %d tokens", name, reply.PromptEvalCount)
			}
			for _, token := range reply.Logprobs {
				tokens += fmt.Sprintf("%q %.3f, ", token.Token, token.Logprob)
			}
			return nil
		})
		if err != nil || tokens == "" {
			t.Fatalf("%s wrote %q, %v", name, tokens, err)
		}
		return tokens
	}
	for layers, same := range map[uint32]bool{3: true, 4: false} {
		smol := continuation(fmt.Sprint("maker/smol", layers), tinySmolLM3(layers, nil))
		asLlama := tinySmolLM3(layers, object{"architectures": []string{"LlamaForCausalLM"}})
		if llama := continuation(fmt.Sprint("maker/llama", layers), asLlama); (smol == llama) != same {
			t.Errorf("with %d layers:\n%s\n%s", layers, smol, llama)
		}
	}
}

func TestWeightsThatCannotBeImported(t *testing.T) {
	site := rig.NewSite(t, nil)
	site.HandleFunc("/api/blobs/", func(http.ResponseWriter, *http.Request) {})
	site.HandleFunc("/api/create", func(w http.ResponseWriter, r *http.Request) {
		refusal := "MLX runtime is not available"
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), ".gguf") {
			refusal = "quantization is only supported for safetensors imports"
		}
		http.Error(w, `{"error":"`+refusal+`"}`, http.StatusBadRequest)
	})
	server, cutShort := rig.EmptyOllama(t), tinySmolLM3(1, nil)
	cutShort["model.safetensors"] = cutShort["model.safetensors"][:50_000]
	later := server
	if canQuantize(t, server) {
		later, _ = ollamad.At(site.URL)
	}
	for _, c := range []struct {
		want       string
		server     *ollamad.Server
		files      rig.Repository
		downloaded bool
	}{
		{"only supported for safetensors", later, tinySmolLM3(1, nil), false},
		{"MLX runtime", later, tinySmolLM3(1, object{"architectures": []string{"Qwen3ForCausalLM"}}), false},
		{"architecture", server, tinySmolLM3(1, object{"architectures": []string{"Novel"}}), false},
		{"a variant of SmolLM3", server, tinySmolLM3(1, object{"no_rope_layer_interval": 2}), false},
		{"a variant of SmolLM3", server, tinySmolLM3(1, object{"rope_scaling": object{"type": "yarn"}}), false},
		{"no bfloat16 tensor layers.1.", server, tinySmolLM3(1, object{"num_hidden_layers": 2}), true},
		{"EOF", server, cutShort, true},
	} {
		if c.downloaded && later == server {
			continue // it refuses these before their download
		}
		client, fetched := hubOf(t, "maker/model", c.files)
		puller := quietPuller(t, c.server)
		puller.Hub = client
		_, err := puller.Pull(t.Context(), "hf:maker/model")
		rig.Contains(t, fmt.Sprint(err), c.want)
		if fetched["model.safetensors"] != c.downloaded {
			t.Errorf("%s: fetched %v", c.want, fetched)
		}
	}
}

func TestAModelOutsideTheLibraryIsNotSoughtThere(t *testing.T) {
	candidate := Candidate{Hub: "maker/model"}
	for source, want := range map[string]string{"": "hf:maker/model", SourceHub: "hf:maker/model", SourceLibrary: ""} {
		if got := strings.Join(sourcesOf(candidate, source), " "); got != want {
			t.Errorf("%q: got %q", source, got)
		}
	}
}
