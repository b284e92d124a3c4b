package browser

import (
	"context"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/chromedp/cdproto/input"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// maxKeyed is the longest text that is typed key by key. Masks and boxes that need keys
// take short texts; a longer one, or one that no script listens to, is inserted as an input
// method would, but for its last key.
const maxKeyed = 64

// keyAllowance is the time that a page is given for each byte typed.
const keyAllowance = 20 * time.Millisecond

// prepared is the answer of form.ts.
type prepared struct {
	Refusal   string `json:"refusal"`
	Done      bool   `json:"done"`
	Old       string `json:"old"`
	Multiline bool   `json:"multiline"`
}

// Pace is how a text is typed.
type Pace int

// The paces.
const (
	NormalPace Pace = iota
	// Slowly has each key wait for the page to handle the one before.
	Slowly
	// AtOnce never lets the page see a part of the text, by which a secret would get past its mask.
	AtOnce
)

// Type replaces the text of a field. It never presses Enter, even for a line break.
func (t *Tab) Type(ctx context.Context, e *view.Element, text string, pace Pace) error {
	slowly := pace == Slowly
	return t.editField(ctx, e, time.Duration(len(text))*keyAllowance, func(ctx context.Context, field handle) error {
		var state prepared
		if err := field.call(ctx, formScript, "prepare", &state, text); err != nil || state.Done {
			return err
		}
		if state.Refusal != "" {
			return fmt.Errorf("%s %s", e, state.Refusal)
		}
		if text = strings.ReplaceAll(text, "\r\n", "\n"); !state.Multiline {
			text = strings.ReplaceAll(strings.TrimRight(text, "\r\n"), "\n", " ")
		}
		if text == "" && state.Old != "" {
			return t.backspace(ctx, 1)
		}
		if pace == AtOnce { // the key is for pages that check a field when one is released
			inserted := cdp.Send(t.top.session, input.InsertText, input.InsertTextParams{Text: text})
			return cdp.WaitAll(ctx, append(t.stroke(namedKeys()["end"], 0), inserted)...)
		}
		if last := len(text) - 1; last > 0 && text[last] < utf8.RuneSelf && !slowly && !e.HearsKeys() {
			cdp.Send(t.top.session, input.InsertText, input.InsertTextParams{Text: text[:last]})
			return t.typeText(ctx, text[last:], false)
		}
		err := t.typeText(ctx, text, slowly)
		if err == nil && state.Multiline {
			err = t.mendLines(ctx, field, text)
		}
		if err != nil || lettersAndDigits(state.Old) == "" {
			return err
		}
		// A mask that keeps its own copy of the text ignores the selection, and adds to the old.
		var now string
		if err := field.call(ctx, formScript, "text", &now); err != nil || strings.HasPrefix(lettersAndDigits(text), lettersAndDigits(now)) || !strings.HasPrefix(lettersAndDigits(now), lettersAndDigits(state.Old)) {
			return nil //nolint:nilerr // the text is in, and a field may go away once it is full
		}
		if err := t.backspace(ctx, min(len(now), maxKeyed)); err != nil {
			return err
		}
		return t.typeText(ctx, text, true)
	})
}

// lettersAndDigits is a text without the punctuation that a mask adds.
func lettersAndDigits(text string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), ""))
}

func (t *Tab) editField(ctx context.Context, e *view.Element, extra time.Duration, edit func(context.Context, handle) error) error {
	return t.act(ctx, action{input: true, frames: framesOf(e), prepare: t.prepareAim(e, aimOptions{Enabled: true, Typing: true}), extra: extra, run: func(ctx context.Context) error {
		field, err := t.resolve(ctx, e.Address())
		if err == nil {
			err = edit(ctx, field)
		}
		return nameElement(e, err)
	}})
}

func (t *Tab) backspace(ctx context.Context, times int) error {
	var sent []*cdp.Pending
	for range times {
		sent = append(sent, t.stroke(namedKeys()["backspace"], 0)...)
	}
	return cdp.WaitAll(ctx, sent...)
}

func (t *Tab) typeText(ctx context.Context, text string, slowly bool) error {
	isKey := func(r rune) bool { return r >= ' ' && r <= '~' }
	for text != "" {
		inserted := strings.IndexFunc(text, isKey)
		if inserted < 0 {
			inserted = len(text)
		} else if len(text) > maxKeyed && !slowly {
			inserted = strings.LastIndexFunc(text, isKey)
		}
		var sent []*cdp.Pending
		if inserted > 0 {
			sent, text = append(sent, cdp.Send(t.top.session, input.InsertText, input.InsertTextParams{Text: text[:inserted]})), text[inserted:]
		}
		for inserted == 0 && text != "" && isKey(rune(text[0])) && (!slowly || sent == nil) {
			sent, text = append(sent, t.stroke(keyOf(rune(text[0])), 0)...), text[1:]
		}
		if err := cdp.WaitAll(ctx, sent...); err != nil {
			return err
		}
	}
	return nil
}

// SelectOptions chooses exactly these options of a native list, by label or else by value.
func (t *Tab) SelectOptions(ctx context.Context, e *view.Element, values []string) error {
	return t.editField(ctx, e, 0, func(ctx context.Context, list handle) error {
		var refusal string
		if err := list.call(ctx, formScript, "select", &refusal, append([]string{}, values...)); err != nil || refusal == "" {
			return err
		}
		return fmt.Errorf("%s %s; its options are: %s", e, refusal, view.Inline(strings.Join(e.Options(), "; "), 400))
	})
}

// Prepend puts text before what a field holds, as a reply goes above its quotation.
func (t *Tab) Prepend(ctx context.Context, e *view.Element, text string) error {
	return t.editField(ctx, e, time.Duration(len(text))*keyAllowance, func(ctx context.Context, field handle) error {
		var focused bool
		if err := field.call(ctx, formScript, "toStart", &focused); err != nil {
			return err
		}
		if !focused {
			return fmt.Errorf("%s does not take the focus", e)
		}
		return t.typeText(ctx, strings.ReplaceAll(text, "\r\n", "\n"), false)
	})
}

// Replace puts text in place of a part that stands once in a field, and leaves the rest as it is.
func (t *Tab) Replace(ctx context.Context, e *view.Element, part, text string) error {
	return t.editField(ctx, e, time.Duration(len(text))*keyAllowance, func(ctx context.Context, field handle) error {
		var times int
		switch err := field.call(ctx, formScript, "selectPart", &times, part); {
		case err != nil:
			return err
		case times != 1:
			return fmt.Errorf("%q stands %d times in %s: give a part that stands there once", view.Inline(part, 80), times, e)
		case text == "":
			return t.backspace(ctx, 1)
		}
		return t.typeText(ctx, text, false)
	})
}

// ValidationMessage is the browser's validation message for a field, or empty.
func (t *Tab) ValidationMessage(ctx context.Context, e *view.Element) (text string, err error) {
	err = t.withHandles(ctx, func(ctx context.Context) error {
		return nameElement(e, t.callAt(ctx, e.Address(), formScript, "objection", &text))
	})
	return text, err
}
