package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/data/sense"
	"errand/internal/page/view"
	"errand/internal/skills/act"
	"errand/internal/workflow"
)

// ErrUnmet is matched by the error for a condition that does not hold.
var ErrUnmet = errors.New("expected")

func unmet(format string, args ...any) error {
	return fmt.Errorf("%w %s", ErrUnmet, fmt.Sprintf(format, args...))
}

// verify checks a step's postcondition. Whatever that is, the site must not have answered with an
// error, nor the page objected to an effect. Without one, a field must hold what was put in it.
func (r *Runner) verify(ctx context.Context, a *attempt) error {
	expect := a.step.Expect
	if text, typed := a.step.Args["text"].(string); expect == nil && a.step.Tool == "browser_type" && typed && a.step.Args["submit"] != true {
		expect = &workflow.Condition{Value: &text}
	}
	var err error
	if expect != nil {
		err = r.await(ctx, a.frame, a, expect, r.Patience)
	}
	if a.step.Tool == "" || r.Kit.URL() == "" || err != nil && !errors.Is(err, ErrUnmet) {
		return err
	}
	page, unseen := r.Kit.See(ctx, false)
	if unseen != nil || a.before == nil && a.step.Tool != "browser_navigate" {
		return err
	}
	if failed := r.Kit.Arrived(); failed != nil && !page.SameDocument(a.before) {
		return failed
	}
	for _, alert := range page.Alerts() {
		if (err != nil || a.begun && sense.Complains(alert) && (expect == nil || !sense.Says(alert, expect.Says))) && a.before != nil && !slices.Contains(a.before.Alerts(), alert) {
			return errors.Join(err, fmt.Errorf("the page says %q", view.Inline(alert, 200)))
		}
	}
	return err
}

// await waits until a condition holds, for as long as there is patience or the page is busy.
func (r *Runner) await(ctx context.Context, f *frame, a *attempt, template *workflow.Condition, patience time.Duration) error {
	c, err := fillCondition(*template, f.scope)
	if err != nil {
		return err
	}
	r.lastExpected = cmp.Or(c.Text, c.Says)
	for started, fresh := time.Now(), false; ; fresh = true {
		if c.Expr != "" {
			value, err := f.scope.Evaluate(c.Expr)
			if err != nil {
				return err
			}
			holds, isTruth := value.(bool)
			if !isTruth {
				return fmt.Errorf("%s is neither true nor false", c.Expr)
			}
			if !holds {
				return unmet("%s", c.Expr)
			}
		}
		if c.Sent, c.File = false, false; c == (workflow.Condition{Expr: c.Expr}) { // the call itself has been held to those
			return nil
		}
		if err := r.settle(ctx, a); err != nil {
			return err
		}
		page, err := r.Kit.See(ctx, fresh)
		if errors.As(err, new(*browser.Dialog)) && c == (workflow.Condition{Changed: true}) {
			return nil
		}
		if err == nil {
			err = a.holds(c, page)
		}
		if errors.Is(err, ErrUnmet) && patience > 0 && a.step.Assert == nil && !r.Kit.Busy() {
			tried, err := r.unblock(ctx, a)
			if err != nil {
				return err
			}
			if tried {
				started = time.Now()
			}
		}
		if waited := time.Since(started); !errors.Is(err, ErrUnmet) || waited >= patience && (!r.Kit.Busy() || waited >= r.Patience+patience) {
			return err
		}
		if err := browser.Pause(ctx, poll); err != nil {
			return err
		}
	}
}

func fillCondition(c workflow.Condition, scope workflow.Scope) (_ workflow.Condition, err error) {
	texts := []*string{&c.URL, &c.Title, &c.Text, &c.NoText, &c.Says, &c.Confirms}
	if c.Value != nil && (&workflow.Step{Args: map[string]any{"": *c.Value}}).Secrets() == nil {
		c.Value = new(*c.Value)
		texts = append(texts, c.Value)
	}
	for _, text := range texts {
		if err == nil {
			*text, err = scope.Text(*text)
		}
	}
	filled, failed := workflow.Fill(&workflow.Step{Target: c.Target, To: c.NoTarget}, scope)
	if err = cmp.Or(err, failed); err == nil {
		c.Target, c.NoTarget = filled.Target, filled.To
	}
	return c, err
}

