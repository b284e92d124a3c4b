package ground

import (
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/data/terms"
)

// units has the spellings of each unit, parted by spaces. The first is its name.
var units = vocabulary.List("unit")

// unitIn is the name of the unit that a text has, or empty.
func unitIn(text string) string {
	found, longest := "", 0
	for _, unit := range units {
		spellings := strings.Fields(unit)
		for _, spelling := range spellings {
			if len(spelling) > longest && sense.Holds(text, spelling) {
				found, longest = spellings[0], len(spelling)
			}
		}
	}
	return found
}

// takesUnit reports whether a field takes a figure that has some words beside it. If the field names no unit, the figure
// must be about as large as those that the field is known to hold.
func takesUnit(f Field, words, figure string) bool {
	const most = 4
	own, said := unitIn(f.Label+" "+f.Column), terms.Of(words)
	if len(terms.SpelledNumbers(words)) > 0 {
		said = said[min(1, len(said)):]
	}
	switch {
	case len(said.Without(terms.Of(f.Label+" "+f.Column))) == 0:
		return true
	case own != "":
		return own == unitIn(words)
	case len(said) > 2 || strings.ContainsAny(words, "%％") || slices.Contains(multiples, unitIn(words)):
		return false
	}
	number, _ := Amount(figure)
	return slices.ContainsFunc(append(f.Known, f.Holds), func(value string) bool {
		known, isNumber := Amount(value)
		return isNumber && known <= most*number && number <= most*known
	})
}

// multiples are the units whose figures say nothing by their size: 2 GB is not about as much as 5 MB.
var multiples = []string{"thousand", "million", "万", "kB", "MB", "GB", "TB"}
