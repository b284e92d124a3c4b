package rows

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// SeekTools has browser_seek.
func (s *Skill) SeekTools() []*tool.Tool {
	return []*tool.Tool{session.Declare(s.Session, tool.Spec{
		Name: "browser_seek", Family: "chores",
		Description: "Scroll and page through the list until a row has all these words.",
	}, s.seek)}
}

type seekArgs struct {
	Texts []string `json:"texts"`
	// Whole passes over rows in which a text is only a part of a longer one.
	Whole bool `json:"whole,omitempty"`
}

var errFound = errors.New("found")

func (s *Skill) seek(ctx context.Context, args seekArgs) (session.Reply, error) {
	w, err := s.startWalk(ctx, Which{}, 0)
	if err != nil {
		return session.Reply{}, err
	}
	wanted := view.Description{RowContains: args.Texts}
	if args.Whole {
		wanted = view.Description{Row: args.Texts}
	}
	err = w.visit(ctx, func(fresh []*view.Row) error {
		if slices.ContainsFunc(fresh, wanted.IsRow) {
			return errFound
		}
		return nil
	})
	if errors.Is(err, errFound) {
		return s.Report(ctx, "Found the row.")
	}
	return session.Reply{}, errors.Join(cmp.Or(err, fmt.Errorf("no row of the list has %q", args.Texts)), w.Rewind(ctx))
}
