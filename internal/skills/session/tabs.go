package session

import (
	"context"
	"slices"

	"errand/internal/browser"
	"errand/tool"
)

type namedContext struct {
	name string // empty for the main one
	*browser.Context
}

// OpenContext returns the current context, and opens the main one if there is none.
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
		opened.SetRequestGuard(requestGuard{s})
		s.adoptContext(opened)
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

// Select makes a tab the current one.
func (s *Session) Select(tab *browser.Tab) {
	s.context = tab.Context()
	s.context.Select(tab)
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
