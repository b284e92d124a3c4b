package server

import (
	"errors"
	"net/http"

	"errand/internal/engine"
	"errand/internal/service/jobs"
)

type scheduleList struct {
	Schedules   []jobs.Standing    `json:"schedules"`
	Undelivered []jobs.Undelivered `json:"undelivered"`
}

type pause struct {
	Paused bool `json:"paused"`
}

func (s *Server) scheduleRoutes() []route {
	return []route{
		get("GET /api/schedules", "List the schedules and watches, and the notices that were not delivered", s.listSchedules),
		call("POST /api/schedules", "Add a schedule or a watch", func(r *http.Request, c jobs.Schedule) (jobs.Standing, error) {
			if err := refuseFiles(c.Job); err != nil {
				return jobs.Standing{}, err
			}
			return jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (jobs.Standing, error) {
				return s.Add(r.Context(), e, c)
			})
		}),
		act("DELETE /api/schedules/{name}", "Remove a schedule", func(r *http.Request, _ int64, _ nothing) error {
			return s.Store.RemoveSchedule(r.Context(), r.PathValue("name"))
		}),
		act("POST /api/schedules/{name}/pause", "Pause a schedule, or let it go on", func(r *http.Request, _ int64, p pause) error {
			return s.Pause(r.Context(), r.PathValue("name"), p.Paused)
		}),
		get("POST /api/schedules/{name}/run", "Queue a run of a schedule now", func(r *http.Request) (queued, error) {
			id, err := s.RunNow(r.Context(), r.PathValue("name"))
			return queued{id}, err
		}),
	}
}

func (s *Server) listSchedules(r *http.Request) (scheduleList, error) {
	schedules, err := s.Schedules(r.Context())
	undelivered, unread := s.Undelivered(r.Context())
	return scheduleList{schedules, undelivered}, errors.Join(err, unread)
}
