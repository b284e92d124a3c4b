package jobs

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"errand/internal/engine"
	"errand/internal/engine/watch"
	"errand/internal/guard/secret"
	"errand/internal/store"
	"errand/internal/workflow"
)

const (
	// grace is how late a run may start before its time counts as missed.
	grace = time.Minute
	// timesShown and outcomesShown limit the lists in a Standing.
	timesShown    = 3
	outcomesShown = 30
)

// Schedule is a job with its times. Its JSON is a stored format.
type Schedule struct {
	Name   string `json:"name,omitempty" jsonschema:"By default it is made from the job"`
	Job    Job    `json:"job"`
	When   When   `json:"when"`
	Notify Notify `json:"notify,omitzero"`
}

// Standing is a schedule with its current state.
type Standing struct {
	Schedule
	Title  string      `json:"title"`
	Paused bool        `json:"paused"`
	Next   []time.Time `json:"next"`
	// Runs are the latest, the newest first.
	Runs []store.Summary `json:"runs"`
}

var notInName = regexp.MustCompile(`[^\p{L}\p{N}]+`)

func (j Job) name() string {
	words, _ := secret.SplitLogins(cmp.Or(j.Task, j.Workflow))
	if j.Watch != nil {
		_, watched, _ := secret.CutLogin(j.Watch.URL)
		address, _ := url.Parse(watched) // it has been checked
		words = address.Hostname() + address.Path
	} else if j.Workflow != "" {
		words = strings.TrimSuffix(filepath.Base(words), filepath.Ext(words))
	}
	letters := []rune(notInName.ReplaceAllString(strings.ToLower(words), "-"))
	return cmp.Or(strings.Trim(string(letters[:min(len(letters), 24)]), "-"), "errand")
}

func (c *Schedule) check(ctx context.Context, e *engine.Engine, now time.Time) (time.Time, error) {
	first, err := c.first(now)
	if err != nil {
		return first, err
	}
	return first, c.checkJob(ctx, e)
}

// first checks its times, and returns the first.
func (c *Schedule) first(now time.Time) (time.Time, error) {
	if c.Job.Watch != nil && c.When == (When{Zone: c.When.Zone, Missed: c.When.Missed}) {
		c.When.Every = "1h"
	}
	first, err := c.When.first(now)
	if err != nil {
		return first, BadInput{err}
	}
	if c.Job.Watch != nil && c.When.Every != "" && c.When.At+c.When.In == "" {
		return now, nil // a watch has nothing to compare with until it has looked
	}
	return first, nil
}

func (c *Schedule) checkJob(ctx context.Context, e *engine.Engine) error {
	err := c.Notify.check()
	if c.Name != "" {
		err = errors.Join(err, workflow.CheckName(c.Name))
	}
	if err != nil {
		return BadInput{err}
	}
	if c.Job.needsPerson() {
		return badInput("that needs the person, and cannot be scheduled")
	}
	return c.Job.Check(ctx, e)
}

// Add checks a schedule and keeps it.
func (q *Queue) Add(ctx context.Context, e *engine.Engine, c Schedule) (Standing, error) {
	first, err := c.check(ctx, e, time.Now())
	if err != nil {
		return Standing{}, err
	}
	named, stem := c.Name != "", c.Job.name()
	for i := 1; ; i++ {
		if !named {
			c.Name = strings.TrimSuffix(fmt.Sprint(stem, "-", i), "-1")
		}
		kept := store.Schedule{Name: c.Name, Definition: workflow.Inline(c), Next: first}
		added, err := e.Store().AddSchedule(ctx, kept)
		if err != nil {
			return Standing{}, err
		}
		if added {
			return q.standing(ctx, kept)
		}
		if named {
			return Standing{}, badInput("there is a schedule %s already: remove it, or choose another name", c.Name)
		}
	}
}

// Appoint is engine.Options.Schedule.
func Appoint(ctx context.Context, e *engine.Engine, a engine.Appointment, permit func(time.Time) error) (told string, err error) {
	c := Schedule{Job: Job{Task: a.Task, URL: a.URL}, When: When{At: a.At, In: a.In, Every: a.Every, Cron: a.Cron, Zone: a.Zone}, Notify: Notify{On: "always"}}
	if a.Daily != "" && a.Cron == "" {
		c.When.Cron, err = Daily(a.Daily)
		if err != nil {
			return "", err
		}
		if span, _ := ParseSpan(a.Every); span == 24*time.Hour { // it says the same twice
			c.When.Every = ""
		}
	}
	first, err := c.check(ctx, e, time.Now())
	if err != nil {
		return "", err
	}
	if err := permit(first); err != nil {
		return "", err
	}
	q, err := Open(ctx, e.Store())
	if err != nil {
		return "", err
	}
	added, err := q.Add(ctx, e, c)
	if err != nil {
		return "", err
	}
	return fmt.Sprintf("It is scheduled as %s, first for %s. It runs while `errand serve` does.", added.Name, added.Next[0].Format(engine.TimeInWords)), nil
}

