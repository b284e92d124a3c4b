package openai_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"errand/internal/rig"
	"errand/model"
	"errand/model/openai"
)

// These are the ways of hosted servers, which the suite against Ollama cannot show.

func chat(t *testing.T, path string, serve http.HandlerFunc, pictures ...[]byte) (model.Reply, error) {
	server := httptest.NewServer(serve)
	defer server.Close()
	backend, err := openai.New(openai.Options{URL: server.URL + path, Model: "big", Key: "sesame"})
	if err != nil {
		t.Fatal(err)
	}
	return backend.Chat(t.Context(), model.Request{Messages: []model.Message{{Role: model.User, Content: "hi", Images: pictures}}, MaxTokens: 50, Temperature: 0.5}, nil)
}

func stream(w io.Writer, deltas ...string) {
	for _, delta := range deltas {
		fmt.Fprintf(w, "data: {\"choices\":[{\"delta\":%s}]}\n\n", delta)
	}
	fmt.Fprint(w, "data: {\"choices\":[{\"delta\":{},\"finish_reason\":\"stop\"}]}\n\ndata: [DONE]\n\n")
}

func TestAddressesAndKeys(t *testing.T) {
	for path, want := range map[string]string{
		"":                     "/v1/chat/completions Bearer sesame",
		"/api/v1/":             "/api/v1/chat/completions Bearer sesame",
		"/v1/chat/completions": "/v1/chat/completions Bearer sesame",
		"/openai/deployments/d?api-version=2030-01-01": "/openai/deployments/d/chat/completions?api-version=2030-01-01 sesame",
	} {
		_, err := chat(t, path, func(w http.ResponseWriter, r *http.Request) {
			if got := r.URL.String() + " " + r.Header.Get("Authorization") + r.Header.Get("Api-Key"); got != want {
				t.Errorf("%q: got %q, want %q", path, got, want)
			}
			stream(w)
		})
		if err != nil {
			t.Errorf("%q: %v", path, err)
		}
	}
}

func TestAPictureGoesAsAPart(t *testing.T) {
	_, err := chat(t, "", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		rig.Contains(t, string(body), `"text":"hi"`, `"url":"data:image/png;base64,iVBORw0KGgo="`)
		stream(w)
	}, []byte("\x89PNG\r\n\x1a\n"))
	if err != nil {
		t.Error(err)
	}
}

func TestCallsArriveInPieces(t *testing.T) {
	reply, err := chat(t, "", func(w http.ResponseWriter, _ *http.Request) {
		stream(w, `{"reasoning_content":"hm"}`,
			`{"tool_calls":[{"index":0,"id":"a","function":{"name":"click","arguments":"{\"tar"}}]}`,
			`{"tool_calls":[{"index":0,"function":{"arguments":"get\":1}"}}]}`,
			`{"tool_calls":[{"index":0,"id":"b","function":{"name":"done","arguments":"{}"}}]}`)
	})
	want := []model.Call{{ID: "a", Name: "click", Args: `{"target":1}`}, {ID: "b", Name: "done", Args: "{}"}}
	if err != nil || !slices.Equal(reply.Calls, want) || reply.Thinking != "hm" || reply.Cut {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestAStreamThatBreaksOffIsCut(t *testing.T) {
	reply, err := chat(t, "", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "data: {\"choices\":[{\"delta\":{\"content\":\"The tot\"}}]}\n\n")
	})
	if err != nil || !reply.Cut {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestAModelThatRefusesSampling(t *testing.T) {
	reply, err := chat(t, "", func(w http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "max_tokens") {
			http.Error(w, `{"error":{"message":"Unsupported parameter: 'max_tokens'"}}`, http.StatusBadRequest)
		} else {
			stream(w, `{"content":"fine"}`)
		}
	})
	if err != nil || reply.Content != "fine" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestOnlySomeRefusalsAreWorthARetry(t *testing.T) {
	for status, retried := range map[int]bool{429: true, 503: true, 401: false, 422: false} {
		_, err := chat(t, "", func(w http.ResponseWriter, _ *http.Request) { http.Error(w, `{"error":{"message":"not now"}}`, status) })
		if err == nil || errors.Is(err, model.ErrUnavailable) != retried {
			t.Fatalf("%d: got %v", status, err)
		}
		rig.Contains(t, err.Error(), "not now", "!sesame")
	}
}