// holds never takes a looser match: what is expected is not repaired.
func (a *attempt) holds(c workflow.Condition, page *view.Page) error {
	said := slices.Concat(page.Lines(), a.remarks())
	address, _ := url.QueryUnescape(page.URL)
	switch {
	case c.Changed && a.before != nil && !page.Differs(a.before) && len(a.reply.Files)+len(a.remarks()) == 0:
		return unmet("the page to change")
	case !strings.Contains(page.URL, c.URL) && !strings.Contains(address, c.URL):
		return unmet("an address with %q, but it is %s", c.URL, view.Inline(page.URL, 200))
	case c.Title != "" && !sense.Affirms([]string{page.Title}, c.Title):
		return unmet("a title with %q, but it is %q", c.Title, view.Inline(page.Title, 200))
	case c.Text != "" && !sense.Affirms(said, c.Text):
		return unmet("the page to show %q", c.Text)
	case c.NoText != "" && sense.Holds(strings.Join(page.Lines(), "\n"), c.NoText):
		return unmet("the page not to show %q", c.NoText)
	case c.Says != "" && !slices.ContainsFunc(said, func(line string) bool { return sense.Says(line, c.Says) }):
		return unmet("the page to say %q", c.Says)
	}
	if other := a.saidInstead(c.Confirms, said); other != "" {
		return unmet("the page to say %q, but it says %q", c.Confirms, view.Inline(other, 200))
	}
	if c.NoTarget != nil {
		if _, _, err := page.Match(*c.NoTarget, true); !errors.Is(err, view.ErrMissing) {
			return unmet("no %s", c.NoTarget)
		}
	}
	var field *view.Element
	if c.Target != nil {
		var err error
		// What a step is done for may be reworded, as its own target may.
		if field, _, err = page.Match(*c.Target, a.step.If == nil || a.step.If.Target == nil); err != nil && (c.Value != nil || errors.Is(err, view.ErrMissing)) {
			return unmet("%s", c.Target)
		}
	} else if a.element != nil && page.SameDocument(a.before) {
		field = page.At(a.element.Address())
	}
	if c.Value != nil && field != nil && !hasValue(page, field, *c.Value, c.Target == nil) {
		return unmet("%s to hold %q, but it has %q", field, view.Inline(*c.Value, 80), view.Inline(field.Value(), 80))
	}
	return nil
}

// saidInstead returns a message that the step has brought up in place of a confirmation, or else the empty string.
// A page that keeps silent, or confirms in other words, leaves the matter to the proof of the write.
func (a *attempt) saidInstead(confirmation string, said []string) string {
	saysIt := func(line string) bool { return sense.Confirms(line) && sense.Says(line, confirmation) }
	if confirmation == "" || slices.ContainsFunc(said, saysIt) || slices.ContainsFunc(a.remarks(), sense.Confirms) {
		return ""
	}
	return cmp.Or(a.remarks()...)
}

// hasValue with lenient allows for what pages do to typed text: a mask adds punctuation, a code moves
// on from box to box, and an address becomes a chip beside its field.
func hasValue(page *view.Page, field *view.Element, value string, lenient bool) bool {
	essence := func(text string) string { return strings.Join(sense.Words(text), "") }
	switch on, err := strconv.ParseBool(value); {
	case field.IsToggle() && err == nil:
		return field.IsOn() == on
	case field.IsPassword(), workflow.IsTemplate(value):
		return (field.Value() == "") == (value == "")
	case act.HoldsDates(field, value), act.HoldsOptions(field, value):
		return true
	case !lenient || value == "":
		return sense.Fold(field.Value()) == sense.Fold(value)
	}
	held := field.Value()
	for _, other := range page.SettingOf(field).Fields {
		if other != field && other.Attr("maxlength") == "1" {
			held += other.Value()
		}
	}
	return strings.Contains(essence(held), essence(value)) || field.IsSelect() && held != "" && !slices.Contains(field.Options(), value) ||
		(held == "" || !field.IsEditable()) && strings.Contains(essence(strings.Join(page.Lines(), "")), essence(value))
}
