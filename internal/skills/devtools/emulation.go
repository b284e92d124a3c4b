package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/chromedp/device"
	"golang.org/x/text/language"

	"errand/internal/browser"
	"errand/internal/skills/session"
	"errand/tool"
)

// maxViewport bounds each side of a viewport, in CSS pixels.
const maxViewport = 8192

// ownSetting is the value that ends the emulation of something.
const ownSetting = "default"

var devices = map[string]device.Info{
	"iPhone SE": device.IPhoneSE.Device(), "iPhone 15": device.IPhone15.Device(), "Pixel 5": device.Pixel5.Device(), "iPad Mini": device.IPadMini.Device(),
}

// EmulationTools change the size, the media features and the device.
func (s *Skill) EmulationTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_resize", Description: "Set the viewport's size."}, s.resize),
		session.Declare(s.Session, tool.Spec{Name: "browser_emulate_media", Description: "Emulate CSS media features."}, s.emulateMedia),
		session.Declare(s.Session, tool.Spec{
			Name: "browser_emulate", Family: "emulation",
			Description: "Emulate a device, a pixel ratio, a locale, a time zone, a place or being offline. reset first ends all emulation.",
		}, s.emulate),
	}
}

func (s *Skill) changeEmulation(ctx context.Context, change func(*browser.Emulation)) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err == nil {
		err = s.Context().Emulate(ctx, change)
	}
	if err == nil {
		err = tab.Redraw(ctx)
	}
	if err != nil {
		return session.Reply{}, err
	}
	return s.Report(ctx, "The setting is in force.")
}

type resizeArgs struct {
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

func (s *Skill) resize(ctx context.Context, args resizeArgs) (session.Reply, error) {
	if min(args.Width, args.Height) < 1 || max(args.Width, args.Height) > maxViewport {
		return session.Reply{}, fmt.Errorf("width and height must be from 1 to %d", maxViewport)
	}
	return s.changeEmulation(ctx, func(e *browser.Emulation) {
		e.Viewport = browser.Size{Width: int(args.Width), Height: int(args.Height)}
	})
}

type mediaArgs struct {
	ColorScheme   string `json:"colorScheme,omitempty" tool:"null=default,enum=light|dark|default"`
	ReducedMotion string `json:"reducedMotion,omitempty" tool:"null=default,enum=reduce|no-preference|default"`
	ForcedColors  string `json:"forcedColors,omitempty" tool:"null=default,enum=active|none|default"`
	Contrast      string `json:"contrast,omitempty" tool:"null=default,enum=more|no-preference|default"`
	Media         string `json:"media,omitempty" tool:"null=default,enum=screen|print|default"`
}

// override changes a setting if a value was given.
func override(setting *string, value string) {
	if value == ownSetting {
		*setting = ""
	} else if value != "" {
		*setting = value
	}
}

func (s *Skill) emulateMedia(ctx context.Context, args mediaArgs) (session.Reply, error) {
	return s.changeEmulation(ctx, func(e *browser.Emulation) {
		override(&e.Media.ColorScheme, args.ColorScheme)
		override(&e.Media.ReducedMotion, args.ReducedMotion)
		override(&e.Media.ForcedColors, args.ForcedColors)
		override(&e.Media.Contrast, args.Contrast)
		override(&e.Media.Type, args.Media)
	})
}

type emulateArgs struct {
	Device    string   `json:"device,omitempty" tool:"enum=iPhone SE|iPhone 15|Pixel 5|iPad Mini"`
	Scale     float64  `json:"scale,omitempty" jsonschema:"Device pixels to a CSS pixel"`
	UserAgent string   `json:"userAgent,omitempty"`
	Locale    string   `json:"locale,omitempty" jsonschema:"Such as zh-CN"`
	TimeZone  string   `json:"timeZone,omitempty" jsonschema:"Such as Asia/Shanghai"`
	Latitude  *float64 `json:"latitude,omitempty"`
	Longitude *float64 `json:"longitude,omitempty"`
	Offline   *bool    `json:"offline,omitempty"`
	Reset     bool     `json:"reset,omitempty"`
}

func (s *Skill) emulate(ctx context.Context, args emulateArgs) (session.Reply, error) {
	if _, err := language.Parse(args.Locale); err != nil && args.Locale != "" && args.Locale != ownSetting {
		return session.Reply{}, fmt.Errorf("%q is not a locale such as en-GB", args.Locale)
	}
	if (args.Latitude == nil) != (args.Longitude == nil) {
		return session.Reply{}, errors.New("give both latitude and longitude")
	}
	if args.Scale < 0 || args.Scale > 4 {
		return session.Reply{}, errors.New("scale must be at most 4")
	}
	return s.changeEmulation(ctx, func(e *browser.Emulation) {
		if args.Reset {
			*e = s.Context().InitialEmulation()
		}
		if d, ok := devices[args.Device]; ok {
			e.Viewport, e.Scale, e.Mobile, e.UserAgent = browser.Size{Width: int(d.Width), Height: int(d.Height)}, d.Scale, d.Mobile, d.UserAgent
		}
		e.Scale, e.Offline = cmp.Or(args.Scale, e.Scale), *cmp.Or(args.Offline, &e.Offline)
		override(&e.UserAgent, args.UserAgent)
		override(&e.Locale, args.Locale)
		override(&e.TimeZone, args.TimeZone)
		if args.Latitude != nil {
			e.Place = &browser.Place{Latitude: *args.Latitude, Longitude: *args.Longitude}
		}
	})
}
