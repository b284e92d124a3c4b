package browser

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"syscall"
	"time"

	"golang.org/x/net/http/httpproxy"
	"golang.org/x/net/proxy"

	"errand/internal/guard/site"
)

// dialTimeout bounds the making of a WebSocket's connection.
const dialTimeout = 30 * time.Second

// socketProxy holds WebSockets to the origins, since interception does not see them. Nothing else goes through it.
type socketProxy struct {
	origins  site.Origins
	listener net.Listener
	// upstream is the person's own proxy, or nil.
	upstream *url.URL
}

func startSocketProxy(options Options) (p *socketProxy, err error) {
	p = &socketProxy{origins: options.Origins}
	environment := httpproxy.FromEnvironment()
	if address := cmp.Or(options.Proxy, environment.HTTPSProxy, environment.HTTPProxy); address != "" {
		if !strings.Contains(address, "://") {
			address = "http://" + address
		}
		if p.upstream, err = url.Parse(address); err != nil || p.upstream.Port() == "" || p.upstream.Scheme != "http" && p.upstream.Scheme != "socks5" {
			return nil, errors.New("with limits on origins, the proxy must be one address such as http://proxy:3128 or socks5://proxy:1080")
		}
	}
	if p.listener, err = net.Listen("tcp", "127.0.0.1:0"); err != nil {
		return nil, err
	}
	go http.Serve(p.listener, p) //nolint:errcheck // it ends with the listener
	return p, nil
}

// settings are Chromium's rules for proxies and for going around them. A WebSocket takes the
// proxy listed as socks before any other, and one to this machine does only after <-loopback>.
func (p *socketProxy) settings() (server, bypass string) {
	web := "direct://"
	if p.upstream != nil {
		web = p.upstream.Scheme + "://" + p.upstream.Host
	}
	rules := []string{"<-loopback>"}
	for host := range strings.SplitSeq("localhost,*.localhost,127.*,[::1],"+httpproxy.FromEnvironment().NoProxy, ",") {
		if host = strings.TrimSpace(host); host != "" {
			rules = append(rules, "http://"+host, "https://"+host)
		}
	}
	return "http=" + web + ";https=" + web + ";socks=http://" + p.listener.Addr().String(), strings.Join(rules, ";")
}

func (p *socketProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect || !p.origins.PermitsSocket(r.Host) {
		w.WriteHeader(http.StatusForbidden)
		return
	}
	far, err := p.dial(r.Context(), r.Host)
	if err != nil {
		w.WriteHeader(http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(far, near)
		_ = far.Close()
	}()
	_, _ = io.Copy(near, far)
}

func (p *socketProxy) dial(ctx context.Context, hostPort string) (net.Conn, error) {
	direct := &net.Dialer{Timeout: dialTimeout, Control: func(_, address string, _ syscall.RawConn) error { return site.Refusal("http://" + address) }}
	host, port, _ := net.SplitHostPort(hostPort)
	if strings.HasSuffix("."+host, ".localhost") { // browsers resolve these themselves
		return direct.DialContext(ctx, "tcp", "localhost:"+port)
	}
	if p.upstream == nil || net.ParseIP(host).IsLoopback() {
		return direct.DialContext(ctx, "tcp", hostPort)
	}
	if socks, err := proxy.FromURL(p.upstream, direct); err == nil {
		return socks.Dial("tcp", hostPort)
	}
	conn, err := direct.DialContext(ctx, "tcp", p.upstream.Host)
	if err != nil {
		return nil, err
	}
	request := &http.Request{Method: http.MethodConnect, URL: &url.URL{Opaque: hostPort}, Host: hostPort}
	if err = request.Write(conn); err == nil {
		response, err := http.ReadResponse(bufio.NewReader(conn), request) //nolint:bodyclose // the body is the tunnel
		if err == nil && response.StatusCode == http.StatusOK {
			return conn, nil
		}
	}
	return nil, errors.Join(errors.New("the proxy made no tunnel"), err, conn.Close())
}
