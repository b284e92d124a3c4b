package cli_test

import (
	"crypto/sha256"
	"database/sql"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"errand/internal/rig"
	"errand/internal/store"
	"errand/internal/system/release"
)

// keptHomes has a folder for each release, with a home that it wrote and what it then reported of that. Neither may ever be changed.
const keptHomes = "testdata/homes"

var keepHome = flag.Bool("keep-home", false, "write this version's home under "+keptHomes)

// readings are the commands that list what a home holds.
var readings = []string{
	"runs list --json", "runs show 1 --json", "runs show 2 --json", "runs show 3 --json", "workflow list --json", "workflow show add-item --json",
	"workflow history add-item --json", "workflow show team/read-price --json", "memory list --json", "schedule list --json", "batch list --json",
}

// fleeting are the members of those lists that go by the clock or by where the home is.
var fleeting = []string{"next", "file", "pictures", "screenshot"}

func (p *person) reads(command string) (reading any) {
	p.env = append(p.env, "TZ=UTC")
	running := p.start(strings.Fields(command)...)
	if running.ends(0); json.Unmarshal(running.stdout.Bytes(), &reading) != nil {
		p.Fatalf("%s printed %s", command, &running.stdout)
	}
	return reading
}

// fillsHome stores one of each thing that a home can hold.
func (p *person) fillsHome() {
	modelless := p.env
	p.withModel(addingOatMilk...)
	p.run(0, "run", "Add oat milk to the list", "--url", "shop.example.com", "--allow", "send")
	p.env = modelless
	p.write("workflows/add-item.yaml", addItem)
	p.write("workflows/read-price.yaml", readPrice)
	p.run(3, "workflow", "run", "add-item", "--set", "new_item=绿茶") // it stops at a question, and can be resumed
	p.run(0, "workflow", "save", "1", "add-item")
	p.run(0, "workflow", "approve", "add-item", "--yes")
	p.run(0, "batch", "run", "read-price", p.write("urls.txt", "example.com/lamp\n"))

	publisher := newPerson(p.TB)
	key := publicKey.FindString(publisher.run(0, "workflow", "publish", "shared", publisher.write("read-price.yaml", readPrice)))
	p.run(0, "workflow", "source", "add", "team", filepath.Join(publisher.home, "shared"), "--key", key)

	p.run(0, "schedule", "add", "add-item", "--set", "new_item=rice", "--cron", "30 8 29 2 *", "--zone", "Asia/Shanghai", "--missed", "skip", "--no-desktop")
	p.run(0, "schedule", "add", "read-price", "--set", "address=https://mei:Plover-7-quince@example.com/lamp", "--cron", "0 9 29 2 *", "--no-desktop")
	p.run(0, "watch", "example.com/stock", "--table", "--key", "SKU", "--name", "stock", "--no-desktop")
	p.run(0, "schedule", "run", "stock")
	p.run(0, "schedule", "pause", "stock")
	p.run(0, "service", "stop")
	p.write("policy.yaml", "never: [bank.example]\nrules:\n  - {site: mail.example.com, effect: delete, then: deny}\n")
	p.write("mcp.json", `{"mcpServers": {"files": {"command": "files-server", "args": ["notes"], "disabled": true}}}`)
	p.run(0, "config", "set", "view-budget", "1200")
	p.run(0, "config", "set", "allow", "network,file")
}

// isReleased is false while the changelog says so of this version. Until then it promises nothing of its own.
func isReleased(t *testing.T) bool {
	changelog, err := os.ReadFile("../../../CHANGELOG.md")
	if err != nil {
		t.Fatal(err)
	}
	return !strings.Contains(string(changelog), "## "+release.Version+" (not yet released)")
}

