package cli_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"

	"errand/internal/door/cli"
	"errand/internal/rig"
	"errand/internal/system/release"
)

// promises has a folder for each release, with what it offered. Its README describes the files.
const promises = "testdata/promises"

var keepPromises = flag.Bool("keep-promises", false, "write what this version offers under "+promises)

// offer maps each thing that errand offers, such as a command, to facts about it, such as its flags.
// A fact has no spaces. One that begins with "!" names an argument that a caller must give.
type offer map[string][]string

func (o offer) String() string {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(o)) {
		facts := slices.Compact(slices.Sorted(slices.Values(o[name])))
		fmt.Fprintln(&text, strings.TrimSpace(name+": "+strings.Join(facts, " ")))
	}
	return text.String()
}

func readOffer(t *testing.T, path string) offer {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	read := offer{}
	for line := range strings.Lines(string(data)) {
		name, facts, _ := strings.Cut(line, ":")
		read[name] = strings.Fields(facts)
	}
	return read
}

// brokenPromises lists what a user of an earlier offer can no longer do. Additions break nothing,
// unless they are required.
func brokenPromises(then, now offer) (broken []string) {
	for _, name := range slices.Sorted(maps.Keys(then)) {
		if _, offered := now[name]; !offered {
			broken = append(broken, name+" is gone")
			continue
		}
		for _, fact := range then[name] {
			if !strings.HasPrefix(fact, "!") && !slices.Contains(now[name], fact) {
				broken = append(broken, name+" has lost "+fact)
			}
		}
		for _, fact := range now[name] {
			argument, required := strings.CutPrefix(fact, "!")
			if required && !slices.Contains(then[name], fact) && !isInNewObject(argument, then[name]) {
				broken = append(broken, name+" now requires "+argument)
			}
		}
	}
	return broken
}

// isInNewObject reports whether an argument is a member of an object that no earlier caller sends.
func isInNewObject(argument string, earlier []string) bool {
	dot := strings.LastIndex(argument, ".")
	return dot >= 0 && !slices.Contains(earlier, argument[:dot]+":object")
}

