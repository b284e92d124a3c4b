package skills

import (
	"context"

	"errand/tool"
)

func (s *tabsSkill) navigationTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s.Session, tool.Spec{Name: "browser_navigate", Description: "Open a web address."}, s.navigate),
		declare(s.Session, tool.Spec{Name: "browser_navigate_back", Description: "Go back.", Usable: func() bool { return s.tab != nil && s.tab.HasMoved() }}, s.travel(-1, "Went back.")),
	}
}

type navigateArgs struct {
	URL string `json:"url" tool:"url"`
}

func (s *tabsSkill) navigate(ctx context.Context, args navigateArgs) (Reply, error) {
	if err := s.permitAddress(ctx, args.URL); err != nil {
		return Reply{}, err
	}
	tab, err := s.current(ctx)
	if err == nil {
		err = tab.Navigate(ctx, args.URL)
	}
	if err != nil {
		return Reply{}, err
	}
	s.ForgetScreen()
	return s.reportScreen(ctx, "")
}

func (s *tabsSkill) travel(steps int, did string) func(context.Context, struct{}) (Reply, error) {
	return func(ctx context.Context, _ struct{}) (Reply, error) {
		tab, err := s.current(ctx)
		if err == nil {
			err = tab.Travel(ctx, steps)
		}
		if err != nil {
			return Reply{}, err
		}
		return s.report(ctx, did)
	}
}
