// Package signin signs in with stored secrets, also when a call runs into an expired session.
package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/act"
	"errand/internal/skills/ask"
	"errand/internal/skills/session"
	"errand/tool"
)

const (
	// Tool is the name of the tool that signs in.
	Tool = "browser_login"
	// maxLoginSteps bounds the pages of one signing in.
	maxLoginSteps = 8
)

// Skill signs in, and does so again when a session expires.
type Skill struct {
	*session.Session
	act *act.Skill
	ask *ask.Skill
	// accounts are by site.
	accounts map[string]*account
	// lastHadEffect is that of the call before.
	lastHadEffect bool
	// opened is the address that was opened to get to the current page, with its fragment. It is empty after a click.
	opened string
}

// New returns the skill for a session.
func New(s *session.Session, actor *act.Skill, asker *ask.Skill) *Skill {
	return &Skill{Session: s, act: actor, ask: asker, accounts: map[string]*account{}}
}

// Tools has browser_login.
func (s *Skill) Tools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: Tool, Family: "chores", Usable: func() bool { return s.Page() != nil && s.canSignIn(guard.FormOf(s.Page())) },
			Description: "Sign in with the stored secrets.\nAlso over two pages or with a one-time code, and again when the session expires. Without names it takes the site's own.",
		}, s.login),
	}
}

// credentials are texts to type, or the names of secrets.
type credentials struct {
	Username string `json:"username,omitempty" jsonschema:"Or a secret's name" tool:"advanced,alias=user|email"`
	Password string `json:"password,omitempty" jsonschema:"A secret's name" tool:"advanced"`
	TOTP     string `json:"totp,omitempty" jsonschema:"A secret's name" tool:"advanced"`
}

// account is how a site was signed in to.
type account struct {
	credentials
	// inside is true once that has worked. Until then it is not tried again, which could lock the account.
	inside bool
	// left is true once the caller has signed out on purpose.
	left bool
}

// stored is the name of the one secret of a kind for the current page, or empty. One that states its sites comes first.
func (s *Skill) stored(fits func(secret.Secret) bool, stated bool) string {
	return s.Secrets.Pick(fits, s.URL(), s.Home(), stated).Name
}

// complete fills in what was not given from the last sign-in to the site, and then from its secrets.
func (s *Skill) complete(c credentials) credentials {
	last := cmp.Or(s.accounts[site.Of(s.URL())], &account{})
	pick := func(given, earlier string, fits func(secret.Secret) bool) string {
		return cmp.Or(given, earlier, s.stored(fits, true), s.stored(fits, false))
	}
	return credentials{
		Username: pick(c.Username, last.Username, secret.Secret.IsUsername),
		Password: pick(c.Password, last.Password, secret.Secret.IsPassword),
		TOTP:     pick(c.TOTP, last.TOTP, secret.Secret.IsTOTP),
	}
}

// canSignIn is false for a form that takes a password in order to pay or to delete.
func (s *Skill) canSignIn(w guard.SignInForm) bool {
	field := cmp.Or(w.Password, w.Account)
	if field == nil {
		return false
	}
	c := s.complete(credentials{})
	effect, _ := guard.Key(guard.Chord{Key: "Enter"}, s.Page().SettingOf(field))
	return effect.Harmless() && c.Password != "" && (w.Account == nil || c.Username != "" || w.Account.Value() != "")
}

// hasExpired is true for a form that errand fills in unasked: the site was signed in to before, or has a password of its own in a task.
func (s *Skill) hasExpired(w guard.SignInForm) bool {
	if last := s.accounts[site.Of(s.URL())]; last != nil {
		return last.inside && !last.left && s.canSignIn(w)
	}
	return s.Scope.Bounded() && s.stored(secret.Secret.IsPassword, true) != "" && s.canSignIn(w)
}

