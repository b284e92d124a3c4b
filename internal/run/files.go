package run

import (
	"context"
	"errors"
	"time"

	"errand/internal/browser"
	"errand/internal/page/trace"
	"errand/internal/skills/session"
	"errand/tool"
)

const (
	// longestDownload bounds the wait for a file that has begun to arrive.
	longestDownload = 10 * time.Minute
	readTool        = "browser_read"
)

// awaitFile holds a step to the file that it is known to make. A page may take a while to hand that over.
func (r *Runner) awaitFile(ctx context.Context, a *attempt, result tool.Result) (tool.Result, error) {
	if a.step.Expect == nil || !a.step.Expect.File {
		return result, nil
	}
	for started := time.Now(); len(result.Files) == 0; {
		ready, underWay := r.Kit.Context().FilesToCome()
		waited := time.Since(started)
		if waited > longestDownload || waited > r.Patience && !ready && !underWay && (!r.Kit.Busy() || waited > longestDownload/10) {
			return result, errors.New("it has brought no file, as it did before")
		}
		if err := browser.Pause(ctx, poll); err != nil {
			return result, err
		}
		var err error
		switch {
		case a.step.Tool == readTool: // its PDF had not come up yet
			if err = browser.Pause(ctx, retryPause); err == nil {
				result, err = r.run(ctx, readTool, a.filled.Args)
			}
		case ready:
			var late tool.Result
			late, err = r.run(ctx, trace.SettleTool, map[string]any{})
			result.Files = late.Files
			if reply := session.ReplyOf(late); a.reply.Trace != nil && reply.Trace != nil {
				a.reply.Trace.Writes = append(a.reply.Trace.Writes, reply.Trace.Writes...)
			}
		}
		if err != nil {
			return result, err
		}
	}
	a.reply.Files = result.Files
	return result, nil
}
