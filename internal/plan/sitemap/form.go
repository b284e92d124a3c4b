package sitemap

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/tool"
)

// Form is the fields of a record on a page.
type Form struct {
	// Fields have labels that differ, and Elements are in their order. Radio buttons of one name are one field.
	Fields   []ground.Field
	Elements []*view.Element
	Save     *view.Element

	radios []*view.Element
}

// Radio returns the button for an option of a field that is made of radio buttons, or nil.
func (f *Form) Radio(field *view.Element, option string) *view.Element {
	for _, radio := range f.radios {
		if field.Role == "radio" && radio.Attr("name") == field.Attr("name") && radio.Name() == option {
			return radio
		}
	}
	return nil
}

// joinRadio makes a radio button an option of the field of its name, and reports whether there is such a field yet.
func (f *Form) joinRadio(radio *view.Element) bool {
	f.radios = append(f.radios, radio)
	i := slices.IndexFunc(f.Elements, func(e *view.Element) bool { return e.Role == "radio" && e.Attr("name") == radio.Attr("name") })
	if i < 0 {
		return false
	}
	if f.Fields[i].Options = append(f.Fields[i].Options, radio.Name()); radio.Checked() {
		f.Fields[i].Holds = radio.Name()
	}
	return true
}

// Element returns the field with a label, or nil.
func (f *Form) Element(label string) *view.Element {
	if i := slices.IndexFunc(f.Fields, func(field ground.Field) bool { return field.Label == label }); i >= 0 {
		return f.Elements[i]
	}
	return nil
}

// FormOn returns the largest form that has come up since an earlier page, or nil. That page may be nil.
func FormOn(page, before *view.Page) *Form {
	controls, list := Fresh(page, before), RecordsOn(page)
	groups := map[*view.Element][]*view.Element{}
	var order []*view.Element
	for _, e := range controls {
		setting := page.SettingOf(e)
		if !takesValue(e) && e.Role != "radio" || guard.CauseOf(setting).Searches || e.IsCheckable() && list != nil && list.Holds(e) && e.Name() == "" {
			continue
		}
		var key *view.Element // the fields that are in no form count as one
		if setting.InForm {
			key = setting.Submit
		}
		if groups[key] = append(groups[key], e); !slices.Contains(order, key) {
			order = append(order, key)
		}
	}
	slices.SortStableFunc(order, func(a, b *view.Element) int { return len(groups[b]) - len(groups[a]) })
	for _, key := range order {
		if save := saveFor(page, controls, groups[key]); save != nil {
			return formOf(page, groups[key], save)
		}
	}
	return nil
}

func takesValue(e *view.Element) bool {
	isInput := e.IsField() || e.Role == "combobox" || e.IsCheckable()
	return IsChooser(e) || isInput && e.Role != "radio" && !e.IsSearch() && !e.Disabled() && e.Role != "file" && !e.IsPassword()
}

// saving are the commands that end a form, the likeliest first.
var saving = []string{"save", "submit", "send", "publish", "add", "register", "book"}

// verbAndThing is the length of a label such as "Save recipe". A longer one, such as "Apply bold type", is for something else.
const verbAndThing = 2

// saveFor finds the button that ends some fields, or is nil.
func saveFor(page *view.Page, controls, fields []*view.Element) (save *view.Element) {
	inForm, best := page.SettingOf(fields[0]).InForm, 0
	for _, e := range controls {
		setting, commands := page.SettingOf(e), sense.Commands(e.Name())
		isOwn := setting.Submits && slices.Contains(setting.Fields, fields[0])
		offersChoice := e.Discloses() || slices.Contains(sense.Concepts(e.Name()), "settings") && e.IsIcon()
		if e.Role != "button" || offersChoice || setting.Submits && !isOwn && inForm || guard.Click(setting) == tool.Delete {
			continue
		}
		score := 0
		switch {
		case len(commands) > 0 && slices.Contains(saving, commands[0]) && (isOwn || len(sense.Concepts(e.Name())) <= verbAndThing):
			score = 100 - 10*min(4, slices.Index(saving, commands[0])) - min(9, len(sense.Words(e.Name())))
		case isOwn && setting.Posts && (len(commands) == 0 || commands[0] == "edit"):
			score = 10
		}
		if isOwn && score > 0 {
			score += 100
		}
		if score > best {
			save, best = e, score
		}
	}
	return save
}

