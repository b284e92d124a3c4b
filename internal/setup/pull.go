package setup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/ollama/ollama/api"

	"errand/internal/setup/hub"
	"errand/internal/setup/ollamad"
)

// Progress hears how far a piece of work has got. total is zero when it is not known.
type Progress func(what string, done, total int64)

// Puller brings models into an Ollama server.
type Puller struct {
	Ollama *api.Client
	Hub    hub.Client
	// Downloads is the folder for files on their way from the hub.
	Downloads string
	Progress  Progress
}

// NewPuller pulls into a server from the hub that the environment names.
func NewPuller(home string, server *ollamad.Server, progress Progress) Puller {
	return Puller{Ollama: server.Client, Hub: hub.FromEnvironment(), Downloads: filepath.Join(home, "downloads"), Progress: progress}
}

// Pull gets a model and returns its name on the server. The source is a name in Ollama's
// library, hf:OWNER/REPO with an optional :QUANTIZATION, or a local file or folder.
func (p Puller) Pull(ctx context.Context, source string) (string, error) {
	if repo, ok := strings.CutPrefix(source, "hf:"); ok {
		repo, quantization, _ := strings.Cut(repo, ":")
		return p.fromHub(ctx, repo, quantization)
	}
	_, err := os.Stat(source)
	if err == nil {
		return p.fromDisk(ctx, source)
	}
	if filepath.IsAbs(source) || strings.HasPrefix(source, ".") || strings.HasSuffix(source, ".gguf") {
		return "", err
	}
	name := strings.TrimPrefix(source, "ollama:")
	// Only a registry that the person wrote out with http:// is reached without TLS.
	request := &api.PullRequest{Model: name, Insecure: strings.HasPrefix(name, "http://")}
	if err := p.follow(func(hear func(api.ProgressResponse) error) error { return p.Ollama.Pull(ctx, request, hear) }); err != nil {
		return "", fmt.Errorf("cannot pull %s from Ollama's library: %w", name, err)
	}
	return strings.TrimPrefix(name, "http://"), nil
}

// follow shows the progress of a request to Ollama. Its client finds no fault with an answer that never reaches success.
func (p Puller) follow(request func(hear func(api.ProgressResponse) error) error) error {
	last := ""
	err := request(func(status api.ProgressResponse) error {
		last = status.Status
		p.Progress(status.Status, status.Completed, status.Total)
		return nil
	})
	if err == nil && last != "success" {
		return errors.New("its answer ended before the work was done")
	}
	return err
}

func (p Puller) create(ctx context.Context, request *api.CreateRequest) error {
	return p.follow(func(hear func(api.ProgressResponse) error) error { return p.Ollama.Create(ctx, request, hear) })
}

func (p Puller) fromHub(ctx context.Context, repo, quantization string) (string, error) {
	files, err := p.Hub.List(ctx, repo)
	if err != nil {
		return "", err
	}
	var names []string
	for _, file := range files {
		names = append(names, file.Path)
	}
	if names, err = chooseFiles(names, quantization); err != nil {
		return "", fmt.Errorf("%s: %w", repo, err)
	}
	dir := filepath.Join(p.Downloads, filepath.FromSlash(repo))
	download := func(wanted ...string) error {
		for _, file := range files {
			if slices.Contains(wanted, file.Path) {
				progress := func(done int64) { p.Progress("downloading "+file.Path, done, file.Size) }
				if err := p.Hub.Download(ctx, repo, file, dir, progress); err != nil {
					return err
				}
			}
		}
		return nil
	}
	if slices.Contains(names, "config.json") {
		if err := download("config.json"); err != nil {
			return "", err
		}
		if err := p.checkImport(ctx, dir, quantization); err != nil {
			return "", fmt.Errorf("this Ollama cannot import %s: %w; a GGUF file of the model may work", repo, err)
		}
	}
	if err := download(names...); err != nil {
		return "", err
	}
	name := importName(repo)
	if quantization != "" {
		name += ":" + strings.ToLower(quantization)
	}
	if err := p.importFiles(ctx, name, dir, names, quantization); err != nil {
		return "", fmt.Errorf("%w (the download is kept in %s)", err, dir)
	}
	return name, os.RemoveAll(dir)
}

func (p Puller) fromDisk(ctx context.Context, path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	dir, names := filepath.Dir(path), []string{filepath.Base(path)}
	if entries, err := os.ReadDir(path); err == nil {
		dir, names = path, nil
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
	}
	if names, err = chooseFiles(names, ""); err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	name := importName(filepath.ToSlash(path))
	return name, p.importFiles(ctx, name, dir, names, "")
}

// quantizations are the GGUF files to take when none is named, the best trade of size first.
var quantizations = []string{"q4_k_m", "q4_0", "q5_k_m", "q8_0", ""}

// chooseFiles picks one GGUF file, or else the safetensors with their tokenizer and settings.
func chooseFiles(names []string, quantization string) ([]string, error) {
	if len(withSuffix(names, ".gguf")) == 0 {
		if len(withSuffix(names, ".safetensors")) == 0 || !slices.Contains(names, "config.json") {
			return nil, errors.New("it holds neither a .gguf file nor .safetensors with a config.json")
		}
		return withSuffix(names, ".safetensors", ".json", "tokenizer.model", ".jinja"), nil
	}
	wanted := quantizations
	if quantization != "" {
		wanted = []string{strings.ToLower(quantization)}
	}
	for _, kind := range wanted {
		for _, name := range withSuffix(names, kind+".gguf") {
			// F16 is not BF16, nor Q4_XS IQ4_XS.
			before := strings.TrimSuffix(strings.ToLower(name), kind+".gguf")
			if !strings.Contains(name, "-of-0") && (kind == "" || strings.TrimRightFunc(before, unicode.IsLetter) == before) {
				return []string{name}, nil
			}
		}
	}
	return nil, fmt.Errorf("it has no whole GGUF file of that kind, only %s", strings.Join(withSuffix(names, ".gguf"), ", "))
}

// withSuffix returns the names with one of the suffixes, other than those of a projector for pictures.
func withSuffix(names []string, suffixes ...string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		name = strings.ToLower(name)
		return strings.Contains(name, "mmproj") || !slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
	})
}
