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

	"github.com/spf13/pflag"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/jobs"
	"errand/internal/pilot"
	"errand/internal/relay"
	"errand/internal/secret"
	"errand/internal/site"
	"errand/internal/skills"
	"errand/internal/view"
	"errand/internal/workflow/replay"
	"errand/model"
	"errand/tool"
)

// flags are the settings of the commands that browse or use a model.
type flags struct {
	options engine.Options

	profile, userDataDir, storageState, viewport, calls string
	repair                                              string
	fresh, extension                                    bool
	allowedOrigins, blockedOrigins, secrets             string
	fallbackKey                                         string
	allow, trust, folders, fallbacks                    []string
	keep                                                retention
	slowMo, actionTimeout, navigationTimeout            int
}

func (f *flags) addProfile(set *pflag.FlagSet) {
	set.StringVar(&f.profile, "profile", "default", "`name` of the profile that keeps logins")
	set.StringVar(&f.userDataDir, "user-data-dir", "", "`folder` to use as the profile instead")
	set.StringVar(&f.options.Browser.ExecutablePath, "executable-path", "", "`path` of Chrome, Chromium or Edge")
	set.StringVar(&f.options.Browser.Proxy, "proxy-server", "", "proxy `address`, such as http://proxy:3128 or socks5://proxy:1080")
	set.StringVar(&f.options.Browser.UserAgent, "user-agent", "", "user agent `string`")
}

// addBounds adds the flags that a run keeps when it goes to the service.
func (f *flags) addBounds(set *pflag.FlagSet) {
	set.StringSliceVar(&f.allow, "allow", nil, "`effects` that need no question: send, delete, script, network, file, leave or all")
	set.BoolVar(&f.options.ReadOnly, "read-only", false, "refuse whatever would change anything on a site")
	set.BoolVar(&f.options.Isolated, "isolated", false, "use no profile: start with no cookies and keep none")
}

func (f *flags) bounds() engine.Bounds {
	bounds := engine.Bounds{ReadOnly: f.options.ReadOnly, Isolated: f.options.Isolated}
	bounds.Allow, _ = guard.ParseAllow(f.allow) // resolve reports a mistake
	return bounds
}

func (f *flags) addBrowser(set *pflag.FlagSet) {
	f.addProfile(set)
	f.addBounds(set)
	o := &f.options
	set.BoolVar(&o.Browser.Headless, "headless", false, "show no window (always so without a display)")
	set.StringVar(&f.storageState, "storage-state", "", "JSON `file` of cookies and local storage to start with")
	set.StringVar(&o.Browser.Endpoint, "cdp-endpoint", "", "attach to the running browser at this `address`")
	set.BoolVar(&f.extension, "extension", false, "work in your own browser, by way of errand's extension")
	set.StringVar(&f.viewport, "viewport-size", "", "`size` of the page, such as 1280x720")
	set.StringVar(&o.OutputDir, "output-dir", "", "`folder` for downloads and screenshots")
	set.StringVar(&f.allowedOrigins, "allowed-origins", "", "make requests to these `origins` only, parted by semicolons")
	set.StringVar(&f.blockedOrigins, "blocked-origins", "", "make no requests to these `origins`")
	set.StringVar(&f.secrets, "secrets", "", "dotenv `file` of values to type for {{secret.NAME}}")
	set.StringVar(&o.PolicyFile, "policy", "", "`file` of rules on sites, effects and tools (default policy.yaml in errand's home)")
	set.StringSliceVar(&f.trust, "trust", nil, "`sites` and recipients, such as example.com or @example.com, that count as named by the task")
	set.StringArrayVar(&f.folders, "folders", nil, "`folders` whose files may be opened and uploaded, beside the working folder")
	set.DurationVar(&o.Wait, "wait", 0, "how long a question waits for an answer, also from errand approvals (default 10m where errand can ask)")
	f.keep.add(set)
	set.IntVar(&o.ViewBudget, "view-budget", 0, fmt.Sprintf("most `tokens` in a view of a page (default %d, and %d over MCP)", skills.AgentBudget, skills.DefaultBudget))
	set.IntVar(&f.slowMo, "slow-mo", 0, "pause before each action, in `ms`")
	set.IntVar(&f.actionTimeout, "timeout-action", int(browser.DefaultActionTimeout.Milliseconds()), "wait for an element to be usable, in `ms`")
	set.IntVar(&f.navigationTimeout, "timeout-navigation", int(browser.DefaultNavigationTimeout.Milliseconds()), "wait for a site to answer, in `ms`")
}

