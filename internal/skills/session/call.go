package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"errand/internal/guard/site"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// A question shows at most so many characters of a text, and lists at most so many rows.
const (
	MaxDetail = 1500
	MaxListed = 100
)

// Call is the state of one call to a tool. It travels in the call's context.
type Call struct {
	// HadEffect is true once the call has been allowed to send, delete or the like.
	HadEffect bool
	// SignIn is what the call typed into a form for signing in, and SignedOutOf the site whose Sign out it used.
	SignIn      *SignIn
	SignedOutOf string
	// Opens is the address that the call has asked for, before any redirect.
	Opens string

	Trace trace.Trace
	// before is the page on which the call's first target was found.
	before *view.Page
	// changes follows the controls that it uses.
	changes changeLog
	writes  callWrites
	// payload is what the address that the call opens tells its site, and starting is true if the person gave that address.
	payload  []string
	starting bool
	// reported is when the call began, or last told of its progress.
	reported time.Time
	secrets  callSecrets
}

// SignIn is a user name and a password as they were given, so with secrets by name.
type SignIn struct{ Site, Username, Password string }

// Observer is a skill that has a say after every call, whichever tool made it.
type Observer interface {
	// AfterCall returns the call's outcome, which it may have added to or replaced.
	AfterCall(ctx context.Context, spec tool.Spec, reply Reply, err error) (Reply, error)
}

// AddObservers adds observers, which are called in their order.
func (s *Session) AddObservers(observers ...Observer) {
	s.observers = append(s.observers, observers...)
}

// Unlisted is the family of tools that work, but are offered to no one: older names, and the steps for a row.
const Unlisted = "unlisted"

type callKey struct{}

// CallOf returns the call in progress. Outside any call, it returns one that is thrown away.
func CallOf(ctx context.Context) *Call {
	call, _ := ctx.Value(callKey{}).(*Call)
	return cmp.Or(call, &Call{})
}

// Declare makes a tool of a function. It masks secrets in the reply and in the error, adds the call's
// trace, and makes the loss of the browser fatal to the run.
func Declare[A any](s *Session, spec tool.Spec, run func(context.Context, A) (Reply, error)) *tool.Tool {
	if usable := spec.Usable; spec.Name != DialogTool {
		spec.Usable = func() bool { return s.Dialog() == nil && (usable == nil || usable()) }
	}
	return tool.New(spec, func(ctx context.Context, args A) (tool.Result, error) {
		call := &Call{HadEffect: spec.Effect != "" && !spec.Effect.Harmless(), before: s.page, reported: time.Now()}
		call.Trace.From = s.Hide(s.URL())
		if s.context != nil {
			call.Trace.EarlierFiles = s.context.UntoldFiles()
		}
		ctx = context.WithValue(ctx, callKey{}, call)
		var reply Reply
		err := s.beforeCall(ctx, spec)
		if err == nil {
			reply, err = run(ctx, args)
		}
		call.starting = false
		reply, failure := s.prove(ctx, spec, reply)
		if errors.Is(err, ErrHandedOver) {
			reply, err = s.Report(ctx, "The person has done the CAPTCHA.")
		}
		for _, observer := range s.observers {
			reply, err = observer.AfterCall(ctx, spec, reply, err)
		}
		s.finishChanges(call, spec)
		err = withFailure(err, failure)
		reply.Text, reply.Trace = s.Hide(reply.Text), s.finishTrace(call, spec.Effect != tool.Read, reply.Files)
		result := reply.Result()
		result.Text = s.Hide(result.Text)
		s.Leaks.Hear(site.Of(s.URL()), result.Text)
		return result, s.hideError(s.Explain(ctx, err))
	})
}

// NoteTarget notes an element that one of the call's arguments has named.
func (s *Session) NoteTarget(ctx context.Context, describe func(*view.Page, *view.Element) view.Observation, e *view.Element) {
	if e == nil {
		return
	}
	call := CallOf(ctx)
	if len(call.Trace.Targets) == 0 {
		call.before = s.page
	}
	call.Trace.Targets = append(call.Trace.Targets, describe(s.page, e))
}

func (s *Session) finishTrace(call *Call, acted bool, files []string) *trace.Trace {
	t := call.Trace
	if s.tab == nil {
		return &t
	}
	t.To, t.Files = s.Hide(s.tab.URL()), files
	_, t.Downloading = s.tab.Context().FilesToCome()
	if acted && s.page != nil {
		t.Compare(call.before, s.page)
		t.Remarks = append(t.Remarks, call.writes.flashes...)
		t.Changed = t.Changed || len(call.writes.flashes) > 0 || s.Dialog() != nil || len(files) > 0
		t.Opened = t.Opened || s.Dialog() != nil
		t.Redirected = t.Loaded && s.tab.Revisitable(true)
	}
	return &t
}

// progressInterval is the least time between two reports of progress.
const progressInterval = 2 * time.Second

// Progress tells how far a long call has got, unless it has just done so.
func (s *Session) Progress(ctx context.Context, format string, args ...any) {
	if call := CallOf(ctx); time.Since(call.reported) > progressInterval {
		s.Host.Progress(fmt.Sprintf(format, args...))
		call.reported = time.Now()
	}
}

// DialogTool is the only tool that can be used while a native dialog is open.
const DialogTool = "browser_handle_dialog"

// Driver is who makes a context's calls.
type Driver int

// The drivers. A client, the zero value, is told when a CAPTCHA or a code bars the way. For the agent errand gets past it
// unasked, and a workflow calls for that when a step cannot go on.
const (
	Client Driver = iota
	Agent
	Workflow
)

type driverKey struct{}

// DrivenBy says who makes the calls of a context.
func DrivenBy(ctx context.Context, driver Driver) context.Context {
	return context.WithValue(ctx, driverKey{}, driver)
}

// DriverOf returns who makes the calls of a context.
func DriverOf(ctx context.Context) Driver {
	driver, _ := ctx.Value(driverKey{}).(Driver)
	return driver
}

// Consent puts an intent to the gate. Without a URL it is for the current page.
func (s *Session) Consent(ctx context.Context, intent tool.Intent) error {
	intent.URL = cmp.Or(intent.URL, s.URL())
	err := tool.Permit(ctx, intent)
	if intent.Effect.Harmless() || intent.Effect == tool.Leave || errors.Is(err, tool.ErrOnlyReads) {
		return err
	}
	call := CallOf(ctx)
	if call.HadEffect = true; err == nil && !slices.Contains(call.Trace.Effects, intent.Effect) {
		call.Trace.Effects = append(call.Trace.Effects, intent.Effect)
	}
	return err
}

// ForReadOnly returns Send for a change that would ask nobody, if --read-only is to refuse it. Any other effect stays.
func (s *Session) ForReadOnly(effect tool.Effect, changes bool) tool.Effect {
	if s.Gate.ReadOnly && changes && (effect.Harmless() || effect == tool.File) {
		return tool.Send
	}
	return effect
}
