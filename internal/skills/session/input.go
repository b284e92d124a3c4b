package session

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/tool"
)

const (
	// typingPatience is how long a field may take to save itself, and commandPatience a command that is known to send.
	// Both count only while the page has such a timer running.
	typingPatience  = 2500 * time.Millisecond
	commandPatience = 5500 * time.Millisecond
)

// input is the latest that a page was given, for the question about what it sends. That may come up in a later call.
type input struct {
	// action is a verb for the control in setting, or without a control says all.
	action  string
	setting view.Setting
	// caution is for an input that has no control.
	caution string
}

// callWrites is what a call knows of its own writes.
type callWrites struct {
	// before is the page on which the first input that sent anything was given.
	before *view.Page
	// began is when its first input was given, and inputAt when its last was.
	began, inputAt time.Time
	// intended is true if an input was allowed to send or delete, or has done so when it was taught.
	intended bool
	// withheld are the requests that were refused.
	withheld []guard.Outgoing
	flashes  []string
}

type expectKey struct{}

// ExpectingWrite marks a call whose input is known to send something, so that a page which is slow to do so is waited for.
func ExpectingWrite(ctx context.Context) context.Context {
	return context.WithValue(ctx, expectKey{}, true)
}

// DescribeInput says what an input does to which control, in words that follow "errand wants to".
func DescribeInput(action string, setting view.Setting, effect tool.Effect) string {
	e := setting.Control
	summary := action + " " + setting.Page.Name(e)
	if setting.Row != "" && setting.Row != e.Name() && (effect != tool.Send || !setting.InForm) {
		summary += fmt.Sprintf(" in the row %q", view.Inline(setting.Row, 100))
	}
	return summary + " on " + setting.Page.Heading()
}

// BeginInput comes before a control is used. granted is the effect that the gate has allowed for that, or empty.
func (s *Session) BeginInput(ctx context.Context, action string, setting view.Setting, granted tool.Effect) {
	s.Judge.Begin(guard.CauseOf(setting))
	s.input = input{action: action, setting: setting}
	if e := setting.Control; e.IsCheckable() && e.IsField() {
		s.NoteEntry(e, cmp.Or(e.Attr("value"), "on"), false)
	}
	s.noteInput(ctx, granted)
}

// ContinueInput is BeginInput for the answer to a dialog, which is part of the input that brought it up.
func (s *Session) ContinueInput(ctx context.Context, summary string, granted tool.Effect) {
	s.input = input{action: summary}
	s.noteInput(ctx, granted)
}

func (s *Session) noteInput(ctx context.Context, granted tool.Effect) {
	writes, expected := &CallOf(ctx).writes, ctx.Value(expectKey{}) != nil
	granted = guard.MoreSevere(granted, tool.Interact)
	s.Judge.Amend(func(cause *guard.Cause) {
		if cause.Expected = expected; !granted.Harmless() {
			cause.Granted = guard.MoreSevere(cause.Granted, granted)
		}
	})
	if _, sent := s.context.HasUnsettled(); !sent || writes.before == nil {
		writes.before = s.page
	}
	writes.began = cmp.Or(writes.began, time.Now())
	writes.inputAt, writes.intended = time.Now(), writes.intended || expected || !granted.Harmless()
}

// NoteEntry comes before a field is given a value. A password is not kept.
func (s *Session) NoteEntry(e *view.Element, text string, typed bool) {
	if !e.IsPassword() {
		s.Judge.Enter(guard.Entry{Label: e.Name(), Text: text, Typed: typed, Ticks: e.IsCheckable(), Sought: s.Judge.Cause().Searches})
	}
}

// beforeCall decides on what the last call has left waiting. After that, no grant of that call's lasts into one that acts.
func (s *Session) beforeCall(ctx context.Context, spec tool.Spec) error {
	err := s.settleLateWrites(ctx)
	if spec.Effect != tool.Read && spec.Name != DialogTool {
		s.Judge.End()
	}
	return err
}

// settleLateWrites asks about the writes that a page has set off since the last action ended. Only a call can ask.
func (s *Session) settleLateWrites(ctx context.Context) error {
	if !s.HasLateWrites() || s.tab == nil || ctx.Value(callKey{}) == nil {
		return nil
	}
	if waiting, _ := s.context.HasUnsettled(); !waiting {
		return nil
	}
	CallOf(ctx).writes.inputAt = time.Now()
	return s.tab.SettleWrites(ctx)
}

// HasLateWrites reports whether the page has set off writes that no call has asked about or proved yet.
func (s *Session) HasLateWrites() bool {
	if s.context == nil || s.Dialog() != nil {
		return false
	}
	waiting, sent := s.context.HasUnsettled()
	return waiting || sent
}

// SettleTools has the tool for those.
func (s *Session) SettleTools() []*tool.Tool {
	spec := tool.Spec{Name: trace.SettleTool, Family: Unlisted, Effect: tool.Read}
	return []*tool.Tool{Declare(s, spec, func(ctx context.Context, _ struct{}) (Reply, error) {
		return s.Report(ctx, "The page has sent more since the last step.")
	})}
}
