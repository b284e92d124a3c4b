package setup

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// smolLM3 is the config.json of a SmolLM3. Ollama runs this architecture but cannot convert
// its safetensors, so errand writes the GGUF file, and Ollama only quantizes it.
type smolLM3 struct {
	Layers      uint32  `json:"num_hidden_layers"`
	Context     uint32  `json:"max_position_embeddings"`
	Width       uint32  `json:"hidden_size"`
	Inner       uint32  `json:"intermediate_size"`
	Heads       uint32  `json:"num_attention_heads"`
	KVHeads     uint32  `json:"num_key_value_heads"`
	Tokens      uint32  `json:"vocab_size"`
	Begin       uint32  `json:"bos_token_id"`
	End         uint32  `json:"eos_token_id"`
	Epsilon     float32 `json:"rms_norm_eps"`
	RopeBase    float32 `json:"rope_theta"`
	RopeScaling any     `json:"rope_scaling"`
	NoRopeEvery int     `json:"no_rope_layer_interval"`
	Tied        bool    `json:"tie_word_embeddings"`
}

// smolLM3Kind is the least metadata with which Ollama quantizes a file.
var smolLM3Kind = [][]any{
	{"general.architecture", ggufString, "smollm3"},
	{"general.file_type", ggufUint32, ggufBF16File},
}

// readSmolLM3 returns nil for a folder with any other model.
func readSmolLM3(dir string) (*smolLM3, error) {
	config, err := os.ReadFile(filepath.Join(dir, "config.json"))
	if err != nil || !strings.Contains(string(config), `"SmolLM3ForCausalLM"`) {
		return nil, err
	}
	var m smolLM3
	if err := json.Unmarshal(config, &m); err != nil {
		return nil, fmt.Errorf("config.json: %w", err)
	}
	// Ollama leaves out the rotation of positions in every fourth layer, whatever the file says.
	usualRope := m.NoRopeEvery == 4 && m.RopeBase > 0 && m.RopeScaling == nil
	usualShape := m.Tied && m.Heads > 0 && m.Width >= m.Heads && m.Width%ggufAlignment == 0
	if !usualRope || !usualShape {
		return nil, errors.New("its config.json describes a variant of SmolLM3 that errand cannot convert")
	}
	return &m, nil
}

// settings are the metadata of the GGUF file, with the tokenizer.
func (m *smolLM3) settings(dir string) ([][]any, error) {
	var tokenizer struct {
		Model struct {
			Vocab  map[string]uint32
			Merges [][]string
		}
		Added []struct {
			ID      uint32
			Content string
			Special bool
		} `json:"added_tokens"`
	}
	data, err := os.ReadFile(filepath.Join(dir, "tokenizer.json"))
	if err == nil {
		err = json.Unmarshal(data, &tokenizer)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the tokenizer: %w", err)
	}
	const normal, control, userDefined = 1, 3, 4
	tokens, kinds := make([]string, m.Tokens), make([]int32, m.Tokens)
	set := func(id uint32, text string, kind int32) {
		if id < m.Tokens { // the model has no weights for any other
			tokens[id], kinds[id] = text, kind
		}
	}
	for text, id := range tokenizer.Model.Vocab {
		set(id, text, normal)
	}
	for _, token := range tokenizer.Added {
		set(token.ID, token.Content, userDefined) // shown in a reply, as <tool_call> must be
		if token.Special {
			set(token.ID, token.Content, control)
		}
	}
	var merges []string
	for _, pair := range tokenizer.Model.Merges {
		merges = append(merges, strings.Join(pair, " "))
	}
	return slices.Concat(smolLM3Kind, [][]any{
		{"smollm3.block_count", ggufUint32, m.Layers},
		{"smollm3.context_length", ggufUint32, m.Context},
		{"smollm3.embedding_length", ggufUint32, m.Width},
		{"smollm3.feed_forward_length", ggufUint32, m.Inner},
		{"smollm3.attention.head_count", ggufUint32, m.Heads},
		{"smollm3.attention.head_count_kv", ggufUint32, m.KVHeads},
		{"smollm3.attention.layer_norm_rms_epsilon", ggufFloat32, m.Epsilon},
		{"smollm3.rope.freq_base", ggufFloat32, m.RopeBase},
		{"tokenizer.ggml.model", ggufString, "gpt2"},
		// The tokenizer is Llama 3's, except that it puts no token before a text.
		{"tokenizer.ggml.pre", ggufString, "llama-bpe"},
		{"tokenizer.ggml.add_bos_token", ggufBool, false},
		{"tokenizer.ggml.bos_token_id", ggufUint32, m.Begin},
		{"tokenizer.ggml.eos_token_id", ggufUint32, m.End},
		{"tokenizer.ggml.tokens", ggufArray, ggufString, uint64(len(tokens)), tokens},
		{"tokenizer.ggml.token_type", ggufArray, ggufInt32, uint64(len(kinds)), kinds},
		{"tokenizer.ggml.merges", ggufArray, ggufString, uint64(len(merges)), merges},
	}), nil
}

