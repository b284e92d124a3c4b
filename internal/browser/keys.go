package browser

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	proto "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp/kb"

	"errand/internal/browser/cdp"
	"errand/internal/page/view"
)

// The protocol's bits for modifier keys.
const (
	alt int64 = 1 << iota
	control
	meta
	shift
)

var keyAliases = map[string]string{
	"ctrl": "control", "cmd": "meta", "command": "meta", "option": "alt", "esc": "escape", "return": "enter", "del": "delete",
	"up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	"space": " ", "spacebar": " ", "controlormeta": "control",
}

// macCommands are the edits that macOS performs from its menus, which synthetic keys bypass.
var macCommands = map[string]string{"a": "selectAll", "c": "copy", "v": "paste", "x": "cut", "z": "undo"}

// namedKeys finds a key by its lower-case name ("enter") or by its code ("keya").
var namedKeys = sync.OnceValue(func() map[string]*kb.Key {
	keys := map[string]*kb.Key{}
	for _, key := range kb.Keys {
		if !key.Shift {
			keys[strings.ToLower(key.Code)] = key
		}
	}
	for _, key := range kb.Keys {
		if name := strings.ToLower(key.Key); len(name) > 1 && (keys[name] == nil || key.Code < keys[name].Code && !strings.EqualFold(keys[name].Code, name)) {
			keys[name] = key
		}
	}
	return keys
})

func canonicalKey(name string) string {
	name = strings.ToLower(name)
	if name == "controlormeta" && onMac {
		return "meta"
	}
	return cmp.Or(keyAliases[name], name)
}

func modifierBit(name string) int64 {
	return map[string]int64{"alt": alt, "control": control, "meta": meta, "shift": shift}[canonicalKey(name)]
}

func keyOf(r rune) *kb.Key {
	if key := kb.Keys[r]; key != nil && r < utf8.RuneSelf { // above that, kb uses letters to stand for named keys
		return key
	}
	return &kb.Key{Key: string(r), Text: string(r), Print: true}
}

// Chord is a key with the modifiers held for it.
type Chord struct {
	held []*kb.Key
	key  *kb.Key
}

// ParseChord reads a key such as "Enter", "a" or "Control+Shift+Tab".
func ParseChord(text string) (Chord, error) {
	var chord Chord
	name := text
	for {
		first, rest, found := strings.Cut(name, "+")
		if !found || rest == "" || modifierBit(strings.TrimSpace(first)) == 0 {
			break
		}
		chord.held, name = append(chord.held, namedKeys()[canonicalKey(strings.TrimSpace(first))]), strings.TrimSpace(rest)
	}
	switch bits := chord.modifiers(); {
	case utf8.RuneCountInString(name) > 1:
		name = canonicalKey(name)
	case bits == shift:
		name = strings.ToUpper(name)
	case bits != 0 && bits&shift == 0:
		name = strings.ToLower(name) // Control+A means the key, not the capital
	}
	chord.key = namedKeys()[name]
	if r, size := utf8.DecodeRuneInString(strings.Replace(name, "\n", "\r", 1)); size > 0 && size == len(name) {
		chord.key = keyOf(r)
	}
	if chord.key == nil || name == "" {
		return chord, fmt.Errorf("there is no key %q: name one such as Enter, Tab, Escape, ArrowDown or Control+a, or use browser_type for text", view.Inline(text, 40))
	}
	return chord, nil
}

// Key is the name of the chord's main key, as the page sees it.
func (c Chord) Key() string { return c.key.Key }

// Held lists the names of its modifiers.
func (c Chord) Held() (names []string) {
	for _, key := range c.held {
		names = append(names, key.Key)
	}
	return names
}

func (c Chord) modifiers() (bits int64) {
	for _, key := range c.held {
		bits |= modifierBit(key.Key)
	}
	return bits
}

// Press presses a chord on whatever has the focus, which is in the given frame.
func (t *Tab) Press(ctx context.Context, chord Chord, frame proto.FrameID) error {
	return t.act(ctx, action{input: true, frames: []proto.FrameID{frame}, afterFrame: true, run: func(ctx context.Context) error {
		return cdp.WaitAll(ctx, t.chord(chord)...)
	}})
}

func (t *Tab) chord(chord Chord) (sent []*cdp.Pending) {
	var bits int64
	for _, key := range chord.held {
		bits |= modifierBit(key.Key)
		sent = append(sent, t.key("rawKeyDown", key, bits))
	}
	sent = append(sent, t.stroke(chord.key, bits)...)
	for _, key := range chord.held {
		bits &^= modifierBit(key.Key)
		sent = append(sent, t.key("keyUp", key, bits))
	}
	return sent
}

func (t *Tab) stroke(key *kb.Key, modifiers int64) []*cdp.Pending {
	if key.Shift {
		modifiers |= shift
	}
	return []*cdp.Pending{t.key("keyDown", key, modifiers), t.key("keyUp", key, modifiers)}
}

func (t *Tab) key(kind input.DispatchKeyEventType, key *kb.Key, modifiers int64) *cdp.Pending {
	event := input.DispatchKeyEventParams{Type: kind, Key: key.Key, Code: key.Code, WindowsVirtualKeyCode: key.Windows, Modifiers: modifiers}
	if kind == "keyDown" && key.Print && modifiers&^shift == 0 {
		event.Text, event.UnmodifiedText = key.Text, key.Unmodified
	}
	if command := macCommands[key.Key]; kind == "keyDown" && modifiers == meta && command != "" && onMac {
		event.Commands = []string{command}
	}
	return cdp.Send(t.top.session, input.DispatchKeyEvent, event)
}
