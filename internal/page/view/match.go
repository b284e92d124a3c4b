package view

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

var (
	// ErrMissing means that nothing on the page fits a description.
	ErrMissing = errors.New("is not on the page")
	// ErrAmbiguous means that several things may.
	ErrAmbiguous = errors.New("is ambiguous")
)

// Fit is how well an element fits a description.
type Fit int

// The fits, from the least.
const (
	noFit Fit = iota
	// Likely rests on one piece of evidence, which is not enough for a step with an effect.
	Likely
	// Certain means that something has changed, but that two independent things say that it is the same.
	Certain
	// Exact means the same role, label, row and place, whatever has become of ids and classes.
	Exact
)

// evidence is how far an element agrees with a description.
type evidence struct {
	*Element
	label sense.Likeness
	// marks counts the attributes that are as described.
	marks int
	// place is 2 for the same section, 1 if that is not known, and 0 for another.
	place      int
	role, host bool
	fit        Fit
}

func (a evidence) outweighs(b evidence) bool {
	scores := func(e evidence) []int {
		count := map[bool]int{true: 1}
		return []int{int(e.label), e.marks, e.place, count[e.role], count[e.host]}
	}
	first, second := scores(a), scores(b)
	for i := range first {
		if first[i] < second[i] {
			return false
		}
	}
	return !slices.Equal(first, second)
}

func familyOf(role string) string {
	switch role {
	case "textbox", "searchbox", "spinbutton", "combobox", "listbox", "slider":
		return "field"
	case "checkbox", "switch", "menuitemcheckbox", "radio", "menuitemradio":
		return "choice"
	}
	return "command"
}

// candidates lists what has a role that the described one may have turned into.
func (p *Page) candidates(d Description) (found []*Element) {
	switch d.Role {
	case RoleList:
		for _, c := range candidates(p.root, 1) {
			e := &Element{Role: RoleList, node: c.holder, place: c.holder, name: new("")}
			if c.isGrid {
				headers, _ := splitGrid(c)
				*e.name = strings.Join(headers, ", ")
			}
			found = append(found, e)
		}
	case RoleRegion, RoleText:
		if d.Role == RoleText && d.Column != "" && d.Name+d.NameContains == "" {
			return p.cells()
		}
		for n := range p.root.all() {
			if d.Role == RoleText && n.isShownText() && n.textSize <= maxLeafText && n.closest(func(a *node) bool { return a.element != nil && !a.element.isContainer() }) == nil {
				found = append(found, p.asText(n))
			} else if n.live && !n.isText() && n.tag == d.Attributes["tag"] {
				found = append(found, &Element{Role: d.Role, node: n, place: n, name: new("")})
			}
		}
	}
	if d.Role == RoleList || d.Role == RoleRegion {
		return found
	}
	for _, e := range p.Controls(true) {
		if d.Role == "" || familyOf(e.Role) == familyOf(d.Role) {
			found = append(found, e)
		}
	}
	return found
}

// cells lists the first text of each cell of the page's tables, or the cell itself if it is empty.
func (p *Page) cells() (found []*Element) {
	for n := range p.root.all() {
		if n.live && n.isCell() && !n.hasRows && n.parent.closest((*node).isTableRow) != nil {
			found = append(found, p.asText(n.firstText()))
		}
	}
	return found
}

// inRow reports whether the element is in the described row, which no looser match gives up.
func (d Description) inRow(e *Element) bool {
	if !d.hasRow() {
		return true
	}
	row := ownRow(e.place)
	return row != nil && d.fitsRow(row) && (d.Column == "" || sense.Compare(d.Column, headerOf(row, e.place), "") >= sense.Equivalent)
}

// IsRow reports whether a row has the texts that the description asks of its own.
func (d Description) IsRow(row *Row) bool { return d.fitsRow(row.node) }

func (d Description) fitsRow(row *node) bool {
	texts := row.texts()
	if d.Alone {
		phrases := phrasesOf(row)
		isAttached := func(wanted string) bool { return !StandsAlone(phrases, wanted) }
		if texts = append(texts, phrases...); slices.ContainsFunc(slices.Concat(d.Row, d.RowContains), isAttached) {
			return false
		}
	}
	has := func(fits func(text, wanted string) bool) func(string) bool {
		return func(wanted string) bool {
			return !slices.ContainsFunc(texts, func(text string) bool { return fits(text, wanted) })
		}
	}
	return !slices.ContainsFunc(d.Row, has(func(text, wanted string) bool { return sense.Fold(text) == sense.Fold(wanted) })) &&
		!slices.ContainsFunc(d.RowContains, has(sense.Holds))
}

// matcher judges candidates for one description.
type matcher struct {
	Description
	page *Page
	// literal is true when the name is a value that must be there as it is, and no label.
	literal bool
	labels  map[string]sense.Likeness
}

