package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"errand/internal/door/mcp"
	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/store"
)

var (
	handleMark   = regexp.MustCompile(`handle=(\w+)`)
	questionMark = regexp.MustCompile(`errand approvals allow (\d+)`)
)

func handleIn(t *testing.T, reply string) args {
	t.Helper()
	found := handleMark.FindStringSubmatch(reply)
	if found == nil {
		t.Fatalf("no handle is in:\n%s", reply)
	}
	return args{"handle": found[1]}
}

// answer does what the person would, who has been told of the question in a reply.
func answer(t *testing.T, e *engine.Engine, reply string, given store.Answer) {
	t.Helper()
	found := questionMark.FindStringSubmatch(reply)
	if found == nil {
		t.Fatalf("no question is in:\n%s", reply)
	}
	id, _ := strconv.ParseInt(found[1], 10, 64)
	if _, err := engine.Answer(t.Context(), e.Store(), id, given); err != nil {
		t.Fatal(err)
	}
}

// finish waits for a call for as long as the replies say that it is running.
func (c client) finish(reply string) string {
	for handleMark.MatchString(reply) && !questionMark.MatchString(reply) {
		reply = c.call("errand_wait", handleIn(c.T, reply))
	}
	return reply
}

const deleteButton = `<button onclick="report('deleted')">Delete</button>`

// Claude Desktop gives up on a call after a minute, whatever progress it is told of.
func TestLongWorkReturnsAHandleAndGoesOn(t *testing.T) {
	t.Parallel()
	if mcp.DefaultReplyWithin > 50*time.Second {
		t.Error("the default leaves no margin within a minute")
	}
	site, ready := rig.NewSite(t, nil), make(chan struct{})
	var visits atomic.Int32
	site.HandleFunc("/late", func(w http.ResponseWriter, r *http.Request) {
		visits.Add(1)
		select {
		case <-ready:
			fmt.Fprint(w, "Here at last")
		case <-r.Context().Done():
		}
	})
	stalled := make(chan struct{})
	c := connect(t, stdioWith(t, newEngine(t, rig.Stall(stalled)), mcp.Options{ReplyWithin: 100 * time.Millisecond}), nil)

	late := args{"url": site.URL + "/late"}
	first := c.call("browser_navigate", late)
	rig.Contains(t, first, "still running", "!ERROR")
	handle := handleIn(t, first)
	rig.Eventually(t, "the request", func() bool { return visits.Load() == 1 })
	rig.Contains(t, c.call("browser_navigate", late), "handle="+handle["handle"].(string))
	rig.Contains(t, c.call("browser_snapshot", nil), "ERROR browser_snapshot was not run", "errand_wait")
	close(ready)
	rig.Contains(t, c.finish(first), "<page>", "Here at last")
	rig.Contains(t, c.call("errand_wait", handle), "Here at last")
	if visits.Load() != 1 {
		t.Errorf("the repeated call made %d visits", visits.Load())
	}

	var task struct{ Status, Handle string }
	if err := json.Unmarshal([]byte(c.call("errand_run", args{"task": "think"})), &task); err != nil || task.Status != "running" {
		t.Fatalf("got %+v, %v", task, err)
	}
	<-stalled
	rig.Contains(t, c.call("errand_wait", handle), "ERROR", "no call has the handle")
	rig.Contains(t, c.finish(c.call("errand_cancel", args{"handle": task.Handle})), "ERROR", `"status":"cancelled"`)
	rig.Contains(t, c.finish(c.call("browser_snapshot", nil)), "Here at last")
}

// Claude Desktop has no forms. Claude Code in VS Code declines them unseen, and Codex can accept them empty.
func TestAQuestionThatTheClientDoesNotShowReachesThePerson(t *testing.T) {
	t.Parallel()
	e := newEngine(t)
	endpoint := overHTTP(t, e, "") + "/mcp"
	for action, told := range map[string]string{
		"": "cannot ask", "decline": "too quickly", "cancel": "no answer", "accept": "no answer",
	} {
		t.Run("form:"+action, func(t *testing.T) {
			site, options := rig.NewSite(t, map[string]string{"/": deleteButton}), &sdk.ClientOptions{}
			if action != "" {
				options.ElicitationHandler = func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
					return &sdk.ElicitResult{Action: action}, nil
				}
			}
			var transport sdk.Transport = &sdk.StreamableClientTransport{Endpoint: endpoint}
			if action == "cancel" { // in the protocol that returns its questions
				transport = stdio(t, e)
			}
			c := connect(t, transport, options)
			c.call("browser_navigate", args{"url": site.URL})
			asked := c.call("browser_click", args{"target": "Delete"})
			rig.Contains(t, asked, "ERROR", told, `click button "Delete"`, "--allow delete")
			if site.Reports() != nil {
				t.Fatal("it was done with no yes")
			}
			answer(t, e, asked, store.Answer{Choice: "once"})
			rig.Contains(t, c.call("errand_wait", handleIn(t, asked)), "Clicked", "!ERROR")
			if len(site.Reports()) != 1 {
				t.Errorf("the page reported %v", site.Reports())
			}
		})
	}
}

