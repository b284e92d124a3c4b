package view

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/sense"
)

// Description says what an element is, so that it can be found on another day's page. Match has
// the rules. Its tags are part of the format of workflows.
type Description struct {
	Role         string            `json:"role,omitempty" yaml:"role,omitempty" jsonschema:"As in a view: button, link, textbox, checkbox and so on; or text, list or region"`
	Name         string            `json:"name,omitempty" yaml:"name,omitempty" jsonschema:"The whole label"`
	NameContains string            `json:"name_contains,omitempty" yaml:"name_contains,omitempty" jsonschema:"Whole words of the label"`
	Row          []string          `json:"row,omitempty" yaml:"row,omitempty" jsonschema:"Whole texts that its row or card must have"`
	RowContains  []string          `json:"row_contains,omitempty" yaml:"row_contains,omitempty" jsonschema:"Whole words that its row or card must have"`
	Alone        bool              `json:"alone,omitempty" yaml:"alone,omitempty" jsonschema:"No further word may be attached to those of name_contains, row and row_contains"`
	Column       string            `json:"column,omitempty" yaml:"column,omitempty" jsonschema:"The header of its column"`
	Within       string            `json:"within,omitempty" yaml:"within,omitempty" jsonschema:"The heading, legend or label of the section that it must be in"`
	Near         string            `json:"near,omitempty" yaml:"near,omitempty" jsonschema:"The same, as a hint"`
	After        string            `json:"after,omitempty" yaml:"after,omitempty" jsonschema:"The label of the field that it must come right after"`
	Panel        bool              `json:"panel,omitempty" yaml:"panel,omitempty" jsonschema:"It is in a panel or a list that opens over the page, and comes before any look-alike outside one"`
	Dialog       bool              `json:"dialog,omitempty" yaml:"dialog,omitempty" jsonschema:"It is in a dialog"`
	Frame        []string          `json:"frame,omitempty" yaml:"frame,omitempty" jsonschema:"The titles or names of the frames around it, from the outside in"`
	Shadow       []string          `json:"shadow,omitempty" yaml:"shadow,omitempty" jsonschema:"The tags of the custom elements around it, from the outside in"`
	Attributes   map[string]string `json:"attributes,omitempty" yaml:"attributes,omitempty" jsonschema:"Attributes that no other control has"`
	Beside       []string          `json:"beside,omitempty" yaml:"beside,omitempty" jsonschema:"The labels of other controls, which are never taken for it"`
	Strict       bool              `json:"strict,omitempty" yaml:"strict,omitempty" jsonschema:"It has look-alikes, so its role and one of its attributes must be as written"`
	Nth          int               `json:"nth,omitempty" yaml:"nth,omitempty" jsonschema:"Its number among controls that are alike in every way"`
	Of           int               `json:"of,omitempty" yaml:"of,omitempty" jsonschema:"How many of those there must be"`
}

// The roles of things that are no controls.
const (
	RoleList   = "list"
	RoleRegion = "region"
	RoleText   = "text"
)

// IsRole reports whether a description can have the role.
func IsRole(role string) bool {
	return slices.Contains(ariaControls, role) || slices.Contains([]string{"", "listbox", "file", roleClickable, roleDropArea, RoleList, RoleRegion, RoleText}, role)
}

func (d Description) hasRow() bool { return len(d.Row)+len(d.RowContains) > 0 }

func (d Description) String() string {
	text := cmp.Or(d.Role, "control")
	if name := cmp.Or(d.Name, d.NameContains); name != "" {
		text += " " + quote(Inline(name, maxHint))
	}
	if row := slices.Concat(d.Row, d.RowContains); len(row) > 0 {
		text += " in the row " + quote(Inline(strings.Join(row, " | "), maxLeafText))
	}
	if d.Within != "" {
		text += " within " + quote(Inline(d.Within, maxHint))
	}
	return text
}

