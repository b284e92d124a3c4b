package browser

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"

	"errand/internal/browser/cdp"
)

// Emulation is how a context's pages see their surroundings. A zero field leaves the browser's own.
type Emulation struct {
	Viewport  Size
	Scale     float64
	Mobile    bool
	UserAgent string
	Locale    string
	TimeZone  string
	Place     *Place
	Offline   bool
	Media     Media
	// Uncached has every request go to the site, past the browser's cache and past service workers. A tab
	// that has had it keeps it.
	Uncached bool
}

// Place is a position on the earth, in degrees.
type Place struct{ Latitude, Longitude float64 }

// Media holds the CSS media type and the values of media features.
type Media struct{ Type, ColorScheme, ReducedMotion, ForcedColors, Contrast string }

// InitialEmulation is what the context emulated when it was made.
func (c *Context) InitialEmulation() Emulation {
	return Emulation{Viewport: c.options.Viewport, UserAgent: c.browser.options.UserAgent}
}

// Emulate changes what the context's tabs emulate, present and future. If the browser refuses
// any of it, nothing changes.
func (c *Context) Emulate(ctx context.Context, change func(*Emulation)) error {
	before := guarded(c, &c.emulation)
	after := before
	change(&after)
	if after.Locale != "" {
		after.UserAgent = cmp.Or(after.UserAgent, c.browser.userAgent) // the language is set together with it
	}
	move := func(from, to Emulation) error {
		return c.applyToRenderers(ctx, func() { c.emulation = to }, func(r *renderer) []*cdp.Pending { return to.apply(r, from) })
	}
	err := move(before, after)
	if refusal, ok := errors.AsType[*cdp.Error](err); ok {
		_ = move(after, before) // those were accepted before
		return fmt.Errorf("the browser refused: %s", refusal.Message)
	}
	if err == nil && after.Place != before.Place {
		err = c.permit(ctx, "geolocation", map[bool]cdpbrowser.PermissionSetting{true: "granted", false: "prompt"}[after.Place != nil])
	}
	return err
}

// apply sends a renderer what differs from before.
func (e Emulation) apply(r *renderer, before Emulation) (sent []*cdp.Pending) {
	s := r.session
	if r.parent == nil && (e.Viewport != before.Viewport || e.Scale != before.Scale || e.Mobile != before.Mobile) {
		sent = append(sent, cdp.Send(s, emulation.SetDeviceMetricsOverride, emulation.SetDeviceMetricsOverrideParams{
			Width: int64(e.Viewport.Width), Height: int64(e.Viewport.Height), DeviceScaleFactor: e.Scale, Mobile: e.Mobile,
		}))
	}
	if e.Mobile != before.Mobile {
		sent = append(sent, cdp.Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: e.Mobile}))
	}
	if e.UserAgent != before.UserAgent || e.Locale != before.Locale {
		sent = append(sent, cdp.Send(s, emulation.SetUserAgentOverride, emulation.SetUserAgentOverrideParams{UserAgent: e.UserAgent, AcceptLanguage: e.Locale}))
	}
	if e.Locale != before.Locale {
		// Tabs in one process share the locale, and all but the first are refused: not a failure.
		cdp.Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: e.Locale})
	}
	if e.TimeZone != before.TimeZone {
		sent = append(sent, cdp.Send(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: e.TimeZone}))
	}
	if r.parent == nil && e.Place != before.Place && e.Place == nil {
		sent = append(sent, cdp.Send(s, emulation.ClearGeolocationOverride, proto.Empty{}))
	} else if r.parent == nil && e.Place != before.Place {
		sent = append(sent, cdp.Send(s, emulation.SetGeolocationOverride, emulation.SetGeolocationOverrideParams{
			Latitude: &e.Place.Latitude, Longitude: &e.Place.Longitude, Accuracy: new(10.0),
		}))
	}
	if e.Offline != before.Offline {
		sent = append(sent, sendOffline(s, e.Offline)...)
	}
	if e.Uncached && !before.Uncached {
		sent = append(sent,
			cdp.Send(s, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true}),
			cdp.Send(s, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true}))
	}
	if m := e.Media; m != before.Media {
		sent = append(sent, cdp.Send(s, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: m.Type, Features: []*emulation.MediaFeature{
			{Name: "prefers-color-scheme", Value: m.ColorScheme}, {Name: "prefers-reduced-motion", Value: m.ReducedMotion},
			{Name: "forced-colors", Value: m.ForcedColors}, {Name: "prefers-contrast", Value: m.Contrast},
		}}))
	}
	return sent
}

// emulateOffline is the protocol's command with a parameter that older browsers require, and that newer ones take from each rule.
var emulateOffline = proto.Command[offlineParams, proto.Empty]{Method: network.CommandEmulateNetworkConditionsByRule}

type offlineParams struct {
	Offline bool                  `json:"offline"`
	Rules   []*network.Conditions `json:"matchedNetworkConditions"`
}

// sendOffline cuts the requests off, and tells the page so.
func sendOffline(s *cdp.Session, offline bool) []*cdp.Pending {
	conditions := []*network.Conditions{}
	if offline {
		conditions = append(conditions, &network.Conditions{Offline: true, DownloadThroughput: -1, UploadThroughput: -1})
	}
	return []*cdp.Pending{
		cdp.Send(s, emulateOffline, offlineParams{offline, conditions}),
		cdp.Send(s, network.OverrideNetworkState, network.OverrideNetworkStateParams{Offline: offline, DownloadThroughput: -1, UploadThroughput: -1}),
	}
}

// Redraw waits until the page has taken in a change that came from outside it.
func (t *Tab) Redraw(ctx context.Context) error { return t.act(ctx, action{afterFrame: true}) }
