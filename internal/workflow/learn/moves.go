package learn

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard/site"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

// move is a call in the form that it takes in a workflow, with its values still as they were.
type move struct {
	Call
	target, to *view.Observation
	// informs is true when the answer has a fact from the page that it left.
	informs bool
	// templated is true when its arguments are templates already.
	templated bool
	// joined is true when it stands for the clicks and keys that gave a field its value. Of those, pressed was a click
	// on a button that stays down, several chooses in a list for several options, and unshown gives a value
	// that the field shows in another way.
	joined, pressed, several, unshown bool
	// then are steps that read from the page that it leaves.
	then workflow.Steps
	// signIn is the signing in that it is part of, or nil.
	signIn *signIn
	// uses are the files of earlier moves that it names.
	uses []fileUse
}

// aboutTargets are the arguments that a step's target takes the place of.
var aboutTargets = []string{"target", "element", "startTarget", "startElement", "endTarget", "endElement"}

func (m *move) is(verbs ...string) bool {
	return slices.Contains(verbs, strings.TrimPrefix(m.Tool, "browser_"))
}

func (m *move) text(argument string) string { return workflow.Text(m.Args[argument]) }

func (m *move) harmless() bool { return m.Effect.Harmless() }

func (m *move) submits() bool { return m.is("type") && m.Args["submit"] == true }

// fills is true for a move that only gives a field its value.
func (m *move) fills() bool {
	return m.is("type", "set", "select_option") && !m.submits() && m.harmless() && !m.Trace.Loaded
}

// givesValue is fills, or the same in a field that saves itself and stays.
func (m *move) givesValue() bool {
	return m.fills() || m.is("type", "set", "select_option") && !m.submits() && m.Effect == tool.Send && !m.Trace.Loaded
}

// sent is true for a press that has given the site a write, as it will every time. A field that has its value already need not.
func (m *move) sent() bool {
	presses := m.is("click", "press_key", "handle_dialog", "submit_form", "drag", "page_call") || m.submits()
	return presses && slices.ContainsFunc(m.Trace.Writes, func(w trace.Write) bool { return w.Happened() && !w.Late && w.Method != http.MethodGet })
}

func (m *move) complained() bool { return slices.ContainsFunc(m.Trace.Alerts, sense.Complains) }

func (m *move) inRow() bool { return m.target != nil && (m.target.Twins || m.target.Record) }

// sameTarget is true for two moves on one control, though the page may have been loaded again between them.
func (m *move) sameTarget(other *move) bool {
	a, b := m.target, other.target
	if a == nil || b == nil {
		return a == b
	}
	return a.Role == b.Role && a.Name == b.Name && a.Within == b.Within && a.Dialog == b.Dialog && a.Nth == b.Nth && (!a.Strict || maps.Equal(a.Attributes, b.Attributes)) &&
		(!m.inRow() || slices.EqualFunc(a.Texts, b.Texts, func(x, y view.RowText) bool { return x.Text == y.Text }))
}

func (l *learner) readCalls() error {
	for _, call := range l.Calls {
		if call.Failed {
			turnedDown := call.Trace.Writes != nil && !slices.ContainsFunc(call.Trace.Writes, func(w trace.Write) bool {
				return w.Outcome != trace.Rejected && w.Outcome != trace.Withheld
			})
			if call.Began && !turnedDown {
				l.limit(ThatDay, "%s failed after it had begun, and is left out: what it did may be missing", call.Tool)
			}
			continue
		}
		if last := len(l.moves) - 1; call.Tool == trace.SettleTool && last >= 0 { // its writes are the last move's
			l.moves[last].Trace.Effects = append(l.moves[last].Trace.Effects, call.Trace.Effects...)
			continue
		}
		moves, err := movesOf(call)
		if err != nil {
			return err
		}
		l.moves = append(l.moves, moves...)
	}
	if len(l.moves) == 0 {
		return ErrNothing
	}
	l.attributeFiles()
	switch first := l.moves[0]; {
	case l.InPlace, first.Trace.Workflow != "":
	case first.is("tabs") && first.text("url") != "" && first.text("isolatedContext") == "":
		first.Tool, first.Args = "browser_navigate", map[string]any{"url": first.Args["url"]}
	case !first.is("navigate") && site.Of(first.Trace.From) != "":
		start := Call{Tool: "browser_navigate", Args: map[string]any{"url": first.Trace.From}, Effect: tool.Interact, Trace: trace.Trace{To: first.Trace.From, Loaded: true, Changed: true}}
		l.moves = slices.Insert(l.moves, 0, &move{Call: start})
	}
	return nil
}

func movesOf(call Call) ([]*move, error) {
	m := &move{Call: call}
	m.Args = map[string]any{}
	maps.Copy(m.Args, call.Args)
	if m.Trace.Workflow != "" {
		for name, value := range m.Args {
			if _, isList := value.([]any); !isList {
				m.Args[name] = workflow.Text(value) // so that a number can become a parameter too
			}
		}
		return []*move{m}, nil
	}
	targets := m.Trace.Targets
	if len(targets) > 0 && targets[0].Role != "" {
		if m.target = new(targets[0]); m.target.Role == view.RoleText && m.target.Name == "" && m.target.Record { // a blank part of a row
			text, _ := distinctiveText(m.target)
			m.target.Name = text.Text
		}
	} else if len(targets) == 0 && m.text("target") != "" && !m.is("each", "extract") {
		return nil, fmt.Errorf("the journal does not say what the target of %s was", m.Tool)
	}
	maps.DeleteFunc(m.Args, func(name string, value any) bool {
		return slices.Contains(aboutTargets, name) || name == "button" && m.is("submit_form") || value == nil || value == false && name != "accept"
	})
	switch {
	case m.is("mouse_move_xy", "seek", "load_tools", "close"), m.is("tabs") && m.text("action") == "list", m.is("each") && m.Args["dry_run"] == true:
		return nil, nil
	case m.is("mouse_drag_xy"):
		return nil, errors.New("a drag between two points cannot be done again on another page: use browser_drag")
	case m.is("mouse_click_xy"):
		m.Tool, m.Args = "browser_click", map[string]any{}
		if button := call.Args["button"]; button != nil {
			m.Args["button"] = button
		}
		if count, _ := call.Args["clickCount"].(float64); count > 1 {
			m.Args["doubleClick"] = true
		}
	case m.is("drag") && len(targets) > 1:
		m.to = &targets[1]
	case m.is("fill_form"):
		return fieldsOf(m), nil
	}
	// Tomorrow the box may be ticked already, and a click would untick it.
	if m.is("click") && len(m.Args) == 0 && m.target.Checkable && m.harmless() {
		m.Tool, m.Args["value"] = "browser_set", strconv.FormatBool(!m.target.Checked || strings.HasSuffix(m.target.Role, "radio"))
	}
	return []*move{m}, nil
}

func fieldsOf(form *move) (moves []*move) {
	fields, _ := form.Args["fields"].([]any)
	for i := range min(len(fields), len(form.Trace.Targets)) {
		field, _ := fields[i].(map[string]any)
		m := &move{Call: form.Call, target: &form.Trace.Targets[i]}
		m.Tool, m.Args = "browser_set", map[string]any{"value": field["value"]}
		if i < len(fields)-1 {
			m.Output, m.Effect, m.Trace = "", tool.Interact, trace.Trace{From: form.Trace.From, To: form.Trace.From, Changed: true}
		}
		moves = append(moves, m)
	}
	return moves
}
