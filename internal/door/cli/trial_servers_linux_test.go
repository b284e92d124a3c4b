package cli_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"errand/internal/rig"
	"errand/model"
)

// cut says which reply of a server breaks off, and where.
type cut struct {
	replies atomic.Int32
	share   float64
	// cleanly ends it as a whole one would, as a proxy may.
	cleanly bool
}

func newCut(r *trial, replies int32) *cut {
	r.point = 1 + r.dice.Int32N(replies)
	return &cut{share: r.dice.Float64(), cleanly: r.dice.IntN(2) == 0}
}

// reply sends a body in two parts, with an event before each and one after, or breaks off if it is c's turn.
func (r *trial) reply(w http.ResponseWriter, body string, c *cut) {
	send := func(part string) {
		_, _ = io.WriteString(w, part)
		_ = http.NewResponseController(w).Flush()
	}
	if r.event(); c != nil && c.replies.Add(1) == r.point && r.first.underWay() {
		send(body[:int(c.share*float64(len(body)))])
		if r.hit(); c.cleanly {
			return
		}
		panic(http.ErrAbortHandler)
	}
	send(body[:len(body)/2])
	r.event()
	send(body[len(body)/2:])
	r.event()
}

const (
	eventsInAReply = 3
	// enquiries is how many effects a chore has.
	enquiries = 3
)

// desk is a site with a form for each enquiry. It takes one as often as it is sent.
type desk struct {
	*rig.Site
	// style is how its forms answer: with a page, with a redirect, or to a script.
	style string
	cut   *cut

	mu       sync.Mutex
	received []enquiry
}

type enquiry struct {
	number, note, token string
	at                  time.Time
}

// codeOf is what an enquiry's page says after its form, and a workflow reads.
func codeOf(number string) string { return "K" + strings.Repeat(number, 40) }

func newDesk(r *trial) *desk {
	d := &desk{Site: rig.NewSite(r, nil), style: oneOf(r, "page", "redirect", "script")}
	page := func(w http.ResponseWriter, format string, args ...any) {
		body := fmt.Sprintf("<!doctype html><title>Desk</title>"+format, args...)
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		r.reply(w, body, d.cut)
	}
	d.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { page(w, "%s", d.next()) })
	d.HandleFunc("GET /thanks", func(w http.ResponseWriter, _ *http.Request) { page(w, "<h1>Received</h1>%s", d.next()) })
	d.HandleFunc("GET /enquiry/{n}", func(w http.ResponseWriter, request *http.Request) {
		script := map[string]string{"script": ` onsubmit="fetch('', {method: 'POST', body: new FormData(this)}).then(r => r.text()).then(t => document.body.innerHTML = t); return false"`}
		n := request.PathValue("n")
		page(w, `<form method=post%s><input name=note aria-label=Note><button>Send enquiry %s</button><input type=hidden name=token value=t></form><dl><dt>Code<dd>%s</dl>`, script[d.style], n, codeOf(n))
	})
	d.HandleFunc("POST /enquiry/{n}", func(w http.ResponseWriter, request *http.Request) {
		got := enquiry{request.PathValue("n"), request.FormValue("note"), request.FormValue("token"), time.Now()}
		d.mu.Lock()
		d.received = append(d.received, got)
		if d.mu.Unlock(); d.style == "redirect" {
			r.event()
			http.Redirect(w, request, "/thanks", http.StatusSeeOther)
			return
		}
		page(w, "<h1>Received</h1>%s", d.next())
	})
	return d
}

func (d *desk) got(number string) []enquiry {
	d.mu.Lock()
	defer d.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(d.received), func(e enquiry) bool { return e.number != number })
}

// numbers names the enquiries.
func numbers() (all []string) {
	for i := range enquiries {
		all = append(all, strconv.Itoa(i+1))
	}
	return all
}

func (d *desk) next() string {
	for _, n := range numbers() {
		if len(d.got(n)) == 0 {
			return fmt.Sprintf(`<a href="/enquiry/%s">Open enquiry %[1]s</a>`, n)
		}
	}
	return "<p>Nothing is left to send.</p>"
}

