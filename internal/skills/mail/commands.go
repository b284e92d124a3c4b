package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/skills/tabs"
)

// CommandTool gives a webmail's command for the row at hand.
const CommandTool = "browser_mail"

// ErrNoControl means that a command was not given, since the page has no control for it.
var ErrNoControl = errors.New("the page has no button or menu entry for that")

// outcomePatience is how long a webmail may take to show that a command has worked.
const outcomePatience = 4 * time.Second

type commandArgs struct {
	Do   string `json:"do" tool:"enum=mark_read|mark_unread|star|unstar|delete|archive|move|reply|draft_reply"`
	Text string `json:"text,omitempty"`
}

// message is the row of a mailbox that a command is for.
type message struct {
	*Skill
	cursor *rows.Cursor
}

func (s *Skill) command(ctx context.Context, cursor *rows.Cursor, args commandArgs) (session.Reply, error) {
	m := message{s, cursor}
	if args.Do == "reply" || args.Do == "draft_reply" {
		return session.Reply{Text: "Sent the reply."}, m.reply(ctx, args.Text, args.Do == "draft_reply")
	}
	c, folder := mailbox.Commands[args.Do], ""
	if args.Do == "move" {
		c, folder = mailbox.MoveTo(args.Text), args.Text
	}
	if m.isSo(c) {
		return session.Reply{Text: "it was so already", Needless: true}, nil
	}
	alike := cursor.Alike()
	err := m.give(ctx, c, folder)
	if args.Do == "delete" {
		err = m.confirm(ctx, err)
	}
	if err == nil && cursor.List() == nil {
		err = cursor.Return(ctx, false)
	}
	if err != nil {
		return session.Reply{}, err
	}
	err = s.await(ctx, "the list does not show that it worked", func() bool {
		if c.State == "" {
			return cursor.Alike() < max(alike, 1)
		}
		return cursor.Row() == nil || m.isSo(c)
	})
	if err = errors.Join(err, m.untick(ctx, c.State != "")); err != nil {
		return session.Reply{}, err
	}
	return session.Reply{Text: "The list shows that it worked."}, nil
}

// isSo is true when the row shows the state that a command sets.
func (m message) isSo(c mailbox.Command) bool {
	row := m.cursor.Row()
	return row != nil && c.State != "" && row.Has(c.State) == c.Want
}

// give presses the command's control in the row, or else selects the row and uses the toolbar.
func (m message) give(ctx context.Context, c mailbox.Command, folder string) error {
	// A subject may read like a command, so in a row only icons and buttons count.
	e, err := m.cursor.Control(ctx, func(e *view.Element) bool {
		return mailbox.Called(c.Button, c.Icon)(e) && (e.Role != "link" && e.Role != "clickable" || e.IsIcon())
	})
	if err != nil {
		return err
	}
	if e != nil {
		return m.act.Click(ctx, e)
	}
	if list := m.folderList(c, folder); list != nil {
		return m.chooseFolder(ctx, list, folder)
	}
	if err := m.selectAlone(ctx); err != nil || m.isSo(c) { // opening a message marks it as read
		return err
	}
	return m.fromToolbar(ctx, c, folder)
}

// folderList returns the row's own dropdown list that has the folder, or nil.
func (m message) folderList(c mailbox.Command, folder string) *view.Element {
	row := m.cursor.Row()
	if folder == "" || row == nil {
		return nil
	}
	lists := slices.DeleteFunc(row.Controls(), func(e *view.Element) bool {
		return !e.IsSelect() || !slices.ContainsFunc(e.Options(), c.Entry.MatchString)
	})
	if len(lists) != 1 {
		return nil
	}
	return lists[0]
}

// chooseFolder chooses in a dropdown list, and presses the Move button that goes with it, if it has one.
func (m message) chooseFolder(ctx context.Context, list *view.Element, folder string) error {
	before := m.Page()
	if err := m.thenLook(ctx, m.act.Choose(ctx, list, []string{folder})); err != nil || !m.Page().SameDocument(before) {
		return err
	}
	if list = m.Page().At(list.Address()); list == nil {
		return nil
	}
	if button := m.Page().SettingOf(list).Submit; button != nil && button.IsShown() && mailbox.Called(mailbox.Move)(button) {
		return m.act.Click(ctx, button)
	}
	return nil
}

// await waits until the page shows something, and else fails with the problem and the page's own alerts.
func (s *Skill) await(ctx context.Context, problem string, holds func() bool) error {
	for deadline := time.Now().Add(outcomePatience); !holds(); {
		if time.Now().After(deadline) {
			return errors.New(strings.TrimSuffix(problem+": "+strings.Join(s.Page().Alerts(), " "), ": "))
		}
		if err := s.thenLook(ctx, browser.Pause(ctx, session.WaitPoll)); err != nil {
			return err
		}
	}
	return nil
}

