package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"errand/internal/guard"
	"errand/internal/guard/proof"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

// promptly is how soon a control whose label names no effect must send a write, for the write to count as its own.
const promptly = 500 * time.Millisecond

// InputKind is what a person has done to a page.
type InputKind int

// The kinds. The zero value is for what gives a page no input, such as opening an address.
const (
	Pressing InputKind = iota + 1
	Typing
	Choosing
	Ticking
	Keying
	Dropping
	Uploading
	// Answering is for a native dialog.
	Answering
)

// Witnessed is an input that a person has given, with what followed until their next.
type Witnessed struct {
	Kind InputKind
	When time.Time
	// Element is of Before. It is nil for an upload and for an answer.
	Element *view.Element
	// Value is what a field was given, and Key what was pressed, after any typing.
	Value, Key string
	// Effect is what the control's label or the dialog's message says.
	Effect tool.Effect
	// Before and After are nil if the page could not be read.
	Before, After *view.Page
	// Interrupted is true if it brought up a native dialog, and Posted if opening its address would not bring After back.
	Interrupted, Posted bool
	// Requests are those that may write. They have all been let go.
	Requests []proof.Exchange
}

// Testimony is what a call that had given the same input would have noted.
type Testimony struct {
	Effect  tool.Effect
	Writes  []trace.Write
	Changes *trace.Changes
	// SignedIn is true if a form for signing in has been sent.
	SignedIn bool
}

// Witness judges a person's input after the fact, as a call judges its own. Inputs must be given in their order.
func (s *Session) Witness(ctx context.Context, w Witnessed) Testimony {
	defer func(latest *view.Page) { s.page = latest }(s.page)
	call := &Call{before: w.Before, HadEffect: w.Effect != "" && !w.Effect.Harmless()}
	call.Trace.Changes = &trace.Changes{}
	s.page = w.Before
	guessed := s.noteWitnessed(context.WithValue(ctx, callKey{}, call), w)

	told := Testimony{Effect: w.Effect, Changes: call.Trace.Changes}
	told.SignedIn = s.Judge.Cause().SignsIn && len(w.Requests) > 0
	call.Trace.Writes = s.proveWitnessed(w)
	told.Writes = call.Trace.Writes
	loaded := w.After != nil && !w.After.SameDocument(w.Before)
	if guessed && (len(w.Requests) > 0 || !loaded) { // a form that was sent by GET keeps its guess
		told.Effect = tool.Interact
	}
	for _, write := range told.Writes {
		if w.Kind != Uploading && !write.Late {
			told.Effect = guard.MoreSevere(told.Effect, write.Effect)
		}
	}

	log := call.changes
	if w.Kind == Answering {
		log = s.recent.interrupted
	}
	s.recent.interrupted = changeLog{}
	switch s.page = w.After; {
	case w.Interrupted:
		s.recent.interrupted = log
	case w.After != nil && w.Before != nil:
		told.Changes.Posted = loaded && w.Posted
		s.readChanges(call, log)
	default:
		s.recent.pressed = nil
		told.Changes.Uses = usesOf(log)
	}
	if loaded {
		s.Judge.Leave()
	}
	return told
}

// noteWitnessed tells the judge and the call's log of an input. It reports whether the label's effect is only a guess.
func (s *Session) noteWitnessed(ctx context.Context, w Witnessed) (guessed bool) {
	var granted tool.Effect
	if w.Effect != "" && !w.Effect.Harmless() {
		granted = guard.MoreSevere(w.Effect, tool.Send)
	}
	e := w.Element
	switch {
	case w.Kind == Answering, w.Kind == Uploading:
		s.Judge.Amend(func(cause *guard.Cause) { cause.Granted = cmp.Or(granted, cause.Granted) })
		return false
	case w.Kind == 0, e == nil:
		s.Judge.End()
		return false
	}
	setting := w.Before.SettingOf(e)
	cause := guard.CauseOf(setting)
	cause.Submits = cause.Submits || cause.Edits && w.Key == "Enter"
	cause.Drags = w.Kind == Dropping
	if guessed = (granted == tool.Send || granted == tool.Delete) && guard.IsJudgedByRequest(setting); guessed {
		cause.Suspected = granted
	} else {
		cause.Granted = granted
	}
	s.Judge.Begin(cause)
	s.input = input{setting: setting}

	switch w.Kind {
	case Pressing:
		s.NotePress(ctx, e)
	case Dropping:
		s.NoteDrop(ctx, e)
	case Ticking:
		s.NoteEntry(e, cmp.Or(e.Attr("value"), "on"), false)
		if e.Role == "radio" {
			s.NotePress(ctx, e)
		} else {
			s.NoteFill(ctx, e, w.Value)()
		}
	case Typing, Choosing:
		text := w.Value
		if w.Kind == Choosing {
			text = strings.ReplaceAll(text, "\n", " ")
		}
		s.NoteEntry(e, text, w.Kind == Typing)
		s.NoteFill(ctx, e, w.Value)()
	default:
	}
	if w.Key != "" {
		s.NoteKeyUse(ctx, e, w.Key)
	}
	return guessed
}

// proveWitnessed picks the writes among an input's requests, and says what has come of each.
func (s *Session) proveWitnessed(w Witnessed) (writes []trace.Write) {
	cause := s.Judge.Cause()
	var exchanges []proof.Exchange
	for _, x := range w.Requests {
		nature, effect, granted := s.Judge.Classify(x.Outgoing)
		switch {
		case nature == guard.Reversible:
			x.Effect = tool.Interact
		case nature != guard.Writing:
			continue
		case granted && !x.Writes(): // only the label says what it does
			x.Effect = cause.Granted
		default:
			x.Effect = effect
		}
		exchanges = append(exchanges, x)
	}
	patience := promptly
	switch {
	case cause.Edits:
		patience = time.Hour // typing lasts as long as the person likes
	case cause.Granted != "", cause.Suspected != "", cause.Reversible:
		patience = commandPatience
	}
	scene := proof.Scene{Before: w.Before, After: w.After, Entries: s.Judge.Entries(), Cause: cause, Row: s.input.setting.Row}
	for _, x := range lasting(exchanges) {
		finding := proof.Of(x, scene)
		if !x.Answered && x.Failure == "" {
			finding = proof.Finding{Outcome: trace.Unverified, Proof: "the person went on before the site had answered"}
		}
		write := s.recordOf(x.Outgoing, x.Effect, finding)
		write.Late = x.Released.Sub(w.When) > patience
		if writes = append(writes, write); write.Happened() {
			s.Judge.Saved(x.Request)
		}
	}
	return writes
}

// usesOf lists a log's uses as they were meant, where no page shows what has come of them.
func usesOf(log changeLog) (uses []trace.Use) {
	for _, u := range log.uses {
		if u.In = nil; u.Lost != "" {
			u.Before, u.After = "", ""
		}
		uses = append(uses, u.Use)
	}
	return uses
}
