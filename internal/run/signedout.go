package run

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/skills/signin"
	"errand/internal/workflow"
)

// errAskedToSignIn interrupts the steps. They go on from the foothold once the run has signed in.
var errAskedToSignIn = errors.New("the site asks to sign in")

// isSignedOut is true for a failure that signing in may mend, and that a step's own remedies therefore leave alone.
func isSignedOut(err error) bool { return errors.Is(err, errAskedToSignIn) || isTurnedAway(err) }

// isTurnedAway is true if the site has refused a write for want of a session, and so has not done it.
func isTurnedAway(err error) bool {
	rejection, ok := errors.AsType[*session.WriteError](err)
	return ok && rejection.Harmless && rejection.SignedOut
}

// hasLostSession is true for a row's failure that the next row would meet too. A site may also refuse one record alone.
func (r *Runner) hasLostSession(ctx context.Context, err error) bool {
	return errors.Is(err, errAskedToSignIn) || isTurnedAway(err) && r.signInCue(ctx) != guard.NoCue
}

func (r *Runner) signInCue(ctx context.Context) guard.SignInCue {
	page, err := r.Kit.See(ctx, false)
	if err != nil {
		return guard.NoCue
	}
	return guard.SignInCueOf(page)
}

// signing is what a run knows of being signed in.
type signing struct {
	// aside is true in a runner that only does the steps of a sign-in.
	aside bool
	// unproven is the site that has been given a password, and has not yet shown that it took it. It gets no other.
	unproven string
	// idleLink is true once a link for signing in has led to no form, as some do for a visitor who is signed in.
	idleLink bool
	// formAddress is where the run has last signed in, and groupAddress the page on which it has met a sign-in group.
	formAddress, groupAddress string

	// reached are the row's sign-in groups so far, and last is its latest attempt.
	reached []taughtSignIn
	last    *attempt
	// tried holds the interruptions that the row has had. None is dealt with twice.
	tried map[interruption]bool
}

type interruption struct {
	step       string
	commits    int
	turnedAway bool
}

// playSignedIn does a row's steps, and signs in whenever the site interrupts them for that.
func (r *Runner) playSignedIn(ctx context.Context, f *frame) (map[string]any, error) {
	r.signing.reached, r.signing.last, r.signing.tried = nil, &attempt{}, map[interruption]bool{}
	if err := r.comeBack(ctx); err != nil {
		return nil, err
	}
	for {
		outputs, err := r.play(ctx, f, "")
		if err == nil {
			return outputs, nil
		}
		if err := r.recoverSession(ctx, f, err); err != nil {
			return nil, err
		}
	}
}

// checkSignedIn comes before a step. A page may ask to sign in and still have what the step needs: it would then read
// the form in the place of the content, or write as a visitor.
func (r *Runner) checkSignedIn(ctx context.Context, f *frame, step *workflow.Step, key string) error {
	needsPage := step.Tool != navigateTool && step.Workflow == "" && step.Assert == nil && (step.Steps == nil || step.If != nil)
	if r.signing.aside || !needsPage || r.State.began(key) || r.Kit.URL() == "" || r.Kit.Dialog() != nil {
		return nil //nolint:nilerr // an open dialog is an error only to a call that meets it
	}
	r.signing.last = &attempt{key: key}
	able := r.canSignIn()
	canReturn := able && r.foothold.holds()
	if step.Target != nil && !canReturn || r.signsInLater(f) || r.Kit.SignIn.HasLeft() {
		return nil // if its target is missing, that is dealt with then
	}
	page, err := r.Kit.See(ctx, false)
	if err != nil {
		return nil //nolint:nilerr // the step meets it too
	}
	switch cue := guard.SignInCueOf(page); {
	case cue == guard.CuePlainForm && canReturn:
	case cue == guard.CuePlainForm && guard.OnlySignsIn(page) && !guard.IsSignInAddress(r.foothold.url):
	case cue == guard.CueLink && len(r.Effects)+len(r.signing.reached) > 0 && r.followsLink():
	default:
		return nil
	}
	return errAskedToSignIn
}

// followsLink reports whether a link for signing in is worth a try.
func (r *Runner) followsLink() bool {
	return r.canSignIn() && r.foothold.holds() && !r.signing.idleLink && r.signing.unproven == ""
}

