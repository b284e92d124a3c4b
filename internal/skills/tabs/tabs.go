// Package tabs has the tools for addresses, history, tabs and native dialogs.
package tabs

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// Skill opens pages, and works tabs and native dialogs.
type Skill struct {
	*session.Session
}

// TabTools work tabs and native dialogs.
func (s *Skill) TabTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_tabs", Description: "List, open, close or select tabs.", Usable: func() bool {
			tabs, _ := s.AllTabs()
			return len(tabs) > 1
		}}, s.manageTabs),
		session.Declare(s.Session, tool.Spec{Name: session.DialogTool, Description: "Answer an open dialog.", Usable: func() bool { return s.Dialog() != nil }}, s.HandleDialog),
		session.Declare(s.Session, tool.Spec{Name: "browser_close", Description: "Close all tabs."}, s.closeAll),
	}
}

type tabsArgs struct {
	Action string `json:"action" tool:"enum=list|new|close|select"`
	Index  *int   `json:"index,omitempty"`
	URL    string `json:"url,omitempty" tool:"url,advanced"`
	// IsolatedContext names a set of tabs that shares no cookies or storage with the others.
	IsolatedContext string `json:"isolatedContext,omitempty" tool:"advanced"`
}

func (s *Skill) manageTabs(ctx context.Context, args tabsArgs) (session.Reply, error) {
	if _, err := s.OpenContext(ctx); err != nil {
		return session.Reply{}, err
	}
	switch args.Action {
	case "list":
		return s.Readout(s.listTabs(ctx)), nil
	case "new":
		return s.newTab(ctx, args)
	}
	tabs, tab := s.AllTabs()
	switch {
	case args.Index == nil && args.Action == "select", args.Index == nil && tab == nil:
		return session.Reply{}, errors.New("give the index of a tab:\n" + s.listTabs(ctx))
	case args.Index != nil && (*args.Index < 0 || *args.Index >= len(tabs)):
		return session.Reply{}, fmt.Errorf("there is no tab %d:\n%s", *args.Index, s.listTabs(ctx))
	case args.Index != nil:
		tab = tabs[*args.Index]
	}
	if args.Action == "select" {
		if err := s.Admit(ctx, tab); err != nil {
			return session.Reply{}, err
		}
		s.Select(tab)
		return s.Report(ctx, fmt.Sprintf("Now on tab %d.", *args.Index))
	}
	if err := tab.Context().CloseTab(ctx, tab); err != nil {
		return session.Reply{}, err
	}
	tab.Context().News() // the list says it better
	return session.Reply{Text: "Closed the tab.\n" + s.listTabs(ctx)}, nil
}

func (s *Skill) newTab(ctx context.Context, args tabsArgs) (session.Reply, error) {
	if args.IsolatedContext == "default" {
		args.IsolatedContext = ""
	}
	opened, err := s.EnterContext(ctx, args.IsolatedContext)
	if err == nil {
		_, err = opened.NewTab(ctx)
	}
	if err != nil {
		return session.Reply{}, err
	}
	tabs, current := s.AllTabs()
	did := fmt.Sprintf("Opened tab %d.", slices.Index(tabs, current))
	if args.URL == "" {
		return s.Report(ctx, did)
	}
	result, err := s.navigate(ctx, navigateArgs{args.URL})
	result.Text = did
	return result, err
}

func (s *Skill) listTabs(ctx context.Context) string {
	tabs, current := s.AllTabs()
	if len(tabs) == 0 {
		return "No tab is open."
	}
	var lines []string
	for i, tab := range tabs {
		line := fmt.Sprintf("%d: %s · %s", i, view.Inline(tab.Title(ctx), 80), view.Inline(tab.URL(), 120))
		if tab == current {
			line += " (current)"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func (s *Skill) closeAll(ctx context.Context, _ struct{}) (session.Reply, error) {
	s.Close(ctx)
	return session.Reply{Text: "No tab is open."}, nil
}

// DialogArgs answer a native dialog.
type DialogArgs struct {
	Accept     bool    `json:"accept"`
	PromptText *string `json:"promptText,omitempty" tool:"alias=text"`
}

// HandleDialog answers the open dialog. Accepting is put to the gate.
func (s *Skill) HandleDialog(ctx context.Context, args DialogArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	did := "Dismissed the dialog."
	if dialog := tab.Dialog(); dialog != nil && args.Accept {
		did = "Accepted the dialog."
		effect := s.ForReadOnly(guard.Dialog(dialog.Kind, dialog.Message), dialog.Kind == "confirm" || dialog.Kind == "prompt")
		summary := fmt.Sprintf("accept the dialog %q on %s", view.Inline(dialog.Message, 200), view.Inline(tab.URL(), 120))
		if dialog.Kind == "beforeunload" {
			summary = "leave " + view.Inline(tab.URL(), 120)
		}
		if err := s.Consent(ctx, tool.Intent{Effect: effect, Summary: summary}); err != nil {
			return session.Reply{}, err
		}
		s.ContinueInput(ctx, summary, effect)
		if args.PromptText != nil {
			if err := s.PermitText(ctx, tab.URL(), "into a dialog", *args.PromptText); err != nil {
				return session.Reply{}, err
			}
		}
		if tab.Dialog() != dialog {
			return session.Reply{}, errors.New("that dialog has closed: look again with browser_snapshot")
		}
	}
	if err := tab.Answer(ctx, args.Accept, args.PromptText); err != nil {
		return session.Reply{}, err
	}
	result, err := s.Report(ctx, did)
	result.Unchanged = false // the dialog has gone
	return result, err
}

type olderTabArgs struct {
	Index *int   `json:"index,omitempty"`
	URL   string `json:"url,omitempty" tool:"url"`
}

// OlderTools are those that Playwright MCP once had for tabs and history.
func (s *Skill) OlderTools() (tools []*tool.Tool) {
	for _, action := range []string{"list", "new", "select", "close"} {
		tools = append(tools, session.Declare(s.Session, tool.Spec{Name: "browser_tab_" + action, Family: session.Unlisted}, func(ctx context.Context, args olderTabArgs) (session.Reply, error) {
			return s.manageTabs(ctx, tabsArgs{Action: action, Index: args.Index, URL: args.URL})
		}))
	}
	return append(tools,
		session.Declare(s.Session, tool.Spec{Name: "browser_navigate_forward", Family: session.Unlisted}, s.travel(1, "Went forward.")),
		session.Declare(s.Session, tool.Spec{Name: "browser_go_forward", Family: session.Unlisted}, s.travel(1, "Went forward.")),
		session.Declare(s.Session, tool.Spec{Name: "browser_reload", Family: session.Unlisted}, s.travel(0, "Reloaded.")))
}
