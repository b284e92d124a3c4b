package view

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// Setting is what surrounds an element, and so says what using it will do.
type Setting struct {
	Page *Page
	// Control is the element, or the control that it is part of.
	Control *Element
	// Hints are the control's other descriptions: its tooltip, its label, its icon's name.
	Hints string
	// ShowsText is false for a control that is only an icon.
	ShowsText bool
	// InForm is true inside a form element.
	InForm bool
	// Row is the text of the row or card that it is in.
	Row string
	// Dialog is the text of the dialog that it is in.
	Dialog string
	// Submit is the button that Enter in the element presses, or nil.
	Submit *Element
	// Submits is true when the control is a submit button of a form, and Posts when that form's method is POST.
	Submits, Posts bool
	// Inner are the controls in an element that has no text of its own to point at. A click on it lands on one of them.
	Inner []*Element
	// Fields are the visible fields of its form or, without a form, those close to it.
	Fields []*Element
}

// SettingOf describes the surroundings of an element.
func (p *Page) SettingOf(e *Element) Setting {
	s := Setting{Page: p, Control: e}
	if e.Role == RoleText {
		if control := e.node.closest(func(n *node) bool { return n.element != nil && !n.isDialog() && !n.hasRows }); control != nil {
			s.Control = control.element
		}
	}
	n := s.Control.node
	if !n.isField() && !s.Control.isContainer() {
		s.Hints = strings.TrimSpace(ariaName(n) + " " + tooltip(n))
		if n.textSize == 0 {
			s.Hints += " " + iconName(n)
		}
	}
	if row := rowOf(s.Control); row != nil {
		s.Row = visibleText(row)
	}
	if dialog := n.closest((*node).isDialog); dialog != nil {
		s.Dialog = shorten(visibleText(dialog), maxRowText)
	}
	form := n.form()
	s.ShowsText, s.InForm = n.textSize > 0, form != nil
	s.Submits, s.Posts = form != nil && n.submits(), s.Control.FormPosts()
	if e.place.hasControls && ownText(e.place) == nil {
		for inner := range e.place.all() {
			if inner.element != nil && inner.element != s.Control && len(s.Inner) < maxInner {
				s.Inner = append(s.Inner, inner.element)
			}
		}
	}
	if form == nil {
		form = n.neighbourhood()
	}
	for inner := range form.all() {
		switch {
		case inner.element != nil && inner.isField() && inner.element.Role != "button":
			s.Fields = append(s.Fields, inner.element)
		case s.Submit == nil && form.tag == "form" && inner.submits():
			s.Submit = p.elementOf(inner)
		case s.Submit == nil && form.tag != "form" && inner.element != nil && inner.element.Role == "button" && slices.Contains(s.Fields, e):
			s.Submit = inner.element
		}
	}
	return s
}

// maxInner bounds a setting's Inner.
const maxInner = 200

// InNavigation is true for a control in a page's navigation, header, footer, side bar or row of tabs.
func (e *Element) InNavigation() bool { return e.node.closest((*node).isNavigation) != nil }

// InMenu is true for a control in a menu that has popped up.
func (s Setting) InMenu() bool {
	return s.Control.node.closest(func(n *node) bool { return n.ariaRole() == "menu" || popupClass.MatchString(n.attr("class")) }) != nil
}

var popupClass = regexp.MustCompile(`\b(popover|popupmenu|dropdown-menu|context-?menu)\b`)

// Near is the last lines before the control in its form, or in the short box around it: the question that a Yes answers, or a form's heading.
func (s Setting) Near() string {
	around := cmp.Or(s.Control.node.form(), s.Control.node)
	for around.parent != nil && around.parent.textSize <= maxRowText {
		around = around.parent
	}
	var lines []string
	for i, l := range s.Page.lines {
		if slices.ContainsFunc(l.segments, func(part segment) bool { return around.contains(part.node) }) {
			lines = append(lines, s.Page.Lines()[i])
		}
		if slices.ContainsFunc(l.segments, func(part segment) bool { return part.element == s.Control }) {
			break
		}
	}
	return strings.Join(lines[max(0, len(lines)-nearLines):], "\n")
}

// nearLines is room for a heading, two fields with their labels, and a button.
const nearLines = 6

// Shows reports whether the element, or the control that it is part of, is displayed.
func (p *Page) Shows(e *Element) bool { return p.SettingOf(e).Control.place.live }

func (n *node) form() *node {
	if id := n.attr("form"); id != "" {
		return n.byID(id)
	}
	return n.closest(func(a *node) bool { return a.tag == "form" && a.doc == n.doc })
}

func (n *node) submits() bool {
	kind := strings.ToLower(n.attr("type"))
	return n.tag == "button" && kind != "button" && kind != "reset" || n.tag == "input" && (kind == "submit" || kind == "image")
}

// neighbourhood is the smallest ancestor that holds another control: what stands in for a
// form on pages that have none.
func (n *node) neighbourhood() *node {
	around := n
	for level := 0; level < 4 && around.parent != nil && around.parent.textSize <= maxRowText; level++ {
		around = around.parent
		if around.holds(func(inner *node) bool { return inner.element != nil && inner != n }) {
			break
		}
	}
	return around
}

// Beside reports whether a text that matches stands close to the element, as the other folders
// do beside a folder.
func (e *Element) Beside(pattern *regexp.Regexp) bool {
	for n, level := e.place.parent, 0; n != nil && level < 2 && n.textSize <= maxRowText && n.ariaRole() != "toolbar"; n, level = n.parent, level+1 {
		if n.holds(func(inner *node) bool {
			return inner.isShownText() && pattern.MatchString(strings.TrimSpace(inner.text))
		}) {
			return true
		}
		if !n.is("li", "span") && n.textSize > e.place.textSize {
			break
		}
	}
	return false
}

// Group is what the set of choices that the element is in is called, or empty.
func (e *Element) Group() string {
	group := e.node.closest(func(n *node) bool { return n.tag == "fieldset" || strings.HasSuffix(n.ariaRole(), "group") })
	if group == nil {
		return e.Attr("name")
	}
	for _, child := range group.children {
		if child.tag == "legend" {
			return visibleText(child)
		}
	}
	return cmp.Or(ariaName(group), e.Attr("name"))
}

var errorClass = regexp.MustCompile(`(?i)error|invalid|danger`)

// Alerts lists the short texts that the page marks as errors.
func (p *Page) Alerts() (alerts []string) {
	var collect func(*node)
	collect = func(n *node) {
		class := n.attr("class")
		if n.textSize > 0 && n.textSize <= maxRowText && !n.hasControls && n.tag != "label" && n.element == nil &&
			(errorClass.MatchString(class) || n.ariaRole() == "alert" && !strings.Contains(class, "success") && !strings.Contains(class, "confirm")) {
			alerts = append(alerts, visibleText(n))
			return
		}
		for _, child := range n.children {
			if child.live && !child.isText() {
				collect(child)
			}
		}
	}
	collect(p.root)
	return alerts
}
