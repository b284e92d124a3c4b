package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/skills/session"
)

// The most of a text, in bytes, that a model is given for one question, and that is quoted for want of a model.
const (
	readSize  = 4000
	quoteSize = 600
)

// judge does a step that takes a model. Nothing of it is kept from one run to the next.
func (r *Runner) judge(ctx context.Context, a *attempt) (any, error) {
	step, text := a.filled, a.filled.From
	labelled := func(string) string { return "" }
	if a.step.From == "" {
		page, err := r.Kit.See(ctx, true)
		if err != nil {
			return nil, err
		}
		text, labelled = strings.Join(page.Lines(), "\n"), page.Labelled
	}
	switch {
	case step.Classify != "":
		choices := step.Choices
		if choices == nil {
			choices = []string{"yes", "no"}
		}
		return r.Kit.Choose(ctx, step.Classify, sense.Closest(text, step.Classify, readSize), choices)
	case step.Extract != nil:
		return r.extract(ctx, a, text, labelled)
	}
	if r.outcome.Judged = true; !step.Quote {
		return r.Kit.Condense(ctx, step.Write, text)
	}
	written, err := r.Kit.Condense(ctx, step.Write, sense.Closest(text, step.Write, readSize))
	if errors.Is(err, session.ErrNoModel) {
		return "There is no model to put it in words. The page says:\n" + sense.Closest(text, step.Write, quoteSize), nil
	}
	return written, err
}

// extract asks a model only for what does not stand under its label.
func (r *Runner) extract(ctx context.Context, a *attempt, text string, labelled func(string) string) (any, error) {
	values, wanted := map[string]any{}, map[string]string{}
	for name, template := range a.step.Extract {
		label, err := a.frame.scope.Text(template)
		if err != nil {
			return nil, err
		}
		if values[name] = labelled(label); values[name] == "" {
			wanted[name] = label
		}
	}
	if len(wanted) == 0 {
		return values, nil
	}
	found, err := r.Kit.PickOut(ctx, sense.Closest(text, strings.Join(slices.Collect(maps.Values(wanted)), " "), readSize), wanted)
	for _, name := range slices.Sorted(maps.Keys(wanted)) {
		if values[name] = found[name]; found[name] == "" {
			return nil, errors.Join(fmt.Errorf("nothing was found for %q", wanted[name]), err)
		}
	}
	return values, nil
}
