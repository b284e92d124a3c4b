package picture

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	_ "image/jpeg" // a screenshot may be one
)

const (
	// tolerance is the difference in a channel that compression and smoothing can cause.
	tolerance = 32
	// tile is the distance in pixels within which changes are one region.
	tile = 16
	// maxPixels bounds a picture that is decoded.
	maxPixels = 64 << 20
)

// Decode reads a picture, unless it is too large to hold.
func Decode(data []byte) (image.Image, error) {
	size, _, err := image.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("it is not a PNG, JPEG or WebP picture: %w", err)
	}
	if size.Width*size.Height > maxPixels {
		return nil, fmt.Errorf("the picture has more than %d million pixels", maxPixels>>20)
	}
	picture, _, err := image.Decode(bytes.NewReader(data))
	return picture, err
}

func canvas(picture image.Image, area image.Rectangle) *image.RGBA {
	out := image.NewRGBA(area)
	draw.Draw(out, area, picture, picture.Bounds().Min, draw.Src)
	return out
}

func differ(a, b color.RGBA) bool {
	far := func(x, y uint8) bool { return max(x, y)-min(x, y) > tolerance }
	return far(a.R, b.R) || far(a.G, b.G) || far(a.B, b.B) || far(a.A, b.A)
}

// IsBlank reports whether a picture is of one colour.
func IsBlank(picture image.Image) bool {
	pixels := canvas(picture, image.Rectangle{Max: picture.Bounds().Size()})
	for y := range pixels.Rect.Dy() {
		for x := range pixels.Rect.Dx() {
			if differ(pixels.RGBAAt(x, y), pixels.RGBAAt(0, 0)) {
				return false
			}
		}
	}
	return true
}

// Compare returns the regions in which two pictures differ, from the top down, and the second
// with those outlined. What only one of them covers has changed.
func Compare(before, after image.Image) (regions []image.Rectangle, marked *image.RGBA) {
	area := image.Rectangle{Max: before.Bounds().Size()}.Union(image.Rectangle{Max: after.Bounds().Size()})
	old, marked := canvas(before, area), canvas(after, area)
	changed := map[image.Point]image.Rectangle{}
	var order []image.Point
	for y := range area.Dy() {
		for x := range area.Dx() {
			if at := image.Pt(x/tile, y/tile); differ(old.RGBAAt(x, y), marked.RGBAAt(x, y)) {
				if changed[at].Empty() {
					order = append(order, at)
				}
				changed[at] = changed[at].Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	for _, first := range order {
		var region image.Rectangle
		for queue := []image.Point{first}; len(queue) > 0; queue = queue[1:] {
			if part, found := changed[queue[0]]; found {
				region = region.Union(part)
				delete(changed, queue[0])
				for i := range 9 {
					queue = append(queue, queue[0].Add(image.Pt(i%3-1, i/3-1)))
				}
			}
		}
		if !region.Empty() {
			regions = append(regions, region)
			Outline(marked, region.Inset(-3), 2)
		}
	}
	return regions, marked
}

// Ink is the colour of marks.
var Ink = image.NewUniform(color.RGBA{R: 200, G: 0, B: 100, A: 255})

// Outline draws a frame just inside an area.
func Outline(picture *image.RGBA, area image.Rectangle, width int) {
	left, top, right, bottom := area.Min.X, area.Min.Y, area.Max.X, area.Max.Y
	for _, side := range []image.Rectangle{
		image.Rect(left, top, right, top+width), image.Rect(left, bottom-width, right, bottom), image.Rect(left, top, left+width, bottom), image.Rect(right-width, top, right, bottom),
	} {
		draw.Draw(picture, side, Ink, image.Point{}, draw.Src)
	}
}
