package extract

import (
	"cmp"
	"strings"
)

// WrittenNumber writes a number such as 1,234.50 or 12,5 plainly. It is empty for a text that is none, that has a unit,
// or that depends on which mark is the decimal one.
func WrittenNumber(text string) string {
	point, unit := readNumber(text, false)
	comma, otherUnit := readNumber(text, true)
	isAmbiguous := point != nil && comma != nil && point.Cmp(comma) != 0
	hasUnit := unit+otherUnit != "" || strings.ContainsAny(text, "%％")
	if value := cmp.Or(point, comma); value != nil && !isAmbiguous && !hasUnit {
		return writeNumber(value)
	}
	return ""
}
