package skills

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/tool"
)

// watchPause parts two looks at a page that a person is working on.
const watchPause = 700 * time.Millisecond

// AskTool is the tool with which a model asks the person.
const AskTool = "ask_user"

func (s *Session) handOverTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s, tool.Spec{
			Name: AskTool, Family: "chores", Usable: s.options.Attended,
			Description: "Ask the person for what only they know.\nOr to do something in the browser. It waits for their answer.",
		}, s.askUser),
		declare(s, tool.Spec{
			Name: loginTool, Family: "chores", Usable: func() bool { return s.page != nil && s.canSignIn(guard.FormOf(s.page)) },
			Description: "Sign in with the stored secrets.\nAlso over two pages or with a one-time code, and again when the session expires. Without names it takes the site's own.",
		}, s.login),
	}
}

type askArgs struct {
	Question string `json:"question" tool:"alias=text|message|prompt"`
}

func (s *Session) askUser(ctx context.Context, args askArgs) (Reply, error) {
	answer, err := s.handOver(ctx, guard.Query, "The model asks: "+view.Inline(args.Question, 500), nil)
	if err != nil {
		return Reply{}, err
	}
	s.options.Scope.Hear(answer)
	s.options.Scope.Name(site.Named(answer)...)
	did := "The person says: " + answer
	if answer == "" {
		did = "The person says to go on."
	}
	if s.tab == nil {
		return Reply{Text: did}, nil
	}
	result, err := s.report(ctx, did)
	result.Unchanged = false
	return result, err
}

// Yield leaves the browser to the person until they say to go on.
func (s *Session) Yield(ctx context.Context, why string) error {
	_, err := s.handOver(ctx, guard.HandOver, why, nil)
	s.page = nil
	s.loseTrack()
	return err
}

// handOver leaves the browser to the person until they answer, or until done, if not nil, holds for the page.
func (s *Session) handOver(ctx context.Context, kind guard.Kind, need string, done func(*view.Page) bool) (answer string, err error) {
	question := guard.Question{Kind: kind, Intent: tool.Intent{Summary: need, URL: s.URL()}, Choices: []guard.Answer{guard.Once, guard.No}, Picture: s.options.KeepPicture(ctx)}
	if s.tab != nil {
		s.context.Select(s.tab)
		s.context.SetFence(nil) // where the person goes is their affair
		defer s.context.SetFence(fence{s})
	}
	asking, withdraw := context.WithCancel(ctx)
	defer withdraw()
	var reply guard.Reply
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		reply, err = s.options.Ask.Put(asking, question)
	}()
	for over := false; !over; {
		select {
		case <-answered:
			over = true
		case <-time.After(watchPause):
			if done == nil {
				continue
			}
			if page, unseen := s.tab.Look(ctx, s.mask()); unseen == nil && done(page) || errors.Is(unseen, browser.ErrGone) || errors.Is(unseen, browser.ErrTabClosed) {
				withdraw()
				<-answered
				return "", unseen
			}
		}
	}
	switch {
	case err != nil:
		return "", err
	case reply.Answer == guard.Nobody:
		return "", needsPerson{fmt.Sprintf("%s It needs a person, and %s: run it in a terminal, or give --wait and answer with `errand approvals`", need, reply.Absence())}
	case reply.Answer == guard.No:
		return "", needsPerson{need + " The person has declined"}
	}
	return strings.TrimSpace(reply.Text), nil
}

// AwaitSignIn has the person sign in, if a task has been sent from its address to a form that neither it nor
// a secret can fill. A model would make up what to type there. The advice names any other ways.
func (s *Session) AwaitSignIn(ctx context.Context, address, request, advice string) error {
	if !s.SentToSignIn(address) || !guard.OnlySignsIn(s.page) || guard.SpeaksOfSigningIn(request) || s.complete(credentials{}).Password != "" {
		return nil
	}
	need := fmt.Sprintf("%s asks to sign in: do it in the browser%s.", site.Of(s.URL()), advice)
	_, err := s.handOver(ctx, guard.HandOver, need, func(page *view.Page) bool {
		w := guard.WallOf(page)
		return w.Password == nil && w.Account == nil && w.Code == nil && w.Captcha == nil
	})
	if err == nil {
		_, err = s.look(ctx)
	}
	return err
}

