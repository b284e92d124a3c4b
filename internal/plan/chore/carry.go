package chore

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/model"
)

// withFound fills in the values that an earlier step was to find.
func (d *doer) withFound(ctx context.Context, step intent.Step) (intent.Step, error) {
	if !step.Seeks() {
		return step, nil
	}
	d.outcome.Repeatable, d.outcome.Proved = false, false
	if len(d.found) != 1 {
		return step, fmt.Errorf("%w where to find the %s's details", ground.ErrUnsure, step.Item)
	}
	step.Set = slices.Clone(step.Set)
	for i, value := range step.Set {
		if value.Text() != intent.Sought {
			continue
		}
		text, err := d.pickOut(ctx, value.Field(), d.found[0])
		if err != nil {
			return step, err
		}
		step.Set[i] = intent.Value{value.Field(), text}
	}
	return step, nil
}

var phoneNumber = regexp.MustCompile(`(\+|\b0|\b1[3-9])[\d ()-]{7,}\d`)

// pickOut goes by a value's build where that tells it, and otherwise has the model copy it.
func (d *doer) pickOut(ctx context.Context, field, text string) (string, error) {
	var found []string
	switch concepts := sense.Concepts(field); {
	case slices.Contains(concepts, "email"):
		found = guard.Addresses(text)
	case slices.Contains(concepts, "phone"):
		found = phoneNumber.FindAllString(stamp.ReplaceAllString(text, ""), -1)
	default:
		prompt := sense.Closest(text, field, passageSize) + "\n\nCopy the " + field + " from that text, and write nothing else."
		answer, err := d.adviser.Say(ctx, prompt, model.Request{MaxTokens: answerTokens / 4})
		if delete(d.adviser.Known, prompt); err != nil {
			return "", err
		}
		if copied := strings.Trim(answer.Text, ` ".`); answer.Sure >= ground.ToWrite && sense.Holds(text, copied) {
			found = []string{copied}
		}
	}
	switch found = slices.Compact(slices.Sorted(slices.Values(found))); len(found) {
	case 0:
		return "", fmt.Errorf("the %s was not found", field)
	case 1:
		return found[0], nil
	}
	i, err := oracle{d}.Pick(ctx, ground.Question{Text: "Which is the " + field + "?", Options: found, Least: ground.OnlyPerson})
	return found[i], err
}
