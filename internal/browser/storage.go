package browser

import (
	"context"
	"encoding/json"
	"fmt"
	"os"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"errand/internal/cdp"
)

// StorageState is a context's logins, in the format of Playwright's storage state files.
type StorageState struct {
	Cookies []Cookie      `json:"cookies"`
	Origins []OriginState `json:"origins"`
}

// Cookie is one cookie. Expires is in seconds since 1970, and -1 for one that ends with the session.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	URL      string  `json:"url,omitempty"`
	Domain   string  `json:"domain,omitempty"`
	Path     string  `json:"path,omitempty"`
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite,omitempty"`
}

// OriginState is the local storage of one origin.
type OriginState struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
}

// Item is one entry of local or session storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// ReadStorageState reads a storage state file.
func ReadStorageState(path string) (*StorageState, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the storage state: %w", err)
	}
	var state StorageState
	if err := json.Unmarshal(data, &state); err != nil {
		return nil, fmt.Errorf(`%s is not a storage state, which is JSON with "cookies" and "origins": %w`, path, err)
	}
	if state.Cookies == nil && state.Origins == nil {
		return nil, fmt.Errorf(`%s is not a storage state: it has neither "cookies" nor "origins"`, path)
	}
	return &state, nil
}

// SetCookies adds or replaces cookies.
func (c *Context) SetCookies(ctx context.Context, cookies []Cookie) error {
	params := storage.SetCookiesParams{BrowserContextID: c.id, Cookies: []*network.CookieParam{}}
	for _, cookie := range cookies {
		params.Cookies = append(params.Cookies, &network.CookieParam{
			Name: cookie.Name, Value: cookie.Value, URL: cookie.URL, Domain: cookie.Domain, Path: cookie.Path, Secure: cookie.Secure,
			HTTPOnly: cookie.HTTPOnly, SameSite: network.CookieSameSite(cookie.SameSite), Expires: proto.TimeSinceEpoch(max(0, cookie.Expires)),
		})
	}
	if err := cdp.Do(ctx, c.browser.conn.Root(), storage.SetCookies, params); err != nil {
		return c.explain(fmt.Errorf("the browser refused a cookie: %w", err))
	}
	return nil
}

func (c *Context) load(ctx context.Context, state *StorageState) error {
	if err := c.SetCookies(ctx, state.Cookies); err != nil {
		return err
	}
	for _, origin := range state.Origins {
		err := c.visitOffline(ctx, origin.Origin, func(ctx context.Context, document handle) error {
			return document.call(ctx, formScript, "store", nil, origin.LocalStorage)
		})
		if err != nil {
			return fmt.Errorf("cannot restore the storage of %s: %w", origin.Origin, err)
		}
	}
	return nil
}

// visitOffline gives use an empty document of the origin, which is the only way to its
// storage. The site itself is not contacted.
func (c *Context) visitOffline(ctx context.Context, origin string, use func(context.Context, handle) error) error {
	_, current := c.Tabs()
	t, err := c.NewTab(ctx)
	if err != nil {
		return err
	}
	defer func() {
		c.update(func() { c.current = current })
		_ = c.CloseTab(ctx, t)
	}()
	cdp.On(t.top.session, fetch.RequestPaused, func(event *fetch.EventRequestPaused) {
		cdp.Send(t.top.session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: event.RequestID, ResponseCode: 200, ResponseHeaders: []*fetch.HeaderEntry{{Name: "Content-Type", Value: "text/html"}},
		})
	})
	cdp.Send(t.top.session, fetch.Enable, fetch.EnableParams{})
	if err := t.Navigate(ctx, origin); err != nil {
		return err
	}
	return t.do(ctx, t.patience(), func(ctx context.Context) error {
		document, err := t.document(ctx, t.top, t.mainFrame())
		if err != nil {
			return err
		}
		return use(ctx, document)
	})
}