// tensor is a table of weights, under its names in safetensors and in GGUF.
type tensor struct {
	from, to      string
	rows, columns uint32
	// headRows is the size of a head in the tensors whose outputs are rotated, and otherwise zero.
	headRows uint32
}

func (m *smolLM3) tensors() []tensor {
	head := m.Width / m.Heads
	all := []tensor{{"embed_tokens", "token_embd", m.Tokens, m.Width, 0}, {"norm", "output_norm", 1, m.Width, 0}}
	for layer := range m.Layers {
		from, to := fmt.Sprintf("layers.%d.", layer), fmt.Sprintf("blk.%d.", layer)
		all = append(all, []tensor{
			{from + "input_layernorm", to + "attn_norm", 1, m.Width, 0},
			{from + "self_attn.q_proj", to + "attn_q", m.Width, m.Width, head},
			{from + "self_attn.k_proj", to + "attn_k", m.KVHeads * head, m.Width, head},
			{from + "self_attn.v_proj", to + "attn_v", m.KVHeads * head, m.Width, 0},
			{from + "self_attn.o_proj", to + "attn_output", m.Width, m.Width, 0},
			{from + "post_attention_layernorm", to + "ffn_norm", 1, m.Width, 0},
			{from + "mlp.gate_proj", to + "ffn_gate", m.Inner, m.Width, 0},
			{from + "mlp.up_proj", to + "ffn_up", m.Inner, m.Width, 0},
			{from + "mlp.down_proj", to + "ffn_down", m.Width, m.Inner, 0},
		}...)
	}
	return all
}

// writeGGUF writes the model in dir as a GGUF file, with the weights unchanged.
func (m *smolLM3) writeGGUF(w io.Writer, dir string, files []string) error {
	settings, err := m.settings(dir)
	if err != nil {
		return err
	}
	weights := map[string]*io.SectionReader{}
	for _, name := range withSuffix(files, ".safetensors") {
		file, err := os.Open(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		defer file.Close()
		if err := findBF16(file, weights); err != nil {
			return fmt.Errorf("cannot read %s: %w", name, err)
		}
	}
	var index [][]any
	var offset uint64
	for _, t := range m.tensors() {
		rows, columns := uint64(t.rows), uint64(t.columns)
		size := 2 * rows * columns
		if found := weights[t.from]; found == nil || uint64(found.Size()) != size {
			return fmt.Errorf("it has no bfloat16 tensor %s of %d by %d", t.from, rows, columns)
		}
		entry := []any{t.to + ".weight", uint32(2), columns, rows, ggufBF16, offset}
		if rows == 1 {
			entry, size = []any{t.to + ".weight", uint32(1), columns, ggufF32, offset}, 2*size
		}
		index, offset = append(index, entry), offset+size
	}
	if _, err := w.Write(ggufHeader(settings, index)); err != nil {
		return err
	}
	for _, t := range m.tensors() {
		if err := t.write(w, weights[t.from]); err != nil {
			return fmt.Errorf("%s: %w", t.from, err)
		}
	}
	return nil
}

// findBF16 adds the bfloat16 tensors of a safetensors file to found.
func findBF16(file *os.File, found map[string]*io.SectionReader) error {
	var length int64
	if err := binary.Read(file, binary.LittleEndian, &length); err != nil {
		return err
	}
	var index map[string]struct {
		Type    string   `json:"dtype"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	err := json.NewDecoder(io.LimitReader(file, length)).Decode(&index)
	for name, t := range index {
		if t.Type == "BF16" {
			name = strings.TrimSuffix(strings.TrimPrefix(name, "model."), ".weight")
			found[name] = io.NewSectionReader(file, 8+length+t.Offsets[0], t.Offsets[1]-t.Offsets[0])
		}
	}
	return err
}

func (t tensor) write(w io.Writer, weights io.ReaderAt) error {
	row := make([]byte, 2*t.columns)
	for n := range t.rows {
		if t.headRows > 0 {
			// Transformers rotates the first half of a head with the second; Ollama, each row with its neighbour.
			within := n % t.headRows
			n += within/2 + within%2*t.headRows/2 - within
		}
		if _, err := weights.ReadAt(row, int64(n)*int64(len(row))); err != nil {
			return err
		}
		if t.rows == 1 { // Ollama needs a norm as float32, of which bfloat16 is the upper half
			var wide []byte
			for i := 0; i < len(row); i += 2 {
				wide = append(wide, 0, 0, row[i], row[i+1])
			}
			row = wide
		}
		if _, err := w.Write(row); err != nil {
			return err
		}
	}
	return nil
}