func read(kept store.Schedule) (c Schedule, t timetable, err error) {
	if err = json.Unmarshal([]byte(kept.Definition), &c); err == nil {
		t, err = c.When.timetable()
	}
	if err != nil {
		err = fmt.Errorf("the schedule %s: %w", kept.Name, err)
	}
	return c, t, err
}

func (q *Queue) standing(ctx context.Context, kept store.Schedule) (Standing, error) {
	c, t, err := read(kept)
	if err != nil {
		return Standing{}, err
	}
	s := Standing{Schedule: c, Paused: kept.Paused, Next: []time.Time{}}
	if !kept.Paused {
		s.Next = t.coming(kept.Next)
	}
	s.Runs, err = q.Store.FindRuns(ctx, store.RunFilter{Page: store.Page{Limit: outcomesShown}, Schedule: kept.Name})
	maskedTask := ""
	if len(s.Runs) > 0 {
		maskedTask = s.Runs[len(s.Runs)-1].Task
	}
	s.Job = c.Job.Shown(kept.Sealed, maskedTask)
	s.Title = s.Job.Title()
	return s, err
}

// Schedules lists them by name.
func (q *Queue) Schedules(ctx context.Context) ([]Standing, error) {
	kept, err := q.Store.Schedules(ctx)
	all := make([]Standing, len(kept))
	for i := 0; i < len(kept) && err == nil; i++ {
		all[i], err = q.standing(ctx, kept[i])
	}
	return all, err
}

// Pause stops a schedule, or lets it go on. The times that passed meanwhile are not made up for, unless it had only one.
func (q *Queue) Pause(ctx context.Context, name string, paused bool) error {
	return q.withSchedule(ctx, name, func(tx *store.Store, kept store.Schedule, _ Schedule, t timetable) error {
		if now := time.Now(); kept.Paused && !paused && !kept.Next.IsZero() && kept.Next.Before(now) {
			kept.Next = cmp.Or(t.next(kept.Next, now), kept.Next)
		}
		kept.Paused = paused
		return tx.MoveSchedule(ctx, kept)
	})
}

// RunNow queues a run of a schedule, beside its times, and returns its number.
func (q *Queue) RunNow(ctx context.Context, name string) (id int64, err error) {
	err = q.withSchedule(ctx, name, func(tx *store.Store, kept store.Schedule, c Schedule, _ timetable) (err error) {
		if kept.Busy {
			return badInput("a run of %s has not ended, and they do not overlap", name)
		}
		id, err = q.fire(ctx, tx, c)
		return err
	})
	return id, err
}

// Accept has a watch forget what it has seen, and take its next look as it is.
func (q *Queue) Accept(ctx context.Context, name string) error {
	return q.withSchedule(ctx, name, func(tx *store.Store, kept store.Schedule, c Schedule, _ timetable) error {
		switch {
		case c.Job.Watch == nil:
			return badInput("%s is no watch", name)
		case kept.Busy:
			return badInput("a run of %s has not ended: try again when it has", name)
		}
		return tx.SetSeen(ctx, name, watch.Accepted)
	})
}

func (q *Queue) withSchedule(ctx context.Context, name string, use func(*store.Store, store.Schedule, Schedule, timetable) error) error {
	return q.Store.Atomically(ctx, func(tx *store.Store) error {
		kept, err := tx.HoldSchedule(ctx, name)
		if err != nil {
			return err
		}
		c, t, err := read(kept)
		if err != nil {
			return err
		}
		return use(tx, kept, c, t)
	})
}

func (q *Queue) fire(ctx context.Context, tx *store.Store, c Schedule) (int64, error) {
	return q.enqueue(ctx, tx, storedJob{Job: c.Job, Notify: &c.Notify}, engine.ScheduleDoor, c.Name)
}

// FireDue queues a run for each schedule whose time has come, and moves it on in the same transaction. One
// whose last run has not ended stays due.
func (q *Queue) FireDue(ctx context.Context, now time.Time) error {
	due, err := q.Store.Due(ctx, now)
	for _, kept := range due {
		if kept.Busy {
			continue
		}
		err = errors.Join(err, q.withSchedule(ctx, kept.Name, func(tx *store.Store, kept store.Schedule, c Schedule, t timetable) error {
			if kept.Busy || kept.Paused || kept.Next.IsZero() || kept.Next.After(now) { // another process was first
				return nil
			}
			// A time within the grace is not missed, even if earlier ones were.
			recent := kept.Next
			if now.Sub(recent) > grace {
				recent = t.next(kept.Next, now.Add(-grace))
			}
			if c.When.Missed != "skip" || !recent.IsZero() && !recent.After(now) {
				if _, err := q.fire(ctx, tx, c); err != nil {
					return err
				}
			}
			kept.Next = t.next(kept.Next, now)
			return tx.MoveSchedule(ctx, kept)
		}))
	}
	return err
}
