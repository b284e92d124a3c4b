package cli_test

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/internal/rig"
)

var clientsFolder = flag.String("clients", "", "`folder` in which npm has installed the real MCP clients; see make clients")

// realClient is a coding agent that runs with no terminal.
type realClient struct {
	// name is the one that `errand skill install` knows.
	name string
	api  modelAPI
	// answersForm is true if a hook says yes in the client's form, in the person's place.
	answersForm bool
	// prepare writes its settings, and returns its command, whose program is under node_modules.
	prepare func(p *person, modelURL string, server mcpEntry) []string
}

// mcpEntry is how a client starts errand.
type mcpEntry struct {
	Command string            `json:"command"`
	Args    []string          `json:"args"`
	Env     map[string]string `json:"env"`
}

const clientPrompt = "Order tea, and then rice."

// npmPlatform ends the name of a package that holds a program for this machine.
var npmPlatform = runtime.GOOS + "-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1)

// Each is let call errand's tools with no question of its own, so the only questions are errand's.
var realClients = []realClient{
	{name: "codex", api: responsesAPI, prepare: func(p *person, modelURL string, server mcpEntry) []string {
		settings := fmt.Sprintf(`model = "script"
model_provider = "script"
check_for_update_on_startup = false
analytics.enabled = false
model_providers.script = { name = "script", base_url = "%s/v1", wire_api = "responses" }
[mcp_servers.errand]
command = %q
args = %s
required = true
default_tools_approval_mode = "approve"
[mcp_servers.errand.env]
`, modelURL, server.Command, asJSON(server.Args))
		for name, value := range server.Env {
			settings += fmt.Sprintf("%s = %q\n", name, value)
		}
		p.write(".codex/config.toml", settings)
		return []string{".bin/codex", "exec", "--skip-git-repo-check", clientPrompt}
	}},
	{name: "claude-code", api: messagesAPI, prepare: prepareClaudeCode},
	{name: "claude-code", api: messagesAPI, answersForm: true, prepare: func(p *person, modelURL string, server mcpEntry) []string {
		yes := object{"hookEventName": "Elicitation", "action": "accept", "content": object{"allow": "once"}}
		hook := object{"type": "command", "command": "cat " + p.write("yes.json", asJSON(object{"hookSpecificOutput": yes}))}
		p.write(".claude/settings.json", asJSON(object{"hooks": object{"Elicitation": []object{{"hooks": []object{hook}}}}}))
		return prepareClaudeCode(p, modelURL, server)
	}},
	{name: "gemini", api: geminiAPI, prepare: func(p *person, modelURL string, server mcpEntry) []string {
		p.env = append(p.env, "GOOGLE_GEMINI_BASE_URL="+modelURL, "GEMINI_API_KEY=script")
		p.write(".gemini/settings.json", asJSON(object{
			"mcpServers": object{"errand": object{"command": server.Command, "args": server.Args, "env": server.Env, "trust": true}},
			"security":   object{"auth": object{"selectedType": "gemini-api-key"}, "folderTrust": object{"enabled": false}},
			"general":    object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
			"privacy":    object{"usageStatisticsEnabled": false},
		}))
		return []string{".bin/gemini", "--model", "gemini-2.5-flash", "--prompt", clientPrompt}
	}},
	{name: "opencode", api: chatAPI, prepare: func(p *person, modelURL string, server mcpEntry) []string {
		p.env = append(p.env, "OPENCODE_DISABLE_MODELS_FETCH=1", "OPENCODE_DISABLE_DEFAULT_PLUGINS=1", "npm_config_offline=true")
		command := append([]string{server.Command}, server.Args...)
		p.write(".config/opencode/opencode.json", asJSON(object{
			"autoupdate": false, "share": "disabled", "model": "script/script",
			"mcp": object{"errand": object{"type": "local", "command": command, "environment": server.Env}},
			"provider": object{"script": object{
				"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": modelURL + "/v1"}, "models": object{"script": object{}},
			}},
		}))
		return []string{"opencode-" + npmPlatform + "/bin/opencode", "run", clientPrompt}
	}},
}

