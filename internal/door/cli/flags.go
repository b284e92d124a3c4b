package cli

import (
	"fmt"

	"github.com/spf13/pflag"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/plan/pilot"
	"errand/internal/skills/session"
	"errand/model"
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
	set.StringVar(&f.userDataDir, "user-data-dir", "", "`folder` to use as the profile instead; a browser's own is only read")
	set.BoolVar(&f.options.Browser.NoKeyring, "no-keyring", false, "keep the profile's cookies readable without the keyring")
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
	set.BoolVar(&o.Film, "film", false, "take a picture after each step, for the film in the run's report")
	set.StringVar(&f.allowedOrigins, "allowed-origins", "", "make requests to these `origins` only, parted by semicolons")
	set.StringVar(&f.blockedOrigins, "blocked-origins", "", "make no requests to these `origins`")
	set.StringVar(&f.secrets, "secrets", "", "dotenv `file` of values to type for {{secret.NAME}}")
	set.StringVar(&o.PolicyFile, "policy", "", "`file` of rules on sites, effects and tools (default policy.yaml in errand's home)")
	set.StringSliceVar(&f.trust, "trust", nil, "`sites` and recipients, such as example.com or @example.com, that count as named by the task")
	set.StringArrayVar(&f.folders, "folders", nil, "`folders` whose files may be opened and uploaded, beside the working folder")
	set.DurationVar(&o.Wait, "wait", 0, "how long a question waits for an answer, also from errand approvals (default 10m where errand can ask)")
	f.keep.add(set)
	set.IntVar(&o.ViewBudget, "view-budget", 0, fmt.Sprintf("most `tokens` in a view of a page (default %d, and %d over MCP)", session.AgentBudget, session.DefaultBudget))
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
