package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"errand/internal/data/extract"
	"errand/internal/door/cli"
	"errand/internal/rig"
	"errand/internal/service"
)

// unrun are the beginnings of the manual's commands that a test cannot run, with what they need. Those of errand are still parsed.
var unrun = map[string]string{
	"make ": "the checkout", "docker ": "Docker", `echo "POSTGRES`: "Docker",
	"errand login": "a person", "errand workflow record": "a person", "errand secret": "a desktop's keyring",
	"errand setup": "downloads", "errand model pull qwen3": "downloads", "errand model pull hf:": "downloads",
	`curl -H "$auth" 'localhost:7327/api/events`: "Ctrl-C",
}

// manualPage is what a page's commands take for granted, and what they must then show and do.
type manualPage struct {
	prepare func(*person)
	turns   []rig.Turn
	shows   []string
	buys    []string
}

var (
	proPlan   = rig.Act("done", `"answer": "It costs $12."`)
	keepsList = func(p *person) { p.write("workflows/add-item.yaml", addItem) }
)

var manual = map[string]manualPage{
	"README.md": {
		prepare: keepsList, turns: []rig.Turn{rig.Act("browser_click", `"target": "Archive"`), rig.Act("done", `"answer": "Archived."`)},
		shows: []string{"Saved tidy-inbox", "The console:", "Saved 2 pictures", "1 added, 0 missing, 1 changed", `"mcpServers"`, "Load unpacked"}, buys: []string{"rice", "盐", "tea"},
	},
	"docs/collecting.md": {
		shows: []string{"Saved prices.xlsx", "Saved shop.csv", "Saved changes.xlsx", "changed,b,Count,5,2", "changed,茶,数量,1,2"},
	},
	"docs/consent.md": {
		prepare: func(p *person) {
			keepsList(p)
			p.run(3, "workflow", "run", "add-item", "--set", "new_item=one")
			p.run(3, "workflow", "run", "add-item", "--set", "new_item=two")
		},
		shows: []string{"New item: two", "asks again"},
	},
	"docs/extension.md": {shows: []string{"Load unpacked"}},
	"docs/install.md": {
		turns: append(slices.Clone(addingOatMilk), rig.Say(`{"answer": "ok"}`)),
		shows: []string{"the replay", "ok    browser", "ok    model", "errand 0.", "config.yaml:"},
	},
	"docs/mcp.md": {shows: []string{`"mcpServers"`, `args = ["mcp","--headless","--isolated"]`}},
	"docs/models.md": {
		prepare: func(p *person) {
			p.write("mine.gguf", string(rig.TinyModel()))
			p.env = append(p.env, "OLLAMA_HOST="+rig.Ollama(p).URL, "ERRAND_MODEL=", "ERRAND_MODEL_URL=")
		},
		turns: []rig.Turn{proPlan}, shows: []string{"errand now uses ollama:mine", "It costs $12."},
	},
	"docs/skill.md":   {shows: []string{"Wrote ", "name: errand", "Removed "}},
	"docs/logins.md":  {},
	"docs/service.md": {shows: []string{"Saved add-item", "event: end"}, buys: []string{"desk lamp", "tea"}, prepare: func(p *person) { p.write("config.yaml", "allow: send") }},
	"docs/spreadsheets.md": {
		prepare: keepsList, shows: []string{"items.results.xlsx", `new_item ← the column "Title"`, "for each row of"},
		buys: []string{"rice", "盐", "Lamp", "Torch"},
	},
	"docs/tasks.md": {turns: []rig.Turn{proPlan}, shows: []string{"It costs $12."}},
	"docs/schedules.md": {
		prepare: func(p *person) {
			p.write("workflows/read-price.yaml", readPrice)
			p.write("workflows/export-orders.yaml", strings.NewReplacer("read-price", "export-orders", "url}", "url, default: example.com}").Replace(readPrice))
			p.write("urls.txt", "example.com/lamp\nexample.com/lamp?2\n")
		},
		shows: []string{"errand.service", "export-orders", "Saved prices.xlsx"},
	},
	"docs/workflows.md": {
		prepare: func(p *person) {
			p.write("shop.md", "# Adding\n1. Open https://shop.example.com\n2. Type \"kettle\" into \"New item\"\n3. Press Enter\n4. Expect \"kettle\"\n")
		},
		turns: addingOatMilk,
		shows: []string{"Row 2", "Published 1 workflows", "Newsletter"},
		buys:  []string{"oat milk", "green tea", "figs", "kettle"},
	},
}

