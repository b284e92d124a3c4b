package guard

import (
	"slices"
	"strings"
	"sync"

	"errand/internal/guard/request"
	"errand/internal/guard/site"
)

// Source is how a request came about.
type Source int

// The sources.
const (
	// FromInput is during an input to the page, or shortly after.
	FromInput Source = iota
	// FromArrival is from a page that an input has led to, and FromOpening from one that was opened by its address.
	// Neither has been touched since.
	FromArrival
	FromOpening
	// FromTimer is from a timer that the page had running before a recent input. It may be a poll, or send what the input has queued.
	FromTimer
	// FromIdle is long after any input, or from a frame of another site that has had none.
	FromIdle
)

// Carrier is how a request travels.
type Carrier int

// The carriers. ByScript is fetch, XMLHttpRequest or a WebSocket.
const (
	ByScript Carrier = iota
	ByNavigation
	ByBeacon
)

// Outgoing is a request that waits to leave the browser.
type Outgoing struct {
	*request.Request
	Source  Source
	Carrier Carrier
	// Parting is true when its page sends it while it is being left.
	Parting bool
	// Page is the address of its tab.
	Page string
}

// Site is the one that it goes to.
func (o Outgoing) Site() string {
	if rest, isSocket := strings.CutPrefix(o.URL, "ws"); isSocket {
		return site.Of("http" + rest)
	}
	return site.Of(o.URL)
}

// Elsewhere is true when that is not its page's.
func (o Outgoing) Elsewhere() bool { return o.Site() != site.Of(o.Page) }

// Entry is a value that was given to a field.
type Entry struct {
	Label, Text string
	// Typed is false for a choice, and Sought true for the words of a search.
	Typed, Sought bool
	// Ticks is true for a checkbox or a radio button. Its text is what a form sends for it, which no page shows.
	Ticks bool
}

const (
	// maxEntries and maxRequests bound what a Judge keeps of fields and of requests.
	maxEntries  = 100
	maxRequests = 2000
)

// Judge tells a session's writes from its reads. The zero value is ready. It is safe for concurrent use, and never waits.
type Judge struct {
	mu    sync.Mutex
	cause Cause
	// firstWrite is the first that the cause has set off, or nil.
	firstWrite *request.Request
	// looked is true once the cause has turned out to read, and declined once it has been refused.
	looked, declined bool
	// opensMenu is true after a reversible command that has sent nothing.
	opensMenu bool
	entries   []Entry
	// routine holds the requests that pages have made with no input, by likeness or identity, and reads holds the kinds that only read.
	routine map[string]Nature
	reads   map[string]bool
	// refused holds the kinds of request that were not allowed, and unknown the identities of those whose outcome is not known.
	refused, unknown map[string]bool
}

func remember[V any](table *map[string]V, key string, value V) {
	if *table == nil || len(*table) == maxRequests {
		*table = map[string]V{}
	}
	(*table)[key] = value
}

// Begin comes before an input. A choice in the menu that a command such as Move has opened is part of that command.
func (j *Judge) Begin(cause Cause) {
	j.mu.Lock()
	defer j.mu.Unlock()
	cause.Reversible = cause.Reversible || cause.InMenu && !cause.Alters && (j.opensMenu || j.cause.Reversible && j.firstWrite == nil)
	j.cause, j.firstWrite, j.looked, j.declined, j.opensMenu = cause, nil, false, false, false
}

// End withdraws the latest input's grant. What its label has said stays known, for a menu that it has opened.
func (j *Judge) End() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.opensMenu = j.cause.Reversible && j.firstWrite == nil || j.opensMenu && j.cause == Cause{}
	j.cause, j.declined = Cause{}, false
}

// Cause is the latest input.
func (j *Judge) Cause() Cause {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.cause
}

// Amend changes what is known of that input.
func (j *Judge) Amend(change func(*Cause)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change(&j.cause)
}

// Enter notes a field's new value, in place of an earlier one.
func (j *Judge) Enter(entry Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = slices.DeleteFunc(j.entries, func(old Entry) bool { return old.Label == entry.Label })
	j.entries = append(j.entries[max(0, len(j.entries)-maxEntries):], entry)
}

// Entries are the values that have been entered and not saved, without the words of searches.
func (j *Judge) Entries() []Entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(j.entries), func(e Entry) bool { return e.Sought })
}

// Saved forgets the entries that a request has taken to the site.
func (j *Judge) Saved(r *request.Request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = slices.DeleteFunc(j.entries, func(e Entry) bool { return !e.Typed || r.Carries(e.Text) })
}

// Leave forgets all entries, once their page has gone.
func (j *Judge) Leave() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.entries = nil
}

// OnlyReads notes that the person has said so of a kind of request.
func (j *Judge) OnlyReads(r *request.Request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	remember(&j.reads, r.Kind(), true)
}

// Refuse notes a no. It holds for the rest of the input, and for that kind of request if the page makes it by itself.
func (j *Judge) Refuse(r *request.Request) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.declined = true
	remember(&j.refused, r.Kind(), true)
}

// Lost notes a request whose outcome is not known. Sending it again needs the person's own yes.
func (j *Judge) Lost(r *request.Request, lost bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	remember(&j.unknown, r.Identity(), lost)
}

// WasLost reports whether the same request has gone before, with an unknown outcome.
func (j *Judge) WasLost(r *request.Request) bool {
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.unknown[r.Identity()]
}
