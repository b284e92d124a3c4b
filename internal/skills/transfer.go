package skills

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/tool"
)

func (s *actSkill) transferTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s.Session, tool.Spec{Name: "browser_drag", Description: "Drag one element onto another."}, s.drag),
		declare(s.Session, tool.Spec{Name: "browser_drop", Description: "Drop files, or data by MIME type, onto an element."}, s.drop),
		declare(s.Session, tool.Spec{Name: "browser_file_upload", Description: "Answer the open file chooser. No paths cancels it."}, s.upload),
	}
}

type dragArgs struct {
	StartTarget  string `json:"startTarget" tool:"alias=startRef"`
	StartElement string `json:"startElement,omitempty"`
	EndTarget    string `json:"endTarget" tool:"alias=endRef"`
	EndElement   string `json:"endElement,omitempty"`
}

func (s *actSkill) drag(ctx context.Context, args dragArgs) (Reply, error) {
	from, err := s.locate(ctx, args.StartTarget)
	if err != nil {
		return Reply{}, err
	}
	if from, err = s.permit(ctx, s.dragEffect(from), "drag", from); err != nil {
		return Reply{}, err
	}
	to, err := s.locate(ctx, args.EndTarget)
	if err == nil {
		to, err = s.permit(ctx, s.dropEffect(to), "drag "+from.String()+" onto", to)
	}
	if err == nil {
		from, err = s.page.Resolve(from.Ref())
	}
	if err == nil {
		err = s.tab.Drag(ctx, from, to)
	}
	if err != nil {
		return Reply{}, err
	}
	return s.report(ctx, "Dragged "+from.String()+" onto "+to.String()+".")
}

// dragEffect is that of taking hold of an element. A part of a secret could be dragged out of its field.
func (s *actSkill) dragEffect(e *view.Element) tool.Effect {
	if s.holdsSecret(e) {
		return tool.Credentials
	}
	return tool.Interact
}

func (s *actSkill) dropEffect(onto *view.Element) tool.Effect {
	return s.raise(guard.Drop(s.page.SettingOf(onto)), true)
}

type dropArgs struct {
	target
	Paths []string          `json:"paths,omitempty"`
	Data  map[string]string `json:"data,omitempty"`
}

func (s *actSkill) drop(ctx context.Context, args dropArgs) (Reply, error) {
	if len(args.Paths)+len(args.Data) == 0 {
		return Reply{}, errors.New("give paths or data to drop")
	}
	e, err := s.locate(ctx, args.Target)
	if err != nil {
		return Reply{}, err
	}
	paths, err := s.permitFiles(ctx, args.Paths, e.Origin())
	if err == nil && len(args.Data) > 0 {
		e, err = s.permitTyping(ctx, e, strings.Join(slices.Sorted(maps.Values(args.Data)), "\n"))
	}
	if err == nil {
		err = s.tab.Drop(ctx, e, paths, args.Data)
	}
	if err != nil {
		return Reply{}, err
	}
	return s.report(ctx, "Dropped onto "+e.String()+".")
}

type uploadArgs struct {
	Paths []string `json:"paths,omitempty"`
}

func (s *actSkill) upload(ctx context.Context, args uploadArgs) (Reply, error) {
	tab, err := s.current(ctx)
	if err != nil {
		return Reply{}, err
	}
	if !tab.Choosing() {
		return Reply{}, browser.ErrNoChooser
	}
	paths, err := s.permitFiles(ctx, args.Paths, tab.URL())
	if err == nil {
		err = tab.Upload(ctx, paths)
	}
	if err != nil {
		return Reply{}, err
	}
	if len(paths) == 0 {
		return s.report(ctx, "Cancelled the file chooser.")
	}
	return s.report(ctx, "Gave the files to the page.")
}