func TestThisVersionHasKeptAHome(t *testing.T) {
	t.Parallel()
	folder := filepath.Join(keptHomes, release.Version)
	if _, err := os.Stat(folder); err == nil {
		var kept struct {
			Format int `json:"database_format"`
		}
		data, _ := os.ReadFile(filepath.Join(folder, "version.json"))
		if _ = json.Unmarshal(data, &kept); kept.Format != store.Format() {
			t.Fatalf("version %s stores format %d, not %d: a new format needs a new version", release.Version, kept.Format, store.Format())
		}
		return
	}
	if !*keepHome && isReleased(t) {
		t.Fatal("run: go test ./internal/door/cli -run KeptAHome -keep-home")
	}
	rig.Long(t)
	p := newPerson(t)
	p.withExampleSites()
	p.fillsHome()
	reported := map[string]any{}
	for _, command := range readings {
		reported[command] = p.reads(command)
	}
	if !*keepHome {
		return
	}
	for _, passing := range []string{"profiles", "locks", "output", "token", "service.json", "service.log", "urls.txt", ".cache", ".config", ".local", ".pki"} {
		_ = os.RemoveAll(filepath.Join(p.home, passing))
	}
	data, _ := json.MarshalIndent(reported, "", " ")
	version, _ := json.Marshal(p.reads("version --json"))
	if t.Failed() {
		return
	} else if err := errors.Join(os.CopyFS(filepath.Join(folder, "home"), os.DirFS(p.home)),
		os.WriteFile(filepath.Join(folder, "reported.json"), data, 0o644), os.WriteFile(filepath.Join(folder, "version.json"), version, 0o644)); err != nil {
		t.Fatal(err)
	}
}

func personWithHome(t *testing.T, version string) *person {
	p := newPerson(t)
	if err := os.CopyFS(p.home, os.DirFS(filepath.Join(keptHomes, version, "home"))); err != nil {
		t.Fatal(err)
	}
	return p
}

// losses lists where a reading lacks what an earlier one had. It may have further members.
func losses(place string, then, now any) (found []string) {
	switch then := then.(type) {
	case map[string]any:
		members, _ := now.(map[string]any)
		for name, value := range then {
			if !slices.Contains(fleeting, name) {
				found = append(found, losses(place+"."+name, value, members[name])...)
			}
		}
		return found
	case []any:
		if items, _ := now.([]any); len(items) == len(then) {
			for i := range then {
				found = append(found, losses(fmt.Sprintf("%s[%d]", place, i), then[i], items[i])...)
			}
			return found
		}
	}
	if !reflect.DeepEqual(then, now) {
		found = append(found, fmt.Sprintf("%s was %v, and is %v", place, then, now))
	}
	return found
}

func TestTheHomeOfEveryReleaseOpensWhole(t *testing.T) {
	t.Parallel()
	versions, err := os.ReadDir(keptHomes)
	if err != nil {
		t.Fatal(err)
	}
	for _, version := range versions {
		t.Run(version.Name(), func(t *testing.T) {
			p := personWithHome(t, version.Name())
			shop := p.withExampleSites()
			var reported map[string]any
			data, _ := os.ReadFile(filepath.Join(keptHomes, version.Name(), "reported.json"))
			if err := json.Unmarshal(data, &reported); err != nil {
				t.Fatal(err)
			}
			for command, then := range reported {
				for _, loss := range losses(command, then, p.reads(command)) {
					t.Error(loss)
				}
			}
			rig.Contains(t, p.run(0, "config"), "1200", "network,file")
			rig.Contains(t, p.run(0, "batch", "export", "1"), "2 kg")
			p.run(0, "runs", "report", "1", "-o", "report.html")
			report, _ := os.ReadFile(filepath.Join(p.home, "report.html"))
			rig.Contains(t, string(report), "oat milk", "data:image/jpeg;base64,")
			rig.Contains(t, p.run(1, "extract", "bank.example"), "policy")

			// All of it still works, with no model, and with no question for what was approved.
			p.run(0, "workflow", "revert", "add-item", "1")
			p.run(0, "workflow", "resume", "2", "--allow", "send")
			p.run(0, "workflow", "revert", "add-item", "2")
			rig.Contains(t, p.run(0, "workflow", "run", "team/read-price", "--set", "address=example.com/lamp", "--json"), "2 kg")
			rig.Contains(t, p.run(0, "batch", "resume", "1"), "2 kg")
			rig.Contains(t, p.run(0, "batch", "run", "read-price", p.write("urls.txt", "example.com/lamp?2\n")), "2 kg")
			p.serve()
			p.run(0, "schedule", "run", "add-item")
			rig.Contains(t, p.run(0, "schedule", "run", "stock"), "othing has changed")
			p.run(0, "workflow", "rm", "add-item")
			p.run(0, "run", "Add salt to the list", "--url", "shop.example.com", "--allow", "send") // from memory
			rig.Contains(t, p.run(0, "workflow", "save", "1", "again"), "3 steps")
			hasBought(t, shop, "绿茶", "rice", "salt")
		})
	}
}