var (
	shellBlock = regexp.MustCompile("(?s)```sh\n(.*?)```")
	inlineCall = regexp.MustCompile("`(errand [^`]+)`")
)

func manualFiles(t *testing.T) map[string]string {
	top, _ := filepath.Glob("../../../*.md")
	pages, _ := filepath.Glob("../../../docs/*.md")
	texts := map[string]string{}
	for _, path := range append(top, pages...) {
		data, err := os.ReadFile(path)
		if texts[strings.TrimPrefix(path, "../../../")] = string(data); err != nil {
			t.Fatal(err)
		}
	}
	return texts
}

func commandsIn(text string) (lines []string) {
	for _, block := range shellBlock.FindAllStringSubmatch(text, -1) {
		lines = append(lines, strings.Split(strings.TrimSpace(strings.ReplaceAll(block[1], "\\\n", "")), "\n")...)
	}
	return lines
}

func TestTheManualsCommandsWork(t *testing.T) {
	t.Parallel()
	for name, text := range manualFiles(t) {
		page, known := manual[name]
		if lines := commandsIn(text); len(lines) == 0 || name == "README.zh-CN.md" {
			continue
		} else if !known {
			t.Errorf("%s has commands: say in this test what they need and show", name)
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPerson(t)
			shop, script := p.withExampleSites(), (&rig.Script{Turns: page.turns}).Serve(t)
			p.env = append(p.env, "ERRAND_MODEL=openai:script", "ERRAND_MODEL_URL="+script)
			if p.withReadersFiles(); page.prepare != nil {
				page.prepare(p)
			}
			defer p.leavesNothingBehind()
			defer p.run(0, "service", "stop")
			rig.Contains(t, p.follows(commandsIn(text), script), page.shows...)
			hasBought(t, shop, page.buys...)
		})
	}
}

func (p *person) withReadersFiles() {
	for name, table := range map[string]extract.Table{
		"stock.xlsx": {Columns: []string{"SKU", "Count"}, Rows: [][]string{{"a", "1"}, {"b", "5"}}},
		"mine.csv":   {Columns: []string{"SKU", "Count"}, Rows: [][]string{{"a", "1"}, {"b", "5"}}},
		"items.xlsx": {Columns: []string{"New item"}, Rows: [][]string{{"rice"}, {"盐"}}},
		"today.csv":  {Columns: []string{"品名", "数量"}, Rows: [][]string{{"茶", "2"}}},
	} {
		data, _ := table.Encode(name)
		p.write(name, string(data))
	}
	p.write("库存.csv", "\xc6\xb7\xc3\xfb,\xca\xfd\xc1\xbf\n\xb2\xe8,1\n")
	p.write("secrets.env", "MAIL_PASSWORD=not-used\n")
	self, _ := os.Executable()
	examples, _ := filepath.Abs("../../../examples")
	programs := p.TempDir()
	_, _ = os.Symlink(self, filepath.Join(programs, "errand")), os.Symlink(examples, filepath.Join(p.home, "examples"))
	p.env = append(p.env, "PATH="+programs+":"+os.Getenv("PATH"))
}

var publicKey = regexp.MustCompile(`RW[\w+/]{50,}`)

