package rows

import (
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
)

// recorder turns rows into cells.
type recorder struct {
	// mail gives every webmail's rows the same columns.
	mail bool
	// links adds each cell's link to a table's row. A card always has its own.
	links bool
}

// LinkColumn holds the address of a card's own page.
const LinkColumn = "link"

func (r recorder) cells(row *view.Row, isTable bool) []extract.Cell {
	cells := make([]extract.Cell, 0, len(row.Fields)+2)
	if r.mail {
		cells = mailbox.Cells(row)
	}
	for _, f := range row.Fields {
		if !r.mail && !f.IsControl {
			cells = append(cells, extract.Cell{Column: f.Name, Text: f.Text})
		}
		if r.links && isTable && f.Link() != "" {
			cells = append(cells, extract.Cell{Column: f.Name + " " + LinkColumn, Text: f.Link()})
		}
	}
	if !isTable && (!r.mail || r.links) {
		if link := row.MainLink(); link != nil {
			cells = append(cells, extract.Cell{Column: LinkColumn, Text: link.Link()})
		}
	}
	return cells
}

// withStates adds what a rule may ask about a row besides its columns.
func withStates(cells []extract.Cell, row *view.Row) []extract.Cell {
	cells = slices.Clip(cells)
	add := func(name, text string) {
		if !slices.ContainsFunc(cells, func(cell extract.Cell) bool { return strings.EqualFold(cell.Column, name) }) {
			cells = append(cells, extract.Cell{Column: name, Text: text})
		}
	}
	for _, f := range row.Fields { // the page's own names for a message's parts
		add(f.Name, f.Text)
	}
	if len(cells) > 0 && cells[0].Column == "sender" {
		add("from", cells[0].Text)
	}
	add("text", row.Text())
	for _, state := range view.States {
		add(state, strconv.FormatBool(row.Has(state)))
	}
	add("flagged", strconv.FormatBool(row.Has("starred")))
	return cells
}
