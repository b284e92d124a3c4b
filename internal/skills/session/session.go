// Package session is what all browser tools share: the current tab and the latest look at it, the declaring of a
// tool, its reply, and the bounds on addresses, files and secrets.
package session

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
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
	// Passwords are those that nobody declared, beside Secrets. Nil gives the session a set of its own.
	Passwords *secret.Passwords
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
	// Judge tells the pages' writes from their reads.
	Judge guard.Judge

	refs     view.Counter
	contexts []namedContext
	context  *browser.Context // of the current tab
	tab      *browser.Tab
	page     *view.Page // the latest look at the tab
	looked   time.Time  // when that was
	// lookBegan is when the latest look or glance was asked for. It may lack what has come since.
	lookBegan time.Time

	told     told
	recent   recentChanges
	input    input
	ledger   *Ledger // of the run at hand, or nil
	question string  // the last that a page has drawn, if no write has gone since
	files    *files
	lastPDF  string // the path of the latest that was saved from the screen
	// longPolls are the paths of requests that have stayed open while their page looked whole.
	longPolls []string
	secrets   secretUse
	observers []Observer
}

// New returns a session that has not opened the browser yet.
func New(options Options) *Session {
	options.Budget = cmp.Or(options.Budget, DefaultBudget)
	options.Scope = cmp.Or(options.Scope, &guard.Scope{})
	options.Gate = cmp.Or(options.Gate, &guard.Gate{})
	options.Passwords = cmp.Or(options.Passwords, secret.NewPasswords(options.Secrets))
	s := &Session{
		Options: options,
		Leaks:   &Leaks{scope: options.Scope, gate: options.Gate},
		files:   &files{folders: options.Folders, output: options.OutputDir, scope: options.Scope},
		secrets: secretUse{inMessage: map[string]bool{}},
	}
	s.AddObservers(secretKeeper{s})
	return s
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

// Dialog is the native dialog that is open, or nil.
func (s *Session) Dialog() *browser.Dialog {
	if s.tab == nil {
		return nil
	}
	return s.tab.Dialog()
}

// Look reads the current tab afresh.
func (s *Session) Look(ctx context.Context) (*view.Page, error) {
	tab, err := s.CurrentTab(ctx)
	if err == nil {
		err = s.settleLateWrites(ctx)
	}
	if err == nil {
		err = s.Admit(ctx, tab)
	}
	if err != nil {
		return nil, err
	}
	began := time.Now()
	page, err := tab.Look(ctx, s.Mask())
	if err == nil {
		s.page, s.lookBegan, s.looked = page, began, time.Now()
		page.Task, page.Note = s.Task, toolsNote(tab)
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

// Glance is a quicker look, for a page that is only read.
func (s *Session) Glance(ctx context.Context) error {
	began := time.Now()
	page, err := s.tab.Glance(ctx, s.Mask())
	if err == nil {
		s.page, s.lookBegan = page, began
	}
	return err
}

// Arrived returns an error if the site answered the last navigation with one, or broke its answer off.
func (s *Session) Arrived() error {
	if status := s.tab.Status(); status >= http.StatusBadRequest {
		return fmt.Errorf("%s answered %d %s: check the address, or sign in with `errand login`", view.Inline(s.tab.URL(), 200), status, http.StatusText(status))
	}
	return s.tab.CutShort()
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
