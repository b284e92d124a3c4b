package recall

import (
	"fmt"
	"reflect"
	"slices"

	"errand/internal/data/sense"
	"errand/internal/plan/intent"
	"errand/internal/workflow"
)

// Meaning is what a model has made of a request.
type Meaning struct {
	Label intent.Label
	Plan  intent.Plan
}

// Reader has a model label and plan a request.
type Reader func(request string) (Meaning, error)

// ByPlan returns the parameters for a request in other words than the workflow's own. Their labels and plans must agree but
// for the values, and so must the words that the plans leave unexplained. It reads a request only while a fit is possible.
func ByPlan(w *workflow.Workflow, request string, read Reader) (params map[string]any, fits bool) {
	p, usable := patternOf(w)
	if !usable || !p.mayFit(request) {
		return nil, false
	}
	asked, err := read(request)
	if err != nil || asked.Plan.IsOther() || !p.mayAgree(request, asked.Plan) {
		return nil, false
	}
	taught, err := read(p.filled(p.example))
	if err != nil || !reflect.DeepEqual(taught.Label, asked.Label) {
		return nil, false
	}
	values, agree := p.valuesBy(taught.Plan, asked.Plan, request)
	if !agree || !p.hasSameWords(request, values, asked.Plan) {
		return nil, false
	}
	params = map[string]any{}
	for name, value := range values {
		if !p.isBounded(name, value, request) && !isName(value, p.example(name)) {
			return nil, false
		}
		params[name] = value
	}
	return p.bound(params)
}

// valuesBy takes each value from the place where the taught plan has its example, and reports whether all else is the same.
func (p pattern) valuesBy(taught, asked intent.Plan, request string) (values map[string]string, agree bool) {
	before, now := leavesOf(reflect.ValueOf(taught), ""), leavesOf(reflect.ValueOf(asked), "")
	if !slices.EqualFunc(before, now, func(a, b leaf) bool { return a.path == b.path }) {
		return nil, false
	}
	examples, values := map[string]string{}, map[string]string{}
	for _, name := range p.slots {
		value := p.example(name) // if the plan has no place for it, it cannot change
		if i := slices.IndexFunc(before, func(l leaf) bool { return sense.Fold(l.text) == sense.Fold(value) }); i >= 0 {
			value = now[i].text
		}
		at := sense.Index(request, value)
		if at == nil {
			return nil, false
		}
		examples[name], values[name] = p.example(name), request[at[0]:at[1]] // as the person spelled it
	}
	return values, slices.EqualFunc(before, now, func(a, b leaf) bool {
		return sense.Fold(withSlots(a.text, examples)) == sense.Fold(withSlots(b.text, values))
	})
}

// leaf is a text or a figure in a plan, with the way to it.
type leaf struct{ path, text string }

// leavesOf goes by reflection, so that a field which a step gains is compared too.
func leavesOf(v reflect.Value, path string) (leaves []leaf) {
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			leaves = append(leaves, leavesOf(v.Field(i), path+"."+v.Type().Field(i).Name)...)
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			leaves = append(leaves, leavesOf(v.Index(i), fmt.Sprint(path, ".", i))...)
		}
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			leaves = leavesOf(v.Elem(), path)
		}
	default:
		leaves = []leaf{{path, fmt.Sprint(v)}}
	}
	return leaves
}
