package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"errand/internal/data/terms"
	"errand/internal/page/view"
	"errand/internal/plan/chore"
	"errand/internal/plan/sitemap"
	"errand/internal/skills/session"
	"errand/internal/store"
	"errand/internal/workflow"
	"errand/tool"
)

// scouting is the session that looks around, once there is one.
type scouting struct {
	visitor *sitemap.Visitor
	close   func()
}

// scout opens the session that looks around: a copy of this one's logins, behind a gate that refuses every write.
func (s *Session) scout(ctx context.Context) (*sitemap.Visitor, error) {
	if s.scouting.visitor != nil {
		return s.scouting.visitor, nil
	}
	stage, closeStage, err := s.openCopy(ctx, []string{originOf(s.URL())}, true)
	if err != nil {
		return nil, err
	}
	leave := stage.pilot.Bound("", s.URL())
	stage.gate.Scouts, stage.options.Door = true, store.ScoutDoor
	if stage.run, err = stage.startRun(ctx, fmt.Sprintf("looking around for run %d", s.run.ID), s.URL()); err != nil {
		closeStage()
		return nil, err
	}
	s.scouting.visitor = &sitemap.Visitor{Kit: stage.skills, Call: stage.call, IsScout: true}
	s.scouting.close = func() {
		leave()
		closeStage()
	}
	return s.scouting.visitor, nil
}

// call is a session.Caller.
func (s *Session) call(ctx context.Context, name string, args map[string]any) (session.Reply, error) {
	result, err := s.Registry.Run(ctx, tool.Call{Name: name, Args: []byte(workflow.Inline(args))})
	return session.ReplyOf(result), err
}

func (s *Session) endScouting() {
	if s.scouting.visitor != nil {
		s.scouting.close()
		s.scouting.visitor = nil
	}
}

func originOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return ""
	}
	return parsed.Scheme + "://" + parsed.Host
}

// siteMemory is empty for a fresh run. What cannot be read is as nothing, since all of it can be found out again.
func (s *Session) siteMemory(ctx context.Context, origin string) *chore.Memory {
	memory := &chore.Memory{}
	if content, err := s.engine.Library.SiteMemory(ctx, origin); err == nil && !s.fresh {
		_ = json.Unmarshal([]byte(content), memory)
	}
	return memory
}

func (s *Session) keepSiteMemory(ctx context.Context, origin string, memory *chore.Memory) {
	if s.engine.options.NoMemory || origin == "" || memory.Map.Places == nil && memory.Answers == nil {
		return
	}
	if err := s.engine.Library.KeepSiteMemory(ctx, origin, s.passwords.Hide(workflow.Inline(memory))); err != nil && ctx.Err() == nil {
		s.note("the site's map is not kept: %v", err)
	}
}

// Maps returns those of the sites that have one, by origin.
func (e *Engine) Maps(ctx context.Context) (map[string]sitemap.Map, error) {
	contents, err := e.Library.SiteMemories(ctx)
	maps := map[string]sitemap.Map{}
	for origin, content := range contents {
		var memory chore.Memory
		if json.Unmarshal([]byte(content), &memory) == nil && memory.Map.Places != nil {
			maps[origin] = memory.Map
		}
	}
	return maps, err
}

// MapTool gives the map of the site that is open.
const MapTool = "browser_map"

type mapArgs struct {
	About string `json:"about,omitempty" jsonschema:"Words of what you are after"`
	Fresh bool   `json:"fresh,omitempty" jsonschema:"Look around anew" tool:"advanced"`
}

func (s *Session) mapTool() *tool.Tool {
	return session.Declare(s.skills.Session, tool.Spec{
		Name: MapTool, Family: "chores", Effect: tool.Read,
		Description: "List this site's lists and forms, with the way to each.\nIt looks around once, in a private window with every write held.",
	}, s.showMap)
}

func (s *Session) showMap(ctx context.Context, args mapArgs) (session.Reply, error) {
	origin := originOf(s.URL())
	if origin == "" {
		return session.Reply{}, errors.New("open a page of the site first")
	}
	memory := s.siteMemory(ctx, origin)
	if args.Fresh || memory.Map.Places == nil {
		if s.engine.options.Browser.Relay != nil {
			return session.Reply{}, errors.New("looking around needs a private window, which the extension cannot open")
		}
		defer s.endScouting()
		scout, err := s.scout(ctx)
		if err != nil {
			return session.Reply{}, err
		}
		if memory.Map, err = scout.Explore(ctx, s.URL(), terms.Of(args.About), func(sitemap.Place) error { return nil }); err != nil {
			return session.Reply{}, err
		}
		s.keepSiteMemory(ctx, origin, memory)
	}
	if memory.Map.Places == nil {
		return session.Reply{Text: "No list or form was found."}, nil
	}
	return session.Reply{Text: view.Clip(memory.Map.String(), s.skills.Budget, "`errand memory list` has the rest")}, nil
}
