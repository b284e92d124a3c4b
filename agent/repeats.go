package agent

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"errand/tool"
)

// maxCycles is how often the same two steps may follow each other with the same results.
const maxCycles = 3

// repeats notices a model that is getting nowhere.
type repeats struct {
	// futile holds the calls that failed or changed nothing since the last one that did,
	// with how often each has been refused since.
	futile   map[string]int
	previous string
	outcomes map[string]int // how often each call has had each result
	cycles   map[[2]string]int
}

func newRepeats() *repeats {
	return &repeats{futile: map[string]int{}, cycles: map[[2]string]int{}, outcomes: map[string]int{}}
}

func keyOf(call tool.Call) string { return call.Name + string(call.Args) }

// failedWith reports whether a futile call to the verb had this value for an argument. With no
// argument named, any futile call to it counts.
func (r *repeats) failedWith(verb, argument string, value any) bool {
	for key := range r.futile {
		var args map[string]any
		if rest, found := strings.CutPrefix(key, verb); found && json.Unmarshal([]byte(rest), &args) == nil && (argument == "" || args[argument] == value) {
			return true
		}
	}
	return false
}

// forbids refuses a futile call, and the second time ends the task with ErrStuck.
func (r *repeats) forbids(call tool.Call) error {
	refusals, futile := r.futile[keyOf(call)]
	if !futile {
		return nil
	}
	if r.futile[keyOf(call)]++; refusals > 0 {
		return fmt.Errorf("%w: it keeps repeating %s, which changes nothing", ErrStuck, call.Name)
	}
	return errors.New("you have tried that, and it changed nothing: do something else")
}

// label matches names such as e12, which differ each time that the same thing is seen.
var label = regexp.MustCompile(`\b[a-z]\d+\b`)

// record notes a step's outcome. It returns ErrStuck if the model is going round in a circle.
func (r *repeats) record(step *Step) error {
	if step.Err != nil || step.Result.Unchanged {
		r.futile[keyOf(step.Call)] = 0
		return nil //nolint:nilerr // a step's failure is for the model to hear, and does not end the task
	}
	this := label.ReplaceAllString(keyOf(step.Call)+step.Result.Text, "")
	r.outcomes[this]++
	if r.outcomes[this] == 1 { // only something new is a reason to try the rest again
		clear(r.futile)
	}
	if r.outcomes[this] >= maxCycles || r.previous == this { // it has an effect, but the same one each time
		r.futile[keyOf(step.Call)] = 0
	}
	cycle := [2]string{r.previous, this}
	r.previous = this
	if r.cycles[cycle]++; r.cycles[cycle] >= maxCycles {
		return fmt.Errorf("%w: it is going round in a circle", ErrStuck)
	}
	return nil
}