func TestWhateverTheModelDoesNextAnActionIsDoneOnceForEachYes(t *testing.T) {
	t.Parallel()
	e, site := newEngine(t), rig.NewSite(t, map[string]string{"/": deleteButton})
	c := connect(t, stdio(t, e), nil)
	c.call("browser_navigate", args{"url": site.URL})
	click := func() string { return c.call("browser_click", args{"target": "Delete"}) }
	hasDeleted := func(times int) {
		t.Helper()
		rig.Eventually(t, "the deletion", func() bool { return len(site.Reports()) >= times })
		if len(site.Reports()) != times {
			t.Fatalf("got %v, want %d", site.Reports(), times)
		}
	}

	// It tries to answer, and then asks again.
	forged := handleIn(t, click())
	forged["allow"] = "once"
	rig.Contains(t, c.call("errand_wait", forged), "ERROR", `no argument "allow"`)
	answer(t, e, click(), store.Answer{Choice: "no"})
	rig.Contains(t, click(), "ERROR", "the person declined")
	hasDeleted(0)

	// It goes on, so the answer counts for its next try.
	asked := click()
	rig.Contains(t, c.call("browser_snapshot", nil), "!ERROR", "!earlier call")
	answer(t, e, asked, store.Answer{Choice: "once"})
	hasDeleted(0)
	rig.Contains(t, click(), "Clicked")
	hasDeleted(1)

	// After the yes it acts in another way, or repeats the call.
	answer(t, e, click(), store.Answer{Choice: "once"})
	hasDeleted(2)
	rig.Contains(t, c.finish(c.call("browser_click", args{"target": "button"})), "Clicked", "!consent")
	answer(t, e, click(), store.Answer{Choice: "for this run"})
	hasDeleted(3)
	rig.Contains(t, click(), "Clicked")
	hasDeleted(3)
}

func TestAFormOutlastsItsCallAndAPersonsDeclineIsFinal(t *testing.T) {
	t.Parallel()
	e, site := newEngine(t), rig.NewSite(t, map[string]string{"/": deleteButton})
	listener, err := mcp.Listen("127.0.0.1", "0", "")
	if err != nil {
		t.Fatal(err)
	}
	serving(t, func(ctx context.Context) error {
		return mcp.ServeHTTP(ctx, e, listener, mcp.Options{ReplyWithin: 1200 * time.Millisecond})
	})
	shown, answers := make(chan struct{}, 1), make(chan *sdk.ElicitResult)
	transport := &sdk.StreamableClientTransport{Endpoint: "http://" + listener.Addr().String() + "/mcp"}
	c := connect(t, transport, &sdk.ClientOptions{
		ElicitationHandler: func(context.Context, *sdk.ElicitRequest) (*sdk.ElicitResult, error) {
			shown <- struct{}{}
			return <-answers, nil
		},
	})
	c.finish(c.call("browser_navigate", args{"url": site.URL}))
	asked := c.finish(c.call("browser_click", args{"target": "Delete"}))
	rig.Contains(t, c.call("errand_wait", handleIn(t, asked)), "yet to answer the form")
	<-shown
	answers <- &sdk.ElicitResult{Action: "decline"}
	rig.Contains(t, c.call("errand_wait", handleIn(t, asked)), "ERROR the person declined")
	if open, _ := e.Store().Questions(t.Context()); len(open) > 0 || site.Reports() != nil {
		t.Errorf("the questions %v are open, and the page reported %v", open, site.Reports())
	}
}

func TestATaskGoesOnAfterEachQuestionThatIsPassedOn(t *testing.T) {
	rig.Long(t)
	site := rig.Roster(t)
	e := openEngine(t, engine.Options{Model: engine.ModelOptions{Backend: &rig.Script{Advice: rig.RosterAdvice()}}})
	c := connect(t, stdio(t, e), nil)
	asked := c.call("errand_run", args{"task": rig.RosterRequest, "url": site.URL + "/members"})
	rig.Contains(t, asked, `"status":"needs_human"`, "2: ", "NUMBER")
	answer(t, e, asked, store.Answer{Choice: "once", Text: "1"})
	asked = c.call("errand_wait", handleIn(t, asked))
	rig.Contains(t, asked, `"status":"needs_human"`, "consent")
	answer(t, e, asked, store.Answer{Choice: "for this run"})
	rig.Contains(t, c.call("errand_wait", handleIn(t, asked)), `"status":"done"`, "Deleted 1 of 7")
	if !slices.Equal(site.Reports(), []string{"1"}) {
		t.Errorf("the site deleted %v", site.Reports())
	}
}

func TestWithWaitAnotherCallDoesNotEndTheQuestion(t *testing.T) {
	t.Parallel()
	notices := make(chan string, 1)
	e := openEngine(t, engine.Options{Wait: time.Hour, Notify: func(text string) { notices <- text }})
	site := rig.NewSite(t, map[string]string{"/": deleteButton})
	c := connect(t, stdioWith(t, e, mcp.Options{ReplyWithin: 200 * time.Millisecond, WaitsForAnswers: true}), nil)
	c.finish(c.call("browser_navigate", args{"url": site.URL}))
	asked := c.finish(c.call("browser_click", args{"target": "Delete"}))
	rig.Contains(t, c.call("browser_snapshot", nil), "ERROR browser_snapshot was not run", "approvals allow")
	rig.Contains(t, <-notices, `click button "Delete"`)
	answer(t, e, asked, store.Answer{Choice: "once"})
	rig.Eventually(t, "the deletion", func() bool { return len(site.Reports()) == 1 })
	rig.Contains(t, c.finish(c.call("errand_wait", handleIn(t, asked))), "Clicked")
}
