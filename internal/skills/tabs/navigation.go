package tabs

import (
	"context"

	"errand/internal/skills/session"
	"errand/tool"
)

// NavigationTools open an address and go back.
func (s *Skill) NavigationTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_navigate", Description: "Open a web address."}, s.navigate),
		session.Declare(s.Session, tool.Spec{Name: "browser_navigate_back", Description: "Go back.", Usable: func() bool { return s.Tab() != nil && s.Tab().HasMoved() }}, s.travel(-1, "Went back.")),
	}
}

type navigateArgs struct {
	URL string `json:"url" tool:"url"`
}

func (s *Skill) navigate(ctx context.Context, args navigateArgs) (session.Reply, error) {
	if err := s.PermitAddress(ctx, args.URL); err != nil {
		return session.Reply{}, err
	}
	session.CallOf(ctx).Opens = args.URL
	tab, err := s.CurrentTab(ctx)
	if err == nil {
		err = tab.Navigate(ctx, args.URL)
	}
	if err != nil {
		return session.Reply{}, err
	}
	s.ForgetScreen()
	return s.ReportScreen(ctx, "")
}

func (s *Skill) travel(steps int, did string) func(context.Context, struct{}) (session.Reply, error) {
	return func(ctx context.Context, _ struct{}) (session.Reply, error) {
		tab, err := s.CurrentTab(ctx)
		if err == nil {
			err = tab.GoInHistory(ctx, steps)
		}
		if err != nil {
			return session.Reply{}, err
		}
		return s.Report(ctx, did)
	}
}
