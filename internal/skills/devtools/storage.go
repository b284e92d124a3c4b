package devtools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/skills/session"
	"errand/tool"
)

// StorageTools read and change cookies and storage.
func (s *Skill) StorageTools() []*tool.Tool {
	spec := func(name, description string) tool.Spec {
		return tool.Spec{Name: name, Family: "storage", Effect: tool.Network, Description: description}
	}
	return []*tool.Tool{
		session.Declare(s.Session, spec("browser_cookies", "List, set or delete cookies. name and domain narrow list and delete; set is for the page's address unless domain is given."), s.cookies),
		session.Declare(s.Session, spec("browser_storage", "List, set or delete local or session storage, of the page or of the target's frame. delete without a key clears it."), s.storage),
		session.Declare(s.Session, spec("browser_storage_state", "Save the cookies and this page's local storage, for --storage-state."), s.storageState),
	}
}

type cookiesArgs struct {
	Action   string  `json:"action" tool:"enum=list|set|delete"`
	Name     string  `json:"name,omitempty"`
	Value    string  `json:"value,omitempty"`
	Domain   string  `json:"domain,omitempty"`
	Path     string  `json:"path,omitempty"`
	Expires  float64 `json:"expires,omitempty" jsonschema:"Seconds since 1970"`
	HTTPOnly bool    `json:"httpOnly,omitempty"`
	Secure   bool    `json:"secure,omitempty"`
	SameSite string  `json:"sameSite,omitempty" tool:"enum=Strict|Lax|None"`
	session.OutputArgs
}

func (s *Skill) cookies(ctx context.Context, args cookiesArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err == nil && args.Action == "set" {
		cookie := browser.Cookie{
			Name: args.Name, Value: args.Value, Domain: args.Domain, Path: cmp.Or(args.Path, "/"),
			Expires: args.Expires, HTTPOnly: args.HTTPOnly, Secure: args.Secure, SameSite: args.SameSite,
		}
		if args.Domain == "" {
			cookie.URL = tab.URL()
		}
		switch {
		case args.Name == "":
			err = errors.New("give the cookie's name")
		case args.SameSite == "None" && !args.Secure && !strings.HasPrefix(cookie.URL, "https:"): // the browser would drop it without a word
			err = errors.New("a cookie with sameSite None must be secure too")
		default:
			err = s.Context().SetCookies(ctx, []browser.Cookie{cookie})
		}
	}
	if err != nil {
		return session.Reply{}, err
	}
	cookies, err := s.Context().Cookies(ctx)
	cookies = slices.DeleteFunc(cookies, func(c browser.Cookie) bool {
		return args.Name != "" && c.Name != args.Name || args.Domain != "" && !strings.HasSuffix("."+c.Domain, "."+strings.TrimPrefix(args.Domain, "."))
	})
	if err == nil && args.Action == "delete" {
		return session.Reply{Text: fmt.Sprintf("Deleted %d cookies.", len(cookies))}, s.Context().DeleteCookies(ctx, cookies)
	}
	if err != nil {
		return session.Reply{}, err
	}
	var lines []string
	for _, c := range cookies {
		lines = append(lines, fmt.Sprintf("%s=%s (%s%s)", c.Name, c.Value, c.Domain, c.Path))
	}
	return s.Deliver(ctx, cmp.Or(strings.Join(lines, "\n"), "No such cookies."), args.OutputArgs)
}

type storageArgs struct {
	Action string `json:"action" tool:"enum=list|set|delete"`
	Area   string `json:"area,omitempty" tool:"enum=local|session"`
	Key    string `json:"key,omitempty"`
	Value  string `json:"value,omitempty"`
	session.OptionalTargetArgs
	session.OutputArgs
}

func (s *Skill) storage(ctx context.Context, args storageArgs) (session.Reply, error) {
	change := browser.StorageChange{Session: args.Area == "session"}
	switch {
	case args.Action == "set" && args.Key == "":
		return session.Reply{}, errors.New("give the key to set")
	case args.Action == "set":
		change.Set = []browser.Item{{Name: args.Key, Value: args.Value}}
	case args.Action == "delete":
		change.Remove, change.Clear = []string{args.Key}, args.Key == ""
	}
	e, err := s.LocateIfAny(ctx, args.Target)
	if err != nil {
		return session.Reply{}, err
	}
	state, err := s.Tab().Storage(ctx, e, change)
	if err != nil {
		return session.Reply{}, err
	}
	lines := []string{fmt.Sprintf("The %s storage of %s has %d items.", cmp.Or(args.Area, "local"), state.Origin, len(state.LocalStorage))}
	for _, item := range state.LocalStorage {
		if args.Key == "" || item.Name == args.Key {
			lines = append(lines, item.Name+"="+item.Value)
		}
	}
	return s.Deliver(ctx, strings.Join(lines, "\n"), args.OutputArgs)
}

func (s *Skill) storageState(ctx context.Context, args session.OutputArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	state := browser.StorageState{Origins: []browser.OriginState{}}
	if state.Cookies, err = s.Context().Cookies(ctx); err != nil {
		return session.Reply{}, err
	}
	if strings.HasPrefix(tab.URL(), "http") {
		origin, err := tab.Storage(ctx, nil, browser.StorageChange{})
		if err != nil {
			return session.Reply{}, err
		}
		state.Origins = append(state.Origins, origin)
	}
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return session.Reply{}, err
	}
	return s.SaveReply(ctx, args.Filename, "json", data)
}
