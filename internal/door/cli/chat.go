package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/engine"
)

const chatHelp = "Say a task, and while it runs, a correction. /clear forgets the conversation, /exit leaves, and Ctrl-C stops a task."

func (a *app) chatCommand() *cobra.Command {
	var f flags
	var url string
	cmd := newCommand("chat", "Give one task after another to the same browser and conversation")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return a.withSession(cmd.Context(), &f, "chat", func(session *engine.Session) error {
			a.say(chatHelp)
			for {
				if over, err := a.chatTurn(cmd.Context(), session, &url, f.fresh); over {
					return err
				}
			}
		})
	}
	cmd.Flags().StringVar(&url, "url", "", "`address` to start at")
	f.addBrowser(cmd.Flags())
	f.addModel(cmd.Flags())
	f.addMemory(cmd.Flags())
	return cmd
}

// chatTurn reads a line and does it. Ctrl-C during a task stops the task, and at the prompt the chat.
func (a *app) chatTurn(parent context.Context, session *engine.Session, url *string, fresh bool) (over bool, err error) {
	ctx, stop := interruptible(parent)
	defer stop()
	line, err := a.prompt(ctx, "> ")
	switch {
	case errors.Is(err, io.EOF), line == "/exit", line == "/quit":
		a.endLine()
		return true, nil
	case err != nil:
		return true, err
	case line == "/clear":
		session.Clear()
		a.say("The conversation is cleared; the browser is as it was.")
	case strings.HasPrefix(line, "/"):
		a.say(chatHelp)
	case line != "":
		a.showReport(session.Run(ctx, engine.Task{Request: line, URL: *url, Fresh: fresh}))
		*url = ""
	}
	return false, nil
}
