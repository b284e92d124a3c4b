package jobs

import (
	"context"
	"fmt"
	"slices"

	"errand/internal/store"
	"errand/internal/workflow"
	"errand/internal/workflow/library"
	"errand/tool"
)

// Break is something that would not go on as before if a workflow were replaced or removed.
type Break struct {
	Kind string `json:"kind" jsonschema:"schedule, batch or workflow"`
	Name string `json:"name"`
	Why  string `json:"why"`
}

// Replacement says what is to take a workflow's place.
type Replacement struct {
	Ref string
	// Next is nil if it is to be removed.
	Next *workflow.Workflow
	// WasApproved is true if it has had its effects unasked, which ends with any change.
	WasApproved bool
}

const workflowGone = "it would have no workflow to run"

// Breaks lists the schedules, the unfinished batches and the other workflows that a replacement would break.
func (q *Queue) Breaks(ctx context.Context, shelf *library.Library, r Replacement) (breaks []Break, err error) {
	schedules, err := q.schedulesOf(ctx, r.Ref)
	if err != nil {
		return nil, err
	}
	for _, c := range schedules {
		if why := r.harmTo(c.Job); why != "" {
			breaks = append(breaks, Break{"schedule", c.Name, why})
		}
	}
	batches, err := q.Batches(ctx, store.Page{})
	if err != nil {
		return nil, err
	}
	for _, batch := range batches {
		if batch.Workflow == r.Ref && batch.Ended < batch.Total {
			breaks = append(breaks, Break{"batch", fmt.Sprint(batch.ID), "it has rows left for the workflow as it is now"})
		}
	}
	entries, err := shelf.List(ctx)
	for _, entry := range entries {
		if why := r.harmToCaller(entry); why != "" {
			breaks = append(breaks, Break{"workflow", entry.Ref, why})
		}
	}
	return breaks, err
}

func (q *Queue) schedulesOf(ctx context.Context, ref string) (found []Schedule, err error) {
	all, err := q.Store.Schedules(ctx)
	for _, kept := range all {
		c, _, _ := read(kept) // one that cannot be read is broken already
		if c.Job.Workflow == ref || c.Job.ForEach != nil && c.Job.ForEach.Workflow == ref {
			found = append(found, c)
		}
	}
	return found, err
}

func (r Replacement) harmTo(job Job) string {
	if r.Next == nil {
		return workflowGone
	}
	var err error
	switch {
	case job.Workflow != r.Ref:
		_, err = r.Next.Bind(job.ForEach.Params)
	case job.ForEach != nil:
		err = job.ForEach.CheckRows(r.Next, job.Params)
	default:
		_, err = r.Next.Bind(job.Params)
	}
	if err != nil {
		return err.Error()
	}
	needsYes := func(effect tool.Effect) bool { return !slices.Contains(job.Allow, effect) }
	if r.WasApproved && slices.ContainsFunc(r.Next.Effects, needsYes) {
		return "it would wait for your yes at each run, until you approve the workflow again"
	}
	return ""
}

func (r Replacement) harmToCaller(caller library.Entry) string {
	if caller.Err != nil || caller.Origin != library.Own {
		return ""
	}
	for step := range caller.Steps.All() {
		if step.Workflow != r.Ref {
			continue
		}
		if r.Next == nil {
			return workflowGone
		}
		if err := caller.CheckCall(step, r.Next); err != nil {
			return err.Error()
		}
	}
	return ""
}

// Redirect has the schedules of a workflow run it by its new name.
func (q *Queue) Redirect(ctx context.Context, from, to string) error {
	schedules, err := q.schedulesOf(ctx, from)
	if err != nil {
		return err
	}
	for _, one := range schedules {
		err := q.withSchedule(ctx, one.Name, func(tx *store.Store, kept store.Schedule, c Schedule, _ timetable) error {
			if c.Job.Workflow == from {
				c.Job.Workflow = to
			}
			if c.Job.ForEach != nil && c.Job.ForEach.Workflow == from {
				c.Job.ForEach.Workflow = to
			}
			kept.Definition = workflow.Inline(c)
			return tx.ReplaceSchedule(ctx, kept)
		})
		if err != nil {
			return err
		}
	}
	return nil
}
