package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"time"

	"errand/internal/browser/cdp"
	"errand/internal/system/child"
)

const (
	// startTimeout allows for a cold disk and a virus scanner.
	startTimeout = 60 * time.Second
	// exitGrace lets the browser write its cookies before it is killed.
	exitGrace = 10 * time.Second
	// deElevatedExit is Chromium's exit code when it has started itself again without an administrator's rights.
	deElevatedExit = 38
)

// commonFlags are for a run, and for a window that a person signs in with.
var commonFlags = []string{
	"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--hide-crash-restore-bubble",
	// On Windows, a browser that an administrator starts would start itself again, without errand's pipe. So would
	// an Edge that inherits a compatibility mode.
	"--do-not-de-elevate", "--edge-skip-compat-layer-relaunch",
	// Nothing goes anywhere but to the sites in the task.
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
	"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--disable-default-apps", "--no-pings",
	"--disable-field-trial-config", "--metrics-recording-only",
	"--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying," +
		"CertificateTransparencyComponentUpdater,PaintHolding," +
		// The first holds a page's answer back for a frame. The others draw parts of the window
		// as web pages, which costs a second of a core at each start, with a window or without.
		"DeferRendererTasksAfterInput,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI," +
		"InitialWebUI,WebUIReloadButton",
}

var drivingFlags = []string{
	"--remote-debugging-pipe=cbor", "--no-startup-window",
	// A tab works at full speed wherever its window is.
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection", "--disable-hang-monitor", "--disable-smooth-scrolling",
	// A page restored from this cache would not load, so errand could not tell that it is there.
	"--disable-back-forward-cache",
	"--enable-features=WebMCP", // without it, only pages with an origin trial can declare tools
	"--disable-popup-blocking", "--disable-dev-shm-usage", "--disable-component-extensions-with-background-pages",
}

var headlessFlags = []string{
	"--headless", "--mute-audio", "--hide-scrollbars",
	// Without a screen Chromium reports no mouse, and pages then leave out what appears on hover.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
}

func flagsFor(options Options, p *profile) []string {
	flags := slices.Concat(p.flags(), commonFlags)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox") // Chromium refuses to run as root with it
	}
	if options.Proxy != "" {
		flags = append(flags, "--proxy-server="+options.Proxy)
	}
	if options.UserAgent != "" {
		flags = append(flags, "--user-agent="+options.UserAgent)
	}
	return flags
}

// launch starts the browser and returns the pipe to it.
func (b *Browser) launch(ctx context.Context) (cdp.Transport, error) {
	path, err := Find(b.options.ExecutablePath)
	if err != nil {
		return nil, err
	}
	b.profile, err = openProfile(ctx, b.options, path)
	if err != nil {
		return nil, err
	}
	options := b.options
	var limits []string
	if b.sockets != nil {
		var bypass string
		options.Proxy, bypass = b.sockets.settings()
		limits = []string{"--proxy-bypass-list=" + bypass, "--webrtc-ip-handling-policy=disable_non_proxied_udp"}
	}
	flags := slices.Concat(flagsFor(options, b.profile), drivingFlags, limits)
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
	pipe, cmd := cdp.NewCBORPipe(weRead, weWrite), b.profile.sandbox.command(path, flags)
	if err = passPipes(cmd, browserReads, browserWrites); err == nil {
		b.process, err = child.Start(cmd, b.profile.scratch)
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot start %s: %w", path, err), pipe.Close())
	}
	return pipe, nil
}

// failedStart explains a browser that has ended without answering.
func failedStart(process *child.Process, options Options, confined sandbox) error {
	lockRefused := process.Said(singletonLock+": ") && !process.Said(singletonLock+": File exists")
	if lockRefused || process.Said("Failed to create socket directory") { // it exits as for a busy profile
		return fmt.Errorf("the browser may not write to its folders (%s): if a sandbox confines it, "+
			"name another browser with --executable-path", process.Describe())
	}
	if process.ExitCode() == profileBusyExit || process.Said("existing browser session") {
		return profileInUse(options.ProfileDir)
	}
	if process.ExitCode() == deElevatedExit {
		return errors.New("the browser will not run as an administrator: start errand from an ordinary terminal")
	}
	if confined.confines() {
		return fmt.Errorf("the %s did not start (%s): such a package may not run in a container, in a system service or "+
			"with a home outside /home, so install Chrome or Edge from its maker's package", confined, process.Describe())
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
	if err := CheckKeepsLogins(options); err != nil {
		return err
	}
	if err := rehearseSignIn(ctx, options); err != nil {
		return err
	}
	p, err := openProfile(ctx, options, path)
	if err != nil {
		return err
	}
	defer p.close()
	p.cookies.dropBackup() // the person may sign out, which must not be undone
	process, err := child.Start(p.sandbox.command(path, append(flagsFor(options, p), "--", url)), p.scratch)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", path, err)
	}
	select {
	case <-ctx.Done():
		process.Interrupt()
		process.Stop(exitGrace)
	case <-process.Done():
		if process.ExitCode() != 0 || process.Said("existing browser session") {
			return failedStart(process, options, p.sandbox)
		}
	}
	return nil
}

// rehearseSignIn starts the browser without a window first, for what errand could not ask of one with no
// debugger: whether it can read cookies that need the keyring, and that it keep those of the session.
func rehearseSignIn(ctx context.Context, options Options) error {
	usesKeyring := exists(filepath.Join(options.ProfileDir, keyringMark))
	needsSetting := signsPreferences && !continuesSession(options.ProfileDir)
	if !usesKeyring && !needsSetting {
		return nil
	}
	options.Headless = true
	b, err := Open(ctx, options)
	if err != nil {
		return err
	}
	b.Close()
	if b.profile.forgetsSession && options.Notice != nil {
		options.Notice(lastWindowAdvice)
	}
	return nil
}

// HasDisplay is false where a window could not be shown.
func HasDisplay() bool {
	return runtime.GOOS == "darwin" || runtime.GOOS == "windows" || os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
}

// OldestVersion is the first Chromium that has all of the protocol that errand uses. An older one would not
// always refuse: it leaves out events, such as the start of a navigation. The extension's manifest has the same number.
const OldestVersion = 142

var (
	errTooOld = errors.New("the browser is too old")
	// chromiumVersion matches the products that are numbered as Chromium is.
	chromiumVersion = regexp.MustCompile(`(?:Chrome|Edg)/(\d+)`)
)

func checkVersion(product string) error {
	match := chromiumVersion.FindStringSubmatch(product)
	if match == nil {
		return nil
	}
	if major, _ := strconv.Atoi(match[1]); major < OldestVersion {
		return fmt.Errorf("%w: it is %s, and errand needs version %d or later: update it, or name another with --executable-path", errTooOld, product, OldestVersion)
	}
	return nil
}
