package server

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"errand/internal/engine"
	"errand/internal/run"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

type runList struct {
	Runs []store.Summary `json:"runs"`
}

type queued struct {
	Run int64 `json:"run"`
}

type runDetail struct {
	store.Summary
	Entries []store.Entry `json:"entries"`
	Files   []store.File  `json:"files"`
	Job     *jobs.Job     `json:"job,omitempty" jsonschema:"Only for a run of the queue, which can be cancelled and tried again"`
}

type verdict struct {
	Happened *bool `json:"happened,omitempty" jsonschema:"Whether the step that is in doubt had its effect"`
}

type correction struct {
	Text string `json:"text"`
}

// undoPlan is what undoing a run would do, the latest change first.
type undoPlan struct {
	Changes []undoChange `json:"changes"`
	Lasting []string     `json:"lasting" jsonschema:"What cannot be taken back, and why"`
}

type undoChange struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

func (s *Server) runRoutes() []route {
	return []route{
		get("GET /api/runs", "List runs, the newest first; with waiting=needs_human, status takes one that waits for a person for that",
			paged(s.listRuns), "limit", "before", "status", "schedule", "waiting"),
		call("POST /api/runs", "Queue a task, a workflow, a rehearsal, a sign-in, a recording or an undo", s.submit),
		get("GET /api/runs/{id}", "Get a run with its journal and its files", s.showRun),
		stream("GET /api/runs/{id}/events", "Follow a run from its start: the events are step, state and at last end", s.runEvents),
		act("POST /api/runs/{id}/cancel", "Cancel a run", func(r *http.Request, id int64, _ nothing) error { return s.Cancel(r.Context(), id) }),
		act("POST /api/runs/{id}/retry", "Queue a run that did not finish again; it repeats no effect", func(r *http.Request, id int64, v verdict) error {
			return s.Retry(r.Context(), id, run.VerdictOf(v.Happened != nil && *v.Happened, v.Happened != nil && !*v.Happened))
		}),
		act("POST /api/runs/{id}/corrections", "Add words to a task that is running", func(r *http.Request, id int64, c correction) error {
			if strings.TrimSpace(c.Text) == "" {
				return badRequest(errors.New("say what to do differently"))
			}
			return conflict(engine.Correct(r.Context(), s.Store, id, c.Text))
		}),
		get("GET /api/runs/{id}/undo", "Say what undoing a run would do; a job with undo does it", s.planUndo),
		download("GET /api/runs/{id}/pictures/{name}", "Get a picture of the journal", func(r *http.Request) (string, []byte, error) {
			data, err := s.Store.Picture(r.Context(), idOf(r), r.PathValue("name"))
			return r.PathValue("name"), data, badRequest(err)
		}),
	}
}

func (s *Server) planUndo(r *http.Request) (undoPlan, error) {
	return jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (undoPlan, error) {
		plan, err := e.PlanUndo(r.Context(), idOf(r))
		if err != nil {
			return undoPlan{}, conflict(err)
		}
		told := undoPlan{[]undoChange{}, []string{}}
		for _, change := range plan.Changes {
			told.Changes = append(told.Changes, undoChange{change.ID, change.String()})
		}
		for _, lasting := range plan.Lasting {
			told.Lasting = append(told.Lasting, lasting.What+": "+lasting.Why)
		}
		return told, nil
	})
}

func (s *Server) listRuns(r *http.Request, page store.Page) (runList, error) {
	filter := store.RunFilter{Page: page, Status: r.FormValue("status"), Schedule: r.FormValue("schedule"), WaitingNeedsHuman: r.FormValue("waiting") == "needs_human"}
	runs, err := s.Store.FindRuns(r.Context(), filter)
	return runList{runs}, err
}

// refuseFiles keeps a caller, who may be on another machine, from having this one's files read or written.
func refuseFiles(job jobs.Job) error {
	if order := job.ForEach; order != nil && order.File+order.Results != "" {
		return badRequest(errors.New("for_each takes file and results only from the command line: post a file's rows as a batch"))
	}
	return nil
}

func (s *Server) submit(r *http.Request, job jobs.Job) (queued, error) {
	if err := refuseFiles(job); err != nil {
		return queued{}, err
	}
	return jobs.WithEngine(r.Context(), s.Engines, func(e *engine.Engine) (queued, error) {
		id, err := s.Submit(r.Context(), e, job, "serve")
		return queued{id}, err
	})
}

func (s *Server) showRun(r *http.Request) (d runDetail, err error) {
	if d.Summary, d.Entries, err = s.Store.Show(r.Context(), idOf(r)); err != nil {
		return d, err
	}
	job, unread := s.Store.Job(r.Context(), d.ID)
	if job.Job != "" {
		unread = json.Unmarshal([]byte(job.Job), &d.Job)
	}
	if d.Job != nil {
		*d.Job = d.Job.Shown(job.Sealed, d.Task)
	}
	d.Files, err = s.Store.FilesOf(r.Context(), d.ID)
	return d, errors.Join(err, unread)
}

type approvalList struct {
	Questions []store.Question `json:"questions"`
}

type answer struct {
	Choice string `json:"choice" jsonschema:"One of the question's choices"`
	Text   string `json:"text,omitempty" jsonschema:"For a question that wants a text or a code"`
	Option int    `json:"option,omitempty" jsonschema:"With the choice once, the number of one of the question's options, from 1"`
}

func (s *Server) approvalRoutes() []route {
	return []route{
		get("GET /api/approvals", "List the open questions", s.listApprovals),
		act("POST /api/approvals/{id}", "Answer a question", func(r *http.Request, id int64, a answer) error {
			_, err := engine.Answer(r.Context(), s.Store, id, store.AnswerOf(a.Choice, a.Text, a.Option))
			return conflict(err)
		}),
	}
}

func (s *Server) listApprovals(r *http.Request) (list approvalList, err error) {
	list.Questions, err = s.Store.Questions(r.Context())
	return list, err
}
