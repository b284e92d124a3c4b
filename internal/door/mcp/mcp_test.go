package mcp_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/door/mcp"
	"errand/internal/engine"
	"errand/internal/rig"
)

type args = map[string]any

func newEngine(t *testing.T, turns ...rig.Turn) *engine.Engine {
	return openEngine(t, engine.Options{Model: engine.ModelOptions{Backend: &rig.Script{Turns: turns}}})
}

func openEngine(t *testing.T, options engine.Options) *engine.Engine {
	options.Home, options.Browser, options.Isolated = cmp.Or(options.Home, t.TempDir()), rig.BrowserOptions(t), true
	e, err := engine.Open(t.Context(), options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	return e
}

// serving runs a server until the test ends, and checks that it then ends well.
func serving(t *testing.T, serve func(context.Context) error) {
	ended := make(chan error)
	go func() { ended <- serve(t.Context()) }()
	t.Cleanup(func() {
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})
}

func stdio(t *testing.T, e *engine.Engine) *sdk.IOTransport { return stdioWith(t, e, mcp.Options{}) }

func stdioWith(t *testing.T, e *engine.Engine, options mcp.Options) *sdk.IOTransport {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	serving(t, func(ctx context.Context) error { return mcp.ServeStdio(ctx, e, options, in, out) })
	return &sdk.IOTransport{Reader: replies, Writer: requests}
}

func overHTTP(t *testing.T, e *engine.Engine, token string) string {
	listener, err := mcp.Listen("127.0.0.1", "0", token)
	if err != nil {
		t.Fatal(err)
	}
	serving(t, func(ctx context.Context) error { return mcp.ServeHTTP(ctx, e, listener, mcp.Options{Token: token}) })
	return "http://" + listener.Addr().String()
}

type client struct {
	*testing.T
	*sdk.ClientSession
}

func connect(t *testing.T, transport sdk.Transport, options *sdk.ClientOptions) client {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, options).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	return client{t, session}
}

// call returns the reply's texts, after "ERROR " if it failed.
func (c client) call(name string, arguments args) string {
	c.Helper()
	result, err := c.CallTool(c.Context(), &sdk.CallToolParams{Name: name, Arguments: arguments})
	if err != nil {
		c.Fatal(err)
	}
	var texts []string
	for _, content := range result.Content {
		texts = append(texts, content.(*sdk.TextContent).Text)
	}
	if result.IsError {
		return "ERROR " + strings.Join(texts, "\n")
	}
	return strings.Join(texts, "\n")
}

func (c client) tools() map[string]*sdk.Tool {
	c.Helper()
	tools := map[string]*sdk.Tool{}
	for listed, err := range c.Tools(c.Context(), nil) {
		if err != nil {
			c.Fatal(err)
		}
		tools[listed.Name] = listed
	}
	return tools
}

// The default tools of Playwright MCP 0.0.86 with their arguments, but for browser_run_code_unsafe.
var playwright = map[string]string{
	"browser_close":            "",
	"browser_resize":           "width height",
	"browser_console_messages": "level all filename",
	"browser_handle_dialog":    "accept promptText",
	"browser_emulate_media":    "colorScheme reducedMotion forcedColors contrast media",
	"browser_evaluate":         "element target function filename",
	"browser_file_upload":      "paths",
	"browser_drop":             "element target paths data",
	"browser_find":             "text regex maxResults filename",
	"browser_fill_form":        "fields",
	"browser_press_key":        "key",
	"browser_type":             "element target text submit slowly",
	"browser_navigate":         "url",
	"browser_navigate_back":    "",
	"browser_network_requests": "static filter all filename",
	"browser_network_request":  "index part filename",
	"browser_take_screenshot":  "element target type filename fullPage scale",
	"browser_snapshot":         "target filename depth boxes",
	"browser_click":            "element target doubleClick button modifiers",
	"browser_drag":             "startElement startTarget endElement endTarget",
	"browser_hover":            "element target",
	"browser_select_option":    "element target values",
	"browser_tabs":             "action index url isolatedContext",
	"browser_wait_for":         "time text textGone",
}

func TestTheListIsPlaywrights(t *testing.T) {
	c := connect(t, stdio(t, newEngine(t)), nil)
	tools := c.tools()
	for name, arguments := range playwright {
		if tools[name] == nil {
			t.Fatalf("%s is missing", name)
		}
		for argument := range strings.FieldsSeq(arguments) {
			if tools[name].InputSchema.(args)["properties"].(args)[argument] == nil {
				t.Errorf("%s lacks %s", name, argument)
			}
		}
	}
	if look, act := tools["browser_snapshot"].Annotations, tools["browser_click"].Annotations; !look.ReadOnlyHint || *look.DestructiveHint || act.ReadOnlyHint || !*act.DestructiveHint {
		t.Errorf("the annotations are %+v and %+v", look, act)
	}
	if tools["browser_screenshot"] != nil || tools["browser_route"] != nil {
		t.Error("older names and further families should not be listed")
	}
	rig.Contains(t, c.call("browser_load_tools", args{"family": "network"}), "browser_route(")
	if c.tools()["browser_route"] == nil {
		t.Error("the family is not listed once loaded")
	}
}

