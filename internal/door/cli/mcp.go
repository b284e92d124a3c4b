package cli

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"errand/internal/door/mcp"
	"errand/internal/engine"
	"errand/internal/skills/personal"
)

func (a *app) mcpCommand() *cobra.Command {
	var f flags
	var options mcp.Options
	var host string
	var port int
	cmd := newCommand("mcp", "Serve the browser tools to an MCP client, over standard input and output or over HTTP")
	cmd.RunE = command(func(ctx context.Context, _ []string) error {
		if err := mcp.CheckFamilies(options.Families); err != nil {
			return usageError{err}
		}
		if options.ReplyWithin < 0 {
			return usagef("--reply-within cannot be negative")
		}
		options.WaitsForAnswers = f.options.Wait > 0
		if f.extension {
			options.Families = append(options.Families, personal.ExtensionFamily)
		}
		return a.withEngine(ctx, &f, func(e *engine.Engine) error {
			if port < 0 {
				return mcp.ServeStdio(ctx, e, options, a.stdin, a.stdout)
			}
			listener, err := mcp.Listen(host, strconv.Itoa(port), options.Token)
			if errors.Is(err, mcp.ErrNeedsToken) {
				return usageError{err}
			}
			if err != nil {
				return fmt.Errorf("%w: choose another --port or --host", err)
			}
			a.sayf("Serving MCP at http://%s/mcp, and for older clients at http://%[1]s/sse", listener.Addr())
			return mcp.ServeHTTP(ctx, e, listener, options)
		})
	})
	cmd.Flags().StringSliceVar(&options.Families, "caps", nil, "`families` of tools to list from the start: "+strings.Join(mcp.Families, ", "))
	cmd.Flags().DurationVar(&options.ReplyWithin, "reply-within", mcp.DefaultReplyWithin,
		"how long a call runs before the client gets a handle to wait on; 0 for no limit")
	cmd.Flags().IntVar(&port, "port", -1, "serve HTTP on this `port`; 0 picks a free one")
	cmd.Flags().StringVar(&host, "host", "127.0.0.1", "`address` to serve HTTP on")
	cmd.Flags().StringVar(&options.Token, "token", "", "bearer `token` that HTTP clients must send; better given as ERRAND_TOKEN")
	f.addBrowser(cmd.Flags())
	f.addModel(cmd.Flags())
	f.addNoMemory(cmd.Flags())
	return cmd
}
