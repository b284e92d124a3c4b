package openai_test

import (
	"encoding/json"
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
		"":                      "/v1/chat/completions Bearer sesame",
		"/api/v1/":              "/api/v1/chat/completions Bearer sesame",
		"/openai/deployments/d": "/openai/deployments/d/chat/completions?api-version=2024-10-21 sesame",
		"/v1/chat/completions":  "/v1/chat/completions Bearer sesame",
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

func TestCallsWithNoIndexAndNoID(t *testing.T) {
	part := func(name, args string) string {
		return fmt.Sprintf(`{"tool_calls":[{"function":{"name":%q,"arguments":%q}}]}`, name, args)
	}
	reply, err := chat(t, "", func(w http.ResponseWriter, _ *http.Request) {
		stream(w, `{"reasoning":"hm"}`, part("back", ""), part("click", `{"n"`), part("click", ":1}"), part("click", ""), part("click", `{"n":2}`))
	})
	want := []model.Call{{Name: "back"}, {Name: "click", Args: `{"n":1}`}, {Name: "click", Args: `{"n":2}`}}
	if err != nil || !slices.Equal(reply.Calls, want) || reply.Thinking != "hm" {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestRefusedFieldsAreLeftOutAndTheReplyStaysBounded(t *testing.T) {
	var sent []string
	_, err := chat(t, "", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		sent = append(sent, string(body))
		for _, field := range []string{"max_tokens", "stream_options"} {
			if strings.Contains(string(body), field) {
				http.Error(w, `{"error":{"message":"Unsupported parameter: '`+field+`'"}}`, http.StatusBadRequest)
				return
			}
		}
		stream(w)
	})
	if err != nil || len(sent) != 3 {
		t.Fatal(sent, err)
	}
	rig.Contains(t, sent[0], `"max_tokens":50`, `"temperature":0.5`, `"enable_thinking":false`)
	rig.Contains(t, sent[2], `"max_completion_tokens":25050`, "!temperature", "!stream_options")
}

func TestEveryMessageHasContent(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var request struct{ Messages []struct{ Content *string } }
		if err := json.NewDecoder(r.Body).Decode(&request); err != nil || request.Messages[0].Content == nil {
			t.Errorf("got %+v, %v", request, err)
		}
		stream(w)
	}))
	defer server.Close()
	backend, _ := openai.New(openai.Options{URL: server.URL, Model: "big"})
	if _, err := backend.Chat(t.Context(), model.Request{Messages: []model.Message{{Role: model.Tool, Answers: &model.Call{ID: "a"}}}}, nil); err != nil {
		t.Error(err)
	}
}

func TestAReplyThatWasOnlyAskedToFitASchemaIsChecked(t *testing.T) {
	for content, want := range map[string]error{"```json\n{\"n\": 1}\n```": nil, `{"n": "one"}`: model.ErrUnsupported, "One.": model.ErrUnsupported} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if body, _ := io.ReadAll(r.Body); strings.Contains(string(body), "response_format") {
				http.Error(w, `{"error":{"message":"response_format is not supported"}}`, http.StatusBadRequest)
				return
			}
			stream(w, fmt.Sprintf(`{"content":%q}`, content))
		}))
		defer server.Close()
		backend, _ := openai.New(openai.Options{URL: server.URL, Model: "big"})
		request := model.Request{Messages: []model.Message{{Role: model.User}}, Schema: []byte(`{"properties":{"n":{"type":"integer"}}}`)}
		if reply, err := backend.Chat(t.Context(), request, nil); !errors.Is(err, want) || err == nil && reply.Content != `{"n": 1}` {
			t.Errorf("%q: got %q, %v", content, reply.Content, err)
		}
	}
}

func TestEachFailureIsNamed(t *testing.T) {
	const begun = `data: {"choices":[{"delta":{"content":"The tot"}}]}` + "\n\n"
	for _, c := range []struct {
		status     int
		body, want string
		kind       error
	}{
		{429, `{"error":{"message":"Too many tokens, please wait"}}`, "a wait of 20s", model.ErrUnavailable},
		{429, `{"error":{"message":"You exceeded your quota","code":"insufficient_quota"}}`, "no credit", nil},
		{413, `<html>`, "413", model.ErrContextFull},
		{400, `{"error":{"message":"Invalid 'tools': array too long"}}`, "too long", model.ErrUnsupported},
		{400, `[{"error":{"message":"Function call is missing a thought_signature"}}]`, "signature", model.ErrUnsupported},
		{200, `<html>Sign in</html>`, "text/html", model.ErrUnavailable},
		{200, begun + `data: {"error":{"message":"overloaded"}}` + "\n\n", "overloaded", model.ErrUnavailable},
		{200, begun + `data: {"id":"a","error":{"message":"overloaded"},"choices":[]}` + "\n\n", "overloaded", model.ErrUnavailable},
		{200, begun + "event: error\n" + `data: {"error":{"message":"overloaded"}}` + "\n\n", "overloaded", model.ErrUnavailable},
		{200, begun + `data: {"error":"overloaded"}` + "\n\n", "overloaded", model.ErrUnavailable},
		{402, `{"error":{"message":"Insufficient Balance"}}`, "no credit", nil},
		{400, `{"error":{"message":"'reasoning_effort' does not support 'none' with this model"}}`, "none", model.ErrUnsupported},
		{200, begun + `data: {"choices":[{"finish_reason":"error"}]}` + "\n\n", "in the middle", model.ErrUnavailable},
		{200, begun + `data: {"choices":[{"finish_reason":"content_filter"}]}` + "\n\n", "content filter", nil},
		{200, `data: {"choices":[{"delta":{"refusal":"I cannot"},"finish_reason":"stop"}]}` + "\n\n", "I cannot", nil},
	} {
		_, err := chat(t, "", func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "20")
			w.WriteHeader(c.status)
			fmt.Fprint(w, c.body)
		})
		for _, kind := range []error{model.ErrUnavailable, model.ErrContextFull, model.ErrUnsupported} {
			if errors.Is(err, kind) != errors.Is(c.kind, kind) || !strings.Contains(fmt.Sprint(err), c.want) {
				t.Errorf("%s: got %v, want %v with %q", c.body, err, c.kind, c.want)
				break
			}
		}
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
