package cli_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/extension"
	"errand/internal/rig"
	"errand/internal/system/release"
)

func TestConfigChecksValuesAndKeepsTheRestOfTheFile(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	const mine = "# mine\nheadless: yes # always\n"
	path := p.write("config.yaml", mine)
	for want, args := range map[string][]string{
		`no setting "colour"`: {"colour", "red"}, `"many" is not a int`: {"max-steps", "many"}, `does not know "pay2"`: {"allow", "pay2"},
		"needs a --strong-model": {"strong", "true"}, "config unset allow": {"allow", ""}, `no setting "json"`: {"json", "true"},
	} {
		rig.Contains(t, p.run(2, "config", "set", args[0], args[1]), want)
	}
	if after, _ := os.ReadFile(path); string(after) != mine {
		t.Errorf("a refused value left %q", after)
	}
	p.run(0, "config", "set", "user-agent", "a: #b 中")
	p.run(0, "config", "set", "model-key", "sk-hidden")
	p.run(0, "config", "set", "database", "postgres://me:hidden@db/errand?password=hidden")
	p.env = append(p.env, "ERRAND_MAX_STEPS=7")
	rig.Contains(t, p.run(0, "config", "set", "max-steps", "9"), "ERRAND_MAX_STEPS is set")
	rig.Contains(t, p.run(0, "config"), "ERRAND_MAX_STEPS", "config.yaml:2", "me:***@db", "!hidden", "!temperature")
	if got := p.run(0, "config", "get", "user-agent") + p.run(0, "config", "get", "max-steps") + p.run(0, "config", "get", "repair"); got != "a: #b 中\n7\nmodel\n" {
		t.Errorf("got %q", got)
	}
	p.run(0, "config", "unset", "database")
	after, _ := os.ReadFile(path)
	rig.Contains(t, string(after), mine, "!postgres")
	p.run(0, "workflow", "list")
}

func TestFaultySettingsDoNotBarTheWayToMendThem(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	p.write("config.yaml", "colour: red\n")
	p.write("workflows/add-item.yaml", addItem)
	rig.Contains(t, p.run(2, "runs", "list"), "config.yaml:1", "errand config unset colour")
	rig.Contains(t, p.run(0, "version")+p.run(0, "help", "run")+p.run(0, "completion", "bash"), "errand "+release.Version, "Examples:", "__start_errand")
	rig.Contains(t, p.run(0, "__complete", "workflow", "run", "")+p.run(0, "__complete", "run", "--repair", "")+p.run(0, "__complete", "config", "set", ""), "add-item\n", "match\n", "headless\n")
	p.run(2, "completion", "tcsh")
	p.run(0, "config", "unset", "colour")
	p.run(0, "runs", "list")
	p.write("config.yaml", strings.Repeat("# more\n", 200_000))
	rig.Contains(t, p.run(2, "runs", "list"), "config.yaml", "1 MB")
}

func TestAClientCanStartErrandFromItsEntry(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	p.write("workflows/add-item.yaml", addItem)
	rig.Contains(t, p.run(2, "config", "mcp", "other")+p.run(2, "config", "mcp", "zed", "--", "--headles"), "claude-desktop", "--headles")
	printing := p.start("config", "mcp", "vscode", "--", "--caps", "pdf")
	printing.ends(0)
	var file struct {
		Servers map[string]struct {
			Command string
			Args    []string
			Env     map[string]string
		}
	}
	if err := json.Unmarshal(printing.stdout.Bytes(), &file); err != nil {
		t.Fatal(err)
	}
	entry := file.Servers["errand"]
	server := exec.Command(entry.Command, entry.Args...)
	server.Env = []string{beErrand + "=1", "ERRAND_HOME=" + entry.Env["ERRAND_HOME"]}
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	tools, _ := session.ListTools(t.Context(), nil)
	listed, _ := json.Marshal(tools)
	rig.Contains(t, string(listed), "browser_pdf_save", "workflow_add-item")
}

func TestTheExtensionHasTheProgramsVersion(t *testing.T) {
	manifest, _ := fs.ReadFile(extension.Files(), "manifest.json")
	rig.Contains(t, string(manifest), `"version": "`+release.Version+`"`)
}

func TestInstallingLaysOutTheProgramWithItsCompletions(t *testing.T) {
	t.Parallel()
	p, prefix := newPerson(t), filepath.Join(t.TempDir(), "my programs")
	self, _ := os.Executable()
	install := exec.Command("../../../packaging/install.sh", self, self, prefix)
	install.Env = p.env
	if output, err := install.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	p.program = filepath.Join(prefix, "bin", "errand")
	for shell, path := range map[string]string{"bash": "bash-completion/completions/errand", "fish": "fish/vendor_completions.d/errand.fish", "zsh": "zsh/site-functions/_errand"} {
		if script, _ := os.ReadFile(filepath.Join(prefix, "share", path)); !strings.Contains(string(script), shell+" completion") || string(script) != p.run(0, "completion", shell) {
			t.Errorf("%s holds %.80q", path, script)
		}
	}
}
