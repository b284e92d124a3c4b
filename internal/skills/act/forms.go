package act

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"errand/internal/browser"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/internal/skills/hints"
	"errand/internal/skills/session"
	"errand/tool"
)

// FormTools fill in fields and press keys.
func (s *Skill) FormTools() []*tool.Tool {
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: "browser_type", Description: "Set a field's text, date or number. submit presses Enter.",
			Choices: s.hints.Fillable,
		}, s.typeText),
		session.Declare(s.Session, tool.Spec{Name: "browser_select_option", Description: "Choose in a dropdown list.", Choices: s.hints.Choosable}, s.selectOption),
		session.Declare(s.Session, tool.Spec{Name: "browser_press_key", Description: "Press a key such as Enter or Escape.\nOr a chord such as Control+a."}, s.pressKey),
		session.Declare(s.Session, tool.Spec{Name: "browser_fill_form", Description: "Fill several fields."}, s.fillForm),
		session.Declare(s.Session, tool.Spec{Name: "browser_set", Family: "chores", Description: "Give a field a value: a text, a date, options one to a line, or true or false."}, s.set),
		session.Declare(s.Session, tool.Spec{
			Name: "browser_pick_day", Family: "chores", Description: "Click a day in the calendar that the page shows, in any month.",
		}, s.pickDay),
	}
}

type typeArgs struct {
	session.TargetArgs
	Text    string `json:"text" tool:"alias=value"`
	Submit  bool   `json:"submit,omitempty" tool:"expected"`
	Replace string `json:"replace,omitempty" jsonschema:"Only this part" tool:"advanced"`
	Slowly  bool   `json:"slowly,omitempty" tool:"advanced"`
	At      string `json:"at,omitempty" jsonschema:"Add it there" tool:"advanced,enum=start|end"`
}

func (s *Skill) typeText(ctx context.Context, args typeArgs) (session.Reply, error) {
	hints := s.hints.For(ctx)
	e, err := s.Locate(ctx, args.Target)
	if err == nil {
		e = s.Page().FieldIn(e)
	}
	switch {
	case err != nil:
	case args.At != "" && args.Replace != "":
		err = errors.New("give either at or replace")
	case args.At != "":
		err = s.add(ctx, e, args.Text, args.At == "start")
	case args.Replace == "":
		err = s.Type(ctx, e, hints.Verbatim(args.Text), args.Slowly)
	case e.IsCodeEditor():
		err = s.replaceInCode(ctx, e, args.Replace, args.Text)
	case e.IsPassword() || !session.IsLiteral(ctx) && secret.References.MatchString(args.Text) || s.HoldsSecret(e):
		err = cmp.Or(s.NoteTyping(ctx, e, args.Text), errWholeSecret)
	default:
		s.NoteFill(ctx, e, strings.Replace(e.Held(), args.Replace, args.Text, 1))()
		if e, err = s.PermitTyping(ctx, e, args.Text); err == nil {
			err = s.Tab().Replace(ctx, e, args.Replace, args.Text)
		}
	}
	if err != nil {
		return session.Reply{}, err
	}
	hints.Typed(e, args.Text)
	if args.Submit && hints.Guiding() {
		if _, err := s.Look(ctx); err != nil {
			return session.Reply{}, err
		}
	}
	if !args.Submit || hints.HoldsBackEnter(e) {
		hints.LeftOpen(e)
		return s.Report(ctx, "Typed into "+e.String()+hints.NotYet())
	}
	return s.pressEnterAfterTyping(ctx, e, hints)
}

func (s *Skill) pressEnterAfterTyping(ctx context.Context, e *view.Element, hints *hints.Skill) (session.Reply, error) {
	typed, inForm := s.Page(), s.Page().SettingOf(e).InForm
	// Enter is judged on the page as typing left it, so that a question shows the text.
	if _, err := s.Press(ctx, "Enter"); err != nil {
		return session.Reply{}, fmt.Errorf("the text is typed, but Enter was not pressed: %w", err)
	}
	did := "Typed into " + e.String() + " and pressed Enter"
	result, err := s.Report(ctx, did+".")
	if inForm && s.Page() != nil && !s.Page().SameDocument(typed) {
		result.Text = did + formSubmitted
	}
	if !hints.Guiding() || s.Page() == nil || s.Page().Differs(typed) || inForm {
		hints.Submitted()
	} else { // outside a form, Enter may mean nothing
		hints.LeftOpen(e)
		result.Text = did + hints.NotYet()
	}
	return result, err
}

type selectArgs struct {
	session.TargetArgs
	Values []string `json:"values" tool:"alias=value|option|options"`
	// Keep leaves the other options of a multiple list chosen, except those in Remove.
	Keep   bool     `json:"keep,omitempty" tool:"advanced"`
	Remove []string `json:"remove,omitempty" tool:"advanced"`
}

func (s *Skill) selectOption(ctx context.Context, args selectArgs) (session.Reply, error) {
	e, err := s.Locate(ctx, args.Target)
	if err == nil && (args.Keep || args.Remove != nil) {
		args.Values = append(s.chosenBesides(e, args.Remove), args.Values...)
	}
	if err == nil {
		err = s.Choose(ctx, e, args.Values)
	}
	if err != nil {
		return session.Reply{}, err
	}
	hints := s.hints.For(ctx)
	hints.Chose(e)
	result, err := s.Report(ctx, "Chose in "+e.String()+hints.NotYet())
	if result.Unchanged && e.IsSelect() {
		result.Text, result.Details = fmt.Sprintf("%s = %q is chosen%s", e, e.Value(), hints.NotYet()), nil
	}
	return result, err
}

// Click puts a click to the gate, makes it, and looks at the page that it leaves.
func (s *Skill) Click(ctx context.Context, e *view.Element) error {
	e, err := s.PermitClick(ctx, e)
	if err == nil {
		err = s.Tab().Click(ctx, e, browser.ClickOptions{})
	}
	if err == nil {
		_, err = s.Look(ctx)
	}
	return err
}
