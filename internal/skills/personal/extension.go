// Package personal has the tools for the bookmarks, history and downloads of the person's own browser.
package personal

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// ExtensionFamily is that of the tools that only the extension can serve.
const ExtensionFamily = "extension"

// historyDays is how far back a search of the history goes, unless it says.
const historyDays = 30

// Skill reaches what the person's own browser keeps.
type Skill struct {
	*session.Session
}

// Tools work only through the extension.
func (s *Skill) Tools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_bookmarks", Family: ExtensionFamily, Description: "Search the person's bookmarks, or add or remove one.\nThe url is the current page's unless given; text is the words to find, or a new one's title."}, s.bookmarks),
		session.Declare(s.Session, tool.Spec{Name: "browser_history", Family: ExtensionFamily, Description: "Search the pages that the person has visited."}, s.history),
		session.Declare(s.Session, tool.Spec{Name: "browser_download_history", Family: ExtensionFamily, Description: "Search the files that the person has downloaded."}, s.downloadHistory),
		session.Declare(s.Session, tool.Spec{Name: "browser_notify", Family: ExtensionFamily, Description: "Show the person a notification."}, s.notify),
		session.Declare(s.Session, tool.Spec{Name: "browser_arrange_tab", Family: ExtensionFamily, Description: "Pin or unpin the current tab, or move it.\nPosition 0 is the first of its window, and -1 the last."}, s.arrangeTab),
	}
}

// askExtension puts a request to the gate, and has the extension do it. What it reports is from no site,
// so that it goes to no stranger's unasked.
func (s *Skill) askExtension(ctx context.Context, effect tool.Effect, summary string, request browser.ExtensionRequest) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	if !tab.ByExtension() {
		return session.Reply{}, browser.ErrNoExtension
	}
	if err := s.Consent(ctx, tool.Intent{Effect: effect, Summary: summary}); err != nil {
		return session.Reply{}, err
	}
	lines, err := tab.Ask(ctx, request)
	if err != nil {
		return session.Reply{}, err
	}
	for i, line := range lines {
		lines[i] = view.Inline(s.Hide(line), 400)
	}
	text := view.Clip(cmp.Or(strings.Join(lines, "\n"), "Nothing is found."), s.Budget, "search for more words")
	s.Leaks.Hear("your browser", text)
	return s.Readout(text), nil
}

type bookmarkArgs struct {
	Action string `json:"action" tool:"enum=search|add|remove"`
	Text   string `json:"text,omitempty" tool:"alias=query|title"`
	URL    string `json:"url,omitempty" tool:"url,advanced"`
}

func (s *Skill) bookmarks(ctx context.Context, args bookmarkArgs) (session.Reply, error) {
	if args.Action == "search" {
		return s.askExtension(ctx, tool.File, fmt.Sprintf("search your bookmarks for %q", args.Text), browser.ExtensionRequest{What: "findBookmarks", Text: args.Text})
	}
	here, err := s.Enter(ctx)
	address := cmp.Or(args.URL, here)
	switch {
	case err != nil:
		return session.Reply{}, err
	case site.Of(address) == "" || !strings.HasPrefix(address, "http"):
		return session.Reply{}, fmt.Errorf("%q is not a web page", view.Inline(address, 100))
	case args.Action == "remove":
		return s.askExtension(ctx, tool.Delete, "remove your bookmarks of "+address, browser.ExtensionRequest{What: "removeBookmark", URL: address})
	}
	return s.askExtension(ctx, s.ForReadOnly(tool.File, true), "bookmark "+address, browser.ExtensionRequest{What: "addBookmark", Text: args.Text, URL: address})
}

type searchArgs struct {
	Text string `json:"text,omitempty" tool:"alias=query,expected"`
	Days int    `json:"days,omitempty" jsonschema:"How far back; by default 30" tool:"advanced"`
}

func (s *Skill) search(ctx context.Context, what, where string, args searchArgs) (session.Reply, error) {
	if args.Days < 0 {
		return session.Reply{}, errors.New("days cannot be negative")
	}
	days := cmp.Or(args.Days, historyDays)
	return s.askExtension(ctx, tool.File, fmt.Sprintf("search your %s of the last %s for %q", where, session.Count(days, "day"), args.Text), browser.ExtensionRequest{What: what, Text: args.Text, Days: days})
}

func (s *Skill) history(ctx context.Context, args searchArgs) (session.Reply, error) {
	return s.search(ctx, "findVisits", "history", args)
}

func (s *Skill) downloadHistory(ctx context.Context, args searchArgs) (session.Reply, error) {
	return s.search(ctx, "findDownloads", "downloads", args)
}

type notifyArgs struct {
	Text string `json:"text" tool:"alias=message"`
}

func (s *Skill) notify(ctx context.Context, args notifyArgs) (session.Reply, error) {
	return s.askExtension(ctx, tool.Interact, "show a notification", browser.ExtensionRequest{What: "notify", Text: args.Text})
}

type arrangeArgs struct {
	Pinned   *bool `json:"pinned,omitempty"`
	Position *int  `json:"position,omitempty"`
}

func (s *Skill) arrangeTab(ctx context.Context, args arrangeArgs) (session.Reply, error) {
	if args.Pinned == nil && args.Position == nil {
		return session.Reply{}, errors.New("give pinned, position or both")
	}
	return s.askExtension(ctx, tool.Interact, "arrange the tab", browser.ExtensionRequest{What: "arrange", Pinned: args.Pinned, Position: args.Position})
}
