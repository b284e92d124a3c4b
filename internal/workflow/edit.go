package workflow

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// Edit is one change to a step.
type Edit struct {
	Step int    `json:"step" jsonschema:"Its number, from 1, counting the steps inside others"`
	Do   string `json:"do" jsonschema:"change, remove, up or down"`
	// Place is that of one of the step's Values.
	Place     string `json:"place,omitempty" jsonschema:"With change, that of one of the step's values"`
	Text      string `json:"text,omitempty" jsonschema:"The new template, or with parameter its default"`
	Parameter string `json:"parameter,omitempty" jsonschema:"The parameter that is to give the value, which is added if need be"`
}

// shortestFollowed is the length of the shortest value that is looked for inside a check. A shorter one may stand there by chance.
const shortestFollowed = 3

// editor changes the text of a workflow, and so keeps its comments.
type editor struct {
	*Workflow
	root *yaml.Node
	step *Step
	// The step's node is list.Content[at].
	list *yaml.Node
	at   int
}

// Edited returns the workflow after an edit. Checks that spoke of a changed value follow it, and a parameter that nothing
// uses any more goes. So do the words of its request, which may no longer say what it does.
func (w *Workflow) Edited(edit Edit) (*Workflow, error) {
	step, err := w.StepAt(edit.Step)
	if err != nil {
		return nil, err
	}
	e := &editor{Workflow: w, step: step}
	if e.root, err = document(w.Source); err != nil {
		return nil, err
	}
	e.list, e.at = listOf(e.root, step)
	switch edit.Do {
	case "change":
		err = e.change(edit)
	case "remove":
		err = e.remove()
	case "up":
		err = e.swapWith(e.at - 1)
	case "down":
		err = e.swapWith(e.at + 1)
	default:
		err = fmt.Errorf("an edit is change, remove, up or down, not %q", edit.Do)
	}
	if err != nil {
		return nil, err
	}
	removeMembers(e.root, "request")
	return e.finish()
}

// Repicked returns the workflow with the target that the person has picked for a step. Unlike a repair, that may be another
// control, so the words of its request go.
func (w *Workflow) Repicked(step *Step, target view.Description) (*Workflow, error) {
	retargeted, err := w.Retargeted(map[*Step]view.Description{step: target})
	if err != nil {
		return nil, err
	}
	root, err := document(retargeted.Source)
	if err != nil {
		return nil, err
	}
	removeMembers(root, "request")
	return reread(w.File, root)
}

func (e *editor) finish() (*Workflow, error) {
	edited, err := reread(e.File, e.root)
	if err != nil {
		return nil, err
	}
	for name := range e.Params {
		if e.Uses(name) && !edited.Uses(name) {
			removeMembers(member(e.root, "params"), name)
		}
	}
	removeIfEmpty(e.root, "params")
	if edited, err = reread(e.File, e.root); err != nil {
		return nil, err
	}
	edited.Name = e.Name // a copy of a file goes by its new name
	return edited, nil
}

func (e *editor) swapWith(other int) error {
	steps := e.list.Content
	if other < 0 || other >= len(steps) {
		return errors.New("that step can go no further")
	}
	steps[e.at], steps[other] = steps[other], steps[e.at]
	return nil
}

func (e *editor) remove() error {
	if len(e.list.Content) == 1 {
		return errors.New("that step is the only one of its list: remove what holds it")
	}
	gone := slices.Collect(Steps{*e.step}.All())
	gone[0] = e.step
	for _, step := range gone {
		for _, value := range step.Values() {
			if !e.isUsedBeside(value.Text, gone) {
				e.dropChecksOf(value.Text)
			}
		}
		e.dropEffectOf(step, gone)
	}
	e.list.Content = slices.Delete(e.list.Content, e.at, e.at+1)
	return nil
}

// isUsedBeside reports whether a step other than those still has a value with the text.
func (e *editor) isUsedBeside(text string, those []*Step) bool {
	for step := range e.Steps.All() {
		if !slices.Contains(those, step) && slices.ContainsFunc(step.Values(), func(v Value) bool { return mentions(v.Text, text) }) {
			return true
		}
	}
	return false
}

func mentions(text, value string) bool {
	return text == value || len(value) >= shortestFollowed && strings.Contains(text, value)
}

func (e *editor) nodeOfStep(step *Step) *yaml.Node {
	list, at := listOf(e.root, step)
	return list.Content[at]
}

