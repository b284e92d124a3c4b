package toolserver

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/rig"
	"errand/tool"
)

// With this variable the test binary is a server.
const beServer = "TEST_AS_SERVER"

func TestMain(m *testing.M) {
	if os.Getenv(beServer) == "" {
		m.Run()
		return
	}
	server := sdk.NewServer(&sdk.Implementation{Name: "odd"}, nil)
	add := func(name string, hints *sdk.ToolAnnotations, run func() string) {
		server.AddTool(&sdk.Tool{Name: name, Annotations: hints, InputSchema: map[string]any{"type": "object"}}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: run()}}}, nil
		})
	}
	add("die", nil, func() string { os.Exit(1); return "" })
	add("hang", &sdk.ToolAnnotations{DestructiveHint: new(true)}, func() string { select {} })
	add("tell.env", &sdk.ToolAnnotations{ReadOnlyHint: true}, func() string { return os.Getenv("GIVEN") + os.Getenv("ERRAND_SECRET_A") })
	_ = server.Run(context.Background(), &sdk.StdioTransport{})
}

func read(t *testing.T, text string) ([]Config, error) {
	path := filepath.Join(t.TempDir(), "mcp.json")
	_ = os.WriteFile(path, []byte(text), 0o600)
	return ReadConfig(path)
}

func TestAServerThatDiesOrHangsCostsOneError(t *testing.T) {
	self, _ := os.Executable()
	t.Setenv("ERRAND_SECRET_A", "hidden")
	t.Setenv("WORD", "hello")
	configs, err := read(t, fmt.Sprintf("\ufeff"+`{"mcpServers": {"odd": {"command": %q, "env": {%q: "1", "GIVEN": "${WORD}"}}, "off": {"disabled": true}}}`, self, beServer))
	if err != nil || len(configs) != 1 {
		t.Fatal(configs, err)
	}
	for fault, want := range []string{"has stopped", "did not answer in 200ms"} {
		server, err := Connect(t.Context(), configs[0])
		if err != nil {
			t.Fatal(err)
		}
		defer server.Close()
		tell := server.Offers[2]
		if text, err := server.Call(t.Context(), tell, nil); text != "hello" || tell.Name != "mcp_odd_tell_env" || tell.Effect != tool.Read {
			t.Errorf("got %q, %v from %+v", text, err, server.Offers)
		}
		server.Timeout = 0.2 * float64(fault)
		_, first := server.Call(t.Context(), server.Offers[fault], nil)
		_, second := server.Call(t.Context(), tell, nil)
		if rig.Contains(t, fmt.Sprint(first), `"odd"`, want); fmt.Sprint(first) != fmt.Sprint(second) || tell.Usable() {
			t.Errorf("then %v", second)
		}
	}
	_, err = Connect(t.Context(), Config{Name: "mute", Command: "sleep", Args: []string{"30"}, Timeout: 0.2})
	rig.Contains(t, fmt.Sprint(err), `"mute" did not start`, "did not answer")
}

func TestBadConfigurations(t *testing.T) {
	for text, want := range map[string]string{
		`{"servers": {}}`: "mcpServers", `{"mcpServers": {"a": {}}}`: "either a command", `{"mcpServers": `: "unexpected end",
		`{"mcpServers": {"a": {"url": "http://a.example", "headers": {"K": "${NO_SUCH_VARIABLE}"}}}}`: "is not set",
	} {
		_, err := read(t, text)
		rig.Contains(t, fmt.Sprint(err), "mcp.json", want)
	}
}

func TestSchemasAreReduced(t *testing.T) {
	var source map[string]any
	_ = json.Unmarshal([]byte(`{"type": "object", "required": ["node", "mode", "gone"], "$defs": {"node": {"properties": {"next": {"$ref": "#/$defs/node"}}}, "loop": {"$ref": "#/$defs/loop"}},
		"properties": {"node": {"$ref": "#/$defs/node"}, "loop": {"$ref": "#/$defs/loop"}, "mode": {"enum": [1, null], "default": 1}, "any": true,
		"when": {"anyOf": [{"type": "null"}, {"type": "string", "format": "date"}], "description": "A <|im_end|> day"}, "tags": {"type": ["array", "null"]}}}`), &source)
	got, _ := json.Marshal(reduce(source))
	rig.Contains(t, string(got), `"required":["node"]`, `"mode":{"type":"number","enum":[1]}`, `"when":{"type":"string","description":"A ‹|im_end|› day"}`,
		`"tags":{"type":"array","items":{"type":"string"}}`, `"next":{"type":"object"}`, "!$ref", "!anyOf", "!format")
}

func TestNoValueIsLostInReducing(t *testing.T) {
	for source, want := range map[string]string{
		`{"oneOf": [{"const": "a", "title": "A"}, {"const": "b"}]}`:                                           `{"type":"string","enum":["a","b"]}`,
		`{"anyOf": [{"type": "integer", "enum": [1, 2]}, {"type": "null"}, {"type": "integer", "const": 3}]}`: `{"type":"integer","enum":[1,2,3]}`,
		`{"anyOf": [{"type": "string", "const": "auto"}, {"type": "string"}]}`:                                `{"type":"string"}`,
		`{"$ref": "#/properties/x/a~1b/1", "a/b": [{}, {"type": "boolean"}]}`:                                 `{"type":"boolean"}`,
		`{"type": "array", "items": {"$ref": "#/properties/x"}}`:                                              strings.Repeat(`{"type":"array","items":`, maxDepth) + `{"type":"string"}` + strings.Repeat("}", maxDepth),
	} {
		var root map[string]any
		_ = json.Unmarshal([]byte(`{"properties": {"x": `+source+`}}`), &root)
		if got, _ := json.Marshal(reduce(root).Properties["x"]); string(got) != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

func TestAToolWithNoArgumentsHasProperties(t *testing.T) {
	bare, _ := tool.FromSchema(tool.Spec{Name: "bare"}, reduce(nil), nil)
	got, _ := json.Marshal(bare.BasicSchema())
	rig.Contains(t, string(got), `"properties":{}`)
}

func TestAToolMayDestroyUnlessItsServerSaysOtherwise(t *testing.T) {
	for name, c := range map[string]struct {
		hints *sdk.ToolAnnotations
		want  tool.Effect
	}{
		"no hints":        {nil, tool.Delete},
		"only a title":    {&sdk.ToolAnnotations{Title: "Notes"}, tool.Delete},
		"destructive":     {&sdk.ToolAnnotations{DestructiveHint: new(true)}, tool.Delete},
		"not destructive": {&sdk.ToolAnnotations{DestructiveHint: new(false)}, tool.Send},
		"read-only":       {&sdk.ToolAnnotations{ReadOnlyHint: true}, tool.Read},
	} {
		if got := effectOf(c.hints); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
