package mcp

import (
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/tool"
)

// conduct is what a client is told that a tool can do. The zero value promises nothing.
type conduct struct {
	// readOnly tools leave sites, the browser and errand's settings as they are. They may save into the output folder.
	readOnly bool
	// additive tools change something, and remove or overwrite nothing of the person's.
	additive   bool
	idempotent bool
	// local tools neither reach a site nor return its text.
	local bool
}

// conducts are those that a tool's effect does not tell. The effect says what needs consent, which is another
// matter: setting a schedule has the effect "read", because the tool asks by itself.
var conducts = map[string]conduct{
	loadTool:             {readOnly: true, local: true},
	"browser_route_list": {readOnly: true, local: true},

	"errand_schedule": {additive: true},
	"browser_capture": {additive: true},
	"browser_extract": {additive: true},
	"browser_map":     {additive: true},
	"browser_scroll":  {additive: true},
	"browser_seek":    {additive: true},
	"ask_user":        {additive: true},
	"browser_notify":  {additive: true, local: true},

	"browser_hover":         {additive: true, idempotent: true},
	"browser_mouse_move_xy": {additive: true, idempotent: true},
	"browser_resize":        {additive: true, idempotent: true},
	"browser_emulate":       {additive: true, idempotent: true},
	"browser_emulate_media": {additive: true, idempotent: true},
	"browser_arrange_tab":   {additive: true, idempotent: true},
	"errand_cancel":         {additive: true, idempotent: true},
}

// annotationsOf states all four hints, since clients differ in what they assume of one that is left out.
func annotationsOf(t *tool.Tool) *sdk.ToolAnnotations {
	known, isListed := conducts[t.Name]
	if !isListed {
		known.readOnly = t.Effect == tool.Read
	}
	return &sdk.ToolAnnotations{
		ReadOnlyHint:    known.readOnly,
		DestructiveHint: new(!known.readOnly && !known.additive),
		IdempotentHint:  known.readOnly || known.idempotent,
		OpenWorldHint:   new(!known.local),
	}
}
