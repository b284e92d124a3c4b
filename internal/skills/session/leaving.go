package session

import "context"

// Caller makes a call by way of the registry.
type Caller func(ctx context.Context, name string, args map[string]any) (Reply, error)

// LeavePage opens a blank page. It declines a dialog that is open, and leaves whatever the page says against that.
func (s *Session) LeavePage(ctx context.Context, call Caller) error {
	if s.Dialog() != nil {
		if _, err := call(ctx, DialogTool, map[string]any{"accept": false}); err != nil {
			return err
		}
	}
	_, err := call(ctx, "browser_navigate", map[string]any{"url": "about:blank"})
	if dialog := s.Dialog(); dialog != nil && dialog.Kind == "beforeunload" {
		_, err = call(ctx, DialogTool, map[string]any{"accept": true})
	}
	return err
}
