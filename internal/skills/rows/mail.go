package rows

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/internal/skills/tabs"
)

// outcomePatience is how long a webmail may take to show that a command has worked.
const outcomePatience = 4 * time.Second

// command is something that every webmail can do to a message, under names of its own.
type command struct {
	// button names a control that does it, and icon and entry further ones in a row and in a menu.
	button, icon, entry *regexp.Regexp
	// state is the row's state that it sets to want. With none, the row leaves the list.
	state string
	want  bool
}

var commands = map[string]command{
	"mark_read":   {mailbox.Label(`mark( it| this)?( as)? read|标(记)?为已读`), mailbox.Label(`unread|未读(邮件)?`), mailbox.Label(`(as )?read|已读(邮件)?`), "unread", false},
	"mark_unread": {mailbox.Label(`mark( it| this)?( as)? unread|标(记)?为未读`), nil, mailbox.Label(`(as )?unread|未读(邮件)?`), "unread", true},
	"star": {
		mailbox.Label(`(add )?(star|flag)( (this )?(message|mail))?|mark as (starred|flagged)|(加|添加|标为|标记为)(星标|旗标)`),
		mailbox.Label(`(not |un)(flagged|starred)|未(加|标)?(星标|旗标|标记)|星标|旗标`), mailbox.Label(`as (flagged|starred)|星标(邮件)?|重要`), "starred", true,
	},
	"unstar": {
		mailbox.Label(`un(star|flag)( (this )?(message|mail))?|(remove|clear) (star|flag)|取消(星标|旗标)`),
		mailbox.Label(`flagged|starred|star|flag|已(加|标)?(星标|旗标|标记)(邮件)?|星标`), mailbox.Label(`as un(flagged|starred)|不重要`), "starred", false,
	},
	"delete":  {button: mailbox.Label(`delete( (this )?(message|mail))?|move to (the )?(trash|bin)|删除`), icon: mailbox.Label(`trash( can)?|bin`)},
	"archive": {button: mailbox.Label(`archive( (this )?(message|mail))?|归档|存档`)},
	"move":    {},
}

func (t *Turn) doMail(ctx context.Context, verb, text string) error {
	if strings.HasSuffix(verb, "reply") {
		return t.reply(ctx, text, verb != "reply")
	}
	c, row := commands[verb], t.row()
	if row != nil && c.state != "" && row.Has(c.state) == c.want {
		return needless{errors.New("it was so already")}
	}
	if verb == "move" {
		c.entry = mailbox.Label(regexp.QuoteMeta(text) + `( \(?\d+\)?)?`)
	}
	alike := len(t.among(indexRows(t.rows())))
	// A subject may read like a command, so in a row only icons and buttons count.
	e, err := t.inRow(ctx, func(e *view.Element) bool {
		return mailbox.Called(c.button, c.icon)(e) && (e.Role != "link" && e.Role != "clickable" || e.IsIcon())
	})
	if e != nil {
		err = t.press(ctx, e)
	} else if err == nil {
		if err = t.single(ctx); err == nil && (t.row() == nil || c.state == "" || t.row().Has(c.state) != c.want) {
			err = t.order(ctx, c, text)
		}
	}
	if verb == "delete" {
		err = t.confirm(ctx, err)
	}
	if err == nil && t.list == nil {
		err = t.comeBack(ctx)
	}
	if err != nil {
		return err
	}
	err = t.await(ctx, "the list does not show that it worked", func() bool {
		if c.state == "" {
			return len(t.among(indexRows(t.rows()))) < max(alike, 1)
		}
		return t.row() == nil || t.row().Has(c.state) == c.want
	})
	return errors.Join(err, t.untick(ctx, c.state != ""))
}

func (t *Turn) await(ctx context.Context, problem string, holds func() bool) error {
	for deadline := time.Now().Add(outcomePatience); !holds(); {
		if time.Now().After(deadline) {
			return errors.New(strings.TrimSuffix(problem+": "+strings.Join(t.Page().Alerts(), " "), ": "))
		}
		if err := t.then(ctx, browser.Pause(ctx, session.WaitPoll)); err != nil {
			return err
		}
	}
	return nil
}

