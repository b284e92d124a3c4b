package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/spf13/cobra"

	"errand/internal/door/server"
	"errand/internal/engine"
	"errand/internal/run"
	"errand/internal/service"
	"errand/internal/skills/session"
	"errand/tool"
)

func (a *app) browserCommand() *cobra.Command {
	var session string
	var allow []string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "browser [VERB [VALUE…] [NAME=VALUE…]]", Short: "Use any tool from the shell, on a session that lasts between commands",
		Long: "Use any tool from the shell, on a session that lasts between commands. The service is started if need be.\n" +
			"Without a verb, it lists them. Values go to the tool's arguments in order, or by name.",
		RunE: command(func(ctx context.Context, args []string) error {
			tools := shellTools()
			if len(args) == 0 {
				a.listVerbs(tools)
				return nil
			}
			path := "/api/sessions/" + url.PathEscape(cmp.Or(session, "default"))
			if args[0] == "close" || args[0] == "sessions" {
				return a.manageSessions(ctx, args[0], path)
			}
			call, err := callOf(tools, args[0], args[1:])
			if err != nil {
				return usageError{err}
			}
			address, err := a.reachService(ctx)
			var reply server.ToolReply
			if call.Allow = allow; err == nil {
				err = address.Call(ctx, http.MethodPost, path+"/calls", call, &reply)
			}
			if err != nil {
				return err
			}
			return a.showReply(reply, asJSON)
		}),
	}
	cmd.Flags().StringVar(&session, "session", "default", "`name` of the session")
	cmd.Flags().StringSliceVar(&allow, "allow", nil, "`effects` that need no question in this call")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the reply as one JSON object")
	return cmd
}

func shellTools() []*tool.Tool {
	save := tool.New(tool.Spec{Name: engine.SaveTool, Description: "Save the session's steps so far as a workflow."}, (func(context.Context, engine.Saving) (tool.Result, error))(nil))
	return append(slices.DeleteFunc(run.ListTools(), func(t *tool.Tool) bool { return t.Family == session.Unlisted }), save)
}

func verbOf(t *tool.Tool) string {
	return strings.ReplaceAll(strings.TrimPrefix(t.Name, "browser_"), "_", "-")
}

// argumentOrder lists a tool's arguments in the order that values fill them, the required ones first.
func argumentOrder(schema *jsonschema.Schema) []string {
	names := slices.Clone(schema.PropertyOrder)
	optional := func(name string) int { return map[bool]int{false: 1}[slices.Contains(schema.Required, name)] }
	slices.SortStableFunc(names, func(a, b string) int { return optional(a) - optional(b) })
	return names
}

func (a *app) listVerbs(tools []*tool.Tool) {
	rows := [][]string{{"sessions", "", "List the sessions that are open."}}
	for _, t := range tools {
		summary, _, _ := strings.Cut(t.Description, "\n")
		rows = append(rows, []string{verbOf(t), strings.Join(argumentOrder(t.Schema()), " "), summary})
	}
	slices.SortFunc(rows, func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	for _, row := range rows {
		a.print("%s %s\n    %s", row[0], row[1], row[2])
	}
}

// shortVerbs are aliases for the commonest tools.
var shortVerbs = map[string]string{"open": "navigate", "back": "navigate-back", "screenshot": "take-screenshot", "press": "press-key", "select": "select-option", "wait": "wait-for", "save": "workflow-save"}

func callOf(tools []*tool.Tool, verb string, words []string) (server.ToolCall, error) {
	wanted := verbOf(&tool.Tool{Spec: tool.Spec{Name: cmp.Or(shortVerbs[verb], verb)}})
	i := slices.IndexFunc(tools, func(t *tool.Tool) bool { return verbOf(t) == wanted })
	if i < 0 {
		return server.ToolCall{}, fmt.Errorf("there is no verb %q: `errand browser` lists them", verb)
	}
	schema, args := tools[i].Schema(), map[string]any{}
	var values []string
	for _, word := range words {
		if name, value, named := strings.Cut(word, "="); named && schema.Properties[name] != nil {
			args[name] = valueFor(schema.Properties[name], value)
		} else {
			values = append(values, word)
		}
	}
	free := slices.DeleteFunc(argumentOrder(schema), func(name string) bool { return args[name] != nil })
	if len(values) > len(free) {
		return server.ToolCall{}, fmt.Errorf("%s takes: %s. Put a value with spaces in quotes", verb, cmp.Or(strings.Join(argumentOrder(schema), ", "), "nothing"))
	}
	for j, value := range values {
		args[free[j]] = valueFor(schema.Properties[free[j]], value)
	}
	encoded, _ := json.Marshal(args) // they are texts, or came as JSON
	_, err := tools[i].Check(encoded)
	return server.ToolCall{Tool: tools[i].Name, Args: args}, err
}

// valueFor reads a word as JSON, unless the argument is a text.
func valueFor(property *jsonschema.Schema, word string) (value any) {
	if property.Type == "string" || slices.Contains(property.Types, "string") || json.Unmarshal([]byte(word), &value) != nil {
		return word
	}
	return value
}

func (a *app) showReply(reply server.ToolReply, asJSON bool) error {
	if reply.Error != "" {
		a.say("errand: " + reply.Error)
	}
	if asJSON {
		_ = a.printJSON(reply)
	} else if reply.Text != "" {
		a.print("%s", reply.Text)
	}
	return exitOf(engine.Report{Status: reply.Status})
}

func (a *app) manageSessions(ctx context.Context, verb, path string) error {
	address, running := service.Find(a.home)
	if !running {
		a.say("No session is open.")
		return nil
	}
	if verb == "close" {
		return address.Call(ctx, http.MethodDelete, path, nil, nil)
	}
	var list server.SessionList
	err := address.Call(ctx, http.MethodGet, "/api/sessions", nil, &list)
	for _, name := range list.Sessions {
		a.print("%s", name)
	}
	return err
}
