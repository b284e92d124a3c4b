package jobs

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"syscall"
	"time"

	"github.com/riverqueue/river"

	"errand/agent"
	"errand/internal/engine/watch"
	"errand/internal/guard"
	"errand/internal/guard/site"
	"errand/internal/page/view"
	"errand/internal/run/sheet"
	"errand/internal/store"
	"errand/internal/workflow"
)

const (
	webhookTimeout = 15 * time.Second
	// A notice is tried so many times, with pauses that double from a second to an hour: for about a day.
	noticeTries    = 36
	maxNoticePause = time.Hour
)

// Notify says where a schedule sends notices, and when. Its JSON is a stored format.
type Notify struct {
	On        string   `json:"on,omitempty" jsonschema:"changes (the default: another answer than last time, and failures), failures, always or never"`
	Webhooks  []string `json:"webhooks,omitempty" jsonschema:"Addresses that are sent each notice as JSON"`
	NoDesktop bool     `json:"no_desktop,omitempty"`
}

func (n Notify) check() error {
	if !slices.Contains([]string{"", "changes", "failures", "always", "never"}, n.On) {
		return fmt.Errorf("a schedule notifies on changes, failures, always or never, not %q", n.On)
	}
	for _, hook := range n.Webhooks {
		if address, err := url.Parse(hook); err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
			return fmt.Errorf("a webhook is an address that begins with https:// or http://, not %q", hook)
		}
		if err := site.Refusal(hook); err != nil {
			return err
		}
	}
	return nil
}

// Notice is what a webhook is sent. Its JSON is a stored format.
type Notice struct {
	// ID is the same in each try at delivering it.
	ID string `json:"id"`
	// Event is changed, done, failed, needs_human or question.
	Event    string    `json:"event"`
	Schedule string    `json:"schedule,omitempty"`
	Run      int64     `json:"run"`
	Title    string    `json:"title"`
	URL      string    `json:"url,omitempty"`
	Text     string    `json:"text"`
	Time     time.Time `json:"time"`
}

type noticeArgs struct {
	Notice int64 `json:"notice"`
}

func (noticeArgs) Kind() string { return "notice" }

