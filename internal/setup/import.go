package setup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"
)

// smallModel is the size of 16-bit weights up to which they are kept at 8 bits. A small
// model loses more from 4 bits than a large one, and at 8 a CPU reads prompts faster.
const smallModel = 5 * gigabyte

// laterNames are the quantizations of an Ollama that imports safetensors for MLX, and no longer as GGUF.
var laterNames = map[string]string{"q8_0": "int8", "q4_K_M": "int4"}

var notInName = regexp.MustCompile(`[^a-z0-9._-]+`)

// importName is the name that the server gets for a repository or a path.
func importName(source string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path.Base(source)), ".gguf"), "-gguf")
	if name = strings.Trim(notInName.ReplaceAllString(name, "-"), "._-"); name == "" {
		return "imported"
	}
	return name
}

// importFiles sends a model's files to the server, which converts safetensors and quantizes them.
func (p Puller) importFiles(ctx context.Context, name, dir string, files []string, quantization string) error {
	request := &api.CreateRequest{Model: name, Files: map[string]string{}}
	var weights int64
	for _, file := range files {
		digest, size, err := p.upload(ctx, filepath.Join(dir, file))
		if err != nil {
			return fmt.Errorf("cannot give %s to Ollama: %w", file, err)
		}
		if request.Files[file] = digest; strings.HasSuffix(file, ".safetensors") {
			weights += size
		}
	}
	switch {
	case weights == 0:
	case quantization != "":
		request.Quantize = quantization
	case weights <= smallModel:
		request.Quantize = "q8_0"
	default:
		request.Quantize = "q4_K_M"
	}
	err := p.create(ctx, request)
	if err != nil && strings.Contains(err.Error(), "unsupported quantize type") && laterNames[request.Quantize] != "" {
		request.Quantize = laterNames[request.Quantize]
		err = p.create(ctx, request)
	}
	if err != nil {
		return fmt.Errorf("the import of %s into Ollama failed: %w; a GGUF file of the model may work", name, err)
	}
	return p.completeTemplate(ctx, name)
}

func (p Puller) upload(ctx context.Context, name string) (digest string, size int64, err error) {
	file, err := os.Open(name)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	p.Progress("importing "+filepath.Base(name), 0, 0)
	var content interface {
		io.Reader
		io.ReaderAt
	} = file
	if filepath.Base(name) == "tokenizer.json" {
		data, err := io.ReadAll(file)
		if err == nil {
			data, err = spellOutSplit(data)
		}
		if err != nil {
			return "", 0, err
		}
		content = bytes.NewReader(data)
	}
	sum := sha256.New()
	if size, err = io.Copy(sum, content); err != nil {
		return "", 0, err
	}
	digest = fmt.Sprintf("sha256:%x", sum.Sum(nil))
	if there, _ := p.Ollama.HeadBlob(ctx, digest); there {
		return digest, size, nil
	}
	return digest, size, p.Ollama.CreateBlob(ctx, digest, io.NewSectionReader(content, 0, size))
}
