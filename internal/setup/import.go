package setup

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/ollama/ollama/api"
)

// smallModel is the size of 16-bit weights up to which they are kept at 8 bits. A small
// model loses more from 4 bits than a large one, and at 8 a CPU reads prompts faster.
const smallModel = 5 * gigabyte

// convertedFile is the name under which the server gets a GGUF file that errand has written.
const convertedFile = "errand-converted.gguf"

// leastIndex describes one weight, which is the least that every Ollama reads as safetensors.
const leastIndex = `{"model.norm.weight":{"dtype":"F32","shape":[1],"data_offsets":[0,4]}}`

// laterNames are the quantizations of an Ollama that imports safetensors for MLX, and no longer as GGUF.
var laterNames = map[string]string{"q8_0": "int8", "q4_K_M": "int4"}

// cannotConvert is how Ollama refuses a kind of safetensors. From 0.40 it needs MLX for all of them.
var cannotConvert = regexp.MustCompile(`unsupported (MLX )?architecture|MLX runtime`)

var notInName = regexp.MustCompile(`[^a-z0-9._-]+`)

// importName is the name that the server gets for a repository or a path.
func importName(source string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(strings.ToLower(path.Base(source)), ".gguf"), "-gguf")
	if name = strings.Trim(notInName.ReplaceAllString(name, "-"), "._-"); name == "" {
		return "imported"
	}
	return name
}

// checkImport finds out from the config.json in dir, before the weights are fetched, that the server would refuse them.
func (p Puller) checkImport(ctx context.Context, dir, quantization string) error {
	smol, err := readSmolLM3(dir)
	if err != nil {
		return err
	}
	if smol != nil {
		// Later versions of Ollama quantize no GGUF file.
		digest, err := p.uploadBytes(ctx, ggufHeader(smolLM3Kind, nil))
		if err != nil {
			return err
		}
		return p.createAndDelete(ctx, map[string]string{convertedFile: digest}, cmp.Or(quantization, "q4_K_M"))
	}
	config, err := p.uploadFile(ctx, filepath.Join(dir, "config.json"))
	if err != nil {
		return err
	}
	length := binary.LittleEndian.AppendUint64(nil, uint64(len(leastIndex)))
	weights, err := p.uploadBytes(ctx, slices.Concat(length, []byte(leastIndex), make([]byte, 4)))
	if err != nil {
		return err
	}
	// This fails for want of a tokenizer, but Ollama looks at the architecture first.
	err = p.createAndDelete(ctx, map[string]string{"config.json": config, "model.safetensors": weights}, "")
	if err != nil && cannotConvert.MatchString(err.Error()) {
		return err
	}
	return nil
}

// createAndDelete tries an import and keeps nothing of it, not even the uploaded files.
func (p Puller) createAndDelete(ctx context.Context, files map[string]string, quantization string) error {
	const name = "errand-import-trial"
	if err := p.create(ctx, &api.CreateRequest{Model: name, Files: files, Quantize: quantization}); err != nil {
		return err
	}
	return p.Ollama.Delete(ctx, &api.DeleteRequest{Model: name})
}

// importFiles sends a model's files to the server, which converts safetensors and quantizes them.
func (p Puller) importFiles(ctx context.Context, name, dir string, files []string, quantization string) error {
	digests, err := p.uploadModel(ctx, dir, files)
	if err != nil {
		return fmt.Errorf("cannot give %s to Ollama: %w", name, err)
	}
	request := &api.CreateRequest{Model: name, Files: digests}
	var weights int64
	for _, file := range withSuffix(files, ".safetensors") {
		if info, err := os.Stat(filepath.Join(dir, file)); err == nil {
			weights += info.Size()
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
	err = p.create(ctx, request)
	if err != nil && strings.Contains(err.Error(), "unsupported quantize type") && laterNames[request.Quantize] != "" {
		request.Quantize = laterNames[request.Quantize]
		err = p.create(ctx, request)
	}
	if err != nil {
		return fmt.Errorf("the import of %s into Ollama failed: %w; a GGUF file of the model may work", name, err)
	}
	if digests[convertedFile] != "" {
		_ = p.createAndDelete(ctx, digests, "") // this only frees the disk of the 16-bit copy
	}
	return p.completeTemplate(ctx, name)
}

// uploadModel returns the digests of what it has sent, by the names of the files.
func (p Puller) uploadModel(ctx context.Context, dir string, files []string) (digests map[string]string, err error) {
	var smol *smolLM3
	if slices.Contains(files, "config.json") {
		if smol, err = readSmolLM3(dir); err != nil {
			return nil, err
		}
	}
	if smol != nil {
		p.Progress("converting to GGUF", 0, 0)
		digest, err := p.upload(ctx, func(w io.Writer) error { return smol.writeGGUF(w, dir, files) })
		return map[string]string{convertedFile: digest}, err
	}
	digests = map[string]string{}
	for _, file := range files {
		if digests[file], err = p.uploadFile(ctx, filepath.Join(dir, file)); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
	}
	return digests, nil
}

func (p Puller) uploadFile(ctx context.Context, name string) (digest string, err error) {
	p.Progress("importing "+filepath.Base(name), 0, 0)
	return p.upload(ctx, func(w io.Writer) error {
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		if filepath.Base(name) != "tokenizer.json" {
			_, err = io.Copy(w, file)
			return err
		}
		data, err := io.ReadAll(file)
		if err == nil {
			data, err = spellOutSplit(data)
		}
		if err == nil {
			_, err = w.Write(data)
		}
		return err
	})
}

func (p Puller) uploadBytes(ctx context.Context, data []byte) (digest string, err error) {
	return p.upload(ctx, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// upload calls write twice, because the server wants the digest before the content.
func (p Puller) upload(ctx context.Context, write func(io.Writer) error) (digest string, err error) {
	sum := sha256.New()
	if err := write(sum); err != nil {
		return "", err
	}
	digest = fmt.Sprintf("sha256:%x", sum.Sum(nil))
	if there, _ := p.Ollama.HeadBlob(ctx, digest); there {
		return digest, nil
	}
	content, w := io.Pipe()
	defer content.Close()
	go func() { w.CloseWithError(write(w)) }()
	return digest, p.Ollama.CreateBlob(ctx, digest, content)
}