func (s *Skill) login(ctx context.Context, args credentials) (session.Reply, error) {
	if _, err := s.Look(ctx); err != nil {
		return session.Reply{}, err
	}
	if !s.namesSecret(args.Password) {
		if err := s.NotePassword(ctx, guard.FormOf(s.Page()).Password, args.Password); err != nil {
			return session.Reply{}, err
		}
	}
	session.CallOf(ctx).HadEffect = s.lastHadEffect // the call that ran into this form was the one before
	return s.getPast(ctx, "", args)
}

// variableName is how secrets are usually named.
var variableName = regexp.MustCompile(`^[A-Z][A-Z\d]*(_[A-Z\d]+)+$|^PASSWORD$`)

// namesSecret is false for a password itself. A name that is misspelled must not be tried as one.
func (s *Skill) namesSecret(password string) bool {
	stored, _ := s.Secrets.Find(password)
	return stored.Name != "" || secret.References.MatchString(password) || variableName.MatchString(password)
}

// getPast signs in, and then goes on to the page that was wanted.
func (s *Skill) getPast(ctx context.Context, did string, given credentials) (session.Reply, error) {
	sought, again := s.sought(ctx), s.accounts[site.Of(s.URL())] != nil
	attempt := &signing{Skill: s, credentials: s.complete(given), site: site.Of(s.URL())}
	if err := attempt.run(session.WithSecrets(ctx)); err != nil {
		return session.Reply{}, fmt.Errorf("cannot sign in to %s: %w", attempt.site, err)
	}
	switch {
	case attempt.gavePassword && again:
		did += "The session had expired, and is signed in again."
	case attempt.gavePassword, attempt.gaveCode:
		did += "Signed in."
	default:
		did += "The person has done the CAPTCHA."
	}
	if attempt.gavePassword && session.CallOf(ctx).HadEffect {
		did += " See whether the last action took effect."
	} else if attempt.gavePassword && sought != "" && !attempt.followedLink && s.URL() != sought {
		if err := s.Tab().Navigate(ctx, sought); err != nil {
			return session.Reply{}, err
		}
	}
	s.LoseTrack()
	return s.ReportScreen(ctx, did)
}

// sought is the address to go on to after signing in, or is empty. An action with an effect is never repeated.
func (s *Skill) sought(ctx context.Context) string {
	address := cmp.Or(s.opened, s.Tab().RequestedURL())
	if strings.HasPrefix(s.URL(), address+"#") && s.opened == "" { // the page has chosen a route of its own since
		return ""
	}
	stays := session.CallOf(ctx).HadEffect || ctx.Value(stayKey{}) != nil
	if stays || guard.IsSignInAddress(address) || !guard.Request(http.MethodGet, address, "").Harmless() {
		return ""
	}
	return address
}

// signing is one try at signing in.
type signing struct {
	*Skill
	credentials
	site                                           string
	followedLink, gaveName, gavePassword, gaveCode bool
	handedOver                                     bool
}

func (g *signing) run(ctx context.Context) error {
	for range maxLoginSteps {
		page, err := g.Look(ctx)
		if err != nil {
			return err
		}
		w := guard.FormOf(page)
		if g.gavePassword {
			w = stillAsked(page)
		}
		switch link := guard.SignInLink(page); {
		case w.Password != nil && g.gavePassword, w.Password == nil && w.Account != nil && g.gaveName && !g.gavePassword:
			return g.rejection("the name or the password")
		case w.Password != nil, w.Account != nil && w.Code == nil && !g.gavePassword:
			err = g.fillIn(ctx, w)
		case w.Code != nil && g.gaveCode && g.TOTP != "":
			return g.rejection("the one-time code, for which this machine's clock must be right")
		case w.Code != nil:
			err = g.secondFactor(ctx, w)
		case w.Captcha != nil && !g.ask.HasPassed(page):
			g.handedOver, err = true, g.ask.AwaitCaptcha(ctx)
		case g.gavePassword && g.Refusal() != nil:
			return g.Refusal()
		case g.gavePassword:
			g.accounts[g.site].inside = true
			return nil
		case g.gaveCode, g.handedOver:
			return nil
		case link != nil && !g.followedLink && !g.gaveName:
			g.followedLink, err = true, g.act.Click(ctx, link)
		default:
			return ErrNoForm
		}
		if err != nil && !errors.Is(err, session.ErrHandedOver) {
			return err
		}
	}
	return session.NeedsPerson("it asks on and on")
}

