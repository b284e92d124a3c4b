package cli_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

var (
	trials    = flag.Int("trials", len(faults), "how many faults strike in TestSeededFaults, of each kind in turn")
	firstSeed = flag.Int("seed", 0, "the seed of its first trial")
)

// TestSeededFaults has faults strike real chores, goes on as a person would, and checks what is left.
func TestSeededFaults(t *testing.T) {
	if ranInANamespace(t) {
		return
	}
	for offset := range min(*trials, len(faults)) {
		seed := *firstSeed + offset
		t.Run(faultOf(seed).name, func(t *testing.T) {
			t.Parallel()
			tryKind(t, seed, (*trials-offset+len(faults)-1)/len(faults))
		})
	}
}

// tryKind goes through the seeds of one kind of fault until so many have struck.
func tryKind(t *testing.T, seed, wanted int) {
	var struck, stopped, late int
	byChore := map[string]int{}
	for ; struck < wanted; seed += len(faults) {
		var r *trial
		if !t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r = newTrial(t, seed)
			r.play()
		}) {
			t.Logf("to run it alone: go test ./internal/door/cli -v -run TestSeededFaults -trials 1 -seed %d", seed)
		}
		if r == nil || r.Skipped() {
			t.Skip("this kind cannot be tried here")
		}
		if r.struck.Load() {
			struck++
			if byChore[r.chore.name]++; r.chore.goOn != nil && !r.first.ProcessState.Success() {
				stopped++
			}
			continue
		}
		late++
		if late > wanted+5 {
			t.Fatalf("only %d of %d faults struck", struck, struck+late)
		}
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(byChore)) {
		parts = append(parts, fmt.Sprint(name, " ", byChore[name]))
	}
	t.Logf("%s: %d struck (%s), of which %d had the person go on; %d more came too late", faultOf(seed).name, struck, strings.Join(parts, ", "), stopped, late)
}

// ranInANamespace runs the test again where it can mount a disk without being root, and where no
// mount outlasts it. It is false in there, and where the system allows no such place.
func ranInANamespace(t *testing.T) bool {
	const inside = "TEST_IN_A_NAMESPACE"
	if os.Getenv(inside) != "" {
		return false
	}
	self, _ := os.Executable()
	_, subtests, _ := strings.Cut(flag.Lookup("test.run").Value.String(), "/")
	args := []string{"-test.run=^" + t.Name() + "$/" + subtests, fmt.Sprint("-test.v=", testing.Verbose())}
	for _, name := range []string{"trials", "seed", "test.parallel", "test.timeout", "test.failfast"} {
		args = append(args, "-"+name+"="+flag.Lookup(name).Value.String())
	}
	again := exec.CommandContext(t.Context(), self, args...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), inside+"=1"), t.Output(), t.Output()
	again.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags: syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS, Pdeathsig: syscall.SIGKILL,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	if again.Start() != nil {
		return false
	}
	if err := again.Wait(); err != nil {
		t.Error(err)
	}
	return true
}

// trial is one chore with one fault, in a home of its own. Its seed makes every choice, but cannot
// fix the timing of processes, so a race may need the same seed several times.
type trial struct {
	*person
	dice  *rand.Rand
	fault fault
	chore chore
	// temp is the TMPDIR of all that it starts, and flags go to each command that browses.
	temp  string
	flags []string
	desk  *desk
	model *clerk

	// The fault comes after a delay from the event with the number point. Number 0 is errand's start.
	point  int32
	delay  time.Duration
	events atomic.Int32
	// first is the command that it is aimed at. strike is nil for a fault that the servers make.
	first    *command
	strike   func()
	aimed    chan struct{}
	striking sync.WaitGroup
	struck   atomic.Bool
	// commands are all that have been run, with first.
	commands []*command
}

func newTrial(t *testing.T, seed int) *trial {
	r := &trial{person: newPerson(t), dice: rand.New(rand.NewPCG(uint64(seed), 0)), fault: faultOf(seed), aimed: make(chan struct{})}
	r.chore = oneOf(r, r.fault.chores...)
	// The test's own folders have names too long for a socket. With its suffix, this name begins no other trial's.
	home, err := os.MkdirTemp("/tmp", "trial-*.d")
	r.must(err)
	r.home, r.temp = home, home+"tmp"
	t.Cleanup(func() {
		r.kill(func(string) bool { return true })
		r.must(errors.Join(os.RemoveAll(r.home), os.RemoveAll(r.temp)))
	})
	r.must(os.Mkdir(r.temp, 0o700))
	r.env = append(r.env, "HOME="+r.home, "ERRAND_HOME="+r.home, "TMPDIR="+r.temp)
	// A wait for something that has died is to show as a hang, and not to end by a time-out.
	r.flags = []string{"--json", "--timeout-navigation=600000", fmt.Sprint("--isolated=", r.dice.IntN(3) == 0)}
	r.desk, r.model = newDesk(r), &clerk{trial: r}
	r.point, r.delay = r.dice.Int32N(r.chore.events(r)+1), oneOf(r, 0, r.upTo(10*time.Millisecond), r.upTo(150*time.Millisecond))
	if r.dice.IntN(10) == 0 || r.point == 0 {
		r.point, r.delay = 0, r.upTo(time.Second)
	}
	return r
}

func (r *trial) must(err error) {
	if r.Helper(); err != nil {
		r.Fatal(err)
	}
}

func oneOf[T any](r *trial, choices ...T) T { return choices[r.dice.IntN(len(choices))] }

func (r *trial) upTo(limit time.Duration) time.Duration {
	return time.Duration(r.dice.Int64N(limit.Microseconds())) * time.Microsecond
}

func (r *trial) play() {
	defer func() {
		for _, c := range r.commands {
			if r.Failed() {
				r.Logf("errand %s: %s\n%s%s", strings.Join(c.Args[1:], " "), c.ProcessState, &c.stderr, &c.stdout)
			}
		}
	}()
	r.fault.prepare(r)
	args := r.chore.prepare(r)
	r.first = r.launch(args...)
	close(r.aimed)
	r.reach(0)
	r.await(r.first)
	r.checkNothingIsLeft()
	r.striking.Wait()
	r.Logf("%s, %s, %s: struck %t, %s", r.chore.name, r.flags[2], r.when(), r.struck.Load(), r.first.ProcessState)
	r.checkTheEnding()
	r.model.revive()
	if !r.first.ProcessState.Success() && r.chore.goOn != nil {
		r.chore.goOn(r, args)
		r.checkNothingIsLeft()
	}
	r.checkTheJournal()
	r.checkTheEffects()
}

func (r *trial) when() string {
	if r.strike == nil {
		return fmt.Sprint("reply ", r.point)
	}
	return fmt.Sprintf("%s after event %d", r.delay, r.point)
}

// event is called by the servers before and after each reply. With no delay, the fault has struck when it returns.
func (r *trial) event() { r.reach(r.events.Add(1)) }

func (r *trial) reach(event int32) {
	if <-r.aimed; event != r.point || r.strike == nil || !r.first.underWay() {
		return
	}
	struck := make(chan struct{})
	r.striking.Go(func() {
		defer close(struck)
		time.Sleep(r.delay)
		r.strike()
	})
	if r.delay == 0 {
		<-struck
	}
}

// hit counts the fault, unless errand has already given its report.
func (r *trial) hit() {
	if r.first.underWay() {
		r.struck.Store(true)
	}
}
