// Package session is what all browser tools share: the current tab and the latest look at it, the declaring of a
// tool, its reply, and the bounds on addresses, files and secrets.
package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

// The sizes of a view in tokens: unless Options sets another, and for errand's own agent, whose
// time goes into reading it.
const (
	DefaultBudget = 1500
	AgentBudget   = 1000
)

// JustNow is the time within which a page need not be looked at again. It is about what an action takes to aim.
const JustNow = 20 * time.Millisecond

// WaitPoll is the least pause between two looks while waiting.
const WaitPoll = 50 * time.Millisecond

// Options set up a session.
type Options struct {
	// Host may be nil for a session whose tools are only listed.
	Host Host
	// Gate is that of the registry which has the session's tools. Nil allows nothing ahead of time.
	Gate *guard.Gate
	// Secrets are typed for {{secret.NAME}}, and masked wherever they show.
	Secrets *secret.Vault
	// Scope says what the person has named. Nil means nothing, and no task.
	Scope *guard.Scope
	// Origins are the browser's own.
	Origins site.Origins
	// Folders hold the files that tools may use, beside those of the host's client.
	Folders guard.Folders
	// Budget bounds each reply, in tokens. Zero means DefaultBudget.
	Budget int
	// OutputDir receives the files that tools write, unless the host is an Attacher.
	OutputDir string
	// LoadsTools is true when the caller can ask for further families of tools.
	LoadsTools bool
}

// Session is one user's browser contexts, with what they have been told of them. It takes one call at a time.
type Session struct {
	Options
	// Task is the agent's, while it has one. Views are fitted to it.
	Task string
	// Leaks knows which texts came from which site.
	Leaks *Leaks

	refs     view.Counter
	contexts []namedContext
	context  *browser.Context // of the current tab
	tab      *browser.Tab
	page     *view.Page // the latest look at the tab
	looked   time.Time  // when that was

	told      told
	files     *files
	secrets   secretUse
	observers []Observer
}

type namedContext struct {
	name string // empty for the main one
	*browser.Context
}

// New returns a session that has not opened the browser yet.
func New(options Options) *Session {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	options.Scope = cmp.Or(options.Scope, &guard.Scope{})
	options.Gate = cmp.Or(options.Gate, &guard.Gate{})
	return &Session{
		Options: options,
		Leaks:   &Leaks{scope: options.Scope, gate: options.Gate},
		files:   &files{folders: options.Folders, output: options.OutputDir, scope: options.Scope},
		secrets: secretUse{inMessage: map[string]bool{}},
	}
}

// Context is that of the current tab. It is nil until a call has needed the browser, and so is Tab.
func (s *Session) Context() *browser.Context { return s.context }

// Tab is the one that the last call went to.
func (s *Session) Tab() *browser.Tab { return s.tab }

// Page is the latest look at that tab, or nil.
func (s *Session) Page() *view.Page { return s.page }

// Close gives up the browser context. The next call opens a new one.
func (s *Session) Close(ctx context.Context) {
	if s.tab != nil {
		s.tab.AwaitSnaps()
	}
	for _, c := range s.contexts {
		c.Close(ctx)
	}
	s.contexts, s.secrets.exposed = nil, false
	s.context, s.tab, s.page, s.told.page = nil, nil, nil, nil
}

func (s *Session) Explain(ctx context.Context, err error) error {
	if errors.Is(err, browser.ErrGone) {
		s.Close(ctx)
		return tool.Fatal(err)
	}
	if covered, ok := errors.AsType[*browser.CoveredError](err); ok {
		if page, err := s.Look(ctx); err == nil && page.At(covered.By) != nil {
			covered.Cover = page.Name(page.At(covered.By))
			return covered
		}
	}
	return err
}

func (s *Session) Dialog() *browser.Dialog {
	if s.tab == nil {
		return nil
	}
	return s.tab.Dialog()
}

func (s *Session) OpenContext(ctx context.Context) (*browser.Context, error) {
	if s.context == nil {
		return s.EnterContext(ctx, "")
	}
	if tabs, _ := s.context.Tabs(); len(tabs) == 0 { // its last tab has closed
		if all, _ := s.AllTabs(); len(all) > 0 {
			s.context = all[0].Context()
		}
	}
	return s.context, nil
}

