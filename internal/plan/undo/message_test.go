package undo_test

import (
	"testing"

	"errand/agent"
)

func mailbox(t testing.TB) *app {
	return newApp(t,
		record{"from": "News", "subject": "Weekly", "folder": "Archive"},
		record{"from": "News", "subject": "Weekly", "folder": "Inbox", "unread": "on"},
		record{"from": "News", "subject": "Offers", "folder": "Inbox"},
		record{"from": "Ann", "subject": "Lunch", "folder": "Inbox", "unread": "on"},
		record{"from": "Gas", "subject": "Your bill", "folder": "Inbox"},
	)
}

func (d *desk) each(where, do string) {
	d.call("each", "where", where, "steps", []any{map[string]any{"do": do}})
}

func TestMessages(t *testing.T) {
	d := newDesk(t)
	d.story("of browser_each come back, and their look-alike stays", func(d *desk) {
		site := mailbox(d)
		before := site.state()
		d.open(site.URL + "/mail/plain")
		d.each(`sender == "Ann"`, "mark_read")
		d.each(`sender == "News"`, "archive")
		d.undo(d.end(), agent.Done, `from "Archive" back to "Inbox"`, "as unread again", "!Cannot")
		d.same(site.state(), before)
	})
	d.story("that were clicked on come back, unless they have moved on", func(d *desk) {
		site := mailbox(d)
		site.edit("2", "folder", "Archive")
		want := site.state()
		site.edit("2", "folder", "Inbox")
		d.open(site.URL + "/mail/plain")
		d.click("tr:has([value='4']) button")
		d.click("[value='2']")
		d.click("[value='5']")
		d.click("Move to")
		d.click("#menu :last-child")
		run := d.end()
		site.edit("2", "folder", "Archive")
		d.undo(run, agent.Failed, `it is no longer in "Bills"`, "1 of 3 changes")
		d.same(site.state(), want)
	})
}
