// Package ask hands a question, a CAPTCHA or the whole browser to the person, and waits for them.
package ask

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// watchPause parts two looks at a page that a person is working on.
const watchPause = 700 * time.Millisecond

// AskTool is the tool with which a model asks the person.
const AskTool = "ask_user"

// Skill leaves the browser, or a question, to the person.
type Skill struct {
	*session.Session
	// passed is the page whose CAPTCHA the person has done.
	passed *view.Page
}

// Tools has AskTool.
func (s *Skill) Tools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: AskTool, Family: "chores", Usable: func() bool { return s.Host.Attended() },
			Description: "Ask the person for what only they know.\nOr to do something in the browser. It waits for their answer.",
		}, s.askUser),
	}
}

type askArgs struct {
	Question string `json:"question" tool:"alias=text|message|prompt"`
}

func (s *Skill) askUser(ctx context.Context, args askArgs) (session.Reply, error) {
	answer, err := s.HandOver(ctx, guard.Query, "The model asks: "+view.Inline(args.Question, 500), nil)
	if err != nil {
		return session.Reply{}, err
	}
	s.Scope.Hear(answer)
	s.Scope.Name(site.Named(answer)...)
	did := "The person says: " + answer
	if answer == "" {
		did = "The person says to go on."
	}
	if s.Tab() == nil {
		return session.Reply{Text: did}, nil
	}
	result, err := s.Report(ctx, did)
	result.Unchanged = false
	return result, err
}

// Yield leaves the browser to the person until they say to go on.
func (s *Skill) Yield(ctx context.Context, why string) error {
	_, err := s.HandOver(ctx, guard.HandOver, why, nil)
	s.LoseTrack()
	return err
}

// HandOver leaves the browser to the person until they answer, or until done, if not nil, holds for the page.
func (s *Skill) HandOver(ctx context.Context, kind guard.Kind, need string, done func(*view.Page) bool) (answer string, err error) {
	question := guard.Question{Kind: kind, Intent: tool.Intent{Summary: need, URL: s.URL()}, Choices: []guard.Answer{guard.Once, guard.No}}
	if s.Tab() != nil {
		defer s.Release()()
	}
	asking, withdraw := context.WithCancel(ctx)
	defer withdraw()
	var reply guard.Reply
	answered := make(chan struct{})
	go func() {
		defer close(answered)
		reply, err = s.Host.Ask(asking, question)
	}()
	for over := false; !over; {
		select {
		case <-answered:
			over = true
		case <-time.After(watchPause):
			if done == nil {
				continue
			}
			if page, unseen := s.Tab().Look(ctx, s.Mask()); unseen == nil && done(page) || errors.Is(unseen, browser.ErrGone) || errors.Is(unseen, browser.ErrTabClosed) {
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
		return "", session.NeedsPerson(fmt.Sprintf("%s It needs a person, and %s: run it in a terminal, or give --wait and answer with `errand approvals`", need, reply.Absence()))
	case reply.Answer == guard.No:
		return "", session.NeedsPerson(need + " The person has declined")
	}
	return strings.TrimSpace(reply.Text), nil
}