// dropChecksOf takes out the parts of the steps' checks that look for a parameter, which nothing enters any more.
func (e *editor) dropChecksOf(template string) {
	if !IsTemplate(template) {
		return
	}
	for step := range e.Steps.All() {
		node := e.nodeOfStep(step)
		expect := member(node, "expect")
		for _, key := range []string{"url", "title", "text", "says", "confirms"} {
			if part := member(expect, key); part != nil && mentions(part.Value, template) {
				removeMembers(expect, key)
			}
		}
		removeIfEmpty(node, "expect")
	}
}

// dropEffectOf no longer declares an effect that only the steps which go have had.
func (e *editor) dropEffectOf(step *Step, gone []*Step) {
	declared := member(e.root, "effects")
	if declared == nil {
		return
	}
	for other := range e.Steps.All() {
		if !slices.Contains(gone, other) && (other.Effect == step.Effect || other.Workflow != "" || other.Sends()) {
			return
		}
	}
	declared.Content = slices.DeleteFunc(declared.Content, func(n *yaml.Node) bool { return n.Value == string(step.Effect) })
	removeIfEmpty(e.root, "effects")
}

func (e *editor) change(edit Edit) error {
	own := e.list.Content[e.at]
	if !slices.ContainsFunc(e.step.Values(), func(v Value) bool { return v.Place == edit.Place }) {
		return fmt.Errorf("step %d has no value %q", edit.Step, edit.Place)
	}
	node := nodeAt(own, edit.Place)
	old, fresh := node.Value, edit.Text
	if edit.Parameter != "" {
		if err := e.declare(edit.Parameter, edit.Text, old); err != nil {
			return err
		}
		fresh = placeholderOf(edit.Parameter)
	}
	if fresh == old {
		return nil
	}
	setText(node, fresh)
	if strings.HasPrefix(edit.Place, "target.") { // they were noted of the old one, and would lead back to it
		removeMembers(member(own, "target"), "attributes", "beside", "strict", "nth", "of")
	}
	if edit.Place == "args.url" {
		e.addSiteOf(fresh)
	}
	e.follow(old, fresh)
	return nil
}

func placeholderOf(name string) string { return "{{" + Reference(name) + "}}" }

// declare adds a parameter or gives it a default. A new one that takes the place of another has its type.
func (e *editor) declare(name, initial, replaced string) error {
	if err := CheckVariable(name); err != nil {
		return err
	}
	param, known := e.Params[name]
	if !known && !IsTemplate(replaced) && replaced != "" {
		param.Example = replaced
	}
	if !known && e.step.Tool == "browser_file_upload" {
		param.Type = "file"
	}
	for other, earlier := range e.Params {
		if !known && replaced == placeholderOf(other) {
			param = earlier
		}
	}
	if initial == "" {
		param = param.WithDefault(nil)
	} else if initial != Text(param.Default) {
		param = param.WithDefault(initial)
	}
	node, err := nodeOf(param)
	if err != nil {
		return err
	}
	if len(e.Params) == 0 {
		setMember(e.root, "params", &yaml.Node{Kind: yaml.MappingNode, Tag: "!!map"}, "steps")
	}
	setMember(member(e.root, "params"), name, node, "")
	return nil
}

func (e *editor) addSiteOf(address string) {
	where := site.Of(address)
	if where != "" && !IsTemplate(address) && !slices.ContainsFunc(e.Sites, func(known string) bool { return site.Of(known) == where }) {
		sites := member(e.root, "sites")
		sites.Content = append(sites.Content, textNode(where))
	}
}

// follow changes a value in the step's own check. If no other step has it, the later checks and the outputs follow too.
func (e *editor) follow(old, fresh string) {
	texts := textsIn(member(e.nodeOfStep(e.step), "expect"))
	if !e.isUsedBeside(old, []*Step{e.step}) && len(old) >= shortestFollowed {
		steps := slices.Collect(e.Steps.All())
		for _, later := range steps[slices.Index(steps, e.step)+1:] {
			texts = append(texts, textsIn(member(e.nodeOfStep(later), "expect"))...)
		}
		texts = append(texts, textsIn(member(e.root, "outputs"))...)
	}
	for _, text := range texts {
		if mentions(text.Value, old) {
			setText(text, strings.Replace(text.Value, old, fresh, 1))
		}
	}
}

// Renamed returns the workflow with another name, and the rest of its text as it is.
func (w *Workflow) Renamed(name string) (*Workflow, error) {
	if err := CheckName(name); err != nil {
		return nil, err
	}
	root, err := document(w.Source)
	if err != nil {
		return nil, err
	}
	if member(root, "name").Value == name {
		return Parse(w.File, w.Source)
	}
	setText(member(root, "name"), name)
	return reread(name+".yaml", root)
}