func (p *person) files() map[string][32]byte {
	sums := map[string][32]byte{}
	_ = fs.WalkDir(os.DirFS(p.home), ".", func(path string, entry fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(filepath.Join(p.home, path)); !entry.IsDir() && !strings.HasPrefix(path, "locks/") {
			sums[path] = sha256.Sum256(data)
		}
		return nil
	})
	return sums
}

func TestWhatANewerVersionWroteIsRefusedUntouched(t *testing.T) {
	t.Parallel()
	const future = "format: 99\nname: add-item\nteleport: true\n"
	for name, c := range map[string]struct {
		write    func(*person)
		commands []string
		want     string
	}{
		"database": {func(p *person) {
			db, _ := sql.Open("sqlite", filepath.Join(p.home, "errand.db"))
			_, err := db.Exec(`INSERT INTO goose_db_version (version_id, is_applied) VALUES (?, 1); UPDATE runs SET status = 'running'`, store.Format()+1)
			if err = errors.Join(err, db.Close()); err != nil {
				p.Fatal(err)
			}
		}, []string{"runs list", "runs prune --all", "run task", "workflow rm add-item", "schedule rm stock", "memory forget --all", "serve", "worker", "mcp", "doctor"}, "upgrade errand"},
		"workflow": {func(p *person) { p.write("workflows/add-item.yaml", future) },
			[]string{"workflow run add-item", "workflow approve add-item --yes", "workflow save 1 add-item", "workflow revert add-item 1", "workflow rm add-item"}, "upgrade errand"},
		"settings": {func(p *person) { p.write("config.yaml", "teleport: true\n") }, []string{"runs list", "model use openai:m --model-url " + rig.DeadURL(), "config set idle 5m"}, "config.yaml:1"},
		"policy":   {func(p *person) { p.write("policy.yaml", "teleport: never\n") }, []string{"run task", "workflow run add-item"}, "policy.yaml:1"},
	} {
		t.Run(name, func(t *testing.T) {
			p := personWithHome(t, "0.1.0")
			p.env = append(p.env, "ERRAND_LISTEN=127.0.0.1:0", "HOME="+t.TempDir(), "ERRAND_TOKEN=a-token-for-the-test")
			p.run(1, "workflow", "run", "no-such") // which upgrades it, and does the pruning that is due
			c.write(p)
			before := p.files()
			for _, command := range c.commands {
				running := p.start(strings.Fields(command)...)
				if running.Wait() == nil || !strings.Contains(running.stderr.String()+running.stdout.String(), c.want) {
					t.Errorf("%s ended with %s:\n%s", command, running.ProcessState, &running.stderr)
				}
			}
			after := p.files()
			if maps.DeleteFunc(after, func(path string, sum [32]byte) bool { return before[path] == sum }); len(after) > 0 {
				t.Errorf("%v changed", slices.Collect(maps.Keys(after)))
			}
		})
	}
}