func formOf(page *view.Page, elements []*view.Element, save *view.Element) *Form {
	form := &Form{Save: save}
	for _, e := range elements {
		if e.Role == "radio" && form.joinRadio(e) {
			continue
		}
		field := fieldOf(page, e)
		if field.Label == "" {
			field.Label = unnamed(form, field.Kind)
		}
		if form.Element(field.Label) != nil {
			field.Label = fmt.Sprint(field.Label, " ", len(form.Fields)+1)
		}
		form.Fields, form.Elements = append(form.Fields, field), append(form.Elements, e)
	}
	return form
}

// unnamed is what a field with no label is called: the first line of a form is its title, and a large field its text.
func unnamed(form *Form, kind ground.Kind) string {
	switch {
	case len(form.Fields) == 0 && kind == ground.Line:
		return ground.TitleColumn
	case kind == ground.Lines:
		return ground.TextColumn
	}
	return "field"
}

func fieldOf(page *view.Page, e *view.Element) ground.Field {
	label := strings.Trim(cmp.Or(e.LooseLabel(), e.Name(), e.Attr("name")), " :：*")
	field := ground.Field{Label: label, Kind: ground.Line, Holds: e.Held()}
	switch {
	case e.Role == "radio":
		field = ground.Field{Label: e.Attr("name"), Kind: ground.Choice, Options: []string{e.Name()}}
		if e.Checked() {
			field.Holds = e.Name()
		}
	case IsChooser(e):
		label = cmp.Or(e.LooseLabel(), choosing.ReplaceAllString(e.Name(), ""))
		field = ground.Field{Label: strings.Trim(label, " :：*"), Kind: ground.Choice}
	case e.IsCheckable():
		field.Kind = ground.Toggle
	case e.IsSelect():
		field.Kind, field.Options = ground.Choice, optionsOf(e)
	case e.IsEditable() && takesLabels(page, e):
		field.Kind, field.Holds = ground.Labels, e.Chips()
	case e.IsDropdown() && !e.IsEditable():
		if field.Kind = ground.Choice; e.NativeList() != nil {
			field.Options = optionsOf(e.NativeList())
		}
	case page.Describe(e).Input.Kind == view.NumberInput:
		field.Kind = ground.Number
	case e.Attr("type") == "date", extract.IsDate(field.Holds), asksForDate(e):
		field.Kind = ground.Date
	case e.IsMultiline():
		field.Kind = ground.Lines
	}
	return field
}

var dateMark = regexp.MustCompile(`(?i)y{4}.mm.dd$|date-?(picker|field)`)

// asksForDate is true for a line whose markup says that it takes a day.
func asksForDate(e *view.Element) bool {
	marks := []string{"placeholder", "data-format", "data-date-format", "class", "data-provide", "data-role"}
	return e.IsEditable() && slices.ContainsFunc(marks, func(name string) bool { return dateMark.MatchString(e.Attr(name)) })
}

var choosing = regexp.MustCompile(`(?i)^((choose|select|pick)( an?| another)? |open picker$|选择)`)

// IsChooser is true for a button that brings up a list of records, of which one becomes a field's value.
func IsChooser(e *view.Element) bool {
	name := e.Name()
	isForFile := sense.Shares(name, "file image picture photo document all 文件 图片")
	return e.Role == "button" && !e.IsDropdown() && !e.Disabled() && e.Attr("type") == "button" && choosing.MatchString(name) && !isForFile
}

// optionsOf leaves out those of a native list that only stand for no choice.
func optionsOf(list *view.Element) []string {
	return slices.DeleteFunc(list.Options(), func(option string) bool { return option == "" || strings.ContainsAny(option[:1], "-_<(") })
}

// takesLabels is true for a field that shows what it holds as chips, or has a button of its own for adding its text.
func takesLabels(page *view.Page, e *view.Element) bool {
	if e.IsMultiline() || e.Typed() != "" {
		return false
	}
	return len(page.Choices(e)) > 0 || Adder(page, e) != nil
}

// Adder is the button right after a field that adds the field's text to a record, and does not end a form. It may be nil.
func Adder(page *view.Page, field *view.Element) *view.Element {
	const reach = 3 // buttons that open its suggestions or clear it may stand between them
	controls := page.Controls(true)
	after := slices.DeleteFunc(slices.Clone(controls[slices.Index(controls, field)+1:]), func(e *view.Element) bool {
		return e.Role != "button" && !e.IsField() // its suggestions may stand there too
	})
	for i, e := range after[:min(reach, len(after))] {
		if e.IsField() {
			break
		}
		isLast := !slices.ContainsFunc(after[i:], takesValue)
		if e.Role == "button" && slices.Equal(sense.Concepts(e.Name()), []string{"add"}) && !page.SettingOf(e).Submits && !isLast {
			return e
		}
	}
	return nil
}