func (f *flags) addServer(set *pflag.FlagSet) {
	set.StringVar(&f.options.Model.Name, "model", "", "`model` as ollama:NAME, openai:NAME or browser:NAME")
	set.StringVar(&f.options.Model.URL, "model-url", "", "`address` of the model's server")
}

func (f *flags) addModel(set *pflag.FlagSet) {
	f.addServer(set)
	m, a := &f.options.Model, &f.options.Agent
	set.StringVar(&m.Key, "model-key", "", "API `key`; better given as ERRAND_MODEL_KEY")
	set.StringVar(&f.options.Vision.Name, "vision-model", "", "`model` that is shown screenshots on request")
	set.StringVar(&f.options.Vision.URL, "vision-model-url", "", "`address` of its server, if that is another")
	set.StringVar(&f.options.Vision.Key, "vision-model-key", "", "its API `key`")
	set.StringVar(&f.options.Strong.Name, "strong-model", "", "`model` that takes over when the first is stuck, and does complex tasks")
	set.StringVar(&f.options.Strong.URL, "strong-model-url", "", "`address` of its server, if that is another")
	set.StringVar(&f.options.Strong.Key, "strong-model-key", "", "its API `key`")
	set.BoolVar(&f.options.StartStrong, "strong", false, "give every task to the strong model")
	set.StringSliceVar(&f.fallbacks, "fallback-model", nil, "`models` to use in turn while the first fails, each as NAME or NAME@ADDRESS")
	set.StringVar(&f.fallbackKey, "fallback-model-key", "", "API `key` for those that have an address")
	set.StringVar(&f.options.ServersFile, "mcp-config", "", "JSON `file` of mcpServers whose tools the model gets too (default mcp.json in errand's home)")
	set.BoolVar(&f.options.NoBrowser, "no-browser", false, "give the model only the tools of those servers")
	set.IntVar(&m.Context, "context", 0, "size of the model's context, in `tokens` (default 16384)")
	set.DurationVar(&m.Silence, "model-silence", model.DefaultSilence, "how long the server may say nothing")
	set.Float64Var(&a.Temperature, "temperature", pilot.Temperature, "sampling temperature")
	set.BoolVar(&a.Think, "think", false, "let the model reason first, and show its thinking")
	set.StringVar(&f.calls, "calls", "auto", "`way` in which the model acts: auto, constrained or native")
	set.IntVar(&a.MaxSteps, "max-steps", agent.DefaultMaxSteps, "most turns of the model in a task")
	set.IntVar(&a.MaxTokens, "max-tokens", 0, "most prompt and output tokens in a task (default no limit)")
	set.DurationVar(&a.Timeout, "timeout", 0, "most time for a task, such as 10m (default no limit)")
	set.StringVar(&f.repair, "repair", "model", "`how` far a workflow may go when a page has changed: none, match, model or agent")
}

func (f *flags) addNoMemory(set *pflag.FlagSet) {
	set.BoolVar(&f.options.NoMemory, "no-memory", false, "remember nothing of the tasks")
}

func (f *flags) addMemory(set *pflag.FlagSet) {
	f.addNoMemory(set)
	set.BoolVar(&f.fresh, "fresh", false, "have the model do it anew, whatever is known")
}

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
	if o.PrivateFiles = []string{f.secrets, f.storageState}; f.secrets != "" {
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
		if o.Fallbacks = append(o.Fallbacks, engine.ModelOptions{Name: name, URL: tool.CompleteURL(address)}); name == "" {
			return fmt.Errorf("--fallback-model is NAME or NAME@ADDRESS, not %q", fallback)
		} else if elsewhere {
			o.Fallbacks[len(o.Fallbacks)-1].Key = f.fallbackKey
		}
	}
	var known bool
	if o.Repair, known = replay.Repairs[cmp.Or(f.repair, "model")]; !known {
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
