package watch

import (
	"encoding/json"
	"fmt"

	"errand/internal/data/extract"
)

// baselineFormat tells a baseline from one of version 0.1.0, which has no format.
const baselineFormat = 2

// baseline is what the next look is compared with. Its JSON is a stored format.
type baseline struct {
	Format  int      `json:"format"`
	Entries []*entry `json:"entries,omitempty"`
	// Columns are set for a table.
	Columns []string `json:"columns,omitempty"`
	// ListName is what the page calls the table.
	ListName string   `json:"list_name,omitempty"`
	Picture  []byte   `json:"picture,omitempty"`
	Outline  *outline `json:"outline,omitempty"`
	// Cut is true if the page went on after the entries.
	Cut bool `json:"cut,omitempty"`
	// Varies is true once two looks have differed, and Rotates once they have in whole entries.
	Varies  bool `json:"varies,omitempty"`
	Rotates bool `json:"rotates,omitempty"`
	// Value is the first number, and Held whether the watch's rule held.
	Value string `json:"value,omitempty"`
	Held  bool   `json:"held,omitempty"`
	// Accepting is all that Accepted has.
	Accepting bool `json:"accepting,omitempty"`

	// exists is false before the first look.
	exists bool
}

// Accepted is stored in the place of what a watch has seen, to make its next look a first one that is taken as it is.
const Accepted = `{"format":2,"accepting":true}`

func (b baseline) isOfFirstRelease() bool { return b.exists && b.Format == 0 }

func readBaseline(seen string) (baseline, error) {
	if seen == "" {
		return baseline{}, nil
	}
	var stored struct {
		baseline
		// Version 0.1.0 kept these.
		Lines []string       `json:"lines"`
		Table *extract.Table `json:"table"`
	}
	if err := json.Unmarshal([]byte(seen), &stored); err != nil {
		return baseline{}, Mismatch{fmt.Sprintf("the last look cannot be read (%v)", err)}
	}
	b := stored.baseline
	if b.exists = !b.Accepting; !b.isOfFirstRelease() {
		return b, nil
	}
	for _, line := range stored.Lines {
		b.Entries = append(b.Entries, &entry{Cells: []string{line}})
	}
	b.Outline = outlineOfLines(stored.Lines)
	if stored.Table != nil {
		b.Columns = append([]string{}, stored.Table.Columns...)
		for _, row := range stored.Table.Rows {
			b.Entries = append(b.Entries, &entry{Cells: row})
		}
	}
	for i := 0; i < len(b.Entries) && b.Value == ""; i++ {
		b.Value = figure.FindString(b.Entries[i].text())
	}
	return b, nil
}

// copyEntries returns entries on which no comparison has left its patterns.
func (b baseline) copyEntries() (entries []*entry) {
	for _, e := range b.Entries {
		entries = append(entries, &entry{Cells: e.Cells, Times: e.Times, Since: e.Since, Varied: e.Varied})
	}
	return entries
}
