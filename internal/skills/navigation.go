package skills

import (
	"context"

	"errand/tool"
)

func (s *TabsSkill) NavigationTools() []*tool.Tool {
	return []*tool.Tool{
		Declare(s.Session, tool.Spec{Name: "browser_navigate", Description: "Open a web address."}, s.navigate),
		Declare(s.Session, tool.Spec{Name: "browser_navigate_back", Description: "Go back.", Usable: func() bool { return s.Tab() != nil && s.Tab().HasMoved() }}, s.travel(-1, "Went back.")),
	}
}

type navigateArgs struct {
	URL string `json:"url" tool:"url"`
}

func (s *TabsSkill) navigate(ctx context.Context, args navigateArgs) (Reply, error) {
	if err := s.PermitAddress(ctx, args.URL); err != nil {
		return Reply{}, err
	}
	tab, err := s.CurrentTab(ctx)
	if err == nil {
		err = tab.Navigate(ctx, args.URL)
	}
	if err != nil {
		return Reply{}, err
	}
	s.ForgetScreen()
	return s.ReportScreen(ctx, "")
}

func (s *TabsSkill) travel(steps int, did string) func(context.Context, struct{}) (Reply, error) {
	return func(ctx context.Context, _ struct{}) (Reply, error) {
		tab, err := s.CurrentTab(ctx)
		if err == nil {
			err = tab.Travel(ctx, steps)
		}
		if err != nil {
			return Reply{}, err
		}
		return s.Report(ctx, did)
	}
}
