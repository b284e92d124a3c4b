package rig

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// Llama is the shape of a model, as its config.json gives it. Its output shares the weights of its input.
type Llama struct {
	Type    string  `json:"model_type"`
	Width   int     `json:"hidden_size"`
	Inner   int     `json:"intermediate_size"`
	Layers  int     `json:"num_hidden_layers"`
	Heads   int     `json:"num_attention_heads"`
	KVHeads int     `json:"num_key_value_heads"`
	Tokens  int     `json:"vocab_size"`
	Context int     `json:"max_position_embeddings"`
	Theta   float64 `json:"rope_theta"`
	Epsilon float32 `json:"rms_norm_eps"`
}

// The types of a tensor's elements in ONNX, and how many weights share a scale.
const (
	onnxFloat = 1
	onnxByte  = 2
	onnxInt32 = 6
	onnxInt64 = 7
	onnxBlock = 32
)

// message encodes the fields of a protocol buffer, given as numbers and values in turn.
func message(fields ...any) (out []byte) {
	for field := range slices.Chunk(fields, 2) {
		key := uint64(field[0].(int)) << 3
		switch value := field[1].(type) {
		case int:
			out = binary.AppendUvarint(binary.AppendUvarint(out, key), uint64(value))
		case float32:
			out = binary.LittleEndian.AppendUint32(binary.AppendUvarint(out, key|5), math.Float32bits(value))
		case string:
			out = append(out, message(field[0], []byte(value))...)
		case []byte:
			out = append(binary.AppendUvarint(binary.AppendUvarint(out, key|2), uint64(len(value))), value...)
		}
	}
	return out
}

// graph is a GraphProto of onnx.proto, whose field numbers these are.
type graph struct {
	bytes.Buffer
	names int
}

func (g *graph) name() string {
	g.names++
	return fmt.Sprint("t", g.names)
}

func (g *graph) constant(kind int, values any, dims ...int) string {
	data, _ := binary.Append(nil, binary.LittleEndian, values) // they are numbers
	name := g.name()
	fields := []any{2, kind, 8, name, 9, data}
	for _, dim := range dims {
		fields = append(fields, 1, dim)
	}
	g.Write(message(5, message(fields...)))
	return name
}

// port declares an input, in field 11, or an output, in 12. A size is a number or a name.
func (g *graph) port(field int, name string, kind int, sizes ...any) string {
	var shape []byte
	for _, size := range sizes {
		_, named := size.(string)
		shape = append(shape, message(1, message(map[bool]int{false: 1, true: 2}[named], size))...)
	}
	g.Write(message(field, message(1, name, 2, message(1, message(1, kind, 2, shape)))))
	return name
}

type attributes = map[string]any

// node adds an operator, and returns its first output, which is a new one unless some are named.
func (g *graph) node(op string, with attributes, inputs []string, outputs ...string) string {
	fields := []any{4, op}
	if op == "MatMulNBits" || op == "GroupQueryAttention" {
		fields = append(fields, 7, "com.microsoft")
	}
	if outputs == nil {
		outputs = []string{g.name()}
	}
	for _, name := range inputs {
		fields = append(fields, 1, name)
	}
	for _, name := range outputs {
		fields = append(fields, 2, name)
	}
	for name, value := range with {
		if _, whole := value.(int); whole {
			fields = append(fields, 5, message(1, name, 3, value, 20, 2))
		} else {
			fields = append(fields, 5, message(1, name, 2, value, 20, 1))
		}
	}
	g.Write(message(1, message(fields...)))
	return outputs[0]
}

func (g *graph) do(op string, inputs ...string) string { return g.node(op, nil, inputs) }

// project multiplies by a matrix, which it rounds to four bits.
func (g *graph) project(x string, weights []float32, in, out int) string {
	packed, scales := make([]byte, in*out/2), make([]float32, in*out/onnxBlock)
	for b := range scales {
		block := weights[b*onnxBlock:][:onnxBlock]
		if scales[b] = slices.Min(block) / -8; slices.Max(block) > -slices.Min(block) {
			scales[b] = slices.Max(block) / -8
		}
		for i, weight := range block {
			packed[(b*onnxBlock+i)/2] |= byte(min(15, math.Round(float64(weight/scales[b]))+8)) << (i % 2 * 4)
		}
	}
	return g.node("MatMulNBits", attributes{"K": in, "N": out, "bits": 4, "block_size": onnxBlock},
		[]string{x, g.constant(onnxByte, packed, out, in/onnxBlock, onnxBlock/2), g.constant(onnxFloat, scales, len(scales))})
}

