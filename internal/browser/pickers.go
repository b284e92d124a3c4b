package browser

import (
	"context"
	"errors"
	"time"

	"errand/internal/page/view"
)

// Choices are those of a dropdown or a picker for dates, which the browser draws outside the page, where no picture shows them.
type Choices struct {
	Type    string   `json:"type" jsonschema:"select, or the type of an input such as date"`
	Label   string   `json:"label,omitempty"`
	Value   string   `json:"value,omitempty"`
	Options []Choice `json:"options,omitempty"`
}

// Choice is an option of a dropdown.
type Choice struct {
	Label    string `json:"label"`
	Group    string `json:"group,omitempty"`
	Chosen   bool   `json:"chosen,omitempty"`
	Disabled bool   `json:"disabled,omitempty"`
}

// picker is a control with its choices.
type picker struct {
	Choices
	tab *Tab
	at  view.Address
}

// pickerAt is nil if there is none under a gesture, or if that cannot be told.
func (t *Tab) pickerAt(ctx context.Context, in Input) *picker {
	at, err := t.addressAt(ctx, in)
	if err != nil {
		return nil
	}
	t.reading.Lock()
	defer t.reading.Unlock()
	found := &picker{tab: t, at: at}
	if t.callAt(ctx, at, formScript, "choices", &found.Choices) != nil || found.Type == "" {
		return nil
	}
	return found
}

// choose gives the picker its value. A recording hears of it from here, since the page's events are a script's.
func (r *Remote) choose(ctx context.Context, in Input) error {
	p := r.picker
	if p == nil {
		return errors.New("no dropdown is open")
	}
	t := p.tab
	gesture := Gesture{Kind: "type", Text: in.Text, Tab: t, When: time.Now(), On: p.at}
	if p.Type == "select" {
		if len(in.Places) != 1 || in.Places[0] < 0 || in.Places[0] >= len(p.Options) {
			return errors.New("the dropdown has no such option")
		}
		gesture.Kind, gesture.Text, gesture.Values = "select", "", []string{p.Options[in.Places[0]].Label}
	}
	t.reading.Lock()
	defer t.reading.Unlock()
	var refusal string
	if err := t.callAt(ctx, p.at, formScript, "refusalOf", &refusal, in.Places, gesture.Values, in.Text); err != nil {
		return err
	}
	if refusal != "" {
		return errors.New("the field " + refusal)
	}
	t.context.hear(gesture)
	r.picker = nil
	return t.whileUnblocked(ctx, func(ctx context.Context) error {
		return t.callAt(ctx, p.at, formScript, "choose", nil, in.Places, in.Text)
	})
}
