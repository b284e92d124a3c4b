package devtools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/net/http/httpguts"

	"errand/internal/browser"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// NetworkTools list, block and answer requests.
func (s *Skill) NetworkTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{Name: "browser_network_requests", Effect: tool.Read, Description: "List the page's requests. static adds images, scripts and the like; filter is a regexp."}, s.requests),
		session.Declare(s.Session, tool.Spec{Name: "browser_network_request", Effect: tool.Read, Description: "Show a listed request's headers or bodies."}, s.request),
		session.Declare(s.Session, tool.Spec{
			Name: "browser_route", Family: "network", Effect: tool.Network,
			Description: "For addresses that match a pattern such as **/api/*: block them, answer with status and body, or add and remove request headers.",
		}, s.route),
		session.Declare(s.Session, tool.Spec{Name: "browser_route_list", Family: "network", Effect: tool.Read, Description: "List the routes."}, s.listRoutes),
		session.Declare(s.Session, tool.Spec{Name: "browser_unroute", Family: "network", Description: "Remove a pattern's route, or all."}, s.unroute),
	}
}

type requestsArgs struct {
	Static bool   `json:"static,omitempty"`
	Filter string `json:"filter,omitempty"`
	All    bool   `json:"all,omitempty" jsonschema:"Earlier pages too"`
	session.OutputArgs
}

func (s *Skill) requests(ctx context.Context, args requestsArgs) (session.Reply, error) {
	filter, err := regexp.Compile(args.Filter)
	if err != nil {
		return session.Reply{}, fmt.Errorf("filter: %w", err)
	}
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	var lines []string
	for _, request := range tab.Requests(args.All) {
		routine := request.Failure == "" && request.Status < http.StatusBadRequest && !slices.Contains([]string{"Document", "XHR", "Fetch", "EventSource", "Ping"}, request.Kind)
		if (args.Static || !routine) && filter.MatchString(request.URL) {
			lines = append(lines, s.requestLine(request))
		}
	}
	return s.Deliver(ctx, cmp.Or(strings.Join(lines, "\n"), "No such requests."), args.OutputArgs)
}

func (s *Skill) requestLine(request browser.Request) string {
	outcome := cmp.Or(request.Failure, "pending")
	if request.Status != 0 {
		outcome = fmt.Sprint(request.Status)
	}
	return fmt.Sprintf("%d. %s %s → %s", request.Number, request.Method, view.Inline(s.Hide(request.URL), 200), outcome)
}

type requestArgs struct {
	Index int    `json:"index"`
	Part  string `json:"part,omitempty" tool:"enum=request-headers|request-body|response-headers|response-body"`
	session.OutputArgs
}

func (s *Skill) request(ctx context.Context, args requestArgs) (session.Reply, error) {
	tab, err := s.CurrentTab(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	requests := tab.Requests(true)
	i := slices.IndexFunc(requests, func(r browser.Request) bool { return r.Number == args.Index })
	if i < 0 {
		return session.Reply{}, fmt.Errorf("there is no request %d: see browser_network_requests", args.Index)
	}
	request := requests[i]
	if args.Part != "response-body" { // headers and what was sent hold tokens and passwords
		if err := tool.Permit(ctx, tool.Intent{Effect: tool.Network, Summary: "read the " + cmp.Or(args.Part, "headers") + " of request " + s.requestLine(request)}); err != nil {
			return session.Reply{}, err
		}
	}
	switch args.Part {
	case "":
		return s.Deliver(ctx, fmt.Sprintf("%s\nRequest headers:\n%s\nResponse headers:\n%s\nFor a body, give part.",
			s.requestLine(request), headerLines(request.RequestHeaders), headerLines(request.ResponseHeaders)), args.OutputArgs)
	case "request-headers":
		return s.Deliver(ctx, headerLines(request.RequestHeaders), args.OutputArgs)
	case "response-headers":
		return s.Deliver(ctx, headerLines(request.ResponseHeaders), args.OutputArgs)
	}
	body, err := tab.Body(ctx, request, args.Part == "request-body")
	if err != nil {
		return session.Reply{}, err
	}
	if !utf8.Valid(body) {
		return s.SaveReply(ctx, args.Filename, "bin", body)
	}
	return s.Deliver(ctx, cmp.Or(string(body), "(empty)"), args.OutputArgs)
}

func headerLines(headers map[string]any) string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		lines = append(lines, fmt.Sprintf("%s: %v", name, headers[name]))
	}
	return cmp.Or(strings.Join(lines, "\n"), "(none)")
}

type routeArgs struct {
	Pattern       string   `json:"pattern"`
	Block         bool     `json:"block,omitempty" tool:"alias=abort"`
	Status        int      `json:"status,omitempty"`
	Body          *string  `json:"body,omitempty"`
	ContentType   string   `json:"contentType,omitempty"`
	Headers       []string `json:"headers,omitempty" jsonschema:"Each as Name: value"`
	RemoveHeaders []string `json:"removeHeaders,omitempty"`
}

func (s *Skill) route(ctx context.Context, args routeArgs) (session.Reply, error) {
	route := browser.Route{Pattern: args.Pattern, Block: args.Block, Status: args.Status, Headers: map[string]string{}, RemoveHeaders: args.RemoveHeaders}
	if args.Body != nil {
		route.Body, route.Status = *args.Body, cmp.Or(args.Status, http.StatusOK)
	}
	if route.Status != 0 {
		args.Headers = append([]string{"Content-Type: " + cmp.Or(args.ContentType, "text/plain; charset=utf-8")}, args.Headers...)
	}
	for _, header := range args.Headers {
		name, value, found := strings.Cut(header, ":")
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return session.Reply{}, fmt.Errorf("%q is not a header, which is one line such as Name: value", header)
		}
		route.Headers[http.CanonicalHeaderKey(name)] = strings.TrimSpace(value)
	}
	if route.Status != 0 && (route.Status < 200 || route.Status > 599) {
		return session.Reply{}, errors.New("status must be from 200 to 599")
	}
	if !route.Block && len(route.Headers)+len(route.RemoveHeaders) == 0 {
		return session.Reply{}, errors.New("say what the route does: block, status and body, headers or removeHeaders")
	}
	return s.changeRoutes(ctx, args.Pattern, route)
}

type unrouteArgs struct {
	Pattern string `json:"pattern,omitempty"`
}

func (s *Skill) unroute(ctx context.Context, args unrouteArgs) (session.Reply, error) {
	return s.changeRoutes(ctx, args.Pattern)
}

// changeRoutes removes the route with the pattern, or all if that is empty, and adds others.
func (s *Skill) changeRoutes(ctx context.Context, pattern string, added ...browser.Route) (session.Reply, error) {
	opened, err := s.OpenContext(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	kept := slices.DeleteFunc(opened.Routes(), func(r browser.Route) bool { return r.Pattern == pattern || pattern == "" && len(added) == 0 })
	if err := opened.SetRoutes(ctx, append(kept, added...)); err != nil {
		return session.Reply{}, err
	}
	return s.listRoutes(ctx, struct{}{})
}

func (s *Skill) listRoutes(ctx context.Context, _ struct{}) (session.Reply, error) {
	opened, err := s.OpenContext(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	var lines []string
	for _, route := range opened.Routes() {
		does := "changes headers"
		if route.Block {
			does = "is blocked"
		} else if route.Status != 0 {
			does = fmt.Sprintf("is answered with %d and %d bytes", route.Status, len(route.Body))
		}
		lines = append(lines, route.Pattern+" "+does)
	}
	return s.Readout(cmp.Or(strings.Join(lines, "\n"), "There are no routes.")), nil
}
