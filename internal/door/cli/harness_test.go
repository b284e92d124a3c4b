package cli_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"errand/internal/door/cli"
	"errand/internal/engine"
	"errand/internal/rig"
)

// With this variable the test binary is errand, so that tests can signal and kill a real process.
const beErrand = "TEST_AS_ERRAND"

func TestMain(m *testing.M) {
	if os.Getenv(beErrand) != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
	}
	m.Run()
}

// person has a home of their own, and by default a model server that is down.
type person struct {
	testing.TB
	home  string
	env   []string
	input string
	// program is errand, if that is not to be the test's own.
	program string
}

func newPerson(t testing.TB) *person {
	home := t.TempDir()
	return &person{TB: t, home: home, env: []string{
		beErrand + "=1", "PATH=" + os.Getenv("PATH"), "HOME=" + home, "ERRAND_HOME=" + home,
		"ERRAND_EXECUTABLE_PATH=" + rig.BrowserOptions(t).ExecutablePath, "OLLAMA_HOST=" + rig.DeadURL(), "GORACE=" + os.Getenv("GORACE"),
		"DBUS_SESSION_BUS_ADDRESS=disabled:", // the desktop's keyring is not a test's to use
	}}
}

// withModel gives the person a model that plays the turns.
func (p *person) withModel(turns ...rig.Turn) *rig.Script {
	script := &rig.Script{Turns: turns}
	p.env = append(p.env, "ERRAND_MODEL=openai:script", "ERRAND_MODEL_URL="+script.Serve(p))
	return script
}

func (p *person) write(name, content string) string {
	path := filepath.Join(p.home, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o700)); err != nil {
		p.Fatal(err)
	}
	return path
}

type process struct {
	*exec.Cmd
	p              *person
	stdout, stderr bytes.Buffer
}

func (p *person) start(args ...string) *process {
	self, _ := os.Executable()
	running := &process{Cmd: exec.CommandContext(p.Context(), cmp.Or(p.program, self), args...), p: p}
	running.Env, running.Dir, running.Stdin, running.Stdout, running.Stderr = p.env, p.home, strings.NewReader(p.input), &running.stdout, &running.stderr
	if err := running.Start(); err != nil {
		p.Fatal(err)
	}
	return running
}

// ends waits for the exit code, and returns all that was printed.
func (r *process) ends(code int) string {
	r.p.Helper()
	_ = r.Wait()
	output := r.stderr.String() + r.stdout.String()
	if r.ProcessState.ExitCode() != code {
		r.p.Errorf("%v ended with %s, want %d:\n%s", r.Args[1:], r.ProcessState, code, output)
	}
	return output
}

func (r *process) report(code int) (report engine.Report) {
	r.p.Helper()
	r.ends(code)
	if err := json.Unmarshal(r.stdout.Bytes(), &report); err != nil {
		r.p.Fatalf("standard output is not one object: %v\n%s", err, &r.stdout)
	}
	return report
}

func (p *person) run(code int, args ...string) string {
	p.Helper()
	return p.start(args...).ends(code)
}

// processes finds the living programs that were started for this person, by id.
func (p *person) processes() map[int]string {
	found := map[int]string{}
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		environment, _ := os.ReadFile(folder + "/environ")
		command, _ := os.ReadFile(folder + "/cmdline")
		if strings.Contains(string(environment)+string(command), p.home) {
			id, _ := strconv.Atoi(filepath.Base(folder))
			found[id] = strings.ReplaceAll(string(command), "\x00", " ")
		}
	}
	return found
}

func (p *person) leavesNothingBehind() {
	p.Helper()
	rig.Eventually(p, "every process to end", func() bool { return len(p.processes()) == 0 })
}
