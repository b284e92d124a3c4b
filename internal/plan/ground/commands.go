package ground

import (
	"context"
	"slices"

	"errand/internal/data/terms"
)

// AsCommands returns the button that the step's only value calls for, as "approved" does for Approve, or nil. The button
// may also name the record as its table does.
func (g *Grounder) AsCommands(t *Table, buttons []Field) []Entry {
	if len(g.Step.Set) != 1 {
		return nil
	}
	wanted := terms.Of(g.Step.Set[0].Text())
	buttons = slices.DeleteFunc(buttons, func(f Field) bool {
		return !wanted.Equals(terms.Of(f.Label).Without(terms.Of(g.Step.Item+" mark"))) &&
			!wanted.Equals(terms.Of(f.Label).Without(g.spare(t)))
	})
	if len(buttons) != 1 {
		return nil
	}
	return []Entry{{Field: buttons[0]}}
}

// SetsState is true for a step that only says that something has happened to its records.
func (g *Grounder) SetsState() bool { return len(g.Step.Set) == 1 && isState(g.Step.Set[0]) }

// PickCommand asks which button says that in other words. It returns nil if the model is not sure of any.
func (g *Grounder) PickCommand(ctx context.Context, buttons []Field) []Entry {
	if len(buttons) > maxOptions {
		return nil
	}
	i, err := g.pickOrNone(ctx, g.inContext("Which button does that?"), labelsOf(buttons), ToJudge)
	if err != nil || i < 0 {
		return nil
	}
	return []Entry{{Field: buttons[i]}}
}
