// Package audit shows what the journal holds of a run to people and to programs.
package audit

import (
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"errand/internal/page/trace"
	"errand/internal/store"
)

//go:embed report.html
var reportSource string

// Page is a run as one HTML page that needs nothing else, and runs nothing.
func Page(w io.Writer, run store.Summary, entries []store.Entry) error {
	report, err := template.New("report").Funcs(template.FuncMap{
		"picture": picture, "reply": reply,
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
	var rulings []store.Ruling
	var writes []trace.Write
	for _, entry := range entries {
		rulings, writes = append(rulings, entry.Rulings...), append(writes, entry.Writes...)
	}
	return report.Execute(w, map[string]any{"Run": run, "Entries": entries, "Rulings": rulings, "Writes": writes})
}

// picture is a file as an address that holds it, or empty if it is missing or no picture.
func picture(path string) template.URL {
	data, _ := os.ReadFile(path)
	if kind := http.DetectContentType(data); kind == "image/png" || kind == "image/jpeg" {
		return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data))
	}
	return ""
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