// Observation records an element as it was when used, with all that learning may need to describe it.
type Observation struct {
	// Description has no row: which of the row's texts matter depends on the task.
	Description
	// Texts are those of its row or card, without the labels of its buttons.
	Texts []RowText `json:"texts,omitempty"`
	// Twins is true when other rows have a control of the same name, and Record when the row is one
	// of data, and not of a form or a menu.
	Twins  bool `json:"twins,omitempty"`
	Record bool `json:"record,omitempty"`
	// Header is that of its column, and Link where it leads.
	Header    string `json:"header,omitempty"`
	Link      string `json:"link,omitempty"`
	Password  bool   `json:"password,omitempty"`
	Checkable bool   `json:"checkable,omitempty"`
	Checked   bool   `json:"checked,omitempty"`
	// Dismisses is true for a control that closes a banner.
	Dismisses bool `json:"dismisses,omitempty"`
	// Cell is the header of the column that was pointed at, where the control is a whole row.
	Cell string `json:"cell,omitempty"`
	// Phrases are the parts of its label, if its markup has several.
	Phrases []string `json:"phrases,omitempty"`
	// Result has the attribute that tells it from other controls that show the text of a search.
	Result map[string]string `json:"result,omitempty"`
	// Field is the label of the field before it, if that alone tells it from its twins in other parts of a form.
	Field string `json:"field,omitempty"`
	// List stands for the list that its row is in, and Turns for the one whose pages it turns.
	List  string `json:"list,omitempty"`
	Turns string `json:"turns,omitempty"`
	// Input is there for a field.
	Input Input `json:"input,omitzero"`
}

// RowText is a text of a row.
type RowText struct {
	Text string `json:"text"`
	// Rows is how many rows of the list have it.
	Rows   int    `json:"rows"`
	Column string `json:"column,omitempty"`
	// Phrase is there if the text is only a part of one, as a highlighted match is.
	Phrase string `json:"phrase,omitempty"`
}

const (
	// neighbours is how many of the closest controls a description names.
	neighbours = 4
	// maxCompared bounds the controls whose labels are searched for look-alikes.
	maxCompared = 400
)

var (
	// marks are the attributes that may say which control an element is.
	marks = []string{"id", "name", "data-testid", "data-test", "data-qa", "data-cy", "data-action", "href", "formaction", "placeholder", "autocomplete", "value", "type"}
	// generated values hold a position, a record's number or a hash.
	generated     = regexp.MustCompile(`\d|^#?$|^javascript:|^:|\{\{`)
	trailingCount = regexp.MustCompile(`\s*[(（]\d+\+?[)）]$`)
)

func (e *Element) mark(name string) string {
	switch name {
	case "tag":
		return e.node.tag
	case pathMark, classesMark:
		return e.path(name == classesMark)
	}
	if name == "value" && (e.IsEditable() || e.IsSelect()) || name == "type" && !e.IsEditable() {
		return ""
	}
	return e.node.attr(name)
}

// isMadeUp is true for the value of an attribute that may be another on the next visit.
func isMadeUp(name, value string) bool {
	return generated.MatchString(value) || name == "id" && unspeakable.MatchString(value)
}

// nameWithoutCount is the name without a count after it.
func (e *Element) nameWithoutCount() string { return trailingCount.ReplaceAllString(e.Name(), "") }

// IsPassword is true for a field that hides its text, or did so until the page was told to show it.
func (e *Element) IsPassword() bool { return e.node.isPassword }

// Describe returns what the element is. Its slices and its map are shared, so change only copies of them.
func (p *Page) Describe(e *Element) Observation {
	if e.described == nil {
		e.described = new(p.describe(e))
	}
	return *e.described
}