func (q *Queue) queueNotice(ctx context.Context, tx *store.Store, to Notify, job store.Job, n Notice) error {
	n.ID, n.Schedule, n.Title, n.URL, n.Time = rand.Text(), job.Schedule, job.Task, job.URL, time.Now()
	targets := slices.Clone(to.Webhooks)
	if !to.NoDesktop {
		targets = append(targets, "")
	}
	for _, target := range targets {
		id, err := tx.AddNotice(ctx, target, workflow.Inline(n))
		if err == nil {
			_, err = q.river.InsertTx(ctx, tx.Tx(), noticeArgs{id}, &river.InsertOpts{Queue: noticesQueue})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// finishScheduled keeps what the run has seen, and sends a notice if that has changed.
func (q *Queue) finishScheduled(ctx context.Context, tx *store.Store, job store.Job, o storedJob, result outcome, news news) error {
	to := *o.Notify
	n := Notice{Event: string(result.Status), Run: result.Run, Text: cmp.Or(news.differences, result.Error, result.Answer, "Done.")}
	if news.changed || news.first {
		n.Event = "changed"
	}
	switch {
	case to.On == "never", result.Status == agent.Cancelled:
		return nil
	case result.Status == agent.Done && (to.On == "failures" || n.Event != "changed" && to.On != "always"):
		return nil
	}
	return q.queueNotice(ctx, tx, to, job, n)
}

// news is how a run's result differs from that of its schedule's last run.
type news struct {
	changed bool
	// first is true for the first answer, which is told as a change is.
	first bool
	// differences are those of a table.
	differences string
}

// storeSeen stores what a run has seen.
func storeSeen(ctx context.Context, tx *store.Store, schedule string, result outcome) (news, error) {
	if f := result.finding; f != nil {
		return news{changed: f.News}, tx.SetSeen(ctx, schedule, f.Seen)
	}
	if result.Rows != nil {
		return news{changed: result.Rows[sheet.Done] > 0}, nil
	}
	seen, err := tx.Seen(ctx, schedule)
	if err != nil {
		return news{}, err
	}
	f, err := watch.CheckResult(seen, result.Answer, result.rows)
	if err != nil {
		return news{}, err
	}
	found := news{changed: f.News, first: seen == "" && result.Answer != ""}
	if f.News && result.rows != nil {
		found.differences = f.Text
	}
	return found, tx.SetSeen(ctx, schedule, f.Seen)
}

func (w *Worker) notifyOfQuestion(ctx context.Context, run int64, job store.Job, o storedJob, q guard.Question) error {
	if o.Notify == nil || o.Notify.On == "never" {
		return nil
	}
	to := Notify{Webhooks: o.Notify.Webhooks, NoDesktop: true} // the engine tells the desktop of every question
	q.Picture = ""
	text := fmt.Sprintf("%s\nAnswer in the console, or with `errand approvals allow %d`.", q, q.ID)
	return w.Store.Atomically(ctx, func(tx *store.Store) error {
		return w.queueNotice(context.WithoutCancel(ctx), tx, to, job, Notice{Event: "question", Run: run, Text: text})
	})
}

// send makes one try at delivering a notice.
func (w *Worker) send(ctx context.Context, id int64) error {
	kept, err := w.Store.Notice(ctx, id)
	if err != nil || kept.ID == 0 {
		return err
	}
	var n Notice
	failure := json.Unmarshal([]byte(kept.Content), &n)
	if failure == nil && kept.Webhook != "" {
		failure = post(ctx, kept.Webhook, n.ID, kept.Content)
	} else if failure == nil && w.Desktop != nil {
		failure = w.Desktop(view.Inline(cmp.Or(n.Schedule, n.Title), 60)+": "+n.Event, view.Inline(n.Text, 240))
	}
	if err := cmp.Or(ctx.Err(), w.Store.Tried(ctx, id, failure)); err != nil || failure == nil {
		return err
	}
	w.logError(fmt.Errorf("the notice of run %d is not delivered: %w", n.Run, failure))
	if kept.Tries+1 >= noticeTries {
		return nil
	}
	return river.JobSnooze(min(time.Second<<min(kept.Tries, 12), maxNoticePause))
}

// webhooks follows no redirect, and applies the ban on metadata addresses after resolving the name too.
var webhooks = &http.Client{
	Timeout:       webhookTimeout,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true, DialContext: (&net.Dialer{
		Control: func(_, address string, _ syscall.RawConn) error { return site.Refusal("http://" + address) },
	}).DialContext},
}

func post(ctx context.Context, address, id, content string) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, bytes.NewBufferString(content))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Idempotency-Key", id)
	response, err := webhooks.Do(request)
	if err != nil { // its own message has the whole address, whose path is often a secret
		return fmt.Errorf("the webhook at %s: %w", request.URL.Host, cmp.Or(errors.Unwrap(err), err))
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the webhook at %s answered %s", request.URL.Host, response.Status)
	}
	return nil
}

// Undelivered is a notice whose delivery has failed.
type Undelivered struct {
	Notice
	Tries int    `json:"tries"`
	Error string `json:"error"`
	// GivenUp is true once it is no longer tried.
	GivenUp bool `json:"given_up"`
}

// Undelivered lists the latest.
func (q *Queue) Undelivered(ctx context.Context) ([]Undelivered, error) {
	kept, err := q.Store.Undelivered(ctx, outcomesShown)
	all := make([]Undelivered, len(kept))
	for i, n := range kept {
		all[i] = Undelivered{Tries: n.Tries, Error: n.Error, GivenUp: n.Tries >= noticeTries}
		err = errors.Join(err, json.Unmarshal([]byte(n.Content), &all[i].Notice))
	}
	return all, err
}
