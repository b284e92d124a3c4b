package guard

import (
	"cmp"
	"net/http"
	"slices"

	"errand/internal/guard/request"
	"errand/tool"
)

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

// Classify says what a request is. For Writing, it also gives the effect, and whether the input's grant covers that.
func (j *Judge) Classify(out Outgoing) (nature Nature, effect tool.Effect, granted bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	nature, effect = j.natureOf(out), tool.Send
	tidiesUp := j.cause.Granted != "" && out.IsAboutDraft() // saving or sending does away with the draft
	if out.Deletes() && !tidiesUp || j.cause.Suspected == tool.Delete {
		effect = tool.Delete
	}
	if nature == Writing || nature == Reversible {
		if j.declined || out.Source != FromInput && j.wasRefused(out) {
			return Refused, effect, false
		}
		j.firstWrite = cmp.Or(j.firstWrite, out.Request)
	}
	return nature, effect, j.cause.Covers(effect) && !j.unknown[out.Identity()]
}

// natureOf weighs the evidence, the strongest first. What none of it speaks for is a write.
func (j *Judge) natureOf(out Outgoing) Nature {
	if request.IsSafe(out.Method) && !out.IsMutation() {
		return j.natureOfSafe(out)
	}
	typed := j.carries(out, func(e Entry) bool { return e.Typed && !e.Sought })
	refused := j.wasRefused(out)
	if !typed && !refused {
		j.learnRoutine(out)
	}
	routine, isRoutine := j.routine[routineKey(out)]
	switch {
	case out.Reads(), j.reads[out.Kind()], out.SignsIn() && !typed, out.Idles() && out.Source != FromInput:
		return Reading
	case j.signsIn(out):
		j.entries = nil
		return Reading
	case !typed && j.isBookkeeping(out):
		return Incidental
	case j.cause.Abandons && out.Carrier == ByNavigation && !out.Deletes():
		return Incidental
	case out.Parting && !typed && !out.Writes():
		return Doubtful
	case refused:
		return Writing
	case !typed && isRoutine:
		return routine
	case j.looks(out, typed):
		j.looked = j.looked || out.Source == FromInput
		for i, entry := range j.entries { // what it has carried were filters
			j.entries[i].Sought = entry.Sought || !entry.Typed && out.Carries(entry.Text)
		}
		return Reading
	case !typed && j.isReversible(out):
		return Reversible
	case out.Carrier == ByBeacon && !out.Writes() && (!typed && !out.NamesRecord() || out.Elsewhere()):
		return Doubtful
	}
	return Writing
}

// signsIn is true for what a form for signing in sends, unless it names some other change.
func (j *Judge) signsIn(out Outgoing) bool {
	return j.cause.SignsIn && j.cause.Granted == "" && out.Source == FromInput && (!out.Writes() || out.IsAboutSession())
}

// isBookkeeping is true when the site counts a click, notes that something was opened, or keeps how things are shown.
func (j *Judge) isBookkeeping(out Outgoing) bool {
	cause := j.cause
	opens := cause.Granted == "" && !cause.Reversible && !cause.Alters
	keepsView := out.KeepsView() && !cause.Alters && !cause.Submits && (cause.ChoosesRows || cause.Searches)
	_, keepsState := j.routine[stateKey(out)]
	return out.Measures(out.Elsewhere()) || opens && (out.Notes() || keepsState && !cause.Edits && !cause.Submits) || keepsView
}

// natureOfSafe judges a GET. It writes if its address deletes, or if it is the first request of a form that was allowed or
// suspected to send, and does not look like a read.
func (j *Judge) natureOfSafe(out Outgoing) Nature {
	cause, deletes := j.cause, Request(out.Method, out.URL, "") == tool.Delete
	switch {
	case out.Source != FromInput, out.Method != http.MethodGet, j.reads[out.Kind()]:
		return Reading
	case j.declined && cause.Submits && out.Carrier == ByNavigation: // a form whose script has failed sends itself
		return Refused
	case deletes && (out.Carrier == ByScript || cause.Granted != ""):
		return Writing
	case j.followsWrite(out), j.looked, out.Carrier != ByNavigation && (len(out.Fields) == 0 || out.Elsewhere()):
		return Reading
	case cause.Granted != "" && cause.Submits && out.Carrier == ByNavigation && j.carriesAny(out):
		return Writing
	case cause.Suspected == "" || !cause.Submits || cause.Searches || cause.Reversible:
		return Reading
	}
	if j.looked = out.Reads() || out.MayLook() || out.PlacesRows() || out.Filters(); j.looked {
		return Reading
	}
	return Writing
}

