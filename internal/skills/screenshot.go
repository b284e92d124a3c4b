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
	"time"

	_ "golang.org/x/image/webp" // for its size

	"errand/internal/browser"
	"errand/tool"
)

// pictureTimeout bounds a screenshot that no one asked for, which must not hold up the report of a failure.
const pictureTimeout = 5 * time.Second

var pictureFormats = map[string]string{".png": "png", ".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}

func (s *Session) screenshotTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s, tool.Spec{
			Name: "browser_take_screenshot", Effect: tool.Read,
			Description: "Save a picture of the page.\nOr of the target. refs draws the refs on it; show returns the image too.",
		}, s.screenshot),
		declare(s, tool.Spec{Name: "browser_pdf_save", Family: "pdf", Effect: tool.Read, Description: "Save the page as a PDF."}, s.savePDF),
	}
}

// Picture returns a picture of the current tab, or nil. It does not open a browser for that.
func (s *Session) Picture(ctx context.Context, format string) []byte {
	if s.tab == nil || !s.tab.Responds() || s.tab.Barred() != nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), pictureTimeout)
	defer cancel()
	shot, err := s.tab.Screenshot(ctx, browser.ShotOptions{Format: format})
	if err != nil {
		return nil
	}
	return shot.Data
}

// Snap begins a JPEG of the current tab for the record. It waits only where a secret may have to be
// veiled: if the browser has had one, or if the page has not just been looked at. The channel
// gives the picture or is closed with none. It is nil if there can be none.
func (s *Session) Snap(ctx context.Context, failed bool) <-chan []byte {
	switch {
	case s.tab == nil, !s.tab.Responds(), s.tab.Barred() != nil, s.tab.URL() == "about:blank":
		return nil
	case !s.exposed && (s.options.Secrets == nil || !failed && time.Since(s.looked) < justNow):
		return s.tab.Snap()
	}
	picture := make(chan []byte, 1)
	picture <- s.Picture(ctx, "jpeg")
	return picture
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

func (s *Session) screenshot(ctx context.Context, args screenshotArgs) (Reply, error) {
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

func (s *Session) savePDF(ctx context.Context, args output) (Reply, error) {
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