// thenLook looks at the page that an action has left, unless that failed.
func (s *Skill) thenLook(ctx context.Context, err error) error {
	if err == nil {
		_, err = s.Look(ctx)
	}
	return err
}

// untick clears the checkboxes of the other rows, and with own that of this one too.
func (m message) untick(ctx context.Context, own bool) error {
	for range len(m.cursor.Rows()) {
		var ticked *view.Element
		mine := m.cursor.Row()
		for _, row := range m.cursor.Rows() {
			for _, e := range row.Controls() {
				if rows.IsTickBox(e) && e.Checked() && (own || row != mine) {
					ticked = e
				}
			}
		}
		if ticked == nil {
			break
		}
		if err := m.act.Click(ctx, ticked); err != nil {
			return err
		}
	}
	return nil
}

// selectAlone makes the row the only one that a toolbar's command would apply to.
func (m message) selectAlone(ctx context.Context) error {
	if m.cursor.Row() == nil && m.cursor.Opened {
		return nil // its own page is open
	}
	if err := m.untick(ctx, false); err != nil {
		return err
	}
	box, err := m.cursor.Control(ctx, rows.IsTickBox)
	switch {
	case err != nil:
	case box == nil:
		err = m.cursor.Open(ctx)
	case !box.Checked():
		err = m.act.Click(ctx, box)
	}
	mine := m.cursor.Row()
	if err == nil && slices.ContainsFunc(m.cursor.Rows(), func(row *view.Row) bool { return row != mine && row.Has("checked") }) {
		return errors.New("another row is selected too")
	}
	return err
}

// toolbar returns the control outside the list that has such a name and is no folder, or nil.
func (m message) toolbar(name *regexp.Regexp) *view.Element {
	found := m.cursor.Place().Outside(func(e *view.Element) bool {
		return mailbox.Called(name)(e) && !mailbox.IsFolder(m.Page(), e)
	})
	if i := slices.IndexFunc(found, func(e *view.Element) bool { return e.Role == "button" }); i >= 0 {
		return found[i]
	}
	return cmp.Or(found...)
}

// fromToolbar gives a command from the toolbar, or from one of its menus.
func (m message) fromToolbar(ctx context.Context, c mailbox.Command, folder string) error {
	if e := m.toolbar(c.Button); e != nil {
		return m.act.Click(ctx, e)
	}
	for _, list := range m.cursor.Place().Outside((*view.Element).IsSelect) {
		if folder != "" && mailbox.Move.MatchString(list.Name()) && slices.ContainsFunc(list.Options(), c.Entry.MatchString) {
			return m.chooseFolder(ctx, list, folder)
		}
	}
	menu := mailbox.Mark
	if c.State == "" {
		menu = mailbox.Move
	}
	for _, name := range []*regexp.Regexp{menu, mailbox.More} {
		opener := m.toolbar(name)
		for depth := 0; opener != nil && depth < 2; depth++ {
			entries, err := m.openMenu(ctx, opener)
			if err != nil {
				return err
			}
			if i := slices.IndexFunc(entries, mailbox.Called(c.Button, c.Entry)); i >= 0 {
				return m.act.Click(ctx, entries[i])
			}
			if i := slices.IndexFunc(entries, mailbox.Called(menu)); i >= 0 {
				opener = entries[i]
				continue
			}
			opener = nil
			_, err = m.act.Press(ctx, "Escape")
			if err := m.thenLook(ctx, err); err != nil {
				return err
			}
		}
	}
	return fmt.Errorf("%w: use click steps with its own words", ErrNoControl)
}

// openMenu returns the controls that a click brings up.
func (m message) openMenu(ctx context.Context, opener *view.Element) ([]*view.Element, error) {
	before := map[view.Address]bool{}
	for _, e := range m.Page().Controls(true) {
		before[e.Address()] = true
	}
	if err := m.act.Click(ctx, opener); err != nil {
		return nil, err
	}
	return m.cursor.Place().Outside(func(e *view.Element) bool { return !before[e.Address()] }), nil
}

// confirm says yes if the page asks again about a deletion that the person has agreed to. err is that of the command.
func (m message) confirm(ctx context.Context, err error) error {
	if errors.As(err, new(*browser.Dialog)) {
		_, err = m.tabs.HandleDialog(ctx, tabs.DialogArgs{Accept: true})
		return m.thenLook(ctx, err)
	}
	if err != nil {
		return err
	}
	asking := m.cursor.Place().Outside(func(e *view.Element) bool {
		return mailbox.Called(mailbox.Confirm)(e) && m.Page().SettingOf(e).Dialog != ""
	})
	if len(asking) == 1 {
		return m.act.Click(ctx, asking[0])
	}
	return nil
}