// ONNX is the model as transformers.js takes it under the name q4. weights gives each tensor by its
// name in transformers, and bias is added to the scores of the tokens.
func (m Llama) ONNX(weights func(name string, size int) []float32, bias []float32) []byte {
	g, head := &graph{}, m.Width/m.Heads
	ids, mask := g.port(11, "input_ids", onnxInt64, "batch_size", "sequence_length"), g.port(11, "attention_mask", onnxInt64, "batch_size", "total_sequence_length")
	one, last := g.constant(onnxInt64, []int64{1}, 1), g.constant(onnxInt64, []int64{-1})
	small := func(x string) string { return g.node("Cast", attributes{"to": onnxInt32}, []string{x}) }
	past := small(g.do("Sub", g.node("ReduceSum", attributes{"keepdims": 0}, []string{mask, one}), one))
	total := small(g.do("Gather", g.do("Shape", mask), last))
	var cos, sin []float32
	for i := range m.Context * head / 2 {
		s, c := math.Sincos(float64(i/(head/2)) * math.Pow(m.Theta, -float64(i%(head/2))/float64(head/2)))
		cos, sin = append(cos, float32(c)), append(sin, float32(s))
	}
	turns := []string{past, total, g.constant(onnxFloat, cos, m.Context, head/2), g.constant(onnxFloat, sin, m.Context, head/2)}
	norm := func(x, name string) string {
		return g.node("SimplifiedLayerNormalization", attributes{"axis": -1, "epsilon": m.Epsilon}, []string{x, g.constant(onnxFloat, weights(name+".weight", m.Width), m.Width)})
	}
	embedding := g.constant(onnxFloat, weights("model.embed_tokens.weight", m.Tokens*m.Width), m.Tokens, m.Width)
	x := g.do("Gather", embedding, ids)
	for i := range m.Layers {
		layer := fmt.Sprintf("model.layers.%d.", i)
		project := func(x, name string, in, out int) string {
			return g.project(x, weights(layer+name+"_proj.weight", in*out), in, out)
		}
		cache := func(field int, name, length string) string {
			return g.port(field, fmt.Sprintf(name, i), onnxFloat, "batch_size", m.KVHeads, length, head)
		}
		y := norm(x, layer+"input_layernorm")
		y = g.node("GroupQueryAttention", attributes{"num_heads": m.Heads, "kv_num_heads": m.KVHeads, "do_rotary": 1}, append([]string{
			project(y, "self_attn.q", m.Width, m.Width), project(y, "self_attn.k", m.Width, m.KVHeads*head), project(y, "self_attn.v", m.Width, m.KVHeads*head),
			cache(11, "past_key_values.%d.key", "past_sequence_length"), cache(11, "past_key_values.%d.value", "past_sequence_length"),
		}, turns...), g.name(), cache(12, "present.%d.key", "total_sequence_length"), cache(12, "present.%d.value", "total_sequence_length"))
		x = g.do("Add", x, project(y, "self_attn.o", m.Width, m.Width))
		y = norm(x, layer+"post_attention_layernorm")
		gate := project(y, "mlp.gate", m.Width, m.Inner)
		y = g.do("Mul", g.do("Mul", gate, g.do("Sigmoid", gate)), project(y, "mlp.up", m.Width, m.Inner))
		x = g.do("Add", x, project(y, "mlp.down", m.Inner, m.Width))
	}
	x = g.node("Gather", attributes{"axis": 1}, []string{norm(x, "model.norm"), last})
	x = g.node("Gemm", attributes{"transB": 1}, []string{x, embedding, g.constant(onnxFloat, bias, m.Tokens)})
	g.node("Unsqueeze", nil, []string{x, one}, g.port(12, "logits", onnxFloat, "batch_size", 1, m.Tokens))
	return g.model()
}

// model is the graph as the file of a model.
func (g *graph) model() []byte {
	g.Write(message(2, "model"))
	return message(1, 8, 8, message(1, "", 2, 14), 8, message(1, "com.microsoft", 2, 1), 7, g.Bytes())
}
