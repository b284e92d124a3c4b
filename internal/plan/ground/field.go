package ground

import (
	"strconv"
	"strings"
)

// Kind is what a field takes. Its values are stored.
type Kind string

// The kinds. Labels is a field that adds what is entered to those beside it, and Command a button that needs no saving.
const (
	Line    Kind = "line"
	Lines   Kind = "lines"
	Number  Kind = "number"
	Date    Kind = "date"
	Choice  Kind = "choice"
	Toggle  Kind = "toggle"
	Labels  Kind = "labels"
	Command Kind = "command"
)

// Field is a part of a record's form. Its JSON is a stored format.
type Field struct {
	Label string `json:"label"`
	Kind  Kind   `json:"kind"`
	// Options are the values that it is known to take.
	Options []string `json:"options,omitempty"`
	Holds   string   `json:"-"`
	// Column is the one that shows it in its list, and Known are that column's values. Both may be empty.
	Column string   `json:"-"`
	Known  []string `json:"-"`
}

// Entry is a value for a field.
type Entry struct {
	Field Field
	Text  string
	// Replaces, if not empty, is the part of the field's text that it takes the place of.
	Replaces string
}

func (e Entry) String() string {
	switch {
	case e.Field.Kind == Command:
		return "press “" + e.Field.Label + "”"
	case e.Replaces != "":
		return "“" + e.Text + "” for “" + e.Replaces + "”"
	}
	return e.Field.Label + " “" + e.Text + "”"
}

// isYesOrNo is true for a switch, and for a list that offers nothing else.
func (f Field) isYesOrNo() bool {
	return f.Kind == Toggle || len(f.Options) == 2 && Truth(f.Options[0]) != "" && Truth(f.Options[1]) != ""
}

// switched is the entry that turns such a field on or off.
func (f Field) switched(on bool) Entry {
	for _, option := range f.Options {
		if isYes(option) == on {
			return Entry{Field: f, Text: option}
		}
	}
	return Entry{Field: f, Text: strconv.FormatBool(on)}
}

// isShort is true for a field for a few words. A large one is too, if a list has a column for it.
func (f Field) isShort() bool {
	return (f.Kind == Line || f.Kind == Lines && f.Column != "") && !strings.EqualFold(f.Label, "id")
}
