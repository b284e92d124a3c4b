// Package recall decides whether a request is the one that a workflow is for, and with which values. A request that is
// word for word the taught one needs no model. Any other must have the same plan.
package recall

import (
	"cmp"
	"embed"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/words"
	"errand/internal/workflow"
)

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

// pattern is a workflow's request, with a slot between each two of its fixed parts.
type pattern struct {
	*workflow.Workflow
	fixed, slots []string
}

func patternOf(w *workflow.Workflow) (p pattern, usable bool) {
	p.Workflow = w
	p.fixed, p.slots = workflow.Split(w.Request)
	isUnknown := func(name string) bool {
		_, known := w.Params[name]
		return !known
	}
	return p, len(sense.Words(p.fixedText())) > 0 && !slices.ContainsFunc(p.slots, isUnknown)
}

func (p pattern) fixedText() string { return strings.Join(p.fixed, "\n") }

func (p pattern) example(name string) string {
	return cmp.Or(workflow.Text(p.Params[name].Default), workflow.Text(p.Params[name].Example))
}

// filled is the request with a text in each slot.
func (p pattern) filled(value func(name string) string) string {
	text := p.fixed[0]
	for i, name := range p.slots {
		text += value(name) + p.fixed[i+1]
	}
	return text
}

// bound adds the values that the request has in its fixed parts, and checks all against their types.
func (p pattern) bound(params map[string]any) (map[string]any, bool) {
	for _, name := range p.Missing(params) {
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
	return !slices.ContainsFunc(items, func(item any) bool { return !sense.Holds(p.fixedText(), workflow.Text(item)) })
}
