package skills_test

import (
	"context"
	"encoding/json"
	"flag"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/internal/rig"
	"errand/internal/run"
	"errand/internal/skills"
	"errand/internal/skills/session"
	"errand/model"
	"errand/tool"
)

var shared *browser.Browser

// overRelay has each user work in a person's own browser, by way of the extension in this home.
var (
	overRelay = flag.Bool("relay", false, "reach the browser by way of the extension")
	relayHome string
)

// beyondRelay names the tests of what the extension cannot do.
var beyondRelay = map[string]string{
	"TestClipboard": "grant permissions", "TestEmulation": "grant permissions", "TestIsolatedTabsShareNoCookies": "make contexts",
	"TestDownloadsNeverOverwrite": "reach downloads", "TestInvitations": "reach downloads", "TestAScriptThatNeverReturns": "stop a script",
	"TestAPagesToolThatNeverYieldsIsStopped":                           "stop a script",
	"TestAWriteWaitsForAYesWhateverItsLabel/socket_in_a_shared_worker": "reach shared workers",
}

var patience = browser.Options{ActionTimeout: 2 * time.Second, NavigationTimeout: 5 * time.Second}

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "skills-")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	options := patience
	if options.ExecutablePath, err = rig.Chromium(dir); err == nil {
		options.Headless = true
		shared, err = browser.Open(context.Background(), options)
	}
	if err != nil {
		log.Fatal(err)
	}
	defer shared.Close()
	if flag.Parse(); *overRelay || *inWasm {
		start := rig.Relay
		if *inWasm {
			start = startAlone
		}
		own, err := start(dir)
		if relayHome = dir; err != nil {
			log.Fatal(err)
		}
		defer own.Stop(0)
	}
	m.Run()
}

// relayed is a context with tabs of its own in that browser.
func relayed(ctx context.Context, t testing.TB, options browser.ContextOptions) (*browser.Context, error) {
	options.Viewport = browser.Size{Width: 1280, Height: 720}
	own := rig.Browser(t, rig.RelayOptions(t, relayHome, patience))
	return own.NewContext(ctx, options)
}

func closeTabs(opened *browser.Context) {
	tabs, _ := opened.Tabs()
	for _, tab := range tabs {
		_ = opened.CloseTab(context.Background(), tab)
	}
}

type args = map[string]any

// user drives the tools as a model would, in a context of its own.
type user struct {
	*testing.T
	site     *rig.Site
	session  *skills.Kit
	registry *tool.Registry
	output   string
	first    string // the reply to opening the page
	asked    []tool.Intent
	answer   func() guard.Answer
	run      func(tool.Call) (tool.Result, error)
}

// visit opens the first page. Further arguments are paths and their pages, in turn.
func visit(t *testing.T, page string, more ...string) *user {
	t.Helper()
	u := newUser(t, setting{}, page, more...)
	u.first = u.do("navigate", args{"url": u.site.URL})
	return u
}

// host has a browser, and perhaps a model.
type host struct {
	session.BareHost
	open func(context.Context, *view.Counter) (*browser.Context, error)
	chat rig.Turn
}

func (h host) OpenContext(ctx context.Context, refs *view.Counter, _ bool) (*browser.Context, error) {
	return h.open(ctx, refs)
}

func (h host) Chat(ctx context.Context, request model.Request) (model.Reply, error) {
	if h.chat == nil {
		return h.BareHost.Chat(ctx, request)
	}
	return h.chat(ctx, request)
}

// setting is what differs from user to user.
type setting struct {
	Secrets *secret.Vault
	Chat    rig.Turn
}

func newUser(t *testing.T, given setting, page string, more ...string) *user {
	if what := beyondRelay[t.Name()]; what != "" && (*overRelay || *inWasm) {
		t.Skip("the extension cannot ", what)
	}
	pages := map[string]string{"/": page}
	for pair := range slices.Chunk(more, 2) {
		pages[pair[0]] = pair[1]
	}
	u := &user{T: t, site: rig.NewSite(t, pages), output: t.TempDir(), answer: func() guard.Answer { return guard.Once }}
	open := func(ctx context.Context, refs *view.Counter) (*browser.Context, error) {
		if !*overRelay {
			return shared.NewContext(ctx, browser.ContextOptions{Refs: refs, Isolated: true, DownloadDir: u.output})
		}
		opened, err := relayed(ctx, t, browser.ContextOptions{Refs: refs, DownloadDir: u.output})
		t.Cleanup(func() { closeTabs(opened) })
		return opened, err
	}
	gate := &guard.Gate{Ask: func(_ context.Context, q guard.Question) (guard.Reply, error) {
		u.asked = append(u.asked, q.Intent)
		return guard.Reply{Answer: u.answer()}, nil
	}}
	u.session = skills.New(session.Options{
		Host: host{open: open, chat: given.Chat}, Gate: gate, Secrets: given.Secrets,
		OutputDir: u.output, Folders: guard.Folders{Open: []string{filepath.Dir(u.output)}},
	})
	t.Cleanup(func() { u.session.Close(context.Background()) })
	u.registry = &tool.Registry{Gate: run.Gate{Next: gate}}
	executor := &run.Executor{Kit: u.session, Registry: u.registry, Patience: patience.ActionTimeout}
	u.registry.Add(executor.Tools()...)
	u.run = func(call tool.Call) (tool.Result, error) { return u.registry.Run(t.Context(), call) }
	if *inWasm {
		u.run = u.joinWasm()
	}
	return u
}

func (u *user) try(verb string, arguments args) (tool.Result, error) {
	encoded, err := json.Marshal(arguments)
	if err != nil {
		u.Fatal(err)
	}
	return u.run(tool.Call{Name: "browser_" + verb, Args: encoded})
}

func (u *user) do(verb string, arguments args) string {
	u.Helper()
	result, err := u.try(verb, arguments)
	if err != nil {
		u.Fatalf("%s %v: %v", verb, arguments, err)
	}
	return result.Text
}

func (u *user) refused(verb string, arguments args, parts ...string) {
	u.Helper()
	if result, err := u.try(verb, arguments); err == nil {
		u.Errorf("%s %v should fail, but said:\n%s", verb, arguments, result.Text)
	} else {
		u.sees(err.Error(), parts...)
	}
}

func (u *user) view() string {
	u.Helper()
	return u.do("snapshot", nil)
}

// ref finds the control with exactly this name, in the row that holds a text if one is given.
func (u *user) ref(name string, row ...string) string {
	u.Helper()
	text := u.view()
	if len(row) > 0 {
		text = u.do("find", args{"text": row[0]})
	}
	match := regexp.MustCompile(regexp.QuoteMeta(`"`+name+`"`) + ` \[(e\d+)\]`).FindStringSubmatch(text)
	if match == nil {
		u.Fatalf("no ref for %q in:\n%s", name, text)
	}
	return match[1]
}

func (u *user) click(name string, row ...string) string {
	u.Helper()
	return u.do("click", args{"target": u.ref(name, row...)})
}

func (u *user) fill(name, text string) string {
	u.Helper()
	return u.do("type", args{"target": u.ref(name), "text": text})
}

func (u *user) sees(text string, parts ...string) {
	u.Helper()
	rig.Contains(u.T, text, parts...)
}

func (u *user) reported(want ...string) {
	u.Helper()
	if got := u.site.Reports(); !slices.Equal(got, want) {
		u.Errorf("the page reported\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
