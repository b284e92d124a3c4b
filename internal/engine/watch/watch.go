// Package watch tells what has changed on a page since it was last seen, and what is only noise.
package watch

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"errand/internal/data/extract"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// The kinds of thing that are watched.
const (
	Text       = "text"
	Table      = "table"
	Screenshot = "screenshot"
)

// Spec says what to watch. Its JSON is a stored format.
type Spec struct {
	URL    string   `json:"url"`
	Kind   string   `json:"kind,omitempty" jsonschema:"text (the default), table or screenshot"`
	Target string   `json:"target,omitempty" jsonschema:"CSS selector of the part to watch"`
	List   string   `json:"list,omitempty" jsonschema:"Name or number of the table or list, if the page has several"`
	When   string   `json:"when,omitempty" jsonschema:"A rule over value, previous, text, added, removed and count; a change is told only if it holds"`
	Ignore []string `json:"ignore,omitempty" jsonschema:"Regular expressions for text whose changes do not count"`
	Key    []string `json:"key,omitempty" jsonschema:"Columns that tell a table's rows apart"`
}

// Sight is one look at the page. Of Lines, Table and Picture, only that of the watch's kind is set.
type Sight struct {
	At   time.Time
	Page *Page
	// Unread says why what is watched could not be read on the page, as when the target is missing.
	Unread error

	Lines []view.Passage
	// Cut is true if the page goes on after the lines.
	Cut bool
	// Paged is true if its main list goes on at a click, which a look at the text does not make.
	Paged bool
	// PlainLines is the text as version 0.1.0 read it, to compare with what that has kept.
	PlainLines []view.Passage

	// Table is nil if the page has none, and NoTable then says so. ListName and Shown are as for session.Reply.
	Table    *extract.Table
	NoTable  error
	ListName string
	Shown    map[[2]int]view.Shown
	// Rivals names the page's lists if the watch has not said which it means, and there is no good ground to choose.
	Rivals []string

	Picture []byte
}

// File is evidence of a change.
type File struct {
	Name string
	Data []byte
}

// Finding is the result of a check.
type Finding struct {
	// News is true when the person is to be told.
	News  bool
	Text  string
	Files []File
	// Seen is for the next check. It is a stored format.
	Seen string
}

// Validate refuses what would fail at every check.
func (s Spec) Validate() error {
	kind := cmp.Or(s.Kind, Text)
	if kind != Text && kind != Table && kind != Screenshot {
		return fmt.Errorf("a watch is on text, a table or a screenshot, not %q", s.Kind)
	}
	if site.Of(s.URL) == "" {
		return fmt.Errorf("%q is not a web address", s.URL)
	}
	if (s.Key != nil || s.List != "") && kind != Table {
		return errors.New("a key or a list is for a table")
	}
	if s.List != "" && s.Target != "" {
		return errors.New("give a target or a list, not both")
	}
	if kind == Screenshot && (s.When != "" || s.Ignore != nil) {
		return errors.New("a screenshot has no text for a rule or a pattern: watch a part of the page, or its text")
	}
	_, err := s.newReader()
	_, wrong := s.holds(Sight{Lines: []view.Passage{{Text: "1"}}}, "1", change{})
	return cmp.Or(err, wrong)
}
