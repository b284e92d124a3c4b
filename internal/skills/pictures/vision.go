package pictures

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"image"
	"image/png"
	"strings"

	"errand/internal/browser"
	"errand/internal/data/extract"
	"errand/internal/data/picture"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// VisionTools read and compare pictures.
func (s *Skill) VisionTools() []*tool.Tool {
	spec := func(name, description string) tool.Spec {
		return tool.Spec{Name: name, Family: "vision", Effect: tool.Read, Description: description}
	}
	ocr := spec("browser_ocr", "Read the words in pictures.\nIn the target, a file or the screen, in English and Chinese, with no model.")
	ocr.Usable = func() bool { return s.Page() != nil && s.Page().HasPictures() }
	return []*tool.Tool{
		session.Declare(s.Session, ocr, s.ocr),
		session.Declare(s.Session, spec(LookTool, "Ask a vision model about the screen.\nOr about the target or a file."), s.look),
		session.Declare(s.Session, spec("browser_compare_screenshots", "Compare the file before with the file after, or with the page now, and save a picture with the changes marked."), s.compareScreenshots),
		session.Declare(s.Session, spec("browser_check_page", "Say whether the page is blank, is an error page or has broken images."), s.checkPage),
	}
}

// source is the arguments that choose a picture.
type source struct {
	Target   string `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	File     string `json:"file,omitempty" tool:"advanced,alias=path"`
	FullPage bool   `json:"fullPage,omitempty" tool:"advanced"`
}

func (s *Skill) see(ctx context.Context, what source) (decoded image.Image, data []byte, err error) {
	if what.File != "" {
		var path string
		if path, err = s.PermitReading(ctx, what.File); err == nil {
			data, err = extract.ReadFile(path)
		}
	} else {
		var e *view.Element
		if e, err = s.LocateIfAny(ctx, what.Target); err == nil {
			var shot browser.Shot
			shot, err = s.Tab().Screenshot(ctx, browser.ShotOptions{Element: e, FullPage: what.FullPage && e == nil})
			data = shot.Data
		}
	}
	if err != nil {
		return nil, nil, err
	}
	if decoded, err = picture.Decode(data); err != nil {
		return nil, nil, fmt.Errorf("cannot read %s: %w", cmp.Or(what.File, "the screenshot"), err)
	}
	return decoded, data, nil
}

type ocrArgs struct {
	source
	Languages []string `json:"languages,omitempty" jsonschema:"Tesseract's names, such as eng and chi_sim" tool:"advanced"`
	session.OutputArgs
}

func (s *Skill) ocr(ctx context.Context, args ocrArgs) (session.Reply, error) {
	seen, _, err := s.see(ctx, args.source)
	if err != nil {
		return session.Reply{}, err
	}
	text, missing, err := picture.Text(ctx, seen, args.Languages)
	if err != nil {
		return session.Reply{}, err
	}
	if text = cmp.Or(text, "No words could be read there."); len(missing) > 0 {
		text += fmt.Sprintf("\n(Read without %s, which `errand setup --ocr` adds.)", strings.Join(missing, ", "))
	}
	return s.Deliver(ctx, text, args.OutputArgs)
}

// shownRegions is how many of the changed regions a reply lists.
const shownRegions = 10

type differenceArgs struct {
	Before   string `json:"before"`
	After    string `json:"after,omitempty"`
	Target   string `json:"target,omitempty" tool:"alias=ref|selector"`
	FullPage bool   `json:"fullPage,omitempty"`
	session.OutputArgs
}

func (s *Skill) compareScreenshots(ctx context.Context, args differenceArgs) (session.Reply, error) {
	before, _, err := s.see(ctx, source{File: args.Before})
	if err != nil {
		return session.Reply{}, err
	}
	after, _, err := s.see(ctx, source{Target: args.Target, File: args.After, FullPage: args.FullPage})
	if err != nil {
		return session.Reply{}, err
	}
	regions, marked := picture.Compare(before, after)
	if len(regions) == 0 {
		return session.Reply{Text: "The pictures are the same."}, nil
	}
	var encoded bytes.Buffer
	if err := png.Encode(&encoded, marked); err != nil {
		return session.Reply{}, err
	}
	result, err := s.SaveReply(ctx, args.Filename, "png", encoded.Bytes())
	lines := []string{session.Count(len(regions), "region") + " changed. " + result.Text}
	if a, b := before.Bounds().Size(), after.Bounds().Size(); a != b {
		lines = append(lines, fmt.Sprintf("The size went from %d×%d to %d×%d.", a.X, a.Y, b.X, b.Y))
	}
	for _, region := range regions[:min(len(regions), shownRegions)] {
		lines = append(lines, fmt.Sprintf("%d×%d at %d, %d", region.Dx(), region.Dy(), region.Min.X, region.Min.Y))
	}
	result.Text = strings.Join(lines, "\n")
	return result, err
}
