package view_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/rig"
)

var update = flag.Bool("update", false, "rewrite the golden files")

// capturer returns a function that has a real browser lay a page out.
func capturer(t testing.TB) func(html string) *view.Capture {
	c, err := rig.Browser(t, rig.BrowserOptions(t)).NewContext(t.Context(), browser.ContextOptions{Isolated: true})
	if err != nil {
		t.Fatal(err)
	}
	return func(html string) (capture *view.Capture) {
		tab, err := c.Current(t.Context())
		if err == nil {
			err = tab.Navigate(t.Context(), rig.NewSite(t, map[string]string{"/": html}).URL)
		}
		if err == nil {
			capture, err = tab.Capture(t.Context())
		}
		if err != nil {
			t.Fatal(err)
		}
		return capture
	}
}

func read(capture *view.Capture) *view.Page { return view.Read(capture, view.NewRefs(&view.Counter{})) }

func TestGoldenViews(t *testing.T) {
	capture := capturer(t)
	pages, _ := filepath.Glob("testdata/*.html")
	if len(pages) == 0 {
		t.Fatal("no pages")
	}
	for _, path := range pages {
		html, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		got := regexp.MustCompile(`http://\S+`).ReplaceAllString(read(capture(string(html))).View(view.Options{Budget: 1500}), "URL") + "\n"
		golden := strings.TrimSuffix(path, ".html") + ".txt"
		if *update {
			if err := os.WriteFile(golden, []byte(got), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if want, _ := os.ReadFile(golden); got != string(want) {
			t.Errorf("%s is shown as\n%s\nwant\n%s", path, got, want)
		}
		rig.Contains(t, got, "!HIDDEN", "!hunter2")
	}
}

func longPage(sections int) string {
	var html strings.Builder
	for i := range sections {
		fmt.Fprintf(&html, `<h2>Part %d</h2><p>word%d %s <a href="/%[1]d">link %[1]d</a></p><table><tr><td>cell%[1]d<td><button>Pick</button></table>`,
			i, i, strings.Repeat("prose 文字 ", 1+i%90))
	}
	return html.String()
}

func TestEveryBudgetHoldsAndFoldsLoseNothing(t *testing.T) {
	capture := capturer(t)(longPage(100))
	fold := regexp.MustCompile(`browser_snapshot target=(e\d+)$`)
	for _, budget := range []int{view.MinBudget, 137, 400, 1500} {
		page, options, all := read(capture), view.Options{Budget: budget}, ""
		for {
			text := page.View(options)
			if all += text; view.Tokens(text) > budget {
				t.Fatalf("%d tokens for a budget of %d:\n%s", view.Tokens(text), budget, text)
			}
			next := fold.FindStringSubmatch(text)
			if next == nil {
				break
			}
			var err error
			if options.Target, err = page.Resolve(next[1]); err != nil {
				t.Fatal(err)
			}
		}
		for i := range 100 {
			if !strings.Contains(all, fmt.Sprint("word", i, " ")) || !strings.Contains(all, fmt.Sprint("cell", i, " ")) {
				t.Fatalf("with a budget of %d, part %d was never shown", budget, i)
			}
		}
	}
}

// The second should take about ten times as long as the first.
func BenchmarkRead(b *testing.B) {
	capture := capturer(b)
	for _, sections := range []int{200, 2000} {
		recorded := capture(longPage(sections))
		b.Run(fmt.Sprint(sections, " sections"), func(b *testing.B) {
			for b.Loop() {
				read(recorded).View(view.Options{Budget: 1500})
			}
		})
	}
}

func TestPointersFollowTheTask(t *testing.T) {
	page := read(capturer(t)(`<input type=search>` + longPage(100) + `<a href=/x>Opening hours of the library</a><p>图书馆的借书规则`))
	rig.Contains(t, page.TaskHint("When are the library's opening hours?"), `"Opening hours of the library" [e`, "!word")
	rig.Contains(t, page.TaskHint("告诉我借书规则"), "图书馆的借书规则")
	rig.Contains(t, page.TaskHint("Who runs the canteen?"), "can be searched: searchbox")
}

func TestPointersSayWhatHidesAThing(t *testing.T) {
	page := read(capturer(t)(`<button aria-controls=a>Fees</button><button aria-controls=b>Forms</button><div id=a hidden>Late fee</div><div id=b hidden><a href=/x>Renewal</a> SECRET</div>
		<ul><li>Ann <button>Menu</button><div hidden>Block Ann</div><li>Bob <button>Menu</button><div hidden>Block Bob</div></ul>`))
	rig.Contains(t, page.TaskHint("Open Renewal"), `"Renewal" is hidden inside button "Forms"`, "!SECRET")
	bobs := page.Name(page.Named("Menu")[1])
	rig.Contains(t, page.TaskHint(`Choose "Block" for Bob`), bobs)
	rig.Contains(t, page.TaskHint("Open Fees"), "!hidden")
}

func TestAViewForATaskKeepsTheRowsThatBearOnIt(t *testing.T) {
	html := `<button>Export</button><table><tr><th>Part<th>Depot<th>State`
	for i := range 200 {
		html += fmt.Sprintf(`<tr><td>P%d<td>%s<td>%s`, i, []string{"Oslo", "Lima"}[i%2], map[bool]string{true: "lost", false: "fine"}[i%65 == 64])
	}
	page := read(capturer(t)(html))
	page.Task = "Which parts are lost in Oslo?"
	rig.Contains(t, page.View(view.Options{Budget: 1000}), "Export", "Part | Depot", "P64 ", "P194 ", "!P129", "!P8 ", "more rows")
}

func TestNamesThatOnlyTheEyeSees(t *testing.T) {
	page := read(capturer(t)(`<style>.pin { content: url("data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='16' height='16'/>") }</style>
		<p>Ann <span class=pin onclick=""></span></p><div><input> Width</div><div><input> Height</div>`))
	rig.Contains(t, page.View(view.Options{}), `"pin" [e1]`, `textbox "Width" [e2]`, `textbox "Height" [e3]`)
}
