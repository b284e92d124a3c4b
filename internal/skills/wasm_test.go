package skills_test

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"errand/internal/browser/relay"
	"errand/internal/rig"
	"errand/internal/rig/wasmtools"
	"errand/internal/system/child"
	"errand/tool"
)

var inWasm = flag.Bool("wasm", false, "run the core tools as WebAssembly in the extension alone")

// beyondWasm names the tests that need what the worker lacks, beside those that call other tools than the core ones.
var beyondWasm = map[string]string{
	"TestTheSmallestModelsAreKeptToTheStepsOfATask": "the session itself", "TestFieldsFromDetailPagesAndFinalLinks": "the test's model", "TestReading": "the test's model",
	"TestSecretsAreTypedButNeverShown": "secrets", "TestSecretsAndThePagesToolsOfFrames": "secrets", "TestScreenshotsStayInTheirFolder": "a disk",
}

// counter is where the worker reports and takes its orders.
type counter struct {
	*httptest.Server
	reports chan wasmtools.Report
	orders  chan wasmtools.Order
}

var lobby counter

func newCounter() counter {
	c := counter{reports: make(chan wasmtools.Report, 1), orders: make(chan wasmtools.Order)}
	c.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var report wasmtools.Report
		if err := json.NewDecoder(r.Body).Decode(&report); err != nil {
			report.Err = err.Error()
		}
		c.reports <- report
		_ = json.NewEncoder(w).Encode(<-c.orders)
	}))
	return c
}

func (c counter) hear() wasmtools.Report {
	select {
	case report := <-c.reports:
		return report
	case <-time.After(time.Minute):
		panic("the worker does not report")
	}
}

// startAlone starts a browser with the extension and no program, in which the worker is the agent.
func startAlone(home string) (*child.Process, error) {
	lobby = newCounter()
	program, err := rig.Chromium(home)
	if err = errors.Join(err, rig.Alone(home)); err != nil {
		return nil, err
	}
	build := exec.Command("go", "build", "-trimpath", "-gcflags=all=-l", "-ldflags=-s -w -X main.lobby="+lobby.URL, "-o", filepath.Join(relay.Folder(home), "agent", "errand.wasm"), "../rig/wasmtools/worker")
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("%w: %s", err, output)
	}
	// With no panel open, nothing else would start the agent.
	path := filepath.Join(relay.Folder(home), "built", "worker.js")
	script, err := os.ReadFile(path)
	if err = errors.Join(err, os.WriteFile(path, append(script, "\nhost.connect('either');"...), 0o600)); err != nil {
		return nil, err
	}
	return child.Start(rig.OwnBrowser(program, home, "about:blank"), "")
}

// joinWasm returns what runs the user's calls in the worker.
func (u *user) joinWasm() func(tool.Call) (tool.Result, error) {
	if what := beyondWasm[u.Name()]; what != "" {
		u.Skip("it needs", what)
	}
	c, core := newCounter(), u.session.CoreTools()
	lobby.hear()
	lobby.orders <- wasmtools.Order{Join: c.URL}
	c.hear()
	u.Cleanup(func() {
		c.orders <- wasmtools.Order{}
		c.hear()
		c.orders <- wasmtools.Order{}
		c.Close()
	})
	return func(call tool.Call) (_ tool.Result, err error) {
		if !slices.ContainsFunc(core, func(t *tool.Tool) bool { return t.Name == call.Name }) {
			u.Skip(call.Name, "is not a core tool")
		}
		c.orders <- wasmtools.Order{Call: &call}
		report := c.hear()
		for ; report.Question != nil; report = c.hear() {
			u.asked = append(u.asked, *report.Question)
			c.orders <- wasmtools.Order{Answer: u.answer()}
		}
		for i, name := range report.Result.Files {
			report.Result.Files[i] = filepath.Join(u.output, name)
			report.Result.Text = strings.Replace(report.Result.Text, name, report.Result.Files[i], 1)
			if err := os.WriteFile(report.Result.Files[i], report.Files[name], 0o600); err != nil {
				u.Fatal(err)
			}
		}
		if report.Declined {
			err = fmt.Errorf("%s: %w", report.Err, tool.ErrDeclined)
		} else if report.Err != "" {
			err = errors.New(report.Err)
		}
		return report.Result, err
	}
}
