package webmcp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp/jsonv2"

	"errand/internal/browser"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// maxFailure is how many characters of a tool's error are quoted.
const maxFailure = 500

// compact writes JSON on one line, with the letters that the browser has escaped written out.
func compact(data json.RawMessage) string {
	value := jsonv2.Value(bytes.Clone(data))
	_ = value.Format() // what it cannot read stays as it is
	return string(value)
}

// read gives an answer as text. Many tools answer as an MCP server would, with a list of contents and perhaps isError.
func read(answer *browser.ToolAnswer) (text string, failed bool) {
	if answer.Failure != "" {
		return answer.Failure, true
	}
	if json.Unmarshal(answer.Output, &text) == nil {
		return text, false
	}
	var result struct {
		Content []struct{ Type, Text string }
		IsError bool
	}
	err := json.Unmarshal(answer.Output, &result)
	var parts []string
	for _, part := range result.Content {
		if part.Type == "" {
			return compact(answer.Output), result.IsError
		}
		parts = append(parts, cmp.Or(part.Text, "(left out: "+part.Type+")"))
	}
	if err != nil || parts == nil {
		return compact(answer.Output), result.IsError
	}
	return strings.Join(parts, "\n"), result.IsError
}

// tell says what a tool has answered. It leaves room for how the page has changed.
func (s *Skill) tell(answer *browser.ToolAnswer) (text string, err error) {
	name := s.shown(answer.Tool, maxName)
	text, failed := read(answer)
	if failed {
		return "", fmt.Errorf("the page's tool %s failed: %q", name, s.shown(text, maxFailure))
	}
	if text == "" || text == "undefined" {
		return fmt.Sprintf("Called %s.", name), nil
	}
	lines := strings.Split(s.Hide(text), "\n")
	for i, line := range lines {
		lines[i] = s.shown(line, math.MaxInt)
	}
	return fmt.Sprintf("%s answered: %s", name, view.Clip(strings.Join(lines, "\n"), s.Budget*2/3, "left out")), nil
}

func (s *Skill) reportAnswer(ctx context.Context, answer *browser.ToolAnswer) (session.Reply, error) {
	text, err := s.tell(answer)
	if err != nil {
		return session.Reply{}, err
	}
	isRepeated := s.Readout(text).Unchanged
	reply, err := s.ReportBeside(ctx, text)
	if reply.Unchanged {
		reply.Details, reply.Unchanged = nil, isRepeated
	}
	return reply, err
}

// AfterCall passes on an answer that has come during a later action. It also has a failed call say what it has sent,
// so that the call is not made again in ignorance of that.
func (s *Skill) AfterCall(ctx context.Context, spec tool.Spec, reply session.Reply, err error) (session.Reply, error) {
	writes := session.CallOf(ctx).Trace.Writes
	if i := slices.IndexFunc(writes, trace.Write.Happened); i >= 0 && err != nil && spec.Name == CallTool {
		return reply, fmt.Errorf("%w. Note: the site has accepted a write of this call's (%s %s)", err, writes[i].Method, writes[i].URL)
	}
	if s.Tab() == nil || err != nil || spec.Effect == tool.Read {
		return reply, err
	}
	if answer := s.Tab().TakeToolAnswer(); answer != nil {
		text, failure := s.tell(answer)
		if failure != nil {
			text = "Note: " + failure.Error() + "."
		}
		reply.Details = append(reply.Details, text)
	}
	return reply, nil
}
