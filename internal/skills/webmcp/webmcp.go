// Package webmcp lists and calls the tools that a page declares by WebMCP. All that a page says of its tools, and all
// that they return, is page text: it is bounded, its secrets are masked, and it grants nothing.
package webmcp

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// The names of the two tools.
const (
	ListTool = "browser_page_tools"
	CallTool = "browser_page_call"
)

const (
	// maxName and maxDescription bound, in characters, what a list shows of a tool.
	maxName        = 200
	maxDescription = 300
	// declarationPatience is how long a page that has just loaded may take to declare a tool that a workflow calls.
	declarationPatience = 5 * time.Second
)

// Skill offers a page's tools through two fixed ones, so that a client's list of tools never changes.
type Skill struct {
	*session.Session
}

// Tools lists a page's tools, and calls one.
func (s *Skill) Tools() []*tool.Tool {
	offered := func() bool { return s.Tab() != nil && s.Tab().PageTools() != nil }
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: ListTool, Effect: tool.Read, Usable: offered, Description: "List the tools that the page offers.",
		}, s.list),
		session.Declare(s.Session, tool.Spec{Name: CallTool, Usable: offered, Description: "Call one of the page's tools."}, s.call),
	}
}

type listArgs struct {
	Name string `json:"name,omitempty" tool:"advanced"`
}

func (s *Skill) list(ctx context.Context, args listArgs) (session.Reply, error) {
	if args.Name != "" {
		found, err := s.find(ctx, args.Name)
		if err != nil {
			return session.Reply{}, err
		}
		return s.Readout(view.Clip(s.describe(found, s.Budget), s.Budget, "left out")), nil
	}
	if _, err := s.Look(ctx); err != nil {
		return session.Reply{}, err
	}
	tools := s.Tab().PageTools()
	if tools == nil {
		return s.Readout("This page offers no tools."), nil
	}
	var whole, brief, names []string
	for _, t := range tools {
		whole = append(whole, s.describe(t, maxDescription))
		brief = append(brief, s.headline(t, maxDescription/3))
		names = append(names, s.shown(t.Name, maxName))
	}
	const more = "Give a name to see that tool's arguments.\n"
	for _, text := range []string{strings.Join(whole, "\n"), more + strings.Join(brief, "\n")} {
		if view.Tokens(text) <= s.Budget {
			return s.Readout(text), nil
		}
	}
	return s.Readout(view.Clip(more+strings.Join(names, " "), s.Budget, "left out")), nil
}

func (s *Skill) headline(t browser.PageTool, length int) string {
	return fmt.Sprintf("%s: %q", s.shown(t.Name, maxName), s.shown(t.Description, length))
}

func (s *Skill) describe(t browser.PageTool, length int) string {
	text := s.headline(t, length)
	if len(t.Schema) > 0 {
		text += "\n  arguments: " + s.shown(compact(t.Schema), math.MaxInt)
	}
	if t.Form != nil && !t.Submits {
		text += "\n  It fills in a form, and does not send it."
	}
	return text
}

// shown makes a page's text one line of at most so many characters. It masks first, so that no secret is cut in half.
func (s *Skill) shown(text string, length int) string {
	text = view.Inline(s.Hide(text), math.MaxInt)
	return view.Inline(s.Hide(text), length)
}

// find looks at the page, and returns its tool of a name.
func (s *Skill) find(ctx context.Context, name string) (browser.PageTool, error) {
	deadline := time.Now()
	if session.DriverOf(ctx) == session.Workflow {
		deadline = deadline.Add(declarationPatience)
	}
	for {
		if _, err := s.Look(ctx); err != nil {
			return browser.PageTool{}, err
		}
		tools := s.Tab().PageTools()
		if i := slices.IndexFunc(tools, func(t browser.PageTool) bool { return t.Name == name }); i >= 0 {
			return tools[i], nil
		}
		if time.Now().After(deadline) {
			return browser.PageTool{}, fmt.Errorf("this page has no tool %q: see %s", view.Inline(name, maxName), ListTool)
		}
		if err := browser.Pause(ctx, 4*session.WaitPoll); err != nil {
			return browser.PageTool{}, err
		}
	}
}
