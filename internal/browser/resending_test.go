package browser

import (
	"testing"
	"time"

	"errand/internal/guard/request"
)

// Whether a new connection is made quickly is chance, so this cannot be shown with a browser.
func TestARevalidatedFileShowsNoOpenConnection(t *testing.T) {
	for connection, want := range map[string]bool{"keep-alive": true, "close": false} {
		now, tab := time.Now(), &Tab{id: "main"}
		answered := func(kind string, ago time.Duration, headers map[string]any) *Request {
			return &Request{
				URL: "http://a.invalid/", Kind: kind, ResponseHeaders: headers, frame: tab.mainFrame(), ended: now.Add(-ago), overNetwork: true, keepsAlive: true,
			}
		}
		tab.traffic.entries = []*Request{
			answered("Document", 200*time.Millisecond, map[string]any{"Connection": connection}),
			answered("Stylesheet", 100*time.Millisecond, nil),
			{id: "write", frame: tab.mainFrame()},
		}
		write := &exchange{tab: tab, id: "write"}
		write.Request, write.Page, write.Released = &request.Request{URL: "http://a.invalid/save"}, "http://a.invalid/", now
		if got := write.hadIdleConnection(); got != want {
			t.Errorf("after a page with Connection: %s, got %v", connection, got)
		}
	}
}
