package browser

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/input"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// Code returns all the text of a code editor, by selecting and copying it. The system's clipboard is not touched.
// The caret ends up at the start.
func (t *Tab) Code(ctx context.Context, e *view.Element) (text string, err error) {
	err = t.act(ctx, action{frames: framesOf(e), afterFrame: true, run: func(ctx context.Context) error {
		editor, err := t.resolve(ctx, e.Address())
		if err == nil {
			text, err = t.copyAll(ctx, editor, "arrowleft")
		}
		return nameElement(e, err)
	}})
	return text, err
}

// SetCode replaces the text of a code editor by pasting, which adds no indents and closes no brackets.
func (t *Tab) SetCode(ctx context.Context, e *view.Element, text string) error {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return t.editField(ctx, e, 0, func(ctx context.Context, editor handle) error {
		if err := t.pasteOver(ctx, editor, text); err != nil {
			return err
		}
		now, err := t.copyAll(ctx, editor, "arrowright")
		if err != nil || slices.Equal(codeLines(now), codeLines(text)) {
			return err
		}
		return fmt.Errorf("%s did not take the text as it is, and may be read-only: see what it holds with browser_snapshot", e)
	})
}

// codeLines leaves out the empty lines, of which an editor may copy more than it shows.
func codeLines(text string) (lines []string) {
	for line := range strings.Lines(strings.ReplaceAll(text, "\u00a0", " ")) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// filledLines leaves out the empty lines and the indents, which editors count and spell in their own ways.
func filledLines(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if words := strings.Fields(strings.Trim(line, "\u200b\ufeff")); len(words) > 0 {
			lines = append(lines, strings.Join(words, " "))
		}
	}
	return lines
}

// selectAll uses the keys, since an editor keeps a selection of its own. It reports whether the editor has the focus.
func (t *Tab) selectAll(ctx context.Context, editor handle) (focused bool, err error) {
	if err := editor.call(ctx, formScript, "focus", &focused); err != nil || !focused {
		return false, err
	}
	chord, err := ParseChord("ControlOrMeta+a")
	if err == nil {
		err = cdp.WaitAll(ctx, t.chord(chord)...)
	}
	return true, err
}

// copyAll ends with a key that drops the selection.
func (t *Tab) copyAll(ctx context.Context, editor handle, key string) (text string, err error) {
	if focused, err := t.selectAll(ctx, editor); err != nil || !focused {
		return "", err
	}
	if err := editor.call(ctx, formScript, "copy", &text); err != nil {
		return "", err
	}
	return strings.ReplaceAll(text, "\r\n", "\n"), cdp.WaitAll(ctx, t.stroke(namedKeys()[key], 0)...)
}

func (t *Tab) pasteOver(ctx context.Context, editor handle, text string) error {
	if focused, err := t.selectAll(ctx, editor); err != nil || !focused {
		return err
	}
	if text == "" {
		return t.backspace(ctx, 1)
	}
	var taken bool
	if err := editor.call(ctx, formScript, "paste", &taken, text); err != nil || taken {
		return err
	}
	return cdp.Do(ctx, t.top.session, input.InsertText, input.InsertTextParams{Text: text})
}

// mendLines pastes a text over what typing it has left, if the field has dropped its line breaks or closed its brackets.
func (t *Tab) mendLines(ctx context.Context, field handle, text string) error {
	if !strings.ContainsAny(text, "\n([{<\"'`") {
		return nil
	}
	var now string
	if field.call(ctx, formScript, "drawnText", &now) != nil { // a field may go away once it is full
		return context.Cause(ctx)
	}
	isAdded := len(strings.Join(strings.Fields(now), "")) > len(strings.Join(strings.Fields(text), ""))
	isJoined := len(filledLines(now)) < len(filledLines(text))
	if lettersAndDigits(now) != lettersAndDigits(text) || !isJoined && (!isAdded || slices.Equal(filledLines(now), filledLines(text))) {
		return nil
	}
	return t.pasteOver(ctx, field, text)
}

// Focus gives an element the focus, if it can take it.
func (t *Tab) Focus(ctx context.Context, e *view.Element) error {
	return t.act(ctx, action{input: true, frames: framesOf(e), run: func(ctx context.Context) error {
		element, err := t.resolve(ctx, e.Address())
		if err != nil {
			return err
		}
		return element.call(ctx, formScript, "focus", nil)
	}})
}

// Leave takes the focus away from a field, upon which most pickers close.
func (t *Tab) Leave(ctx context.Context, e *view.Element) error {
	return t.act(ctx, action{input: true, frames: framesOf(e), run: func(ctx context.Context) error {
		document, err := t.document(ctx, t.rendererOf(e.Address().Frame), e.Address().Frame)
		if err != nil {
			return err
		}
		return document.call(ctx, formScript, "leave", nil)
	}})
}
