package browser

import "slices"

// maxHistory bounds each of a tab's records, so that a long session does not grow.
const maxHistory = 500

// recent holds the latest entries of a record. Guarded by context.mu.
type recent[T any] struct {
	entries []T
	// total counts all that were ever added, and earlier those from before the present page.
	total, earlier int
}

func (h *recent[T]) add(entry T) {
	if len(h.entries) == maxHistory {
		h.entries = slices.Delete(h.entries, 0, 1)
	}
	h.entries = append(h.entries, entry)
	h.total++
}

// beginPage begins a new page, to which the last few entries already belong.
func (h *recent[T]) beginPage(last int) { h.earlier = h.total - last }

// list returns the entries of the present page, or all.
func (h *recent[T]) list(all bool) []T {
	if all {
		return slices.Clone(h.entries)
	}
	return slices.Clone(h.entries[max(0, len(h.entries)-(h.total-h.earlier)):])
}
