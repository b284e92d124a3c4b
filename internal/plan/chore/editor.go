package chore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/internal/plan/sitemap"
	"errand/internal/skills/session"
)

// editor is a record's form on the screen.
type editor struct {
	*sitemap.Visitor
	// before is the page that did not have it yet. It may be nil.
	before *view.Page
}

// fewFields is the size of a form that is only for a comment, so that the record's own may be behind a button.
const fewFields = 3

// edit brings up the form of a record that is open.
func edit(ctx context.Context, v *sitemap.Visitor, record opened) (editor, error) {
	form := sitemap.FormOn(record.page, record.before)
	if form != nil && len(form.Fields) >= fewFields {
		return editor{v, record.before}, nil
	}
	openers := slices.DeleteFunc(sitemap.Fresh(record.page, record.before), func(e *view.Element) bool {
		return commandOf(e) != "edit" || e.Disabled() || form != nil && e == form.Save
	})
	if len(openers) == 0 {
		return editor{v, record.before}, nil
	}
	slices.SortStableFunc(openers, func(a, b *view.Element) int { return partRank(record.page, a) - partRank(record.page, b) })
	page, err := v.Click(ctx, openers[0])
	if err != nil {
		return editor{}, err
	}
	if page.SameDocument(record.page) && form != nil {
		return editor{v, record.before}, nil
	}
	return editor{v, record.page}, nil
}

// partRank puts a control last that has twins, as the Edit of a section or of a comment has.
func partRank(page *view.Page, e *view.Element) int {
	if isBare := len(sense.Words(e.Name())) == 1; isBare && (len(page.Named(e.Name())) > 1 || e.Role == "button") {
		return 1
	}
	return 0
}

func (e editor) form() *sitemap.Form { return sitemap.FormOn(e.Page(), e.before) }

// fill enters values. The form is looked for anew each time, since a page may draw it again.
func (e editor) fill(ctx context.Context, entries []ground.Entry) error {
	ctx = session.Literally(ctx)
	for i, entry := range entries {
		form := e.form()
		if form == nil || form.Element(entry.Field.Label) == nil {
			return fmt.Errorf("the form has no field %q", entry.Field.Label)
		}
		field := form.Element(entry.Field.Label)
		if radio := form.Radio(field, entry.Text); radio != nil {
			field, entry = radio, ground.Entry{Field: ground.Field{Kind: ground.Toggle}, Text: "true"}
		}
		err := e.enter(ctx, field, entry)
		isTyped := entry.Field.Kind == ground.Line || entry.Field.Kind == ground.Number
		if err == nil && (entry.Field.Kind == ground.Date && field.Attr("type") != "date" || isTyped && i == len(entries)-1) {
			_, _, err = e.Do(ctx, "browser_press_key", map[string]any{"key": "Tab"}) // it ends the entry, and closes a calendar
		}
		if err != nil {
			return err
		}
	}
	return e.check(entries)
}

// check refuses a form in which a field does not hold what was typed, since a page may cut or rewrite that.
func (e editor) check(entries []ground.Entry) error {
	form := e.form()
	for _, entry := range entries {
		isTyped := slices.Contains([]ground.Kind{ground.Line, ground.Number, ground.Date}, entry.Field.Kind) && entry.Replaces == ""
		if form == nil || !isTyped || form.Element(entry.Field.Label) == nil {
			continue
		}
		held := form.Element(entry.Field.Label).Held()
		if !sameValue(held, entry.Text) && strings.Join(sense.Words(held), "") != strings.Join(sense.Words(entry.Text), "") {
			return fmt.Errorf("%q holds “%s” after “%s” was entered, so the form was not saved", entry.Field.Label, held, entry.Text)
		}
	}
	return nil
}

func (e editor) enter(ctx context.Context, field *view.Element, entry ground.Entry) error {
	if sitemap.IsChooser(field) {
		return e.choose(ctx, field, entry.Text)
	}
	name, args := "browser_type", map[string]any{"text": entry.Text}
	switch kind := entry.Field.Kind; {
	case entry.Replaces != "":
		args["replace"] = entry.Replaces
	case kind == ground.Choice, kind == ground.Line && slices.Contains(entry.Field.Options, entry.Text):
		name, args = "browser_select_option", map[string]any{"values": []string{entry.Text}}
	case kind == ground.Toggle, kind == ground.Labels && sitemap.Adder(e.Page(), field) == nil:
		name, args = "browser_set", map[string]any{"value": withChips(e.Page(), field, entry)}
	}
	before := e.Page()
	hasAdder := entry.Field.Kind == ground.Labels && name == "browser_type"
	page, _, err := e.Use(ctx, name, field, args)
	if err != nil || !hasAdder || page == nil {
		return err
	}
	if now := page.Counterpart(field, before); now != nil && sitemap.Adder(page, now) != nil {
		_, _, err = e.Use(ctx, "browser_click", sitemap.Adder(page, now), map[string]any{})
		return err
	}
	return fmt.Errorf("%q has no button that adds to it", entry.Field.Label)
}

// withChips keeps the labels that a field has.
func withChips(page *view.Page, field *view.Element, entry ground.Entry) string {
	var labels []string
	for _, chip := range page.Choices(field) {
		labels = append(labels, chip.Label)
	}
	return strings.Join(append(labels, entry.Text), "\n")
}
