package server

import (
	"encoding/json"
	"fmt"
	"html"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"errand/internal/data/outfile"
	"errand/internal/data/uploads"
	"errand/internal/rig"
)

// newClaims is a site that takes a receipt. received lists each with its title, its name and its content.
func newClaims(t *testing.T) (site *rig.Site, received func() string) {
	var mu sync.Mutex
	var claims []string
	received = func() string {
		mu.Lock()
		defer mu.Unlock()
		return strings.Join(claims, "\n")
	}
	site = rig.NewSite(t, nil)
	site.HandleFunc("GET /claims", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `<!DOCTYPE html><meta charset=utf-8><title>Claims</title><style>input, button { position: fixed; left: 20%; width: 20%; height: 8% }</style>
<form method=post action=/claim enctype=multipart/form-data><input name=title aria-label=Title style="top: 10%">
<input type=file name=receipt aria-label=Receipt style="top: 30%"><button style="top: 50%">Save</button></form>
<pre style="margin-left: 50%">`, html.EscapeString(received()))
	})
	site.HandleFunc("POST /claim", func(w http.ResponseWriter, r *http.Request) {
		file, header, err := r.FormFile("receipt")
		if err != nil {
			http.Error(w, "no receipt", http.StatusUnprocessableEntity)
			return
		}
		mu.Lock()
		claims = append(claims, fmt.Sprintf("%s|%s|%s", r.FormValue("title"), header.Filename, must(io.ReadAll(file))))
		mu.Unlock()
		http.Redirect(w, r, "/claims", http.StatusSeeOther)
	})
	return site, received
}

// chooses presses a button, and picks files of the visitor's own, given as names and contents.
func (v visitor) chooses(button string, files ...string) {
	v.Helper()
	var paths []string
	for i := 0; i < len(files); i += 2 {
		paths = append(paths, filepath.Join(must(os.MkdirTemp(v.folder, "")), files[i]))
		must(0, outfile.Write(paths[i/2], []byte(files[i+1])))
	}
	v.clicks(button)
	v.do("file_upload", "paths", paths)
}

func TestAChoreThatUploadsAFile(t *testing.T) {
	t.Parallel()
	s := serve(t, "")
	site, received := newClaims(t)
	comes := func(claim string) {
		t.Helper()
		rig.Eventually(t, claim, func() bool { return strings.HasSuffix(received(), claim) })
	}
	s.ask("POST /api/runs", `{"record": true, "url": "`+site.URL+`/claims"}`)
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Open the page")
	v.sees("You have the page")
	v.clicksPicture(.3, .14)
	v.presses("t", "a", "x", "i")
	v.clicksPicture(.22, .32)
	v.chooses("Choose a file…", "Bob's 「收据」 & more.txt", "12 yuan")
	rig.Eventually(t, "the chooser to close", func() bool { return !strings.Contains(s.ask("GET /api/runs/1/window", ""), "chooser") })
	v.clicksPicture(.3, .54)
	comes("taxi|Bob's 「收据」 & more.txt|12 yuan")
	v.clicks("Done, go on")
	v.sees("Save as a workflow")
	v.do("type", "target", "dialog input", "text", "claim", "submit", true)
	v.sees("Upload ‹file›", "the same request")
	v.clicks("Approve its effects")
	v.sees("Withdraw approval")

	v.do("type", "target", "[name='param.title']", "text", "train")
	v.chooses("Choose a file…", `the "big" one.txt`, "80 yuan")
	v.sees("one.txt")
	v.do("click", "target", "form .primary")
	comes("train|the %22big%22 one.txt|80 yuan")

	v.clicks("Workflows", "claim")
	v.drops("claims.csv", "Title,Receipt\nbus,caf\u00e9.txt\nboat,b.txt\n")
	v.sees("Bad: 2", "no such file")
	v.chooses("Choose the files that the rows name…", "cafe\u0301.txt", "2 yuan", "b.txt", "the wrong one")
	v.sees("Ready: 2")
	v.chooses("Choose the files that the rows name…", "b.txt", "9 yuan")
	rig.Eventually(t, "the later file", func() bool { return len(must(s.uploads().List())) == 5 })
	rig.Eventually(t, "its answer", func() bool {
		return strings.Contains(v.finds(`document.querySelector('[aria-busy]') === null`), "true")
	})
	rig.Contains(t, v.finds(`document.body.innerText`), "b.txt", "!uploads")
	v.clicks("Start")
	comes("bus|cafe\u0301.txt|2 yuan\nboat|b.txt|9 yuan")

	v.clicks("Tasks")
	v.chooses("Attach…", "b.txt", "9 yuan")
	rig.Eventually(t, "the task to name the copy", func() bool {
		return strings.Contains(v.finds(`/^ ".*uploads.*b\.txt" $/.test(document.querySelector('textarea').value)`), "true")
	})

	v.clicks("Data", `Remove Bob's 「收据」 & more.txt`)
	v.submits()
	rig.Eventually(t, "the file to go", func() bool { return len(must(s.uploads().List())) == 4 })
	v.hasNoFaults()
}

func TestOnlyKeptFilesReachAPage(t *testing.T) {
	t.Parallel()
	s := serve(t, "")
	site, _ := newClaims(t)
	rig.Contains(t, s.ask("POST /api/uploads?name="+url.QueryEscape("../token"), "text"), "400 ", "is not the name of a file")
	var kept [2]uploads.Upload
	for i := range kept {
		must(0, json.Unmarshal([]byte(strings.TrimPrefix(s.ask("POST /api/uploads?name=a.txt", fmt.Sprint(i)), "200 ")), &kept[i]))
	}
	s.keep("claim", "sites: ['"+site.URL+"']\nparams: {receipt: {type: file}}\nsteps: [{tool: browser_file_upload, args: {paths: ['{{receipt}}']}}]")
	sheet := map[string]any{"workflow": "claim", "name": "rows.csv", "data": []byte("receipt\na.txt\n"), "files": []string{kept[0].Key, kept[1].Key}}
	rig.Contains(t, s.ask("POST /api/spreadsheets", string(must(json.Marshal(sheet)))), "400 ", "two different files")

	gesture := map[string]any{"kind": "upload", "files": []string{filepath.Join(s.home, "errand.db")}}
	rig.Contains(t, s.ask("POST /api/runs/1/input", string(must(json.Marshal(gesture)))), "404 ", "does not keep the file")

	for _, change := range []map[string]any{{"text": kept[0].Path}, {"parameter": "scan"}} {
		var now struct{ Base string }
		must(0, json.Unmarshal([]byte(strings.TrimPrefix(s.ask("GET /api/workflows/claim", ""), "200 ")), &now))
		maps.Copy(change, map[string]any{"step": 1, "do": "change", "place": "args.paths.0", "base": now.Base})
		rig.Contains(t, s.ask("POST /api/workflows/claim/edits", string(must(json.Marshal(change)))), "200 ")
	}
	rig.Contains(t, s.ask("GET /api/workflows/claim", ""), `"scan":{"type":"file"`)
}
