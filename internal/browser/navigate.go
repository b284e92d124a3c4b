package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"errand/internal/browser/cdp"
	"errand/internal/guard/site"
	"errand/internal/page/view"
)

// networkHints says what to do about Chromium's commonest network errors, by a part of their name.
var networkHints = []struct{ code, hint string }{
	{"NAME_NOT_RESOLVED", "no such site was found: check the address and the network"},
	{"CONNECTION_REFUSED", "nothing is listening there: check the address, and that the server is running"},
	{"BLOCKED_BY_CLIENT", "it is blocked by a route"},
	{"PROXY", "the proxy failed: check --proxy-server"},
	{"CERT", "the site's certificate cannot be trusted"},
	{"SSL", "the secure connection failed: the site may only speak http://"},
	{"UNSAFE_PORT", "the browser does not use that port"},
	{"FILE_NOT_FOUND", "there is no such file"},
	{"TOO_MANY_REDIRECTS", "the site redirects without end: sign in afresh, or delete its cookies"},
	{"INVALID_AUTH_CREDENTIALS", "the site wants HTTP authentication: store its user name and its password, with " +
		"`errand secret set NAME_USER --site SITE` and `errand secret set NAME_PASSWORD --site SITE`"},
	{"ERR_ABORTED", "the site sent no page, or the loading was stopped: the tab is where it was"},
}

// Navigate loads a page and waits for it.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	url, err := t.context.takeCredentials(ctx, url)
	if err != nil {
		return err
	}
	if site.Of(url) != "" {
		if err := t.options().Origins.Check(url); err != nil {
			return fmt.Errorf("cannot open %s: %w", view.Inline(url, 200), err)
		}
	}
	t.revive()
	_ = t.takeRefusedLogin() // it is of an earlier page
	var call *cdp.Pending
	return t.act(ctx, action{extra: t.options().NavigationTimeout, resumes: true, run: func(ctx context.Context) error {
		limited, cancel := context.WithTimeout(ctx, t.options().NavigationTimeout)
		defer cancel()
		if call == nil {
			call = cdp.Send(t.top.session, page.Navigate, page.NavigateParams{URL: url})
		}
		var result page.NavigateResult
		err := call.Await(limited, &result)
		switch {
		case errors.Is(err, context.DeadlineExceeded) && ctx.Err() == nil:
			err = t.abandonNavigation()
		case isRefusal(err):
			err = errors.New("it is not a valid address")
		case err != nil:
			return err
		case result.IsDownload:
			return nil
		case result.ErrorText != "" && !strings.Contains(result.ErrorText, "RESPONSE_CODE"):
			t.context.update(func() { err = cmp.Or(t.refusal, networkError(result.ErrorText)) })
		}
		if err = cmp.Or(t.takeRefusedLogin(), err); err != nil {
			return fmt.Errorf("cannot open %s: %w", view.Inline(url, 200), err)
		}
		return nil
	}})
}

// revive lets a crashed tab take the navigation that gives it a new process.
func (t *Tab) revive() { t.context.update(func() { t.top.crashed = false }) }

func networkError(text string) error {
	for _, known := range networkHints {
		if strings.Contains(text, known.code) {
			return fmt.Errorf("%s (%s)", known.hint, text)
		}
	}
	return fmt.Errorf("check the address and the network (%s)", text)
}

// GoInHistory goes back (-1) or forward (1) in the tab's history, or reloads (0).
func (t *Tab) GoInHistory(ctx context.Context, steps int) error {
	if steps == 0 {
		t.revive()
	}
	return t.act(ctx, action{afterFrame: true, extra: t.options().NavigationTimeout, run: func(ctx context.Context) error {
		if steps == 0 {
			t.context.update(func() { t.activity.expectDocument(t.mainFrame()) })
			return cdp.Do(ctx, t.top.session, page.Reload, page.ReloadParams{})
		}
		entry, err := t.historyEntry(ctx, steps)
		if err != nil {
			return err
		}
		t.context.update(func() { t.activity.expectDocument(t.mainFrame()) })
		return cdp.Do(ctx, t.top.session, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: entry})
	}})
}

// historyEntry is the one that lies so many steps from the present page.
func (t *Tab) historyEntry(ctx context.Context, steps int) (int64, error) {
	history, err := cdp.Call(ctx, t.top.session, page.GetNavigationHistory, proto.Empty{})
	if err != nil {
		return 0, err
	}
	at := int(history.CurrentIndex) + steps
	if at < 0 || at >= len(history.Entries) || at == 0 && history.Entries[0].URL == "about:blank" {
		return 0, errors.New("this tab's history has no page in that direction")
	}
	return history.Entries[at].ID, nil
}
