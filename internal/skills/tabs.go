package skills

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/tool"
)

// TabsSkill opens pages, and works tabs and native dialogs.
type TabsSkill struct {
	*Session
}

func (s *TabsSkill) TabTools() []*tool.Tool {
	return []*tool.Tool{
		Declare(s.Session, tool.Spec{Name: "browser_tabs", Description: "List, open, close or select tabs.", Usable: func() bool {
			tabs, _ := s.Tabs()
			return len(tabs) > 1
		}}, s.manageTabs),
		Declare(s.Session, tool.Spec{Name: DialogTool, Description: "Answer an open dialog.", Usable: func() bool { return s.Dialog() != nil }}, s.HandleDialog),
		Declare(s.Session, tool.Spec{Name: "browser_close", Description: "Close all tabs."}, s.closeAll),
	}
}

type tabsArgs struct {
	Action string `json:"action" tool:"enum=list|new|close|select"`
	Index  *int   `json:"index,omitempty"`
	URL    string `json:"url,omitempty" tool:"url,advanced"`
	// IsolatedContext names a set of tabs that shares no cookies or storage with the others.
	IsolatedContext string `json:"isolatedContext,omitempty" tool:"advanced"`
}

func (s *TabsSkill) manageTabs(ctx context.Context, args tabsArgs) (Reply, error) {
	if _, err := s.OpenContext(ctx); err != nil {
		return Reply{}, err
	}
	switch args.Action {
	case "list":
		return s.Readout(s.listTabs(ctx)), nil
	case "new":
		return s.newTab(ctx, args)
	}
	tabs, tab := s.Tabs()
	switch {
	case args.Index == nil && args.Action == "select", args.Index == nil && tab == nil:
		return Reply{}, errors.New("give the index of a tab:\n" + s.listTabs(ctx))
	case args.Index != nil && (*args.Index < 0 || *args.Index >= len(tabs)):
		return Reply{}, fmt.Errorf("there is no tab %d:\n%s", *args.Index, s.listTabs(ctx))
	case args.Index != nil:
		tab = tabs[*args.Index]
	}
	if args.Action == "select" {
		if err := s.Admit(ctx, tab); err != nil {
			return Reply{}, err
		}
		s.Select(tab)
		return s.Report(ctx, fmt.Sprintf("Now on tab %d.", *args.Index))
	}
	if err := tab.Context().CloseTab(ctx, tab); err != nil {
		return Reply{}, err
	}
	tab.Context().News() // the list says it better
	return Reply{Text: "Closed the tab.\n" + s.listTabs(ctx)}, nil
}

func (s *TabsSkill) newTab(ctx context.Context, args tabsArgs) (Reply, error) {
	if args.IsolatedContext == "default" {
		args.IsolatedContext = ""
	}
	opened, err := s.EnterContext(ctx, args.IsolatedContext)
	if err == nil {
		_, err = opened.NewTab(ctx)
	}
	if err != nil {
		return Reply{}, err
	}
	tabs, current := s.Tabs()
	did := fmt.Sprintf("Opened tab %d.", slices.Index(tabs, current))
	if args.URL == "" {
		return s.Report(ctx, did)
	}
	result, err := s.navigate(ctx, navigateArgs{args.URL})
	result.Text = did
	return result, err
}

func (s *TabsSkill) listTabs(ctx context.Context) string {
	tabs, current := s.Tabs()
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

func (s *TabsSkill) closeAll(ctx context.Context, _ struct{}) (Reply, error) {
	s.Close(ctx)
	return Reply{Text: "No tab is open."}, nil
}

type DialogArgs struct {
	Accept     bool    `json:"accept"`
	PromptText *string `json:"promptText,omitempty" tool:"alias=text"`
}

func (s *TabsSkill) HandleDialog(ctx context.Context, args DialogArgs) (Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return Reply{}, err
	}
	did := "Dismissed the dialog."
	if dialog := tab.Dialog(); dialog != nil && args.Accept {
		did = "Accepted the dialog."
		effect := s.Strictly(guard.Dialog(dialog.Kind, dialog.Message), dialog.Kind == "confirm" || dialog.Kind == "prompt")
		summary := fmt.Sprintf("accept the dialog %q on %s", view.Inline(dialog.Message, 200), view.Inline(tab.URL(), 120))
		if err := s.Consent(ctx, tool.Intent{Effect: effect, Summary: summary}); err != nil {
			return Reply{}, err
		}
		if args.PromptText != nil {
			if err := s.PermitText(ctx, tab.URL(), "into a dialog", *args.PromptText); err != nil {
				return Reply{}, err
			}
		}
		if tab.Dialog() != dialog {
			return Reply{}, errors.New("that dialog has closed: look again with browser_snapshot")
		}
	}
	if err := tab.Answer(ctx, args.Accept, args.PromptText); err != nil {
		return Reply{}, err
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
func (s *TabsSkill) OlderTools() (tools []*tool.Tool) {
	for _, action := range []string{"list", "new", "select", "close"} {
		tools = append(tools, Declare(s.Session, tool.Spec{Name: "browser_tab_" + action, Family: Unlisted}, func(ctx context.Context, args olderTabArgs) (Reply, error) {
			return s.manageTabs(ctx, tabsArgs{Action: action, Index: args.Index, URL: args.URL})
		}))
	}
	return append(tools,
		Declare(s.Session, tool.Spec{Name: "browser_navigate_forward", Family: Unlisted}, s.travel(1, "Went forward.")),
		Declare(s.Session, tool.Spec{Name: "browser_go_forward", Family: Unlisted}, s.travel(1, "Went forward.")),
		Declare(s.Session, tool.Spec{Name: "browser_reload", Family: Unlisted}, s.travel(0, "Reloaded.")))
}
