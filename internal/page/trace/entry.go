package trace

import "errand/internal/page/view"

// Entry is a call's part in giving a field a value by clicks and keys. Its JSON is a stored format.
type Entry struct {
	// Serial numbers the call. Since is the number of the call that first turned to the field, which may be this one.
	Serial int       `json:"serial"`
	Since  int       `json:"since,omitempty"`
	Kind   EntryKind `json:"kind,omitempty"`
	// Field is as it was before that first call. It is nil for a calendar that no call has opened.
	Field *view.Observation `json:"field,omitempty"`
	// Before is what the field held then, and After what it holds now, with an item for each choice.
	Before []string `json:"before,omitempty"`
	After  []string `json:"after,omitempty"`
	// Names are what the option that was taken is called, the shortest first. For a day it is the date, as 2030-12-31.
	Names []string `json:"names,omitempty"`
	// Multiple is true for a list that takes several options.
	Multiple bool `json:"multiple,omitempty"`
	// Direct is true if a click on the field is known to bring up its calendar.
	Direct bool `json:"direct,omitempty"`
}

// EntryKind is what a call has done for a field. A call that may only have opened something has none.
type EntryKind string

// The kinds.
const (
	// Ticked is for a control that is on or off, and Dialled for a slider or a stepper.
	Ticked  EntryKind = "ticked"
	Dialled EntryKind = "dialled"
	// Chose is for an option of a list, and Removed for the cross of a chip.
	Chose   EntryKind = "chose"
	Removed EntryKind = "removed"
	// PickedDay is a click on a day, and Turned one that has made a calendar show another month.
	PickedDay EntryKind = "day"
	Turned    EntryKind = "turned"
	// Adjusted is any other change to a date that was picked, such as its time.
	Adjusted EntryKind = "adjusted"
	// Closed means that the list or the calendar was put away.
	Closed EntryKind = "closed"
)
