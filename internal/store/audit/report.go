// Package audit shows what the journal holds of a run to people and to programs.
package audit

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"strings"
	"time"

	"errand/internal/page/trace"
	"errand/internal/store"
)

var (
	//go:embed report.html
	reportSource string
	//go:embed script/built/film.js
	filmSource string
)

// Page is a run as one HTML page that needs nothing else. Its policy lets no script run but the film's player.
// read returns the picture with one of the run's paths, or nil.
func Page(w io.Writer, run store.Summary, entries []store.Entry, read func(path string) []byte) error {
	var rulings []store.Ruling
	var writes []trace.Write
	var paths []string
	for _, entry := range entries {
		rulings, writes = append(rulings, entry.Rulings...), append(writes, entry.Writes...)
		paths = append(paths, entry.Pictures...)
	}
	if run.Screenshot != "" {
		paths = append(paths, run.Screenshot)
	}
	stills := loadStills(paths, read)
	report, err := template.New("report").Funcs(template.FuncMap{
		"picture": func(path string) *still { return stills[path] },
		"reply":   reply,
		"allowed": func(decision string) bool { return strings.HasPrefix(decision, "allowed") },
		"clock":   func(t time.Time) string { return t.Format(time.TimeOnly) },
		"first": func(text string) string {
			line, _, _ := strings.Cut(text, "\n")
			return line
		},
	}).Parse(reportSource)
	if err != nil {
		return err
	}
	player := strings.ReplaceAll(filmSource, "\r", "") // as a browser does before it checks the hash
	hash := sha256.Sum256([]byte(player))
	return report.Execute(w, map[string]any{
		"Run": run, "Entries": entries, "Rulings": rulings, "Writes": writes, "Film": filmOf(run, entries, stills),
		"Player": template.JS(player), "PlayerHash": base64.StdEncoding.EncodeToString(hash[:]),
	})
}

// reply is what a model said, with its calls.
func reply(output string) string {
	var said store.Reply
	if json.Unmarshal([]byte(output), &said) != nil {
		return output
	}
	lines := []string{said.Thinking, said.Content}
	for _, call := range said.Calls {
		lines = append(lines, call.Name+" "+call.Args)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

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
