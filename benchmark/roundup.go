package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// roundup holds the repairs of a shared workshop, which run over two pages of its list.
var roundup = &app{
	name: "roundup", pip: "roundup==2.6.0",
	start: startRoundup, read: readRoundup, chores: roundupChores,
}

//go:embed tracker.py
var roundupScript string

func runRoundupScript(s *site, command string) (string, error) {
	tracker := filepath.Join(s.data, "tracker")
	return output(exec.Command(filepath.Join(s.home, "bin/python"), "-c", roundupScript, command, tracker, user, password))
}

func startRoundup(s *site) error {
	tracker := filepath.Join(s.data, "tracker")
	settings := []string{
		"tracker_web=" + s.url("/repairs/"), "mail_domain=example.com", "mail_host=127.0.0.1", "web_login_attempts_min=0",
		"mail_debug=" + filepath.Join(tracker, "mail.log"), // mail goes to this file and nowhere else
	}
	for _, args := range [][]string{{"install", "classic", "sqlite", strings.Join(settings, ",")}, {"initialise", password}} {
		admin := exec.Command(filepath.Join(s.home, "bin/roundup-admin"), append([]string{"-i", tracker}, args...)...)
		if _, err := output(admin); err != nil {
			return err
		}
	}
	if _, err := runRoundupScript(s, "seed"); err != nil {
		return err
	}
	args := []string{"-n", "127.0.0.1", "-p", s.port, "repairs=" + tracker}
	if os.Geteuid() != 0 {
		return s.serve(exec.Command(filepath.Join(s.home, "bin/roundup-server"), args...))
	}
	// Roundup does not serve as root. The user nobody cannot read root's cache, so it gets a copy and the system's Python.
	packages, _ := filepath.Glob(filepath.Join(s.home, "lib/*/site-packages/roundup"))
	if len(packages) != 1 {
		return fmt.Errorf("%s does not hold one copy of Roundup: remove it, and run the benchmark again", s.home)
	}
	if err := os.CopyFS(filepath.Join(s.data, "roundup"), os.DirFS(packages[0])); err != nil {
		return err
	}
	if _, err := output(exec.Command("chown", "-R", "nobody", s.data)); err != nil {
		return err
	}
	args = append([]string{"-m", "roundup.scripts.roundup_server", "-u", "nobody"}, args...)
	return s.serve(exec.Command("/usr/bin/python3", args...))
}

func readRoundup(s *site) (store, error) { return printedStore(runRoundupScript(s, "read")) }
