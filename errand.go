// Package errand embeds the browser agent in a Go program: open it, add tools, run tasks and workflows.
package errand

import (
	"context"
	"strings"
	"sync"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/model"
	"errand/tool"
)

// Options set up a Client. The zero value uses the first browser found and the best model installed.
type Options struct {
	// Home holds the journal and the profiles. Empty means ERRAND_HOME, or the platform's data folder.
	Home string
	// Profile names the profile that keeps logins. Empty means none: no cookies are read or kept.
	Profile string
	// Headless shows no window. It is implied where there is no display.
	Headless       bool
	ExecutablePath string
	// Model and ModelURL are as the flags --model and --model-url.
	Model, ModelURL string
	// Backend, if not nil, is used in their place.
	Backend model.Backend
	// Strong, if not nil, takes over a task that is stuck, and does those that are complex.
	Strong model.Backend
	// Allow holds the effects that need no question. Paying and changing a password always do.
	Allow []tool.Effect
	// Ask puts a question to a person. If it is nil, a task that needs an answer ends as agent.NeedsHuman.
	// It must return when its context ends, as that does when `errand approvals` has answered.
	Ask func(context.Context, tool.Intent) (bool, error)
	// HandOver is Ask for a CAPTCHA, a second factor or a question of the model's. It returns the
	// person's answer, or nothing once they have done it in the browser. Where need lists numbered options, the answer is a number.
	HandOver func(ctx context.Context, need string) (string, error)
	// ReadOnly, Trust and Folders are as the flags of those names. The home's policy.yaml holds here too.
	ReadOnly       bool
	Trust, Folders []string
	// Secrets are as the lines of a file for --secrets.
	Secrets map[string]string
	// OnEvent, if set, hears of progress.
	OnEvent func(agent.Event)
}

// Report is the outcome of a task, as `errand run --json` prints it.
type Report = engine.Report

// Client is one browser and one conversation. It runs one task at a time, and further callers wait.
type Client struct {
	mu      sync.Mutex
	engine  *engine.Engine
	session *engine.Session

	correcting  sync.Mutex
	corrections []string
}

// Open opens the journal. The browser and the model start when a task first needs them.
func Open(ctx context.Context, options Options) (*Client, error) {
	settings := engine.Options{
		Home: options.Home, Isolated: options.Profile == "", Allow: options.Allow, ReadOnly: options.ReadOnly, Folders: options.Folders,
		Browser: browser.Options{ExecutablePath: options.ExecutablePath, Headless: options.Headless || !browser.HasDisplay()},
		Strong:  engine.ModelOptions{Backend: options.Strong},
		Model:   engine.ModelOptions{Name: options.Model, URL: options.ModelURL, Backend: options.Backend},
	}
	if settings.Home == "" {
		settings.Home = engine.DefaultHome()
	}
	var err error
	settings.Trust, err = guard.ParseTrust(options.Trust)
	if err != nil {
		return nil, err
	}
	if settings.Secrets, err = secret.FromValues(options.Secrets, "Options.Secrets"); err != nil {
		return nil, err
	}
	if options.Profile != "" {
		if settings.Browser.ProfileDir, err = engine.ProfileDir(settings.Home, options.Profile); err != nil {
			return nil, err
		}
	}
	e, err := engine.Open(ctx, settings)
	if err != nil {
		return nil, err
	}
	c := &Client{engine: e}
	c.session = e.NewSession(engine.SessionOptions{Door: "go", Ask: asker(options), OnEvent: options.OnEvent, Corrections: c.takeCorrections})
	return c, nil
}

// Correct adds words to the task that is running, or else to the next. It does not wait, and any goroutine may call it.
func (c *Client) Correct(text string) {
	c.correcting.Lock()
	defer c.correcting.Unlock()
	c.corrections = append(c.corrections, text)
}

func (c *Client) takeCorrections() (taken []string) {
	c.correcting.Lock()
	defer c.correcting.Unlock()
	taken, c.corrections = c.corrections, nil
	return taken
}

func asker(options Options) guard.Asker {
	if options.Ask == nil && options.HandOver == nil {
		return nil
	}
	return func(ctx context.Context, q guard.Question) (guard.Reply, error) {
		if q.Kind == guard.Pick && options.HandOver != nil {
			number, err := options.HandOver(ctx, strings.Join(append([]string{q.Summary}, guard.Numbered(q.Options)...), "\n"))
			return guard.ReplyByNumber(q.Options, number), err
		}
		if q.Kind != guard.Consent && options.HandOver != nil {
			answer, err := options.HandOver(ctx, q.Summary)
			return guard.Reply{Answer: guard.Once, Text: answer}, err
		}
		if q.Kind != guard.Consent || options.Ask == nil {
			return guard.Reply{}, nil
		}
		yes, err := options.Ask(ctx, q.Intent)
		if yes {
			return guard.Reply{Answer: guard.Once}, err
		}
		return guard.Reply{Answer: guard.No}, err
	}
}

// AddTool offers the model further tools. Their calls pass the gate and are recorded like any other.
func (c *Client) AddTool(tools ...*tool.Tool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.session.Offer(tools...)
}

// Run does a task, starting at url, or on the current page if that is empty. The error is nil
// exactly when the report's status is agent.Done, and its message is the report's.
//
// errors.Is finds the cause, such as tool.ErrDeclined, tool.ErrNeedsHuman, agent.ErrBudget,
// model.ErrUnavailable, context.Canceled or a Backend's own error. So does errors.As, unless
// the message of that cause has a secret in it.
func (c *Client) Run(ctx context.Context, task, url string) (Report, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	report := c.session.Run(ctx, engine.Task{Request: task, URL: url})
	return report, engine.ErrorOf(report)
}

// RunWorkflow runs the workflow with a name, or in a file. The error is as for Run.
func (c *Client) RunWorkflow(ctx context.Context, name string, params map[string]any) (Report, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	plan, err := c.session.Plan(ctx, name)
	if err != nil {
		report := engine.Failure(err)
		return report, engine.ErrorOf(report)
	}
	report := c.session.RunWorkflow(ctx, plan, []map[string]any{params})
	return report, engine.ErrorOf(report)
}

// Close ends the browser and the model server, if errand started them.
func (c *Client) Close() error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.engine.Close()
}
