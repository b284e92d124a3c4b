package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"errand/internal/browser/cdp"
	"errand/internal/data/textfile"
	"errand/internal/page/view"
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
	// Partition is the top site under which alone a partitioned cookie is sent. Embedded is false
	// if no frame of another site lies between, and nil means true.
	Partition string `json:"partitionKey,omitempty"`
	Embedded  *bool  `json:"_crHasCrossSiteAncestor,omitempty"`
}

func (c Cookie) param() *network.CookieParam {
	param := &network.CookieParam{
		Name: c.Name, Value: c.Value, URL: c.URL, Domain: c.Domain, Path: c.Path, Secure: c.Secure,
		HTTPOnly: c.HTTPOnly, SameSite: network.CookieSameSite(c.SameSite), Expires: proto.TimeSinceEpoch(max(0, c.Expires)),
	}
	if c.Partition != "" {
		param.PartitionKey = &network.CookiePartitionKey{TopLevelSite: c.Partition, HasCrossSiteAncestor: c.Embedded == nil || *c.Embedded}
	}
	return param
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
	data, err := textfile.Read(path)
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
		params.Cookies = append(params.Cookies, cookie.param())
	}
	err := cdp.Do(ctx, c.browser.conn.Root(), storage.SetCookies, params)
	refusal, refused := errors.AsType[*cdp.Error](err)
	if !refused || len(cookies) == 0 {
		return c.explain(err)
	}
	if len(cookies) == 1 {
		return fmt.Errorf("the browser refused the cookie %q (%s): it needs a domain or a url, and at most 4096 bytes with no semicolon",
			view.Inline(cookies[0].Name, 80), refusal.Message)
	}
	for one := range slices.Chunk(cookies, 1) { // the browser does not say which it was
		if err := c.SetCookies(ctx, one); err != nil {
			return err
		}
	}
	return nil
}

// Cookies lists the context's cookies.
func (c *Context) Cookies(ctx context.Context) ([]Cookie, error) {
	cookies, err := c.browser.cookies(ctx, c.id)
	return slices.DeleteFunc(cookies, func(cookie Cookie) bool {
		return c.browser.options.Origins.Never.Has("https://" + strings.TrimPrefix(cookie.Domain, "."))
	}), err
}

// ProfileState is the logins of the browser's profile, for a new context to start with. It
// has the cookies alone: the browser cannot list the origins that have storage.
func (b *Browser) ProfileState(ctx context.Context) (*StorageState, error) {
	cookies, err := b.cookies(ctx, "")
	return &StorageState{Cookies: cookies}, err
}

func (b *Browser) cookies(ctx context.Context, id proto.BrowserContextID) ([]Cookie, error) {
	result, err := cdp.Call(ctx, b.conn.Root(), storage.GetCookies, storage.GetCookiesParams{BrowserContextID: id})
	cookies := []Cookie{}
	for _, c := range result.Cookies {
		cookie := Cookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires, HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: string(c.SameSite)}
		if key := c.PartitionKey; key != nil {
			cookie.Partition, cookie.Embedded = key.TopLevelSite, &key.HasCrossSiteAncestor
		}
		if !c.PartitionKeyOpaque { // such a cookie belongs to one document, and cannot be set again
			cookies = append(cookies, cookie)
		}
	}
	return cookies, err
}

// DeleteCookies removes cookies, by letting them expire.
func (c *Context) DeleteCookies(ctx context.Context, cookies []Cookie) error {
	expired := slices.Clone(cookies)
	for i := range expired {
		expired[i].Expires = 1
	}
	return c.SetCookies(ctx, expired)
}

// StorageChange is a change to a frame's local or session storage.
type StorageChange struct {
	Session bool     `json:"session"`
	Clear   bool     `json:"clear"`
	Remove  []string `json:"remove,omitempty"`
	Set     []Item   `json:"set,omitempty"`
}

// Storage makes a change to the storage of the element's frame, or of the top one if e is
// nil, and returns that frame's origin and what the storage then holds.
func (t *Tab) Storage(ctx context.Context, e *view.Element, change StorageChange) (state OriginState, err error) {
	err = t.inspect(ctx, e, "storage", &state, change)
	return state, err
}

// Logins is what another context needs to be signed in as this one is: its cookies, and the local storage of some origins.
func (c *Context) Logins(ctx context.Context, origins []string) (*StorageState, error) {
	cookies, err := c.Cookies(ctx)
	if err != nil {
		return nil, c.explain(err)
	}
	if _, current := c.Tabs(); current == nil && !c.guest { // a profile drops its session cookies when its last tab closes
		if _, err := c.NewTab(ctx); err != nil {
			return nil, err
		}
	}
	state := &StorageState{Cookies: cookies}
	for _, origin := range origins {
		held, err := c.storageOf(ctx, origin, StorageChange{})
		if err != nil {
			return nil, fmt.Errorf("cannot read the storage of %s: %w", origin, err)
		}
		if len(held.LocalStorage) > 0 {
			state.Origins = append(state.Origins, held)
		}
	}
	return state, nil
}

func (c *Context) load(ctx context.Context, state *StorageState) error {
	if err := c.SetCookies(ctx, state.Cookies); err != nil {
		return err
	}
	for _, origin := range state.Origins {
		if _, err := c.storageOf(ctx, origin.Origin, StorageChange{Set: origin.LocalStorage}); err != nil {
			return fmt.Errorf("cannot restore the storage of %s: %w", origin.Origin, err)
		}
	}
	return nil
}

// storageOf makes a change to an origin's local storage, and returns what that then holds. Unless a tab shows the
// origin, it opens an empty document there, which is the only way to its storage. The site itself is not contacted.
func (c *Context) storageOf(ctx context.Context, origin string, change StorageChange) (state OriginState, err error) {
	origin = strings.TrimSuffix(origin, "/")
	call := func(t *Tab) error {
		return t.do(ctx, t.callTimeout(), func(ctx context.Context) error {
			return t.callTop(ctx, inspectScript, "storage", &state, change)
		})
	}
	_, current := c.Tabs()
	if current != nil && strings.HasPrefix(current.URL(), origin+"/") {
		err = call(current)
		return state, err
	}
	t, err := c.NewTab(ctx)
	if err != nil {
		return state, err
	}
	defer func() {
		c.update(func() { c.current = current })
		_ = c.CloseTab(ctx, t)
	}()
	routes := c.Routes()
	if err := c.SetRoutes(ctx, []Route{{Pattern: origin + "/**", Status: http.StatusOK, Body: "<!doctype html>"}}); err != nil {
		return state, err
	}
	defer c.SetRoutes(ctx, routes) //nolint:errcheck // it fails only if the browser has gone
	if err := t.Navigate(ctx, origin); err != nil {
		return state, err
	}
	err = call(t)
	return state, err
}
