package setup

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

	"errand/internal/rig"
	"errand/internal/setup/hub"
	"errand/internal/setup/ollamad"
)

// mirror serves the tiny model as two repositories, one of them with a wrong checksum. It breaks
// off each download from the start half way, and refuses every other repository.
func mirror(t *testing.T) (client hub.Client, ranges *[]string) {
	weights, site := rig.TinyModel(), rig.NewSite(t, nil)
	ranges = &[]string{}
	for repo, content := range map[string][]byte{"maker/Tiny-GGUF": weights, "maker/Spoilt-GGUF": nil} {
		site.HandleFunc("/api/models/"+repo+"/tree/main", func(w http.ResponseWriter, _ *http.Request) {
			fmt.Fprintf(w, `[{"type":"file","path":"tiny-Q8_0.gguf","size":1}, {"type":"file","path":"tiny-Q4_K_M.gguf","size":%d,"lfs":{"oid":"%x"}}]`, len(weights), sha256.Sum256(content))
		})
		site.HandleFunc("/"+repo+"/resolve/main/tiny-Q4_K_M.gguf", func(w http.ResponseWriter, r *http.Request) {
			if *ranges = append(*ranges, r.Header.Get("Range")); r.Header.Get("Range") != "" {
				http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(weights))
				return
			}
			w.Header().Set("Content-Length", fmt.Sprint(len(weights)))
			_, _ = w.Write(weights[:len(weights)/2])
		})
	}
	return hub.Client{Endpoint: site.URL}, ranges
}

func TestPulling(t *testing.T) {
	client, ranges := mirror(t)
	puller := Puller{Ollama: rig.EmptyOllama(t).Client, Hub: client, Downloads: t.TempDir(), Progress: func(string, int64, int64) {}}
	installed := func(name string, err error) {
		t.Helper()
		if err == nil {
			_, err = puller.Ollama.Show(t.Context(), &api.ShowRequest{Model: name})
		}
		if err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}

	t.Run("a refused model gives way to the next, whose download resumes", func(t *testing.T) {
		var said []string
		say := func(text string) { said = append(said, text) }
		dialogue := Dialogue{Say: say, Confirm: func(_ context.Context, question string) (bool, error) { say(question); return true, nil }}
		installed(puller.PullDefault(t.Context(), []Candidate{{Title: "Large", Hub: "maker/Large"}, {Title: "Tiny", Hub: "maker/Tiny-GGUF"}}, SourceHub, dialogue))
		rig.Contains(t, strings.Join(said, "\n"), "Download the model Large", "the hub refused maker/Large", "Download the model Tiny")
		if want := []string{"", fmt.Sprintf("bytes=%d-", len(rig.TinyModel())/2)}; !slices.Equal(*ranges, want) {
			t.Errorf("asked for %q", *ranges)
		}
	})

	t.Run("a no downloads nothing", func(t *testing.T) {
		refuse := Dialogue{Confirm: func(context.Context, string) (bool, error) { return false, nil }}
		if _, err := puller.PullDefault(t.Context(), Catalog, SourceHub, refuse); !errors.Is(err, ErrDeclined) {
			t.Errorf("got %v", err)
		}
	})

	t.Run("from the disk", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "My Models")
		if err := errors.Join(os.Mkdir(dir, 0o700), os.WriteFile(filepath.Join(dir, "Own.gguf"), rig.TinyModel(), 0o600)); err != nil {
			t.Fatal(err)
		}
		installed(puller.Pull(t.Context(), dir))
		installed(puller.Pull(t.Context(), filepath.Join(dir, "Own.gguf")))
	})

	t.Run("bad sources", func(t *testing.T) {
		notModel := filepath.Join(t.TempDir(), "page.gguf")
		if err := os.WriteFile(notModel, []byte("<html>Sign in to download</html>"), 0o600); err != nil {
			t.Fatal(err)
		}
		for source, want := range map[string]string{
			"hf:maker/Spoilt-GGUF": "checksum", "hf:maker/Tiny-GGUF:Q2_K": "only tiny-Q8_0.gguf", "hf:../up": "hf:OWNER/REPO",
			"./absent.gguf": "no such file", t.TempDir(): "neither a .gguf", notModel: "import of page into Ollama failed",
		} {
			if _, err := puller.Pull(t.Context(), source); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", source, err, want)
			}
		}
	})
}

