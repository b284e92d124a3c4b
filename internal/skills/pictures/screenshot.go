// Package pictures has the tools for screenshots and PDFs, and those that read or compare pictures.
package pictures

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"image"
	"path/filepath"
	"strings"

	_ "golang.org/x/image/webp" // for its size

	"errand/internal/browser"
	"errand/internal/skills/session"
	"errand/tool"
)

// Formats are those of pictures, by the extension of a file.
var Formats = map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}

// Skill takes pictures of the page, and reads them.
type Skill struct {
	*session.Session
	card cardResult
}

// ScreenshotTools save the page as a picture or a PDF.
func (s *Skill) ScreenshotTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: "browser_take_screenshot", Effect: tool.Read,
			Description: "Save a picture of the page.\nOr of the target. refs draws the refs on it; show returns the image too.",
		}, s.screenshot),
		session.Declare(s.Session, tool.Spec{Name: "browser_pdf_save", Family: "pdf", Effect: tool.Read, Description: "Save the page as a PDF."}, s.savePDF),
	}
}

type screenshotArgs struct {
	session.OptionalTargetArgs
	Type     string `json:"type,omitempty" tool:"advanced,enum=png|jpeg|webp"`
	FullPage bool   `json:"fullPage,omitempty" tool:"advanced"`
	Scale    string `json:"scale,omitempty" tool:"advanced,enum=css|device"`
	Refs     bool   `json:"refs,omitempty" tool:"advanced"`
	Show     bool   `json:"show,omitempty" tool:"advanced"`
	Raw      bool   `json:"raw,omitempty" tool:"unlisted"` // asked for PNG, which is now the default
	session.OutputArgs
}

func (s *Skill) screenshot(ctx context.Context, args screenshotArgs) (session.Reply, error) {
	named := Formats[strings.ToLower(filepath.Ext(args.Filename))]
	format := cmp.Or(args.Type, named, "png")
	switch {
	case args.FullPage && args.Target != "":
		return session.Reply{}, errors.New("give fullPage or a target, not both")
	case args.Refs && format == "webp":
		return session.Reply{}, errors.New("refs can be drawn on png or jpeg only")
	case named != "" && named != format:
		return session.Reply{}, fmt.Errorf("%s is no name for a %s picture", args.Filename, format)
	case named == "" && args.Filename != "":
		args.Filename += "." + format
	}
	e, err := s.LocateIfAny(ctx, args.Target)
	if err != nil {
		return session.Reply{}, err
	}
	shot, err := s.Tab().Screenshot(ctx, browser.ShotOptions{Element: e, FullPage: args.FullPage, Format: format, DevicePixels: args.Scale == "device"})
	if err == nil && args.Refs {
		shot.Data, err = s.drawRefs(ctx, shot, args.FullPage)
	}
	if err != nil {
		return session.Reply{}, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(shot.Data))
	if err != nil {
		return session.Reply{}, fmt.Errorf("the browser's picture is unreadable: %w", err)
	}
	path, err := s.Save(ctx, args.Filename, format, shot.Data)
	if err != nil {
		return session.Reply{}, err
	}
	result := session.Reply{Text: fmt.Sprintf("Saved %s (%d×%d, %d bytes).", path, size.Width, size.Height, len(shot.Data)), Files: []string{path}}
	if args.Filename == "" {
		result.Unchanged = s.Readout(fmt.Sprint(crc32.ChecksumIEEE(shot.Data))).Unchanged
	}
	if shot.Cut {
		result.Text += " The page is larger than a picture can be: this is its beginning."
	}
	if args.Show {
		result.Images = []tool.Image{{MIME: "image/" + format, Data: shot.Data}}
	}
	return result, nil
}

func (s *Skill) savePDF(ctx context.Context, args session.OutputArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err == nil {
		err = s.Admit(ctx, tab)
	}
	if err != nil {
		return session.Reply{}, err
	}
	if shown, whole, err := tab.ShownPDFs(ctx); err == nil && whole { // printing it would give a picture of the viewer
		return s.SaveReply(ctx, args.Filename, "pdf", shown[0])
	}
	document, err := tab.PDF(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	return s.SaveReply(ctx, args.Filename, "pdf", document)
}

// PictureOf is a PNG of a target, or of the whole page if that is empty.
func (s *Skill) PictureOf(ctx context.Context, target string) ([]byte, error) {
	e, err := s.LocateIfAny(ctx, target)
	if err != nil {
		return nil, err
	}
	shot, err := s.Tab().Screenshot(ctx, browser.ShotOptions{Element: e, FullPage: e == nil})
	return shot.Data, err
}
