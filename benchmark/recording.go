package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/chromedp/cdproto/target"

	"errand/internal/browser"
	"errand/internal/browser/cdp"
	"errand/internal/system/child"
)

// teachByRecording has a person do the chore in a browser that `errand workflow record` has attached to.
func (t *trial) teachByRecording(v values) error {
	window, endpoint, err := startBrowser(filepath.Join(t.folder, "profile"))
	if err != nil {
		return err
	}
	defer window.Stop(0)
	args := []string{"workflow", "record", t.site.url(t.start), t.name, "--cdp-endpoint", endpoint}
	for name, value := range v {
		args = append(args, "--param", name+"="+value)
	}
	recorder := t.command(args...)
	terminal, err := recorder.StdinPipe()
	if err != nil {
		return err
	}
	printed, err := recorder.StdoutPipe()
	if err != nil {
		return err
	}
	recorder.Stderr = recorder.Stdout
	if err := recorder.Start(); err != nil {
		return err
	}
	var said []string
	done := make(chan error, 1)
	began := false
	for lines := bufio.NewScanner(printed); lines.Scan(); {
		t.say(lines.Text())
		said = append(said, lines.Text())
		if !began && strings.HasPrefix(lines.Text(), "Recording.") {
			began = true
			go func() {
				done <- t.perform(endpoint, v)
				fmt.Fprintln(terminal)
			}()
		}
	}
	if err = recorder.Wait(); err != nil {
		err = fmt.Errorf("%w: %s", err, strings.Join(said[max(0, len(said)-2):], " "))
	}
	if began {
		err = errors.Join(<-done, err)
	}
	return err
}

// perform does the chore in the site's tab.
func (t *trial) perform(endpoint string, v values) error {
	ctx := context.Background()
	transport, err := cdp.Dial(ctx, endpoint)
	if err != nil {
		return err
	}
	conn := cdp.NewConn(transport)
	defer conn.Close()
	targets, err := cdp.Call(ctx, conn.Root(), target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return err
	}
	for _, tab := range targets.TargetInfos {
		if tab.Type != "page" || !strings.HasPrefix(tab.URL, t.site.url("/")) {
			continue
		}
		params := target.AttachToTargetParams{TargetID: tab.TargetID, Flatten: new(true)}
		attached, err := cdp.Call(ctx, conn.Root(), target.AttachToTarget, params)
		if err != nil {
			return err
		}
		p := newPerson(conn.Session(string(attached.SessionID)))
		time.Sleep(3 * lookTime) // they turn from the terminal to the page
		t.byPerson(p, v)
		time.Sleep(3 * lookTime) // and they see that it has worked
		return p.err
	}
	return errors.New("errand has not opened the site")
}

// startBrowser returns a browser with a new profile, and the address of its debugging port.
func startBrowser(profile string) (*child.Process, string, error) {
	path, err := browser.Find("")
	if err != nil {
		return nil, "", err
	}
	flags := []string{
		"--headless", "--window-size=1280,860", "--remote-debugging-port=0", "--user-data-dir=" + profile,
		"--disable-background-networking", "--disable-component-update", "--disable-dev-shm-usage", "--no-first-run",
		"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4", // a mouse
	}
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	process, err := child.Start(exec.Command(path, append(flags, "about:blank")...), "")
	if err != nil {
		return nil, "", err
	}
	for deadline := time.Now().Add(startTimeout); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		written, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		if port, _, whole := strings.Cut(string(written), "\n"); whole {
			return process, "http://127.0.0.1:" + port, nil
		}
	}
	process.Stop(0)
	return nil, "", fmt.Errorf("the browser did not start: %s", process.Describe())
}
