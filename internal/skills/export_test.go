package skills

import (
	"context"
	"time"

	"errand/internal/skills/session"
	"errand/tool"
)

// TimeGate returns a tool that does all that a click does for the gate's sake, and adds the time of that to spent.
func (s *Kit) TimeGate(spent *time.Duration) *tool.Tool {
	return session.Declare(s.Session, tool.Spec{Name: "browser_gate"}, func(ctx context.Context, args session.TargetArgs) (session.Reply, error) {
		e, err := s.Locate(ctx, args.Target)
		if err != nil {
			return session.Reply{}, err
		}
		started := time.Now()
		defer func() { *spent += time.Since(started) }()
		if _, err = s.Act.PermitClick(ctx, e); err != nil {
			return session.Reply{}, err
		}
		s.SetTold(s.Page())
		return s.SignIn.AfterCall(ctx, tool.Spec{}, session.Reply{}, nil)
	})
}
