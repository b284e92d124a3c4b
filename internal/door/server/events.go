package server

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

// stream is a route that gives server-sent events. Until the first, it can fail as any other.
func stream(pattern, summary string, do func(r *http.Request, send func(event string, data any)) error, query ...string) route {
	const media = "text/event-stream"
	return route{pattern: pattern, summary: summary, media: media, query: query, serve: func(w http.ResponseWriter, r *http.Request) error {
		begun := false
		send := func(event string, data any) {
			text, _ := json.Marshal(data) // it is plain data, and comes out on one line
			w.Header().Set("Content-Type", media)
			_, _ = fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event, text) // a client that has gone ends the context
			_, begun = http.NewResponseController(w).Flush(), true
		}
		err := do(r, send)
		if err != nil && begun {
			send("error", failure{Error: err.Error()})
			return nil
		}
		return err
	}}
}

// topic is a list that can be followed. A slow one is looked at once a second.
type topic struct {
	name string
	slow bool
	list func(*http.Request) (any, error)
}

func topicOf[T any](name string, slow bool, list func(*http.Request) (T, error)) topic {
	return topic{name, slow, func(r *http.Request) (any, error) { return list(r) }}
}

// events sends each list at the start, and again whenever it has changed.
func (s *Server) events(r *http.Request, send func(string, any)) error {
	topics := []topic{
		topicOf("runs", false, paged(s.listRuns)), topicOf("approvals", false, s.listApprovals),
		topicOf("schedules", true, s.listSchedules), topicOf("workflows", true, s.listWorkflows),
		topicOf("batches", true, paged(s.listBatches)), topicOf("files", true, paged(s.listFiles)),
		topicOf("installation", false, s.showInstallation),
	}
	if chosen := r.FormValue("topics"); chosen != "" {
		names := strings.Split(chosen, ",")
		if topics = slices.DeleteFunc(topics, func(t topic) bool { return !slices.Contains(names, t.name) }); len(topics) != len(names) {
			return badRequest(fmt.Errorf("the topics are runs, approvals, schedules, workflows, batches, files and installation, not %q", chosen))
		}
	}
	sent := map[string]string{}
	for round := 0; ; round++ {
		for _, t := range topics {
			if t.slow && round%4 != 0 {
				continue
			}
			list, err := t.list(r)
			if err != nil {
				return err
			}
			text, _ := json.Marshal(list)
			if state := elapsed.ReplaceAllString(string(text), ""); state != sent[t.name] {
				sent[t.name] = state
				send(t.name, list)
			}
		}
		if err := browser.Pause(r.Context(), jobs.Poll); err != nil {
			return err
		}
	}
}

// elapsed is the part of a list that changes with the clock alone.
var elapsed = regexp.MustCompile(`"seconds":[\d.e+-]+`)

type runState struct {
	Run       store.Summary    `json:"run"`
	Questions []store.Question `json:"questions"`
}

func (s *Server) runEvents(r *http.Request, send func(string, any)) error {
	report, err := jobs.Follow(r.Context(), s.Store, idOf(r), jobs.Follower{
		Step:  func(step jobs.Step) { send("step", step) },
		State: func(run store.Summary, questions []store.Question) { send("state", runState{run, questions}) },
	})
	if err == nil {
		send("end", report)
	}
	return err
}
