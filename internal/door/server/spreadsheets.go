package server

import (
	"net/http"
	"strconv"

	"errand/internal/engine"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

type spreadsheet struct{ jobs.Spreadsheet }

func (spreadsheet) holdsRows() {}

type rowList struct {
	Rows []jobs.RowState `json:"rows"`
}

type rowFix struct {
	Params map[string]any `json:"params"`
}

func (s *Server) spreadsheetRoutes() []route {
	return []route{
		call("POST /api/spreadsheets/preview", "Match a file's columns to a workflow and check its rows, and begin nothing", s.previewSpreadsheet),
		call("POST /api/spreadsheets", "Make a batch of a file's rows", s.addSpreadsheet),
		get("GET /api/batches/{id}/rows", "List a batch's rows, beginning with those that have gone wrong", paged(s.listRows), "limit"),
		act("PUT /api/batches/{id}/rows/{row}", "Run a row that has had no effect anew, with other values", s.fixRow),
	}
}

func (s *Server) previewSpreadsheet(r *http.Request, file spreadsheet) (jobs.SheetPreview, error) {
	return jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (jobs.SheetPreview, error) {
		return s.Preview(r.Context(), e, file.Spreadsheet)
	})
}

func (s *Server) addSpreadsheet(r *http.Request, file spreadsheet) (jobs.Progress, error) {
	s.editingTurn.Lock() // so that a file which is sent twice finds its rows taken
	defer s.editingTurn.Unlock()
	id, err := jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (int64, error) {
		return s.AddSpreadsheet(r.Context(), e, file.Spreadsheet)
	})
	if err != nil {
		return jobs.Progress{}, err
	}
	return s.Progress(r.Context(), id)
}

func (s *Server) listRows(r *http.Request, page store.Page) (rowList, error) {
	rows, err := s.Rows(r.Context(), idOf(r), page)
	return rowList{rows}, err
}

func (s *Server) fixRow(r *http.Request, id int64, fix rowFix) error {
	number, _ := strconv.Atoi(r.PathValue("row")) // zero is no row's
	return s.Engines.Use(r.Context(), func(e *engine.Engine) error { return s.FixRow(r.Context(), e, id, number, fix.Params) })
}
