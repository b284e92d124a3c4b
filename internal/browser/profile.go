package browser

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"errand/internal/data/outfile"
)

// ErrProfileInUse means that another process has the profile open.
var ErrProfileInUse = errors.New("profile in use")

// profileBusyExit is Chromium's exit code when another of its processes has the profile.
const profileBusyExit = 21

func profileInUse(dir string) error {
	return fmt.Errorf("%w: another errand or browser has %s open; close it, or choose another --profile, or use --isolated", ErrProfileInUse, dir)
}

// claimProfile makes the folder and locks it. The system frees the lock however errand ends.
func claimProfile(dir string) (*flock.Flock, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("cannot make the browser's profile: %w", err)
	}
	lock := flock.New(filepath.Join(dir, "errand.lock"))
	locked, err := lock.TryLock()
	if err != nil {
		return nil, fmt.Errorf("cannot lock the browser's profile: %w", err)
	}
	if !locked {
		return nil, profileInUse(dir)
	}
	return lock, nil
}

// ProfileBusy reports whether another errand has a profile open.
func ProfileBusy(dir string) bool {
	lock, err := claimProfile(dir)
	if err == nil {
		_ = lock.Close()
	}
	return errors.Is(err, ErrProfileInUse)
}

// profileFlags are the same for a window that a person signs in with and for a run, or the
// one could not read the other's cookies.
func profileFlags(options Options, dir string) []string {
	flags := []string{
		"--user-data-dir=" + dir,
		// The system's keyring would prompt, and is not there in a scheduled run.
		"--password-store=basic", "--use-mock-keychain",
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--hide-crash-restore-bubble",
		// Nothing goes anywhere but to the sites in the task.
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-breakpad",
		"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--disable-default-apps", "--no-pings",
		"--disable-field-trial-config", "--metrics-recording-only",
		"--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying," +
			"CertificateTransparencyComponentUpdater,PaintHolding," +
			// The first holds a page's answer back for a frame. The others draw parts of the window
			// as web pages, which costs a second of a core at each start, with a window or without.
			"DeferRendererTasksAfterInput,WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton",
	}
	if options.ProfileDir != "" {
		// Many sites keep a login in a cookie that ends with the session, which this flag keeps.
		// It would reopen the last tabs too, so their record goes.
		_ = os.RemoveAll(filepath.Join(dir, "Default", "Sessions"))
		flags = append(flags, "--restore-last-session")
	}
	if options.OwnProfile { // it would be in the system's folder for caches, where scrub does not look
		flags = append(flags, "--disk-cache-dir="+dir)
	}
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

// exposedMark is a file in a profile whose browser has had a secret. It outlasts a crash.
const exposedMark = "errand.exposed"

// records are where Chromium keeps addresses, pages and what was typed into them. Logins are elsewhere.
var records = []string{
	"History*", "Favicons*", "Top Sites*", "Shortcuts*", "Network Action Predictor*", "Web Data*", "Sessions*", "Session Storage", "Cache", "Code Cache",
	"segmentation_platform", "Segmentation Platform", "shared_proto_db", "Reporting and NEL*",
}

// MarkSecretUsed notes that a page has held a secret, so that the profile's history and cache are cleared later.
func (c *Context) MarkSecretUsed() error {
	if options := c.browser.options; options.OwnProfile && !c.options.Isolated && c.browser.process != nil {
		return os.WriteFile(filepath.Join(options.ProfileDir, exposedMark), nil, 0o600)
	}
	return nil
}

// clearRecords clears the records of a marked profile that no browser has open. What fails is tried again next time.
func clearRecords(options Options) {
	mark := filepath.Join(options.ProfileDir, exposedMark)
	if _, err := os.Stat(mark); err != nil || !options.OwnProfile {
		return
	}
	var err error
	for _, pattern := range records {
		for _, glob := range []string{pattern, "Default/" + pattern} {
			names, _ := fs.Glob(os.DirFS(options.ProfileDir), glob)
			for _, name := range names {
				err = errors.Join(err, os.RemoveAll(filepath.Join(options.ProfileDir, name)))
			}
		}
	}
	if err == nil {
		_ = os.Remove(mark)
	}
}

// preferences are settings of a profile that no flag can make, by their dotted names.
type preferences map[string]any

var (
	// A page can ask for others to be fetched ahead, and interception does not see those requests. 2 is never.
	noPreloading = preferences{"net.network_prediction_options": 2}
	// Unless it is to go on with its last session, which is 1, the browser deletes the session's
	// cookies when a person closes its last window, whatever its flags say.
	keepLogins = preferences{"session.restore_on_startup": 1}
	// The browser's offers to save what was typed cover the page, and would put it where no keyring protects it.
	// Its check for leaked passwords would go to its maker.
	noAutofill = preferences{
		"credentials_enable_service": false, "profile.password_manager_leak_detection": false,
		"autofill.profile_enabled": false, "autofill.credit_card_enabled": false,
	}
)

// preferencesFor leaves a profile that is not errand's as it is, unless the origins are limited.
func preferencesFor(options Options) preferences {
	wanted, own := preferences{}, options.OwnProfile || options.ProfileDir == ""
	if own || options.Origins.Limited() {
		maps.Copy(wanted, noPreloading)
	}
	if own {
		maps.Copy(wanted, noAutofill)
	}
	if own && options.ProfileDir != "" {
		maps.Copy(wanted, keepLogins)
	}
	return wanted
}

// apply sets them in a profile that no browser has open.
func (p preferences) apply(dir string) error {
	if len(p) == 0 {
		return nil
	}
	path := filepath.Join(dir, "Default", "Preferences")
	before, _ := os.ReadFile(path)
	after := before
	for name, value := range p {
		after = withMember(after, strings.Split(name, "."), value)
	}
	if bytes.Equal(after, before) {
		return nil
	}
	return outfile.Write(path, after)
}

// withMember returns the object as it is if it has the value already.
func withMember(object []byte, path []string, value any) []byte {
	if len(path) == 0 {
		object, _ = json.Marshal(value)
		return object
	}
	var members map[string]json.RawMessage
	if json.Unmarshal(object, &members) != nil || members == nil { // the browser, too, starts afresh from one that it cannot read
		members = map[string]json.RawMessage{}
	}
	if member := withMember(members[path[0]], path[1:], value); !bytes.Equal(member, members[path[0]]) {
		members[path[0]] = member
		object, _ = json.Marshal(members)
	}
	return object
}
