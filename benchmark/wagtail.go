package main

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// wagtail holds the events of a village hall, which run over two pages of its list.
var wagtail = &app{
	name: "wagtail", pip: "wagtail==8.0.1 django==5.2.20",
	start: startWagtail, read: readWagtail, chores: wagtailChores,
}

var (
	//go:embed wagtail/models.py
	wagtailModels string
	//go:embed wagtail/seed.py
	wagtailSeed string
	//go:embed wagtail/read.py
	wagtailRead string
)

// wagtailSettings keep its pages from asking other sites for pictures and for news of updates.
const wagtailSettings = "WAGTAIL_GRAVATAR_PROVIDER_URL = None\nWAGTAIL_ENABLE_UPDATE_CHECK = False\n"

func manage(s *site, project string, args ...string) *exec.Cmd {
	cmd := exec.Command(filepath.Join(s.home, "bin/python"), append([]string{"manage.py"}, args...)...)
	cmd.Dir, cmd.Env = project, append(os.Environ(), "ACCOUNT="+user, "PASSWORD="+password)
	return cmd
}

// startWagtail copies a project that is kept in the cache, since making its database is slow.
func startWagtail(s *site) error {
	sum := sha256.Sum256([]byte(wagtailModels + wagtailSeed + wagtailSettings))
	project := filepath.Join(s.home, fmt.Sprintf("project-%x", sum[:4]))
	if _, err := os.Stat(project); err != nil {
		if err := makeWagtailProject(s, project); err != nil {
			return err
		}
	}
	if err := os.CopyFS(s.data, os.DirFS(project)); err != nil {
		return err
	}
	return s.serve(manage(s, s.data, "runserver", "--noreload", "127.0.0.1:"+s.port))
}

func makeWagtailProject(s *site, project string) error {
	draft, err := os.MkdirTemp(s.home, "draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(draft)
	if _, err := output(exec.Command(filepath.Join(s.home, "bin/wagtail"), "start", "hall", draft)); err != nil {
		return err
	}
	err = errors.Join(
		os.WriteFile(filepath.Join(draft, "home/models.py"), []byte(wagtailModels), 0o644),
		os.WriteFile(filepath.Join(draft, "hall/settings/local.py"), []byte(wagtailSettings), 0o644),
	)
	for _, args := range [][]string{{"makemigrations", "home"}, {"migrate"}, {"shell", "-c", wagtailSeed}, {"update_index"}} {
		if err == nil {
			_, err = output(manage(s, draft, args...))
		}
	}
	if err != nil {
		return err
	}
	return os.Rename(draft, project)
}

func readWagtail(s *site) (store, error) {
	found, err := printedStore(output(manage(s, s.data, "shell", "--no-imports", "-c", wagtailRead)))
	for _, r := range found {
		r["details"] = linesOf(r["details"])
	}
	return found, err
}
