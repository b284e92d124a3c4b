package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"errand/internal/system/child"
)

// startTimeout allows for a busy computer.
const startTimeout = 2 * time.Minute

// An app is a third party's web application, with the chores that are taught on it.
type app struct {
	name string
	// pip or npm names its packages, with their versions.
	pip, npm string
	// start fills the site's folder with the seed data, and serves it.
	start func(*site) error
	// read returns everything in its store that a user can change.
	read   func(*site) (store, error)
	chores []chore
}

// The account that every application has, if it has any.
const (
	user     = "robin"
	email    = "robin@example.com"
	password = "Lantern-Moss-71"
)

// A site is one running copy of an app.
type site struct {
	// home is where the app is installed, and data the folder of this copy.
	home, data string
	port       string
	server     *child.Process
	// token is sent as the Authorization of each call.
	token string
}

// install puts the app in a folder of the cache, unless that version is there already.
func (a *app) install(cache string) (home string, err error) {
	home = filepath.Join(cache, a.name)
	marker := filepath.Join(home, "installed")
	if installed, _ := os.ReadFile(marker); string(installed) == a.pip+a.npm {
		return home, nil
	}
	fmt.Fprintln(os.Stderr, "Installing", a.pip+a.npm)
	commands := [][]string{{"npm", "install", "--prefix", home, "--ignore-scripts", "--no-audit", "--no-fund", a.npm}}
	if a.pip != "" {
		install := []string{filepath.Join(home, "bin/pip"), "install"}
		commands = [][]string{{"python3", "-m", "venv", home}, append(install, strings.Fields(a.pip)...)}
	}
	for _, command := range commands {
		if _, err := output(exec.Command(command[0], command[1:]...)); err != nil {
			return "", err
		}
	}
	return home, os.WriteFile(marker, []byte(a.pip+a.npm), 0o644)
}

// open starts a freshly seeded copy of the app on a free port.
func (a *app) open(home, data string) (*site, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	_, port, _ := net.SplitHostPort(listener.Addr().String())
	listener.Close()
	if err := os.MkdirAll(data, 0o755); err != nil {
		return nil, err
	}
	s := &site{home: home, data: data, port: port}
	if err := a.start(s); err != nil {
		s.close()
		return nil, fmt.Errorf("starting %s: %w", a.name, err)
	}
	return s, nil
}

func (s *site) close() {
	if s.server != nil {
		s.server.Stop(0)
	}
}

func (s *site) url(path string) string { return "http://127.0.0.1:" + s.port + path }

// serve starts the server, and waits until it answers.
func (s *site) serve(cmd *exec.Cmd) (err error) {
	cmd.Dir = s.data
	if s.server, err = child.Start(cmd, ""); err != nil {
		return err
	}
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); {
		if response, err := http.Get(s.url("/")); err == nil {
			return response.Body.Close()
		}
		select {
		case <-s.server.Done():
			return fmt.Errorf("the server ended: %s", s.server.Describe())
		case <-time.After(200 * time.Millisecond):
		}
	}
	return context.DeadlineExceeded
}

// call sends JSON to the site's API, and reads the answer into result unless that is nil.
func (s *site) call(method, path string, body, result any) error {
	var payload []byte
	if body != nil {
		payload, _ = json.Marshal(body) // it is made of maps, lists and texts
	}
	request, err := http.NewRequest(method, s.url(path), bytes.NewReader(payload))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Requested-With", "TiddlyWiki")
	if s.token != "" {
		request.Header.Set("Authorization", s.token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	switch {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusBadRequest:
		return fmt.Errorf("%s %s: %s %s", method, path, response.Status, answer)
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer, result)
}

// output runs a program, and returns what it has printed. An error quotes its complaints.
func output(cmd *exec.Cmd) (string, error) {
	var complaints strings.Builder
	cmd.Stderr = &complaints
	printed, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", filepath.Base(cmd.Path), err, complaints.String())
	}
	return string(printed), err
}
