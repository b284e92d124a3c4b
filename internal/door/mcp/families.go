package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/engine"
	"errand/internal/skills/personal"
	"errand/internal/skills/session"
	"errand/tool"
)

const (
	loadTool = "browser_load_tools"
	// savedFamily is what loadTool takes for the saved workflows of every site.
	savedFamily = "workflows"
)

// Families are the groups of tools that are listed on request.
var Families = []string{
	"network", "storage", "devtools", "emulation", "vision", "pdf", "data", "chores", "mail", personal.ExtensionFamily,
}

// CheckFamilies returns an error for a name that is not in Families.
func CheckFamilies(names []string) error {
	for _, name := range names {
		if !slices.Contains(Families, name) {
			return fmt.Errorf("there is no family of tools %q: choose from %s", name, strings.Join(Families, ", "))
		}
	}
	return nil
}

// hideUnlisted keeps the list short. Every tool can be called whether it is listed or not, for the sake of older prompts.
func (c *client) hideUnlisted(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		result, err := next(ctx, method, request)
		if list, ok := result.(*sdk.ListToolsResult); ok && list != nil {
			list.Tools = slices.DeleteFunc(slices.Clone(list.Tools), c.hides)
		}
		return result, err
	}
}

func (c *client) hides(listed *sdk.Tool) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	t := c.lookup(listed.Name)
	switch {
	case isWorkflow(listed.Name):
		return t == nil || !c.session.ListsWorkflow(t.Name, c.address)
	case t == nil: // the server's own
		return false
	case t.Name == engine.EachTool && c.session.HasWorkflows():
		return false
	}
	return t.Family == session.Unlisted || t.Family != "" && !slices.Contains(c.families, t.Family)
}

// lookup finds a tool of the registry by its own name, or by the one under which it is listed.
func (c *client) lookup(name string) *tool.Tool {
	for _, t := range c.session.Registry.Tools() {
		if engine.ListedName(t.Name) == engine.ListedName(name) {
			return t
		}
	}
	return nil
}

type loadArgs struct {
	Family string `json:"family" tool:"enum=network|storage|devtools|emulation|vision|pdf|data|chores|mail|extension|workflows"`
}

func (c *client) newLoadTool() *tool.Tool {
	return tool.New(tool.Spec{
		Name: loadTool, Effect: tool.Read,
		Description: "Get more tools. network: block, mock. storage: cookies too. devtools: DOM, downloads, clipboard. " +
			"vision: coordinates, OCR. data: sum, compare. chores: capture pages, submit forms, observe, sign in. " +
			"workflows: saved chores.",
	}, c.loadFamily)
}

func (c *client) loadFamily(ctx context.Context, args loadArgs) (tool.Result, error) {
	c.mu.Lock()
	if !slices.Contains(c.families, args.Family) {
		c.families = append(c.families, args.Family)
	}
	c.mu.Unlock()
	if args.Family == savedFamily {
		c.syncWorkflows(ctx)
	}
	var lines []string
	for _, t := range c.session.Registry.Tools() {
		if t.Family == args.Family || args.Family == savedFamily && isWorkflow(t.Name) {
			c.server.AddTool(describe(t), c.handle) // which tells the client that the list has changed
			lines = append(lines, signatureOf(t))
		}
	}
	if lines == nil {
		return tool.Result{Text: "There are none."}, nil
	}
	return tool.Result{Text: "These tools are ready. " + viaCallTool + "\n" + strings.Join(lines, "\n")}, nil
}

type callArgs struct {
	Tool      string         `json:"tool" tool:"alias=name"`
	Arguments map[string]any `json:"arguments,omitempty" tool:"alias=args|params"`
}

// callTool reaches the tools that come and go, for a client that reads the list only once.
var callTool = doorTool[callArgs](tool.Spec{
	Name: "errand_call", Description: "Call a loaded tool or a saved workflow that is not in your list.",
})

const viaCallTool = "Use errand_call for a tool that is not in your list."

// callOf is the call that a request stands for.
func (c *client) callOf(params *sdk.CallToolParamsRaw) (tool.Call, error) {
	if params.Name != callTool.Name {
		if t := c.lookup(params.Name); t != nil {
			return tool.Call{Name: t.Name, Args: params.Arguments}, nil
		}
		return tool.Call{Name: params.Name, Args: params.Arguments}, nil
	}
	args, err := argumentsOf[callArgs](callTool, params.Arguments)
	if err != nil {
		return tool.Call{}, err
	}
	t := c.lookup(args.Tool)
	// A tool that is always listed is left out, so that this is no way round a client's own rule against that tool.
	if t == nil || !isWorkflow(t.Name) && !slices.Contains(Families, t.Family) {
		return tool.Call{}, fmt.Errorf("%s takes only the tools that %s names, and %q is not one: "+
			"call a tool that is in your list directly", callTool.Name, loadTool, args.Tool)
	}
	if args.Arguments == nil {
		args.Arguments = map[string]any{}
	}
	encoded, err := json.Marshal(args.Arguments)
	return tool.Call{Name: t.Name, Args: encoded}, err
}
