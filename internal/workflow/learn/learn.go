// Package learn makes a workflow of the calls that did a chore once. It needs no model and no browser.
package learn

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/guard/secret"
	"errand/internal/page/trace"
	"errand/internal/workflow"
	"errand/tool"
)

// Call is a call to a tool as the journal has it.
type Call struct {
	Tool   string
	Args   map[string]any
	Output string
	Effect tool.Effect
	// Failed calls are left out. One that Began may have done something all the same.
	Failed, Began bool
	// Missed is true for a gesture that a recording could not describe.
	Missed bool
	Trace  trace.Trace
}

// Lesson is a chore as it was done.
type Lesson struct {
	Name, Description string
	// Request is what the person asked for, and Answer what they were told. Both are empty for a client's calls or a recording.
	Request, Answer string
	Calls           []Call
	// Seen is what was shown outside any call.
	Seen string
	// Params maps each parameter to the value used this time. With none, the values that were entered and chosen become parameters.
	Params map[string]any
	// Defaults name the parameters that keep this value where none is given, even if the workflow writes.
	Defaults []string
	// Secrets are those that are stored. Only a user name has its value.
	Secrets []secret.Secret
	// When is the day on which it was done.
	When time.Time
	// InPlace makes a workflow that begins on whatever page is open, and has no parameters.
	InPlace bool
	// Verbatim keeps the steps that seem to lead nowhere, for a workflow that has failed without them.
	Verbatim bool
}

// Reach is the requests for which a workflow does what was meant.
type Reach int

// The reaches, from the widest.
const (
	// AnyValues means that each choice follows from a parameter.
	AnyValues Reach = iota
	// SameRequest means that something was entered that may depend on them in a way that is not known.
	SameRequest
	// ThatDay means that a choice was a judgement of what the page showed then.
	ThatDay
)

// Result is what was learned.
type Result struct {
	*workflow.Workflow
	Reach Reach
	// Warnings say what the person should look at.
	Warnings []string
	// Missing are those of them that say how to store a password which the workflow needs.
	Missing []string
	// Notes say what the site's controls were seen to do.
	Notes []string
	// Writes are what its steps sent when they were taught.
	Writes []trace.Write
	// Autosaves is true if the page saves drafts or its own state on the way, so that its first write differs each time.
	Autosaves bool
}

// ErrNothing means that no call is worth doing again.
var ErrNothing = errors.New("there are no steps to save: do the chore in the browser first")

type learner struct {
	Lesson
	Result
	moves  []*move
	params []*param
	// asks is true when the request wants an answer.
	asks bool
}

func newLearner(lesson Lesson) *learner {
	lesson.Calls = slices.Clone(lesson.Calls)
	for i, call := range lesson.Calls { // learning writes in them
		lesson.Calls[i].Args = rewrite(call.Args, strings.Clone).(map[string]any)
	}
	return &learner{Lesson: lesson, asks: lesson.asks()}
}

// Learn returns a workflow that has been checked as any other is.
func Learn(lesson Lesson) (*Result, error) {
	l := newLearner(lesson)
	if err := workflow.CheckName(lesson.Name); err != nil {
		return nil, err
	}
	if err := l.readCalls(); err != nil {
		return nil, err
	}
	l.moves = joinKeys(l.moves)
	l.markSources()
	l.declareParams()
	l.joinEntries()
	l.dropRetries()
	l.completeSearches()
	l.followCells()
	l.inferLists()
	l.respellParams()
	l.bindPasswords()
	l.rollRows()
	if l.dropDeadEnds(); len(l.moves) == 0 {
		return nil, ErrNothing
	}
	l.separateSignIns()
	l.linkFiles()
	l.narrowEdits()
	l.inferParams()
	w := &workflow.Workflow{Format: workflow.Format, Name: lesson.Name, Outputs: map[string]string{}}
	w.Steps = l.writeSteps(w)
	if err := l.writeParams(w); err != nil {
		return nil, err
	}
	request := l.requestTemplate(l.Reach == AnyValues)
	if w.Description = cmp.Or(lesson.Description, l.describe()); l.Reach != ThatDay {
		w.Request = request
	}
	var err error
	if l.Workflow, err = w.Written(); err != nil {
		return nil, fmt.Errorf("the steps make no sound workflow: %w", err)
	}
	l.Notes = l.notes()
	for _, m := range l.moves {
		l.Autosaves = l.Autosaves || l.isAutosaved(m)
		l.Writes = append(l.Writes, slices.DeleteFunc(slices.Clone(m.Trace.Writes), func(w trace.Write) bool { return !w.Happened() })...)
	}
	return &l.Result, nil
}

// limit narrows the reach, and says why.
func (l *learner) limit(reach Reach, format string, args ...any) {
	if l.Reach = max(l.Reach, reach); reach == ThatDay {
		l.warn(format, args...)
	}
}

func (l *learner) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(l.Warnings, warning) {
		l.Warnings = append(l.Warnings, warning)
	}
}

// asks is true for a question, and for a request that changed nothing and was answered with facts.
func (l Lesson) asks() bool {
	if l.Request == "" || l.InPlace {
		return false
	}
	acted := slices.ContainsFunc(l.Calls, func(c Call) bool {
		return !c.Failed && (!c.Effect.Harmless() || c.Tool == "browser_each" || len(c.Trace.Effects) > 0 || len(c.Trace.Files) > 0)
	})
	return wantsAnswer(l.Request, acted) || !acted && slices.ContainsFunc(l.facts(), sense.HasDigit)
}

// Missed says whether a recording lacks a gesture, and whether all such came before anything was sent to the site.
func (l Lesson) Missed() (some, beforeWrites bool) {
	wrote := false
	for _, call := range l.Calls {
		wrote = wrote || slices.ContainsFunc(call.Trace.Writes, trace.Write.Happened)
		if some = some || call.Missed; call.Missed && wrote {
			return true, false
		}
	}
	return some, true
}

// facts are the words of the answer that the request does not have.
func (l Lesson) facts() []string {
	return slices.DeleteFunc(sense.Terms(l.Answer), func(term string) bool { return sense.Holds(l.Request, term) })
}
