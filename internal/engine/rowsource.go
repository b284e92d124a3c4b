package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/run/sheet"
	"errand/internal/skills/session"
	"errand/internal/workflow"
	"errand/tool"
)

// read gets the rows from their file, their page or the workflow that collects them, and shows the matching.
func (p *rowsPass) read(ctx context.Context) (err error) {
	var table *extract.Table
	switch {
	case p.order.File != "":
		table, err = p.order.Load(p.plan.Workflow)
	case p.order.URL != "":
		table, err = p.readPage(ctx)
	default:
		table, err = p.readByWorkflow(ctx)
	}
	if err != nil {
		return err
	}
	if p.sheet, err = sheet.New(p.plan.Workflow, p.order, table, p.shared); err != nil {
		return err
	}
	if p.sheet.Matching != nil {
		p.note("%s has %s.\n%s", p.order.Source(), session.Count(len(p.sheet.Rows), "row"), p.sheet.Matching)
	}
	return nil
}

// readPage fails unless it has the whole list.
func (p *rowsPass) readPage(ctx context.Context) (*extract.Table, error) {
	url := p.order.URL
	p.listSites = []string{url}
	if !p.inTool {
		defer p.pilot.Bound(url, url)()
	}
	var err error
	if !p.isOnList && p.URL() != "" && strings.Contains(url, "#") { // or else it might not be loaded again
		_, err = p.call(ctx, "browser_navigate", map[string]any{"url": "about:blank"})
	}
	switch {
	case p.isOnList || err != nil:
	case p.inTool: // its address is not the person's word
		if _, err = p.call(ctx, "browser_navigate", map[string]any{"url": url}); err == nil {
			err = p.skills.Arrived()
		}
	default:
		err = p.arrive(session.DrivenBy(ctx, session.Agent), url, "--for-each a workflow that signs in and collects the rows")
	}
	if err != nil {
		return nil, err
	}
	reply, err := p.call(ctx, "browser_extract", map[string]any{"target": p.order.Target, "where": p.order.Where})
	if err != nil {
		return nil, fmt.Errorf("no row was run, since the list could not be read: %w", err)
	}
	p.note("%s", reply.Text)
	return reply.Table, nil
}

func (p *rowsPass) call(ctx context.Context, name string, args map[string]any) (session.Reply, error) {
	result, err := p.Registry.Run(ctx, tool.Call{Name: name, Args: json.RawMessage(workflow.Inline(args))})
	return session.ReplyOf(result), err
}

// readByWorkflow returns the rows that a workflow has collected last.
func (p *rowsPass) readByWorkflow(ctx context.Context) (*extract.Table, error) {
	plan, err := p.Plan(ctx, p.order.Workflow)
	if err != nil {
		return nil, err
	}
	params, err := plan.Bind(p.order.Params)
	if err == nil {
		err = p.checkTrusted(plan)
	}
	if err == nil {
		err = p.openOwnTab(ctx)
	}
	if err != nil {
		return nil, err
	}
	p.listSites = plan.SitesFor(params)
	before := p.Collected()
	runner := p.runner(plan.Plan, startOf(plan, params))
	runner.Foreign, runner.Recorder = plan.Foreign(), unresumable{runRecorder{p.Session, ctx, plan}}
	outcome, err := p.play(ctx, runner, &Report{})
	p.report.Steps += outcome.Steps
	if err != nil {
		return nil, fmt.Errorf("no row was run, since the list could not be read: %w", err)
	}
	p.keepRepairs(ctx, plan, outcome.Repairs)
	if p.Collected() == before {
		return nil, fmt.Errorf("%s has collected no table: it needs a step with browser_extract", plan.Ref())
	}
	return p.Collected(), nil
}
