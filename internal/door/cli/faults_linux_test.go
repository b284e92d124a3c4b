package cli_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"errand/internal/rig"
	"errand/model"
)

func TestEachFailureNamesItsCure(t *testing.T) {
	site, server := rig.NewSite(t, contactPage), rig.Ollama(t)
	for name, c := range map[string]struct {
		flags []string
		want  []string
	}{
		"no browser":        {[]string{"--executable-path", "/absent/chrome"}, []string{"no browser found", "errand setup"}},
		"not a browser":     {[]string{"--executable-path", "false"}, []string{"did not start", "errand doctor"}},
		"no model server":   {[]string{"--model-url", rig.DeadURL()}, []string{"unavailable", "start the server"}},
		"an unknown model":  {[]string{"--model", "ollama:absent"}, []string{`unknown model "absent"`, "errand model pull"}},
		"a dead address":    {[]string{"--url", rig.DeadURL()}, []string{"nothing is listening", "check the address"}},
		"a page that hangs": {[]string{"--url", site.URL + "/hang", "--timeout-navigation", "1000"}, []string{"did not answer", "--timeout-navigation"}},
		"a tiny context":    {[]string{"--context", "256"}, []string{"does not fit", "--context"}},
	} {
		t.Run(name, func(t *testing.T) {
			p := newPerson(t)
			running := p.start(slices.Concat([]string{"run", "task", "--json", "--url", site.URL, "--model", rig.Tiny, "--model-url", server.URL}, c.flags)...)
			report := running.report(1)
			rig.Contains(t, report.Error, c.want...)
			if count := strings.Count(running.stderr.String(), "errand: "); count != 1 {
				t.Errorf("%d messages:\n%s", count, &running.stderr)
			}
			rig.Contains(t, p.run(0, "runs", "show"), "failed", report.Error)
			p.leavesNothingBehind()
		})
	}
}

// signal sends a signal to the one process of this person whose command has the part and is no helper.
func (p *person) signal(part string, signal syscall.Signal) {
	for id, command := range p.processes() {
		if strings.Contains(command, part) && !strings.Contains(command, "--type=") && !strings.HasPrefix(command, "sh ") {
			_ = syscall.Kill(id, signal)
			return
		}
	}
	p.Errorf("no process has %q", part)
}

func TestTheBrowserIsKilledMidRun(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, contactPage)
	p.withModel(func(ctx context.Context, request model.Request) (model.Reply, error) {
		p.signal("--remote-debugging-pipe", syscall.SIGKILL)
		return sending[0](ctx, request)
	})
	rig.Contains(t, p.start("run", "task", "--json", "--url", site.URL).report(1).Error, "closed or crashed", "run the task again")
	rig.Contains(t, p.run(0, "runs", "show"), "browser_type", "failed: the browser has closed")
	p.leavesNothingBehind()
}

func TestATMPDIRTooLongForTheBrowsersSocket(t *testing.T) {
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": `<table><tr><th>Name<th>Price<tr><td>Lamp<td>30<tr><td>Mat<td>15</table>`})
	p.env = append(p.env, "TMPDIR="+filepath.Dir(p.write(strings.Repeat("long", 20)+"/file", "")))
	rig.Contains(t, p.run(0, "extract", site.URL), "Lamp,30")
}

func TestAProfileInUseAndCtrlC(t *testing.T) {
	p, site, thinking := newPerson(t), rig.NewSite(t, contactPage), make(chan struct{})
	p.withModel(rig.Stall(thinking))
	first := p.start("run", "task", "--json", "--url", site.URL)
	<-thinking
	rig.Contains(t, p.run(1, "run", "other", "--url", site.URL), "profile in use", "--isolated")
	_ = first.Process.Signal(os.Interrupt)
	if report := first.report(130); report.Status != "cancelled" {
		t.Errorf("got %+v", report)
	}
	rig.Contains(t, p.run(0, "runs", "list"), "cancelled", "failed", "!running")
	p.leavesNothingBehind()
}

// withPrivateOllama leaves the person no Ollama but the one that set-up would install, with the tiny model.
func (p *person) withPrivateOllama() {
	p.write("runtime/bin/ollama", fmt.Sprintf("#!/bin/sh\nexec '%s' \"$@\"\n", rig.OllamaProgram(p)))
	path := p.TempDir()
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		programs, _ := os.ReadDir(folder)
		for _, program := range programs {
			if program.Name() != "ollama" {
				_ = os.Symlink(filepath.Join(folder, program.Name()), filepath.Join(path, program.Name())) // the first of a name wins
			}
		}
	}
	p.env = append(p.env, "OLLAMA_HOST=", "PATH="+path)
	rig.Contains(p, p.run(0, "model", "pull", p.write("tiny.gguf", string(rig.TinyModel()))), "tiny is ready")
}

func TestAPrivateOllamaIsRestartedAndNeverOutlivesErrand(t *testing.T) {
	p, site, loading := newPerson(t), rig.NewSite(t, nil), make(chan struct{})
	site.HandleFunc("/slowly", func(_ http.ResponseWriter, r *http.Request) {
		close(loading)
		<-r.Context().Done()
	})
	p.withPrivateOllama()
	rig.Contains(t, p.run(0, "model", "list"), "* tiny")
	rig.Contains(t, p.run(1, "model", "use", "absent"), "unknown model")
	rig.Contains(t, p.run(0, "doctor"), "ok    browser", "ok    model")
	p.leavesNothingBehind()

	running := p.start("run", "task", "--url", site.URL+"/slowly", "--timeout-navigation", "600000")
	<-loading
	find := func(part string) (id int) {
		rig.Eventually(t, part, func() bool {
			for other, command := range p.processes() {
				if strings.Contains(command, part) && !strings.Contains(command, "sh ") {
					id = other
				}
			}
			return id != 0
		})
		return id
	}
	find("ollama runner")
	crashed := find("ollama serve")
	_ = syscall.Kill(crashed, syscall.SIGKILL)
	rig.Eventually(t, "a new server", func() bool { return find("ollama serve") != crashed })
	_ = running.Process.Kill()
	running.ends(-1)
	p.leavesNothingBehind()
	rig.Contains(t, p.run(0, "runs", "show"), "failed", "errand was stopped", "did not finish")
}

func TestDoctorNamesACureForEachFailure(t *testing.T) {
	rig.Contains(t, newPerson(t).run(1, "doctor", "--executable-path", "/absent"), "ok    journal", "FAIL  browser", "errand setup", "FAIL  model", "start the server")
}
