package chore

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"errand/internal/data/sense"
	"errand/internal/plan/ground"
	"errand/internal/plan/intent"
	"errand/internal/skills/session"
)

// A webmail's commands stand in toolbars and menus, and work on ticked rows. browser_each knows how to give them.

// mailCommand is a step of browser_each, with the words in which a model is offered it.
type mailCommand struct {
	name, words string
	takesText   bool
}

var mailCommands = []mailCommand{
	{name: "mark_read", words: "mark as read"},
	{name: "mark_unread", words: "mark as unread"},
	{name: "star", words: "star"},
	{name: "unstar", words: "take the star off"},
	{name: "archive", words: "archive"},
	{name: "move", words: "move to a folder", takesText: true},
	{name: "reply", words: "reply", takesText: true},
}

func (d *doer) alterMail(ctx context.Context, step intent.Step, c chosen) error {
	steps, words, err := d.mailSteps(ctx, step)
	if err != nil {
		return err
	}
	if err := d.checkUsed(step, nil, c.cells()); err != nil {
		return err
	}
	if err := d.announce(ctx, "To %s: %s.", words, c.labels()); err != nil {
		return err
	}
	if _, err := d.Main.Go(ctx, c.place.Route); err != nil {
		return err
	}
	rule, isGeneral := c.rule()
	d.outcome.Wrote, d.outcome.Repeatable = true, d.outcome.Repeatable && isGeneral
	_, reply, err := d.Main.Do(session.Literally(ctx), "browser_each", map[string]any{"where": rule, "steps": steps})
	if err != nil {
		return err
	}
	if reply.Trace.Failures > 0 {
		return errors.New(reply.Text)
	}
	d.tell("Did “%s” for %s.", words, c.labels())
	return nil
}

func (d *doer) mailSteps(ctx context.Context, step intent.Step) (steps []map[string]any, words string, err error) {
	if step.Action == intent.Delete {
		return []map[string]any{{"do": "delete"}}, "delete", nil
	}
	var options, said []string
	for _, command := range mailCommands {
		options = append(options, command.words)
	}
	for _, value := range step.Set {
		text := fmt.Sprintf("\"%s\"\nWhich is meant by %q?", d.request, value.Field()+": "+value.Text())
		i, err := oracle{d}.Pick(ctx, ground.Question{Text: text, Options: append(options, "none"), Least: ground.ToWrite})
		if err != nil {
			return nil, "", err
		}
		if i == len(options) || mailCommands[i].takesText && !sense.Holds(d.request, value.Text()) {
			return nil, "", fmt.Errorf("%w how to give a message the %s “%s”", ground.ErrUnsure, value.Field(), value.Text())
		}
		next := map[string]any{"do": mailCommands[i].name}
		if said = append(said, options[i]); mailCommands[i].takesText {
			next["text"] = value.Text()
		}
		steps = append(steps, next)
	}
	return steps, strings.Join(said, " and "), nil
}

// rule chooses just these rows. It is general if it says why, and so holds on another day too.
func (c chosen) rule() (rule string, isGeneral bool) {
	if matching, err := c.Matching(c.Rule, time.Now()); c.HasRule && err == nil && slices.Equal(matching, c.Picked) {
		return c.Rule, true
	}
	var rules []string
	for _, row := range c.Picked {
		rules = append(rules, fmt.Sprintf("(sender == %q and subject == %q and date == %q)",
			c.Cell(row, "sender"), c.Cell(row, "subject"), c.Cell(row, "date")))
	}
	return strings.Join(rules, " or "), false
}
