package skills_test

import (
	"fmt"
	"image/png"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// stripes is a table whose rows from one number to another each have a red of their own.
func stripes(from, to int) string {
	html := `<table><tr><th>Name<th>Count`
	for n := from; n < to; n++ {
		html += fmt.Sprintf(`<tr style="height: 50px; background: rgb(%d, 200, 7)"><td>row %[1]d<td>%[1]d`, n)
	}
	return html + `</table>`
}

func TestPicturesOfAListShowEveryRow(t *testing.T) {
	const pane, next = `<div style="height: 400px; overflow: auto">`, `<a href=/2>Next</a>`
	more := fmt.Sprintf(`<button onclick="document.querySelector('table').insertAdjacentHTML('beforeend', decodeURI('%s')); this.remove()">Load more</button>`,
		strings.NewReplacer(`<table><tr><th>Name<th>Count`, "", "</table>", "", `"`, "%22").Replace(stripes(20, 40)))
	for name, c := range map[string]struct {
		first, second string
		pictures      int
	}{
		"pages":                           {stripes(0, 20) + next, stripes(20, 40), 2},
		"panes":                           {pane + stripes(0, 20) + "</div>" + next, pane + stripes(20, 40) + "</div>", 8},
		"growth":                          {stripes(0, 20) + more, "", 1},
		"a page too long for one picture": {`<style>td { height: 420px }</style>` + stripes(0, 40), "", 11},
	} {
		t.Run(name, func(t *testing.T) {
			u := visit(t, c.first, "/2", c.second)
			u.do("resize", args{"width": 300, "height": 2000})
			reply := u.do("extract", args{"screenshots": true})
			files, _ := filepath.Glob(filepath.Join(u.output, "list-*.png"))
			u.sees(reply, "Collected 40 rows", fmt.Sprintf("Saved %d picture", c.pictures))
			seen := map[uint32]bool{}
			for _, path := range files {
				maps.Copy(seen, redsIn(t, path))
			}
			if len(seen) != 40 {
				t.Errorf("%d pictures show %d rows", len(files), len(seen))
			}
		})
	}
}

func redsIn(t *testing.T, path string) map[uint32]bool {
	data, _ := os.ReadFile(path)
	picture, err := png.Decode(strings.NewReader(string(data)))
	if err != nil {
		t.Fatal(err)
	}
	reds := map[uint32]bool{}
	for y := range picture.Bounds().Dy() {
		if r, g, b, _ := picture.At(10, y).RGBA(); g>>8 == 200 && b>>8 == 7 {
			reds[r>>8] = true
		}
	}
	return reds
}
