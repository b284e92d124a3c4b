package skills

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
	"errand/tool"
)

var pictureFormats = map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}

// picturesSkill takes pictures of the page, and reads them.
type picturesSkill struct {
	*Session
}

func (s *picturesSkill) screenshotTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s.Session, tool.Spec{
			Name: "browser_take_screenshot", Effect: tool.Read,
			Description: "Save a picture of the page.\nOr of the target. refs draws the refs on it; show returns the image too.",
		}, s.screenshot),
		declare(s.Session, tool.Spec{Name: "browser_pdf_save", Family: "pdf", Effect: tool.Read, Description: "Save the page as a PDF."}, s.savePDF),
	}
}

type screenshotArgs struct {
	optionalTarget
	Type     string `json:"type,omitempty" tool:"advanced,enum=png|jpeg|webp"`
	FullPage bool   `json:"fullPage,omitempty" tool:"advanced"`
	Scale    string `json:"scale,omitempty" tool:"advanced,enum=css|device"`
	Refs     bool   `json:"refs,omitempty" tool:"advanced"`
	Show     bool   `json:"show,omitempty" tool:"advanced"`
	Raw      bool   `json:"raw,omitempty" tool:"unlisted"` // asked for PNG, which is now the default
	output
}

func (s *picturesSkill) screenshot(ctx context.Context, args screenshotArgs) (Reply, error) {
	named := pictureFormats[strings.ToLower(filepath.Ext(args.Filename))]
	format := cmp.Or(args.Type, named, "png")
	switch {
	case args.FullPage && args.Target != "":
		return Reply{}, errors.New("give fullPage or a target, not both")
	case args.Refs && format == "webp":
		return Reply{}, errors.New("refs can be drawn on png or jpeg only")
	case named != "" && named != format:
		return Reply{}, fmt.Errorf("%s is no name for a %s picture", args.Filename, format)
	case named == "" && args.Filename != "":
		args.Filename += "." + format
	}
	e, err := s.locateIfAny(ctx, args.Target)
	if err != nil {
		return Reply{}, err
	}
	shot, err := s.tab.Screenshot(ctx, browser.ShotOptions{Element: e, FullPage: args.FullPage, Format: format, DevicePixels: args.Scale == "device"})
	if err == nil && args.Refs {
		shot.Data, err = s.drawRefs(ctx, shot, args.FullPage)
	}
	if err != nil {
		return Reply{}, err
	}
	size, _, err := image.DecodeConfig(bytes.NewReader(shot.Data))
	if err != nil {
		return Reply{}, fmt.Errorf("the browser's picture is unreadable: %w", err)
	}
	path, err := s.save(ctx, args.Filename, format, shot.Data)
	if err != nil {
		return Reply{}, err
	}
	result := Reply{Text: fmt.Sprintf("Saved %s (%d×%d, %d bytes).", path, size.Width, size.Height, len(shot.Data)), Files: []string{path}}
	if args.Filename == "" {
		result.Unchanged = s.read(fmt.Sprint(crc32.ChecksumIEEE(shot.Data))).Unchanged
	}
	if shot.Cut {
		result.Text += " The page is larger than a picture can be: this is its beginning."
	}
	if args.Show {
		result.Images = []tool.Image{{MIME: "image/" + format, Data: shot.Data}}
	}
	return result, nil
}

func (s *picturesSkill) savePDF(ctx context.Context, args output) (Reply, error) {
	tab, err := s.current(ctx)
	if err == nil {
		err = s.admit(ctx, tab)
	}
	if err != nil {
		return Reply{}, err
	}
	document, err := tab.PDF(ctx)
	if err != nil {
		return Reply{}, err
	}
	return s.saveResult(ctx, args.Filename, "pdf", document)
}

// PictureOf is a PNG of a target, or of the whole page if that is empty.
func (s *picturesSkill) PictureOf(ctx context.Context, target string) ([]byte, error) {
	e, err := s.locateIfAny(ctx, target)
	if err != nil {
		return nil, err
	}
	shot, err := s.tab.Screenshot(ctx, browser.ShotOptions{Element: e, FullPage: e == nil})
	return shot.Data, err
}
