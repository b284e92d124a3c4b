package cli_test

import (
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/rig"
)

func TestExtractAndCompareNeedNoModel(t *testing.T) {
	t.Parallel()
	const head = `<table><tr><th>SKU<th>Price`
	p, site := newPerson(t), rig.NewSite(t, map[string]string{
		"/": head + `<tr><td>a<td>1<tr><td>b<td>-2</table><a href="/2">下一页</a>`, "/2": head + `<tr><td>c<td>3</table>`,
		"/broken": head + `<tr><td>z<td>9</table><a href="/absent">Next</a>`, "/prose": "<p>Only words.",
	})
	read := func(name string) string {
		data, _ := os.ReadFile(filepath.Join(p.home, name))
		return string(data)
	}
	const whole = "SKU,Price\na,1\nb,-2\nc,3\n"
	rig.Contains(t, p.run(0, "extract", site.URL, "-o", "out.csv"), "3 rows from 2 pages")
	rig.Contains(t, p.run(1, "extract", site.URL+"/broken", "-o", "out.csv"), "404", "kept in out.partial.csv")
	rig.Contains(t, p.run(1, "extract", site.URL+"/prose", "-o", "out.csv"), "no table or list")
	if read("out.csv") != whole || read("out.partial.csv") != "SKU,Price\nz,9\n" {
		t.Errorf("the files hold %q and %q", read("out.csv"), read("out.partial.csv"))
	}
	rig.Contains(t, p.run(1, "extract", site.URL, "-o", "out.csv/inside.csv"), "cannot save", "3 rows collected are kept in "+p.home)
	rig.Contains(t, p.run(2, "extract", site.URL, "-o", "out.pdf"), "names no format")
	p.write("mine.csv", "sku;price\nA;1,00\nb;2\n")
	rig.Contains(t, p.run(0, "extract", site.URL, "--compare", "mine.csv"), "1 added, 0 missing, 1 changed", "changed,b,Price,2,-2")
	rig.Contains(t, p.run(0, "compare", "out.csv", "mine.csv", "--key", "sku"), "added,c")
	rig.Contains(t, p.run(2, "compare", "out.csv", "mine.csv", "-o", "mine.csv"), "would replace")
	rig.Contains(t, p.run(0, "runs", "list"), "collect http")
}

func TestExtractDoesNotTakeAFormForSigningInForTheList(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, nil)
	site.HandleFunc("/stock", func(w http.ResponseWriter, r *http.Request) {
		page := `<form method=post><table><tr><td>Name<td><input name=user aria-label=Name><tr><td>Password<td><input name=key type=password autocomplete=new-password>
			<tr><td>Stay<td><input type=checkbox></table><button>Log in</button></form>`
		if r.FormValue("key") == "sesame-seed" {
			page = `<table><tr><th>SKU<th>Price<tr><td>a<td>1<tr><td>b<td>2</table>`
		}
		_, _ = io.WriteString(w, "<!doctype html>"+page)
	})
	rig.Contains(t, p.run(3, "extract", site.URL+"/stock"), "asks to sign in", "!Stay")
	secrets := p.write("secrets.env", "SHOP_USER=keeper\nSHOP_PASSWORD=sesame-seed\nSHOP_PASSWORD_SITES="+strings.TrimPrefix(site.URL, "http://"))
	rig.Contains(t, p.run(0, "extract", site.URL+"/stock", "--secrets", secrets), "SKU,Price\na,1\nb,2")
}
