package toolserver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/view"
	"errand/tool"
)

const (
	// defaultTimeout allows for a server that fetches its package as it starts.
	defaultTimeout = time.Minute
	// exitGrace is how long a server has to end by itself.
	exitGrace = time.Second
	maxTools  = 200
)

// Server is a connection to one. It is safe for concurrent use.
type Server struct {
	Config
	// Offers are its tools.
	Offers []Offer

	session *sdk.ClientSession
	closing sync.Once
	mu      sync.Mutex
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
	for name, value := range h.Headers {
		if strings.HasPrefix(h.URL+"/", request.URL.Scheme+"://"+request.URL.Host+"/") {
			request.Header.Set(name, value)
		}
	}
	return http.DefaultTransport.RoundTrip(request)
}

func (c Config) transport() sdk.Transport {
	client := &http.Client{Transport: headers{c}}
	if c.URL != "" && c.Type == "sse" {
		return &sdk.SSEClientTransport{Endpoint: c.URL, HTTPClient: client}
	} else if c.URL != "" {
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

// Connect starts a server or connects to it, and lists its tools.
func Connect(parent context.Context, config Config) (*Server, error) {
	// A connection lasts only as long as the context that it was made with.
	ctx, cancel := context.WithCancelCause(context.WithoutCancel(parent))
	defer context.AfterFunc(parent, func() { cancel(context.Cause(parent)) })()
	defer time.AfterFunc(config.timeout(), func() { cancel(fmt.Errorf("it did not answer in %s", config.timeout())) }).Stop()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "errand"}, &sdk.ClientOptions{Capabilities: &sdk.ClientCapabilities{}}).Connect(ctx, config.transport(), nil)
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

func (s *Server) list(ctx context.Context) error {
	for listed, err := range s.session.Tools(ctx, nil) {
		if err != nil {
			return err
		} else if s.Tools != nil && !slices.Contains(s.Tools, listed.Name) {
			continue
		} else if len(s.Offers) == maxTools {
			return fmt.Errorf(`it has more than %d tools: choose some with "tools"`, maxTools)
		}
		input, _ := listed.InputSchema.(map[string]any)
		s.Offers = append(s.Offers, Offer{own: listed.Name, Schema: reduce(input), Spec: tool.Spec{
			Name:        fmt.Sprintf("%.64s", notInName.ReplaceAllString(Prefix+s.Name+"_"+listed.Name, "_")),
			Description: view.Defuse(view.Inline(listed.Description, maxDescription)),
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

// effectOf takes a server's word that a tool only reads or may destroy. Any other sends.
func effectOf(hints *sdk.ToolAnnotations) tool.Effect {
	switch {
	case hints != nil && hints.ReadOnlyHint:
		return tool.Read
	case hints != nil && hints.DestructiveHint != nil && *hints.DestructiveHint:
		return tool.Delete
	}
	return tool.Send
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

// Call runs a tool. A server that dies or hangs is given up, so that it costs one wait.
func (s *Server) Call(parent context.Context, offer Offer, args map[string]any) (string, error) {
	if err := s.gone(nil); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(parent, s.timeout())
	defer cancel()
	result, err := s.session.CallTool(ctx, &sdk.CallToolParams{Name: offer.own, Arguments: args})
	refusal, refused := errors.AsType[*jsonrpc.Error](err)
	switch {
	case err != nil && parent.Err() != nil:
		return "", context.Cause(parent)
	case err != nil && ctx.Err() != nil:
		return "", s.gone(fmt.Errorf("did not answer in %s, so the call may or may not have happened", s.timeout()))
	case refused && refusal.Code <= jsonrpc.CodeInvalidRequest && refusal.Code >= jsonrpc.CodeInternalError:
		return "", errors.New(refusal.Message)
	case err != nil:
		return "", s.gone(fmt.Errorf("has stopped (%w), so the call may or may not have happened", err))
	case result.IsError:
		return "", errors.New(view.Inline(textOf(result), 1000))
	}
	return textOf(result), nil
}

func textOf(result *sdk.CallToolResult) string {
	var parts []string
	for _, content := range result.Content {
		switch content := content.(type) {
		case *sdk.TextContent:
			parts = append(parts, content.Text)
		case *sdk.ResourceLink:
			parts = append(parts, content.Name+" "+content.URI)
		case *sdk.EmbeddedResource:
			if content.Resource != nil {
				parts = append(parts, cmp.Or(content.Resource.Text, content.Resource.URI))
			}
		default:
			parts = append(parts, "(a picture or a sound, which is left out)")
		}
	}
	if data, _ := json.Marshal(result.StructuredContent); parts == nil && result.StructuredContent != nil {
		return string(data)
	}
	return cmp.Or(strings.Join(parts, "\n"), "Done.")
}

// Close ends the connection, and a server that errand started. It does not wait for one that hangs.
func (s *Server) Close() {
	closed := make(chan struct{})
	go func() {
		defer close(closed)
		s.closing.Do(func() { _ = s.session.Close() })
	}()
	select {
	case <-closed:
	case <-time.After(3 * exitGrace):
	}
}
