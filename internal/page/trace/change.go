package trace

import "errand/internal/page/view"

// Changes is what a call did to fields and rows, with what they were before. Its JSON is a stored format, and so is
// that of all the types in this file.
type Changes struct {
	// Uses are the controls that it used, in order.
	Uses []Use `json:"uses,omitempty"`
	// Rows are those that it used a control of, or that were selected meanwhile.
	Rows []RowChange `json:"rows,omitempty"`
	// News are the rows that a form has brought into a list.
	News *News `json:"news,omitempty"`
	// Landing is there when a form has led to a page that one of its values is the heading of.
	Landing *Landing `json:"landing,omitempty"`
	// Move is there when its last control names a folder.
	Move *Move `json:"move,omitempty"`
	// Posted is true when it led to a page that opening its address would not bring back.
	Posted bool `json:"posted,omitempty"`
	// Entry says what it has done towards giving a field its value. A workflow's own calls have none.
	Entry *Entry `json:"entry,omitempty"`
	// Undo is there in a call that takes back a change of an earlier run.
	Undo *Undo `json:"undo,omitempty"`
}

// UseKind is what was done with a control.
type UseKind string

// The kinds. Fill is also the click on a control that is on or off, and Enter that key in a field.
const (
	Fill  UseKind = "fill"
	Press UseKind = "press"
	Enter UseKind = "enter"
	Drop  UseKind = "drop"
)

// Use is one use of a control.
type Use struct {
	Kind    UseKind          `json:"kind"`
	Control view.Description `json:"control"`
	// Renamed is what the control was called afterwards, if that differs.
	Renamed string `json:"renamed,omitempty"`
	// Before and After are what a field held, as view.Element.Held gives it. Lost says why they are not kept.
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Lost   string `json:"lost,omitempty"`
	// Text is true for a field that is typed into, and Toggle for one that is on or off.
	Text   bool `json:"text,omitempty"`
	Toggle bool `json:"toggle,omitempty"`
	// Drawn is true for a dropdown list that is only a button, and has the chosen option as its label.
	Drawn bool `json:"drawn,omitempty"`
	// In is there for a control in a row.
	In *InRow `json:"in,omitempty"`

	// Alters is true when its label says that it changes something, Opens when it brought up fields or a dialog,
	// and Dismisses when it closes a banner.
	Alters    bool `json:"alters,omitempty"`
	Opens     bool `json:"opens,omitempty"`
	Dismisses bool `json:"dismisses,omitempty"`
	// InForm is true for a control in a form, or an option of a list.
	InForm bool `json:"in_form,omitempty"`
	// Form is what it may have submitted.
	Form *Form `json:"form,omitempty"`
}

// InRow says where in a row a control is.
type InRow struct {
	// Row is an index of the call's Rows.
	Row int `json:"row"`
	// Cell names the row's field that holds it.
	Cell string `json:"cell,omitempty"`
	// It is number Nth, from zero, of so many controls of the row with its role and name.
	Nth int `json:"nth,omitempty"`
	Of  int `json:"of,omitempty"`
	// Repeated is true when other rows have such a control too, so that the rows are records, and not a form's lines.
	Repeated bool `json:"repeated,omitempty"`
}

// Form is a form at the moment when it was submitted.
type Form struct {
	// Heading is what its part of the page is called, and Button the label of the button that submits it.
	Heading string  `json:"heading,omitempty"`
	Button  string  `json:"button,omitempty"`
	Fields  []Field `json:"fields"`
	// Closed is true when it was no longer shown afterwards.
	Closed bool `json:"closed,omitempty"`
}

// Field is one of a form's fields. Its value has been through Brief.
type Field struct {
	Name  string `json:"name"`
	Value string `json:"value,omitempty"`
	Text  bool   `json:"text,omitempty"`
	// Emptied is true when the form was still there afterwards, with nothing in this field.
	Emptied bool `json:"emptied,omitempty"`
}

// RowChange is a row before a call and after it.
type RowChange struct {
	List   *view.Shape `json:"list"`
	Before Row         `json:"before"`
	// After is the row as it was last seen.
	After Row `json:"after"`
	// Gone is true when its list was still shown without it, and Left when the list was not shown any more.
	Gone bool `json:"gone,omitempty"`
	Left bool `json:"left,omitempty"`
}

// News are the rows that a list has gained when a form was submitted.
type News struct {
	List *view.Shape `json:"list"`
	// Rows are not in the list as it was seen earlier. If it was not, they are those that show a value of the form.
	Rows   []Row `json:"rows"`
	Unseen bool  `json:"unseen,omitempty"`
	// Lost are the tags of the rows that it no longer shows, and has empty ones for rows without a tag.
	Lost []string `json:"lost,omitempty"`
	// LastTag is the highest that its rows had before.
	LastTag string `json:"last_tag,omitempty"`
	// Whole is true when the list has no other pages.
	Whole bool `json:"whole,omitempty"`
}

// Landing is the page of the record that a form has saved.
type Landing struct {
	// Name is the value in its heading.
	Name string `json:"name"`
	// Sums are those of its content, as SumsOf gives them.
	Sums []uint32 `json:"sums"`
	// Unlisted is true when a whole list that was seen earlier had links to such pages, and none to this one.
	Unlisted bool `json:"unlisted,omitempty"`
}

// Move names the folder that was open, which may not be known, and the one that was chosen.
type Move struct {
	From string `json:"from,omitempty"`
	To   string `json:"to"`
}

// Undo is how an attempt to take a change back has ended. With nothing set, it has changed nothing.
type Undo struct {
	Done bool `json:"done,omitempty"`
	// Partly is true, beside Done, when some of its fields were left alone.
	Partly  bool `json:"partly,omitempty"`
	InDoubt bool `json:"in_doubt,omitempty"`
}