// follows has a shell run each line, with the test's own folders and servers in place of the reader's, and returns all that they print.
func (p *person) follows(lines []string, modelURL string) (printed string) {
	assignments := ""
	for _, line := range lines {
		if needsMore(line) {
			continue
		} else if strings.HasPrefix(line, "auth=") {
			assignments += line + "\n"
			continue
		}
		address, _ := service.Find(p.home)
		shell := exec.CommandContext(p.Context(), "sh", "-ec", assignments+strings.NewReplacer(
			"http://127.0.0.1:8080/v1", modelURL, "localhost:7327", address.URL, "curl ", "curl --fail --no-progress-meter ", "/runs/1/", "/runs/3/",
			"/srv/www/errands", "errands", "https://example.com/errands", "errands", "RWQ…", publicKey.FindString(printed),
			"roundcube-archive.yaml", "roundcube-archive.yaml --dry-run",
		).Replace(line))
		shell.Env, shell.Dir = p.env, p.home
		output, err := shell.CombinedOutput()
		if printed += string(output); err != nil {
			p.Fatalf("%s: %v\n%s", line, err, output)
		}
	}
	return printed
}

func needsMore(line string) bool {
	for start := range unrun {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	return false
}

var (
	shellWord = regexp.MustCompile(`(?:[^\s'"]|'[^']*'|"[^"]*")+`)
	afterCall = regexp.MustCompile(`\s+[#>|] .*`)
)

// parse finds a line's command and reads its flags. A whole line must also have the right number of arguments.
func parse(t *testing.T, where, line string, whole bool) {
	words := shellWord.FindAllString(afterCall.ReplaceAllString(line, ""), -1)
	cmd, rest, err := cli.NewRoot().Find(words[1:])
	if cmd.InitDefaultHelpFlag(); err == nil && !whole {
		for _, word := range rest {
			if name, isFlag := strings.CutPrefix(word, "--"); isFlag && cmd.Flag(name) == nil {
				t.Errorf("%s: %s has no flag %s", where, line, word)
			}
		}
		if len(rest) > 0 && cmd.HasSubCommands() && regexp.MustCompile(`^[a-z]`).MatchString(rest[0]) {
			t.Errorf("%s: %s is no command", where, line)
		}
	} else if err == nil {
		if err = cmd.ParseFlags(rest); err == nil {
			err = cmd.ValidateArgs(cmd.Flags().Args())
		}
	}
	if err != nil {
		t.Errorf("%s: %s: %v", where, line, err)
	}
}

func TestEveryCommandThatTheManualNamesExists(t *testing.T) {
	for name, text := range manualFiles(t) {
		for _, line := range commandsIn(text) {
			if strings.HasPrefix(line, "errand ") {
				parse(t, name, line, true)
			}
		}
		for _, call := range inlineCall.FindAllStringSubmatch(text, -1) {
			parse(t, name, call[1], false)
		}
	}
}

func TestEveryHelpHasExamplesThatParse(t *testing.T) {
	for cmd := range cli.AllCommands(cli.NewRoot()) {
		if cmd.Hidden {
			continue
		} else if !strings.Contains(cmd.Example, cmd.CommandPath()) {
			t.Errorf("examples.txt has no line for %s", cmd.CommandPath())
		}
		for line := range strings.Lines(cmd.Example) {
			parse(t, "examples.txt", strings.TrimSpace(line), true)
		}
	}
}

var link = regexp.MustCompile(`(?:\]\(|src=")([^)":#]*)(?:#([^)]+))?[)"]`)

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	texts, notInAnchor := manualFiles(t), regexp.MustCompile(`[^\pL\pN_ -]`)
	for name, text := range texts {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target := name
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(name), found[1])
			}
			_, err := os.Stat(filepath.Join("../../..", target))
			anchored := found[2] == ""
			for line := range strings.Lines(texts[target]) {
				anchor := strings.TrimSpace(notInAnchor.ReplaceAllString(strings.ToLower(line), ""))
				anchored = anchored || line[0] == '#' && strings.ReplaceAll(anchor, " ", "-") == found[2]
			}
			if err != nil || !anchored {
				t.Errorf("%s: %s leads nowhere", name, found[0])
			}
		}
	}
}
