package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strconv"
	"time"

	"errand/internal/browser"
	"errand/internal/engine/watch"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/skills/target"
	"errand/internal/workflow/library"
	"errand/tool"
)

// Watching is one check of a watch.
type Watching struct {
	// Name is that of the watch's schedule.
	Name string
	Spec watch.Spec
	// Seen is what the last check has left for this one.
	Seen string
	// First is a workflow to run beforehand with Params, or nil.
	First  *library.Plan
	Params map[string]any
}

// Watch looks at a page, and says how it differs from what was seen.
func (s *Session) Watch(ctx context.Context, w Watching) (report Report, finding watch.Finding) {
	defer s.beginRun(true)()
	report = s.record(ctx, "watch "+w.Spec.URL, w.Spec.URL, func(report *Report) (err error) {
		if w.First != nil {
			if err := s.replay(ctx, w.First, startOf(w.First, w.Params), report); err != nil {
				return err
			}
		}
		defer s.pilot.Bound(w.Spec.URL, w.Spec.URL)()
		finding, err = s.checkWatch(session.DrivenBy(ctx, session.Agent), w)
		if errors.As(err, new(watch.Mismatch)) {
			return fmt.Errorf("%w. If the page is right as it now is, run `errand schedule accept %s`", err, w.Name)
		}
		if err != nil {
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

// betweenLooks is long enough for a clock that shows seconds to go on.
const betweenLooks = 1050 * time.Millisecond

func (s *Session) checkWatch(ctx context.Context, w Watching) (watch.Finding, error) {
	opened, err := s.skills.OpenContext(ctx)
	if err == nil {
		err = opened.Emulate(ctx, func(e *browser.Emulation) { e.Uncached = true })
	}
	if err != nil {
		return watch.Finding{}, err
	}
	var last time.Time
	return w.Spec.Check(w.Seen, func() (watch.Sight, error) {
		if err := browser.Pause(ctx, time.Until(last.Add(betweenLooks))); err != nil {
			return watch.Sight{}, err
		}
		defer func() { last = time.Now() }()
		return s.sight(ctx, w.Spec)
	})
}

func (s *Session) sight(ctx context.Context, spec watch.Spec) (watch.Sight, error) {
	if s.URL() != "" { // an application would only change its route, and show what it has kept
		if err := s.openPage(ctx, "about:blank"); err != nil {
			return watch.Sight{}, err
		}
	}
	if err := s.arrive(ctx, spec.URL, "the watch a workflow with --first"); err != nil {
		return watch.Sight{}, err
	}
	unloaded := s.skills.AwaitContent(ctx)
	if unloaded != nil && !isUnloaded(unloaded) {
		return watch.Sight{}, unloaded
	}
	part, missing := s.skills.LocateIfAny(ctx, spec.Target)
	if s.skills.Page() == nil || ctx.Err() != nil {
		return watch.Sight{}, errors.Join(missing, ctx.Err())
	}
	if target.IsMissing(missing) {
		missing = fmt.Errorf("the page has no %q: if it has been changed, add the watch again with another --target", spec.Target)
	}
	sight := watch.Sight{At: time.Now(), Page: s.watchedPage(part), Unread: missing}
	if errors.Is(unloaded, session.ErrStillLoading) {
		sight.Page.Faults = append(sight.Page.Faults, watch.Fault{Name: "loading", Err: unloaded, Grave: true})
	}
	if missing == nil {
		sight.Unread = s.readWatched(ctx, spec, part, &sight)
	}
	sight.Page.Faults = append(sight.Page.Faults, s.failedRequests()...)
	return sight, ctx.Err()
}

// watchedPage describes the latest look, of which a part is watched. That is nil for the whole.
func (s *Session) watchedPage(part *view.Element) *watch.Page {
	page := s.skills.Page()
	described := &watch.Page{
		Title: page.Title, URL: page.URL, Lines: s.skills.Reader.Masked(page.Passages(nil)), EmptyHolders: page.EmptyHolders(),
		Password: page.AsksForPassword(), Captcha: guard.Captcha(page) != nil,
	}
	if part != nil {
		for _, line := range described.Lines {
			described.Unwatched = append(described.Unwatched, !line.Within(part))
		}
	}
	return described
}

func (s *Session) failedRequests() (faults []watch.Fault) {
	for _, request := range s.skills.FailedFetches(0) {
		err := &session.FetchError{Failed: []browser.Request{request}}
		faults = append(faults, watch.Fault{Name: request.Path(), Err: err, Grave: s.skills.IsSitesFault(request)})
	}
	return faults
}

func (s *Session) readWatched(ctx context.Context, spec watch.Spec, part *view.Element, sight *watch.Sight) (err error) {
	switch spec.Kind {
	case watch.Screenshot:
		sight.Picture, err = s.skills.Pictures.PictureOf(ctx, spec.Target)
		return err
	case watch.Table:
		return s.readWatchedTable(ctx, spec, sight)
	}
	if list := s.skills.Page().List(part); list != nil && (part == nil || list.IsWithin(part)) {
		sight.Paged = list.Pager(view.NextPage) != nil || list.Pager(view.LoadMore) != nil
	}
	text, err := s.skills.Reader.TextOf(ctx, spec.Target)
	sight.Lines, sight.PlainLines, sight.Cut = text.Passages, text.Plain, text.Cut
	return err
}

func (s *Session) readWatchedTable(ctx context.Context, spec watch.Spec, sight *watch.Sight) error {
	if spec.Target+spec.List == "" {
		for _, rival := range s.skills.Page().RivalLists() {
			sight.Rivals = append(sight.Rivals, strconv.Quote(rival.Name()))
		}
	}
	args, _ := json.Marshal(map[string]string{"target": spec.Target, "list": spec.List}) // it is plain data
	result, err := s.Registry.Run(ctx, tool.Call{Name: "browser_extract", Args: args})
	if errors.As(err, new(rows.NoListError)) {
		sight.NoTable = err
		return nil
	}
	if err != nil {
		return err
	}
	reply := session.ReplyOf(result)
	sight.Table, sight.ListName, sight.Shown = reply.Table, reply.ListName, reply.Shown
	return nil
}