func (w *matcher) likeness(e *Element) sense.Likeness {
	name := e.nameWithoutCount()
	if w.Alone && w.NameContains != "" && sense.Holds(name, w.NameContains) && !StandsAlone(e.phrases(), w.NameContains) {
		return sense.Contrary
	}
	likeness, known := w.labels[name]
	switch {
	case known:
	case w.NameContains != "" && sense.Holds(name, w.NameContains), w.NameContains == "" && (w.Name == "" || sense.Fold(e.Name()) == sense.Fold(w.Name)):
		likeness = sense.Same
	case w.literal && sense.Fold(name) != sense.Fold(w.Name), w.NameContains != "", slices.ContainsFunc(w.Beside, func(other string) bool { return strings.EqualFold(other, name) }):
		likeness = sense.Contrary
	default:
		likeness = sense.Compare(w.Name, name, w.Within+" "+w.Near+" "+w.page.Title)
	}
	w.labels[name] = likeness
	return likeness
}

func (w *matcher) placeOf(e *Element) int {
	section, now := cmp.Or(w.Within, w.Near), sectionOf(e.place)
	switch {
	case e.InDialog() != w.Dialog && (w.Dialog || w.Near != "" || len(w.Beside) > 0), len(w.Frame) > 0 && !slices.Equal(e.framePath(), w.Frame):
		return 0
	case section == "" && now != "":
		return 1
	case sense.Compare(section, now, w.page.Title) >= sense.Equivalent, w.Within != "" && sense.Holds(now, section) && w.page.textCounts()[section] == 0:
		return 2
	case w.Within != "", w.page.textCounts()[section] > 0, slices.Contains([]string{"nav", "footer", "aside"}, now):
		return 0
	}
	return 1
}

// hasSameNeighbours is true when the controls around the element are those that were around the described one.
func (w *matcher) hasSameNeighbours(e *Element) bool {
	around, shared := closest(e, recordOf(e.place), w.page.Controls(true), neighbours+2), 0
	known := w.Beside[:min(len(w.Beside), neighbours)]
	for _, label := range known {
		if slices.ContainsFunc(around, func(now string) bool { return sense.Compare(label, now, "") >= sense.Equivalent }) {
			shared++
		}
	}
	return 2*shared > len(known) || len(known) == 0
}

func (w *matcher) evidenceFor(e *Element) (found evidence, plausible bool) {
	v := evidence{Element: e, label: w.likeness(e), role: w.Role == "" || e.Role == w.Role, host: slices.Equal(e.hosts(), w.Shadow)}
	for name, value := range w.Attributes {
		if e.mark(name) == value && name != "tag" {
			v.marks++
		}
	}
	marked := v.marks > 0
	if v.label == sense.Contrary || v.label < sense.Equivalent && !marked || e.IsPassword() != (w.Attributes["type"] == "password") && len(w.Attributes) > 0 && v.label < sense.Same ||
		w.Strict && (!v.role || !marked && w.hasAttributes() || !v.host) || !w.inRow(e) {
		return v, false
	}
	if w.After != "" && sense.Fold(w.After) != sense.Fold(e.fieldBefore()) {
		return v, false
	}
	if w.Name+w.NameContains == "" && !w.hasRow() && !marked && (w.hasAttributes() || e.Name() != "" && len(w.Beside) > 0) {
		return v, false // only its role matches
	}
	v.place = w.placeOf(e)
	atHome := v.place == 2 || v.place == 1 && (w.Near == "" || w.hasSameNeighbours(e))
	switch {
	case e.InDialog() != w.Dialog && v.place == 0 && v.marks < max(1, len(w.Attributes)):
	case v.label == sense.Same && v.role && (atHome || marked && v.place > 0):
		v.fit = Exact
	case v.label >= sense.Equivalent && marked, v.label == sense.Related && marked && v.place > 0 && v.role && w.hasTellingAttribute(e),
		v.label >= sense.Equivalent && atHome && (v.role || v.label == sense.Same) && w.hasSameNeighbours(e):
		v.fit = Certain
	case marked && v.role && v.place > 0 && w.hasTellingAttribute(e), v.label >= sense.Equivalent && atHome && v.role:
		v.fit = Likely
	case marked:
		return v, true // it is not chosen, but it keeps any other from being chosen
	}
	return v, v.fit != noFit
}

func (d Description) hasAttributes() bool {
	return len(d.Attributes) > 1 || len(d.Attributes) == 1 && d.Attributes["tag"] == ""
}

// hasTellingAttribute is true when an attribute that is as described says what the control is for. An id such
// as "primary" stays when its button comes to do something else.
func (w *matcher) hasTellingAttribute(e *Element) bool {
	for name, value := range w.Attributes {
		switch {
		case e.mark(name) != value || name == "tag", name == "type" && value != "password": // another field of that type may have come
		case name == "href", name == "formaction", name == "name" && familyOf(e.Role) != "command", name == "value" && e.IsCheckable():
			return true
		case familyOf(e.Role) == "field", w.labels[e.nameWithoutCount()] == sense.Related:
			return true
		case sense.Shares(w.Name, capital.ReplaceAllString(value, " $0")):
			return true
		}
	}
	return false
}

