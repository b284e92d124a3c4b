package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/skills/signin"
	"errand/internal/workflow"
)

// taughtSignIn is a group of steps that signs in, with the workflow that it stands in.
type taughtSignIn struct {
	*workflow.Step
	frame *frame
}

// parts splits its steps into the clicks that lead to the form, and those that fill it in and send it.
func (t taughtSignIn) parts() (leads, form workflow.Steps) {
	first := slices.IndexFunc(t.Steps, func(step workflow.Step) bool { return step.Tool != "browser_click" })
	if first < 0 {
		return nil, t.Steps
	}
	return t.Steps[:first], t.Steps[first:]
}

// credentials are the arguments with which browser_login gives the same name and password.
func (t taughtSignIn) credentials() map[string]any {
	args := map[string]any{}
	for _, step := range t.Steps {
		text := workflow.Text(step.Args["text"]) + workflow.Text(step.Args["value"])
		switch {
		case step.Tool == signin.Tool:
			args, _ = t.frame.scope.Args(&step)
			return args
		case step.Target == nil || step.Optional || text == "":
		case step.Secrets() != nil && secret.Secret{Name: step.Secrets()[0]}.IsPassword():
			args["password"] = text
			return args
		case guard.NamesPassword(step.Target.Name): // it is a parameter
			return args
		case step.Secrets() != nil:
			args["username"] = text
		default:
			if name, err := t.frame.scope.Text(text); err == nil && !workflow.IsTemplate(name) {
				args["username"] = name
			}
		}
	}
	return args
}

// passSignIn is the step that signs in, at its own place. It does nothing if the site does not ask.
func (r *Runner) passSignIn(ctx context.Context, f *frame, step *workflow.Step, key string) error {
	taught := taughtSignIn{step, f}
	if !slices.Contains(r.signing.reached, taught) {
		r.signing.reached = append(r.signing.reached, taught)
	}
	if r.State.Done[key] != nil || r.State.began(key) {
		return nil
	}
	r.signing.last = &attempt{key: key}
	start, err := r.settledPage(ctx)
	if err != nil {
		return err
	}
	r.signing.groupAddress = r.foothold.url
	if err := r.signInAsTaught(ctx, taught); err != nil && !errors.Is(err, signin.ErrNoForm) {
		return err
	}
	if step.Lands != "" && route(r.Kit.URL()) != route(step.Lands) {
		if err := r.open(ctx, step.Lands); err != nil {
			return err
		}
	}
	r.pending[key] = true
	page, err := r.Kit.See(ctx, false)
	stayed := err != nil || page.SameDocument(start) && (page.URL == start.URL || r.foothold.entered)
	if stayed || !r.Kit.Revisitable(false) || guard.SignInCueOf(page) >= guard.CueForm {
		return nil // if the form is one that it was not taught, the next step meets that
	}
	r.State.URL = r.Kit.URL()
	defer r.takeFoothold()
	return r.markResumePoint()
}

// route is an address without its queries, of which one may stand after the # too.
func route(address string) string {
	path, fragment, _ := strings.Cut(address, "#")
	path, _, _ = strings.Cut(path, "?")
	fragment, _, _ = strings.Cut(fragment, "?")
	return strings.TrimRight(path, "/") + "#" + strings.Trim(fragment, "/")
}

// settledPage is the page once it has stopped loading, or the patience has run out.
func (r *Runner) settledPage(ctx context.Context) (*view.Page, error) {
	page, err := r.Kit.See(ctx, false)
	for deadline := time.Now().Add(r.Patience); err == nil && r.Kit.Busy() && time.Now().Before(deadline); {
		if err = browser.Pause(ctx, poll); err == nil {
			page, err = r.Kit.See(ctx, true)
		}
	}
	return page, err
}

// signIn signs in wherever the site has asked for it: as the workflow was taught, or else with the site's secrets.
// The error is signin.ErrNoForm if it has found no form. With needed, a mere link is reason to ask the person.
func (r *Runner) signIn(ctx context.Context, f *frame, needed bool) error {
	for _, taught := range r.taughtSignIns(f) {
		if err := r.signInAsTaught(ctx, taught); !errors.Is(err, signin.ErrNoForm) {
			return err
		}
	}
	cue := guard.SignInCueOf(r.Kit.Page())
	if cue == guard.NoCue {
		return signin.ErrNoForm
	}
	if own := r.ownSignIn(f.Steps); own != nil && r.hasPassed(len(own)-1) {
		return r.doAside(ctx, f, own)
	}
	args := map[string]any{}
	for _, taught := range r.taughtSignIns(f) {
		if r.hasSecretsFor(taught) {
			args = taught.credentials()
		}
	}
	toStore := r.Kit.SignIn.WhatToStore(args["username"] != nil)
	switch {
	case toStore != "" && args["password"] == nil && (needed || cue >= guard.CueForm):
		return r.leaveToPerson(ctx, toStore)
	case toStore != "" && args["password"] == nil:
		return signin.ErrNoForm
	case r.foothold.url != "":
		ctx = signin.Staying(ctx)
	}
	return r.login(ctx, args)
}

