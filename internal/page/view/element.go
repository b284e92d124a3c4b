package view

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/chromedp/cdproto/cdp"
)

const (
	// maxValue bounds, in characters, the part of a field's value that its line shows.
	maxValue = 200
	// shownOptions is how many of a list's options its line shows.
	shownOptions = 15
)

// Element is something that a ref can stand for.
type Element struct {
	Role string

	node  *node
	place *node // where it is drawn: the node itself, or the label of a hidden field
	// wrapper is the control around it that it stands for, or nil.
	wrapper   *node
	name      *string
	described *Observation
	part      int    // of a fold: how many lines of its node come before it
	ref       string // empty until it has been shown
	// renewed is true when the node had a ref that no longer holds, so that it must be shown again.
	renewed bool
}

// Address locates a node for the browser.
type Address struct {
	Frame   cdp.FrameID
	Backend cdp.BackendNodeID
}

// Address is that of the element itself.
func (e *Element) Address() Address { return e.node.address() }

// Place is the address of what to point at. For a hidden checkbox that is its label, and for
// a row it is the row's own text, since its middle may be one of the buttons in it.
func (e *Element) Place() Address {
	if w := e.widget(); w != nil {
		return w.pointAt().address()
	}
	if first := ownText(e.place); first != nil && e.place.hasControls && e.Role != roleDropArea {
		return first.address()
	}
	return e.place.address()
}

// Generated is the box of an icon that a style draws for an element with no size of its own,
// relative to that element. It is nil for any other.
func (e *Element) Generated() *Rect {
	for _, child := range e.place.children {
		if box := child.box; !e.place.hasSize() && strings.HasPrefix(child.tag, "::") && child.hasSize() {
			return &Rect{box.X - e.place.box.X, box.Y - e.place.box.Y, box.W, box.H}
		}
	}
	return nil
}

// Whole is the address of all that is drawn for the element.
func (e *Element) Whole() Address { return e.place.address() }

// Inside is the address of what the element holds: a frame's document, or else itself.
func (e *Element) Inside() Address {
	if inner := e.place.children; len(inner) == 1 && inner[0].tag == "#document" {
		return inner[0].address()
	}
	return e.node.address()
}

// Frames are the addresses of the frame elements around the element, from the inside out.
func (e *Element) Frames() []Address {
	var frames []Address
	for owner := e.place.doc.owner(); owner != nil; owner = owner.doc.owner() {
		frames = append(frames, owner.address())
	}
	return frames
}

func (n *node) address() Address { return Address{n.doc.frame, n.backend} }

// Name is what a person would call the element. It may be empty.
func (e *Element) Name() string {
	if e.name == nil {
		name, isWidget := e.widgetName()
		if !isWidget {
			name = nameOf(e)
		}
		e.name = &name
	}
	return *e.name
}

// String names the element as its line does, without its state.
func (e *Element) String() string { return e.label(e.ref) }

func (e *Element) label(ref string) string {
	if ref == "" {
		return e.withoutRef()
	}
	return e.withoutRef() + " [" + ref + "]"
}

func (e *Element) withoutRef() string {
	switch {
	case e.Name() == "":
		return e.Role
	case e.Role == roleLink || e.Role == roleClickable || e.Role == RoleText:
		return quote(e.Name()) // the commonest kinds go without a word for it
	}
	return e.Role + " " + quote(e.Name())
}

// isContainer is true for a control with more in it than a name.
func (e *Element) isContainer() bool {
	return !e.node.isField() && (e.node.hasControls || e.node.textSize > maxLeafText)
}

// Ref is empty until the element has been shown.
func (e *Element) Ref() string { return e.ref }

// Origin is that of the element's frame, or of the nearest around it that has one.
func (e *Element) Origin() string {
	for _, document := range e.Documents() {
		if address, err := url.Parse(document); err == nil && address.Host != "" {
			return address.Scheme + "://" + address.Host
		}
	}
	return ""
}

// Link is the absolute address that the element leads to, or empty if it is no link.
func (e *Element) Link() string { return e.node.link() }

func (n *node) link() string {
	href, isLink := n.lookup("href")
	if !isLink {
		return ""
	}
	if address := n.doc.resolve(href); address != nil {
		return address.String()
	}
	return ""
}

// resolve makes an address of the document absolute. It is nil for one that is not valid.
func (d *document) resolve(reference string) (address *url.URL) {
	if base, err := url.Parse(d.base); err == nil {
		address, _ = base.Parse(strings.TrimSpace(reference))
	}
	return address
}

// LeadsHere is true for a plain link to the page that it is on.
func (e *Element) LeadsHere() bool {
	href := e.node.attr("href")
	return href != "" && !strings.Contains(href, "#") && !e.node.has("onclick") && e.Link() == e.node.doc.url
}

// Attr returns one of the element's attributes, or the empty string.
func (e *Element) Attr(name string) string { return e.node.attr(name) }

// HasAttr reports whether it has an attribute, which may be empty.
func (e *Element) HasAttr(name string) bool { return e.node.has(name) }

// IsField is true for an element that holds a value; a button does not.
func (e *Element) IsField() bool { return e.node.isField() && e.Role != "button" }

// IsSelect is true for a native list of options.
func (e *Element) IsSelect() bool { return e.node.tag == "select" }

// IsEditable is true for an element that takes text.
func (e *Element) IsEditable() bool {
	return e.node.isField() && !e.IsSelect() && !slices.Contains([]string{"button", "checkbox", "radio", "switch", "file"}, e.Role)
}

// OpensOnClick is true for a field that may show a picker or a list when it is clicked.
func (e *Element) OpensOnClick() bool { return e.Role == "combobox" || e.IsReadOnly() }

