package browser

import (
	"encoding/json"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/webmcp"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

const (
	// maxPageTools bounds the tools that are kept for a renderer, and maxToolText, in bytes, a description or a schema.
	maxPageTools = 200
	maxToolText  = 64 << 10
)

// PageTool is a tool that a page has declared by WebMCP. Its name, description, schema and hints are the page's own words.
type PageTool struct {
	// Name is the declared one. If its frame has another origin than the page, @ and that frame's host follow.
	Name        string
	Description string
	// Schema is empty if there is none, or if it is too long.
	Schema json.RawMessage
	// Origin is that of its frame, as the browser gives it.
	Origin string
	// Form is the form that declares it, or nil for a script's tool. A call fills that in, and with Submits sends it.
	Form    *view.Address
	Submits bool
	// Consequential is the page's warning that it does something that matters.
	Consequential bool

	renderer *renderer
	frame    proto.FrameID
	declared string
}

func (p PageTool) is(other PageTool) bool {
	return p.frame == other.frame && p.declared == other.declared && p.Origin == other.Origin && (p.Form == nil) == (other.Form == nil)
}

// declarations are a renderer's tools, and the origins of its frames. Guarded by context.mu.
type declarations struct {
	tools   []*webmcp.Tool
	origins map[proto.FrameID]string
}

func (d *declarations) add(tool *webmcp.Tool) {
	d.remove(tool.FrameID, tool.Name)
	if len(d.tools) == maxPageTools {
		return
	}
	if len(tool.Description) > maxToolText {
		tool.Description = strings.Clone(tool.Description[:maxToolText])
	}
	if len(tool.InputSchema) > maxToolText {
		tool.InputSchema = nil
	}
	tool.OutputSchema, tool.StackTrace = nil, nil
	d.tools = append(d.tools, tool)
}

func (d *declarations) remove(frame proto.FrameID, name string) {
	d.tools = slices.DeleteFunc(d.tools, func(tool *webmcp.Tool) bool { return tool.FrameID == frame && tool.Name == name })
}

// watchPageTools follows a renderer's declarations. The browser does not report the tools that go with their document.
func (t *Tab) watchPageTools(r *renderer) {
	c, d := t.context, &r.declarations
	d.origins = map[proto.FrameID]string{}
	forget := func(frame proto.FrameID) {
		d.tools = slices.DeleteFunc(d.tools, func(tool *webmcp.Tool) bool { return frame == r.root || tool.FrameID == frame })
		if call := t.toolCall; call != nil && call.tool.renderer == r && (frame == r.root || frame == call.tool.frame) {
			call.left = true
		}
	}
	onEvent(c, r.session, page.FrameNavigated, func(event *page.EventFrameNavigated) { forget(event.Frame.ID) })
	onEvent(c, r.session, page.FrameDetached, func(event *page.EventFrameDetached) {
		forget(event.FrameID)
		delete(d.origins, event.FrameID)
	})
	onEvent(c, r.session, runtime.ExecutionContextCreated, func(event *runtime.EventExecutionContextCreated) {
		for frame, id := range r.main { // watchWorlds has had the event already
			if id == event.Context.ID {
				d.origins[frame] = event.Context.Origin
			}
		}
	})
	onEvent(c, r.session, webmcp.ToolsAdded, func(event *webmcp.EventToolsAdded) {
		for _, tool := range event.Tools {
			d.add(tool)
		}
	})
	onEvent(c, r.session, webmcp.ToolsRemoved, func(event *webmcp.EventToolsRemoved) {
		for _, tool := range event.Tools {
			d.remove(tool.FrameID, tool.Name)
		}
	})
	onEvent(c, r.session, webmcp.ToolResponded, func(event *webmcp.EventToolResponded) {
		if call := t.toolCall; call != nil && call.tool.renderer == r {
			call.hear(event)
		}
	})
	cdp.Send(r.session, webmcp.Enable, proto.Empty{}) // a browser without WebMCP refuses it, and its pages have no tools
}

// PageTools lists the tools of the tab's page, those of its top frame first. Of several with one name, it has the first.
// Tools for debugging the page are left out.
func (t *Tab) PageTools() []PageTool {
	t.context.mu.Lock()
	defer t.context.mu.Unlock()
	return t.pageTools()
}

// pageTools is PageTools for a caller that holds context.mu.
func (t *Tab) pageTools() (unique []PageTool) {
	var top, framed []PageTool
	for _, r := range t.renderers {
		for _, tool := range r.declarations.tools {
			switch {
			case r.session.Err() != nil, r.crashed, tool.Annotations != nil && tool.Annotations.Debugging:
			case tool.FrameID == t.mainFrame():
				top = append(top, t.describeTool(r, tool))
			default:
				framed = append(framed, t.describeTool(r, tool))
			}
		}
	}
	for _, tool := range slices.Concat(top, framed) {
		if !slices.ContainsFunc(unique, func(other PageTool) bool { return other.Name == tool.Name }) {
			unique = append(unique, tool)
		}
	}
	return unique
}

func (t *Tab) describeTool(r *renderer, tool *webmcp.Tool) PageTool {
	described := PageTool{
		Name: tool.Name, Description: tool.Description, Schema: json.RawMessage(tool.InputSchema),
		Origin: r.declarations.origins[tool.FrameID], renderer: r, frame: tool.FrameID, declared: tool.Name,
	}
	if described.Origin != t.top.declarations.origins[t.mainFrame()] {
		_, host, _ := strings.Cut(described.Origin, "://")
		described.Name += "@" + host // no declared name has an @
	}
	if tool.BackendNodeID != 0 {
		described.Form = &view.Address{Frame: tool.FrameID, Backend: tool.BackendNodeID}
	}
	if hints := tool.Annotations; hints != nil {
		described.Submits, described.Consequential = hints.Autosubmit, hints.Consequential
	}
	return described
}
