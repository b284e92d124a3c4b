package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"time"

	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"errand/internal/browser/cdp"
)

// Many sites keep a login in a cookie that ends with the session. With --restore-last-session such a cookie outlasts
// a browser that quits. But the browser heeds that flag only while it starts. When the profile's last window closes,
// it deletes those cookies unless it is set to continue its last session: see session_data_deleter.cc.
const (
	startupPreference = "session.restore_on_startup"
	continueSession   = 1
)

// signsPreferences is true where the browser resets startupPreference unless it has written the value itself.
var signsPreferences = goruntime.GOOS == "darwin" || goruntime.GOOS == "windows"

// settingsAddress is a variable for the tests, which cannot give the browser a policy.
var settingsAddress = "chrome://settings/"

const (
	settingsTimeout = 10 * time.Second
	settingsPause   = 50 * time.Millisecond
)

// lastWindowAdvice is for a person whose browser would not be set to continue its last session.
const lastWindowAdvice = "This browser may forget some logins when you close its last window, so leave it with Exit " +
	"in its menu. To end that, choose \"Continue where you left off\" in the settings of the window of `errand login`, " +
	"or ask whoever manages the browser to allow it."

// continuesSession reads the setting in a profile's files. The browser keeps what it signs in the first.
func continuesSession(dir string) bool {
	return slices.ContainsFunc([]string{"Secure Preferences", "Preferences"}, func(name string) bool {
		var saved struct {
			Session struct {
				Startup int `json:"restore_on_startup"`
			} `json:"session"`
		}
		content, _ := os.ReadFile(filepath.Join(dir, "Default", name))
		return json.Unmarshal(content, &saved) == nil && saved.Session.Startup == continueSession
	})
}

// chooseToContinueSession makes the setting as a person would, on the browser's own page. It reports whether the
// setting holds now, which a company's policy may prevent. The browser must have another tab.
func chooseToContinueSession(ctx context.Context, conn *cdp.Conn) (holds bool, err error) {
	root := conn.Root()
	page, err := cdp.Call(ctx, root, target.CreateTarget, target.CreateTargetParams{URL: settingsAddress, Background: new(true)})
	if isRefusal(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	attach := target.AttachToTargetParams{TargetID: page.TargetID, Flatten: new(true)}
	attached, err := cdp.Call(ctx, root, target.AttachToTarget, attach)
	if err != nil {
		return false, err
	}
	settings := conn.Session(string(attached.SessionID))
	holds = setStartup(ctx, settings)
	cdp.Send(root, target.CloseTarget, target.CloseTargetParams(page))
	select {
	case <-settings.Done(): // so no context takes the tab for its own
		return holds, nil
	case <-ctx.Done():
		return false, context.Cause(ctx)
	}
}

func setStartup(ctx context.Context, settings *cdp.Session) (holds bool) {
	ctx, cancel := context.WithTimeout(ctx, settingsTimeout)
	defer cancel()
	for ctx.Err() == nil && evaluateOnce(ctx, settings, "location.protocol != 'about:'") != "true" {
		time.Sleep(settingsPause)
	}
	evaluateOnce(ctx, settings, fmt.Sprintf("chrome.settingsPrivate.setPref(%q, %d)", startupPreference, continueSession))
	readBack := fmt.Sprintf("chrome.settingsPrivate.getPref(%q).then((pref) => pref.value)", startupPreference)
	return evaluateOnce(ctx, settings, readBack) == fmt.Sprint(continueSession)
}

// evaluateOnce returns the value of an expression as JSON, or nothing if it fails.
func evaluateOnce(ctx context.Context, session *cdp.Session, expression string) string {
	params := runtime.EvaluateParams{Expression: expression, AwaitPromise: new(true), ReturnByValue: new(true)}
	reply, err := cdp.Call(ctx, session, runtime.Evaluate, params)
	if err != nil || reply.ExceptionDetails != nil {
		return ""
	}
	return string(reply.Result.Value)
}
