package mcp_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/store"
	"errand/tool"
)

func TestAClientsRootsAreOpenAndAnotherTerminalCanAnswer(t *testing.T) {
	e := newEngine(t)
	base := overHTTP(t, e, "")
	root, outside := t.TempDir(), t.TempDir()
	for _, dir := range []string{root, outside} {
		_ = os.WriteFile(filepath.Join(dir, "a.txt"), []byte("hello"), 0o600)
	}
	for name, transport := range map[string]func(*testing.T) sdk.Transport{
		"stdio": func(t *testing.T) sdk.Transport { return stdio(t, e) },
		"http":  func(*testing.T) sdk.Transport { return &sdk.StreamableClientTransport{Endpoint: base + "/mcp"} },
	} {
		t.Run(name, func(t *testing.T) {
			site := rig.NewSite(t, map[string]string{"/": `<input type=file onchange="report(this.files[0].name)">`})
			program := sdk.NewClient(&sdk.Implementation{Name: "test"}, &sdk.ClientOptions{ElicitationHandler: func(ctx context.Context, _ *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
				open, _ := e.Library.Store.Questions(ctx)
				err := e.Library.Store.Reply(ctx, open[0].ID, store.Answer{Choice: "once"})
				rig.Eventually(t, "the upload", func() bool { return site.Reports() != nil })
				return &sdk.ElicitResult{Action: "cancel"}, err
			}})
			program.AddRoots(&sdk.Root{URI: "file://" + root}) //nolint:staticcheck // clients still give them
			session, err := program.Connect(t.Context(), transport(t), nil)
			if err != nil {
				t.Fatal(err)
			}
			defer session.Close()
			c := client{t, session}
			rig.Contains(t, c.call("browser_navigate", args{"url": site.URL}), "<page>\n")
			c.call("browser_click", args{"target": "input"})
			rig.Contains(t, c.call("browser_file_upload", args{"paths": []string{filepath.Join(outside, "a.txt")}}), "ERROR", "--folders")
			rig.Contains(t, c.call("browser_file_upload", args{"paths": []string{filepath.Join(root, "a.txt")}}), "Gave the files", "!ERROR")
		})
	}
}

func TestAClientThatAsksForALaterProtocolIsAskedInTheOneItGot(t *testing.T) {
	site := rig.NewSite(t, map[string]string{"/": `<button>Delete</button>`})
	transport := stdio(t, newEngine(t))
	replies := bufio.NewReader(transport.Reader)
	exchange := func(message string, want ...string) {
		t.Helper()
		go fmt.Fprintf(transport.Writer, `{"jsonrpc":"2.0",%s}`+"\n", message)
		reply, _ := replies.ReadString('\n')
		rig.Contains(t, reply, want...)
	}
	exchange(`"id":1,"method":"initialize","params":{"protocolVersion":"2099-01-01","capabilities":{"elicitation":{}},"clientInfo":{"name":"t","version":"1"}}`,
		`"protocolVersion":"2025-11-25"`, `"capabilities":{"tools":{"listChanged":true}}`)
	fmt.Fprintln(transport.Writer, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	exchange(`"id":2,"method":"tools/call","params":{"name":"browser_navigate","arguments":{"url":"`+site.URL+`"}}`, "Delete")
	exchange(`"id":3,"method":"tools/call","params":{"name":"browser_click","arguments":{"target":"e1"}}`, `"id":1,"method":"elicitation/create"`)
	if !t.Failed() {
		exchange(`"id":1,"result":{"action":"decline"}`, `"id":3`, `"isError":true`, "declined")
	}
}

func TestOptionsAreAnEnumAndNoneOfThemStopsTheTask(t *testing.T) {
	site := rig.Roster(t)
	e, err := engine.Open(t.Context(), engine.Options{
		Home: t.TempDir(), Browser: rig.BrowserOptions(t), Isolated: true, Allow: []tool.Effect{tool.Delete},
		Model: engine.ModelOptions{Backend: &rig.Script{Advice: rig.RosterAdvice()}},
	})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = e.Close() })
	picks := []int{2, 0} // the last is "none of these"
	c := connect(t, stdio(t, e), &sdk.ClientOptions{ElicitationHandler: func(_ context.Context, r *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
		var schema struct {
			Properties struct{ Option struct{ Enum []string } }
		}
		encoded, _ := json.Marshal(r.Params.RequestedSchema)
		err := json.Unmarshal(encoded, &schema)
		picked := schema.Properties.Option.Enum[picks[0]]
		picks = picks[1:]
		return &sdk.ElicitResult{Action: "accept", Content: args{"option": picked}}, err
	}})
	task := args{"task": rig.RosterRequest, "url": site.URL + "/members"}
	rig.Contains(t, c.call("errand_run", task), "ERROR", "you picked none", "Nothing was changed", "Not done: delete")
	rig.Contains(t, c.call("errand_run", task), "!ERROR", "Deleted 1 of 7")
	rig.Contains(t, fmt.Sprint(site.Reports()), "[1]")
}