// keeps checks today's offer against the file of that name from every release.
func keeps(t *testing.T, file string, now offer) {
	t.Helper()
	own := filepath.Join(promises, release.Version, file)
	if _, err := os.Stat(own); err != nil && isReleased(t) {
		if !*keepPromises {
			t.Fatal("run: go test ./internal/door/cli -run Promised -keep-promises")
		}
		_ = os.MkdirAll(filepath.Dir(own), 0o755) // writing reports the failure
		if err := os.WriteFile(own, []byte(now.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	released, _ := filepath.Glob(filepath.Join(promises, "*", file))
	for _, path := range released {
		for _, promise := range brokenPromises(readOffer(t, path), now) {
			t.Errorf("%s: %s", path, promise)
		}
	}
}

func TestOnlyLossesAndNewRequirementsBreakAPromise(t *testing.T) {
	then := offer{"click": {"!target", "target:string", "button=left", "at:object", "at.x:number"}}
	with := func(facts ...string) offer {
		return offer{"click": slices.Concat(then["click"], facts), "hover": {"!target"}}
	}
	for _, c := range []struct {
		now  offer
		want string
	}{
		{with("button=right", "slowly:boolean", "keys:object", "!keys.name"), ""},
		{offer{"click": then["click"][1:]}, ""},
		{offer{}, "click is gone"},
		{offer{"click": then["click"][:4]}, "click has lost at.x:number"},
		{with("!button"), "click now requires button"},
		{with("!at.y"), "click now requires at.y"},
	} {
		if got := strings.Join(brokenPromises(then, c.now), "; "); got != c.want {
			t.Errorf("%vgot %q, want %q", c.now, got, c.want)
		}
	}
}

func TestPromisedCommandsAndFlags(t *testing.T) {
	now := offer{}
	root := cli.NewRoot()
	root.InitDefaultHelpCmd()
	root.InitDefaultVersionFlag()
	for cmd := range cli.AllCommands(root) {
		var facts []string
		addFlag := func(flag *pflag.Flag) {
			facts = append(facts, "--"+flag.Name+"="+flag.Value.Type())
			if flag.Shorthand != "" {
				facts = append(facts, "-"+flag.Shorthand+"=--"+flag.Name)
			}
		}
		cmd.LocalFlags().VisitAll(addFlag)
		cmd.InheritedFlags().VisitAll(addFlag)
		for count := range 4 {
			if cmd.ValidateArgs(slices.Repeat([]string{"1"}, count)) == nil {
				facts = append(facts, fmt.Sprint("arguments=", count))
			}
		}
		now[cmd.CommandPath()] = facts
	}
	keeps(t, "commands.txt", now)
}

var errandVariable = regexp.MustCompile(`ERRAND_\w+`)

func TestPromisedSettingsAndVariables(t *testing.T) {
	t.Parallel()
	p, now := newPerson(t), offer{}
	for _, line := range rowsOf(p.printed("config", "--all")) {
		name := strings.Fields(line)[0]
		p.env = append(p.env, "ERRAND_"+strings.ToUpper(strings.ReplaceAll(name, "-", "_"))+"=1")
	}
	for _, line := range rowsOf(p.printed("config")) { // which names the variable that each value came from
		now[strings.Fields(line)[0]] = errandVariable.FindAllString(line, 1)
	}
	keeps(t, "settings.txt", now)
}

func TestPromisedVariablesThatAreNoSettings(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	p.env = append(p.env, "ERRAND_SECRET_PIN=not-a-real-pin", "ERRAND_SECRET_PIN_SITES=bank.example")
	rig.Contains(t, p.run(0, "secret", "list"), "PIN", "bank.example")
	rig.Contains(t, p.run(0, "config", "path"), filepath.Join(p.home, "config.yaml")) // by ERRAND_HOME

	key, _ := filepath.Abs(filepath.Join(promises, "locked.key"))
	p.env = append(p.env, "ERRAND_SIGNING_PASSWORD=open-sesame")
	p.run(0, "workflow", "publish", "shared", p.write("read-price.yaml", readPrice), "--signing-key", key)
}

func TestPromisedChoices(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	for command, choices := range map[string]string{
		"config set allow":  "send,delete,script,network,file,leave all",
		"config set repair": "none match model agent",
		"config set calls":  "auto constrained native",
		"config mcp":        "claude-code claude-desktop codex cursor gemini vscode zed",
	} {
		for choice := range strings.FieldsSeq(choices) {
			p.run(0, append(strings.Fields(command), choice)...)
		}
	}
}

// printed returns the standard output of a command that succeeds.
func (p *person) printed(args ...string) string {
	p.Helper()
	running := p.start(args...)
	running.ends(0)
	return running.stdout.String()
}

// rowsOf returns the lines of a printed table, without its header.
func rowsOf(table string) []string { return strings.Split(strings.TrimSpace(table), "\n")[1:] }

func TestPromisedShellVerbs(t *testing.T) {
	t.Parallel()
	p, now := newPerson(t), offer{}
	for line := range strings.Lines(p.printed("browser")) {
		if strings.HasPrefix(line, " ") { // a description
			continue
		}
		words := strings.Fields(line)
		now[words[0]] = nil
		for i, argument := range words[1:] { // values fill the arguments in this order
			now[words[0]] = append(now[words[0]], fmt.Sprintf("%d=%s", i+1, argument))
		}
	}
	keeps(t, "verbs.txt", now)

	tooMany := slices.Repeat([]string{"1"}, 30) // so that errand only says what the verb takes
	for _, verb := range []string{"open", "back", "screenshot", "press", "select", "wait", "save"} {
		rig.Contains(t, p.run(2, append([]string{"browser", verb}, tooMany...)...), verb+" takes")
	}
}

// definitions are the schemas that a $ref can name, by the last part of its path.
type definitions map[string]*jsonschema.Schema

// factsOf gives the type or the choices of a value and of all that is in it, and which members are required.
// It does not follow the references in open, which it is already inside.
func (d definitions) factsOf(place string, schema *jsonschema.Schema, open ...string) (facts []string) {
	if schema == nil || slices.Contains(open, schema.Ref) {
		return nil
	}
	if schema.Ref != "" {
		return d.factsOf(place, d[filepath.Base(schema.Ref)], append(open, schema.Ref)...)
	}
	for _, choice := range schema.Enum {
		facts = append(facts, strings.ReplaceAll(fmt.Sprint(place, "=", choice), " ", "%20"))
	}
	for _, kind := range append([]string{schema.Type}, schema.Types...) {
		if place != "" && schema.Enum == nil && kind != "" && kind != "null" {
			facts = append(facts, place+":"+kind)
		}
	}
	for name, member := range schema.Properties {
		path := strings.TrimPrefix(place+"."+name, ".")
		facts = append(facts, d.factsOf(path, member, open...)...)
		if slices.Contains(schema.Required, name) {
			facts = append(facts, "!"+path)
		}
	}
	for _, alternative := range slices.Concat(schema.AnyOf, schema.OneOf) {
		facts = append(facts, d.factsOf(place, alternative, open...)...)
	}
	facts = append(facts, d.factsOf(place+".*", schema.AdditionalProperties, open...)...)
	return append(facts, d.factsOf(place+"[]", schema.Items, open...)...)
}

func decoded[T any](t *testing.T, data []byte) (value T) {
	t.Helper()
	if err := json.Unmarshal(data, &value); err != nil {
		t.Fatalf("%v in %s", err, data)
	}
	return value
}

// mcpClient starts `errand mcp` with the flags, until the test ends.
func (p *person) mcpClient(flags ...string) *sdk.ClientSession {
	self, _ := os.Executable()
	server := exec.Command(self, append([]string{"mcp", "--isolated"}, flags...)...)
	server.Env, server.Dir = p.env, p.home
	client := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil)
	session, err := client.Connect(p.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		p.Fatal(err)
	}
	p.Cleanup(func() { _ = session.Close() })
	return session
}

func TestPromisedTools(t *testing.T) {
	t.Parallel()
	session, now := newPerson(t).mcpClient(), offer{}
	var families []any
	addListed := func(fact string) {
		for listed, err := range session.Tools(t.Context(), nil) {
			if err != nil {
				t.Fatal(err)
			}
			if now[listed.Name] != nil {
				continue
			}
			encoded, _ := json.Marshal(listed.InputSchema)
			schema := decoded[*jsonschema.Schema](t, encoded)
			now[listed.Name] = append(definitions(schema.Defs).factsOf("", schema), fact)
			if listed.Name == "browser_load_tools" {
				families = schema.Properties["family"].Enum
			}
		}
	}
	addListed("(default)")
	for _, family := range families {
		load := &sdk.CallToolParams{Name: "browser_load_tools", Arguments: map[string]any{"family": family}}
		if _, err := session.CallTool(t.Context(), load); err != nil {
			t.Fatal(err)
		}
		addListed(fmt.Sprintf("(%s)", family))
	}
	keeps(t, "tools.txt", now)
}

// Earlier versions of Playwright MCP used these names and arguments. They are in no list, so only calling
// them shows that they work.
func TestPromisedOlderToolNames(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{
		"/first": `<title>First page</title>`,
		"/form": `<title>Form</title><button onclick="this.after('Clicked')">Show</button><input aria-label=Name>
			<select aria-label=Size><option>Small<option>Large</select><input type=file aria-label=Photo>`,
	})
	session := newPerson(t).mcpClient("--allow", "file")
	for _, call := range []struct{ name, arguments, want string }{
		{"browser_navigate", `{"url": "SITE/first"}`, "First page"},
		{"browser_navigate", `{"url": "SITE/form"}`, `"Show" [e`},
		{"browser_go_back", `{}`, "First page"},
		{"browser_go_forward", `{}`, "Form"},
		{"browser_go_back", `{}`, "First page"},
		{"browser_navigate_forward", `{}`, "Form"},
		{"browser_reload", `{}`, ""},
		{"browser_click", `{"element": "the button", "ref": "Show"}`, "Clicked"},
		{"browser_hover", `{"ref": "Show"}`, ""},
		{"browser_type", `{"ref": "Name", "text": "Mei"}`, ""},
		{"browser_select_option", `{"ref": "Size", "values": ["Large"]}`, "Large"},
		{"browser_fill_form", `{"fields": [{"ref": "Name", "value": "Lin"}]}`, ""},
		{"browser_snapshot", `{"ref": "Name"}`, "Lin"},
		{"browser_drag", `{"startRef": "Show", "endRef": "Name"}`, ""},
		{"browser_click", `{"ref": "Photo"}`, ""},
		{"browser_choose_file", `{}`, ""},
		{"browser_wait", `{"time": 0.01}`, ""},
		{"browser_screenshot", `{"filename": "one.png"}`, "one.png"},
		{"browser_screen_capture", `{"filename": "two.png"}`, "two.png"},
		{"browser_save_as_pdf", `{"filename": "form.pdf"}`, "form.pdf"},
		{"browser_screen_move_mouse", `{"x": 300, "y": 300}`, ""},
		{"browser_screen_click", `{"x": 300, "y": 300}`, ""},
		{"browser_screen_drag", `{"startX": 300, "startY": 300, "endX": 310, "endY": 310}`, ""},
		{"browser_tab_new", `{"url": "SITE/first"}`, "First page"},
		{"browser_tab_list", `{}`, "Form"},
		{"browser_tab_select", `{"index": 0}`, "Form"},
		{"browser_tab_close", `{"index": 1}`, ""},
		{"browser_tab_list", `{}`, "!First page"},
	} {
		arguments := json.RawMessage(strings.ReplaceAll(call.arguments, "SITE", site.URL))
		result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: call.name, Arguments: arguments})
		if err != nil {
			t.Fatalf("%s: %v", call.name, err)
		}
		reply := result.Content[0].(*sdk.TextContent).Text
		if result.IsError {
			t.Fatalf("%s %s: %s", call.name, call.arguments, reply)
		}
		rig.Contains(t, reply, call.want)
	}
}

