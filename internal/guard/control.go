package guard

import (
	"slices"
	"strings"

	"errand/internal/page/view"
)

// Control is all that the effect of a click is judged by. It is plain data, so that controls of real
// applications can be recorded and judged again without them.
type Control struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Hints are its tooltip, its label and its icon's name, and Marks the names that its author's code has for it.
	Hints string `json:"hints,omitempty"`
	Marks string `json:"marks,omitempty"`
	// Link is the last part of the path that it leads to, with the query.
	Link string `json:"link,omitempty"`
	// Icon is true when it shows no text.
	Icon bool `json:"icon,omitempty"`
	// InMenu is true in a menu that has popped up.
	InMenu bool `json:"inMenu,omitempty"`
	// Dialog is the text of the dialog that it is in, and Near that of the box around it.
	Dialog string `json:"dialog,omitempty"`
	Near   string `json:"near,omitempty"`
	// Submits is true for the submit button of a form, and Posts if that form's method is POST.
	Submits bool    `json:"submits,omitempty"`
	Posts   bool    `json:"posts,omitempty"`
	Fields  []Field `json:"fields,omitempty"`
	// Editing is true when the page has fields other than for searching.
	Editing bool `json:"editing,omitempty"`
}

// Field is one of a form's, by its kind and its label.
type Field struct {
	Kind  FieldKind `json:"kind"`
	Label string    `json:"label,omitempty"`
	// Filled is true for a password that has been entered.
	Filled bool `json:"filled,omitempty"`
}

// FieldKind is what a field takes.
type FieldKind string

// The kinds.
const (
	Line     FieldKind = "line"
	Lines    FieldKind = "lines"
	Digit    FieldKind = "digit"
	Search   FieldKind = "search"
	Password FieldKind = "password"
	Choice   FieldKind = "choice"
)

// FieldOf describes a field.
func FieldOf(e *view.Element) Field {
	f := Field{Kind: Line, Label: strings.TrimSpace(e.Name() + " " + e.Attr("autocomplete"))}
	switch {
	case e.IsPassword(), strings.HasSuffix(f.Label, " new-password") && password.in(read(e.Name())):
		f.Kind, f.Filled = Password, e.Value() != ""
	case !e.IsEditable():
		f.Kind = Choice
	case e.Role == "searchbox", searching.in(read(f.Label)) && e.Role == "combobox", !e.IsMultiline() && (searching.in(read(f.Label)) || isSentAsSearch(e)):
		f.Kind = Search
	case e.Attr("maxlength") == "1":
		f.Kind = Digit
	case e.IsMultiline():
		f.Kind = Lines
	}
	return f
}

// isSentAsSearch is true if the name under which a field is sent speaks of a search. q may as well stand for a quantity or
// a question, so it counts neither for a field of another type, nor against a label in a form that posts.
func isSentAsSearch(e *view.Element) bool {
	if e.Attr("name") != "q" {
		return searching.in(read(e.Attr("name")))
	}
	takesWords := e.Attr("type") == "" || strings.EqualFold(e.Attr("type"), "text")
	return takesWords && (!e.FormPosts() || e.Name() == "" || e.Name() == "q")
}

// maxFields bounds the fields that a form is judged by, beyond those for passwords and cards.
const maxFields = 12

// ControlOf describes an element in its setting.
func ControlOf(s view.Setting) Control {
	e := s.Control
	c := Control{
		Role: e.Role, Name: e.Name(), Hints: strings.TrimSpace(s.Hints), Icon: !s.ShowsText, InMenu: s.InMenu(), Dialog: s.Dialog, Submits: s.Submits, Posts: s.Posts,
		Marks: view.Inline(strings.Join([]string{e.Attr("id"), e.Attr("name"), e.Attr("class"), e.Attr("data-method"), e.Attr("data-action")}, " "), 160),
		Link:  linkEnd(e.Attr("href")),
	}
	if e.IsEditable() || e.IsSelect() {
		c.Role = "field"
	}
	if name := read(c.Name); s.Submits || affirmative.begins(name) {
		c.Near = s.Near()
	} else if saving.in(name) {
		c.Editing = slices.ContainsFunc(s.Page.Fields(), func(e *view.Element) bool { return e.IsShown() && FieldOf(e).Kind != Search })
	}
	for _, field := range s.Fields {
		if f := FieldOf(field); len(c.Fields) < maxFields || f.Kind == Password || f.Kind == Line && cardNumber.in(read(f.Label)) {
			c.Fields = append(c.Fields, f)
		}
	}
	return c
}

func linkEnd(href string) string {
	path, query, _ := strings.Cut(href, "?")
	if _, rest, absolute := strings.Cut(path, "//"); absolute {
		_, path, _ = strings.Cut(rest, "/")
	}
	steps := strings.Split(strings.Trim(path, "/"), "/")
	return view.Inline(strings.TrimSuffix(strings.Join(steps[max(0, len(steps)-2):], "/")+"?"+query, "?"), 200)
}
