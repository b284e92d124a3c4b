package rig

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/coder/websocket"
)

// AppScript gives a page api(method, path, data), which sends JSON, and say(text), which shows a line.
const AppScript = `<p id=out></p><script>
const api = (method, path, data) => fetch('/api' + path, {method, body: JSON.stringify(data), headers: {'content-type': 'application/json'}});
const say = (text) => () => { out.textContent = text };
</script>`

// App is the server behind a site's /api/. It lists each request that is no GET, and each message on the socket /api/socket.
type App struct {
	mu       sync.Mutex
	received []string
	answers  map[string]http.HandlerFunc
}

// App serves one. It answers {} until it is told otherwise.
func (s *Site) App() *App {
	a := &App{answers: map[string]http.HandlerFunc{}}
	s.HandleFunc("/api/socket", a.serveSocket)
	s.HandleFunc("/api/", func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		path := strings.TrimPrefix(r.URL.Path, "/api")
		if r.Method != http.MethodGet {
			a.note(r.Method + " " + path + " " + string(body))
		}
		a.mu.Lock()
		answer := a.answers[path]
		a.mu.Unlock()
		if answer == nil {
			answer = Answer(http.StatusOK, "{}")
		}
		answer(w, r)
	})
	return a
}

// Answer replies with a status and a body, which is JSON or HTML as its first character says.
func Answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if strings.HasPrefix(body, "{") {
			w.Header().Set("Content-Type", "application/json")
		}
		w.Header().Set("Access-Control-Allow-Origin", "*")
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	}
}

// On sets the answer for a path under /api.
func (a *App) On(path string, answer http.HandlerFunc) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.answers[path] = answer
}

// serveSocket answers a message with the word "forbidden" in it with an error, and any other with success.
func (a *App) serveSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := websocket.Accept(w, r, nil)
	for err == nil {
		var message []byte
		if _, message, err = socket.Read(r.Context()); err != nil {
			return
		}
		a.note("MESSAGE " + string(message))
		reply := `{"ok": true}`
		if strings.Contains(string(message), "forbidden") {
			reply = `{"error": "That van is in the workshop"}`
		}
		err = socket.Write(r.Context(), websocket.MessageText, []byte(reply))
	}
}

func (a *App) note(request string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.received = append(a.received, strings.TrimSpace(request))
}

// Received lists the requests that have a text in them, each as its method, its path and its body.
func (a *App) Received(text string) []string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(a.received), func(request string) bool { return !strings.Contains(request, text) })
}

// Slowly answers after as long as a distant server takes.
func Slowly(answer http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		time.Sleep(500 * time.Millisecond)
		answer(w, r)
	}
}