func (p *Page) describe(e *Element) Observation {
	pointedAt := e.place
	if control := p.SettingOf(e).Control; !control.isContainer() || e.Role != RoleText {
		e = control
	}
	s := Observation{Link: e.node.webLink(), Password: e.IsPassword(), Checkable: e.IsCheckable(), Checked: e.Checked(), Dismisses: e.dismisses() > 0}
	s.Description = Description{Role: e.Role, Name: e.nameWithoutCount(), Near: sectionOf(e.place), Dialog: e.InDialog(), Frame: e.framePath(), Shadow: e.hosts()}
	record, controls := recordOf(e.place), p.Controls(true)
	var twins []*Element
	for _, other := range p.candidates(s.Description) {
		if other.place != e.place && !other.place.contains(e.place) && strings.EqualFold(other.nameWithoutCount(), s.Name) && !e.doesSameAs(other) {
			twins = append(twins, other)
		}
	}
	s.Panel, s.Turns = !s.Dialog && e.inPanel(), p.listTurnedBy(e)
	if s.Panel && record != nil && !record.isListed() && !slices.ContainsFunc(twins, (*Element).inPanel) {
		record = nil // an opened menu is no row beside the page that it covers
	}
	if record != nil {
		s.Texts, s.Header = textsOfRecord(record, e), headerOf(record, e.place)
		if s.Header == "" {
			s.Cell = headerOf(record, pointedAt)
		}
		s.Twins = slices.ContainsFunc(twins, func(twin *Element) bool { return !record.contains(twin.place) && record.parent.contains(twin.place) })
		s.Record = record.isListed() && record.closest((*node).isNavigation) == nil && !e.IsEditable() && !e.IsSelect() && (len(s.Texts) > 1 || len(s.Texts) == 1 && s.Texts[0].Text != e.Name())
	}
	s.Twins = s.Twins && len(s.Texts) > 0
	s.Record = s.Record && (s.Twins || !e.endsFormInTable())
	if s.Twins && !s.Record {
		s.Field = e.ownFieldAmong(twins)
	}
	if s.Twins || s.Record {
		s.List = listAround(record)
		twins = slices.DeleteFunc(twins, func(twin *Element) bool { return !record.contains(twin.place) })
	}
	s.Attributes, s.Input = uniqueAttributes(e, controls, record), e.input()
	if s.Result = resultMark(e, controls); len(e.phrases()) > 1 {
		s.Phrases = e.phrases()
	}
	s.Beside = p.others(e, record, controls)
	s.distinguishFrom(e, twins, p)
	return s
}

// uniqueAttributes are the element's attributes that no other control has, but for the same one in another row.
func uniqueAttributes(e *Element, controls []*Element, record *node) map[string]string {
	own := map[string]string{}
	for _, name := range marks {
		value := e.mark(name)
		if len(value) <= maxLeafText && !isMadeUp(name, value) && (name != "type" || value != "text") && !slices.ContainsFunc(controls, func(other *Element) bool {
			return other.mark(name) == value && other != e && !e.doesSameAs(other) && (record == nil || record.contains(other.place) || other.Name() != e.Name())
		}) {
			own[name] = value
		}
	}
	return own
}

// others names the closest controls, and any whose label could pass for a rewording of the element's.
func (p *Page) others(e *Element, record *node, controls []*Element) (labels []string) {
	add := func(label string) {
		if label != "" && !strings.EqualFold(label, e.nameWithoutCount()) && !slices.Contains(labels, label) {
			labels = append(labels, label)
		}
	}
	for _, label := range closest(e, record, controls, neighbours) {
		add(label)
	}
	seen := map[string]bool{}
	for _, other := range controls {
		if label := other.nameWithoutCount(); !seen[label] && len(seen) < maxCompared && len(labels) < 3*neighbours && len(label) <= maxHint/2 && familyOf(other.Role) == familyOf(e.Role) {
			if seen[label] = true; sense.Compare(e.nameWithoutCount(), label, "") >= sense.Related {
				add(label)
			}
		}
	}
	return labels
}