// untick clears the checkboxes of the other rows, and with own that of this one too.
func (t *Turn) untick(ctx context.Context, own bool) error {
	for range len(t.rows()) {
		var ticked *view.Element
		mine := t.row()
		for _, row := range t.rows() {
			for _, e := range row.Controls() {
				if isTickBox(e) && e.Checked() && (own || row != mine) {
					ticked = e
				}
			}
		}
		if ticked == nil {
			break
		}
		if err := t.press(ctx, ticked); err != nil {
			return err
		}
	}
	return nil
}

// single makes the row the only one that a toolbar's command would apply to.
func (t *Turn) single(ctx context.Context) error {
	if t.row() == nil && t.opened {
		return nil // its own page is open
	}
	err := t.untick(ctx, false)
	var box *view.Element
	if err == nil {
		box, err = t.inRow(ctx, isTickBox)
	}
	switch {
	case err != nil:
	case box == nil:
		err = t.open(ctx)
	case !box.Checked():
		err = t.press(ctx, box)
	}
	if mine := t.row(); err == nil && slices.ContainsFunc(t.rows(), func(row *view.Row) bool { return row != mine && row.Has("checked") }) {
		return errors.New("another row is selected too")
	}
	return err
}

// toolbar returns the control outside the list that has such a name and is no folder.
func (t *Turn) toolbar(patterns ...*regexp.Regexp) *view.Element {
	found := t.outside(func(e *view.Element) bool { return mailbox.Called(patterns...)(e) && !e.Beside(mailbox.InboxWords) })
	if len(found) == 0 {
		return nil
	}
	return found[max(0, slices.IndexFunc(found, func(e *view.Element) bool { return e.Role == "button" }))]
}

// order gives a command from the toolbar, or from one of its menus.
func (t *Turn) order(ctx context.Context, c command, folder string) error {
	if e := t.toolbar(c.button); e != nil {
		return t.press(ctx, e)
	}
	for _, list := range t.outside(func(e *view.Element) bool {
		return e.IsSelect() && folder != "" && mailbox.MoveWords.MatchString(e.Name())
	}) {
		if slices.ContainsFunc(list.Options(), c.entry.MatchString) {
			return t.then(ctx, t.act.Choose(ctx, list, []string{folder}))
		}
	}
	menu := mailbox.MarkWords
	if c.state == "" {
		menu = mailbox.MoveWords
	}
	for _, pattern := range []*regexp.Regexp{menu, mailbox.MoreWords} {
		for opener, depth := t.toolbar(pattern), 0; opener != nil && depth < 2; depth++ {
			entries, err := t.openMenu(ctx, opener)
			if i := slices.IndexFunc(entries, mailbox.Called(c.button, c.entry)); err != nil || i >= 0 {
				if err == nil {
					err = t.press(ctx, entries[i])
				}
				return err
			}
			if opener = nil; slices.ContainsFunc(entries, mailbox.Called(menu)) {
				opener = entries[slices.IndexFunc(entries, mailbox.Called(menu))]
			} else if err := t.do(ctx, "press", "", "Escape", ""); err != nil {
				return err
			}
		}
	}
	return errors.New("the page has no button or menu entry for that: use click steps with its own words")
}

// openMenu returns the controls that a click brings up.
func (t *Turn) openMenu(ctx context.Context, opener *view.Element) ([]*view.Element, error) {
	before := map[view.Address]bool{}
	for _, e := range t.Page().Controls(true) {
		before[e.Address()] = true
	}
	err := t.press(ctx, opener)
	return t.outside(func(e *view.Element) bool { return !before[e.Address()] }), err
}

// confirm says yes if the page asks again about a deletion that the person has agreed to.
func (t *Turn) confirm(ctx context.Context, err error) error {
	if errors.As(err, new(*browser.Dialog)) {
		_, err = t.tabs_.HandleDialog(ctx, tabs.DialogArgs{Accept: true})
		return t.then(ctx, err)
	}
	if asking := t.outside(func(e *view.Element) bool {
		return mailbox.Called(mailbox.ConfirmWords)(e) && t.Page().SettingOf(e).Dialog != ""
	}); err == nil && len(asking) == 1 {
		return t.press(ctx, asking[0])
	}
	return err
}
