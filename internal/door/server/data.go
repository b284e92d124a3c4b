package server

import (
	"cmp"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/engine"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

type batchList struct {
	Batches []jobs.Progress `json:"batches"`
}

type newBatch struct {
	jobs.Batch
	Rows []map[string]any `json:"rows" jsonschema:"The parameters of each row"`
}

func (newBatch) holdsRows() {}

type fileList struct {
	Files []store.File `json:"files"`
}

// preview is the first rows of a table.
type preview struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	Total   int        `json:"total"`
}

func (s *Server) batchRoutes() []route {
	return append(tableRoutes("/api/batches/{id}", "a batch's merged output", func(r *http.Request) (string, *extract.Table, error) {
		t, err := s.Merged(r.Context(), idOf(r))
		return fmt.Sprint("batch-", idOf(r)), t, err
	}),
		get("GET /api/batches", "List the batches, the newest first", paged(s.listBatches), "limit", "before"),
		call("POST /api/batches", "Run a workflow for many rows", func(r *http.Request, b newBatch) (jobs.Progress, error) {
			id, err := jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (int64, error) {
				return s.AddBatch(r.Context(), e, b.Batch, b.Rows)
			})
			if err != nil {
				return jobs.Progress{}, err
			}
			return s.Progress(r.Context(), id)
		}),
		get("GET /api/batches/{id}", "Say how far a batch has got", func(r *http.Request) (jobs.Progress, error) { return s.Progress(r.Context(), idOf(r)) }),
		act("POST /api/batches/{id}/pause", "Pause a batch, or go on with it and try its failed rows again", func(r *http.Request, id int64, p pause) error {
			if p.Paused {
				return s.PauseBatch(r.Context(), id)
			}
			return s.ResumeBatch(r.Context(), id)
		}),
		act("DELETE /api/batches/{id}", "Remove a batch with its output", func(r *http.Request, id int64, _ nothing) error { return s.Store.RemoveBatch(r.Context(), id) }),
	)
}

func (s *Server) listBatches(r *http.Request, page store.Page) (batchList, error) {
	batches, err := s.Batches(r.Context(), page)
	return batchList{batches}, err
}

func (s *Server) fileRoutes() []route {
	return append(tableRoutes("/api/files/{id}", "a CSV, TSV or XLSX file", func(r *http.Request) (string, *extract.Table, error) {
		file, data, err := s.Store.ReadFile(r.Context(), idOf(r))
		if err != nil {
			return "", nil, err
		}
		t, err := extract.Parse(data, file.Name, extract.LoadOptions{WithHidden: true})
		return strings.TrimSuffix(file.Name, filepath.Ext(file.Name)), t, badRequest(err)
	}),
		get("GET /api/files", "List the files that runs have written, the newest first", paged(s.listFiles), "limit", "before"),
		download("GET /api/files/{id}", "Get a file", func(r *http.Request) (string, []byte, error) {
			file, data, err := s.Store.ReadFile(r.Context(), idOf(r))
			return file.Name, data, err
		}),
	)
}

func (s *Server) listFiles(r *http.Request, page store.Page) (fileList, error) {
	files, err := s.Store.Files(r.Context(), page)
	return fileList{files}, err
}

// tableRoutes show a table, and give it in any format.
func tableRoutes(path, what string, load func(*http.Request) (name string, _ *extract.Table, _ error)) []route {
	return []route{
		get("GET "+path+"/table", "Get the first rows of "+what, paged(func(r *http.Request, page store.Page) (preview, error) {
			_, t, err := load(r)
			if err != nil {
				return preview{}, err
			}
			return preview{t.Columns, t.Rows[:min(len(t.Rows), int(page.Limit))], len(t.Rows)}, nil
		}), "limit"),
		download("GET "+path+"/export", "Get "+what+" as csv, tsv, json, jsonl, xlsx or md", func(r *http.Request) (string, []byte, error) {
			name, t, err := load(r)
			if err != nil {
				return "", nil, err
			}
			name += "." + cmp.Or(r.FormValue("format"), "csv")
			data, err := t.Encode(name)
			return name, data, badRequest(err)
		}, "format"),
	}
}
