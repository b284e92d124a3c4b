// Package workflow is the format of a chore that can be done again: its types, how it is read and
// checked, and its templates. Its subpackages learn workflows, replay them and keep them.
package workflow

import (
	"fmt"
	"iter"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/tool"
)

// Format is the version of the format that this errand writes, and the newest that it reads.
const Format = 1

// Workflow is a chore as steps. The tags of these types are the format, and give its JSON Schema.
type Workflow struct {
	Format      int               `json:"format" yaml:"format" jsonschema:"The version of the format"`
	Name        string            `json:"name" yaml:"name" jsonschema:"Letters, digits, - and _"`
	Description string            `json:"description,omitempty" yaml:"description,omitempty"`
	Request     string            `json:"request,omitempty" yaml:"request,omitempty" jsonschema:"The words, with {{parameters}}, for which errand run uses it"`
	Sites       []string          `json:"sites" yaml:"sites" jsonschema:"Where it acts: domains, or host:port for an address"`
	Params      map[string]Param  `json:"params,omitempty" yaml:"params,omitempty"`
	Effects     []tool.Effect     `json:"effects,omitempty" yaml:"effects,omitempty" jsonschema:"All that it may do beyond reading and interacting"`
	Steps       Steps             `json:"steps" yaml:"steps"`
	Outputs     map[string]string `json:"outputs,omitempty" yaml:"outputs,omitempty" jsonschema:"Templates for its results; answer is the one that is printed"`

	// File names it in messages, and Source is the text that it was read from.
	File   string `json:"-" yaml:"-"`
	Source []byte `json:"-" yaml:"-"`

	used map[string]bool
}

// Steps is a list of steps.
type Steps []Step

// Step has one of Tool, Steps, Workflow, Assert, Classify, Extract and Write.
type Step struct {
	Note string     `json:"note,omitempty" yaml:"note,omitempty" jsonschema:"For the reader"`
	If   *Condition `json:"if,omitempty" yaml:"if,omitempty" jsonschema:"The step is passed over unless this holds"`

	SignIn bool   `json:"sign_in,omitempty" yaml:"sign_in,omitempty" jsonschema:"Its steps sign in, and are done whenever the site asks"`
	Lands  string `json:"lands,omitempty" yaml:"lands,omitempty" jsonschema:"Where signing in leads; opened in its place when signed in already"`

	Tool     string            `json:"tool,omitempty" yaml:"tool,omitempty" jsonschema:"A tool to call"`
	Workflow string            `json:"workflow,omitempty" yaml:"workflow,omitempty" jsonschema:"Another workflow to run, with args as its parameters"`
	Target   *view.Description `json:"target,omitempty" yaml:"target,omitempty"`
	To       *view.Description `json:"to,omitempty" yaml:"to,omitempty" jsonschema:"Where a drag ends"`
	Args     map[string]any    `json:"args,omitempty" yaml:"args,omitempty"`

	Each  string `json:"each,omitempty" yaml:"each,omitempty" jsonschema:"A template that gives a list: steps are done for each of its items"`
	As    string `json:"as,omitempty" yaml:"as,omitempty" jsonschema:"The name of the item; by default item"`
	Steps Steps  `json:"steps,omitempty" yaml:"steps,omitempty"`

	Assert *Condition `json:"assert,omitempty" yaml:"assert,omitempty" jsonschema:"The run fails unless this holds"`

	Classify string            `json:"classify,omitempty" yaml:"classify,omitempty" jsonschema:"A question that a model answers with one of choices"`
	Choices  []string          `json:"choices,omitempty" yaml:"choices,omitempty" jsonschema:"By default yes and no"`
	Extract  map[string]string `json:"extract,omitempty" yaml:"extract,omitempty" jsonschema:"Values to copy: each name with its label on the page, or else a description for a model"`
	Write    string            `json:"write,omitempty" yaml:"write,omitempty" jsonschema:"What a model is to write"`
	From     string            `json:"from,omitempty" yaml:"from,omitempty" jsonschema:"The text for classify, extract or write; by default the page's"`
	Quote    bool              `json:"quote,omitempty" yaml:"quote,omitempty" jsonschema:"With no model, write gives the closest lines of the text"`

	Effect   tool.Effect `json:"effect,omitempty" yaml:"effect,omitempty" jsonschema:"What the step is known to do"`
	Expect   *Condition  `json:"expect,omitempty" yaml:"expect,omitempty" jsonschema:"What must hold afterwards"`
	Save     string      `json:"save,omitempty" yaml:"save,omitempty" jsonschema:"A name for its result"`
	Retries  int         `json:"retries,omitempty" yaml:"retries,omitempty" jsonschema:"Further tries, as long as no effect has begun"`
	Optional bool        `json:"optional,omitempty" yaml:"optional,omitempty" jsonschema:"The run goes on if it fails before any effect"`
	OnError  Steps       `json:"on_error,omitempty" yaml:"on_error,omitempty" jsonschema:"Steps to do in its place if it fails before any effect"`

	// Line and Column are where it begins in the source.
	Line   int `json:"-" yaml:"-"`
	Column int `json:"-" yaml:"-"`
}

