package cdp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"github.com/coder/websocket"
)

type socket struct{ conn *websocket.Conn }

// Dial attaches to a running browser. The endpoint is its WebSocket address, or the HTTP
// address of its debugging port.
func Dial(ctx context.Context, endpoint string) (Transport, error) {
	if !strings.Contains(endpoint, "://") {
		endpoint = "http://" + endpoint
	}
	if strings.HasPrefix(endpoint, "http") {
		var err error
		if endpoint, err = discover(ctx, endpoint); err != nil {
			return nil, err
		}
	}
	conn, _, err := websocket.Dial(ctx, endpoint, nil) //nolint:bodyclose // the library closes it
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1) // snapshots and screenshots are far above the default of 32 kB
	return socket{conn}, nil
}

func discover(ctx context.Context, base string) (string, error) {
	address, err := url.JoinPath(base, "json/version")
	if err != nil {
		return "", err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	var version struct {
		URL string `json:"webSocketDebuggerUrl"`
	}
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // a part of it is no JSON either
	if bytes.HasPrefix(body, []byte("Host header")) {
		return "", fmt.Errorf("a browser's debugging port answers only to an IP address or localhost, and not to %s", request.URL.Hostname())
	}
	if json.Unmarshal(body, &version) != nil || version.URL == "" {
		return "", fmt.Errorf("%s is not a browser's debugging port (it answered %s)", base, response.Status)
	}
	return version.URL, nil
}

func (s socket) Read() ([]byte, error) {
	_, message, err := s.conn.Read(context.Background())
	return message, err
}

func (s socket) Write(message []byte) error {
	return s.conn.Write(context.Background(), websocket.MessageText, message)
}

func (s socket) Close() error { return s.conn.CloseNow() }
