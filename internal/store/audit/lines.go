package audit

import (
	"encoding/json"
	"io"

	"errand/internal/store"
)

// Lines writes a run as JSON Lines: one of the kind "run", and then one for each call.
func Lines(w io.Writer, run store.Summary, entries []store.Entry) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(struct {
		Kind string `json:"kind"`
		store.Summary
	}{"run", run})
	for i := 0; i < len(entries) && err == nil; i++ {
		err = encoder.Encode(struct {
			Run  int64  `json:"run"`
			Door string `json:"door"`
			store.Entry
		}{run.ID, run.Door, entries[i]})
	}
	return err
}
