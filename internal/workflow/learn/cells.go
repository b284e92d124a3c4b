package learn

import (
	"slices"

	"errand/internal/page/view"
)

// followCells has the field that a cell shows while it is edited be known as that cell is: by its row and its column.
// Its own name may be only the text of the cell before it, and its attributes those of one row.
func (l *learner) followCells() {
	var click *move
	for _, m := range l.moves {
		switch field := m.target; {
		case m.is("click") && field.Record && field.Header+field.Cell != "" && !m.typesInto():
			click = m
		case m.is("press_key"), m.is("click") && m.typesInto():
		case click != nil && m.is("type", "set", "select_option") && isEditorOf(field, click.target):
			m.target = editorIn(click.target, field)
			if click.target.Cell != "" || click.target.Role == view.RoleText {
				click.target = cellIn(click.target, field.Header)
			}
			fallthrough
		default:
			click = nil
		}
	}
}

// cellIn is a cell of the row that was clicked. What it shows is about to change, so the row is known by its other texts.
func cellIn(row *view.Observation, column string) *view.Observation {
	cell := *row
	cell.Role, cell.Name, cell.Column, cell.Beside, cell.Attributes = view.RoleText, "", column, nil, nil
	cell.Strict, cell.Nth, cell.Of = false, 0, 0
	cell.Texts = slices.DeleteFunc(slices.Clone(row.Texts), func(t view.RowText) bool { return t.Column == column })
	if len(cell.Texts) == 0 {
		return row
	}
	return &cell
}

func isEditorOf(field, cell *view.Observation) bool {
	isElsewhere := func(t view.RowText) bool { return t.Column != field.Header && !hasText(cell, t.Text) }
	return field.Header == cell.Header+cell.Cell && !field.Twins && !field.Record && !slices.ContainsFunc(field.Texts, isElsewhere)
}

func hasText(row *view.Observation, text string) bool {
	return slices.ContainsFunc(row.Texts, func(t view.RowText) bool { return t.Text == text })
}

func editorIn(cell, field *view.Observation) *view.Observation {
	editor := *field
	editor.Record, editor.Column, editor.Beside, editor.Attributes = true, field.Header, nil, nil
	editor.Texts = slices.DeleteFunc(slices.Clone(cell.Texts), func(t view.RowText) bool { return t.Column == field.Header })
	if len(editor.Texts) == 0 {
		return field
	}
	editor.Name = ""
	return &editor
}