// login calls the tool that signs in by itself.
func (r *Runner) login(ctx context.Context, args map[string]any) error {
	address := r.Kit.URL()
	result, err := r.run(context.WithValue(ctx, attemptKey{}, nil), signin.Tool, args)
	if errors.Is(err, signin.ErrNotTaken) {
		return notTaken(err)
	}
	if err == nil {
		r.note("%s", session.ReplyOf(result).Text)
		r.noteSignIn(address)
	}
	return err
}

func (r *Runner) noteSignIn(address string) {
	r.signing.unproven = site.Of(address)
	if guard.IsSignInAddress(address) {
		r.signing.formAddress = address
	}
	if page := r.Kit.Page(); page != nil && guard.OffersSignOut(page) {
		r.signing.unproven = ""
	}
}

func (r *Runner) leaveToPerson(ctx context.Context, toStore string) error {
	advice := fmt.Sprintf(", or once with `errand login %s`. To have errand do it, run %s", site.Of(r.Kit.URL()), toStore)
	return r.Kit.SignIn.LeaveToPerson(ctx, advice)
}

// signInAsTaught makes those of a group's clicks that lead to its form today, and then fills that in. The error is
// signin.ErrNoForm if the form has not come up.
func (r *Runner) signInAsTaught(ctx context.Context, taught taughtSignIn) error {
	leads, form := taught.parts()
	for {
		page, err := r.settledPage(ctx)
		if err != nil {
			return err
		}
		if form[0].Tool == signin.Tool && guard.SignInCueOf(page) != guard.NoCue {
			return r.sendSignIn(ctx, taught, form)
		}
		if from := entryOf(page, form); from >= 0 {
			return r.sendSignIn(ctx, taught, form[from:])
		}
		next := -1
		for i := range leads {
			if shows(page, leads[i].Target) {
				next = i
			}
		}
		if next < 0 {
			return signin.ErrNoForm
		}
		if err := r.doAside(ctx, taught.frame, leads[next:next+1]); err != nil {
			return err
		}
		leads = leads[next+1:]
	}
}

func shows(page *view.Page, wanted *view.Description) bool {
	if wanted == nil {
		return false
	}
	_, fit, err := page.Match(*wanted, true)
	return err == nil && fit >= view.Certain
}

// entryOf returns the step with which a page's form begins, or -1 if the page does not ask to sign in. A field's label
// is not enough, since the chore itself may have a field for an email address or a password.
func entryOf(page *view.Page, form workflow.Steps) int {
	prompt, from := guard.PromptOf(page), 0
	for i, step := range form {
		if step.Target == nil && prompt.Password != nil {
			return from
		}
		if step.Target != nil {
			field, _, err := page.Match(*step.Target, false)
			if err == nil && (prompt.Has(field) || isBareEntry(page, field, form[i:])) {
				return from
			}
		}
		if step.Tool == "browser_click" || step.Args["submit"] == true { // the form goes on with another page
			from = i + 1
		}
	}
	return -1
}

// isBareEntry is true for a field on a page that has hardly more than the taught steps use, and nothing to sign out with.
// It stands in for the words by which a sign-in form is known, where those are of another language.
func isBareEntry(page *view.Page, field *view.Element, steps workflow.Steps) bool {
	if !field.IsEditable() || !guard.OnlySignsIn(page) || guard.OffersSignOut(page) {
		return false
	}
	for _, step := range steps {
		if !step.Optional && !shows(page, step.Target) {
			return false
		}
		if step.Tool == "browser_click" || step.Args["submit"] == true {
			effect, _ := guard.Key(guard.Chord{Key: "Enter"}, page.SettingOf(field))
			return effect.Harmless()
		}
	}
	return false
}

