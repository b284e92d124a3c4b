package pictures

import (
	"bytes"
	"context"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"errand/internal/browser"
	"errand/internal/data/picture"
)

// drawRefs outlines and labels the controls on a picture. The page itself is not touched.
func (s *Skill) drawRefs(ctx context.Context, shot browser.Shot, wholePage bool) ([]byte, error) {
	page, err := s.Look(ctx) // taking the picture may have scrolled
	if err != nil {
		return nil, err
	}
	width, err := s.Tab().ViewportWidth(ctx)
	if err != nil {
		return nil, err
	}
	taken, format, err := image.Decode(bytes.NewReader(shot.Data))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(taken.Bounds())
	draw.Draw(canvas, canvas.Rect, taken, image.Point{}, draw.Src)
	scale := float64(canvas.Rect.Dx()) / shot.Area.W
	for _, e := range page.Controls(wholePage) {
		box := page.Box(e, width)
		x, y := (box.X-shot.Area.X)*scale, (box.Y-shot.Area.Y)*scale
		if area := image.Rect(int(x), int(y), int(x+box.W*scale), int(y+box.H*scale)); area.Overlaps(canvas.Rect) {
			page.Name(e)
			mark(canvas, area, e.Ref())
		}
	}
	var out bytes.Buffer
	if format == "jpeg" {
		err = jpeg.Encode(&out, canvas, &jpeg.Options{Quality: 85})
	} else {
		err = png.Encode(&out, canvas)
	}
	return out.Bytes(), err
}

func mark(canvas *image.RGBA, area image.Rectangle, label string) {
	face := basicfont.Face7x13
	tag := image.Rect(0, 0, len(label)*face.Advance+2, face.Height).Add(image.Pt(max(0, area.Min.X), max(0, area.Min.Y-face.Height+3)))
	picture.Outline(canvas, area, 1)
	draw.Draw(canvas, tag, picture.Ink, image.Point{}, draw.Src)
	(&font.Drawer{Dst: canvas, Src: image.White, Face: face, Dot: fixed.P(tag.Min.X+1, tag.Min.Y+face.Ascent)}).DrawString(label)
}
