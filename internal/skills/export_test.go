package skills

import (
	"context"
	"time"

	"errand/tool"
)

// TimeGate returns a tool that does all that a click does for the gate's sake, and adds the time of that to spent.
func (s *Kit) TimeGate(spent *time.Duration) *tool.Tool {
	return Declare(s.Session, tool.Spec{Name: "browser_gate"}, func(ctx context.Context, args TargetArgs) (Reply, error) {
		e, err := s.Locate(ctx, args.Target)
		if err != nil {
			return Reply{}, err
		}
		started := time.Now()
		defer func() { *spent += time.Since(started) }()
		if _, err = s.Act.PermitClick(ctx, e); err != nil {
			return Reply{}, err
		}
		s.SetTold(s.Page())
		return s.SignIn.AfterCall(ctx, tool.Spec{}, Reply{}, nil)
	})
}
