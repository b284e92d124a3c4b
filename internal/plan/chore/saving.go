package chore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/data/sense"
	"errand/internal/guard"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/plan/ground"
	"errand/internal/plan/sitemap"
	"errand/internal/skills/session"
	"errand/tool"
)

// save ends a form that has been filled in.
func (d *doer) save(ctx context.Context, e editor) error {
	form := e.form()
	if form == nil {
		return errors.New("the form has gone before it was saved")
	}
	button, err := d.ending(ctx, e, form)
	if err != nil {
		return err
	}
	sent, err := commit(ctx, e.Visitor, button, "")
	if err != nil || sent {
		return err
	}
	isUntouched := func(now *sitemap.Form) bool {
		return slices.EqualFunc(now.Fields, form.Fields, func(a, b ground.Field) bool { return a.Holds == b.Holds })
	}
	if now := e.form(); now != nil && isUntouched(now) && !e.HasLateWrites() {
		return fmt.Errorf("%q has sent nothing, and the form is still open. %s", button.Name(), strings.Join(e.Page().Alerts(), " "))
	}
	return nil
}

// ending is the button that saves a form. If that only keeps a draft, the request must tell whether that is enough.
func (d *doer) ending(ctx context.Context, e editor, form *sitemap.Form) (*view.Element, error) {
	if !slices.Contains(sense.Concepts(form.Save.Name()), "draft") {
		return form.Save, nil
	}
	text := fmt.Sprintf("\"%s\"\nWho is to see the change?", d.request)
	i, err := oracle{d}.Pick(ctx, ground.Question{Text: text, Options: []string{"the public", "only the editors"}, Least: ground.ToGuess})
	if err != nil {
		return nil, err
	}
	if d.outcome.Proved = false; i == 1 { // the editor shows the same either way
		d.tell("It was saved with “%s”, and is not published.", form.Save.Name())
		return form.Save, nil
	}
	return publisher(ctx, e.Visitor)
}

// publisher is the form's button that publishes, which a menu may hide.
func publisher(ctx context.Context, v *sitemap.Visitor) (*view.Element, error) {
	publishing := func() []*view.Element {
		return slices.DeleteFunc(slices.Clone(v.Page().Controls(true)), func(e *view.Element) bool {
			return e.Role != "button" || commandOf(e) != "publish" || !sense.IsCommand(e.Name())
		})
	}
	if _, opener := v.Page().Hidden(`"Publish" "发布"`); opener != nil && opener.Discloses() && len(publishing()) == 0 {
		if _, err := v.Click(ctx, opener); err != nil {
			return nil, err
		}
	}
	if buttons := publishing(); len(buttons) == 1 {
		return buttons[0], nil
	}
	return nil, errors.New("the form keeps only a draft, and no way to publish was found")
}

// maxConfirmations is how often a site may ask again.
const maxConfirmations = 2

// commit presses a button, and says yes where the site asks whether it is meant. command is what that yes may be called.
func commit(ctx context.Context, v *sitemap.Visitor, button *view.Element, command string) (sent bool, err error) {
	before := v.Page()
	page, reply, err := v.Use(ctx, "browser_click", button, map[string]any{})
	for asked := 0; err == nil && asked < maxConfirmations; asked++ {
		if dialog := v.Dialog(); dialog != nil && dialog.Kind != "prompt" && !hasWritten(reply) {
			page, reply, err = v.Do(ctx, session.DialogTool, map[string]any{"accept": true})
			continue
		}
		if page == nil || command == "" || hasWritten(reply) && v.OpenQuestion() == nil {
			break
		}
		yes := confirmation(page, before, command)
		if yes == nil {
			break
		}
		before = page
		page, reply, err = v.Use(ctx, "browser_click", yes, map[string]any{})
	}
	if err != nil {
		return false, err
	}
	return hasWritten(reply), v.OpenQuestion()
}

func hasWritten(reply session.Reply) bool {
	return reply.Trace != nil && slices.ContainsFunc(reply.Trace.Writes, trace.Write.Happened)
}

// confirmation is the only new button that has the effect of deleting, or that repeats a command. It may be nil.
func confirmation(page, before *view.Page, command string) *view.Element {
	list := sitemap.RecordsOn(page)
	buttons := slices.DeleteFunc(sitemap.Fresh(page, before), func(e *view.Element) bool {
		setting := page.SettingOf(e)
		isYes := commandOf(e) == command || command == "delete" && guard.Click(setting) == tool.Delete
		return e.Role != "button" || !isYes || list != nil && list.Holds(e) && !e.InDialog() // that is another row's
	})
	if len(buttons) != 1 {
		return nil
	}
	return buttons[0]
}
