package browser

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Chromium sends a request again, and tells nobody, when a connection that it has used before closes with no answer.
// The server may have carried out both. This file finds that out from how the answer came.

// delivery is how an answer came. Its times are in milliseconds from the start of the request.
type delivery struct {
	Protocol         string `json:"protocol"`
	ConnectionReused bool   `json:"connectionReused"`
	Timing           struct {
		ConnectStart float64 `json:"connectStart"`
		SendStart    float64 `json:"sendStart"`
	} `json:"timing"`
}

const (
	// leastKeepAlive is how long a server that does not say so is taken to keep an idle connection open.
	leastKeepAlive = 1500 * time.Millisecond
	// leastFirstTry is the least time in which a request can be sent and its connection found closed, in milliseconds.
	leastFirstTry = 0.5
)

// checkResent examines a write's first answer, which may be nil. The caller holds context.mu.
func (x *exchange) checkResent(answer *delivery) {
	if answer == nil || x.checked {
		return
	}
	x.checked = true
	if x.answers > 1 { // the server has asked for a password, and so for the request once more
		return
	}
	// The browser tells of the first sending, and times the last.
	lastSent := time.Duration(answer.Timing.SendStart * float64(time.Millisecond))
	sentLater := x.firstSent > 0 && lastSent > x.firstSent
	// A server close by may close the connection sooner than that news comes. Then the answer is on a new one, though an old one was free.
	leftConnection := answer.Protocol == "http/1.1" && !answer.ConnectionReused && answer.Timing.ConnectStart > leastFirstTry && x.hadIdleConnection()
	x.Resent = sentLater || leftConnection
}

// hadIdleConnection reports whether the page's own server had a connection open for the write, which no other request has taken.
func (x *exchange) hadIdleConnection() bool {
	t, origin := x.tab, originOf(x.URL)
	own := t.lastRequest(x.id)
	if origin != originOf(x.Page) || own.frame != t.mainFrame() {
		return false
	}
	var latest *Request
	for _, other := range slices.Backward(t.traffic.entries) {
		if other == own || originOf(other.URL) != origin {
			continue
		}
		if other.ended.IsZero() || other.ended.After(x.Released) {
			return false
		}
		if other.overNetwork && (latest == nil || other.ended.After(latest.ended)) {
			latest = other
		}
		if other.Kind == "Document" && other.frame == t.mainFrame() {
			// A file that was only revalidated shows the cache's headers, which never say that the connection has closed.
			if other.overNetwork && keepAliveOf(other) == 0 {
				return false
			}
			break
		}
	}
	return latest != nil && latest.frame == t.mainFrame() && x.Released.Sub(latest.ended) < keepAliveOf(latest)
}

func originOf(address string) string {
	parts := strings.SplitN(address, "/", 4)
	return strings.Join(parts[:min(len(parts), 3)], "/")
}

var keepAliveSeconds = regexp.MustCompile(`timeout=(\d+)`)

// keepAliveOf is how long the connection of a request surely stays open after it.
func keepAliveOf(r *Request) time.Duration {
	connection := strings.ToLower(header(r.ResponseHeaders, "Connection"))
	if match := keepAliveSeconds.FindStringSubmatch(header(r.ResponseHeaders, "Keep-Alive")); match != nil && connection != "close" {
		seconds, _ := strconv.Atoi(match[1]) // one that is too large counts as the largest
		return time.Duration(min(seconds, 10)-1) * time.Second
	}
	if connection == "close" || !r.keepsAlive {
		return 0
	}
	return leastKeepAlive
}
