package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/browser/relay"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/run"
	"errand/internal/service/jobs"
	"errand/tool"
)

var sizePattern = regexp.MustCompile(`^\s*([1-9]\d{1,3})\s*[x,×]\s*([1-9]\d{1,3})\s*$`)

// resolve checks the flags and turns them into the engine's options.
func (f *flags) resolve(home string) (engine.Options, error) {
	o := f.options
	o.Home = home
	o.Model.URL, o.Vision.URL = tool.CompleteURL(o.Model.URL), tool.CompleteURL(o.Vision.URL)
	o.Browser.Headless = o.Browser.Headless || !browser.HasDisplay()
	o.Browser.SlowMo = time.Duration(f.slowMo) * time.Millisecond
	o.Browser.ActionTimeout = time.Duration(f.actionTimeout) * time.Millisecond
	o.Browser.NavigationTimeout = time.Duration(f.navigationTimeout) * time.Millisecond
	if err := errors.Join(f.resolveBrowser(&o), f.resolveBounds(&o), f.resolveAgent(&o)); err != nil {
		return o, usageError{err}
	}
	return o, nil
}

func (f *flags) resolveBrowser(o *engine.Options) (err error) {
	if size := sizePattern.FindStringSubmatch(f.viewport); size != nil {
		o.Viewport.Width, _ = strconv.Atoi(size[1])
		o.Viewport.Height, _ = strconv.Atoi(size[2])
	} else if f.viewport != "" {
		return fmt.Errorf("--viewport-size is a width and a height such as 1280x720, not %q", f.viewport)
	}
	if o.ViewBudget != 0 && o.ViewBudget < 2*view.MinBudget {
		return fmt.Errorf("--view-budget must be at least %d", 2*view.MinBudget)
	}
	if f.storageState != "" {
		if o.StorageState, err = browser.ReadStorageState(f.storageState); err != nil {
			return err
		}
	}
	switch {
	case f.extension && (o.Isolated || o.Browser.Endpoint != "" || f.userDataDir != "" || f.storageState != ""):
		return errors.New("the extension works in your own browser as it is, so not with --isolated, --cdp-endpoint, --user-data-dir or --storage-state")
	case f.extension:
		o.Browser.Relay = relay.Dialer(o.Home)
	case o.Isolated && f.userDataDir != "":
		return errors.New("--isolated uses no profile, so it cannot go with --user-data-dir")
	case f.userDataDir != "":
		o.Browser.ProfileDir, err = filepath.Abs(f.userDataDir)
	case !o.Isolated && f.profile != "":
		o.Browser.ProfileDir, err = engine.ProfileDir(o.Home, f.profile)
	}
	return err
}

func (f *flags) resolveBounds(o *engine.Options) error {
	var errs [5]error
	o.Allow, errs[0] = guard.ParseAllow(f.allow)
	o.Browser.Origins, errs[1] = site.ParseOrigins(f.allowedOrigins, f.blockedOrigins)
	o.Trust, errs[2] = guard.ParseTrust(f.trust)
	o.Retention, errs[3] = f.keep.resolve()
	o.PrivateFiles = []string{f.secrets, f.storageState}
	if f.secrets != "" {
		o.Secrets, errs[4] = secret.FromFile(f.secrets)
	}
	for folder := range strings.FieldsFuncSeq(strings.Join(f.folders, ","), func(r rune) bool { return r == ',' }) {
		folder = guard.ExpandHome(strings.TrimSpace(folder))
		if _, err := os.Stat(folder); err != nil {
			return fmt.Errorf("--folders: %w", err)
		}
		o.Folders = append(o.Folders, folder)
	}
	if browser.HasDisplay() {
		o.Notify = notify
	}
	return errors.Join(errs[:]...)
}

func (f *flags) resolveAgent(o *engine.Options) error {
	switch calling := agent.Calling(f.calls); calling {
	case "auto", agent.Auto:
	case agent.Constrained, agent.Native:
		o.Agent.Calling = calling
	default:
		return fmt.Errorf("--calls is auto, constrained or native, not %q", f.calls)
	}
	if o.Strong.URL = tool.CompleteURL(o.Strong.URL); o.StartStrong && o.Strong.Name == "" {
		return errors.New("--strong needs a --strong-model")
	}
	for _, fallback := range f.fallbacks {
		name, address, elsewhere := strings.Cut(strings.TrimSpace(fallback), "@")
		if name == "" {
			return fmt.Errorf("--fallback-model is NAME or NAME@ADDRESS, not %q", fallback)
		}
		next := engine.ModelOptions{Name: name, URL: tool.CompleteURL(address)}
		if elsewhere {
			next.Key = f.fallbackKey
		}
		o.Fallbacks = append(o.Fallbacks, next)
	}
	var known bool
	if o.Repair, known = run.Repairs[cmp.Or(f.repair, "model")]; !known {
		return fmt.Errorf("--repair is none, match, model or agent, not %q", f.repair)
	}
	if a := o.Agent; min(a.MaxSteps, a.MaxTokens, o.Model.Context, f.slowMo, f.actionTimeout, f.navigationTimeout) < 0 || min(a.Timeout, o.Model.Silence, o.Wait) < 0 || a.Temperature < 0 {
		return errors.New("no budget, time or temperature can be negative")
	}
	return nil
}

func (a *app) optionsOf(f *flags) (engine.Options, error) {
	options, err := f.resolve(a.home)
	options.Database, options.Schedule = a.database, jobs.Appoint
	options.Browser.Notice = a.say
	return options, err
}

// withEngine runs use with an engine, and closes everything after it.
func (a *app) withEngine(ctx context.Context, f *flags, use func(*engine.Engine) error) error {
	options, err := a.optionsOf(f)
	if err != nil {
		return err
	}
	e, err := engine.Open(ctx, options)
	if err != nil {
		return err
	}
	defer e.Close()
	return use(e)
}

// withSession runs use with a session that talks to the terminal.
func (a *app) withSession(ctx context.Context, f *flags, door string, use func(*engine.Session) error) error {
	return a.withEngine(ctx, f, func(e *engine.Engine) error { return use(a.sessionOf(e, f, door)) })
}

func (a *app) sessionOf(e *engine.Engine, f *flags, door string) *engine.Session {
	options := engine.SessionOptions{Door: door, Ask: a.ask, Attended: func() bool { return a.attended }, OnEvent: a.showProgress(f.options.Agent.Think)}
	if door == "chat" && a.attended { // any other command may be in the background, where reading the terminal would stop it
		options.Corrections = a.typed
	}
	return e.NewSession(options)
}
