package guard

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"errand/internal/guard/request"
	"errand/internal/guard/site"
	"errand/tool"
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
	// FromTimer is from a page that has been touched, but by a timer of its own, or long afterwards.
	FromTimer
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

// Nature is what the evidence says that a request is.
type Nature int

// The natures.
const (
	// Reading changes nothing, or signs in.
	Reading Nature = iota
	// Incidental is a site's own bookkeeping, such as counting a click. --read-only drops it.
	Incidental
	// Doubtful is a beacon of unknown purpose. It goes only where sending is allowed, and nobody is asked.
	Doubtful
	// Reversible is a change that one click undoes. Only --read-only refuses it.
	Reversible
	// Writing needs permission.
	Writing
	// Refused is what the page tries again after a no.
	Refused
)

// Entry is a value that was given to a field.
type Entry struct {
	Label, Text string
	// Typed is false for a choice, and Sought true for the words of a search.
	Typed, Sought bool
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
	// wrote is true once the cause has sent something, and declined once it has been refused.
	wrote, declined bool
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
	cause.Reversible = cause.Reversible || cause.InMenu && !cause.Alters && (j.opensMenu || j.cause.Reversible && !j.wrote)
	j.cause, j.wrote, j.declined, j.opensMenu = cause, false, false, false
}

// End withdraws the latest input's grant. What its label has said stays known, for a menu that it has opened.
func (j *Judge) End() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.opensMenu = j.cause.Reversible && !j.wrote || j.opensMenu && j.cause == Cause{}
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

// Classify says what a request is. For Writing, it also gives the effect, and whether the input's grant covers that.
func (j *Judge) Classify(out Outgoing) (nature Nature, effect tool.Effect, granted bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	nature, effect = j.natureOf(out), tool.Send
	if out.Deletes() {
		effect = tool.Delete
	}
	if nature == Writing || nature == Reversible {
		if j.declined || out.Source != FromInput && j.wasRefused(out) {
			return Refused, effect, false
		}
		j.wrote = true
	}
	return nature, effect, j.cause.Covers(effect) && !j.unknown[out.Identity()]
}

// natureOf weighs the evidence, the strongest first. What none of it speaks for is a write.
func (j *Judge) natureOf(out Outgoing) Nature {
	if request.IsSafe(out.Method) && !out.IsMutation() {
		return j.natureOfSafe(out)
	}
	typed := j.carries(out, func(e Entry) bool { return e.Typed && !e.Sought })
	switch {
	case out.Reads(), j.reads[out.Kind()], out.SignsIn():
		return Reading
	case j.cause.SignsIn && out.Source != FromTimer && j.cause.Granted == "" && (!out.Deletes() || !typed && out.Method == http.MethodDelete):
		j.entries = nil
		return Reading
	case out.Measures(out.Elsewhere()) && !typed, out.Notes() && !typed && j.cause.Granted == "" && !j.cause.Reversible:
		return Incidental
	case j.wasRefused(out):
		return Writing
	}
	if nature, ok := j.asRoutine(out); ok && !typed {
		return nature
	}
	switch {
	case j.looks(out, typed):
		return Reading
	case out.KeepsView() && !typed && !j.cause.Alters && !j.cause.Submits && (j.cause.ChoosesRows || j.cause.Searches):
		return Incidental
	case j.isReversible(out) && !typed:
		return Reversible
	case out.Carrier == ByBeacon && !out.Writes() && (!typed && !out.NamesRecord() || out.Elsewhere()):
		return Doubtful
	}
	return Writing
}

// natureOfSafe judges a GET. It writes if its address deletes, or if it is a form that was allowed to send.
func (j *Judge) natureOfSafe(out Outgoing) Nature {
	deletes := Request(out.Method, out.URL, "") == tool.Delete
	switch {
	case out.Source != FromInput, out.Method != http.MethodGet:
		return Reading
	case out.Carrier == ByScript && deletes, j.cause.Granted != "" && !j.wrote && (deletes || j.cause.Submits && out.Carrier == ByNavigation && j.carriesAny(out)):
		return Writing
	}
	return Reading
}

// wasRefused is false for a request that the page was making by itself before that.
func (j *Judge) wasRefused(out Outgoing) bool {
	_, routine := j.routine[out.Likeness()]
	return j.refused[out.Kind()] && !routine
}

func (j *Judge) carries(out Outgoing, counts func(Entry) bool) bool {
	return slices.ContainsFunc(j.entries, func(e Entry) bool { return counts(e) && out.Carries(e.Text) })
}

func (j *Judge) carriesAny(out Outgoing) bool {
	return j.carries(out, func(e Entry) bool { return !e.Sought })
}

// asRoutine gives the nature of a request that the page makes with no input, now or as it has before.
// A form that sends itself and a deletion are never routine.
func (j *Judge) asRoutine(out Outgoing) (Nature, bool) {
	key, nature := out.Likeness(), Reading
	if out.Writes() || out.Carrier == ByBeacon {
		key, nature = out.Identity(), Incidental
	}
	unprompted := out.Source == FromOpening || out.Source != FromInput && !out.Writes()
	if unprompted && out.Carrier != ByNavigation && !out.Deletes() {
		remember(&j.routine, key, nature)
		remember(&j.routine, out.Kind(), nature)
	}
	nature, known := j.routine[key]
	return nature, known
}

// looks is true for a search, a pager or a sort whose request has the arguments for that.
func (j *Judge) looks(out Outgoing, typed bool) bool {
	cause := j.cause
	loadsSo, known := j.routine[out.Kind()]
	sought := slices.ContainsFunc(j.entries, func(e Entry) bool {
		return (e.Sought || cause.Searches) && out.Carries(e.Text) || cause.Edits && !cause.Submits && e.Typed && out.Seeks(e.Text)
	})
	switch {
	case out.Writes():
		return false
	case out.OnlyChoosesRows(), cause.Edits && !cause.Submits && out.Checks():
		return true
	case cause.Searches && cause.Granted == "":
		return sought || out.Carrier == ByNavigation || out.MayLook() || out.PlacesRows()
	case cause.Edits && sought:
		return true
	case typed:
		return false
	}
	return out.MayLook() && (!cause.Alters || j.wrote) || out.PlacesRows() && (cause.ChoosesRows || known && loadsSo == Reading)
}

// isReversible needs the label to say so, and the request not to say worse. A DELETE may take a star away.
func (j *Judge) isReversible(out Outgoing) bool {
	if out.Deletes() {
		return j.cause.Reversible && out.Method == http.MethodDelete && out.Marks()
	}
	return j.cause.Granted == "" && (j.cause.Reversible || j.cause.Drags && out.Marks())
}
