package rig

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"math"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// Repository is the files of a model for the browser, by their paths.
type Repository map[string][]byte

// ServeHTTP serves them as the hub would, under any name.
func (files Repository) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, path, _ := strings.Cut(r.URL.Path, "/resolve/main/")
	if files[path] == nil {
		http.NotFound(w, r)
		return
	}
	http.ServeContent(w, r, path, time.Time{}, bytes.NewReader(files[path]))
}

// Weights is the path of a repository's ONNX file.
const Weights = "onnx/model_q4.onnx"

// TinyRepository holds a one-layer Llama with random weights and a token for each byte. It favours
// some bytes, the first most, so that under a schema its replies end.
func TinyRepository(favoured string) Repository {
	type object = map[string]any
	shape := Llama{Type: "llama", Width: 64, Inner: 64, Layers: 1, Heads: 2, KVHeads: 1, Tokens: 258, Context: TinyContext, Theta: 1e4, Epsilon: 1e-5}
	vocabulary, bias, unprintable := object{}, make([]float32, shape.Tokens), 0
	for b := range 256 {
		letter := rune(b)
		if b <= 0x20 || b >= 0x7f && b <= 0xa0 || b == 0xad {
			letter, unprintable = rune(0x100+unprintable), unprintable+1
		}
		vocabulary[string(letter)] = b
	}
	for i, b := range []byte(favoured) {
		bias[b] = float32(100 * (len(favoured) - i))
	}
	files := Repository{Weights: shape.ONNX(func(_ string, size int) (values []float32) {
		for random := rand.New(rand.NewPCG(1, uint64(size))); len(values) < size; {
			values = append(values, float32(random.NormFloat64()/4))
		}
		return values
	}, bias)}
	for path, content := range map[string]any{
		"config.json": shape,
		"tokenizer.json": object{
			"model": object{"type": "BPE", "vocab": vocabulary, "merges": []string{}}, "normalizer": nil, "post_processor": nil,
			"pre_tokenizer": object{"type": "ByteLevel"}, "decoder": object{"type": "ByteLevel"},
			"added_tokens": []object{{"id": 256, "content": "<|im_start|>", "special": true}, {"id": 257, "content": "<|im_end|>", "special": true}},
		},
		"tokenizer_config.json": object{
			"eos_token":     "<|im_end|>",
			"chat_template": "{% for m in messages %}<|im_start|>{{ m.role }}: {{ m.content }}<|im_end|>{% endfor %}{% if add_generation_prompt %}<|im_start|>assistant: {% endif %}",
		},
	} {
		files[path], _ = json.Marshal(content) // it is plain data
	}
	return files
}

// Exported is a real model of Llama's kind, from a folder with its weights as bfloat16 in one model.safetensors.
func Exported(t testing.TB, folder string) Repository {
	files := Repository{}
	for _, name := range []string{"config.json", "generation_config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"} {
		var err error
		if files[name], err = os.ReadFile(filepath.Join(folder, name)); err != nil {
			t.Fatal(err)
		}
	}
	var shape Llama
	var index map[string]struct {
		Offsets [2]uint64 `json:"data_offsets"`
	}
	tensors := files["model.safetensors"]
	start := 8 + binary.LittleEndian.Uint64(tensors)
	if json.Unmarshal(files["config.json"], &shape) != nil || json.Unmarshal(tensors[8:start], &index) != nil {
		t.Fatal(folder, " holds no such model")
	}
	files[Weights] = shape.ONNX(func(name string, size int) []float32 {
		values, data := make([]float32, size), tensors[start+index[name].Offsets[0]:start+index[name].Offsets[1]]
		for i := range values {
			values[i] = math.Float32frombits(uint32(binary.LittleEndian.Uint16(data[2*i:])) << 16)
		}
		return values
	}, make([]float32, shape.Tokens))
	delete(files, "model.safetensors")
	return files
}
