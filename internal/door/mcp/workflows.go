package mcp

import (
	"context"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/engine"
	"errand/internal/guard/site"
	"errand/tool"
)

func isWorkflow(toolName string) bool {
	return strings.HasPrefix(toolName, engine.WorkflowPrefix) && toolName != engine.SaveTool
}

func (c *client) newSaveTool() *tool.Tool {
	const description = "Save your steps so far as a tool that replays with no model."
	return tool.New(tool.Spec{Name: engine.SaveTool, Description: description}, c.saveWorkflow)
}

func (c *client) saveWorkflow(ctx context.Context, args engine.Saving) (tool.Result, error) {
	told, err := c.session.SaveCalls(ctx, args)
	if err != nil {
		return tool.Result{}, err
	}
	for _, t := range c.syncWorkflows(ctx) {
		told += "\nNew tool: " + signatureOf(t) + "\n" + viaCallTool
	}
	return tool.Result{Text: told}, nil
}

// syncWorkflows tells the client of any change in the library.
func (c *client) syncWorkflows(ctx context.Context) []*tool.Tool {
	added, removed := c.session.WorkflowTools(ctx)
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, t := range added {
		c.server.AddTool(describe(t), c.handle)
	}
	for _, name := range removed {
		c.server.RemoveTools(engine.ListedName(name))
	}
	return added
}

// keepWorkflowsCurrent reads the library again before it matters, since others write to it too.
func (c *client) keepWorkflowsCurrent(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		call, isCall := request.(*sdk.CallToolRequest)
		if method == "tools/list" || isCall && (isWorkflow(call.Params.Name) || call.Params.Name == callTool.Name) {
			c.syncWorkflows(ctx)
		}
		if isCall {
			call.Params.Name = engine.ListedName(call.Params.Name) // a workflow's whole name works too
		}
		return next(ctx, method, request)
	}
}

// moveTo notes the page, and tells the client if its site has other workflows than the last.
func (c *client) moveTo(address string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last := c.address
	if c.address = address; site.Of(last) == site.Of(address) {
		return
	}
	for _, t := range c.session.Registry.Tools() {
		if isWorkflow(t.Name) && c.session.ListsWorkflow(t.Name, last) != c.session.ListsWorkflow(t.Name, address) {
			c.server.AddTool(describe(t), c.handle)
			return
		}
	}
}
