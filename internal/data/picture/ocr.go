// Package picture reads screenshots without a model: their text, their differences, and whether they are blank.
package picture

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/image/draw"
)

// smallPicture is the size in pixels up to which a picture is doubled: Tesseract is made for print.
const smallPicture = 2 << 20

// ErrNoTesseract means that the program is not installed.
var ErrNoTesseract = errors.New("reading pictures needs Tesseract, which is not installed: run `errand setup --ocr`")

// Languages are those that Text reads unless it is told others.
var Languages = []string{"eng", "chi_sim"}

// Installed lists the languages that Tesseract has.
func Installed(ctx context.Context) ([]string, error) {
	list, err := exec.CommandContext(ctx, "tesseract", "--list-langs").Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, ErrNoTesseract
	}
	_, names, _ := strings.Cut(string(list), "\n")
	return strings.Fields(names), err
}

// Tesseract puts spaces between Chinese characters.
var hanGap = regexp.MustCompile(`([\p{Han}，。：]) +([\p{Han}，。：])`)

// Text reads the words in a picture. missing lists those of Languages that it had to do without.
func Text(ctx context.Context, picture image.Image, languages []string) (text string, missing []string, err error) {
	installed, err := Installed(ctx)
	if err != nil {
		return "", nil, err
	}
	wanted := languages
	if len(wanted) == 0 {
		wanted = Languages
	}
	absent := func(name string) bool { return !slices.Contains(installed, name) }
	usable := slices.DeleteFunc(slices.Clone(wanted), absent)
	missing = slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return !absent(name) })
	if len(usable) == 0 || len(languages) > 0 && len(missing) > 0 {
		return "", nil, fmt.Errorf("there is no data for %s in Tesseract, only for %s: `errand setup --ocr` adds English and Chinese", strings.Join(missing, ", "), strings.Join(installed, ", "))
	}
	if size := picture.Bounds().Size(); size.X*size.Y <= smallPicture {
		doubled := image.NewRGBA(image.Rectangle{Max: size.Mul(2)})
		draw.CatmullRom.Scale(doubled, doubled.Rect, picture, picture.Bounds(), draw.Src, nil)
		picture = doubled
	}
	var input, complaint bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&input, picture); err != nil {
		return "", nil, err
	}
	slices.Reverse(usable) // with Chinese first it reads both well; with English first it makes letters of characters
	cmd := exec.CommandContext(ctx, "tesseract", "stdin", "stdout", "--psm", "6", "-l", strings.Join(usable, "+"))
	cmd.Stdin, cmd.Stderr, cmd.Env = &input, &complaint, append(os.Environ(), "OMP_THREAD_LIMIT=1") // its threads slow it on few cores
	output, err := cmd.Output()
	if err != nil {
		return "", nil, fmt.Errorf("the run of Tesseract failed (%w): %s", err, strings.TrimSpace(complaint.String()))
	}
	return hanGap.ReplaceAllString(hanGap.ReplaceAllString(strings.TrimSpace(string(output)), "$1$2"), "$1$2"), missing, nil
}
