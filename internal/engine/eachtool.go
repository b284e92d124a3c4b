package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"errand/agent"
	"errand/internal/guard/site"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/run/sheet"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// EachTool runs a workflow for each row of a list.
const EachTool = "errand_each"

// NameList has an order take its rows from what a word names: a workflow if there is one, and else a page.
func (e *Engine) NameList(ctx context.Context, order *sheet.Order, list string) error {
	_, err := e.Library.Find(ctx, list)
	isAddress := strings.ContainsAny(list, ".:") && site.Of(tool.CompleteURL(list)) != ""
	switch {
	case err == nil && !strings.Contains(list, "://"):
		order.Workflow = list
	case isAddress && !strings.HasSuffix(list, ".yaml"):
		order.URL = list
	default:
		return fmt.Errorf("%q is neither a web address nor a workflow: %w", list, err)
	}
	return nil
}

type eachArgs struct {
	Workflow   string            `json:"workflow"`
	List       string            `json:"list,omitempty" jsonschema:"URL, or a workflow that collects rows; else this page" tool:"alias=url"`
	Target     string            `json:"target,omitempty"`
	Where      string            `json:"where,omitempty"`
	Key        []string          `json:"key,omitempty" jsonschema:"Columns; each key is done once ever"`
	Map        map[string]string `json:"map,omitempty" jsonschema:"Parameter to column"`
	Params     map[string]any    `json:"params,omitempty" tool:"alias=set"`
	ListParams map[string]any    `json:"list_params,omitempty"`
	Again      bool              `json:"again,omitempty"`
	OnlyNew    bool              `json:"only_new,omitempty"`
	DryRun     bool              `json:"dry_run,omitempty"`
}

// NewEachTool returns EachTool for a client of the session.
func (s *Session) NewEachTool() *tool.Tool {
	return tool.New(tool.Spec{
		Name: EachTool, Family: "chores", Description: "Run a saved workflow for each row of a list that is not yet done.",
	}, s.callEach)
}

// HasWorkflows reports whether any workflow is among the session's tools. It is safe for concurrent use.
func (s *Session) HasWorkflows() bool {
	s.flows.mu.Lock()
	defer s.flows.mu.Unlock()
	return len(s.flows.tools) > 0
}

func (s *Session) passOf(ctx context.Context, args eachArgs) (*rowsPass, error) {
	p := &rowsPass{Session: s, shared: args.Params, isOnList: args.List == "", order: sheet.Order{
		Target: args.Target, Where: args.Where, Key: args.Key, Map: args.Map, Params: args.ListParams, Again: args.Again, OnlyNew: args.OnlyNew,
	}}
	var err error
	if p.isOnList {
		p.order.URL = s.URL()
	} else if err = s.engine.NameList(ctx, &p.order, args.List); err != nil {
		return nil, err
	}
	if err = p.order.Check(); err != nil {
		return nil, err
	}
	s.WorkflowTools(ctx)
	ref, err := s.offeredWorkflow(args.Workflow)
	if err == nil && p.order.Workflow != "" {
		p.order.Workflow, err = s.offeredWorkflow(p.order.Workflow)
	}
	if err == nil {
		p.plan, err = s.Plan(ctx, ref)
	}
	return p, err
}

// offeredWorkflow finds a workflow by its own name or its tool's. A client may run only those that are its tools.
func (s *Session) offeredWorkflow(name string) (ref string, err error) {
	s.flows.mu.Lock()
	defer s.flows.mu.Unlock()
	for i, entry := range s.flows.entries {
		if name == entry.Ref || ListedName(name) == ListedName(s.flows.tools[i].Name) {
			return entry.Ref, nil
		}
	}
	return "", fmt.Errorf("there is no saved workflow %q: do the chore once, then call %s", name, SaveTool)
}

func (s *Session) callEach(ctx context.Context, args eachArgs) (tool.Result, error) {
	p, err := s.passOf(ctx, args)
	if err != nil {
		return tool.Result{}, err
	}
	s.inTool = true
	defer func() { s.inTool = false }()
	defer s.skills.Forget()
	if args.DryRun {
		return p.preview(ctx)
	}
	from := s.URL()
	report := p.start(ctx)
	reply := session.Reply{Files: report.Files, Text: report.Rows.String(), Details: p.described()}
	reply.Trace = &trace.Trace{Run: report.Run, Effects: p.plan.Effects, From: from, To: s.URL(), Changed: true}
	if report.Answer != reply.Text {
		reply.Details = append(reply.Details, view.Clip(report.Answer, s.skills.Budget, "the results have the rest"))
	}
	for _, file := range report.Files {
		reply.Details = append(reply.Details, "Saved "+file)
	}
	if report.Status == agent.Done {
		return reply.Result(), nil
	}
	// Only the message goes on: a cause such as tool.ErrFatal would end the caller's task too.
	return reply.Result(), errors.New(strings.Join(append([]string{report.Error}, reply.Details...), "\n"))
}

// described is the matching of the columns, if it has come to that.
func (p *rowsPass) described() []string {
	if p.sheet == nil || p.sheet.Matching == nil {
		return nil
	}
	return []string{p.sheet.Matching.String()}
}

func (p *rowsPass) preview(ctx context.Context) (tool.Result, error) {
	rows, err := p.due(ctx)
	if err != nil {
		return tool.Result{}, errors.New(err.Error())
	}
	var lines []string
	for _, params := range rows {
		lines = append(lines, workflow.Inline(params))
	}
	reply := session.Reply{Text: fmt.Sprintf("Nothing was done. %d of %d rows would be run.", len(rows), len(p.sheet.Rows))}
	reply.Details = append(p.described(), view.Clip(p.passwords.Hide(strings.Join(lines, "\n")), p.skills.Budget, "left out"))
	return reply.Result(), nil
}
