package cli_test

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	"errand/internal/engine"
)

// hang is how long a command may take, or a process stay after it, on a machine that is busy.
const hang = time.Minute

// command is an errand of which any goroutine can ask whether it is still at work.
type command struct {
	*exec.Cmd
	stdout, stderr bytes.Buffer
	reported       atomic.Bool
	ended          chan struct{}
}

func (c *command) Write(data []byte) (int, error) {
	c.reported.Store(true)
	return c.stdout.Write(data)
}

func (c *command) underWay() bool { return !c.reported.Load() }

func (c *command) killed() bool {
	return c.ProcessState.Sys().(syscall.WaitStatus).Signal() == syscall.SIGKILL
}

func (c *command) report() (report engine.Report) {
	_ = json.Unmarshal(c.stdout.Bytes(), &report) // await has checked it
	return report
}

func (r *trial) launch(args ...string) *command {
	self, _ := os.Executable()
	c := &command{Cmd: exec.Command(self, args...), ended: make(chan struct{})}
	c.Env, c.Dir, c.Stdout, c.Stderr = r.env, r.home, c, &c.stderr
	r.must(c.Start())
	r.commands = append(r.commands, c)
	go func() {
		_ = c.Wait()
		c.reported.Store(true)
		close(c.ended)
	}()
	return c
}

// await checks that a command ends by itself, and what it has printed.
func (r *trial) await(c *command) {
	select {
	case <-c.ended:
	case <-time.After(hang):
		_ = c.Process.Signal(syscall.SIGQUIT) // which has it print its goroutines
		<-c.ended
		r.Errorf("%s hung", c.Args[1:3])
		return
	}
	var object map[string]any
	if c.killed() && r.fault.name == "errand" {
		return
	}
	if code := c.ProcessState.ExitCode(); !slices.Contains([]int{0, 1, 3}, code) {
		r.Errorf("%s ended with %s", c.Args[1:3], c.ProcessState)
	}
	if err := json.Unmarshal(c.stdout.Bytes(), &object); slices.Contains(c.Args, "--json") && (err != nil || object == nil) {
		r.Errorf("%s did not print one object: %v", c.Args[1:3], err)
	}
}

func (r *trial) do(args ...string) *command {
	c := r.launch(args...)
	r.await(c)
	return c
}

func (r *trial) checkNothingIsLeft() {
	for deadline := time.Now().Add(hang); len(r.family()) > 0; time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("processes are left: %v", r.family())
		}
	}
	if left, _ := filepath.Glob(filepath.Join(r.temp, "*")); len(left) > 0 {
		r.Errorf("left in TMPDIR: %v", left)
	}
}

// ask reads the journal as it is, without the tidying that errand does when it opens one.
func (r *trial) ask(query string, args ...any) (answer string) {
	db, err := sql.Open("sqlite", "file:"+filepath.Join(r.home, "errand.db")+"?mode=rw")
	r.must(err)
	defer db.Close()
	r.must(db.QueryRow(query, args...).Scan(&answer))
	return answer
}

// checkTheEnding holds the first command's report against the site and the journal, before anything is resumed.
func (r *trial) checkTheEnding() {
	if r.first.ProcessState.Success() && r.chore.goOn != nil {
		r.checkAllArrived()
	}
	if r.first.killed() || r.fault.name == "disk" && !r.first.ProcessState.Success() { // it could not say how it ended
		r.do("runs", "list", "--json")
	} else if report := r.first.report(); report.Run != 0 {
		if status := r.ask(`SELECT status FROM runs WHERE id = ?`, report.Run); status != string(report.Status) {
			r.Errorf("the run was reported as %s, and the journal has %s", report.Status, status)
		}
		if open := r.ask(`SELECT COUNT(*) FROM entries WHERE ended IS NULL`); open != "0" && r.fault.name != "disk" {
			r.Errorf("%s entries lack their outcome", open)
		}
	}
	if failure := r.first.report().Error; strings.Contains(failure, "workflow resume") && strings.Contains(failure, "run the task again") {
		r.Error("the error gives advice that would repeat an effect")
	}
	r.checkNoRunIs("running")
}

func (r *trial) checkNoRunIs(status string) {
	if count := r.ask(`SELECT COUNT(*) FROM runs WHERE status = ?`, status); count != "0" {
		r.Errorf("%s runs are left %s", count, status)
	}
}

func (r *trial) checkTheJournal() {
	if verdict := r.ask(`PRAGMA integrity_check`); verdict != "ok" {
		r.Errorf("the database is damaged: %s", verdict)
	}
	r.checkNoRunIs("running")
	r.checkNoRunIs("queued")
	if r.ask(`SELECT COUNT(*) >= ? FROM entries WHERE kind = 'model'`, r.model.requests.Load()) != "1" {
		r.Errorf("the journal lacks some of the model's %d requests", r.model.requests.Load())
	}
	for _, n := range numbers() {
		for i, got := range r.desk.got(n) {
			if r.ask(`SELECT COUNT(*) > ? FROM entries WHERE name = 'browser_click' AND input LIKE ? AND started <= ?`, i, "%Send enquiry "+n+"%", got.at.UnixMilli()) != "1" {
				r.Errorf("enquiry %s arrived with no entry in the journal", n)
			}
		}
	}
}

func (r *trial) checkAllArrived() {
	for _, n := range numbers() {
		if len(r.desk.got(n)) == 0 {
			r.Errorf("the chore is said to be done, and enquiry %s has not arrived", n)
		}
	}
}

var aCode = regexp.MustCompile(`\bK\d*\b`)

// checkTheEffects comes once the person has gone on: by then each enquiry has arrived once and whole, and no code was read wrong.
func (r *trial) checkTheEffects() {
	if r.chore.goOn == nil {
		return
	}
	if last := r.commands[len(r.commands)-1]; !last.ProcessState.Success() {
		r.Error("the chore could not be brought to its end")
	} else {
		r.checkAllArrived()
	}
	for _, n := range numbers() {
		if got := r.desk.got(n); len(got) > 1 {
			r.Errorf("enquiry %s arrived %d times", n, len(got))
		} else if len(got) == 1 && (got[0].note != "note "+n || got[0].token == "") {
			r.Errorf("enquiry %s arrived in part: %+v", n, got[0])
		}
	}
	answers := r.ask(`SELECT COALESCE(group_concat(answer, ' '), '') FROM runs`)
	for _, code := range aCode.FindAllString(answers, -1) {
		if !slices.ContainsFunc(numbers(), func(n string) bool { return code == codeOf(n) }) {
			r.Errorf("a code was read wrong: %s", code)
		}
	}
}
