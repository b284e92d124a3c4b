package cli_test

import (
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// fault is a kind of thing that goes wrong. prepare sets the trial's strike, or has a server cut a reply.
type fault struct {
	name    string
	chores  []chore
	prepare func(*trial)
}

var (
	everyChore = []chore{aTask, aWorkflow, aTable, aBatch}
	faults     = []fault{
		{"browser", everyChore, killing(func(command string) bool {
			return strings.Contains(command, "--remote-debugging-pipe") && !strings.Contains(command, "--type=") && !strings.HasPrefix(command, "sh ")
		})},
		// All of them go, since nothing outside the browser tells the page's from the spare one.
		{"renderer", everyChore, killing(func(command string) bool { return strings.Contains(command, "--type=renderer") })},
		{"errand", append(everyChore, everyChore[0], aTaskOnOllama), killErrand},
		{"model", []chore{aTask, aTask, aTaskOnOllama}, killTheModel},
		{"disk", everyChore, fillTheDisk},
		{"model-reply", []chore{aTask}, func(r *trial) { r.model.cut = newCut(r, 3*enquiries) }},
		{"site-reply", everyChore, func(r *trial) { r.desk.cut = newCut(r, 2*enquiries) }},
	}
)

func faultOf(seed int) fault { return faults[uint(seed)%uint(len(faults))] }

// family finds what the trial has started, by its home. Chromium's helpers overwrite their
// environment, but keep their working folder.
func (r *trial) family() map[int]string {
	found := r.processes()
	folders, _ := filepath.Glob("/proc/[0-9]*")
	for _, folder := range folders {
		if working, _ := os.Readlink(folder + "/cwd"); working == r.home {
			id, _ := strconv.Atoi(filepath.Base(folder))
			command, _ := os.ReadFile(folder + "/cmdline")
			found[id] = strings.ReplaceAll(string(command), "\x00", " ")
		}
	}
	return found
}

// kill kills those of the family whose command fits, and reports whether there were any.
func (r *trial) kill(fits func(command string) bool) (killed bool) {
	for id, command := range r.family() {
		if id > 1 && id != os.Getpid() && fits(command) {
			killed = syscall.Kill(id, syscall.SIGKILL) == nil || killed
		}
	}
	return killed
}

// killing is the fault that kills a process, as soon as there is one.
func killing(fits func(command string) bool) func(*trial) {
	return func(r *trial) {
		r.strike = func() {
			for ; r.first.underWay(); time.Sleep(20 * time.Millisecond) {
				if r.kill(fits) {
					r.hit()
					return
				}
			}
		}
	}
}

func killErrand(r *trial) {
	r.strike = func() {
		r.hit()
		_ = r.first.Process.Kill()
	}
}

// killTheModel kills errand's own Ollama or its runner, or else the scripted server, which may come back while errand still tries.
func killTheModel(r *trial) {
	if r.chore.name == aTaskOnOllama.name {
		part := oneOf(r, "ollama serve", "ollama runner")
		killing(func(command string) bool { return strings.Contains(command, part) && !strings.Contains(command, "sh ") })(r)
		return
	}
	away := oneOf(r, r.upTo(time.Second), r.upTo(time.Second), hang)
	r.model.apart = true
	r.strike = func() {
		r.model.die()
		r.hit()
		r.after(away, r.model.revive)
	}
}

// after calls mend once the time is up, or the first command has ended.
func (r *trial) after(limit time.Duration, mend func()) {
	r.striking.Go(func() {
		select {
		case <-time.After(limit):
		case <-r.first.ended:
		}
		mend()
	})
}

// fillTheDisk gives the home a small disk, which TMPDIR may share, and takes all of its room or all but a few pages.
func fillTheDisk(r *trial) {
	if err := syscall.Mount("tmpfs", r.home, "tmpfs", 0, "size=48m,mode=0700"); err != nil {
		r.Skipf("a full disk needs root or user namespaces, to mount a tmpfs: %v", err)
	}
	r.Cleanup(func() { r.must(syscall.Unmount(r.home, syscall.MNT_DETACH)) })
	if r.dice.IntN(3) == 0 {
		r.must(os.Remove(r.temp))
		r.temp = filepath.Join(r.home, "tmp")
		r.must(os.Mkdir(r.temp, 0o700))
		r.env = append(r.env, "TMPDIR="+r.temp)
	}
	filler, err := os.Create(filepath.Join(r.home, "filler"))
	r.must(err)
	r.Cleanup(func() { _ = filler.Close() })
	spare, lasts := oneOf(r, 0, 0, r.dice.Int64N(16))*int64(os.Getpagesize()), oneOf(r, r.upTo(time.Second), hang, hang)
	if r.chore.name == aBatch.name { // its worker waits for room, as the service does
		lasts = r.upTo(time.Second)
	}
	r.strike = func() {
		var size int64
		for step := int64(32 << 20); step >= int64(os.Getpagesize()); {
			switch err := syscall.Fallocate(int(filler.Fd()), 0, size, step); {
			case err == nil:
				size += step
			case errors.Is(err, syscall.ENOSPC):
				step /= 2
			case !errors.Is(err, syscall.EINTR):
				r.Errorf("cannot fill the disk: %v", err)
				return
			}
		}
		r.hit()
		_ = filler.Truncate(max(0, size-spare))
		r.after(lasts, func() { _ = filler.Truncate(0) })
	}
}