// closest lists the labels of the controls before and after the element, without the data of any row.
func closest(e *Element, record *node, controls []*Element, count int) (labels []string) {
	at := slices.Index(controls, e)
	for step := 1; at >= 0 && step <= 2*count && len(labels) < count; step++ {
		i := at + (step+1)/2*(step%2*2-1)
		if i < 0 || i >= len(controls) || len(controls[i].Name()) > maxHint/2 {
			continue
		}
		row := controls[i].place.closest((*node).isTableRow)
		if row == nil || controls[i].IsField() || row == record && (controls[i].Role == "button" || controls[i].IsIcon() || len(sense.Commands(controls[i].Name())) > 0) {
			labels = append(labels, controls[i].nameWithoutCount())
		}
	}
	return labels
}

// distinguishFrom makes the description require whatever distinguishes the element from others of the same name.
func (s *Observation) distinguishFrom(e *Element, twins []*Element, p *Page) {
	twins = slices.DeleteFunc(twins, func(twin *Element) bool {
		return twin.InDialog() != s.Dialog || !slices.Equal(twin.framePath(), s.Frame)
	})
	alike := slices.DeleteFunc(slices.Clone(twins), func(twin *Element) bool { return s.Near != "" && sectionOf(twin.place) != s.Near })
	if len(alike) < len(twins) {
		s.Within, s.Near = s.Near, ""
	}
	if front := p.foremost(append(slices.Clone(alike), e), s.Panel); slices.Contains(front, e) {
		alike = front[:len(front)-1]
	}
	if s.After = e.ownFieldAmong(alike); s.After != "" {
		return
	}
	s.Strict = len(alike) > 0
	alike = slices.DeleteFunc(alike, func(twin *Element) bool { return twin.Role != e.Role || !slices.Equal(twin.hosts(), s.Shadow) })
	if len(alike) > 0 && len(s.Attributes) == 0 {
		order := slices.DeleteFunc(p.candidates(s.Description), func(other *Element) bool { return other != e && !slices.Contains(alike, other) })
		s.Nth, s.Of = slices.Index(order, e)+1, len(order)
	}
}

// DescribePart returns a part of the page that is read, whose texts are not what it is known by.
func (p *Page) DescribePart(e *Element) Observation {
	d := Description{Role: RoleRegion, Near: sectionOf(e.place), Dialog: e.InDialog(), Frame: e.framePath(), Attributes: map[string]string{}}
	if e.node.isText() {
		e = p.elementOf(e.node.parent)
	}
	for _, name := range []string{"tag", "id", "class", "data-testid", "aria-label"} {
		if value := e.mark(name); name == "tag" || !generated.MatchString(value) {
			d.Attributes[name] = value
		}
	}
	return Observation{Description: d}
}

// DescribeList returns the list at the element. Its role is empty if that is the page's main list.
func (p *Page) DescribeList(e *Element) Observation {
	list := p.List(e)
	if main := p.List(nil); list == nil || main != nil && main.holder == list.holder {
		return Observation{}
	}
	s := p.DescribePart(list.Whole())
	s.Role, s.Name, s.Within, s.Near = RoleList, "", s.Near, ""
	if list.holder.isGrid() {
		s.Name = strings.Join(list.Shape.headers, ", ")
	}
	return s
}

// doesSameAs is true for a second copy of a link, or of a form's button.
func (e *Element) doesSameAs(other *Element) bool {
	a, b := e.node, other.node
	if a.webLink() != "" {
		return a.webLink() == b.webLink() && a.attr("onclick") == b.attr("onclick")
	}
	purpose := func(n *node) string {
		return fmt.Sprint(n.attr("name"), n.attr("value"), n.attr("formaction"), n.attr("onclick"), n.listens)
	}
	return a.submits() && b.submits() && a.form() != nil && a.form() == b.form() && e.Name() == other.Name() && purpose(a) == purpose(b) && a.listens&Clicks == 0
}
