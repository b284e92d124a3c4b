package cli

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// mcpClients says where each client keeps its servers, and under which key.
var mcpClients = map[string]struct{ file, key string }{
	"claude-code":    {".mcp.json in your project", "mcpServers"},
	"claude-desktop": {"claude_desktop_config.json, which Settings > Developer > Edit Config opens", "mcpServers"},
	"codex":          {"~/.codex/config.toml", "mcp_servers"},
	"cursor":         {"~/.cursor/mcp.json", "mcpServers"},
	"gemini":         {"~/.gemini/settings.json", "mcpServers"},
	"vscode":         {".vscode/mcp.json in your project", "servers"},
	"zed":            {"Zed's settings.json", "context_servers"},
}

func (a *app) clientsCommand() *cobra.Command {
	names := slices.Sorted(maps.Keys(mcpClients))
	return &cobra.Command{
		Use: "mcp CLIENT [-- FLAG…]", Short: "Print what an MCP client needs to start errand: " + strings.Join(names, ", "),
		ValidArgs: names,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 || !slices.Contains(names, args[0]) {
				return fmt.Errorf("name one of the clients %s; most others take what cursor does", strings.Join(names, ", "))
			}
			server, _, _ := cmd.Root().Find([]string{"mcp"})
			if err := server.ParseFlags(args[1:]); err != nil {
				return err
			}
			return server.ValidateArgs(server.Flags().Args())
		},
		RunE: func(_ *cobra.Command, args []string) error {
			program, err := os.Executable() // a client that the desktop starts lacks the shell's PATH
			if err == nil {
				a.say("Add this to " + mcpClients[args[0]].file + ":")
				a.print("%s", a.clientEntry(args[0], program, append([]string{"mcp"}, args[1:]...)))
			}
			return err
		},
	}
}

func (a *app) clientEntry(client, program string, args []string) string {
	env := map[string]string{"ERRAND_HOME": a.home} // it lacks the shell's variables too
	key := mcpClients[client].key
	if client == "codex" { // JSON's strings and lists are TOML's too
		quoted := func(value any) []byte { text, _ := json.Marshal(value); return text }
		return fmt.Sprintf("[%s.errand]\ncommand = %s\nargs = %s\nenv = { ERRAND_HOME = %s }\n"+
			"env_vars = [\"DISPLAY\", \"WAYLAND_DISPLAY\", \"XAUTHORITY\", \"XDG_RUNTIME_DIR\", \"DBUS_SESSION_BUS_ADDRESS\"]", key, quoted(program), quoted(args), quoted(a.home))
	}
	entry := map[string]any{"command": program, "args": args, "env": env}
	if client == "vscode" {
		entry["type"] = "stdio"
	}
	text, _ := json.MarshalIndent(map[string]any{key: map[string]any{"errand": entry}}, "", "  ")
	return string(text)
}