// Condition holds when all its parts do.
type Condition struct {
	Changed  bool              `json:"changed,omitempty" yaml:"changed,omitempty" jsonschema:"The step has changed the page"`
	Sent     bool              `json:"sent,omitempty" yaml:"sent,omitempty" jsonschema:"The step has sent the site a write"`
	File     bool              `json:"file,omitempty" yaml:"file,omitempty" jsonschema:"The step has downloaded or printed a file"`
	URL      string            `json:"url,omitempty" yaml:"url,omitempty" jsonschema:"The address contains this"`
	Title    string            `json:"title,omitempty" yaml:"title,omitempty" jsonschema:"The title contains these words"`
	Text     string            `json:"text,omitempty" yaml:"text,omitempty" jsonschema:"The page shows these words"`
	NoText   string            `json:"no_text,omitempty" yaml:"no_text,omitempty" jsonschema:"The page does not show these words"`
	Says     string            `json:"says,omitempty" yaml:"says,omitempty" jsonschema:"A line of the page says this, perhaps in other words"`
	Confirms string            `json:"confirms,omitempty" yaml:"confirms,omitempty" jsonschema:"The page says this, or that it is done, or nothing"`
	Target   *view.Description `json:"target,omitempty" yaml:"target,omitempty" jsonschema:"This is on the page"`
	Value    *string           `json:"value,omitempty" yaml:"value,omitempty" jsonschema:"The target, or else the step's own, holds this; true or false for a checkbox"`
	NoTarget *view.Description `json:"no_target,omitempty" yaml:"no_target,omitempty" jsonschema:"This is not on the page"`
	Expr     string            `json:"expr,omitempty" yaml:"expr,omitempty" jsonschema:"An expression over parameters and saved results"`
}

// All yields the steps and those inside them, in order.
func (steps Steps) All() iter.Seq[*Step] {
	return func(yield func(*Step) bool) { steps.walk(yield) }
}

func (steps Steps) walk(yield func(*Step) bool) bool {
	for i := range steps {
		if !yield(&steps[i]) || !steps[i].Steps.walk(yield) || !steps[i].OnError.walk(yield) {
			return false
		}
	}
	return true
}

// HasEffect is true for a step that is known to send, delete or the like.
func (s *Step) HasEffect() bool { return s.Effect != "" && !s.Effect.Harmless() }

// Sends is true for a step that is known to send the site a write.
func (s *Step) Sends() bool { return s.Expect != nil && s.Expect.Sent }

// Alters is true for a step with an effect, and for a button such as Archive that asks nobody but must not be pressed twice.
func (s *Step) Alters() bool {
	return s.HasEffect() || s.Tool == "browser_click" && s.Target != nil && !s.Optional && !IsTemplate(s.Target.Name) && sense.Alters(s.Target.Name+" "+s.Target.NameContains)
}

// NeedsModel is true for a step of judgement.
func (s *Step) NeedsModel() bool { return s.Classify != "" || s.Extract != nil || s.Write != "" }

// Error is a fault in a workflow, or in running one of its steps.
type Error struct {
	File string
	Line int
	Err  error
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.File, e.Err)
	}
	return fmt.Sprintf("%s:%d: %v", e.File, e.Line, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
