package engine

import (
	"context"
	"encoding/json"

	"errand/internal/engine/watch"
	"errand/internal/skills/session"
	"errand/internal/workflow/library"
	"errand/tool"
)

// Watch looks at a page, after first if that is not nil, and says how it differs from what was seen.
func (s *Session) Watch(ctx context.Context, spec watch.Spec, first *library.Plan, params map[string]any, seen string) (report Report, finding watch.Finding) {
	defer s.beginRun(true)()
	report = s.record(ctx, "watch "+spec.URL, spec.URL, func(report *Report) (err error) {
		if first != nil {
			if err := s.replay(ctx, first, startOf(first, params), report); err != nil {
				return err
			}
		}
		defer s.pilot.Bound(spec.URL, spec.URL)()
		if finding, err = spec.Check(seen, func() (watch.Sight, error) { return s.sight(session.DrivenBy(ctx, session.Agent), spec) }); err != nil {
			return err
		}
		report.Answer, report.Outputs, report.Verified = finding.Text, nil, true
		for _, file := range finding.Files {
			if err := s.save(report, file.Name, file.Data); err != nil {
				return err
			}
		}
		return nil
	})
	return report, finding
}

func (s *Session) sight(ctx context.Context, spec watch.Spec) (sight watch.Sight, err error) {
	if s.URL() == spec.URL { // an address with a fragment would not be loaded again
		err = s.openPage(ctx, "about:blank")
	}
	if err == nil {
		err = s.arrive(ctx, spec.URL, "the watch a workflow with --first")
	}
	switch {
	case err != nil:
	case spec.Kind == watch.Table:
		args, _ := json.Marshal(map[string]string{"target": spec.Target})
		if _, err = s.Registry.Run(ctx, tool.Call{Name: "browser_extract", Args: args}); err == nil {
			sight.Table = s.Collected()
		}
	case spec.Kind == watch.Screenshot:
		sight.Picture, err = s.skills.Pictures.PictureOf(ctx, spec.Target)
	default:
		sight.Lines, err = s.skills.Reader.LinesOf(ctx, spec.Target)
	}
	return sight, err
}
