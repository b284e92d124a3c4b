package record

import (
	"cmp"
	"context"
	"slices"

	"errand/internal/guard/secret"
	"errand/internal/page/trace"
	"errand/internal/skills/session"
	"errand/tool"
)

// addOutcome gives an action its writes, its effects, and what it has changed in fields and rows.
func (r *recording) addOutcome(ctx context.Context, d *Action) {
	d.input.Effect = d.Effect
	d.input.When = cmp.Or(d.ended, d.when) // a button acts when it is let go, however long it was held
	if d.input.Kind == session.Typing && (d.Trace.Targets[0].Password || secret.References.MatchString(d.input.Value)) {
		r.holdsSecret = true
	}
	entries := r.Judge.Entries()
	told := r.Witness(ctx, d.input)
	d.Effect, d.Trace.Writes, d.Trace.Changes = told.Effect, told.Writes, told.Changes
	for i, use := range told.Changes.Uses {
		if d.seenLate && use.Kind == trace.Fill && use.Lost == "" { // it may show the first keys
			told.Changes.Uses[i].Before, told.Changes.Uses[i].Lost = "", "the field was not seen before the typing began"
		}
	}
	for _, write := range d.Trace.Writes {
		if !write.Effect.Harmless() && !slices.Contains(d.Trace.Effects, write.Effect) {
			d.Trace.Effects = append(d.Trace.Effects, write.Effect)
		}
	}
	if r.holdsSecret {
		entered := []string{d.input.Value}
		for _, entry := range entries {
			entered = append(entered, entry.Text)
		}
		keepOnlyEntered(&d.Trace, entered)
	}
	r.holdsSecret = r.holdsSecret && !told.SignedIn
}

// keepOnlyEntered drops what may be a secret that the recording has not read, and so cannot mask: every value that was
// not seen to be entered, and the words of the site's answer.
func keepOnlyEntered(t *trace.Trace, entered []string) {
	for i := range t.Writes {
		write := &t.Writes[i]
		write.Values = slices.DeleteFunc(write.Values, func(value tool.Detail) bool { return !slices.Contains(entered, value.Text) })
		write.Proof = "the site's answer is not kept, since it may hold a secret"
	}
	for _, use := range t.Changes.Uses {
		if use.Form != nil {
			use.Form.Fields = slices.DeleteFunc(use.Form.Fields, func(field trace.Field) bool {
				return field.Text && field.Value != "" && !slices.Contains(entered, field.Value)
			})
		}
	}
}
