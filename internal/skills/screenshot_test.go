package skills_test

import (
	"bytes"
	"image"
	"os"
	"path/filepath"
	"testing"

	"errand/internal/guard"
)

func (u *user) picture(arguments args) (image.Image, string) {
	u.Helper()
	result, err := u.try("take_screenshot", arguments)
	if err != nil {
		u.Fatal(err)
	}
	data, err := os.ReadFile(result.Files[0])
	if err != nil {
		u.Fatal(err)
	}
	picture, format, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		u.Fatal(err)
	}
	if shown := arguments["show"] != nil; shown != (len(result.Images) == 1) {
		u.Errorf("%v gave %d images", arguments, len(result.Images))
	}
	u.sees(result.Text, result.Files[0])
	return picture, format
}

func TestScreenshots(t *testing.T) {
	u := visit(t, `<body style="margin: 0; height: 3000px"><button style="position: absolute; left: 100px; top: 100px; width: 80px; height: 40px">Go</button>
		<div id=blue style="position: absolute; top: 2000px; left: 30px; width: 120px; height: 60px; background: blue"></div>`)
	scale := 1
	if !*inWasm {
		scale = 2
		u.do("emulate", args{"scale": scale})
	}
	for _, c := range []struct {
		arguments args
		size      image.Point
		format    string
	}{
		{args{}, image.Pt(1280, 720), "png"},
		{args{"scale": "device", "show": true}, image.Pt(1280, 720).Mul(scale), "png"},
		{args{"fullPage": true, "filename": "sub/whole.jpg"}, image.Pt(1280, 3000), "jpeg"},
	} {
		if picture, format := u.picture(c.arguments); picture.Bounds().Size() != c.size || format != c.format {
			t.Errorf("%v gave a %s of %v", c.arguments, format, picture.Bounds())
		}
	}
	marked, _ := u.picture(args{"refs": true})
	if r, g, _, _ := marked.At(140, 139).RGBA(); r>>8 != 200 || g != 0 {
		t.Errorf("the button has no outline: %v", marked.At(140, 139))
	}
	element, _ := u.picture(args{"target": "#blue"})
	for _, corner := range []image.Point{{1, 1}, {118, 58}} {
		if r, _, b, _ := element.At(corner.X, corner.Y).RGBA(); r != 0 || b != 0xffff || element.Bounds().Dx() != 120 {
			t.Errorf("the element's picture is %v, and %v at %v", element.Bounds(), element.At(corner.X, corner.Y), corner)
		}
	}
	u.refused("take_screenshot", args{"type": "png", "filename": "a.jpg"}, "no name for a png")
}

func TestScreenshotsStayInTheirFolder(t *testing.T) {
	u := visit(t, "Hello")
	u.answer = func() guard.Answer { return guard.No }
	u.refused("take_screenshot", args{"filename": "../escaped.png"}, "outside the output folder")
}

func TestPDF(t *testing.T) {
	u := visit(t, `<h1>Receipt</h1>`)
	u.do("pdf_save", args{"filename": "receipt.pdf"})
	if data, err := os.ReadFile(filepath.Join(u.output, "receipt.pdf")); !bytes.HasPrefix(data, []byte("%PDF-")) {
		t.Errorf("got %.20q, %v", data, err)
	}
}
