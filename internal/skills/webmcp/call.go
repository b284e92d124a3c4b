package webmcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/browser"
	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// maxDetails is how many arguments a question shows.
const maxDetails = 20

type callArgs struct {
	Name      string         `json:"name"`
	Arguments map[string]any `json:"arguments,omitempty" tool:"alias=args|input"`
}

// request is a call that is about to be made.
type request struct {
	browser.PageTool
	arguments map[string]any
	// form is the setting of the tool's form, or nil.
	form *view.Setting
}

// onlyFills is true for a form that waits to be submitted.
func (r request) onlyFills() bool { return r.Form != nil && !r.Submits }

// field is the one that an argument goes into, or nil.
func (r request) field(a argument) *view.Element {
	if r.form != nil {
		for _, e := range r.form.Fields {
			if e.Attr("name") == a.key {
				return e
			}
		}
	}
	return nil
}

func (r request) isPassword(a argument) bool {
	if e := r.field(a); e != nil {
		return guard.TakesPassword(e)
	}
	return a.isText && guard.NamesPassword(guard.InWords(a.key))
}

// places are where the arguments go: the tool's frame, and the address that its form is sent to.
func (r request) places() []string {
	if r.form == nil || r.form.Control.FormAction() == "" {
		return []string{r.Origin}
	}
	return []string{r.Origin, r.form.Control.FormAction()}
}

func (s *Skill) call(ctx context.Context, args callArgs) (session.Reply, error) {
	r, err := s.prepare(ctx, args)
	if err != nil {
		return session.Reply{}, err
	}
	if _, err := s.reveal(ctx, r); err != nil { // nobody is asked about a call that cannot be made
		return session.Reply{}, err
	}
	if err := s.permit(ctx, r); err != nil {
		return session.Reply{}, err
	}
	input, err := s.reveal(ctx, r) // a one-time code may have run out meanwhile
	if err != nil {
		return session.Reply{}, err
	}
	tab := s.Tab()
	err = tab.CallPageTool(ctx, r.PageTool, input)
	if errors.Is(err, browser.ErrToolSilent) {
		return session.Reply{}, fmt.Errorf("%w. It may have done part of its work: look at the page", err)
	}
	if err != nil {
		return session.Reply{}, err
	}
	if answer := tab.TakeToolAnswer(); answer != nil {
		return s.reportAnswer(ctx, answer)
	}
	if r.Form == nil { // its page has gone, or has opened a dialog
		return s.Report(ctx, fmt.Sprintf("Called %s, which has not answered.", r.Name))
	}
	if r.Submits {
		return s.Report(ctx, fmt.Sprintf("Called %s.", r.Name))
	}
	reply, err := s.Report(ctx, "Filled in the form, which is not sent yet.")
	if button := r.form.Submit; err == nil && button != nil {
		if button = s.Page().At(button.Address()); button != nil {
			reply.Text += " " + s.Page().Name(button) + " sends it."
		}
	}
	return reply, err
}

// prepare finds a call's tool, and fits the arguments to it.
func (s *Skill) prepare(ctx context.Context, args callArgs) (request, error) {
	found, err := s.find(ctx, args.Name)
	r := request{PageTool: found}
	schema := schemaOf(found.Schema)
	r.arguments = schema.typed(args.Arguments)
	if err == nil && found.Form != nil {
		r.form, err = s.formOf(found)
	}
	for _, a := range flatten(r.arguments) { // also in a call that fails, since the journal has it
		if r.isPassword(a) {
			err = cmp.Or(err, s.NotePassword(ctx, r.field(a), a.text))
		}
	}
	if missing := schema.missing(r.arguments); err == nil && len(missing) > 0 {
		return r, fmt.Errorf("%s needs %q in its arguments: see %s", found.Name, s.shown(strings.Join(missing, ", "), maxName), ListTool)
	}
	return r, err
}

