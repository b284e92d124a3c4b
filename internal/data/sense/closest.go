package sense

import (
	"cmp"
	"slices"
	"strings"
)

// Closest returns at most size bytes of a text: the lines that have the rarest words of a question,
// and those around them, in their own order.
func Closest(text, question string, size int) string {
	if len(text) <= size {
		return text
	}
	lines, asked := strings.Split(text, "\n"), Concepts(question)
	holders := map[string][]int{}
	for i, line := range lines {
		for _, concept := range slices.Compact(slices.Sorted(slices.Values(Concepts(line)))) {
			if slices.Contains(asked, concept) {
				holders[concept] = append(holders[concept], i)
			}
		}
	}
	scores, order := make([]float64, len(lines)), make([]int, len(lines))
	for _, places := range holders {
		for _, at := range places {
			for i := max(0, at-2); i < min(len(lines), at+8); i++ { // an answer mostly follows its heading
				scores[i] += 1 / float64(len(places)) / float64(1+max(i-at, 2*(at-i)))
			}
		}
	}
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	kept := make([]string, len(lines))
	for _, i := range order {
		if len(lines[i]) < size {
			kept[i], size = lines[i]+"\n", size-len(lines[i])-1
		} else if scores[i] == 0 {
			break
		}
	}
	return strings.TrimSpace(strings.Join(kept, ""))
}
