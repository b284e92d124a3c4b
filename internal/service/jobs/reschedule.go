package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	"errand/internal/engine"
	"errand/internal/store"
	"errand/internal/workflow"
)

// stored returns a schedule as it is kept, with nothing hidden.
func (q *Queue) stored(ctx context.Context, name string) (store.Schedule, error) {
	all, err := q.Store.Schedules(ctx)
	if err != nil {
		return store.Schedule{}, err
	}
	i := slices.IndexFunc(all, func(kept store.Schedule) bool { return kept.Name == name })
	if i < 0 {
		return store.Schedule{}, fmt.Errorf("%w schedule: %s", store.ErrNotFound, name)
	}
	return all[i], nil
}

// Replace changes a schedule, which keeps its runs. It keeps its next time unless its times are others, and what it has
// seen unless it looks at something else. A value that Standing has hidden stays, if it is given back as it was shown.
func (q *Queue) Replace(ctx context.Context, e *engine.Engine, c Schedule) (Standing, error) {
	before, err := q.stored(ctx, c.Name)
	if err != nil {
		return Standing{}, err
	}
	old, _, err := read(before)
	if err != nil {
		return Standing{}, err
	}
	shown, err := q.standing(ctx, before)
	if err != nil {
		return Standing{}, err
	}
	c.Job.restoreHidden(shown.Job, old.Job)
	if err := c.checkJob(ctx, e); err != nil {
		return Standing{}, err
	}
	var after store.Schedule
	err = e.Store().Atomically(ctx, func(tx *store.Store) (err error) {
		if after, err = tx.HoldSchedule(ctx, c.Name); err != nil {
			return err
		}
		if c.When != old.When {
			if after.Next, err = c.first(time.Now()); err != nil {
				return err
			}
		}
		if c.Job.subject() != old.Job.subject() {
			if after.Busy {
				return badInput("a run of %s has not ended: try again when it has", c.Name)
			}
			if err := tx.SetSeen(ctx, c.Name, ""); err != nil {
				return err
			}
		}
		after.Definition = workflow.Inline(c)
		return tx.ReplaceSchedule(ctx, after)
	})
	if err != nil {
		return Standing{}, err
	}
	return q.standing(ctx, after)
}

// subject differs between two jobs whose results cannot be compared.
func (j Job) subject() string {
	j.Bounds = engine.Bounds{}
	if j.Watch != nil {
		spec := *j.Watch
		spec.When = "" // the rule only says what is told
		j.Watch = &spec
	}
	return workflow.Inline(j)
}
