package act

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// TransferTools drag, drop and upload.
func (s *Skill) TransferTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_drag", Description: "Drag one element onto another."}, s.drag),
		session.Declare(s.Session, tool.Spec{Name: "browser_drop", Description: "Drop files, or data by MIME type, onto an element."}, s.drop),
		session.Declare(s.Session, tool.Spec{Name: "browser_file_upload", Description: "Answer the open file chooser. No paths cancels it."}, s.upload),
	}
}

type dragArgs struct {
	StartTarget  string `json:"startTarget" tool:"alias=startRef"`
	StartElement string `json:"startElement,omitempty"`
	EndTarget    string `json:"endTarget" tool:"alias=endRef"`
	EndElement   string `json:"endElement,omitempty"`
}

func (s *Skill) drag(ctx context.Context, args dragArgs) (session.Reply, error) {
	from, err := s.Locate(ctx, args.StartTarget)
	if err != nil {
		return session.Reply{}, err
	}
	s.NoteRow(ctx, from)
	if from, err = s.permit(ctx, s.dragEffect(from), "drag", from); err != nil {
		return session.Reply{}, err
	}
	to, err := s.Locate(ctx, args.EndTarget)
	if err == nil {
		s.NoteDrop(ctx, to)
		to, err = s.permit(ctx, s.dropEffect(to), "drag "+from.String()+" onto", to)
	}
	if err == nil {
		from, err = s.Page().Resolve(from.Ref())
	}
	if err == nil {
		s.Judge.Amend(func(cause *guard.Cause) { cause.Drags = true })
		err = s.Tab().Drag(ctx, from, to)
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, "Dragged "+from.String()+" onto "+to.String()+".")
}

// dragEffect is that of taking hold of an element. A part of a secret could be dragged out of its field.
func (s *Skill) dragEffect(e *view.Element) tool.Effect {
	if s.HoldsSecret(e) {
		return tool.Credentials
	}
	return tool.Interact
}

func (s *Skill) dropEffect(onto *view.Element) tool.Effect {
	return s.ForReadOnly(guard.Drop(s.Page().SettingOf(onto)), true)
}

type dropArgs struct {
	session.TargetArgs
	Paths []string          `json:"paths,omitempty"`
	Data  map[string]string `json:"data,omitempty"`
}

func (s *Skill) drop(ctx context.Context, args dropArgs) (session.Reply, error) {
	if len(args.Paths)+len(args.Data) == 0 {
		return session.Reply{}, errors.New("give paths or data to drop")
	}
	e, err := s.Locate(ctx, args.Target)
	if err != nil {
		return session.Reply{}, err
	}
	paths, err := s.PermitFiles(ctx, args.Paths, e.Origin())
	if err == nil && len(args.Data) > 0 {
		e, err = s.PermitTyping(ctx, e, strings.Join(slices.Sorted(maps.Values(args.Data)), "\n"))
	}
	if err == nil {
		s.allowUpload(paths)
		err = s.Tab().Drop(ctx, e, paths, args.Data)
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, "Dropped onto "+e.String()+".")
}

// allowUpload lets a page send the files that it has been allowed to have. It need not do so at once.
func (s *Skill) allowUpload(paths []string) {
	if len(paths) > 0 {
		s.Judge.Amend(func(cause *guard.Cause) {
			cause.Granted, cause.Edits = guard.MoreSevere(cause.Granted, tool.Send), true
		})
	}
}

type uploadArgs struct {
	Paths []string `json:"paths,omitempty"`
}

func (s *Skill) upload(ctx context.Context, args uploadArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	if !tab.Choosing() {
		return session.Reply{}, browser.ErrNoChooser
	}
	paths, err := s.PermitFiles(ctx, args.Paths, tab.URL())
	if err == nil {
		s.allowUpload(paths)
		err = tab.Upload(ctx, paths)
	}
	if err != nil {
		return session.Reply{}, err
	}
	if len(paths) == 0 {
		return s.Report(ctx, "Cancelled the file chooser.")
	}
	return s.Report(ctx, "Gave the files to the page.")
}
