package server

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"

	"errand/internal/data/uploads"
)

type uploadList struct {
	Uploads []uploads.Upload `json:"uploads"`
}

func (s *Server) uploads() uploads.Folder { return uploads.In(s.Engines.Options().Home) }

func (s *Server) uploadRoutes() []route {
	return []route{
		{
			pattern: "POST /api/uploads", summary: "Keep the request's body as a file for runs to upload",
			takesFile: true, out: reflect.TypeFor[uploads.Upload](), query: []string{"name"}, serve: s.addUpload,
		},
		get("GET /api/uploads", "List the files that are kept for runs to upload, the newest first", func(*http.Request) (uploadList, error) {
			all, err := s.uploads().List()
			return uploadList{all}, err
		}),
		get("DELETE /api/uploads/{key}", "Remove such a file", func(r *http.Request) (nothing, error) {
			return nothing{}, s.uploads().Remove(r.PathValue("key"))
		}),
	}
}

func (s *Server) addUpload(w http.ResponseWriter, r *http.Request) error {
	tooLarge := refusal{http.StatusRequestEntityTooLarge, fmt.Errorf("the file is larger than %d MB", uploads.MaxSize>>20)}
	if r.ContentLength > uploads.MaxSize {
		return tooLarge
	}
	added, err := s.uploads().Add(r.URL.Query().Get("name"), http.MaxBytesReader(w, r.Body, uploads.MaxSize))
	switch {
	case errors.As(err, new(*http.MaxBytesError)):
		return tooLarge
	case errors.Is(err, uploads.ErrName):
		return badRequest(err)
	case err != nil:
		return err
	}
	reply(w, http.StatusOK, added)
	return nil
}
