package mcp

import (
	"context"
	"errors"
	"net"
	"net/http"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/door/webguard"
	"errand/internal/engine"
)

// idleTimeout ends the session, and so the browser context, of a client that left without closing it.
const idleTimeout = time.Hour

// ErrNeedsToken means that the server would be open to other machines.
var ErrNeedsToken = errors.New("serving beyond this machine needs a token: set ERRAND_TOKEN")

// Listen opens the port. Without a token it refuses any host but this machine.
func Listen(host, port, token string) (net.Listener, error) {
	if token == "" && !webguard.IsLoopback(host) {
		return nil, ErrNeedsToken
	}
	return net.Listen("tcp", net.JoinHostPort(host, port))
}

// ServeHTTP serves streamable HTTP at /mcp and the older SSE transport at /sse, until ctx
// ends. Each client gets a browser context of its own.
func ServeHTTP(ctx context.Context, e *engine.Engine, listener net.Listener, options Options) error {
	var clients sync.WaitGroup
	defer clients.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	serverFor := func(*http.Request) *sdk.Server {
		c := newClient(e, options, true)
		// The library may ask for a server and not use it, so its life is counted from its first message.
		var begun sync.Once
		c.server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
			return func(requestCtx context.Context, method string, request sdk.Request) (sdk.Result, error) {
				if session, ok := request.GetSession().(*sdk.ServerSession); ok {
					begun.Do(func() { clients.Go(func() { c.closeWhenDone(ctx, session) }) })
				}
				return next(requestCtx, method, request)
			}
		})
		return c.server
	}
	mux := http.NewServeMux()
	// It keeps sessions, since the clients of older protocols can only be asked questions within one.
	mux.Handle("/mcp", sdk.NewStreamableHTTPHandler(serverFor, &sdk.StreamableHTTPOptions{
		SessionTimeout: idleTimeout, MaxRequestBodyBytes: MaxMessage, DisableLocalhostProtection: true,
	}))
	mux.Handle("/sse", sdk.NewSSEHandler(serverFor, &sdk.SSEOptions{MaxRequestBodyBytes: MaxMessage, DisableLocalhostProtection: true}))
	server := &http.Server{Handler: protect(mux, options.Token), ReadHeaderTimeout: time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

// closeWhenDone waits for a connection to end, or ends it with ctx, and then closes its session.
func (c *client) closeWhenDone(ctx context.Context, session *sdk.ServerSession) {
	defer context.AfterFunc(ctx, func() {
		c.cancelCall()
		_ = session.Close()
	})()
	_ = session.Wait() // how it ended does not matter
	c.close(c.session.Close)
}

// protect keeps web pages out. A page of another site sends its Origin; one that has pointed
// its own name at this machine sends that name as Host, and does not know the token.
func protect(next http.Handler, token string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case webguard.FromElsewhere(r):
			http.Error(w, "requests from web pages are refused", http.StatusForbidden)
		case token == "" && !webguard.IsLoopback(webguard.Host(r)):
			http.Error(w, "without a token, the Host must be localhost", http.StatusForbidden)
		case token != "" && !webguard.Bears(r, token):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "send Authorization: Bearer TOKEN", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}
