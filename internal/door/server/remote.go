package server

import (
	"fmt"
	"net/http"

	"errand/internal/browser"
	"errand/internal/engine"
)

// fed is the reply to a gesture.
type fed struct {
	Choices *browser.Choices `json:"choices,omitempty" jsonschema:"Those of a dropdown or a picker that was pressed; the gesture choose takes one"`
}

func (s *Server) remoteRoutes() []route {
	return []route{
		download("GET /api/runs/{id}/screen", "Get a JPEG of a running run's page, with nothing masked", func(r *http.Request) (string, []byte, error) {
			data, err := withSession(s, r, func(session *engine.Session) ([]byte, error) { return session.Remote().Picture(r.Context()) })
			return "screen.jpg", data, err
		}),
		get("GET /api/runs/{id}/window", "Get a running run's tabs, and the dialog that its page shows", func(r *http.Request) (browser.Window, error) {
			return withSession(s, r, func(session *engine.Session) (browser.Window, error) {
				return session.Remote().Window(r.Context()), nil
			})
		}),
		get("POST /api/runs/{id}/takeover", "Have a run hand its page over before its next step, by a question", func(r *http.Request) (nothing, error) {
			return withSession(s, r, func(session *engine.Session) (nothing, error) {
				session.Want()
				return nothing{}, nil
			})
		}),
		call("POST /api/runs/{id}/input", "Click or type in a page that is handed over", func(r *http.Request, in browser.Input) (fed, error) {
			files, err := s.uploads().Find(in.Files...)
			if err != nil {
				return fed{}, err
			}
			for i, file := range files {
				in.Files[i] = file.Path
			}
			choices, err := withSession(s, r, func(session *engine.Session) (*browser.Choices, error) { return session.Remote().Feed(r.Context(), in) })
			return fed{choices}, err
		}),
	}
}

func withSession[T any](s *Server, r *http.Request, use func(*engine.Session) (T, error)) (result T, err error) {
	session := s.Session(idOf(r))
	if session == nil {
		return result, conflict(fmt.Errorf("run %d is not at work in this service's own browser", idOf(r)))
	}
	result, err = use(session)
	return result, conflict(err)
}