func TestConsentOnEveryTransport(t *testing.T) {
	e := newEngine(t)
	base := overHTTP(t, e, "")
	for name, transport := range map[string]func(*testing.T) sdk.Transport{
		"stdio": func(t *testing.T) sdk.Transport { return stdio(t, e) },
		"http":  func(*testing.T) sdk.Transport { return &sdk.StreamableClientTransport{Endpoint: base + "/mcp"} },
		"sse":   func(*testing.T) sdk.Transport { return &sdk.SSEClientTransport{Endpoint: base + "/sse"} },
	} {
		t.Run(name, func(t *testing.T) {
			site := rig.NewSite(t, map[string]string{"/": `<button onclick="report('deleted')">Delete</button>`})
			answers := []string{"no", "once", "for this session"}
			asked := connect(t, transport(t), &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, request *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				rig.Contains(t, request.Params.Message+fmt.Sprint(request.Params.RequestedSchema), `click button "Delete"`, "[once ")
				answer := answers[0]
				answers = answers[1:]
				return &sdk.ElicitResult{Action: "accept", Content: args{"allow": answer}}, nil
			}})
			asked.call("browser_navigate", args{"url": site.URL})
			rig.Contains(t, asked.call("browser_click", args{"target": "e1"}), "ERROR", "declined")
			for range 3 {
				rig.Contains(t, asked.call("browser_click", args{"ref": "e1"}), "Clicked")
			}
			mute := connect(t, transport(t), nil)
			mute.call("browser_navigate", args{"url": site.URL})
			rig.Contains(t, mute.call("browser_click", args{"target": "button"}), "ERROR", "--allow delete")
			if got := site.Reports(); len(got) != 3 || len(answers) > 0 {
				t.Errorf("the page reported %v, with the answers %v left", got, answers)
			}
		})
	}
}

func TestEachHTTPClientHasItsOwnContext(t *testing.T) {
	site := rig.NewSite(t, map[string]string{"/": `<script>document.write('Had: ', document.cookie); document.cookie = 'me=first'</script>`})
	endpoint := overHTTP(t, newEngine(t), "") + "/mcp"
	first, second := connect(t, &sdk.StreamableClientTransport{Endpoint: endpoint}, nil), connect(t, &sdk.StreamableClientTransport{Endpoint: endpoint}, nil)
	first.call("browser_navigate", args{"url": site.URL})
	rig.Contains(t, second.call("browser_navigate", args{"url": site.URL}), "Had:", "!me=first")
	rig.Contains(t, first.call("browser_navigate", args{"url": site.URL}), "me=first")
}

const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}`

func TestHTTPKeepsStrangersOut(t *testing.T) {
	if _, err := mcp.Listen("192.0.2.1", "0", ""); !errors.Is(err, mcp.ErrNeedsToken) {
		t.Errorf("got %v", err)
	}
	e := newEngine(t)
	open, guarded := overHTTP(t, e, "")+"/mcp", overHTTP(t, e, "sesame")+"/mcp"
	for _, c := range []struct {
		url, header, value, body string
		want                     int
	}{
		{open, "Origin", "https://other.example", initialize, 403},
		{open, "Origin", "null", initialize, 403},
		{open, "Host", "rebound.example", initialize, 403},
		{open, "X", "", "{not json", 400},
		{open, "X", "", initialize, 200},
		{guarded, "X", "", initialize, 401},
		{guarded, "Authorization", "Bearer wrong", initialize, 401},
		{guarded, "Authorization", "Bearer sesame", initialize, 200},
	} {
		request, _ := http.NewRequest(http.MethodPost, c.url, strings.NewReader(c.body))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, c.header: {c.value}}
		request.Host = request.Header.Get("Host")
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%s: %s got %s, want %d", c.header, c.value, response.Status, c.want)
		}
	}
}

func TestMalformedMessagesNeverEndTheServer(t *testing.T) {
	transport := stdio(t, newEngine(t))
	replies := bufio.NewReader(transport.Reader)
	for _, exchange := range [][2]string{
		{"\ufeff" + initialize + "\r", `"serverInfo"`},
		{`{"jsonrpc": "2.0", "id": 2, "method"`, `"code":-32700`},
		{"\xff\xfe\x00", `"code":-32700`},
		{`[]`, `"code":-32600`},
		{`{"id": 3}`, `"id":3`},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, `message"},"id":null`},
		{`"` + strings.Repeat("x", mcp.MaxMessage) + `"`, "at most"},
		{`{"jsonrpc":"2.0","id":4,"method":"absent"}`, `"error"`},
		{`{"jsonrpc":"2.0","id":5,"method":"tools/call"}`, `"error"`},
		{`{"jsonrpc":"2.0","id":6,"method":"tools/call","params":{"name":"browser_absent"}}`, "unknown tool"},
		{`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":{"name":"browser_click","arguments":[1]}}`, "JSON object"},
		{`{"jsonrpc":"2.0","id":99,"result":{}}` + "\n\n" + `{"jsonrpc":"2.0","id":8,"method":"ping"}`, `"id":8,"result"`},
	} {
		go fmt.Fprintln(transport.Writer, exchange[0])
		reply, err := replies.ReadString('\n')
		if err != nil || !json.Valid([]byte(reply)) {
			t.Fatalf("%.60q: got %q, %v", exchange[0], reply, err)
		}
		rig.Contains(t, reply, exchange[1])
	}
}