// unblock deals with a sign-in or a CAPTCHA that stands where a step's page should be, once for each step.
func (r *Runner) unblock(ctx context.Context, a *attempt) (tried bool, err error) {
	if a.unblocked || a.step.Optional || r.signing.aside || r.Kit.Page() == nil {
		return false, nil
	}
	canGoBack := (a.turn == nil || a.turn.caller != nil) && !a.begun && !a.wrote()
	if canGoBack && r.barsTheWay(r.Kit.Page()) {
		return false, errAskedToSignIn
	}
	remedy := r.Kit.SignIn.Remedy()
	if remedy == "" {
		return false, nil
	}
	a.unblocked = true
	result, err := r.run(context.WithValue(ctx, attemptKey{}, nil), remedy, map[string]any{})
	if err == nil {
		r.note("%s", session.ReplyOf(result).Text)
	}
	return true, err
}

// barsTheWay is true for a page that lacks what a step needs, if signing in is the likely cure.
func (r *Runner) barsTheWay(page *view.Page) bool {
	switch cue := guard.SignInCueOf(page); {
	case r.Kit.SignIn.HasLeft():
		return false
	case cue == guard.CueLink:
		return r.followsLink()
	default:
		return cue >= guard.CueForm && (r.canSignIn() || guard.OnlySignsIn(page))
	}
}

// noteProgress follows a step that has worked. It may have typed a password, or shown that the last was taken.
func (r *Runner) noteProgress(a *attempt) {
	switch {
	case a.before == nil || a.step.Tool == navigateTool:
	case a.element != nil && a.element.IsPassword() && guard.PromptOf(a.before).Has(a.element):
		r.signing.unproven = site.Of(a.before.URL)
	case r.signing.unproven == "" || r.signing.aside:
	case a.wrote() || guard.SignInCueOf(a.before) == guard.NoCue:
		r.signing.unproven = ""
	}
}

// recoverSession signs in and goes back to the foothold, if that is what the steps have stopped for. Otherwise it
// returns the cause. It never lets a step be repeated whose effect may have happened.
func (r *Runner) recoverSession(ctx context.Context, f *frame, cause error) error {
	a, asked := r.signing.last, errors.Is(cause, errAskedToSignIn)
	if ctx.Err() != nil || !asked && IsRefusal(cause) || r.Kit.URL() == "" || r.Kit.SignIn.HasLeft() {
		return cause
	}
	turnedAway := isTurnedAway(cause)
	if turnedAway && r.Kit.Dialog() != nil { // it says that the session has ended
		_, _ = r.run(ctx, session.DialogTool, map[string]any{"accept": false})
	}
	page, err := r.Kit.See(ctx, true)
	if err != nil {
		return cause
	}
	cue := guard.SignInCueOf(page)
	if a.begun && a.sends && a.before != nil && a.writes() == nil && cue >= guard.CueForm && guard.SignInCueOf(a.before) < guard.CueForm {
		// The page has asked to sign in before it would send anything.
		if err := r.withdraw(); err != nil {
			return err
		}
	}
	mayHaveHappened := slices.ContainsFunc(a.writes(), func(w trace.Write) bool { return w.Happened() || w.Outcome == trace.Unknown })
	at := interruption{a.key, r.State.Commits, turnedAway}
	barred := r.barsTheWay(page) || cue == guard.NoCue && r.mayLackSession(page, cause)
	switch {
	case r.State.InDoubt() != "" || mayHaveHappened:
		return cause
	case !asked && !turnedAway && !barred:
		return r.withHint(cause, cue)
	case r.signing.unproven == site.Of(page.URL) && cue >= guard.CueForm:
		return askedAgain(r.signing.unproven)
	case r.signing.tried[at] || r.signing.unproven == site.Of(page.URL):
		return fmt.Errorf("%w, though errand has just signed in", cause)
	case !r.foothold.holds():
		return fmt.Errorf("%w: the session has ended, and errand cannot get back to this step%s", cause, r.foothold.obstacle())
	}
	r.signing.tried[at] = true
	return r.signInAndGoBack(ctx, f, cause, turnedAway)
}

// mayLackSession is true for a page with no way to sign in, on which a step may have failed for want of that all the same:
// the site has refused a request, or a control is missing that no data would explain.
func (r *Runner) mayLackSession(page *view.Page, cause error) bool {
	if !r.followsLink() || guard.OffersSignOut(page) {
		return false
	}
	isRefused := func(request browser.Request) bool { return request.Status == http.StatusUnauthorized }
	if slices.ContainsFunc(r.Kit.Tab().Requests(false), isRefused) || r.Kit.Tab().Status() == http.StatusForbidden {
		return true
	}
	step := r.signing.last.step
	if step == nil || step.Target == nil || !errors.Is(cause, view.ErrMissing) || r.Repair == ByAgent { // the agent goes on from this page
		return false
	}
	return len(step.Target.Row)+len(step.Target.RowContains) == 0 && !workflow.IsTemplate(step.Target.Name+step.Target.NameContains)
}

