package view

import (
	"cmp"
	"fmt"
	"strings"
)

// rowHint bounds, in characters, what a choice says of its row.
const rowHint = 30

var unquoting = strings.NewReplacer(`"`, "'", `\`, "/")

// Choices writes elements as a small model picks them: by name, which it understands better than a
// number, and then by ref, which ParseRef reads. Those of one name are told apart by their rows, or else by their order.
func (p *Page) Choices(elements []*Element) []string {
	name := func(e *Element) string { return shorten(cmp.Or(e.Name(), e.Role), maxHint) }
	alike, seen := map[string]int{}, map[string]int{}
	for _, e := range elements {
		alike[name(e)]++
	}
	choices := make([]string, len(elements))
	for i, e := range elements {
		text := name(e)
		if seen[text]++; alike[text] > 1 {
			if row := rowOf(e); row != nil && ownText(row) != nil && e.node.textSize < row.textSize {
				text += " of " + shorten(visibleText(row), rowHint)
			} else {
				text += fmt.Sprint(" #", seen[text])
			}
		}
		choices[i] = unquoting.Replace(text) + " [" + e.ref + "]"
	}
	return choices
}