type needsPerson struct{ text string }

func (n needsPerson) Error() string { return n.text }
func (n needsPerson) Unwrap() error { return tool.ErrNeedsHuman }

// errHandedOver ends a call whose work the person has done. It is no failure.
var errHandedOver = errors.New("the person has done the CAPTCHA")

func (s *Session) awaitCaptcha(ctx context.Context) error {
	need := fmt.Sprintf("%s shows a CAPTCHA, which errand does not solve: do it in the browser.", site.Of(s.URL()))
	_, err := s.handOver(ctx, guard.HandOver, need, func(page *view.Page) bool { return guard.Captcha(page) == nil })
	if err == nil {
		s.passed = s.page
		_, err = s.look(ctx)
	}
	return err
}

// yieldToCaptcha leaves to the person an element that is part of a CAPTCHA, and waits for one that stands before a form is sent.
func (s *Session) yieldToCaptcha(ctx context.Context, e *view.Element, commits bool) (*view.Element, error) {
	own := guard.IsCaptcha(e)
	if !own && (!commits && !s.page.SettingOf(e).Submits || s.page.SameDocument(s.passed)) {
		return e, nil
	}
	captcha := guard.Captcha(s.page)
	if own && captcha == nil {
		return nil, errHandedOver
	}
	if !own && (captcha == nil || e.FormAction() == "" || captcha.FormAction() != e.FormAction()) {
		return e, nil
	}
	s.page.Name(e)
	if err := s.awaitCaptcha(ctx); err != nil {
		return nil, err
	}
	if e, err := s.page.Resolve(e.Ref()); err == nil && !own {
		return e, nil
	}
	return nil, errHandedOver
}

// Driver is who makes a context's calls.
type Driver int

// The drivers. A client, the zero value, is told of a wall. For the agent errand gets past it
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

var mentionsCode = regexp.MustCompile(`(?i)\b(code|otp)\b|验证码`)

// isBlocked is true for a wall that only a stored secret or a person gets past.
func (s *Session) isBlocked(w guard.Wall) bool {
	if w.Account != nil || w.Password != nil {
		return false
	}
	return w.Captcha != nil && !s.page.SameDocument(s.passed) || w.Code != nil
}

// Remedy names the tool that would get past the page as last seen, or is empty.
func (s *Session) Remedy() string {
	if s.page != nil {
		if w := guard.WallOf(s.page); s.isBlocked(w) || s.hasExpired(w) {
			return loginTool
		}
	}
	return ""
}

// attend follows an action, and deals with a wall that it has run into.
func (s *Session) attend(ctx context.Context, result Reply) (Reply, error) {
	if s.page == nil || s.page != s.told {
		return result, nil
	}
	w, driver := guard.WallOf(s.page), ctx.Value(driverKey{})
	if account := s.accounts[site.Of(s.URL())]; account != nil && w.Password == nil && w.Account == nil && w.Code == nil {
		account.inside = true
	}
	switch blocked := s.isBlocked(w); {
	case driver == Workflow, !blocked && !s.hasExpired(w), blocked && w.Code != nil && driver == Agent && mentionsCode.MatchString(s.options.Scope.Words()):
		return result, nil
	case blocked && driver != Agent:
		result.Details = append(result.Details, "This takes the person, or a stored TOTP key: "+loginTool+" sees to it.")
		return result, nil
	}
	did := result.Text
	if did != "" {
		did += " "
	}
	passed, err := s.getPast(ctx, did, credentials{})
	passed.Files = append(result.Files, passed.Files...)
	if err != nil && !isRefusal(err) && ctx.Err() == nil { // the action itself has been done
		return s.report(ctx, did+"Then "+err.Error()+".")
	}
	return passed, err
}
