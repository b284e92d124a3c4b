package toolserver

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/page/view"
	"errand/tool"
)

const (
	// defaultTimeout allows for a server that fetches its package as it starts.
	defaultTimeout = time.Minute
	// exitGrace is how long a server has to end by itself.
	exitGrace = time.Second
	maxTools  = 200
	// maxName is the longest name of a tool that models' servers take.
	maxName = 64
)

// Server is a connection to an MCP server. It is safe for concurrent use.
type Server struct {
	Config
	// Offers are its tools.
	Offers []Offer

	mu sync.Mutex
	// session is nil after Close, and from the end of a remote server's session until the next call.
	session *sdk.ClientSession
	lost    error
}

// Offer is a tool of a server, as errand names and describes it.
type Offer struct {
	tool.Spec
	Schema *jsonschema.Schema

	own string
}

// headers go to the server's own host, and not to where it redirects.
type headers struct{ Config }

func (h headers) RoundTrip(request *http.Request) (*http.Response, error) {
	request = request.Clone(request.Context())
	if own, err := url.Parse(h.URL); err == nil && own.Scheme == request.URL.Scheme && own.Host == request.URL.Host {
		for name, value := range h.Headers {
			request.Header.Set(name, value)
		}
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (c Config) transport() sdk.Transport {
	client := &http.Client{Transport: headers{c}}
	if c.URL != "" && c.Type == "sse" {
		return &sdk.SSEClientTransport{Endpoint: c.URL, HTTPClient: client}
	}
	if c.URL != "" {
		return &sdk.StreamableClientTransport{Endpoint: c.URL, HTTPClient: client, MaxRetries: -1, DisableStandaloneSSE: true}
	}
	cmd := exec.Command(c.Command, c.Args...)
	cmd.Dir, cmd.Env = c.Dir, slices.DeleteFunc(os.Environ(), func(variable string) bool { return strings.HasPrefix(variable, "ERRAND_") }) // those hold secrets and keys
	for name, value := range c.Env {
		cmd.Env = append(cmd.Env, name+"="+value)
	}
	return &sdk.CommandTransport{Command: cmd, TerminateDuration: exitGrace}
}

func (c Config) timeout() time.Duration {
	return cmp.Or(max(0, time.Duration(c.Timeout*float64(time.Second))), defaultTimeout)
}

// dial starts a server or connects to it. ctx bounds only that.
func (c Config) dial(ctx context.Context) (*sdk.ClientSession, error) {
	// A connection lasts only as long as the context that it was made with.
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	defer context.AfterFunc(ctx, cancel)()
	return sdk.NewClient(&sdk.Implementation{Name: "errand"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}).Connect(lasting, c.transport(), nil)
}

// Connect starts a server or connects to it, and lists its tools.
func Connect(ctx context.Context, config Config) (*Server, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, config.timeout(), fmt.Errorf("it did not answer in %s", config.timeout()))
	defer cancel()
	session, err := config.dial(ctx)
	s := &Server{Config: config, session: session}
	if err == nil {
		if err = s.list(ctx); err != nil {
			s.Close()
		}
	}
	if err != nil {
		return nil, fmt.Errorf("the MCP server %q did not start: %w", config.Name, cmp.Or(context.Cause(ctx), err))
	}
	return s, nil
}

var notInName = regexp.MustCompile(`[^\w-]+`)

// Prefix begins the name of each tool of any server.
const Prefix = "mcp_"

// nameFor gives a tool a name that models' servers take. A hash stands for what that leaves out, or two tools could become one.
func (s *Server) nameFor(own string) string {
	full := Prefix + s.Name + "_" + own
	name := notInName.ReplaceAllString(full, "_")
	if len(name) > maxName || utf8.RuneCountInString(full) < len(full) || slices.ContainsFunc(s.Offers, func(o Offer) bool { return o.Name == name }) {
		name = fmt.Sprintf("%.*s_%.3x", maxName-7, name, sha256.Sum256([]byte(full)))
	}
	return name
}

func (s *Server) list(ctx context.Context) error {
	for listed, err := range s.session.Tools(ctx, nil) {
		if err != nil {
			return err
		}
		if s.Tools != nil && !slices.Contains(s.Tools, listed.Name) {
			continue
		}
		if len(s.Offers) == maxTools {
			return fmt.Errorf(`it has more than %d tools: choose some with "tools"`, maxTools)
		}
		input, _ := listed.InputSchema.(map[string]any)
		s.Offers = append(s.Offers, Offer{own: listed.Name, Schema: reduce(input), Spec: tool.Spec{
			Name:        s.nameFor(listed.Name),
			Description: view.EscapeMarkup(view.Inline(listed.Description, maxDescription)),
			Effect:      effectOf(listed.Annotations),
			Usable:      func() bool { return s.gone(nil) == nil },
		}})
	}
	for _, name := range s.Tools {
		if !slices.ContainsFunc(s.Offers, func(o Offer) bool { return o.own == name }) {
			return fmt.Errorf("it has no tool %q", name)
		}
	}
	return nil
}

// effectOf trusts a server's hints. By the protocol, a tool may destroy unless its server says that it does not.
func effectOf(hints *sdk.ToolAnnotations) tool.Effect {
	switch {
	case hints != nil && hints.ReadOnlyHint:
		return tool.Read
	case hints != nil && hints.DestructiveHint != nil && !*hints.DestructiveHint:
		return tool.Send
	}
	return tool.Delete
}

// gone returns why the server is no longer called, which is cause if nothing came before it.
func (s *Server) gone(cause error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lost == nil && cause != nil {
		s.lost = fmt.Errorf("the MCP server %q %w, and its tools are gone until errand starts again", s.Name, cause)
	}
	return s.lost
}

// current returns the session, which it makes anew if the last has ended.
func (s *Server) current(ctx context.Context) (*sdk.ClientSession, error) {
	s.mu.Lock()
	session, lost := s.session, s.lost
	s.mu.Unlock()
	if lost != nil || session != nil {
		return session, lost
	}
	session, err := s.dial(ctx)
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil || s.lost != nil { // another call was quicker, or Close was
		go hangUp(session)
		return s.session, s.lost
	}
	s.session = session
	return session, nil
}

// forget closes a session that has ended.
func (s *Server) forget(session *sdk.ClientSession) {
	s.mu.Lock()
	if s.session == session {
		s.session = nil
	}
	s.mu.Unlock()
	hangUp(session)
}

// Close ends the connection, and a server that errand started.
func (s *Server) Close() {
	_ = s.gone(errors.New("is closed"))
	if session, _ := s.current(context.Background()); session != nil { // once it is gone, that makes none
		s.forget(session)
	}
}

// hangUp does not wait for a server that hangs.
func hangUp(session *sdk.ClientSession) {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		_ = session.Close()
	}()
	select {
	case <-closed:
	case <-time.After(3 * exitGrace):
	}
}
