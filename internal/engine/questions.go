package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/store"
	"errand/tool"
)

const (
	// DefaultWait is how long a question waits where someone can be asked.
	DefaultWait = 10 * time.Minute
	// lateAnswer is how much longer one for consent can be answered, for the next try at the same action.
	lateAnswer = time.Hour
	// answerPoll parts two looks for an answer from another process.
	answerPoll = 200 * time.Millisecond
	// noticeDelay is how long a question is open before the desktop tells of it.
	noticeDelay = 3 * time.Second

	byApprovals = "the person, with errand approvals"
)

func (s *Session) attended() bool {
	return s.options.Ask != nil && (s.options.Attended == nil || s.options.Attended())
}

// ask puts a question at the session's door and to `errand approvals` alike. The first answer counts.
func (s *Session) ask(ctx context.Context, q guard.Question) (reply guard.Reply, err error) {
	if s.run == nil {
		return s.options.Ask.Put(ctx, q)
	}
	if q.Kind == guard.HandOver || q.Kind == guard.Query {
		defer s.audience.HandOver()()
	}
	if q.Picture = cmp.Or(q.Picture, s.picture); q.Kind == guard.HandOver && s.options.Run == nil && s.engine.options.Browser.Headless && !s.engine.options.Browser.Attaches() {
		q.Details = append(q.Details, tool.Detail{Label: "Note", Text: "The browser has no window. To act in it, run without --headless, or sign in first with `errand login`."})
	}
	journal, wait, attended := s.engine.store, cmp.Or(s.engine.options.Wait, s.options.Wait), s.attended()
	if wait == 0 && attended {
		wait = DefaultWait
	}
	posted := store.Question{
		Kind: string(q.Kind), Effect: string(q.Effect), Site: site.Of(q.URL), Subject: subjectOf(q), Text: q.Wording(), Picture: q.Picture,
		Options: q.Options, Waiting: wait > 0, Expires: time.Now().Add(wait + lateAnswer),
	}
	for _, choice := range q.Choices {
		posted.Choices = append(posted.Choices, string(choice))
	}
	earlier, err := journal.Redeem(ctx, posted.Subject)
	if err != nil || earlier.Choice != "" && q.Kind == guard.Consent {
		return s.keepAlways(ctx, q, replyOf(q, earlier), err)
	}
	// The queue's run is the one that is watched and has the live picture, even while a workflow runs within it.
	if q.ID, err = cmp.Or(s.options.Run, s.run).Post(ctx, posted); err != nil {
		return guard.Reply{}, tool.Fatal(err)
	}
	if wait > 0 {
		reply, err = s.awaitAnswer(ctx, q, wait, attended)
	}
	if err == nil && reply.Answer == guard.Nobody && q.Kind == guard.Consent {
		reply.ID = q.ID
		return reply, journal.Abandon(ctx, q.ID)
	}
	late, unwritten := journal.Withdraw(ctx, q.ID)
	if guard.Answer(late.Choice) == guard.No { // both answered at once
		reply = replyOf(q, late)
	}
	return s.keepAlways(ctx, q, reply, cmp.Or(err, unwritten))
}

func replyOf(q guard.Question, answer store.Answer) guard.Reply {
	reply := guard.Reply{Answer: guard.Answer(answer.Choice), Text: answer.Text, By: byApprovals}
	if reply.Answer == guard.Once {
		reply.Option = guard.ReplyByNumber(q.Options, answer.Text).Option
	}
	return reply
}

// keepAlways keeps an answer that is for always.
func (s *Session) keepAlways(ctx context.Context, q guard.Question, reply guard.Reply, err error) (guard.Reply, error) {
	if err == nil && slices.Contains(q.Choices, reply.Answer) {
		err = Grants{s.engine.store}.keep(ctx, reply.Answer, guard.Grant{Effect: q.Effect, Site: site.Of(q.URL), Request: q.Request})
	}
	return reply, err
}

