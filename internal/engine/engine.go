// Package engine puts errand together: one journal, one browser and one model, shared by
// sessions that each have a browser context, a registry, a gate and an agent. Every door
// goes through it.
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/adrg/xdg"

	"errand/agent"
	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/internal/run"
	"errand/internal/store"
	"errand/internal/workflow/library"
	"errand/tool"
)

// Options are errand's settings.
type Options struct {
	// Home holds all state. Empty means DefaultHome.
	Home string
	// Database is the address of a PostgreSQL database to use in place of the home's own.
	Database string
	// Store, if not nil, is that database, open. It stays the caller's to close.
	Store   *store.Store
	Browser browser.Options
	// Isolated keeps sessions out of the profile, and starts each with no cookies but those of StorageState.
	Isolated     bool
	Viewport     browser.Size
	StorageState *browser.StorageState
	// OutputDir receives downloads and screenshots. Empty means a folder under Home.
	OutputDir string
	// Film has a picture taken after each step of every run, for the film in its report.
	Film bool
	// ViewBudget bounds each view, in tokens. Zero means the default.
	ViewBudget int
	// Secrets come on top of the keyring's and the environment's.
	Secrets  []secret.Secret
	Allow    []tool.Effect
	ReadOnly bool
	// PolicyFile is the home's policy.yaml when empty.
	PolicyFile string
	Trust      guard.Trust
	// Folders hold files that tools may use, beside the working folder. PrivateFiles are kept from them even there.
	Folders, PrivateFiles []string
	// Wait is how long a question stays open. Zero means DefaultWait where someone can be asked, and no time elsewhere.
	Wait time.Duration
	// Notify, if set, tells the person of a question that is still open.
	Notify    func(text string)
	Retention store.Retention
	Model     ModelOptions
	// Vision is the model for pictures, if that is another. Without a URL it is on Model's server, if that is of its kind.
	Vision ModelOptions
	// Strong takes over a task that is stuck, and does those that are complex, or with StartStrong all.
	Strong      ModelOptions
	StartStrong bool
	// Fallbacks stand in for Model, in turn, while it fails.
	Fallbacks []ModelOptions
	// ServersFile lists other MCP servers. It is the home's mcp.json when empty.
	ServersFile string
	// NoBrowser leaves the agent only the tools of those servers, and those that were added.
	NoBrowser bool
	// NoMemory keeps tasks from being remembered.
	NoMemory bool
	// Repair is how far a replay may go when a page has changed.
	Repair run.Repair
	// Schedule, if set, schedules a task. It calls permit once it knows that it can, and returns what to tell of it.
	Schedule func(ctx context.Context, e *Engine, a Appointment, permit func(first time.Time) error) (string, error)
	// Agent holds the budgets and the sampling. The engine sets the rest.
	Agent agent.Options
}

// DefaultHome is ERRAND_HOME, or else errand's place in the platform's data folder.
func DefaultHome() string {
	home := cmp.Or(os.Getenv("ERRAND_HOME"), filepath.Join(xdg.DataHome, "errand"))
	if absolute, err := filepath.Abs(home); err == nil {
		return absolute
	}
	return home
}

// ProfileDir is the folder of a named profile.
func ProfileDir(home, name string) (string, error) {
	if !filepath.IsLocal(name) || filepath.Base(name) != name || name == "." {
		return "", fmt.Errorf("%q cannot name a profile: use a plain word, or give a folder with --user-data-dir", name)
	}
	return filepath.Join(home, "profiles", name), nil
}

// IsNamedProfile is true for a folder that is one of the home's named profiles.
func IsNamedProfile(home, dir string) bool {
	return filepath.Dir(dir) == filepath.Join(home, "profiles")
}

// Engine is safe for concurrent use. It starts the browser and the model when they are first needed.
type Engine struct {
	// Library holds the workflows.
	Library *library.Library

	options Options
	store   *store.Store
	policy  guard.Policy
	secrets atomic.Pointer[secret.Vault]
	// pictures counts those that are still to be written.
	pictures  sync.WaitGroup
	model     *lazyModel
	vision    *lazyModel // which may be model
	strong    *lazyModel // or nil
	fallbacks []*lazyModel
	servers   toolServers

	mu      sync.Mutex
	browser *browser.Browser
}

// Open reads the policy and the secrets, and opens the journal.
func Open(ctx context.Context, options Options) (*Engine, error) {
	options.Home = cmp.Or(options.Home, DefaultHome())
	var err error
	if options.OutputDir, err = filepath.Abs(cmp.Or(options.OutputDir, filepath.Join(options.Home, "output"))); err != nil {
		return nil, err
	}
	policy, err := readPolicy(options)
	if err != nil {
		return nil, err
	}
	options.Browser.Origins.Never = policy.Never
	options.Browser.NamedProfile = IsNamedProfile(options.Home, options.Browser.ProfileDir)
	var journal *store.Store
	if options.Store != nil {
		journal = options.Store.Borrow()
	} else {
		journal, err = store.Connect(ctx, options.Home, options.Database)
	}
	if err != nil {
		return nil, err
	}
	e := &Engine{Library: &library.Library{Home: options.Home, Store: journal}, options: options, store: journal, policy: policy, model: newModel(options.Home, options.Model)}
	journal.Mask = func(text string) string { return e.vault().Mask().HideJSON(text) }
	e.vision, e.strong = cmp.Or(e.extraModel(options.Vision), e.model), e.extraModel(options.Strong)
	for _, fallback := range options.Fallbacks {
		e.fallbacks = append(e.fallbacks, e.extraModel(fallback))
	}
	e.servers.configs, err = readServers(options)
	if err := errors.Join(err, e.ReadSecrets(ctx), e.Library.Exchange(ctx), journal.PruneIfDue(ctx, options.Retention)); err != nil {
		return nil, errors.Join(err, journal.Close())
	}
	return e, nil
}

// Close ends the browser and the model server, if errand started them, and closes the journal.
func (e *Engine) Close() error {
	e.CloseBrowser()
	e.model.servers.close()
	e.servers.close()
	return errors.Join(e.Library.Exchange(context.Background()), e.store.Close())
}

// CloseBrowser ends the browser, or leaves one that is not errand's, until it is needed again. No session may have a context in it.
func (e *Engine) CloseBrowser() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pictures.Wait(); e.browser != nil {
		e.browser.Close()
		e.browser = nil
	}
}

// Store is the journal, which masks the engine's secrets.
func (e *Engine) Store() *store.Store { return e.store }

// openContext starts the browser if it is not running, and makes a context in it. One that is
// apart starts empty. A copy starts with the profile's cookies, or a state's, but does not change them.
// The profile's own context goes to one session at a time, and the others get copies.
func (e *Engine) openContext(ctx context.Context, refs *view.Counter, apart, asCopy bool, state *browser.StorageState, downloads string) (*browser.Context, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.browser != nil && e.browser.Gone() {
		e.browser.Close()
		e.browser = nil
	}
	if e.browser == nil {
		var err error
		if e.browser, err = browser.Open(ctx, e.options.Browser); err != nil {
			return nil, err
		}
	}
	asCopy = asCopy || e.browser.ProfileTaken()
	options := browser.ContextOptions{Isolated: e.options.Isolated || apart || asCopy, Viewport: e.options.Viewport, DownloadDir: downloads, Refs: refs}
	if !apart {
		options.State = cmp.Or(state, e.options.StorageState)
	}
	if asCopy && !apart && !e.options.Isolated && options.State == nil {
		var err error
		if options.State, err = e.browser.ProfileState(ctx); err != nil {
			return nil, err
		}
	}
	return e.browser.NewContext(ctx, options)
}
