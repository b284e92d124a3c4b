package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/skills/target"
	"errand/tool"
)

// SubmitTools has the tool that fills a form by its labels.
func (s *Skill) SubmitTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: "browser_submit_form", Family: "chores",
			Description: "Fill a form by its fields' labels and submit it. It reports what the page objects to.",
		}, s.SubmitForm),
	}
}

// SubmitArgs are the arguments of browser_submit_form.
type SubmitArgs struct {
	Values map[string]any `json:"values" jsonschema:"Label to text, option, list of options, or true or false" tool:"alias=fields"`
	Button string         `json:"button,omitempty" jsonschema:"Default: the form's own" tool:"alias=submit"`
	Keep   bool           `json:"fillOnly,omitempty"`
}

var truths = map[string]string{"yes": "true", "on": "true", "是": "true", "no": "false", "off": "false", "否": "false"}

func (s *Skill) fillByLabel(ctx context.Context, fields []*view.Element, value any) error {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var texts []string
	for _, one := range list {
		if number, ok := one.(float64); ok {
			one = strings.TrimSuffix(strings.TrimRight(fmt.Sprintf("%.8f", number), "0"), ".")
		}
		texts = append(texts, fmt.Sprint(cmp.Or(one, any(""))))
	}
	e, text := fields[0], strings.Join(texts, ", ")
	if len(fields) == 1 && (e.IsSelect() || isList && e.IsDropdown()) {
		return s.Choose(ctx, e, texts)
	}
	if len(fields) == 1 && e.IsCheckable() {
		return s.fill(ctx, e, formField{Value: cmp.Or(truths[strings.ToLower(text)], text)})
	}
	if len(fields) == 1 {
		return s.fill(ctx, e, formField{Value: text})
	}
	chosen := func(e *view.Element, text string) bool {
		return extract.Find([]string{e.Name(), e.Attr("value")}, text) >= 0
	}
	for _, text := range texts {
		if !slices.ContainsFunc(fields, func(e *view.Element) bool { return chosen(e, text) }) {
			return fmt.Errorf("%q is not one of %s", text, target.NamesOf(fields))
		}
	}
	for _, e := range fields {
		if wanted := slices.ContainsFunc(texts, func(text string) bool { return chosen(e, text) }); wanted != e.Checked() && (wanted || e.Role != "radio") {
			if err := s.Click(ctx, e); err != nil {
				return err
			}
		}
	}
	return nil
}

// fillAll goes in the page's order, and looks again after each field, which may bring up others.
// It returns the last that it filled.
func (s *Skill) fillAll(ctx context.Context, values map[string]any) (last *view.Element, err error) {
	for left := maps.Clone(values); len(left) > 0; {
		page, err := s.Look(ctx)
		if err != nil {
			return nil, err
		}
		next, place, controls := "", 0, page.Controls(true)
		var fields []*view.Element
		for _, label := range slices.Sorted(maps.Keys(left)) {
			found, problem := target.Fields(page, label)
			if problem != nil {
				err = problem
			} else if at := slices.Index(controls, found[0]); fields == nil || at < place {
				next, place, fields = label, at, found
			}
		}
		if fields != nil {
			page.Name(fields[0])
			last, err = fields[0], s.fillByLabel(ctx, fields, left[next])
		}
		if err != nil {
			return nil, fmt.Errorf("filled %d of %d fields and submitted nothing: %w", len(values)-len(left), len(values), err)
		}
		delete(left, next)
	}
	return last, nil
}

// SubmitForm fills a form by its labels and, unless told to keep it open, submits it.
func (s *Skill) SubmitForm(ctx context.Context, args SubmitArgs) (session.Reply, error) {
	if len(args.Values) == 0 {
		return session.Reply{}, errors.New("give values, such as {\"Name\": \"Ann\"}")
	}
	last, err := s.fillAll(ctx, args.Values)
	if err != nil {
		return session.Reply{}, err
	}
	filled := "Filled " + session.Count(len(args.Values), "field")
	if args.Keep {
		return s.Report(ctx, filled+"; the form is not submitted yet.")
	}
	before, err := s.Look(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	setting := before.SettingOf(cmp.Or(before.At(last.Address()), before.Root()))
	button := setting.Submit
	if args.Button != "" {
		button, err = s.Locate(ctx, args.Button)
	} else if button == nil {
		err = errors.New("it has no submit button of its own: name one as button")
	}
	if err == nil {
		err = s.Click(ctx, button)
	}
	if err != nil {
		return session.Reply{}, fmt.Errorf("%s, but the form is not submitted: %w%s", strings.ToLower(filled), err, strings.Join(append([]string{""}, s.objections(ctx, nil, setting)...), "\n"))
	}
	objections := s.objections(ctx, before, setting)
	result, err := s.Report(ctx, filled+" and clicked "+button.String()+".")
	if len(objections) > 0 {
		return result, errors.New("the page did not accept the form:\n" + strings.Join(objections, "\n"))
	}
	return result, err
}

// objections lists what the browser and the page say against a form. Messages that were there
// before it was submitted count only if nothing else has changed.
func (s *Skill) objections(ctx context.Context, before *view.Page, form view.Setting) (all []string) {
	for _, old := range form.Fields {
		// A form that was accepted and then cleared has required fields that are empty, too.
		now := s.Page().At(old.Address())
		if now != nil && (before == nil || s.Page().SameDocument(before)) && now.Value() != old.Value() && now.Value() == "" {
			all = nil
			break
		}
		if now != nil && (before == nil || s.Page().SameDocument(before)) {
			if text, _ := s.Tab().ValidationMessage(ctx, now); text != "" {
				all = append(all, s.Page().Name(now)+": "+view.Inline(text, 200))
			}
		}
	}
	for _, alert := range s.Page().Alerts() {
		if before == nil || !s.Page().SameDocument(before) || !slices.Contains(before.Alerts(), alert) || s.Page().Text() == before.Text() {
			all = append(all, alert)
		}
	}
	for _, e := range s.Page().Controls(true) {
		if e.Attr("aria-invalid") == "true" {
			all = append(all, s.Page().Name(e)+" is marked as invalid")
		}
	}
	return slices.Compact(all)
}