// formOf is the setting of the control that sends a tool's form: its submit button, or else a field.
func (s *Skill) formOf(t browser.PageTool) (*view.Setting, error) {
	form := s.Page().At(*t.Form)
	if form == nil {
		return nil, fmt.Errorf("the form of %s is not on the page: see browser_snapshot", t.Name)
	}
	setting := s.Page().SettingOf(form)
	switch {
	case setting.Submit != nil:
		setting = s.Page().SettingOf(setting.Submit)
	case setting.Fields != nil:
		setting = s.Page().SettingOf(setting.Fields[0])
	}
	return &setting, nil
}

// reveal returns the arguments with their secrets filled in, if all of those belong where they would go.
func (s *Skill) reveal(ctx context.Context, r request) (input map[string]any, failure error) {
	input = rewrite(r.arguments, argument{}, func(a argument) string {
		revealed, err := s.RevealArgument(ctx, a.text, r.isPassword(a), r.places()...)
		failure = cmp.Or(failure, err)
		return revealed
	}).(map[string]any)
	return input, failure
}

// permit puts a call to the gate, and tells the judge of its requests about it.
func (s *Skill) permit(ctx context.Context, r request) error {
	arguments := flatten(r.arguments)
	call := guard.PageCall{Name: r.Name, Description: r.Description, Consequential: r.Consequential, Form: r.form}
	call.Name, _, _ = strings.Cut(r.Name, "@")
	var texts []string
	for _, a := range arguments {
		call.Arguments = append(call.Arguments, a.key)
		if !r.isPassword(a) {
			texts = append(texts, a.text)
		}
	}
	effect, cause := call.Effect(), call.Cause()
	changes := cause.Alters || r.form != nil && !cause.Searches && !cause.SignsIn
	if r.onlyFills() { // the question comes with the click on its button
		effect, cause = tool.Interact, guard.Cause{Edits: true, Searches: cause.Searches}
	}
	intent := tool.Intent{
		Effect: s.ForReadOnly(effect, changes), URL: r.Origin, Details: s.details(r), Caution: s.caution(r, texts),
		Summary: fmt.Sprintf("call the page's tool %q on %s", s.shown(r.Name, maxName), s.Page().Heading()),
	}
	for _, place := range slices.Compact(r.places()) {
		if err := s.PermitText(ctx, place, "into the page's tool "+r.Name, strings.Join(texts, "\n")); err != nil {
			return err
		}
	}
	if !intent.Effect.Harmless() {
		if err := s.Consent(ctx, intent); err != nil {
			return err
		}
	}
	s.BeginPageCall(ctx, cause, intent.Summary, intent.Caution, intent.Effect)
	for _, a := range arguments {
		if !r.isPassword(a) && a.text != "true" && a.text != "false" {
			s.Judge.Enter(guard.Entry{Label: a.path, Text: a.text, Typed: a.isText, Sought: cause.Searches})
		}
	}
	return nil
}

func (s *Skill) details(r request) (details []tool.Detail) {
	arguments := flatten(r.arguments)
	for _, a := range arguments[:min(len(arguments), maxDetails)] {
		detail := tool.Detail{Label: view.Inline(a.path, 60), Text: s.shown(a.text, session.MaxDetail)}
		if r.isPassword(a) {
			detail.Text = "••••"
		}
		details = append(details, detail)
	}
	if more := len(arguments) - maxDetails; more > 0 {
		details = append(details, tool.Detail{Label: "More", Text: session.Count(more, "more value")})
	}
	return details
}

// caution says why what a call sends needs a person's own yes, or is empty.
func (s *Skill) caution(r request, texts []string) string {
	var strangers []string
	for _, a := range flatten(r.arguments) {
		text := a.text
		if named, _ := s.Secrets.Find(text); named.Name != "" {
			text = secret.Reference(text)
		}
		for _, match := range secret.References.FindAllStringSubmatch(text, -1) {
			if !r.isPassword(a) && !guard.TakesSecret(a.key) && !sense.Holds(s.Scope.Words(), match[1]) {
				return fmt.Sprintf("the secret %s stands in the argument %q, where others may read it", match[1], view.Inline(a.path, 60))
			}
		}
		strangers = append(strangers, guard.Addresses(text)...)
	}
	return s.Leaks.RecipientCaution(slices.DeleteFunc(strangers, s.Scope.NamesRecipient), texts)
}
