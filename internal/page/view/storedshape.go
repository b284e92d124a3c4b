package view

import "encoding/json"

// storedShape is a Shape as a checkpoint keeps it, so its JSON is a stored format.
type storedShape struct {
	IsTable     bool       `json:"table,omitempty"`
	IsGrid      bool       `json:"grid,omitempty"`
	Path        string     `json:"path"`
	Rank        int        `json:"rank,omitempty"`
	RowTag      string     `json:"row_tag"`
	Headers     []string   `json:"headers"`
	Names       []string   `json:"names"`
	TellsUnread bool       `json:"tells_unread,omitempty"`
	Cards       storedSlot `json:"cards"`

	IsDrawn       bool     `json:"drawn,omitempty"`
	SectionKind   string   `json:"section_kind,omitempty"`
	SectionMark   string   `json:"section_mark,omitempty"`
	HeadingMarks  []string `json:"heading_marks,omitempty"`
	SecondRowMark string   `json:"second_row_mark,omitempty"`
}

type storedSlot struct {
	Tag      string       `json:"tag,omitempty"`
	Class    string       `json:"class,omitempty"`
	Label    string       `json:"label,omitempty"`
	Column   string       `json:"column,omitempty"`
	Used     bool         `json:"used,omitempty"`
	Children []storedSlot `json:"children,omitempty"`
	// Usual has the commonest value of each trait that says nothing of the page's text.
	Usual []string `json:"usual,omitempty"`
}

// MarshalJSON lets a later run find the same list again, even when only one of its rows is left.
func (s *Shape) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedShape{
		IsTable: s.IsTable, IsGrid: s.isGrid, Path: s.path, Rank: s.rank, RowTag: s.rowTag,
		Headers: s.headers, Names: s.names, TellsUnread: s.tellsUnread, Cards: s.cards.stored(),
		IsDrawn: s.isDrawn, SectionKind: s.sectionKind, SectionMark: s.sectionMark,
		HeadingMarks: s.headingMarks, SecondRowMark: s.secondRowMark,
	})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Shape) UnmarshalJSON(data []byte) error {
	var stored storedShape
	err := json.Unmarshal(data, &stored)
	*s = Shape{
		IsTable: stored.IsTable, isGrid: stored.IsGrid, path: stored.Path, rank: stored.Rank, rowTag: stored.RowTag,
		headers: stored.Headers, names: stored.Names, tellsUnread: stored.TellsUnread, cards: stored.Cards.slot(nil),
		isDrawn: stored.IsDrawn, sectionKind: stored.SectionKind, sectionMark: stored.SectionMark,
		headingMarks: stored.HeadingMarks, secondRowMark: stored.SecondRowMark,
	}
	return err
}

func (s *slot) stored() storedSlot {
	stored := storedSlot{Tag: s.tag, Class: s.class, Label: s.label, Column: s.column, Used: s.used, Usual: s.seen.usual()}
	for _, child := range s.children {
		stored.Children = append(stored.Children, child.stored())
	}
	return stored
}

func (s storedSlot) slot(parent *slot) *slot {
	restored := &slot{tag: s.Tag, class: s.Class, label: s.Label, column: s.Column, used: s.Used, parent: parent}
	restored.seen.assume(s.Usual)
	for _, child := range s.Children {
		restored.children = append(restored.children, child.slot(restored))
	}
	return restored
}
