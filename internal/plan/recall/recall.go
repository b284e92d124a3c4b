// Package recall decides whether a request is the one that a workflow is for, and with which values.
// Code decides that. A model is asked at most where the values stand.
package recall

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/workflow"
)

// Picker has a model copy values, each with its description, out of a request.
type Picker func(request string, wanted map[string]string) (map[string]string, error)

// pattern is a workflow's request, with a slot between each two of its fixed parts.
type pattern struct {
	*workflow.Workflow
	fixed, slots []string
}

func patternOf(w *workflow.Workflow) (p pattern, usable bool) {
	p.Workflow = w
	p.fixed, p.slots = workflow.Split(w.Request)
	return p, len(sense.Words(strings.Join(p.fixed, " "))) > 0 && !slices.ContainsFunc(p.slots, func(name string) bool { _, known := w.Params[name]; return !known })
}

func (p pattern) example(name string) string {
	return cmp.Or(workflow.Text(p.Params[name].Default), workflow.Text(p.Params[name].Example))
}

func (p pattern) filled(value func(name string) string) string {
	text := p.fixed[0]
	for i, name := range p.slots {
		text += value(name) + p.fixed[i+1]
	}
	return text
}

// ByCode returns the parameters for a request that is the workflow's own, but for its values,
// courtesies and other names for things.
func ByCode(w *workflow.Workflow, request string) (params map[string]any, fits bool) {
	p, usable := patternOf(w)
	if !usable {
		return nil, false
	}
	if values := p.findValues(request); values != nil {
		if params, fits = p.accept(request, values, true); fits {
			return params, true
		}
	}
	values, taught := map[string]string{}, p.filled(p.example)
	for _, name := range p.slots {
		if values[name] = p.example(name); values[name] == "" || !strings.Contains(request, values[name]) {
			return nil, false
		}
	}
	if !sense.SameRequest(taught, request) || !sense.SameOrder(taught, request) || !slices.Equal(sense.Values(taught), sense.Values(request)) {
		return nil, false
	}
	return p.accept(request, values, true)
}

const (
	opening = `(?is)^\s*(?:(?:please|kindly|(?:could|can|would) you)[\s,]+|请|帮我)*`
	closing = `(?:,?\s+(?:please|thanks))?[\s.!?。！？]*$`
)

var spaces = regexp.MustCompile(`\s+`)

// findValues finds the values where the fixed parts stand as they are.
func (p pattern) findValues(request string) map[string]string {
	parts := slices.Clone(p.fixed)
	parts[0] = regexp.MustCompile(opening).ReplaceAllString(parts[0], "")
	parts[len(parts)-1] = strings.TrimRight(parts[len(parts)-1], " .!?。！？")
	for i, part := range parts {
		parts[i] = spaces.ReplaceAllLiteralString(regexp.QuoteMeta(part), `\s+`)
	}
	var readings [][]string
	for _, slot := range []string{`(.+?)`, `(.*[^\s.!?。！？])`} { // two ways to part it are no way
		expression, err := regexp.Compile(opening + strings.Join(parts[:max(1, len(parts)-1)], slot) + lastSlot(parts) + closing)
		if err != nil {
			return nil
		}
		readings = append(readings, expression.FindStringSubmatch(request))
	}
	if readings[0] == nil || readings[1] != nil && !slices.Equal(readings[0], readings[1]) {
		return nil
	}
	values := map[string]string{}
	for i, name := range p.slots {
		if earlier, twice := values[name]; twice && earlier != readings[0][i+1] {
			return nil
		}
		values[name] = readings[0][i+1]
	}
	return values
}

// lastSlot is the final slot with what follows it. It is never greedy, so that it leaves the closing words alone.
func lastSlot(parts []string) string {
	if len(parts) == 1 {
		return ""
	}
	return `(.+?)` + parts[len(parts)-1]
}

var listJoint = regexp.MustCompile(`\s*(?:,? and |,|，|、|和|及)\s*`)

// accept refuses a value that may hold a further instruction. With strict, no model has vouched for where it ends.
func (p pattern) accept(request string, values map[string]string, strict bool) (map[string]any, bool) {
	params := map[string]any{}
	for name, value := range values {
		kind, example, items := p.Params[name].Type, p.example(name), []string{value}
		if kind == "list" {
			items, example = listJoint.Split(value, -1), slices.MaxFunc(listJoint.Split(example, -1), func(a, b string) int { return len(a) - len(b) })
		}
		var kept []any
		for _, item := range items {
			if inner := sense.Quoted(item); len(inner) == 1 && strings.TrimSpace(sense.Unquoted(item)) == "" {
				item = inner[0]
			}
			// Binding checks the other types, and the choices.
			free := p.Params[name].TakesAnyText() && !slices.Contains(p.Params[name].Choices, item)
			if free && item != example && !slices.Contains(sense.Quoted(request), item) &&
				(!sense.AddsNothing(item, example) || strings.ContainsAny(item, `"“”「」`) || strict && !sense.LooksAlike(item, example)) {
				return nil, false
			}
			kept = append(kept, item)
		}
		if params[name] = kept[0]; kind == "list" {
			params[name] = kept
		}
	}
	for _, name := range p.Missing(params) { // the request is the taught one in those words, so it asks for the taught value
		if example := p.Params[name].Example; example != nil && p.isFixed(name) {
			params[name] = example
		}
	}
	_, err := p.Bind(params)
	return params, err == nil
}

// isFixed is true when the taught value of a parameter stands in the request's fixed parts.
func (p pattern) isFixed(name string) bool {
	items, isList := p.Params[name].Example.([]any)
	if !isList {
		items = []any{p.Params[name].Example}
	}
	words := strings.Join(p.fixed, "\n")
	return !slices.ContainsFunc(items, func(item any) bool { return !sense.Holds(words, workflow.Text(item)) })
}

// MayFit is true when it is worth asking a model for the values.
func MayFit(w *workflow.Workflow, request string) bool {
	p, usable := patternOf(w)
	return usable && len(p.slots) > 0 && sense.Covers(request, strings.Join(p.fixed, " ")) && sense.SetsNoCondition(sense.Unquoted(request), p.filled(p.example))
}

// ByModel takes the model's values only if, with them, the workflow's request says all that this one does and no more.
func ByModel(w *workflow.Workflow, request string, pick Picker) (params map[string]any, fits bool) {
	p, _ := patternOf(w)
	wanted := map[string]string{}
	for _, name := range p.slots {
		wanted[name] = "what stands in the place of " + workflow.Inline(p.example(name)) + " in " + workflow.Inline(p.filled(p.example))
	}
	values, err := pick(request, wanted)
	rest := request
	for _, name := range p.slots {
		at := sense.Index(request, values[name])
		if err != nil || at == nil {
			return nil, false
		}
		values[name] = request[at[0]:at[1]] // as the person spelled it
		rest = strings.Replace(rest, values[name], " ", 1)
	}
	if !sense.SameRequest(p.filled(func(name string) string { return values[name] }), request) || !sense.SameOrder(strings.Join(p.fixed, " "), rest) {
		return nil, false
	}
	return p.accept(request, values, false)
}