func (s *Session) awaitAnswer(parent context.Context, q guard.Question, wait time.Duration, attended bool) (guard.Reply, error) {
	ctx, cancel := context.WithTimeout(parent, wait)
	defer cancel()
	if notify := s.engine.options.Notify; notify != nil {
		defer time.AfterFunc(noticeDelay, func() { notify(fmt.Sprintf("Question %d: %s", q.ID, view.Inline(q.String(), 160))) }).Stop()
	}
	found := make(chan guard.Reply, 1)
	go func() {
		defer close(found)
		for browser.Pause(ctx, answerPoll) == nil {
			if answer, _ := s.engine.store.Take(ctx, q.ID); answer.Choice != "" { // a database that is busy is tried again
				found <- replyOf(q, answer)
				cancel()
				return
			}
		}
	}()
	var reply guard.Reply
	var err error
	if attended {
		reply, err = s.options.Ask(ctx, q)
	}
	if unheard := reply.Answer == guard.Nobody && err == nil; unheard && ctx.Err() == nil && s.engine.options.Wait > 0 {
		s.note("%s\nWaiting %s for `errand approvals allow %d`, or deny.", q, wait, q.ID)
		<-ctx.Done()
	}
	expired := ctx.Err() != nil
	cancel()
	switch other := <-found; {
	case parent.Err() != nil:
		return guard.Reply{}, context.Cause(parent)
	case other.Answer != guard.Nobody && (reply.Answer != guard.No || err != nil):
		return other, nil
	case expired && (err != nil || reply.Answer == guard.Nobody):
		return guard.Reply{Waited: wait}, nil
	}
	return reply, err
}

var (
	refMark = regexp.MustCompile(` \[e\d+\]`)
	// formQuery is the end of a heading, where pages with a form keep a number that changes at each visit.
	formQuery = regexp.MustCompile(`( · https?://[^?\s"]*)\?[^\s"]*$`)
)

// subjectOf is the same when a later run asks about the same action. It ends in the kind of its request, if it has one.
func subjectOf(q guard.Question) string {
	summary := refMark.ReplaceAllString(q.Summary, "")
	if q.Effect == tool.Send && q.Details != nil {
		summary = formQuery.ReplaceAllString(summary, "$1")
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", []any{q.Kind, q.Effect, site.Of(q.URL), summary, q.Details}))
	return strings.TrimSpace(fmt.Sprintf("%x %s", digest, q.Request))
}

// ErrNoText means that a text was given where only a choice counts.
var ErrNoText = errors.New("takes no text")

// Answer gives the person's answer to an open question, from any process, and returns the question.
func Answer(ctx context.Context, journal *store.Store, id int64, answer store.Answer) (q store.Question, err error) {
	questions, err := journal.Questions(ctx)
	i := slices.IndexFunc(questions, func(q store.Question) bool { return q.ID == id })
	switch {
	case err != nil:
		return q, err
	case i < 0:
		return q, fmt.Errorf("question %d is not open: see `errand approvals list`", id)
	case !slices.Contains(questions[i].Choices, answer.Choice):
		return q, fmt.Errorf("question %d takes only: %s", id, strings.Join(questions[i].Choices, ", "))
	case answer.Text != "" && questions[i].Kind == string(guard.Consent):
		return q, fmt.Errorf("question %d %w", id, ErrNoText)
	case questions[i].Kind == string(guard.Pick) && answer.Choice == string(guard.Once):
		if options := questions[i].Options; guard.ReplyByNumber(options, answer.Text).Option == 0 {
			return q, fmt.Errorf("question %d takes the number of an option, from 1 to %d", id, len(options))
		}
	}
	q = questions[i]
	if err = journal.Reply(ctx, id, answer); err == nil {
		_, request, _ := strings.Cut(q.Subject, " ")
		err = Grants{journal}.keep(ctx, guard.Answer(answer.Choice), guard.Grant{Effect: tool.Effect(q.Effect), Site: q.Site, Request: request})
	}
	return q, err
}
