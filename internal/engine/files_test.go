package engine_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"

	"errand/internal/data/extract"
	"errand/internal/engine"
	"errand/internal/rig"
)

// onePagePDF is a PDF that says one line.
func onePagePDF(line string) string {
	content := "BT /F1 12 Tf 50 700 Td (" + line + ") Tj ET"
	file, index := "%PDF-1.4\n", "xref\n0 5\n0000000000 65535 f \n"
	for i, object := range []string{
		"<</Type/Catalog/Pages 2 0 R>>",
		"<</Type/Pages/Count 1/Kids[3 0 R]>>",
		"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents 4 0 R/Resources<</Font<</F1<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>>>",
		fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content),
	} {
		index += fmt.Sprintf("%010d 00000 n \n", len(file))
		file += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", file, index, len(file))
}

// daily serves a file with the number of the day in it. From the third day on there is none.
func daily(day *atomic.Int32, header, value string, content func(line string) string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		if w.Header().Set("Cache-Control", "no-store"); day.Load() > 1 {
			_, _ = io.WriteString(w, "<!doctype html><p>Nothing is ready yet")
			return
		}
		w.Header().Set(header, value)
		_, _ = io.WriteString(w, content(fmt.Sprint("Tide on day ", day.Load())))
	}
}

func TestAPDFOnTheScreenIsReadAsItIsToday(t *testing.T) {
	t.Parallel()
	var day atomic.Int32
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/{$}": `<a href=/tides.pdf target=_blank>Tides</a>
		<button onclick="show()">Chart</button> <button onclick="place.innerHTML = '<embed width=400 height=300 src=' + other + '/tides.pdf>'">Table</button>
		<p id=place><script>
		const other = new URL(location).searchParams.get('other');
		async function show() {
			const src = URL.createObjectURL(await (await fetch('/tides.pdf')).blob());
			document.body.append(Object.assign(document.createElement('iframe'), {src, onload: () => URL.revokeObjectURL(src)}));
		}</script>`})
	site.Handle("/tides.pdf", daily(&day, "Content-Type", "application/pdf", onePagePDF))
	for _, control := range []string{"Chart", "Table", "Tides"} {
		d.reopen()
		d.call("navigate", "url", site.URL+"?other="+site.Other)
		d.call("click", "target", control)
		rig.Contains(t, d.call("read"), "Tide on day 0")
	}
	d.save("tides", nil)
	day.Store(1)
	rig.Contains(t, d.done(d.replay("tides"), 0).Answer, "Tide on day 1")
	day.Store(2)
	d.failed(d.replay("tides"), "no file")
}

func TestALaterStepTakesTheFileThatThisRunHasDownloaded(t *testing.T) {
	t.Parallel()
	var day atomic.Int32
	d := newDesk(t, func(o *engine.Options) { o.Allow = append(o.Allow, "file") })
	site := rig.NewSite(t, map[string]string{"/{$}": `<button onclick="frame.src = '/tides.txt'">Get</button><iframe id=frame hidden></iframe>
		<input type=file aria-label=Attachment onchange="files[0].text().then(report)">`})
	site.Handle("/tides.txt", daily(&day, "Content-Disposition", "attachment", func(line string) string { return line }))
	d.call("navigate", "url", site.URL)
	d.call("click", "target", "Get")
	path := filepath.Join(d.home, "output", "tides.txt")
	rig.Eventually(t, "the download", func() bool {
		info, err := os.Stat(path)
		return err == nil && info.Size() > 0
	})
	d.call("click", "target", "Attachment")
	d.call("file_upload", "paths", []string{path})
	d.call("read", "file", "tides.txt")
	rig.Contains(t, d.save("pass-on", nil), "file: true", "!tides.txt", "!params")
	day.Store(1)
	rig.Contains(t, d.done(d.replay("pass-on"), 0).Answer, "Tide on day 1")
	rig.Eventually(t, "today's upload", func() bool { return slices.Contains(site.Reports(), "Tide on day 1") })
	day.Store(2)
	d.failed(d.replay("pass-on"), "no file")
}

func TestWhatAPagePrintsIsSavedAsAPDF(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<h1 id=head>Shop</h1>
		<button onclick="print()">Page</button>
		<button onclick="head.textContent = 'Swapped'; print(); head.textContent = 'Shop'">Part</button>
		<button onclick="const w = window.open(); w.document.write('<h1>Slip</h1>'); w.document.close(); w.print(); w.close()">Window</button>
		<button onclick="frame.contentWindow.print()">Frame</button><iframe id=frame hidden srcdoc="<h1>Framed</h1>"></iframe>`})
	d.call("navigate", "url", site.URL)
	for _, control := range []string{"Page", "Part", "Window", "Frame"} {
		rig.Contains(t, d.call("click", "target", control), "Printed to")
	}
	d.save("print", nil)
	var texts string
	for _, file := range d.done(d.replay("print"), 0).Files {
		text, err := extract.Document(file, "")
		if err != nil {
			t.Fatal(err)
		}
		texts += text
	}
	rig.Contains(t, texts, "Shop", "Swapped", "Slip", "Framed")
}
