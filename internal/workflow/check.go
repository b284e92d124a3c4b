package workflow

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

const maxRetries = 10

var (
	namePattern = regexp.MustCompile(`^[\pL\pN][\pL\pN_-]{0,49}$`)
	// reserved are what templates call other things, and devices the names that Windows allows no file.
	reserved = []string{"page", "secret", "row", "error"}
	devices  = regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)$`)
)

// CheckName refuses what cannot name a file in the folder of workflows, or a tool.
func CheckName(name string) error {
	if !namePattern.MatchString(name) || devices.MatchString(name) || name == "save" {
		return fmt.Errorf("%q cannot name a workflow: use up to 50 letters, digits, - and _, as in pay-rent", view.Inline(name, 80))
	}
	return nil
}

// CheckVariable refuses what cannot name a parameter or a result.
func CheckVariable(name string) error {
	if slices.Contains(reserved, name) || strings.TrimSpace(name) != name || name == "" || strings.ContainsAny(name, `{}"=.`) {
		return fmt.Errorf("%q cannot name a value: use a word other than %s", name, strings.Join(reserved, ", "))
	}
	return nil
}

func (w *Workflow) check(root *yaml.Node) error {
	at := func(key string, err error) error {
		if err == nil {
			return nil
		}
		return &Error{Line: member(root, key).Line, Err: err}
	}
	known := &checker{names: map[string]bool{}, used: map[string]bool{}}
	w.used = known.used
	for _, name := range slices.Sorted(maps.Keys(w.Params)) {
		param, err := w.Params[name], CheckVariable(name)
		if known.names[name] = true; err == nil && param.Default != nil {
			if _, err = param.read(param.Default); err != nil {
				err = fmt.Errorf("the default of %s %w", name, err)
			}
		}
		if err != nil {
			return &Error{Line: member(member(root, "params"), name).Line, Err: err}
		}
	}
	if len(w.Steps) == 0 || len(w.Sites) == 0 {
		return faultAt(root.Line, "a workflow needs at least one site and one step")
	}
	for _, where := range w.Sites {
		if !IsTemplate(where) && site.Of(where) == "" {
			return at("sites", fmt.Errorf("%q is not a site: give one such as example.com", where))
		}
	}
	if err := cmp.Or(at("name", CheckName(w.Name)), at("sites", known.checkTexts(w.Sites...)), at("request", known.checkTexts(w.Request))); err != nil {
		return err
	}
	known.names["page"] = true
	if err := w.checkSteps(w.Steps, known); err != nil {
		return err
	}
	return at("outputs", known.checkTexts(slices.Collect(maps.Values(w.Outputs))...))
}

func (s *checker) checkTexts(templates ...string) error {
	for _, template := range templates {
		matches := placeholder.FindAllStringSubmatch(template, maxPlaceholders+1)
		if len(matches) > maxPlaceholders {
			return fmt.Errorf("%q has more than %d placeholders", view.Inline(template, 60), maxPlaceholders)
		}
		for _, match := range matches {
			if err := s.knows(match[1]); err != nil {
				return err
			}
		}
		if strings.Contains(placeholder.ReplaceAllString(template, ""), "{{") {
			return fmt.Errorf(`%q has a {{ that is not closed; write %s for the braces themselves`, view.Inline(template, 60), Literal("{{"))
		}
	}
	return nil
}

// checkSteps adds to known what the steps save.
func (w *Workflow) checkSteps(steps Steps, known *checker) error {
	for i := range steps {
		s := &steps[i]
		if err := cmp.Or(w.checkKind(s), known.checkTemplates(s)); err != nil {
			return &Error{Line: s.Line, Err: err}
		}
		item := cmp.Or(s.As, "item")
		shadowed := known.names[item]
		if s.Each != "" {
			known.names[item] = true
		}
		if err := w.checkSteps(s.Steps, known); err != nil {
			return err
		}
		if s.Each != "" && !shadowed {
			delete(known.names, item)
		}
		if s.Save != "" {
			known.names[s.Save] = true
		}
		if s.OnError != nil {
			known.names["error"] = true
		}
		if err := known.checkCondition(s.Expect); err != nil {
			return &Error{Line: s.Line, Err: err}
		}
		if err := w.checkSteps(s.OnError, known); err != nil {
			return err
		}
	}
	return nil
}

func (w *Workflow) checkKind(s *Step) error {
	kinds := 0
	for _, is := range []bool{s.Tool != "", s.Workflow != "", len(s.Steps) > 0, s.Assert != nil, s.Classify != "", s.Extract != nil, s.Write != ""} {
		if is {
			kinds++
		}
	}
	_, isParam := w.Params[s.Save]
	switch {
	case kinds != 1:
		return errors.New("a step has exactly one of tool, workflow, steps, assert, classify, extract and write")
	case s.Tool == "" && (s.Target != nil || s.To != nil || s.Effect != "" || s.Workflow == "" && s.Args != nil), s.Steps == nil && s.Each != "", s.Each == "" && s.As != "",
		s.Classify == "" && s.Choices != nil, s.Write == "" && s.Quote, !s.NeedsModel() && s.From != "":
		return errors.New("the step has a key that belongs to another kind of step")
	case s.Tool != "" && slices.ContainsFunc([]string{"target", "ref", "selector", "startTarget", "endTarget"}, func(name string) bool { return s.Args[name] != nil }), s.Tool == "browser_fill_form":
		return errors.New("a ref or a selector does not last: describe the element under the step's own target, as in {role: button, name: Save}; browser_set fills a field")
	case s.HasEffect() && !slices.Contains(w.Effects, s.Effect):
		return fmt.Errorf("the step's effect, %s, is not among the workflow's effects", s.Effect)
	case s.Retries < 0 || s.Retries > maxRetries:
		return fmt.Errorf("retries is from 0 to %d", maxRetries)
	case s.Assert.isAboutStep(), s.If.isAboutStep():
		return errors.New("changed is only for expect, and so are sent and file")
	case s.SignIn && !s.onlySignsIn(), s.Lands != "" && !s.SignIn:
		return errors.New("sign_in and lands are for a plain group of tools that have no effect")
	case isParam:
		return fmt.Errorf("%s is a parameter: save the result under another name", s.Save)
	}
	return cmp.Or(CheckVariable(cmp.Or(s.Save, "_")), CheckVariable(cmp.Or(s.As, "_")))
}

