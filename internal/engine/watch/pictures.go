package watch

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"slices"

	"errand/internal/data/picture"
)

func comparePictures(old baseline, looks []Sight) (c change, err error) {
	first, last := looks[0].Picture, looks[len(looks)-1].Picture
	if c.kept.Picture = last; old.Picture == nil {
		return c, nil
	}
	var pictures [3]image.Image
	for i, data := range [][]byte{old.Picture, first, last} {
		if pictures[i], err = picture.Decode(data); err != nil {
			return c, err
		}
	}
	noisy, _ := picture.Compare(pictures[1], pictures[2])
	regions, outlined := picture.Compare(pictures[0], pictures[2])
	for _, region := range regions {
		if !slices.ContainsFunc(noisy, func(noise image.Rectangle) bool { return isWithinNoise(region, noise) }) {
			c.told = append(c.told, fmt.Sprintf("~ %d×%d pixels at %d, %d", region.Dx(), region.Dy(), region.Min.X, region.Min.Y))
		}
	}
	if c.told == nil {
		return c, nil
	}
	var encoded bytes.Buffer
	err = png.Encode(&encoded, outlined)
	c.files = []File{{"changes.png", encoded.Bytes()}, {"before.png", old.Picture}}
	return c, err
}

// noiseReach is how far a change may reach beyond what moved between two looks, in pixels: a clock's
// minutes stand beside its seconds.
const noiseReach = 80

func isWithinNoise(region, noise image.Rectangle) bool {
	return region.Overlaps(noise) && region.In(noise.Inset(-noiseReach))
}