func TestAWholeTaskWithProgressAndCancellation(t *testing.T) {
	site := rig.NewSite(t, map[string]string{"/": `<button onclick="this.after('Total 42')">Sum</button>`})
	stalled := make(chan struct{})
	var mu sync.Mutex
	var progress []string
	c := connect(t, stdio(t, newEngine(t, rig.Act("browser_click", `"target": "Sum [e1]"`), rig.Act("done", `"answer": "42"`), rig.Stall(stalled))),
		&sdk.ClientOptions{ProgressNotificationHandler: func(_ context.Context, request *sdk.ProgressNotificationClientRequest) {
			mu.Lock()
			defer mu.Unlock()
			progress = append(progress, request.Params.Message)
		}})
	params := &sdk.CallToolParams{Name: "errand_run", Arguments: args{"task": "What is the total?", "url": site.URL}}
	params.SetProgressToken("mine")
	result, err := c.CallTool(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, result.Content[0].(*sdk.TextContent).Text, `"status":"done"`, `"answer":"42"`)
	rig.Eventually(t, "progress", func() bool {
		mu.Lock()
		defer mu.Unlock()
		return slices.Contains(progress, `browser_click {"target":"Sum [e1]"}`)
	})

	ctx, cancel := context.WithCancel(t.Context())
	go func() { <-stalled; cancel() }()
	if _, err := c.CallTool(ctx, &sdk.CallToolParams{Name: "errand_run", Arguments: args{"task": "again"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	rig.Contains(t, c.call("browser_snapshot", nil), "Total 42")
}

func TestASavedWorkflowIsAToolOnItsSite(t *testing.T) {
	e, site := newEngine(t), rig.NewSite(t, map[string]string{"/": `<input aria-label=Count onchange="report(value); this.after('Counted')">`})
	changed := make(chan struct{}, 100)
	c := connect(t, stdio(t, e), &sdk.ClientOptions{ToolListChangedHandler: func(context.Context, *sdk.ToolListChangedRequest) { changed <- struct{}{} }})
	rig.Contains(t, c.call("workflow_save", args{"name": "early"}), "ERROR", "no steps")
	c.call("browser_navigate", args{"url": site.URL})
	c.call("browser_type", args{"target": "e1", "text": "250", "submit": true})
	rig.Contains(t, c.call("workflow_save", args{"name": "../count", "params": args{"n": 250}}), "ERROR", "cannot name")
	rig.Contains(t, c.call("workflow_save", args{"name": "count", "params": args{"n": 250}}), "New tool: workflow_count")
	<-changed
	rig.Contains(t, fmt.Sprint(c.tools()["workflow_count"].InputSchema), "n:map[default:250 description:Count type:number]")
	c.call("browser_navigate", args{"url": site.Other})
	if c.tools()["workflow_count"] != nil {
		t.Error("it is listed on another site")
	}
	rig.Contains(t, c.call("workflow_count", args{"n": "many"}), "ERROR")
	rig.Contains(t, c.call("workflow_count", args{"n": 7}), "count is done")
	rig.Contains(t, c.call("workflow_save", args{"name": "外层", "params": args{"m": 7}, "since_last_save": true}), "Saved 外层: 2 steps")
	if err := e.Library.Remove(t.Context(), "count"); err != nil || c.tools()["workflow_count"] != nil || !slices.Equal(site.Reports(), []string{"250", "7"}) {
		t.Errorf("%v; the site got %q", err, site.Reports())
	}
}
