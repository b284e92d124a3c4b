package browser

import "slices"

// maxHistory bounds each of a tab's records, so that a long session does not grow.
const maxHistory = 500

// history holds the latest entries of a record. Guarded by context.mu.
type history[T any] struct {
	entries []T
	// total counts all that were ever added, and earlier those from before the present page.
	total, earlier int
}

func (h *history[T]) add(entry T) {
	if len(h.entries) == maxHistory {
		h.entries = slices.Delete(h.entries, 0, 1)
	}
	h.entries = append(h.entries, entry)
	h.total++
}

// turnPage begins a new page, to which the last few entries already belong.
func (h *history[T]) turnPage(last int) { h.earlier = h.total - last }

// list returns the entries of the present page, or all.
func (h *history[T]) list(all bool) []T {
	if all {
		return slices.Clone(h.entries)
	}
	return slices.Clone(h.entries[max(0, len(h.entries)-(h.total-h.earlier)):])
}
