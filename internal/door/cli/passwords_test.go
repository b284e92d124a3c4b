package cli_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/internal/rig"
)

func TestAWatchSignsInWithThePasswordOfItsAddressAndShowsItNowhere(t *testing.T) {
	t.Parallel()
	const password = "Plover-7-quince"
	p, site := newPerson(t), rig.NewSite(t, nil)
	site.HandleFunc("/rota", func(w http.ResponseWriter, r *http.Request) {
		if _, given, _ := r.BasicAuth(); given != password {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, "<!doctype html><p>Monday: Noor")
	})
	told := p.run(0, "watch", strings.Replace(site.URL, "//", "//noor:"+password+"@", 1)+"/rota", "--name", "rota")
	p.serve()
	told += p.run(0, "runs", "watch", "1") + p.run(0, "schedule", "run", "rota")
	told += p.run(0, "schedule", "list", "--json") + p.run(0, "runs", "export")
	rig.Contains(t, told, "first look", "Nothing has changed", "noor:{{secret.PASSWORD_", "!"+password)
	_ = filepath.WalkDir(p.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return nil //nolint:nilerr // the running browser removes files
		}
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(password)) {
			t.Errorf("%s has the password", path)
		}
		return nil
	})
}
