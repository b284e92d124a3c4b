package server

import (
	"errors"
	"net/http"
	"slices"
	"time"

	"errand/internal/engine"
	"errand/internal/service/jobs"
	"errand/internal/workflow"
)

type scheduleList struct {
	Schedules   []jobs.Standing    `json:"schedules"`
	Undelivered []jobs.Undelivered `json:"undelivered"`
}

type timeList struct {
	Times []time.Time `json:"times"`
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
		call("POST /api/schedules/times", "Get the first times that a schedule would have", func(_ *http.Request, when jobs.When) (timeList, error) {
			times, err := when.Times()
			return timeList{times}, err
		}),
		call("PUT /api/schedules/{name}", "Change a schedule or a watch, which keeps its name and its runs", s.replaceSchedule),
		act("POST /api/schedules/{name}/accept", "Have a watch take the page as it next finds it", func(r *http.Request, _ int64, _ nothing) error {
			return s.Accept(r.Context(), r.PathValue("name"))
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

func (s *Server) replaceSchedule(r *http.Request, c jobs.Schedule) (jobs.Standing, error) {
	if c.Name != "" && c.Name != r.PathValue("name") {
		return jobs.Standing{}, badRequest(errors.New("a schedule keeps its name"))
	}
	c.Name = r.PathValue("name")
	all, err := s.Schedules(r.Context())
	if err != nil {
		return jobs.Standing{}, err
	}
	keepsItsRows := slices.ContainsFunc(all, func(old jobs.Standing) bool {
		return old.Name == c.Name && workflow.Inline(old.Job.ForEach) == workflow.Inline(c.Job.ForEach)
	})
	if err := refuseFiles(c.Job); err != nil && !keepsItsRows {
		return jobs.Standing{}, err
	}
	return jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (jobs.Standing, error) { return s.Replace(r.Context(), e, c) })
}
