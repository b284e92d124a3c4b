package rig

import "encoding/json"

// Layout is the way in which transformers.js takes a family of hybrid models: their files, their states and their positions.
type Layout string

// The layouts, by their model_type.
const (
	LFM2    Layout = "lfm2"
	Granite Layout = "granitemoehybrid"
	Qwen35  Layout = "qwen3_5"
)

const (
	hybridTokens = 258
	// convWidth is how many tokens a convolution's state holds.
	convWidth = 3
	// alphabet is how many letters it writes. A prime lets no factor hide a difference.
	alphabet = 23
)

// HybridRepository holds a stand-in for a hybrid model, with its chat template in a file of its own, which joins the
// messages. It does sums, so that HybridReply can say what it must write, and any state that is lost or stale changes that.
func HybridRepository(layout Layout) Repository {
	files := TinyRepository("")
	files["tokenizer_config.json"] = []byte(`{"eos_token": "<|im_end|>"}`)
	files["chat_template.jinja"] = []byte(`{% for m in messages %}{{ m.content }};{% endfor %}{% if add_generation_prompt %}>{% endif %}`)
	config := map[string]any{"model_type": layout, "num_hidden_layers": 2, "num_attention_heads": 1, "hidden_size": 1}
	switch layout {
	case LFM2:
		config["layer_types"] = []string{"conv", "full_attention"}
		files[Weights] = hybridDecoder(layout, "")
	case Granite:
		config["layer_types"] = []string{"mamba", "attention"}
		files[Weights] = hybridDecoder(layout, "ssm")
	case Qwen35:
		config["model_type"], config["layer_types"] = "qwen3_5_text", []string{"linear_attention", "full_attention"}
		config = map[string]any{
			"model_type": layout, "architectures": []string{"Qwen3_5ForConditionalGeneration"},
			"text_config": config, "vision_config": map[string]any{"spatial_merge_size": 2},
		}
		g := &graph{}
		g.node("Identity", nil, []string{g.embed()}, g.port(12, "inputs_embeds", onnxFloat, "batch_size", "sequence_length", 1))
		delete(files, Weights)
		files["onnx/embed_tokens_q4.onnx"], files["onnx/decoder_model_merged_q4.onnx"] = g.model(), hybridDecoder(layout, "recurrent")
	}
	files["config.json"], _ = json.Marshal(config) // it is plain data
	return files
}

// HybridReply is the first letters that such a model writes after a prompt.
func HybridReply(layout Layout, prompt string, letters int) string {
	text := []byte(prompt)
	for range letters {
		sum := 0
		for position, token := range text {
			sum += int(token) // the attention's cache
			if position >= len(text)-convWidth {
				sum += int(token)
			}
			if layout != LFM2 {
				sum += int(token) * position
			}
		}
		text = append(text, byte('a'+sum%alphabet))
	}
	return string(text[len(prompt):])
}

// embed gives each token its own number as its embedding.
func (g *graph) embed() string {
	ids := g.node("Cast", attributes{"to": onnxFloat}, []string{g.port(11, "input_ids", onnxInt64, "batch_size", "sequence_length")})
	return g.do("Unsqueeze", ids, g.whole(2))
}

func (g *graph) whole(number int64) string { return g.constant(onnxInt64, []int64{number}, 1) }

func (g *graph) sum(x string) string {
	return g.node("ReduceSum", attributes{"keepdims": 0}, []string{x})
}

// hybridDecoder has a convolution's state, a cache of keys and values, and a recurrent state if that is named.
func hybridDecoder(layout Layout, recurrent string) []byte {
	g := &graph{}
	g.port(11, "attention_mask", onnxInt64, "batch_size", "total_sequence_length")
	var x, positions string
	if layout == Qwen35 {
		x = g.port(11, "inputs_embeds", onnxFloat, "batch_size", "sequence_length", 1)
		positions = g.do("Gather", g.port(11, "position_ids", onnxInt64, 3, "batch_size", "sequence_length"), g.whole(2))
	} else {
		x, positions = g.embed(), g.port(11, "position_ids", onnxInt64, "batch_size", "sequence_length")
	}
	row := g.do("Reshape", x, g.constant(onnxInt64, []int64{1, 1, -1}, 3))

	window := g.node("Concat", attributes{"axis": 2}, []string{g.port(11, "past_conv.0", onnxFloat, "batch_size", 1, convWidth), row})
	last := []string{window, g.whole(-convWidth), g.whole(1 << 30), g.whole(2)}
	total := g.sum(g.node("Slice", nil, last, g.port(12, "present_conv.0", onnxFloat, "batch_size", 1, convWidth)))

	if recurrent != "" {
		weighted := g.sum(g.do("Mul", row, g.node("Cast", attributes{"to": onnxFloat}, []string{positions})))
		past := g.port(11, "past_"+recurrent+".0", onnxFloat, "batch_size", 1)
		present := g.node("Add", nil, []string{past, weighted}, g.port(12, "present_"+recurrent+".0", onnxFloat, "batch_size", 1))
		total = g.do("Add", total, g.sum(present))
	}

	var cache string
	for _, part := range []string{"key", "value"} {
		past := g.port(11, "past_key_values.1."+part, onnxFloat, "batch_size", 1, "past_sequence_length", 1)
		present := g.port(12, "present.1."+part, onnxFloat, "batch_size", 1, "total_sequence_length", 1)
		cache = g.node("Concat", attributes{"axis": 2}, []string{past, g.do("Unsqueeze", x, g.whole(1))}, present)
	}
	total = g.node("Cast", attributes{"to": onnxInt64}, []string{g.do("Add", total, g.sum(cache))})

	scores := make([]float32, alphabet*hybridTokens)
	for letter := range alphabet {
		scores[letter*hybridTokens+'a'+letter] = 1
	}
	letter := g.do("Mod", total, g.constant(onnxInt64, []int64{alphabet}, 1, 1))
	logits := g.port(12, "logits", onnxFloat, "batch_size", 1, hybridTokens)
	g.node("Gather", nil, []string{g.constant(onnxFloat, scores, alphabet, hybridTokens), letter}, logits)
	return g.model()
}