// IsReadOnly is true for a field that takes no typing.
func (e *Element) IsReadOnly() bool { return e.node.has("readonly") }

// Lines are those of a text area, as they are written.
func (e *Element) Lines() []string {
	if e.node.tag != "textarea" || e.IsCodeEditor() {
		return nil
	}
	return strings.Split(e.node.value, "\n")
}

// HearsKeys reports whether the field, or anything around it, listens to its keys one by one.
func (e *Element) HearsKeys() bool {
	return !e.node.is("input", "textarea") || e.node.closest(func(n *node) bool { return n.listens&Typing != 0 }) != nil
}

// IsMultiline is true for a field in which Enter usually begins a new line.
func (e *Element) IsMultiline() bool {
	return e.node.tag == "textarea" || e.node.isEditor() || e.IsCodeEditor()
}

// IsCheckable is true for a control that is on or off.
func (e *Element) IsCheckable() bool {
	return e.Role == "checkbox" || e.Role == "radio" || e.node.has("aria-checked") || e.Role == "switch"
}

// Checked reports whether a checkbox, radio button or switch is on.
func (e *Element) Checked() bool { return e.node.checked || e.node.attr("aria-checked") == "true" }

// Disabled reports whether the element says that it cannot be used now.
func (e *Element) Disabled() bool {
	return e.node.has("disabled") && e.node.is("button", "input", "select", "textarea") || e.node.attr("aria-disabled") == "true"
}

// Options lists the labels of a native list.
func (e *Element) Options() []string { return e.options(func(*node) bool { return true }) }

func (e *Element) options(wanted func(*node) bool) []string {
	var labels []string
	for n := range e.node.all() {
		if n.tag == "option" && wanted(n) && !n.has("hidden") {
			labels = append(labels, cmp.Or(hint(n.attr("label")), hiddenText(n)))
		}
	}
	return labels
}

// Value is the text in a field or the choice in a list. A password is masked.
func (e *Element) Value() string {
	switch n := e.node; {
	case e.IsSelect():
		return strings.Join(e.options(func(option *node) bool { return option.checked }), ", ")
	case e.IsCodeEditor():
		return clean(e.text())
	case e.showsChoices():
		return strings.Join(e.chosen(), ", ")
	case n.isEditor():
		return visibleText(n)
	case e.IsEditable(), e.Role == "file":
		return clean(n.value)
	case e.IsDial():
		return hint(cmp.Or(n.attr("aria-valuetext"), e.Number()))
	default:
		return hint(cmp.Or(n.attr("aria-valuetext"), n.attr("aria-valuenow")))
	}
}

// formats are what native pickers take when typed into.
var formats = map[string]string{
	"date": "YYYY-MM-DD", "time": "HH:MM", "datetime-local": "YYYY-MM-DDTHH:MM", "month": "YYYY-MM", "week": "YYYY-Www", "color": "#rrggbb",
}

var ariaStates = []struct{ attribute, value, word string }{
	{"aria-checked", "mixed", "mixed"},
	{"aria-selected", "true", "selected"},
	{"aria-pressed", "true", "pressed"},
	{"aria-expanded", "true", "expanded"},
	{"aria-expanded", "false", "collapsed"},
	{"aria-current", "page", "current"},
	{"aria-invalid", "true", "invalid"},
}

// state is what follows the ref on the element's line. With whole, nothing is left out.
func (e *Element) state(whole bool) string {
	n := e.node
	var out strings.Builder
	add := func(when bool, word string) {
		if when {
			out.WriteString(" " + word)
		}
	}
	value := e.Value()
	if !n.isField() && value == e.Name() { // a list with no label is named after its value
		value = ""
	}
	if value != "" && !whole {
		add(true, "= "+quote(shorten(value, maxValue)))
		add(shorten(value, maxValue) != value || strings.Contains(strings.TrimSpace(e.text()), "\n"), "(browser_snapshot on it shows all, line by line)")
	} else {
		add(value != "", "= "+quote(value))
	}
	if address, isMail := strings.CutPrefix(n.attr("href"), "mailto:"); isMail { // often the only place where it stands
		address, _, _ = strings.Cut(address, "?")
		add(address != "" && !strings.Contains(e.Name(), address), "<"+hint(address)+">")
	}
	add(formats[n.inputType()] != "", formats[n.inputType()])
	add(e.Role == "slider" && n.has("max"), hint(cmp.Or(n.attr("min"), "0")+" to "+n.attr("max")))
	add(e.IsCodeEditor(), "code")
	add(n.tag == "textarea" && !e.IsCodeEditor(), "textarea")
	add(e.Checked(), "checked")
	add(n.tag == "summary" && !n.parent.has("open"), "collapsed")
	for _, state := range ariaStates {
		add(n.attr(state.attribute) == state.value || e.wrapper != nil && !n.has(state.attribute) && e.wrapper.attr(state.attribute) == state.value, state.word)
	}
	add(e.Disabled(), "disabled")
	add(e.IsEditable() && n.has("readonly"), "readonly")
	if e.IsSelect() {
		options := e.Options()
		if more := len(options) - shownOptions; more > 0 && !whole {
			options = append(options[:shownOptions], fmt.Sprintf("… %d more", more))
		}
		add(true, "options: "+strings.Join(options, "; "))
	}
	return out.String()
}

// IsIcon is true for a control that shows no words.
func (e *Element) IsIcon() bool {
	return e.node.textSize <= utf8.UTFMax && !hasWord(visibleText(e.node))
}

// IsShort is true for a control with at most a few words on it.
func (e *Element) IsShort() bool { return e.node.textSize <= maxHint/2 }