// sendSignIn does the steps that fill in a form which is on the page, and sees what has come of it.
func (r *Runner) sendSignIn(ctx context.Context, taught taughtSignIn, form workflow.Steps) error {
	address := r.Kit.URL()
	if r.signing.unproven == site.Of(address) {
		return askedAgain(site.Of(address))
	}
	if toStore := r.lackingSecrets(taught); toStore != "" {
		return r.leaveToPerson(ctx, toStore)
	}
	if form[0].Tool == signin.Tool {
		return r.login(ctx, taught.credentials())
	}
	if err := r.doAside(ctx, taught.frame, form); err != nil {
		if _, unseen := r.Kit.See(ctx, true); unseen != nil || IsRefusal(err) || r.Kit.SignIn.Refusal() == nil || r.signing.unproven == "" {
			return err
		}
	}
	if _, err := r.settledPage(ctx); err != nil {
		return err
	}
	if refusal := r.Kit.SignIn.Refusal(); refusal != nil {
		return notTaken(fmt.Errorf("cannot sign in to %s: %w", site.Of(address), refusal))
	}
	if guard.PromptOf(r.Kit.Page()).Code != nil {
		return r.login(signin.Staying(ctx), map[string]any{})
	}
	r.note("Signed in.")
	r.noteSignIn(address)
	return nil
}

// doAside does steps that are no part of the chore, and so leave no mark in its state.
func (r *Runner) doAside(ctx context.Context, f *frame, steps workflow.Steps) error {
	aside := *r
	aside.State, aside.Recorder, aside.pending, aside.signing.aside = State{}, nil, map[string]any{}, true
	err := aside.steps(ctx, f, steps, "")
	r.outcome.Steps, r.signing.unproven = aside.outcome.Steps, aside.signing.unproven
	return err
}

// taughtSignIns are the groups that the row has reached, and those of the workflow's own that it has not.
func (r *Runner) taughtSignIns(f *frame) []taughtSignIn {
	all := slices.Clone(r.signing.reached)
	for i := range f.Steps {
		if taught := (taughtSignIn{&f.Steps[i], f}); taught.SignIn && !slices.Contains(all, taught) {
			all = append(all, taught)
		}
	}
	return all
}

// canSignIn reports whether there is a password for the current site, or the workflow has been taught to sign in.
func (r *Runner) canSignIn() bool {
	return r.Kit.SignIn.HasPassword() || slices.ContainsFunc(r.signing.reached, r.hasSecretsFor)
}

// hasSecretsFor is true if a group types secrets, all of which are stored and may be typed on the current page.
func (r *Runner) hasSecretsFor(taught taughtSignIn) (has bool) {
	for step := range taught.Steps.All() {
		for _, name := range step.Secrets() {
			stored, err := r.Kit.Secrets.Find(name)
			if has = err == nil && stored.IsFor(r.Kit.URL(), r.Kit.Home()); !has {
				return false
			}
		}
	}
	return has
}

// lackingSecrets names the commands that store what a group needs, or is empty.
func (r *Runner) lackingSecrets(taught taughtSignIn) string {
	var commands []string
	for step := range taught.Steps.All() {
		for _, name := range step.Secrets() {
			if r.Kit.LacksSecret(name) != nil {
				commands = append(commands, "`"+secret.HowToStore(name, r.Kit.URL())+"`")
			}
		}
	}
	return strings.Join(commands, " and ")
}

// signsInLater is true while the workflow has steps of its own to come that may deal with a form for a password.
func (r *Runner) signsInLater(f *frame) bool {
	if own := r.ownSignIn(r.Steps); own != nil {
		return !r.hasPassed(len(own) - 1)
	}
	for _, steps := range []workflow.Steps{r.Steps, f.Steps} {
		for i := range steps {
			if steps[i].SignIn && len(r.signing.reached) == 0 || !steps[i].SignIn && handlesPassword(steps[i:i+1]) {
				return true
			}
		}
	}
	return false
}

func handlesPassword(steps workflow.Steps) bool {
	for step := range steps.All() {
		if step.Tool == signin.Tool || step.Target != nil && step.Target.Role != "link" && guard.NamesPassword(step.Target.Name) {
			return true
		}
	}
	return false
}

// hasPassed reports whether the row has got past one of the workflow's own steps.
func (r *Runner) hasPassed(step int) bool {
	key := fmt.Sprint("/", step)
	done := State{Done: r.doneSoFar()}
	return done.Done[key] != nil || done.began(key)
}

// ownSignIn is the sign-in of a workflow that does not mark one: the steps up to the first that types a secret and
// the one that submits it, if none has an effect.
func (r *Runner) ownSignIn(steps workflow.Steps) workflow.Steps {
	for i := range steps {
		inner := steps[i : i+1]
		if callee := r.Callees[&steps[i]]; callee != nil {
			inner = callee.Steps
		}
		typesSecret := false
		for step := range inner.All() {
			if step.SignIn || step.HasEffect() || step.Tool == eachTool {
				return nil
			}
			typesSecret = typesSecret || step.Secrets() != nil
		}
		if typesSecret && steps[i].Tool != "" && steps[i].Args["submit"] != true && i+1 < len(steps) && !steps[i+1].HasEffect() {
			return steps[:i+2]
		}
		if typesSecret {
			return steps[:i+1]
		}
	}
	return nil
}
