package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/agent"
	"errand/internal/engine"
	"errand/tool"
)

const taskTool = "errand_run"

type taskArgs struct {
	Task string `json:"task"`
	URL  string `json:"url,omitempty" jsonschema:"Where to start; else the current page" tool:"url"`
}

func (c *client) newTaskTool() *tool.Tool {
	const description = "Hand a whole task, in plain words, to errand's local model. It works in this browser."
	return tool.New(tool.Spec{Name: taskTool, Description: description}, c.runTask)
}

func (c *client) runTask(ctx context.Context, args taskArgs) (tool.Result, error) {
	if strings.TrimSpace(args.Task) == "" {
		return tool.Result{}, errors.New("say what to do in task")
	}
	c.session.Clear()
	report := c.session.Run(ctx, engine.Task{Request: args.Task, URL: args.URL})
	c.session.Forget()
	text, err := json.Marshal(report)
	if err == nil && report.Status != agent.Done {
		err = errors.New(string(text))
	}
	return report.Result(string(text)), err
}

// progress tells the client of each step of a task or a long call, if it asked to be told.
func (c *client) progress(event agent.Event) {
	running := c.latest.Load()
	waiting := running.request.Load()
	token := waiting.Params.GetProgressToken()
	message := event.Note
	if event.Step != nil {
		message = cmp.Or(strings.TrimSpace(event.Step.Call.Name+" "+string(event.Step.Call.Args)), event.Step.Thought)
	}
	if message == "" {
		return
	}
	running.lastStep.Store(&message)
	if token == nil || waiting.ctx.Err() != nil { // a token is good only until its request has its reply
		return
	}
	running.reports++
	// A client that has gone cancels the task anyway.
	_ = waiting.Session.NotifyProgress(waiting.ctx, &sdk.ProgressNotificationParams{ProgressToken: token, Progress: running.reports, Message: message})
}
