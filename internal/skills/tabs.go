package skills

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/view"
	"errand/tool"
)

const dialogTool = "browser_handle_dialog"

func (s *Session) tabTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s, tool.Spec{Name: "browser_tabs", Description: "List, open, close or select tabs.", Usable: func() bool {
			tabs, _ := s.tabs()
			return len(tabs) > 1
		}}, s.manageTabs),
		declare(s, tool.Spec{Name: dialogTool, Description: "Answer an open dialog.", Usable: func() bool { return s.dialog() != nil }}, s.handleDialog),
	}
}

func (s *Session) tabs() (tabs []*browser.Tab, current *browser.Tab) {
	if s.context == nil {
		return nil, nil
	}
	return s.context.Tabs()
}

type tabsArgs struct {
	Action string `json:"action" tool:"enum=list|new|close|select"`
	Index  *int   `json:"index,omitempty"`
	URL    string `json:"url,omitempty" tool:"url,advanced"`
}

func (s *Session) manageTabs(ctx context.Context, args tabsArgs) (tool.Result, error) {
	if _, err := s.open(ctx); err != nil {
		return tool.Result{}, err
	}
	switch args.Action {
	case "list":
		return s.read(s.listTabs(ctx)), nil
	case "new":
		return s.newTab(ctx, args)
	}
	tabs, tab := s.tabs()
	switch {
	case args.Index == nil && args.Action == "select", args.Index == nil && tab == nil:
		return tool.Result{}, errors.New("give the index of a tab:\n" + s.listTabs(ctx))
	case args.Index != nil && (*args.Index < 0 || *args.Index >= len(tabs)):
		return tool.Result{}, fmt.Errorf("there is no tab %d:\n%s", *args.Index, s.listTabs(ctx))
	case args.Index != nil:
		tab = tabs[*args.Index]
	}
	if args.Action == "select" {
		s.context.Select(tab)
		return s.report(ctx, fmt.Sprintf("Now on tab %d.", *args.Index))
	}
	if err := s.context.CloseTab(ctx, tab); err != nil {
		return tool.Result{}, err
	}
	s.context.News() // the list says it better
	return tool.Result{Text: "Closed the tab.\n" + s.listTabs(ctx)}, nil
}

func (s *Session) newTab(ctx context.Context, args tabsArgs) (tool.Result, error) {
	if _, err := s.context.NewTab(ctx); err != nil {
		return tool.Result{}, err
	}
	tabs, _ := s.tabs()
	did := fmt.Sprintf("Opened tab %d.", len(tabs)-1)
	if args.URL == "" {
		return s.report(ctx, did)
	}
	result, err := s.navigate(ctx, navigateArgs{args.URL})
	result.Text = did + "\n" + result.Text
	return result, err
}

func (s *Session) listTabs(ctx context.Context) string {
	tabs, current := s.tabs()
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

type dialogArgs struct {
	Accept     bool    `json:"accept"`
	PromptText *string `json:"promptText,omitempty" tool:"alias=text"`
}

func (s *Session) handleDialog(ctx context.Context, args dialogArgs) (tool.Result, error) {
	tab, err := s.current(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	did := "Dismissed the dialog."
	if dialog := tab.Dialog(); dialog != nil && args.Accept {
		did = "Accepted the dialog."
		summary := fmt.Sprintf("accept the dialog %q on %s", view.Inline(dialog.Message, 200), view.Inline(tab.URL(), 120))
		if err := tool.Permit(ctx, tool.Intent{Effect: guard.Dialog(dialog.Kind, dialog.Message), Summary: summary}); err != nil {
			return tool.Result{}, err
		}
		if tab.Dialog() != dialog {
			return tool.Result{}, errors.New("that dialog has closed: look again with browser_snapshot")
		}
	}
	if err := tab.Answer(ctx, args.Accept, args.PromptText); err != nil {
		return tool.Result{}, err
	}
	result, err := s.report(ctx, did)
	result.Unchanged = false // the dialog has gone
	return result, err
}
