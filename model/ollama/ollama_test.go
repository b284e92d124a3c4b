package ollama_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"errand/model"
	"errand/model/ollama"
)

// These are the ways of other versions and of busy servers, which the suite against the installed Ollama cannot show.

func chat(t *testing.T, version string, status int, body string) (model.Reply, error) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/api/chat" {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		} else {
			fmt.Fprintf(w, `{"version":%q}`, version)
		}
	}))
	defer server.Close()
	backend, err := ollama.New(ollama.Options{URL: server.URL, Model: "small"})
	if err != nil {
		t.Fatal(err)
	}
	return backend.Chat(t.Context(), model.Request{Messages: []model.Message{{Role: model.User, Content: "hi"}}}, nil)
}

func TestAVersionThatCutsPromptsIsRefused(t *testing.T) {
	for version, refused := range map[string]bool{"0.9.6": true, "0.12.5": true, "0.12.6": false, "0.13.0-rc1": false, "1.0.0": false, "0.0.0": false, "": false} {
		if _, err := chat(t, version, 200, `{"done":true}`); (err != nil) != refused || errors.Is(err, model.ErrUnavailable) {
			t.Errorf("%q: got %v", version, err)
		}
	}
}

func TestEachFailureIsNamed(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		want   error
	}{
		{400, `{"error":"the prompt is longer than the context length currently available to the model"}`, model.ErrContextFull},
		{400, `{"error":"request (5000 tokens) exceeds the available context size (4096 tokens)"}`, model.ErrContextFull},
		{500, `{"error":"input length (5000 tokens) exceeds the model's maximum context length (4096 tokens)"}`, model.ErrContextFull},
		{500, `{"error":"invalid JSON schema in format"}`, model.ErrUnsupported},
		{503, `{"error":"server busy, please try again"}`, model.ErrUnavailable},
		{500, `{"error":"model requires more system memory (5.5 GiB) than is available (3.1 GiB)"}`, model.ErrOutOfMemory},
		{500, `{"error":"llama-server process has terminated: signal: killed"}`, model.ErrOutOfMemory},
		{200, `{"error":"an error was encountered while running the model: unexpected EOF"}`, model.ErrOutOfMemory},
		{200, `{"error":"an error was encountered while running the model: unexpected EOF"}`, model.ErrUnavailable},
		{502, ``, model.ErrUnavailable},
	} {
		if _, err := chat(t, "", c.status, c.body); !errors.Is(err, c.want) {
			t.Errorf("%d %s: got %v, want %v", c.status, c.body, err, c.want)
		}
	}
}

func TestAReplyThatRepeatsOneTokenIsCut(t *testing.T) {
	for _, end := range []string{"", `{"error":"prediction aborted, token repeat limit reached"}`} {
		if reply, err := chat(t, "", 200, `{"message":{"content":"aaa"}}`+"\n"+end); err != nil || !reply.Cut || reply.Content != "aaa" {
			t.Errorf("%s: got %+v, %v", end, reply, err)
		}
	}
}
