package watch

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"image"
	"image/png"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/data/picture"
	"errand/internal/data/words"
)

// without returns the lines that others has no match for. Their order does not count, but their number does.
func without(lines, others []string, denoise func(string) string) (unmatched, matched []string) {
	left := map[string]int{}
	for _, line := range others {
		left[denoise(line)]++
	}
	for _, line := range lines {
		if key := denoise(line); left[key] > 0 {
			left[key]--
			matched = append(matched, line)
		} else if key != "" {
			unmatched = append(unmatched, line)
		}
	}
	return unmatched, matched
}

func marked(mark string, lines []string) (told []string) {
	for _, line := range lines {
		told = append(told, mark+line)
	}
	return told
}

func compareLines(old, a, b Sight, denoise func(string) string) (c change, _ error) {
	onlyFirst, _ := without(a.Lines, b.Lines, denoise)
	_, steady := without(b.Lines, a.Lines, denoise)
	c.added, _ = without(steady, old.Lines, denoise)
	c.removed, _ = without(old.Lines, slices.Concat(b.Lines, onlyFirst), denoise)
	// A line that was seen before and is in either look stays, or it would be news when it is next in both.
	unsteady, _ := without(old.Lines, slices.Concat(steady, c.removed), denoise)
	c.told, c.kept.Lines = slices.Concat(marked("- ", c.removed), marked("+ ", c.added)), slices.Concat(steady, unsteady)
	return c, nil
}

func denoiseTable(t *extract.Table, denoise func(string) string) *extract.Table {
	clean := &extract.Table{Columns: t.Columns, Source: "the earlier table"}
	for _, row := range t.Rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = denoise(cell)
		}
		clean.Rows = append(clean.Rows, cells)
	}
	return clean
}

// differences has a line for each row that came or went, and for each cell that changed.
func (s Spec) differences(old, now *extract.Table, denoise func(string) string) (lines []string, err error) {
	d, err := extract.Compare(denoiseTable(now, denoise), denoiseTable(old, denoise), s.Key)
	if err != nil {
		return nil, err
	}
	for _, row := range d.Rows {
		key, rest := strings.Join(row[1:1+len(d.Key)], " "), row[1+len(d.Key):]
		switch row[0] {
		case "added":
			lines = append(lines, fmt.Sprintf("+ %s: %s", key, rest[2]))
		case "missing":
			lines = append(lines, fmt.Sprintf("- %s: %s", key, rest[1]))
		default:
			lines = append(lines, fmt.Sprintf("~ %s, %s: %s → %s", key, rest[0], rest[1], rest[2]))
		}
	}
	return lines, nil
}

func (s Spec) compareTables(old, a, b Sight, denoise func(string) string) (c change, err error) {
	first, err := s.differences(old.Table, a.Table, denoise)
	second, failed := s.differences(old.Table, b.Table, denoise)
	err = errors.Join(err, failed)
	if err != nil && s.Key != nil {
		return c, err
	}
	if err != nil { // no column tells its rows apart, so a row is known by all of it
		rows := func(sight Sight) Sight { return Sight{Lines: strings.Split(sight.text(), "\n")} }
		c, _ = compareLines(rows(old), rows(a), rows(b), denoise)
	} else {
		_, c.told = without(second, first, strings.TrimSpace)
		for _, line := range c.told {
			if line[0] == '-' {
				c.removed = append(c.removed, line[2:])
			} else {
				c.added = append(c.added, line[2:])
			}
		}
	}
	// While nothing has changed, the old table stays: a row that one look lacked is not news later.
	if c.kept = old; c.told == nil {
		return c, nil
	}
	data, err := b.Table.Encode(".csv")
	c.kept, c.files = b, []File{{"rows.csv", data}}
	return c, err
}

func comparePictures(old, a, b Sight, _ func(string) string) (c change, err error) {
	var pictures [3]image.Image
	for i, sight := range []Sight{old, a, b} {
		if pictures[i], err = picture.Decode(sight.Picture); err != nil {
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
	if c.kept = b; c.told == nil {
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

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

// timeNoise matches what changes only because time passes: an age, a clock with seconds, and the time at which a page says that it was made.
var timeNoise = vocabulary.Regexp(`(?i)<age>|(\d{4}[-/年]\d\d?[-/月]\d\d?日?[ T]*)?\d\d?:\d\d:\d\d(\.\d+)?( ?[ap]m\b)?|<renderTime>`)

// noiseFilter returns the function that takes the noise out of a text.
func (s Spec) noiseFilter() (func(string) string, error) {
	patterns := []*regexp.Regexp{}
	for _, text := range s.Ignore {
		pattern, err := regexp.Compile(text)
		if err != nil {
			return nil, fmt.Errorf("cannot ignore %q: %w", text, err)
		}
		patterns = append(patterns, pattern)
	}
	patterns = append(patterns, timeNoise)
	return func(text string) string {
		for _, pattern := range patterns {
			text = pattern.ReplaceAllString(text, "")
		}
		return strings.Join(strings.Fields(text), " ")
	}, nil
}
