package toolserver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/rig"
)

// remote is a server over HTTP that lists one tool to a page.
type remote struct {
	*sdk.Server
	// status, if not zero, is the answer to the next call.
	status atomic.Int64
	calls  atomic.Int64
}

func newRemote() *remote {
	return &remote{Server: sdk.NewServer(&sdk.Implementation{Name: "far"}, &sdk.ServerOptions{PageSize: 1})}
}

func (r *remote) add(name string, result *sdk.CallToolResult, err error) {
	r.AddTool(&sdk.Tool{Name: name, InputSchema: map[string]any{"type": "object"}}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		r.calls.Add(1)
		return result, err
	})
}

func (r *remote) connect(t *testing.T, stateless bool) *Server {
	handler := sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return r.Server }, &sdk.StreamableHTTPOptions{Stateless: stateless})
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		request.Body = io.NopCloser(bytes.NewReader(body))
		if request.Header.Get("Key") != "sesame" {
			w.WriteHeader(http.StatusUnauthorized)
		} else if r.status.Load() != 0 && bytes.Contains(body, []byte("tools/call")) {
			w.WriteHeader(int(r.status.Swap(0)))
		} else {
			handler.ServeHTTP(w, request)
		}
	}))
	t.Cleanup(site.Close)
	server, err := Connect(t.Context(), Config{Name: "far", URL: site.URL + "?team=1", Headers: map[string]string{"Key": "sesame"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	return server
}

func saying(text string) *sdk.CallToolResult {
	return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}
}

func TestEveryKindOfResultLeavesTheServerInUse(t *testing.T) {
	r := newRemote()
	r.add("own_code", nil, &jsonrpc.Error{Code: -32000, Message: "no such team"})
	r.add("mute_failure", &sdk.CallToolResult{IsError: true}, nil)
	r.add("nothing", &sdk.CallToolResult{}, nil)
	r.add("chart", &sdk.CallToolResult{Content: []sdk.Content{&sdk.ImageContent{Data: []byte{1}}}, StructuredContent: map[string]int{"total": 4}}, nil)
	r.add("question", &sdk.CallToolResult{InputRequests: sdk.InputRequestMap{"q": &sdk.ElicitParams{Message: "Sure?"}}}, nil)
	want := map[string]string{"own_code": "error: no such team", "mute_failure": "did not say why", "nothing": "Done.", "chart": `{"total":4}`, "question": "elicitation"}
	for _, stateless := range []bool{false, true} { // which is the older protocol and the newer
		server := r.connect(t, stateless)
		if len(server.Offers) != len(want) {
			t.Fatal(server.Offers)
		}
		for _, offer := range server.Offers {
			text, err := server.Call(t.Context(), offer, map[string]any{})
			if rig.Contains(t, fmt.Sprint(text, " error: ", err), want[offer.own]); !offer.Usable() {
				t.Fatalf("%s lost the server: %v", offer.own, err)
			}
		}
	}
}

func TestARemoteServerOutlivesItsSessionAndItsTroubles(t *testing.T) {
	r := newRemote()
	r.add("greet", saying("hello"), nil)
	server := r.connect(t, false)
	greet := func(after any) {
		t.Helper()
		if text, err := server.Call(t.Context(), server.Offers[0], map[string]any{}); text != "hello" || r.calls.Swap(0) != 1 {
			t.Fatalf("after %v: got %q, %v", after, text, err)
		}
	}
	for session := range r.Sessions() {
		_ = session.Close()
	}
	greet("the session's end")
	for _, status := range []int64{http.StatusTooManyRequests, http.StatusInternalServerError, http.StatusForbidden} {
		r.status.Store(status)
		_, err := server.Call(t.Context(), server.Offers[0], map[string]any{})
		rig.Contains(t, fmt.Sprint(err), `"far" failed`, http.StatusText(int(status)))
		greet(status)
	}
}

func TestEachToolHasANameOfItsOwn(t *testing.T) {
	r, long := newRemote(), strings.Repeat("n", 100)
	for _, name := range []string{long + "1", long + "2", "a.b", "a_b", "读", "写"} {
		r.add(name, nil, nil)
	}
	names := map[string]bool{}
	for _, offer := range r.connect(t, false).Offers {
		names[regexp.MustCompile(`^[\w-]{1,64}$`).FindString(offer.Name)] = true
	}
	if len(names) != 6 || names[""] {
		t.Errorf("got %v", names)
	}
}