var capital = regexp.MustCompile(`[A-Z]`)

// Match returns the one element that a description means. The row must be as written. Of the rest,
// a label may be reworded, attributes renamed and the section moved, as long as enough is left to
// be sure. Where two elements are plausible, one is taken only if it is at least as close in every
// way; their order never decides. With literal, the name is data, and is never taken as reworded.
func (p *Page) Match(d Description, literal bool) (*Element, Fit, error) {
	w := &matcher{Description: d, page: p, literal: literal, labels: map[string]sense.Likeness{}}
	all := w.plausible(p.candidates(d))
	if all == nil && d.Role == "button" && !literal {
		all = w.plausible(p.listsAsButtons())
	}
	if d.Name+d.NameContains == "" && d.Role == roleLink && len(all) > 1 { // the row's own link
		all = slices.DeleteFunc(all, func(v evidence) bool {
			return (&Row{list: &List{page: p}, node: cmp.Or(ownRow(v.node), v.node)}).MainLink() != v.Element
		})
	}
	best := slices.DeleteFunc(slices.Clone(all), func(v evidence) bool {
		return slices.ContainsFunc(all, func(other evidence) bool { return other.outweighs(v) })
	})
	best = slices.CompactFunc(best, func(a, b evidence) bool { return a.doesSameAs(b.Element) })
	if len(best) > 1 && len(best) != d.Of {
		best = w.breakTie(best)
	}
	if d.Nth > 0 && len(best) > 0 {
		if len(best) != d.Of || d.Nth > d.Of {
			return nil, noFit, fmt.Errorf("%s %w: there are %d of them, and not %d", d, ErrAmbiguous, len(best), d.Of)
		}
		best = best[d.Nth-1 : d.Nth]
	}
	switch {
	case len(best) > 1:
		return nil, noFit, fmt.Errorf("%s %w: %d things fit, such as %s and %s", d, ErrAmbiguous, len(best), p.nameInContext(best[0].Element), p.nameInContext(best[1].Element))
	case len(best) == 0 || best[0].fit == noFit:
		return nil, noFit, fmt.Errorf("%s %w", d, ErrMissing)
	case d.Role == RoleList || d.Role == RoleRegion:
		return p.asText(best[0].node), best[0].fit, nil
	}
	return best[0].Element, best[0].fit, nil
}

func (w *matcher) plausible(candidates []*Element) (all []evidence) {
	for _, e := range candidates {
		if v, plausible := w.evidenceFor(e); plausible && (w.Name+w.NameContains != "" || v.role) {
			all = append(all, v)
		}
	}
	return all
}

// breakTie narrows things that fit equally well by what a person would not take them for: what lies under an opened
// panel, a text that only repeats that of a row, and a second link to the same record.
func (w *matcher) breakTie(tied []evidence) []evidence {
	var left []*Element
	for _, v := range tied {
		left = append(left, v.Element)
	}
	left = w.page.foremost(left, w.Panel)
	if w.Role == RoleText && w.hasRow() {
		left = without(left, func(e *Element) bool { return recordOf(e.place) == nil })
	}
	if first := left[0]; w.literal && first.leadsToItsName() {
		left = without(left, func(e *Element) bool { return e != first && e.Attr("href") == first.Attr("href") })
	}
	return slices.DeleteFunc(tied, func(v evidence) bool { return !slices.Contains(left, v.Element) })
}

// leadsToItsName is true for a link whose address holds its text, as in a wiki.
func (e *Element) leadsToItsName() bool {
	address, err := url.QueryUnescape(e.Attr("href"))
	return err == nil && e.Role == roleLink && e.Name() != "" && strings.Contains(address, e.Name())
}

// nameInContext names an element with its row or its section.
func (p *Page) nameInContext(e *Element) string {
	if row := recordOf(e.place); row != nil {
		return e.withoutRef() + " in the row " + quote(shorten(visibleText(row), maxHint))
	}
	if section := sectionOf(e.place); section != "" {
		return e.withoutRef() + " under " + quote(section)
	}
	return e.withoutRef()
}

// Candidates lists the controls that a description may mean for all that is known, each under a line
// that says what it is. It is for a model to choose from when Match has found none.
func (p *Page) Candidates(d Description) map[string]*Element {
	w := &matcher{Description: d, page: p, labels: map[string]sense.Likeness{}}
	suspects, twice := map[string]*Element{}, map[string]bool{}
	for _, e := range p.candidates(d) {
		if w.likeness(e) != sense.Contrary && e.Role != RoleText && !e.Disabled() && d.inRow(e) && w.placeOf(e) > 0 && (d.hasRow() || e.place.closest((*node).isTableRow) == nil || e.IsField()) {
			line := strings.ReplaceAll(p.nameInContext(e), `"`, "'")
			twice[line], suspects[line] = suspects[line] != nil, e
		}
	}
	maps.DeleteFunc(suspects, func(line string, _ *Element) bool { return twice[line] })
	return suspects
}