func (h *foothold) obstacle() string {
	if h.barredBy == "" {
		return ""
	}
	return " without repeating " + h.barredBy
}

func (r *Runner) signInAndGoBack(ctx context.Context, f *frame, cause error, turnedAway bool) error {
	a, known, written := r.signing.last, r.Kit.Tab().Requests(true), len(r.ledger.Writes)
	// A page that has gone to a route for signing in has put its form away, and may keep its session only in memory.
	afresh := r.foothold.left && !guard.IsSignInAddress(r.Kit.URL())
	if err := r.seekSignIn(ctx, f); err != nil {
		return errors.Join(cause, err)
	}
	err := r.signIn(ctx, f, turnedAway)
	switch {
	case errors.Is(err, signin.ErrNoForm) && errors.Is(cause, errAskedToSignIn) && !r.signing.idleLink:
		r.signing.idleLink = true
	case errors.Is(err, signin.ErrNoForm):
		r.signing.idleLink = true
		return r.withHint(cause, guard.SignInCueOf(r.Kit.Page()))
	case err != nil:
		return err
	}
	write := r.sentAgain(cause, known)
	if meanwhile := r.ledger.Writes[written:]; write == nil && a.sends && len(meanwhile) > 0 {
		write = &meanwhile[0]
	}
	if write != nil {
		if err := r.begin(a); err != nil {
			return err
		}
		return fmt.Errorf("the page has sent %s %s again by itself after signing in", write.Method, write.URL)
	}
	return r.goBack(ctx, afresh)
}

// seekSignIn looks for the way in, if the page shows none: on the same page loaded anew, where the run has signed in
// or would have, and on the site's front page.
func (r *Runner) seekSignIn(ctx context.Context, f *frame) error {
	var front string
	if here, err := url.Parse(r.Kit.URL()); err == nil && here.Host != "" {
		front = here.Scheme + "://" + here.Host + "/"
	}
	for _, address := range slices.Compact([]string{r.foothold.url, r.signing.formAddress, r.signing.groupAddress, front}) {
		if address == "" || r.showsWayIn(f) {
			continue
		}
		if err := errors.Join(r.open(ctx, "about:blank"), r.open(ctx, address)); err != nil {
			return err
		}
		if _, err := r.settledPage(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) showsWayIn(f *frame) bool {
	page := r.Kit.Page()
	return guard.SignInCueOf(page) != guard.NoCue || slices.ContainsFunc(r.taughtSignIns(f), func(taught taughtSignIn) bool {
		leads, _ := taught.parts()
		return len(leads) > 0 && shows(page, leads[0].Target)
	})
}

// sentAgain returns the write that a failure tells of, if the page has repeated it since some requests. Otherwise it is nil.
func (r *Runner) sentAgain(failure error, known []browser.Request) *trace.Write {
	refused, ok := errors.AsType[*session.WriteError](failure)
	if !ok {
		return nil
	}
	for _, request := range r.Kit.Tab().Requests(true) {
		isNew := len(known) == 0 || request.Number > known[len(known)-1].Number
		address, _, _ := strings.Cut(request.URL, "?")
		// A sign-in form may be sent to the very address that it has come from.
		isSignIn := request.Kind == "Document" && request.Method != http.MethodGet
		if isNew && !isSignIn && request.Method == refused.Method && strings.HasPrefix(refused.URL+"?", address+"?") {
			return &refused.Write
		}
	}
	return nil
}

// withHint adds to a failure that the page offers to sign in, if errand has nothing to do that with.
func (r *Runner) withHint(cause error, cue guard.SignInCue) error {
	if cue == guard.NoCue || r.canSignIn() || !errors.Is(cause, view.ErrMissing) && !errors.As(cause, new(*session.WriteError)) {
		return cause
	}
	return fmt.Errorf("%w. The page offers to sign in: if the chore needs that, run `errand login %s`, or have errand do it: %s",
		cause, site.Of(r.Kit.URL()), r.Kit.SignIn.WhatToStore(false))
}

// notTaken ends the run, since every further row would try the same password, and might lock the account.
func notTaken(refusal error) error {
	return session.NeedsPerson(refusal.Error() + ". errand tries a password only once: store the right one with `errand secret set`")
}

func askedAgain(where string) error {
	return notTaken(fmt.Errorf("cannot sign in to %s: %w the name or the password, for it asks again", where, signin.ErrNotTaken))
}
