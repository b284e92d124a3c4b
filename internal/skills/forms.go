package skills

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/tool"
)

func (s *actSkill) formTools() []*tool.Tool {
	return []*tool.Tool{
		declare(s.Session, tool.Spec{
			Name: "browser_type", Description: "Set a field's text, date or number. submit presses Enter.",
			Choices: s.hints.offerFields,
		}, s.typeText),
		declare(s.Session, tool.Spec{Name: "browser_select_option", Description: "Choose in a dropdown list.", Choices: s.hints.offerOptions}, s.selectOption),
		declare(s.Session, tool.Spec{Name: "browser_press_key", Description: "Press a key such as Enter or Escape.\nOr a chord such as Control+a."}, s.pressKey),
		declare(s.Session, tool.Spec{Name: "browser_fill_form", Description: "Fill several fields."}, s.fillForm),
		declare(s.Session, tool.Spec{Name: "browser_set", Family: "chores", Description: "Give a field a value: a text, an option, or true or false."}, s.set),
	}
}

type typeArgs struct {
	target
	Text    string `json:"text" tool:"alias=value"`
	Submit  bool   `json:"submit,omitempty" tool:"expected"`
	Replace string `json:"replace,omitempty" jsonschema:"Only this part" tool:"advanced"`
	Slowly  bool   `json:"slowly,omitempty" tool:"advanced"`
}

func (s *actSkill) typeText(ctx context.Context, args typeArgs) (Reply, error) {
	hints := s.hints.For(ctx)
	e, err := s.locate(ctx, args.Target)
	switch {
	case err != nil:
	case args.Replace == "":
		err = s.enter(ctx, e, hints.verbatim(args.Text), args.Slowly)
	case e.IsPassword() || !IsLiteral(ctx) && secret.References.MatchString(args.Text) || s.holdsSecret(e):
		err = errWholeSecret
	default:
		if e, err = s.permitTyping(ctx, e, args.Text); err == nil {
			err = s.tab.Replace(ctx, e, args.Replace, args.Text)
		}
	}
	if err != nil {
		return Reply{}, err
	}
	hints.Typed(e, args.Text)
	if args.Submit && hints.Guiding() {
		if _, err := s.look(ctx); err != nil {
			return Reply{}, err
		}
	}
	if !args.Submit || hints.HoldsBackEnter(e) {
		hints.LeftOpen(e)
		return s.report(ctx, "Typed into "+e.String()+hints.notYet())
	}
	return s.pressEnterAfterTyping(ctx, e, hints)
}

func (s *actSkill) pressEnterAfterTyping(ctx context.Context, e *view.Element, hints *hintsSkill) (Reply, error) {
	typed := s.page
	// Enter is judged on the page as typing left it, so that a question shows the text.
	if _, err := s.press(ctx, "Enter"); err != nil {
		return Reply{}, fmt.Errorf("the text is typed, but Enter was not pressed: %w", err)
	}
	did := "Typed into " + e.String() + " and pressed Enter"
	result, err := s.report(ctx, did+".")
	if !hints.Guiding() || s.page == nil || s.page.Differs(typed) || s.page.SettingOf(e).InForm {
		hints.Submitted()
	} else { // outside a form, Enter may mean nothing
		hints.LeftOpen(e)
		result.Text = did + hints.notYet()
	}
	return result, err
}

type selectArgs struct {
	target
	Values []string `json:"values" tool:"alias=value|option|options"`
}

func (s *actSkill) selectOption(ctx context.Context, args selectArgs) (Reply, error) {
	e, err := s.locate(ctx, args.Target)
	if err == nil {
		err = s.choose(ctx, e, args.Values)
	}
	if err != nil {
		return Reply{}, err
	}
	hints := s.hints.For(ctx)
	hints.Chose(e)
	result, err := s.report(ctx, "Chose in "+e.String()+hints.notYet())
	if result.Unchanged && e.IsSelect() {
		result.Text, result.Details = fmt.Sprintf("%s = %q is chosen%s", e, e.Value(), hints.notYet()), nil
	}
	return result, err
}

func (s *actSkill) choose(ctx context.Context, list *view.Element, values []string) error {
	if !list.IsSelect() {
		return s.chooseByClicking(ctx, list, values)
	}
	list, err := s.permit(ctx, guard.Options(values), fmt.Sprintf("choose %q in", strings.Join(values, ", ")), list)
	if err != nil {
		return err
	}
	return s.tab.SelectOptions(ctx, list, values)
}

// chooseByClicking works a list that the page draws itself: it opens it if it must, and
// clicks each option.
func (s *actSkill) chooseByClicking(ctx context.Context, list *view.Element, values []string) error {
	options := func(value string) []*view.Element {
		return slices.DeleteFunc(s.page.Named(value), func(e *view.Element) bool {
			return e.Role != "option" && e.Role != "clickable" && !strings.HasPrefix(e.Role, "menuitem")
		})
	}
	for _, value := range values {
		if len(options(value)) == 0 {
			if err := s.clickAndLook(ctx, list); err != nil {
				return err
			}
		}
		found := options(value)
		if len(found) != 1 {
			return fmt.Errorf("%s is not a plain list, and %d options are called %q: look with browser_snapshot and click one", list, len(found), value)
		}
		if err := s.clickAndLook(ctx, found[0]); err != nil {
			return err
		}
	}
	return nil
}

func (s *actSkill) clickAndLook(ctx context.Context, e *view.Element) error {
	e, err := s.permitClick(ctx, e)
	if err == nil {
		err = s.tab.Click(ctx, e, browser.ClickOptions{})
	}
	if err == nil {
		_, err = s.look(ctx)
	}
	return err
}
