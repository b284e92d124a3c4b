package session

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/tool"
)

// Relay makes a call to another server, which has an address unless it runs on this machine. What
// goes there is held to the same bounds as what is typed, and what comes back is as a page's text.
func (s *Session) Relay(ctx context.Context, server, address string, effect tool.Effect, args string, call func() (string, error)) (Reply, error) {
	intent := tool.Intent{Effect: tool.Leave, URL: address, Summary: "give the MCP server " + server + " " + view.Inline(args, MaxDetail)}
	if address != "" {
		intent.Caution = s.Leaks.Caution(address, args)
	}
	if !effect.Harmless() {
		intent.Caution = cmp.Or(intent.Caution, s.Leaks.RecipientCaution(slices.DeleteFunc(guard.Addresses(args), s.Scope.NamesRecipient), []string{args}))
	}
	if intent.Caution != "" {
		if err := tool.Permit(ctx, intent); err != nil {
			return Reply{}, err
		}
	}
	text, err := call()
	if err != nil {
		return Reply{}, s.hideError(err)
	}
	text = view.Clip(s.Hide(text), s.Budget, "ask for less")
	s.Leaks.Hear("the MCP server "+server, text)
	if effect.Harmless() {
		return s.Readout(text), nil
	}
	return Reply{Text: text}, nil
}

// State is the cookies of the current tab's context, for another to start with. It is nil if there is none.
func (s *Session) State(ctx context.Context) (*browser.StorageState, error) {
	if s.context == nil {
		return nil, nil
	}
	cookies, err := s.context.Cookies(ctx)
	return &browser.StorageState{Cookies: cookies}, err
}

// Inherit gives the session what another has read, and binds its secrets as that one's are.
func (s *Session) Inherit(other *Session) {
	s.Leaks.taint.Join(&other.Leaks.taint)
	s.secrets.first = cmp.Or(s.secrets.first, other.secrets.first)
	maps.Copy(s.secrets.inMessage, other.secrets.inMessage)
}

// Logins is what another session needs to be signed in to some origins as this one is.
func (s *Session) Logins(ctx context.Context, origins []string) (*browser.StorageState, error) {
	if s.context != nil {
		state, err := s.context.Logins(ctx, origins)
		if !errors.Is(err, browser.ErrGone) {
			return state, err
		}
		s.Close(ctx) // the person has closed the window
	}
	opened, err := s.OpenContext(ctx)
	if err != nil {
		return nil, err
	}
	return opened.Logins(ctx, origins)
}
