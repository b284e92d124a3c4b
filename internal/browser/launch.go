package browser

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"errand/internal/browser/cdp"
	"errand/internal/system/child"
)

const (
	// startTimeout allows for a cold disk and a virus scanner.
	startTimeout = 60 * time.Second
	// exitGrace lets the browser write its cookies before it is killed.
	exitGrace = 10 * time.Second
)

var drivingFlags = []string{
	"--remote-debugging-pipe=cbor", "--no-startup-window",
	// A tab works at full speed wherever its window is.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection", "--disable-hang-monitor", "--disable-smooth-scrolling",
	// A page restored from this cache would not load, so errand could not tell that it is there.
	"--disable-back-forward-cache",
	"--disable-popup-blocking", "--disable-dev-shm-usage", "--disable-component-extensions-with-background-pages",
}

var headlessFlags = []string{
	"--headless", "--mute-audio", "--hide-scrollbars",
	// Without a screen Chromium reports no mouse, and pages then leave out what appears on hover.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

// launch starts the browser and returns the pipe to it.
func (b *Browser) launch() (_ cdp.Transport, err error) {
	path, err := Find(b.options.ExecutablePath)
	if err != nil {
		return nil, err
	}
	dir, scratch := b.options.ProfileDir, ""
	if dir != "" {
		b.lock, err = claimProfile(dir)
	} else {
		scratch, err = child.Scratch()
		dir = scratch
	}
	defer func() {
		if err != nil {
			_ = os.RemoveAll(scratch)
		}
	}()
	if err == nil {
		err = preferencesFor(b.options).apply(dir)
	}
	if err != nil {
		return nil, err
	}
	clearRecords(b.options)
	options := b.options
	var limits []string
	if b.sockets != nil {
		var bypass string
		options.Proxy, bypass = b.sockets.settings()
		limits = []string{"--proxy-bypass-list=" + bypass, "--webrtc-ip-handling-policy=disable_non_proxied_udp"}
	}
	flags := slices.Concat(profileFlags(options, dir), drivingFlags, limits)
	if b.options.Headless {
		flags = append(flags, headlessFlags...)
	}
	browserReads, weWrite, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer browserReads.Close()
	weRead, browserWrites, err := os.Pipe()
	if err != nil {
		return nil, errors.Join(err, weWrite.Close())
	}
	defer browserWrites.Close()
	pipe, cmd := cdp.NewCBORPipe(weRead, weWrite), exec.Command(path, flags...)
	if err = passPipes(cmd, browserReads, browserWrites); err == nil {
		b.process, err = child.Start(cmd, scratch)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", path, err), pipe.Close())
	}
	return pipe, nil
}

// failedStart explains a browser that has ended without answering.
func failedStart(process *child.Process, options Options) error {
	if process.ExitCode() == profileBusyExit || strings.Contains(process.Describe(), "existing browser session") {
		return profileInUse(options.ProfileDir)
	}
	return fmt.Errorf("the browser did not start (%s): run `errand doctor`, or name another with --executable-path", process.Describe())
}

// SignIn opens an ordinary window on the profile, with no debugger, and returns when the
// person has closed it or ctx has ended.
func SignIn(ctx context.Context, options Options, url string) error {
	path, err := Find(options.ExecutablePath)
	if err != nil {
		return err
	}
	if !HasDisplay() {
		return errors.New("there is no display for a window: sign in on a desktop, or give a run --storage-state")
	}
	lock, err := claimProfile(options.ProfileDir)
	if err != nil {
		return err
	}
	defer lock.Close()
	wanted := preferencesFor(options)
	maps.Copy(wanted, keepLogins)
	if err := wanted.apply(options.ProfileDir); err != nil {
		return err
	}
	process, err := child.Start(exec.Command(path, append(profileFlags(options, options.ProfileDir), "--", url)...), "")
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", path, err)
	}
	select {
	case <-ctx.Done():
		process.Interrupt()
		process.Stop(exitGrace)
	case <-process.Done():
		if process.ExitCode() != 0 || strings.Contains(process.Describe(), "existing browser session") {
			return failedStart(process, options)
		}
	}
	return nil
}
