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
}

type storedSlot struct {
	Tag      string       `json:"tag,omitempty"`
	Class    string       `json:"class,omitempty"`
	Label    string       `json:"label,omitempty"`
	Column   string       `json:"column,omitempty"`
	Used     bool         `json:"used,omitempty"`
	Children []storedSlot `json:"children,omitempty"`
}

// MarshalJSON lets a later run find the same list again, even when only one of its rows is left.
func (s *Shape) MarshalJSON() ([]byte, error) {
	return json.Marshal(storedShape{s.IsTable, s.isGrid, s.path, s.rank, s.rowTag, s.headers, s.names, s.tellsUnread, s.cards.stored()})
}

// UnmarshalJSON reads what MarshalJSON wrote.
func (s *Shape) UnmarshalJSON(data []byte) error {
	var stored storedShape
	err := json.Unmarshal(data, &stored)
	*s = Shape{
		IsTable: stored.IsTable, isGrid: stored.IsGrid, path: stored.Path, rank: stored.Rank, rowTag: stored.RowTag,
		headers: stored.Headers, names: stored.Names, tellsUnread: stored.TellsUnread, cards: stored.Cards.slot(nil),
	}
	return err
}

func (s *slot) stored() storedSlot {
	stored := storedSlot{Tag: s.tag, Class: s.class, Label: s.label, Column: s.column, Used: s.used}
	for _, child := range s.children {
		stored.Children = append(stored.Children, child.stored())
	}
	return stored
}

func (s storedSlot) slot(parent *slot) *slot {
	restored := &slot{tag: s.Tag, class: s.Class, label: s.Label, column: s.Column, used: s.Used, parent: parent}
	for _, child := range s.Children {
		restored.children = append(restored.children, child.slot(restored))
	}
	return restored
}