// apiDescription is the part of an OpenAPI document that a client depends on.
type apiDescription struct {
	Components struct{ Schemas definitions }
	Paths      map[string]map[string]struct {
		Parameters []struct {
			In, Name string
			Required bool
			Schema   *jsonschema.Schema
		}
		RequestBody apiBody
		Responses   map[string]apiBody
	}
}

type apiBody struct {
	Content map[string]struct{ Schema *jsonschema.Schema }
}

func (api apiDescription) offer() offer {
	routes, schemas := offer{}, api.Components.Schemas
	for path, methods := range api.Paths {
		for method, operation := range methods {
			facts := schemas.factsOf("body", operation.RequestBody.Content["application/json"].Schema)
			for _, parameter := range operation.Parameters {
				if parameter.In != "query" {
					continue
				}
				facts = append(facts, schemas.factsOf("?"+parameter.Name, parameter.Schema)...)
				if parameter.Required {
					facts = append(facts, "!?"+parameter.Name)
				}
			}
			for media, reply := range operation.Responses["200"].Content {
				members := slices.DeleteFunc(schemas.factsOf("reply", reply.Schema), func(fact string) bool { return fact[0] == '!' })
				facts = append(append(facts, media), members...)
			}
			routes[strings.ToUpper(method)+" "+path] = facts
		}
	}
	return routes
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

func TestPromisedRoutes(t *testing.T) {
	t.Parallel()
	const token = "a-token-for-the-test"
	p := newPerson(t)
	p.env = append(p.env, "ERRAND_LISTEN=127.0.0.1:0", "ERRAND_TOKEN="+token)
	_, address := p.serve()
	// The body is not JSON, so that no route does anything.
	send := func(route string) (status int, reply string) {
		method, path, _ := strings.Cut(pathParameter.ReplaceAllString(route, "999"), " ")
		request, _ := http.NewRequestWithContext(t.Context(), method, address.URL+path, nil)
		if method != http.MethodGet {
			request.Body = io.NopCloser(strings.NewReader("]"))
		}
		request.Header.Set("Authorization", "Bearer "+token)
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if strings.HasPrefix(response.Header.Get("Content-Type"), "text/event-stream") { // which never ends
			return response.StatusCode, ""
		}
		body, _ := io.ReadAll(response.Body)
		return response.StatusCode, string(body)
	}
	_, description := send("GET /api/openapi.json")
	now := decoded[apiDescription](t, []byte(description)).offer()

	// A route counts only if it is also served.
	const unknownRoute = "see /api/openapi.json"
	_, refusal := send("POST /api/no-such-route")
	rig.Contains(t, refusal, unknownRoute)
	maps.DeleteFunc(now, func(route string, _ []string) bool {
		status, reply := send(route)
		return status == http.StatusMethodNotAllowed || status == http.StatusNotFound && strings.Contains(reply, unknownRoute)
	})
	if status, _ := send("GET /healthz"); status == http.StatusOK {
		now["GET /healthz"] = nil
	}
	keeps(t, "routes.txt", now)
}

func TestPromisedWorkflowFormat(t *testing.T) {
	t.Parallel()
	schema := decoded[*jsonschema.Schema](t, []byte(newPerson(t).printed("workflow", "schema")))
	keeps(t, "format.txt", offer{"workflow": definitions(schema.Defs).factsOf("", schema)})
}
