package engine_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"errand/internal/engine"
	"errand/internal/rig"
)

// orderDesk declares its tool only after a while, as an application does that loads its code late.
const orderDesk = rig.AppScript + `<h1>Orders</h1><script>setTimeout(() => document.modelContext.registerTool({
  name: 'reserve', description: 'Reserve goods',
  inputSchema: {properties: {line: {properties: {item: {type: 'string'}, count: {type: 'integer'}}}, shelf: {type: 'number'}}},
  execute: async (order) => {
    await api('POST', '/orders', order);
    say('Reserved ' + Object.values(order.line).join(' ') + ' on shelf ' + order.shelf)();
    return 'Order 7';
  },
}), 700)</script>`

func TestACallToAPagesToolIsJournalledAndReplayed(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": orderDesk})
	app := site.App()
	d.call("navigate", "url", site.URL)
	rig.Eventually(t, "the tool", func() bool { return d.call("page_tools") != "This page offers no tools." })
	d.call("page_call", "name", "reserve", "arguments", map[string]any{
		"line": map[string]any{"item": "Green tea", "count": 12}, "password": "{{secret.PASSWORD}}", "shelf": 4,
	})
	rig.Contains(t, d.journal(), "browser_page_call", "Green tea", "Order 7", "!open-sesame")
	source := d.save("reserve", map[string]any{"item": "Green tea", "count": 12.0})
	rig.Contains(t, source, "browser_page_call", "effects: [send]", "sent: true", "{{secret.PASSWORD}}", "!browser_page_tools")

	rig.Contains(t, d.rehearse("reserve", map[string]any{"item": "Cocoa", "count": "2"}).Answer, "Cocoa")
	report := d.done(d.replay("reserve", map[string]any{"item": "Black coffee", "count": "30"}), 0)
	rig.Contains(t, report.Answer, "Order 7")
	want := `POST /orders {"line":{"count":30,"item":"Black coffee"},"password":"open-sesame","shelf":4}`
	if got := app.Received(""); len(got) != 2 || !slices.Contains(got, want) || !report.Verified {
		t.Errorf("the server got %q from\n%s\n%+v", got, source, report)
	}

	d.call("page_call", "name", "reserve", "arguments", map[string]any{"line": map[string]any{}, "userPassword": "never-st0red!"})
	rig.Contains(t, d.journal(), "userPassword", "!never-st0red")
}

func TestOnlyACapableModelIsOfferedAPagesToolsAndOnlyWhereThereAreSome(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{
		"/": `Nothing here`, "/tools": `<script>document.modelContext.registerTool({name: 'hours', description: 'Hours', execute: () => 9})</script>`,
	})
	d := newDesk(t)
	for _, c := range []struct {
		path            string
		native, offered bool
	}{{"/", true, false}, {"/tools", true, true}, {"/tools", false, false}} {
		d.script.Info.NativeCalls = c.native
		d.reopen()
		before := len(d.script.Requests())
		d.session.Run(t.Context(), engine.Task{Request: "Find out when it opens", URL: site.URL + c.path})
		request := d.script.Requests()[before]
		if offered := strings.Contains(fmt.Sprintf("%v %s", request.Tools, request.Schema), "browser_page_call"); offered != c.offered {
			t.Errorf("%+v: offered is %t", c, offered)
		}
	}
}