// followsWrite is true if the input has set off a write before this request. One that waits is classified more than once.
func (j *Judge) followsWrite(out Outgoing) bool {
	return j.firstWrite != nil && j.firstWrite != out.Request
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

// routineKey is the same for the turns of a poll. For one that says that it writes, not even a number may differ.
func routineKey(out Outgoing) string {
	if out.Writes() || out.Carrier == ByBeacon {
		return out.Identity()
	}
	return out.Likeness()
}

// stateKey is the same for all that is PUT at one address. A page that does so by itself keeps its own state there.
func stateKey(out Outgoing) string { return out.Method + " " + out.Address() }

// learnRoutine notes a request that the page makes with no input. A form that sends itself and a deletion are never routine.
func (j *Judge) learnRoutine(out Outgoing) {
	var unprompted bool
	switch out.Source {
	case FromOpening:
		unprompted = true
	case FromArrival, FromIdle:
		unprompted = !out.Writes()
	case FromTimer:
		unprompted = !out.Writes() && !out.HasWords() && !out.NamesRecord()
	case FromInput:
	}
	if !unprompted || out.Carrier == ByNavigation || out.Deletes() {
		return
	}
	nature := Reading
	if out.Writes() || out.Carrier == ByBeacon {
		nature = Incidental
	}
	remember(&j.routine, routineKey(out), nature)
	remember(&j.routine, out.Kind(), nature)
	if out.Method == http.MethodPut {
		remember(&j.routine, stateKey(out), nature)
	}
}

// looks is true for a search, a pager or a sort whose request has the arguments for that.
func (j *Judge) looks(out Outgoing, typed bool) bool {
	cause := j.cause
	filling := cause.Edits && !cause.Submits
	sought := j.carries(out, func(e Entry) bool { return e.Sought })
	seeks := slices.ContainsFunc(j.entries, func(e Entry) bool { return e.Typed && out.Seeks(e.Text) })
	suggests := filling && seeks
	// A whole form is posted, and only the name of its field says that what was typed is a search.
	postsTyped := seeks && typed && out.Carrier == ByNavigation && !cause.Searches
	loadsSo, known := j.routine[out.Kind()]
	switch {
	case out.Writes(), postsTyped:
		return false
	case suggests, filling && out.Checks(), cause.Granted == "" && (cause.Looks || out.Follows(cause.Link)):
		return true
	case filling && slices.ContainsFunc(j.entries, func(e Entry) bool { return !e.Typed && out.PlacesRowsBy(e.Text) }):
		return true
	case cause.Searches && cause.Granted == "":
		return sought || cause.Submits && out.Carrier == ByNavigation || out.MayLook() || out.PlacesRows()
	case out.OnlyChoosesRows() && (cause.ChoosesRows || !cause.Alters && !out.NamesRecord()):
		return true
	case typed:
		return false
	case out.PlacesRows() && known && loadsSo == Reading, out.MayLook() && (!cause.Alters || j.followsWrite(out)):
		return true
	}
	return out.PlacesRows() && cause.ChoosesRows && !j.carriesAny(out) // the Next of a questionnaire carries its answers
}

// isReversible needs the label to say so, and the request not to say worse. A DELETE may take a star away.
func (j *Judge) isReversible(out Outgoing) bool {
	if out.Deletes() {
		return j.cause.Reversible && out.Method == http.MethodDelete && out.Marks()
	}
	return j.cause.Granted == "" && !out.Commits() && (j.cause.Reversible || j.cause.Drags && out.Marks())
}