// EnterContext makes the context with that name the current one, and opens it if it is new.
func (s *Session) EnterContext(ctx context.Context, name string) (*browser.Context, error) {
	i := slices.IndexFunc(s.contexts, func(c namedContext) bool { return c.name == name })
	if i < 0 {
		opened, err := s.Host.OpenContext(ctx, &s.refs, name != "")
		if err != nil {
			return nil, tool.Fatal(err)
		}
		if opened.SetRequestGuard(requestGuard{s}); s.Secrets != nil {
			opened.KeepSecret(func(text string) [][2]int { return s.Secrets.Mask().Spans(text) })
		}
		s.files.mu.Lock()
		s.files.downloaded = opened.Downloaded
		s.files.mu.Unlock()
		i, s.contexts = len(s.contexts), append(s.contexts, namedContext{name, opened})
	}
	s.context = s.contexts[i].Context
	return s.context, nil
}

// CurrentTab returns the tab that calls go to. A change of tab makes the next reply a whole view.
func (s *Session) CurrentTab(ctx context.Context) (*browser.Tab, error) {
	opened, err := s.OpenContext(ctx)
	if err != nil {
		return nil, err
	}
	tab, err := opened.Current(ctx)
	if tab != s.tab {
		s.tab, s.page, s.told.page = tab, nil, nil
	}
	return tab, err
}

// Enter turns to the tab that is open, and returns its address.
func (s *Session) Enter(ctx context.Context) (string, error) {
	_, err := s.CurrentTab(ctx)
	return s.URL(), err
}

func (s *Session) Look(ctx context.Context) (*view.Page, error) {
	tab, err := s.CurrentTab(ctx)
	if err == nil {
		err = s.Admit(ctx, tab)
	}
	if err != nil {
		return nil, err
	}
	page, err := tab.Look(ctx, s.Mask())
	if err == nil {
		s.page, s.looked, page.Task = page, time.Now(), s.Task
	}
	return page, err
}

// See returns the page as the last call left it or, with fresh, as it is now.
func (s *Session) See(ctx context.Context, fresh bool) (*view.Page, error) {
	if tab, err := s.CurrentTab(ctx); err != nil || !fresh && s.page != nil && s.page == s.told.page && tab.Dialog() == nil {
		return s.page, s.Explain(ctx, err)
	}
	page, err := s.Look(ctx)
	return page, s.Explain(ctx, err)
}

// URL is the address of the current tab, or empty if none is open.
func (s *Session) URL() string {
	if s.tab == nil {
		return ""
	}
	return s.tab.URL()
}

// Busy reports whether the page is still at work on the last action.
func (s *Session) Busy() bool {
	return s.tab != nil && (s.tab.Busy() || s.page != nil && s.page.IsLoading())
}

// Revisitable is that of the current tab.
func (s *Session) Revisitable(redirected bool) bool {
	return s.tab != nil && s.tab.Revisitable(redirected)
}

// Select makes a tab the current one.
func (s *Session) Select(tab *browser.Tab) {
	s.context = tab.Context()
	s.context.Select(tab)
}

// Glance is a quicker look, for a page that is only read.
func (s *Session) Glance(ctx context.Context) error {
	page, err := s.tab.Glance(ctx, s.Mask())
	if err == nil {
		s.page = page
	}
	return err
}

// AllTabs lists the tabs of all contexts, and says which is the current one.
func (s *Session) AllTabs() (tabs []*browser.Tab, current *browser.Tab) {
	for _, c := range s.contexts {
		own, front := c.Tabs()
		if tabs = append(tabs, own...); c.Context == s.context {
			current = front
		}
	}
	return tabs, current
}

// Arrived returns an error if the site answered the last navigation with one, or broke its answer off.
func (s *Session) Arrived() error {
	if status := s.tab.Status(); status >= http.StatusBadRequest {
		return fmt.Errorf("%s answered %d %s: check the address, or sign in with `errand login`", view.Inline(s.tab.URL(), 200), status, http.StatusText(status))
	}
	return s.tab.CutShort()
}

// InSpareTab gives use a tab of its own, so that the current one keeps its place.
func (s *Session) InSpareTab(ctx context.Context, use func(*browser.Tab) error) error {
	home, err := s.CurrentTab(ctx)
	if err != nil {
		return err
	}
	tab, err := s.context.NewTab(ctx)
	if err != nil {
		return err
	}
	defer func() {
		home.Context().Select(home)
		_ = home.Context().CloseTab(context.WithoutCancel(ctx), tab) // it fails only if the browser has gone
		home.Context().News()
	}()
	return use(tab)
}

// fewRows is the size of list below which a small model does better by clicking.
const fewRows = 6

// LongList is the main list of the latest look, or nil if that has only a few rows.
func (s *Session) LongList() *view.List {
	if s.page == nil {
		return nil
	}
	return s.page.ListOfAtLeast(fewRows)
}

// HasLongList reports whether there is one.
func (s *Session) HasLongList() bool { return s.LongList() != nil }
