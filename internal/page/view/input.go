package view

import "slices"

// maxKeptOptions is the longest list whose options are recorded.
const maxKeptOptions = 30

// InputKind is the kind of value that a field takes. Its values are stored.
type InputKind string

// The kinds. A field for one line of any text has none.
const (
	NumberInput InputKind = "number"
	// DateInput takes a date however it is spelled, since it is not typed in as text.
	DateInput   InputKind = "date"
	LinesInput  InputKind = "lines"
	ChoiceInput InputKind = "choice"
)

// Input is what a form says of one of its fields. Its JSON is a stored format.
type Input struct {
	Kind InputKind `json:"kind,omitempty"`
	// Key is the name under which the form sends it.
	Key string `json:"key,omitempty"`
	// Options are those of a short list.
	Options []string `json:"options,omitempty"`
}

func (e *Element) input() Input {
	if !e.IsField() {
		return Input{}
	}
	input := Input{Key: e.Attr("name")}
	switch kind := e.Attr("type"); {
	case kind == "number", kind == "range", e.Role == "spinbutton", e.Role == "slider":
		input.Kind = NumberInput
	case kind == "date", kind == "datetime-local", e.IsEditable() && e.IsReadOnly() && !e.IsDropdown() && !e.IsMultiline():
		input.Kind = DateInput
	case e.IsMultiline():
		input.Kind = LinesInput
	case e.IsSelect():
		input.Kind = ChoiceInput
		if options := e.Options(); len(options) <= maxKeptOptions {
			input.Options = slices.DeleteFunc(options, func(label string) bool { return label == "" })
		}
	}
	return input
}
