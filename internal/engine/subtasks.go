package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"errand/agent"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

const (
	subtaskTool = "subtasks"
	// maxSubtasks run side by side, each for at most subtaskSteps. They go maxDepth deep.
	maxSubtasks  = 4
	subtaskSteps = 15
	maxDepth     = 2
	// maxSummary is in characters.
	maxSummary = 600
)

type subtaskArgs struct {
	Tasks []string `json:"tasks" tool:"alias=task"`
}

func (s *Session) subtaskTool() *tool.Tool {
	return tool.New(tool.Spec{
		Name:        subtaskTool,
		Description: "Have helpers do separate parts of the task side by side.\nEach starts on this page, knows only its own words, and gives back a summary.",
	}, s.runSubtasks)
}

func (s *Session) runSubtasks(ctx context.Context, args subtaskArgs) (result tool.Result, err error) {
	if len(args.Tasks) == 0 || len(args.Tasks) > maxSubtasks {
		return result, fmt.Errorf("give from 1 to %d tasks", maxSubtasks)
	}
	state, err := s.skills.State(ctx)
	if err != nil {
		return result, err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var door sync.Mutex // which takes one question or one line at a time
	var running sync.WaitGroup
	helpers, reports, failures := make([]*Session, len(args.Tasks)), make([]Report, len(args.Tasks)), make([]error, len(args.Tasks))
	for i, task := range args.Tasks {
		options := s.helperOptions(i+1, &door)
		options.state = state
		helper, start := s.engine.NewSession(options), s.URL()
		helpers[i] = helper
		helper.skills.Inherit(s.skills.Session)
		helper.Offer(s.added...)
		running.Go(func() {
			defer helper.Close(context.WithoutCancel(ctx))
			reports[i] = helper.record(ctx, task, start, func(report *Report) error {
				failures[i] = helper.help(ctx, task, start, report)
				return failures[i]
			})
			if endsTask(failures[i]) {
				stop()
			}
		})
	}
	running.Wait()
	var lines []string
	for i, report := range reports {
		s.skills.Inherit(helpers[i].skills.Session)
		s.spent.add(report.ModelCalls, report.PromptTokens, report.CachedTokens)
		lines = append(lines, fmt.Sprintf("%d. %s (run %d): %s", i+1, report.Status, report.Run, view.Inline(report.Answer+" "+report.Error, maxSummary)))
		if result.Files = append(result.Files, report.Files...); endsTask(failures[i]) {
			err = errors.Join(err, failures[i])
		}
	}
	result.Text = strings.Join(lines, "\n")
	return result, err
}

func endsTask(err error) bool {
	return errors.Is(err, tool.ErrNeedsHuman) || errors.Is(err, tool.ErrFatal)
}

func (s *Session) helperOptions(number int, door *sync.Mutex) SessionOptions {
	options := SessionOptions{Door: s.options.Door, Attended: s.attended, Wait: s.options.Wait, parent: s, depth: s.options.depth + 1}
	options.Ask = func(ctx context.Context, q guard.Question) (guard.Reply, error) {
		door.Lock()
		defer door.Unlock()
		if ctx.Err() != nil {
			return guard.Reply{}, ctx.Err()
		}
		return s.options.Ask.Put(ctx, q)
	}
	options.OnEvent = func(event agent.Event) {
		if step := event.Step; step != nil {
			event.Note = view.Inline(step.Call.Name+" "+string(step.Call.Args), 120)
		}
		door.Lock()
		defer door.Unlock()
		if event.Note != "" {
			s.note("subtask %d: %s", number, event.Note)
		}
	}
	return options
}

// help does a subtask. Its words are a model's, so they name no site and no recipient.
func (s *Session) help(ctx context.Context, task, start string, report *Report) error {
	if strings.HasPrefix(start, "http") {
		if _, err := s.Registry.Run(ctx, tool.Call{Name: "browser_navigate", Args: []byte(workflow.Inline(map[string]string{"url": start}))}); err != nil {
			return err
		}
	}
	return s.delegate(ctx, task, nil, report)
}
