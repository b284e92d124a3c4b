package undo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"errand/internal/page/mailbox"
	"errand/internal/page/trace"
	"errand/internal/skills/mail"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
)

// command gives one of a webmail's commands for a row.
func (d *driver) command(ctx context.Context, cursor *rows.Cursor, do, text string) error {
	ctx, err := cursor.Enter(ctx)
	if err != nil {
		return err
	}
	_, err = d.write(func() (session.Reply, error) {
		return d.call(ctx, mail.CommandTool, map[string]any{"do": do, "text": text})
	})
	if errors.Is(err, mail.ErrNoControl) {
		return mail.ErrNoControl // without the advice for a model
	}
	return err
}

// markCommands are the commands that set a state, by the state and its value.
var markCommands = map[string]map[bool]string{
	"unread":  {true: "mark_unread", false: "mark_read"},
	"starred": {true: "star", false: "unstar"},
}

// mark gives a row its old state.
type mark struct {
	route route
	row   *rowRef
	// state is "unread" or "starred".
	state string
	// moved is true if the run went on to move the message, after which it may have another tag.
	moved bool
}

func has(row trace.Row, state string) bool {
	return state == "unread" && row.Unread || state == "starred" && row.Starred
}

// was is the state's old value.
func (m *mark) was() bool { return has(m.row.before, m.state) }

func (m *mark) subject() subject { return subject{m.route.address, m.row, []string{m.state}} }

func (m *mark) String() string {
	word := map[string]string{"mark_unread": "unread", "mark_read": "read", "star": "starred", "unstar": "not starred"}
	return fmt.Sprintf("Mark %s as %s again", m.row.after, word[markCommands[m.state][m.was()]])
}

func (m *mark) takeBack(ctx context.Context, d *driver) error {
	cursor, found, err := m.find(ctx, d)
	if err != nil {
		return err
	}
	if has(found, m.state) == m.was() {
		return errors.New("it is as it was before the run already")
	}
	if err := d.command(ctx, cursor, markCommands[m.state][m.was()], ""); err != nil {
		return err
	}
	cursor, now, err := m.find(ctx, d)
	if err != nil {
		return fmt.Errorf("when it was read back, %w", err)
	}
	if has(now, m.state) != m.was() {
		return errors.New("when it was read back, it was still as the run left it")
	}
	if m.state != "unread" && found.Unread && !now.Unread { // selecting a message may open it
		if err := d.command(ctx, cursor, "mark_unread", ""); err != nil {
			return err
		}
	}
	d.done = true
	return nil
}

// find loads the row's list afresh, and brings the row onto the screen.
func (m *mark) find(ctx context.Context, d *driver) (*rows.Cursor, trace.Row, error) {
	if err := d.follow(ctx, m.route, asLeft, nil); err != nil {
		return nil, trace.Row{}, err
	}
	wanted := m.row.after
	survey, seen, err := d.survey(ctx, m.row, func(row trace.Row) bool { return wanted.OwnTag && row.Is(wanted) })
	if err != nil {
		return nil, trace.Row{}, err
	}
	at, err := m.row.pick(seen, asLeft)
	if errors.Is(err, errRowMissing) && m.moved && wanted.Twins == 0 {
		at, err = only(seen, wanted.ReadsAs)
	}
	if err != nil {
		return nil, trace.Row{}, err
	}
	cursor, err := survey.GoTo(ctx, survey.Items[at])
	return cursor, seen[at], err
}

// move puts a message back into the folder that it came from.
type move struct {
	route route
	row   *rowRef
	trace.Move
}

func (m *move) subject() subject { return subject{m.route.address, m.row, []string{"folder"}} }

func (m *move) String() string {
	return fmt.Sprintf("Move %s from %s back to %s", m.row.after, quote(m.To), quote(m.From))
}

func (m *move) takeBack(ctx context.Context, d *driver) error {
	message := m.row.after
	_, atHome, err := m.survey(ctx, d, m.From)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(atHome, message.Is) && message.OwnTag || len(alike(atHome, message)) > message.Twins {
		return fmt.Errorf("%s has such a message already", quote(m.From))
	}
	survey, seen, err := m.survey(ctx, d, m.To)
	if err != nil {
		return err
	}
	at, err := m.pick(seen)
	if errors.Is(err, errRowMissing) {
		return fmt.Errorf("it is no longer in %s", quote(m.To))
	}
	if err != nil {
		return err
	}
	cursor, err := survey.GoTo(ctx, survey.Items[at])
	if err == nil {
		err = d.command(ctx, cursor, "move", m.From)
	}
	if err != nil {
		return err
	}
	if err := m.readBack(ctx, d, atHome, seen[at]); err != nil {
		return fmt.Errorf("when it was read back, %w", err)
	}
	d.done = true
	return nil
}

func alike(all []trace.Row, message trace.Row) []trace.Row {
	return slices.DeleteFunc(slices.Clone(all), func(row trace.Row) bool { return !row.ReadsAs(message) })
}

// pick finds the message in the folder that it was moved to. It keeps its tag, unless that is a link that names its folder.
func (m *move) pick(seen []trace.Row) (int, error) {
	message := m.row.after
	if strings.Contains(strings.ToLower(afterHost(message.Tag)), strings.ToLower(m.From)) {
		return only(seen, message.ReadsAs)
	}
	return only(seen, message.Is)
}

// survey loads the mailbox afresh, and reads a folder.
func (m *move) survey(ctx context.Context, d *driver, name string) (*rows.Survey, []trace.Row, error) {
	if err := d.follow(ctx, m.route, asLeft, nil); err != nil {
		return nil, nil, err
	}
	folder := mailbox.Folder(d.Kit.Page(), name)
	if folder == nil {
		return nil, nil, fmt.Errorf("the page shows no folder %s", quote(name))
	}
	if _, err := d.click(ctx, folder); err != nil {
		return nil, nil, err
	}
	return d.survey(ctx, m.row, nil)
}

// readBack makes sure that the first folder has gained the message. If moving it has opened it, it marks it unread again.
func (m *move) readBack(ctx context.Context, d *driver, before []trace.Row, moved trace.Row) error {
	survey, seen, err := m.survey(ctx, d, m.From)
	if err != nil {
		return err
	}
	if len(alike(seen, moved)) != len(alike(before, moved))+1 {
		return fmt.Errorf("%s did not show it", quote(m.From))
	}
	at, err := only(seen, func(row trace.Row) bool { return row.ReadsAs(moved) && !slices.ContainsFunc(before, row.Is) })
	if err != nil || !moved.Unread || seen[at].Unread {
		return nil //nolint:nilerr // it is back, and which of several alike it is matters only for marking it
	}
	cursor, err := survey.GoTo(ctx, survey.Items[at])
	if err != nil {
		return err
	}
	return d.command(ctx, cursor, "mark_unread", "")
}
