package audit

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"html/template"
	"image"
	"image/jpeg"
	"net/http"
	"slices"

	"golang.org/x/image/draw"

	"errand/internal/data/picture"
)

const (
	// pictureBudget bounds the bytes of a report's pictures. As text they take a third more, which is 20 MB.
	pictureBudget = 15_000_000
	// A picture that must shrink loses a third of its width at a time, until it would be too small to be of use.
	shrinkFactor  = 2.0 / 3
	minWidth      = 160
	shrunkQuality = 50
)

// still is a picture in a report. ID is that of its element.
type still struct {
	ID   string
	data []byte
}

// Address holds the whole picture.
func (s *still) Address() template.URL {
	return template.URL("data:" + http.DetectContentType(s.data) + ";base64," + base64.StdEncoding.EncodeToString(s.data))
}

// loadStills reads pictures by their paths, and shrinks the largest until all fit the budget. It leaves out
// what is missing or no picture.
func loadStills(paths []string, read func(path string) []byte) map[string]*still {
	stills := map[string]*still{}
	var found []string
	for _, path := range paths {
		data := read(path)
		if kind := http.DetectContentType(data); kind == "image/png" || kind == "image/jpeg" {
			found = append(found, path)
			stills[path] = &still{ID: fmt.Sprint("picture-", len(found)), data: data}
		}
	}
	// What a small picture leaves of its share goes to the larger ones.
	slices.SortStableFunc(found, func(a, b string) int { return len(stills[a].data) - len(stills[b].data) })
	left := pictureBudget
	for i, path := range found {
		data := shrink(stills[path].data, left/(len(found)-i))
		stills[path].data, left = data, left-len(data)
		if data == nil {
			delete(stills, path)
		}
	}
	return stills
}

// shrink returns a picture of at most so many bytes, or nil.
func shrink(data []byte, limit int) []byte {
	if len(data) <= limit {
		return data
	}
	whole, err := picture.Decode(data)
	if err != nil {
		return nil
	}
	size := whole.Bounds().Size()
	for scale := shrinkFactor; float64(size.X)*scale >= minWidth; scale *= shrinkFactor {
		small := image.NewRGBA(image.Rect(0, 0, int(float64(size.X)*scale), int(float64(size.Y)*scale)))
		draw.ApproxBiLinear.Scale(small, small.Rect, whole, whole.Bounds(), draw.Src, nil)
		var out bytes.Buffer
		if jpeg.Encode(&out, small, &jpeg.Options{Quality: shrunkQuality}) == nil && out.Len() <= limit {
			return out.Bytes()
		}
	}
	return nil
}