func prepareClaudeCode(p *person, modelURL string, server mcpEntry) []string {
	p.env = append(p.env, "ANTHROPIC_BASE_URL="+modelURL, "ANTHROPIC_API_KEY=script",
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	servers := p.write("servers.json", asJSON(object{"mcpServers": object{"errand": server}}))
	program := "@anthropic-ai/claude-code-" + npmPlatform + "/claude"
	return []string{program, "--print", clientPrompt, "--mcp-config", servers, "--allowedTools", "mcp__errand"}
}

const orderForm = `<title>Orders</title><input aria-label=Item>
	<button onclick="commit(previousElementSibling.value); this.after('Ordered ' + previousElementSibling.value)">Send</button>`

// Each client teaches a chore, replays it and waits out a call of over a minute. The person answers from a terminal.
func TestRealClientsDoAChoreWithAQuestion(t *testing.T) {
	if *clientsFolder == "" {
		t.Skip("it needs the clients from npm: run make clients")
	}
	for _, client := range realClients {
		t.Run(client.name, func(t *testing.T) {
			t.Parallel()
			site, owner := rig.NewSite(t, map[string]string{"/": orderForm}), newPerson(t)
			model := serveClientModel(t, client.api, orderingTurns(owner, site, client.answersForm))
			self, _ := os.Executable()
			server := mcpEntry{Command: self, Args: []string{"mcp", "--headless", "--isolated"}, Env: map[string]string{}}
			for _, variable := range owner.env {
				name, value, _ := strings.Cut(variable, "=")
				server.Env[name] = value
			}

			// The client has a home of its own, and a proxy that is down for all but this machine.
			agent, nowhere := &person{TB: t, home: t.TempDir()}, rig.DeadURL()
			agent.env = []string{
				"PATH=" + os.Getenv("PATH"), "HOME=" + agent.home,
				"HTTP_PROXY=" + nowhere, "HTTPS_PROXY=" + nowhere, "NO_PROXY=127.0.0.1,localhost",
			}
			installer := &person{TB: t, home: agent.home, env: append(slices.Clone(owner.env), "HOME="+agent.home)}
			installer.run(0, "skill", "install", client.name)
			command := client.prepare(agent, model.URL, server)
			ctx, cancel := context.WithTimeout(t.Context(), 5*time.Minute)
			defer cancel()
			program := exec.CommandContext(ctx, filepath.Join(*clientsFolder, "node_modules", command[0]), command[1:]...)
			program.Env, program.Dir, program.WaitDelay = agent.env, t.TempDir(), time.Second
			output, err := program.CombinedOutput()
			if err != nil || model.taken != len(model.turns) {
				t.Fatalf("it took %d of %d turns: %v\n%s", model.taken, len(model.turns), err, output)
			}
			if !slices.Equal(site.Reports(), []string{"tea", "rice"}) {
				t.Errorf("the site got %q", site.Reports())
			}
			if !strings.Contains(model.opening, "errand-browser") {
				t.Error("it did not tell its model of the skill")
			}
			owner.leavesNothingBehind()
		})
	}
}

var handleMark = regexp.MustCompile(`handle=(\w+)`)

func orderingTurns(owner *person, site *rig.Site, answersForm bool) []clientTurn {
	// after checks the last result, and makes a call.
	after := func(want, tool string, args object) clientTurn {
		return func(result string) clientCall {
			rig.Contains(owner, result, want)
			return clientCall{tool, args}
		}
	}
	wait := func(result string) clientCall {
		handle := handleMark.FindStringSubmatch(result)
		if handle == nil {
			owner.Errorf("no handle is in:\n%s", result)
			return clientCall{}
		}
		return clientCall{"errand_wait", object{"handle": handle[1]}}
	}
	allow := func(sentSoFar int) clientTurn {
		if answersForm {
			return nil
		}
		return func(result string) clientCall {
			owner.Log(regexp.MustCompile(`This needs a person[^.]*`).FindString(result))
			if question := questionMark.FindStringSubmatch(result); question != nil && len(site.Reports()) == sentSoFar {
				rig.Contains(owner, owner.run(0, "approvals", "allow", question[1]), "Answered: once.")
			} else {
				owner.Errorf("the site has %q, after:\n%s", site.Reports(), result)
			}
			return wait(result)
		}
	}
	turns := []clientTurn{
		after("", "browser_navigate", object{"url": site.URL}),
		after(`"Item" [e`, "browser_type", object{"target": "Item", "text": "tea"}),
		after("Typed", "browser_click", object{"target": "Send"}),
		allow(0),
		after("Ordered tea", "workflow_save", object{"name": "order", "params": object{"item": "tea"}}),
		after("workflow_order(item", "errand_call", object{"tool": "workflow_order", "arguments": object{"item": "rice"}}),
		allow(1),
		after("order is done", "errand_call", object{"tool": "browser_observe", "arguments": object{"until": "never", "seconds": 65}}),
		wait,
		after("appeared after 65", "", nil),
	}
	return slices.DeleteFunc(turns, func(turn clientTurn) bool { return turn == nil })
}
