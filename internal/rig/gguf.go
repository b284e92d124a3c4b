package rig

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"strings"
)

// TinyContext is the context of the tiny model, in tokens. It reads a token for each byte.
const TinyContext = 8192

// The types of values in a GGUF file, and the multiple of bytes at which its tensors begin.
const (
	ggufUint32    = 4
	ggufInt32     = 5
	ggufFloat32   = 6
	ggufString    = 8
	ggufArray     = 9
	ggufAlignment = 32
)

type gguf struct{ bytes.Buffer }

func (g *gguf) put(values ...any) {
	for _, value := range values {
		switch value := value.(type) {
		case string:
			g.put(uint64(len(value)))
			g.WriteString(value)
		case []string:
			for _, text := range value {
				g.put(text)
			}
		default:
			_ = binary.Write(g, binary.LittleEndian, value) // a buffer takes everything
		}
	}
}

// TinyModel is a GGUF file of a one-layer Llama with random weights. It says nothing of
// sense, but a real server loads it, counts its tokens and holds it to a schema.
func TinyModel() []byte { return TinyModelEnding("</s>") }

// TinyModelEnding is TinyModel with another token to end a text.
func TinyModelEnding(end string) []byte { return tinyModel(end) }

// TinyChatModel is TinyModel with a chat template of its own, as a file from a model hub has.
func TinyChatModel() []byte {
	// Ollama puts one of its own in the place of a template that is at all like it.
	template := "{# " + strings.Repeat("unlike ", 50) + "#}{% for turn in messages %}{{ turn.role }} says: {{ turn.content }}\n{% endfor %}" +
		"{% if add_generation_prompt %}assistant says:{% endif %}"
	return tinyModel("</s>", []any{"tokenizer.chat_template", uint32(ggufString), template})
}

func tinyModel(end string, moreSettings ...[]any) []byte {
	const width = 64
	tokens, kinds := []string{"<unk>", "<s>", end}, []int32{2, 3, 3}
	for b := range 256 {
		tokens, kinds = append(tokens, fmt.Sprintf("<0x%02X>", b)), append(kinds, 6)
	}
	tokens, kinds = append(tokens, "▁"), append(kinds, 1)
	count := uint64(len(tokens))
	number := func(key string, value uint32) []any { return []any{key, uint32(ggufUint32), value} }
	list := func(key string, kind uint32, items any) []any {
		return []any{key, uint32(ggufArray), kind, count, items}
	}
	settings := [][]any{
		{"general.architecture", uint32(ggufString), "llama"}, {"tokenizer.ggml.model", uint32(ggufString), "llama"},
		{"llama.attention.layer_norm_rms_epsilon", uint32(ggufFloat32), float32(1e-5)},
		number("llama.context_length", TinyContext), number("llama.embedding_length", width), number("llama.feed_forward_length", width),
		number("llama.block_count", 1), number("llama.attention.head_count", 1), number("llama.attention.head_count_kv", 1),
		number("tokenizer.ggml.bos_token_id", 1), number("tokenizer.ggml.eos_token_id", 2),
		list("tokenizer.ggml.tokens", ggufString, tokens), list("tokenizer.ggml.token_type", ggufInt32, kinds),
		list("tokenizer.ggml.scores", ggufFloat32, make([]float32, count)),
	}
	settings = append(settings, moreSettings...)
	type tensor struct {
		name  string
		shape []uint64
	}
	tensors := []tensor{{"token_embd", []uint64{width, count}}, {"output", []uint64{width, count}}}
	for _, name := range []string{"output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"} {
		tensors = append(tensors, tensor{name, []uint64{width}})
	}
	for _, name := range []string{"attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"} {
		tensors = append(tensors, tensor{"blk.0." + name, []uint64{width, width}})
	}

	var file, weights gguf
	file.put([]byte("GGUF"), uint32(3), uint64(len(tensors)), uint64(len(settings)))
	for _, setting := range settings {
		file.put(setting...)
	}
	random := rand.New(rand.NewPCG(1, 1))
	for _, t := range tensors {
		file.put(t.name+".weight", uint32(len(t.shape)), t.shape, uint32(0), uint64(weights.Len()))
		size := uint64(1)
		for _, side := range t.shape {
			size *= side
		}
		for i := range size {
			weight := float32(random.NormFloat64() / 8)
			if t.name == "output" && !isLegible(tokens[i/width]) {
				weight = 0
			}
			weights.put(weight)
		}
	}
	file.put(make([]byte, -file.Len()&(ggufAlignment-1)), weights.Bytes())
	return file.Bytes()
}

// isLegible is false for a byte that is no text by itself. llama-server fails on a reply with such bytes, so the model
// writes them only where a schema makes it.
func isLegible(token string) bool {
	return !strings.HasPrefix(token, "<0x") || token > "<0x20>" && token < "<0x7F>"
}