func (g *signing) fillIn(ctx context.Context, w guard.SignInForm) error {
	if g.Password == "" {
		return errors.New("no one secret is its password: name it as password, or add one with `errand secret set PASSWORD --site SITE`")
	}
	if w.Account != nil && g.Username == "" && w.Account.Value() == "" {
		return errors.New("no one secret is its user name: give username")
	}
	if g.namesSecret(g.Password) && !secret.References.MatchString(g.Password) {
		g.Password = secret.Reference(g.Password)
	}
	if err := g.CheckPassword(ctx, cmp.Or(w.Password, w.Account), g.Password); err != nil {
		return err
	}
	if w.Account != nil && g.Username != "" {
		if err := g.act.Type(ctx, w.Account, g.Username, false); err != nil {
			return err
		}
	}
	if g.gaveName = true; w.Password != nil {
		if err := g.act.Type(ctx, w.Password, g.Password, false); err != nil {
			return err
		}
		g.gavePassword, g.accounts[g.site] = true, &account{credentials: g.credentials}
	}
	if w.Code != nil && g.TOTP != "" {
		return g.secondFactor(ctx, w)
	}
	return g.submit(ctx, cmp.Or(w.Password, w.Account))
}

// submit sends a field's form, unless the page has done that by itself.
func (g *signing) submit(ctx context.Context, field *view.Element) error {
	before := g.Page()
	page, err := g.Look(ctx)
	if err != nil || !page.SameDocument(before) {
		return err
	}
	field = page.At(field.Address())
	if field == nil || !field.IsShown() {
		return nil
	}
	if setting := page.SettingOf(field); setting.InForm && setting.Submit != nil && setting.Submit.IsShown() {
		return g.act.Click(ctx, setting.Submit)
	}
	if _, err = g.act.Press(ctx, "Enter"); err != nil {
		return err
	}
	if after, err := g.Look(ctx); err != nil || after.Differs(page) {
		return err
	}
	return g.pressOwnButton(ctx, field)
}

// pressOwnButton is for a page that has no form, and does not heed Enter.
func (g *signing) pressOwnButton(ctx context.Context, field *view.Element) error {
	controls := g.Page().Controls(true)
	after := controls[1+slices.IndexFunc(controls, func(e *view.Element) bool { return e.ID() == field.ID() }):]
	if i := slices.IndexFunc(after, guard.IsNextStep); i >= 0 {
		return g.act.Click(ctx, after[i])
	}
	return nil
}

func (g *signing) secondFactor(ctx context.Context, w guard.SignInForm) (err error) {
	var code string
	if g.gaveCode = true; g.TOTP != "" {
		code, err = g.Reveal(ctx, w.Code[0], g.TOTP)
	} else {
		need := g.site + " asks for a second factor: enter it in the browser, or give the code as your answer."
		code, err = g.ask.HandOver(ctx, guard.HandOver, need, func(page *view.Page) bool { return guard.SignInFormOf(page).Code == nil })
	}
	if err != nil || code == "" {
		return err
	}
	parts := []string{code}
	if len(w.Code) > 1 {
		parts = strings.Split(strings.ReplaceAll(code, " ", ""), "")
	}
	for i, part := range parts[:min(len(parts), len(w.Code))] {
		if err := g.Tab().Type(ctx, w.Code[i], part, browser.AtOnce); err != nil {
			return err
		}
	}
	return g.submit(ctx, w.Code[len(w.Code)-1])
}