func (s *checker) checkTemplates(step *Step) error {
	texts := slices.Concat([]string{step.Each, step.Classify, step.Write, step.From}, step.Choices, slices.Collect(maps.Values(step.Extract)))
	eachText(step.Args, func(text string) { texts = append(texts, text) })
	return cmp.Or(s.checkTexts(texts...), s.checkTarget(step.Target), s.checkTarget(step.To), s.checkCondition(step.If), s.checkCondition(step.Assert))
}

func (s *checker) checkTarget(d *view.Description) error {
	if d == nil {
		return nil
	}
	if d.Role+d.Name+d.NameContains == "" || d.Nth < 0 || d.Nth > d.Of {
		return errors.New("a target needs a role or a name, and nth needs of")
	}
	if !view.IsRole(d.Role) {
		return fmt.Errorf("there is no role %q: see what `errand mcp` calls the element, such as button, link or textbox", d.Role)
	}
	for _, text := range Templates(new(*d)) {
		if err := s.checkTexts(*text); err != nil {
			return err
		}
	}
	return nil
}

func (s *checker) checkCondition(c *Condition) error {
	if c == nil {
		return nil
	}
	if *c == (Condition{}) {
		return errors.New("a condition needs something to check, such as text or url")
	}
	return cmp.Or(s.checkTexts(c.URL, c.Title, c.Text, c.NoText, c.Says, c.Confirms, *cmp.Or(c.Value, new(""))), s.knows(cmp.Or(c.Expr, "true")), s.checkTarget(c.Target), s.checkTarget(c.NoTarget))
}

// TargetArguments names the arguments of a tool that take a step's target and its to.
func TargetArguments(toolName string) (target, to string) {
	switch toolName {
	case "browser_drag":
		return "startTarget", "endTarget"
	case "browser_submit_form":
		return "button", ""
	}
	return "target", ""
}

// CheckTools checks each step's tool and its arguments. Those that depend on a value are checked
// when they have it.
func (w *Workflow) CheckTools(lookup func(name string) *tool.Tool) error {
	for s := range w.Steps.All() {
		if s.Tool == "" {
			continue
		}
		t := lookup(s.Tool)
		if t == nil || strings.HasPrefix(s.Tool, "workflow_") || strings.HasPrefix(s.Tool, "errand_") {
			return &Error{w.File, s.Line, fmt.Errorf("a workflow has no tool %q", s.Tool)}
		}
		if !t.Effect.Harmless() && !slices.Contains(w.Effects, t.Effect) {
			return &Error{w.File, s.Line, fmt.Errorf("%s needs %s among the workflow's effects", s.Tool, t.Effect)}
		}
		args, properties := map[string]any{}, t.Schema().Properties
		for name, value := range s.Args {
			if text, _ := value.(string); IsTemplate(text) && properties[name] != nil {
				value = append(properties[name].Enum, map[string]any{"integer": 1, "number": 1, "boolean": true, "array": []any{}, "object": Scope{}, "string": text}[properties[name].Type])[0]
			}
			args[name] = value
		}
		target, to := TargetArguments(s.Tool)
		if s.Target != nil {
			args[target] = "e1"
		}
		if s.To != nil {
			args[cmp.Or(to, "to")] = "e1"
		}
		if _, err := t.Check(json.RawMessage(Inline(args))); err != nil {
			return &Error{w.File, s.Line, err}
		}
	}
	return nil
}

// CheckCall checks a step against the workflow that it runs, whose effects the caller must declare too.
func (w *Workflow) CheckCall(s *Step, callee *Workflow) error {
	for _, effect := range callee.Effects {
		if !effect.Harmless() && !slices.Contains(w.Effects, effect) {
			return fmt.Errorf("%s may %s, which is not among this workflow's effects", callee.Name, effect)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(s.Args)) {
		if _, known := callee.Params[name]; !known {
			return fmt.Errorf("%s has no parameter %q", callee.Name, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(callee.Params)) {
		if callee.Params[name].Default == nil && s.Args[name] == nil {
			return fmt.Errorf("%s needs the parameter %s in args", callee.Name, name)
		}
	}
	return nil
}

// isAboutStep is true for a condition on what a step has done. It may be nil.
func (c *Condition) isAboutStep() bool { return c != nil && (c.Changed || c.Sent || c.File) }

// onlySignsIn is true for a group that can be done at any time, and more than once.
func (s *Step) onlySignsIn() bool {
	isOther := func(inner Step) bool { return inner.Tool == "" || inner.HasEffect() }
	return len(s.Steps) > 0 && s.Each == "" && s.If == nil && s.OnError == nil && !slices.ContainsFunc(s.Steps, isOther)
}
