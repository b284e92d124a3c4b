package run

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/skills"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/tool"
)

// eachTool does the same steps on the chosen rows of a list.
const eachTool = "browser_each"

// Tools returns all the browser's tools: the kit's, and those that are made of steps.
func (x *Executor) Tools() []*tool.Tool {
	each := session.Declare(x.Kit.Session, tool.Spec{
		Name: eachTool, Usable: x.Kit.HasLongList,
		Description: "Do steps on every chosen row of a list.\nOn all its pages. Choose by where or a yes/no question; dry_run shows rows and columns.",
	}, x.each)
	return append(x.Kit.Tools(), each, x.Kit.Mail.ReportTool(x))
}

// ListTools is Tools for looking at: they have no browser, and cannot be run.
func ListTools() []*tool.Tool { return (&Executor{Kit: skills.New(session.Options{})}).Tools() }

type eachArgs struct {
	Target   string    `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	Where    string    `json:"where,omitempty" jsonschema:"Such as: unread and sender contains \"Ann\"" tool:"expected,alias=condition|rule|filter"`
	Question string    `json:"question,omitempty" tool:"alias=ask"`
	Steps    []rowStep `json:"steps,omitempty" tool:"expected"`
	DryRun   bool      `json:"dry_run,omitempty" tool:"advanced"`
	MaxPages int       `json:"maxPages,omitempty" tool:"advanced"`
}

// ReadEach implements mail.RowReader.
func (x *Executor) ReadEach(ctx context.Context, where string) (session.Reply, error) {
	return x.each(ctx, eachArgs{Where: where, Steps: []rowStep{{Do: "read"}}})
}

func (x *Executor) each(ctx context.Context, args eachArgs) (session.Reply, error) {
	if err := checkRowSteps(args.Steps, args.DryRun); err != nil {
		return session.Reply{}, err
	}
	l := x.newRowLoop(ctx, args.Steps)
	if l.list == nil {
		rule := rows.Rule{Target: args.Target, Where: args.Where, Question: args.Question, MaxPages: args.MaxPages, Unbounded: args.DryRun}
		choice, err := l.choose(ctx, rule)
		if err != nil {
			return session.Reply{}, err
		}
		if args.DryRun || len(choice.Items) == 0 {
			return x.preview(ctx, choice)
		}
	}
	stopped := l.run(ctx)
	failures := l.list.count(failed)
	session.CallOf(ctx).Trace.Failures = failures
	table := l.list.table()
	x.Kit.Rows.Keep("", table)
	reply, err := x.Kit.Rows.Present(ctx, l.list.Summary+"\n"+l.list.tally(), table, "")
	if l.caller == nil {
		reply.Files = l.runner.outcome.Files
	}
	if stopped == nil && failures == len(l.list.Rows) {
		stopped = errors.New("no row could be done")
	}
	if stopped != nil {
		return reply, fmt.Errorf("%w. %s", stopped, l.list.tally())
	}
	return reply, err
}

// preview is the reply when nothing is done to the rows.
func (x *Executor) preview(ctx context.Context, choice rows.Choice) (session.Reply, error) {
	table := &extract.Table{Columns: choice.Columns}
	for _, item := range choice.Items {
		table.Rows = append(table.Rows, item.Cells)
	}
	x.Kit.Rows.Keep("", table)
	summary := fmt.Sprintf("%s Nothing was done. A rule can use: %s.", choice.Summary, strings.Join(choice.RuleColumns, ", "))
	reply, err := x.Kit.Rows.Present(ctx, summary, table, "")
	reply.Unchanged = err == nil && x.Kit.Readout(reply.String()).Unchanged
	return reply, err
}