// clerk is a scripted model that goes by what it was told last, and so sends nothing twice unless errand misleads it.
type clerk struct {
	*trial
	cut      *cut
	requests atomic.Int32
	// apart puts a process of its own between it and errand.
	apart bool

	mu             sync.Mutex
	behind, listen string
	server         *exec.Cmd
}

var (
	// told finds the last thing in a message that a clerk acts on, once what it did itself is taken out.
	told    = regexp.MustCompile(`(?s).*(Nothing is left to send|("(Open|Send) enquiry (\d)" \[e\d+\]))`)
	ownDeed = regexp.MustCompile(`(?m)Clicked ".*$|^- .*$`)
)

func (c *clerk) decide(messages []model.Message) string {
	var last, before, form string
	for _, message := range messages {
		if message.Role == model.User && !strings.Contains(message.Content, "the reply ") {
			if last, before = ownDeed.ReplaceAllString(message.Content, ""), last; strings.Contains(last, `"Send enquiry`) {
				form = last
			}
		}
	}
	seen, failed := told.FindStringSubmatch(last), func(text string) bool { return strings.Contains(text, "Error: ") }
	switch {
	case failed(last) && failed(before):
		return `"tool": "give_up", "reason": "the site does not work"`
	case failed(last), strings.Contains(last, "cut short"):
	case strings.Contains(last, "Typed") && told.MatchString(form):
		return fmt.Sprintf(`"tool": "browser_click", "target": %q`, told.FindStringSubmatch(form)[2])
	case seen == nil:
	case seen[3] == "Open":
		return fmt.Sprintf(`"tool": "browser_click", "target": %q`, seen[2])
	case seen[3] == "Send":
		return fmt.Sprintf(`"tool": "browser_type", "target": "Note", "text": "note %s"`, seen[4])
	default:
		return `"tool": "done", "answer": "All are sent."`
	}
	return fmt.Sprintf(`"tool": "browser_navigate", "url": %q`, c.desk.URL)
}

func (c *clerk) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Messages []model.Message }
	if err := json.NewDecoder(r.Body).Decode(&request); err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	c.requests.Add(1)
	var body strings.Builder
	for piece := range slices.Chunk([]byte(`{"thought": "next", "action": {`+c.decide(request.Messages)+`}}`), 16) {
		fmt.Fprintf(&body, `data: {"choices":[{"delta":{"content":%q}}]}`+"\n\n", piece)
	}
	c.reply(w, body.String()+`data: {"choices":[{"delta":{},"finish_reason":"stop"}]}`+"\n\ndata: [DONE]\n\n", c.cut)
}

// serve returns the address for errand.
func (c *clerk) serve() string {
	site := rig.NewSite(c, nil)
	if site.Handle("/v1/", c); !c.apart {
		return site.URL
	}
	c.behind = site.URL
	c.revive()
	c.Cleanup(c.die)
	return "http://" + c.listen
}

// With this variable the test binary passes requests on to the address in it, so that a model's server can be killed.
const beAServer = "TEST_AS_SERVER_FOR"

func init() {
	if behind, _ := url.Parse(os.Getenv(beAServer)); behind != nil && behind.Host != "" {
		listener, err := net.FileListener(os.NewFile(3, "listener"))
		if err == nil {
			err = http.Serve(listener, httputil.NewSingleHostReverseProxy(behind))
		}
		panic(err)
	}
}

// revive starts that process, if it is wanted and is not running.
func (c *clerk) revive() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.apart || c.server != nil {
		return
	}
	listener, err := net.Listen("tcp", cmp.Or(c.listen, "127.0.0.1:0"))
	if err != nil {
		c.Error(err)
		return
	}
	defer listener.Close()
	socket, _ := listener.(*net.TCPListener).File() // Start fails without it
	defer socket.Close()
	self, _ := os.Executable()
	server := exec.Command(self)
	server.Env, server.ExtraFiles, server.SysProcAttr = []string{beAServer + "=" + c.behind}, []*os.File{socket}, &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := server.Start(); err != nil {
		c.Error(err)
		return
	}
	c.server, c.listen = server, listener.Addr().String()
}

func (c *clerk) die() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.server != nil {
		_ = c.server.Process.Kill()
		_ = c.server.Wait()
		c.server = nil
	}
}