func TestOtherOllamas(t *testing.T) {
	site, dir := rig.NewSite(t, nil), t.TempDir()
	site.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		var request api.CreateRequest
		switch _ = json.NewDecoder(r.Body).Decode(&request); {
		case r.URL.Path == "/api/pull":
			w.WriteHeader(http.StatusBadGateway)
		case r.URL.Path == "/api/create" && request.Quantize != "int8":
			http.Error(w, `{"error":"unsupported quantize type"}`, http.StatusBadRequest)
		default:
			fmt.Fprint(w, `{"status":"success"}`)
		}
	})
	server, _ := ollamad.At(site.URL)
	puller := Puller{Ollama: server.Client, Progress: func(string, int64, int64) {}}
	if _, err := puller.Pull(t.Context(), "small"); err == nil {
		t.Error("an empty answer passed for a pull")
	}
	for _, name := range []string{"config.json", "model.safetensors"} {
		_ = os.WriteFile(filepath.Join(dir, name), []byte("{}"), 0o600)
	}
	if _, err := puller.Pull(t.Context(), dir); err != nil {
		t.Errorf("with the later names of quantizations: %v", err)
	}
}

func TestTheRightGGUFIsChosen(t *testing.T) {
	names := []string{"a-BF16.gguf", "a.mmproj-Q8_0.gguf", "b-F16.gguf", "b-Q8_0.gguf"}
	for quantization, want := range map[string]string{"F16": "b-F16.gguf", "bf16": "a-BF16.gguf", "": "b-Q8_0.gguf"} {
		if got, err := chooseFiles(names, quantization); !slices.Equal(got, []string{want}) {
			t.Errorf("%q: got %v, %v", quantization, got, err)
		}
	}
}

func TestTheDefaultFitsTheMemory(t *testing.T) {
	for memory, want := range map[uint64]string{16: "Qwen3 4B Instruct", 6: "SmolLM3 3B", 5: "Qwen3 1.7B", 2: "Qwen3 0.6B"} {
		if got := Fitting(memory * gigabyte)[0].Title; got != want {
			t.Errorf("%d GB: got %s", memory, got)
		}
	}
}

func TestOnlyAnUnspelledSplitIsRewritten(t *testing.T) {
	const unspelled = `{"model":{"vocab":{"a":0}},"pre_tokenizer":{"pretokenizers":[{"type":"Digits","individual_digits":true},{"type":"ByteLevel"}]}}`
	got, err := spellOutSplit([]byte(unspelled))
	if err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, string(got), `"Regex"`, `"vocab":{"a":0}`, "!Digits")
	for _, other := range []string{`{"pre_tokenizer": null}`, strings.Replace(unspelled, "Digits", "Split", 1)} {
		if got, err := spellOutSplit([]byte(other)); err != nil || string(got) != other {
			t.Errorf("%s became %s, %v", other, got, err)
		}
	}
}

func TestMicromambaIsChecked(t *testing.T) {
	site, path := rig.NewSite(t, nil), filepath.Join(t.TempDir(), "bin", "micromamba")
	site.HandleFunc("/{release}/{file}", func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, ".sha256") {
			fmt.Fprintf(w, "%x\n", sha256.Sum256([]byte("sound")))
		} else {
			fmt.Fprint(w, r.PathValue("release"))
		}
	})
	if err := fetchMicromamba(t.Context(), site.URL+"/spoilt", path); err == nil {
		t.Error("a spoilt download was taken")
	}
	err := fetchMicromamba(t.Context(), site.URL+"/sound", path)
	if data, _ := os.ReadFile(path); err != nil || string(data) != "sound" {
		t.Errorf("got %q, %v", data, err)
	}
}

func TestAnImportedChatMLModelCanCallTools(t *testing.T) {
	puller := Puller{Ollama: rig.EmptyOllama(t).Client, Progress: func(string, int64, int64) {}}
	for end, want := range map[string]string{endOfTurn: "<|im_start|>user\nhello<|im_end|>\n<|im_start|>assistant\n", "</s>": "does not support tools"} {
		path := filepath.Join(t.TempDir(), "own.gguf")
		if err := os.WriteFile(path, rig.TinyModelEnding(end), 0o600); err != nil {
			t.Fatal(err)
		}
		name, err := puller.Pull(t.Context(), path)
		if err != nil {
			t.Fatal(err)
		}
		prompt := ""
		request := &api.ChatRequest{Model: name, DebugRenderOnly: true, Messages: []api.Message{{Role: "user", Content: "hello"}}, Tools: []api.Tool{{Function: api.ToolFunction{Name: "knock"}}}}
		err = puller.Ollama.Chat(t.Context(), request, func(reply api.ChatResponse) error { prompt = reply.DebugInfo.RenderedTemplate; return nil })
		if rig.Contains(t, fmt.Sprint(prompt, err), want); err == nil {
			rig.Contains(t, prompt, `"name":"knock"`, "!<think>")
		}
	}
}
