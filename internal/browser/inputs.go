package browser

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"

	"errand/internal/browser/cdp"
	"errand/internal/guard"
	"errand/internal/guard/request"
)

const (
	// afterInput is how long after an input a request still counts as set off by it.
	afterInput = 15 * time.Second
	// reportLag bounds the time between a page's word of a request and the request itself, whichever comes first.
	reportLag = 250 * time.Millisecond
	// inputsBinding is the function by which watch.ts tells of input and of the page's own requests.
	inputsBinding = "__errandTell"
)

// inputs is what a tab knows of who has acted on its page, and so of how its requests come about. Guarded by context.mu.
type inputs struct {
	// byPerson is true from the person's own input until errand's next action. What the page sends then is theirs.
	byPerson bool
	// recorded is true for a tab that a recording follows.
	recorded bool
	// touched is true once the page has had errand's input, and led if an input has brought the tab to it.
	touched, led bool
	// isPopup is true until the first page of a tab that an input has opened has come.
	isPopup bool
	// leaving is true from when the request for the tab's next page has gone until that page, or the action's end, has come.
	leaving bool
	// running is true during an input, last is when it ended, and frames are those that it went to, if known.
	running bool
	last    time.Time
	frames  []proto.FrameID
	// repeats holds the identities of the requests that an input which is done again must send, until it has.
	repeats []string

	own []ownRequest
	// announced holds the requests with a body that the page has begun and that have not been paused yet, and paused the reverse.
	announced, paused map[network.RequestID]time.Time
}

// ownRequest is one that a timer of the page's own has begun. Its body is only the start of the real one, or empty.
type ownRequest struct {
	URL, Body string
	told      time.Time
}

func (o ownRequest) is(r *request.Request) bool {
	address, _, _ := strings.Cut(o.URL, "#")
	return address == r.URL && strings.HasPrefix(r.Body, o.Body)
}

func (in *inputs) begin(a action) {
	in.byPerson, in.leaving = false, false
	if a.input {
		in.touched, in.running, in.frames = true, true, a.frames
	}
	if a.resumes && !a.input { // an address is opened
		in.last = time.Time{}
	}
}

func (in *inputs) end() {
	in.leaving = false
	if in.running {
		in.running, in.last = false, time.Now()
	}
}

func (in *inputs) isRecent() bool { return in.running || time.Since(in.last) < afterInput }

// inherit makes a new tab's requests count as its opener's would.
func (in *inputs) inherit(opener *inputs) {
	in.byPerson = opener.byPerson
	if opener.touched && opener.isRecent() {
		in.touched, in.isPopup, in.last = true, true, time.Now()
	}
}

// arrive notes a new page. A popup's first one may do the whole work of the click that opened it.
func (in *inputs) arrive() {
	in.touched, in.led, in.isPopup, in.leaving = in.isPopup, in.isRecent(), false, false
}

// sourceOf says how a request came about. A frame of another site that has had no input acts by itself, as an advert does.
func (in *inputs) sourceOf(r *request.Request, frame proto.FrameID, foreign bool) guard.Source {
	in.own = slices.DeleteFunc(in.own, func(o ownRequest) bool { return time.Since(o.told) > reportLag })
	switch i := slices.IndexFunc(in.own, func(o ownRequest) bool { return o.is(r) }); {
	case !in.touched && in.led:
		return guard.FromArrival
	case !in.touched:
		return guard.FromOpening
	case !in.isRecent(), foreign && in.frames != nil && !slices.Contains(in.frames, frame):
		return guard.FromIdle
	case i >= 0:
		in.own = slices.Delete(in.own, i, i+1)
		return guard.FromTimer
	}
	return guard.FromInput
}

// announce notes a request that the page has begun. An action waits until it has been paused, though not for its end.
func (in *inputs) announce(event *network.EventRequestWillBeSent) {
	if !request.IsSafe(event.Request.Method) {
		pair(event.RequestID, &in.announced, in.paused)
	}
}

func (in *inputs) pause(id network.RequestID) { pair(id, &in.paused, in.announced) }

// pair strikes a request off the other list, or else puts it on its own.
func pair(id network.RequestID, own *map[network.RequestID]time.Time, other map[network.RequestID]time.Time) {
	if _, met := other[id]; met {
		delete(other, id)
		return
	}
	fresh := map[network.RequestID]time.Time{id: time.Now()}
	for old, since := range *own {
		if time.Since(since) < reportLag {
			fresh[old] = since
		}
	}
	*own = fresh
}

func (in *inputs) announcedWait() (wait time.Duration) {
	for _, since := range in.announced {
		wait = max(wait, time.Until(since.Add(reportLag)))
	}
	return wait
}

func (t *Tab) watchInputs(session *cdp.Session) {
	c := t.context
	onEvent(c, session, runtime.BindingCalled, func(event *runtime.EventBindingCalled) {
		told := ownRequest{told: time.Now()}
		switch {
		case event.Name != inputsBinding || json.Unmarshal([]byte(event.Payload), &told) != nil:
		case told.URL != "":
			t.noteOwn(told)
		case c.actor == nil:
			t.inputs.byPerson = true
			t.noteRecordedInput()
			t.sortAgain(func(*Held) bool { return true })
		}
	})
	cdp.Send(session, runtime.AddBinding, runtime.AddBindingParams{Name: inputsBinding})
}

// noteOwn takes the page's word for a request that may be waiting already. The caller holds context.mu.
func (t *Tab) noteOwn(told ownRequest) {
	found := false
	t.sortAgain(func(held *Held) bool {
		if found || held.Source != guard.FromInput || !told.is(held.Request) || time.Since(held.since) > reportLag {
			return false
		}
		found, held.Source = true, guard.FromTimer
		return true
	})
	if !found {
		t.inputs.own = append(t.inputs.own, told)
	}
}
