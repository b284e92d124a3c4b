package library

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"errand/internal/store"
	"errand/internal/workflow"
	"errand/tool"
)

// maxCalls bounds the steps that call another workflow, counted at every depth.
const maxCalls = 200

// Plan is an entry that is ready to run.
type Plan struct {
	workflow.Plan
	// Entries are the workflow itself, and then those that it calls.
	Entries []Entry
}

// Ref is that of the workflow itself.
func (p *Plan) Ref() string { return p.Entries[0].Ref }

// Foreign is true when someone else wrote a part of it.
func (p *Plan) Foreign() bool {
	return slices.ContainsFunc(p.Entries, func(e Entry) bool { return e.Origin == Shared })
}

// Secrets lists the secrets that it may type.
func (p *Plan) Secrets() (names []string) {
	for _, entry := range p.Entries {
		for step := range entry.Steps.All() {
			names = append(names, step.Secrets()...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// digest is of all that the plan does, but not of its comments or its layout.
func (p *Plan) digest() string {
	hash := sha256.New()
	for _, entry := range p.Entries {
		fmt.Fprintln(hash, workflow.Inline(entry.Workflow))
	}
	return fmt.Sprintf("%x", hash.Sum(nil))
}

// Plan finds all that a workflow calls, and checks them against the tools that lookup knows.
func (l *Library) Plan(ctx context.Context, entry Entry, lookup func(string) *tool.Tool) (*Plan, error) {
	p := &Plan{Plan: workflow.Plan{Workflow: entry.Workflow, Callees: map[*workflow.Step]*workflow.Workflow{}}}
	if err := l.gather(ctx, p, entry, nil); err != nil {
		return nil, err
	}
	for _, part := range p.Entries {
		if err := part.CheckTools(lookup); err != nil {
			return nil, err
		}
	}
	approved, err := l.Store.Document(ctx, approvalsShelf, entry.Ref)
	digest, undeclared, _ := strings.Cut(approved, " ")
	if p.Approved = digest == p.digest(); p.Approved {
		for effect := range strings.FieldsSeq(undeclared) {
			p.Undeclared = append(p.Undeclared, tool.Effect(effect))
		}
	}
	return p, err
}

func (l *Library) gather(ctx context.Context, p *Plan, entry Entry, callers []string) error {
	p.Entries, callers = append(p.Entries, entry), append(slices.Clip(callers), entry.Ref)
	for step := range entry.Steps.All() {
		if step.Workflow == "" {
			continue
		}
		callee, err := l.callee(ctx, entry, step.Workflow)
		switch {
		case err != nil:
		case slices.Contains(callers, callee.Ref):
			err = fmt.Errorf("the workflows call each other in a cycle: %s", strings.Join(append(callers, callee.Ref), " → "))
		case len(p.Entries) > maxCalls:
			err = fmt.Errorf("more than %d steps call other workflows", maxCalls)
		default:
			err = entry.CheckCall(step, callee.Workflow)
		}
		if err != nil {
			return &workflow.Error{File: entry.File, Line: step.Line, Err: err}
		}
		p.Callees[step] = callee.Workflow
		if err := l.gather(ctx, p, callee, callers); err != nil {
			return err
		}
	}
	return nil
}

// callee looks beside the caller first. A shared workflow can call nothing but its own source's.
func (l *Library) callee(ctx context.Context, caller Entry, name string) (Entry, error) {
	source, _, _ := strings.Cut(caller.Ref, "/")
	switch plain := workflow.CheckName(name); {
	case plain != nil && (isFile(name) || caller.Origin == Shared):
		return Entry{}, plain
	case caller.Origin == Shared:
		return l.Find(ctx, source+"/"+name)
	case caller.Origin == Loose && plain == nil:
		if path, exists := fileIn(filepath.Dir(caller.File), name); exists {
			return l.read(path)
		}
	}
	return l.Find(ctx, name)
}

// Approve grants a plan its effects for as long as nothing in it changes, or withdraws that.
func (l *Library) Approve(ctx context.Context, p *Plan, granted bool) error {
	approval := store.Document{Shelf: approvalsShelf, Name: p.Ref()}
	if granted {
		approval.Content = p.digest()
		for _, effect := range p.Undeclared {
			approval.Content += " " + string(effect)
		}
	}
	return l.Store.Put(ctx, approval)
}
