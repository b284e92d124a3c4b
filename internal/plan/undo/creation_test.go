package undo_test

import (
	"testing"

	"errand/agent"
	"errand/internal/rig"
)

// create fills in and saves the form that is open.
func (d *desk) create(name, city string) int64 {
	d.call("submit_form", "values", map[string]any{"Name": name, "City": city})
	return d.end()
}

func TestARowThatWasMade(t *testing.T) {
	d := newDesk(t)
	d.story("is deleted by its own button, and not its look-alike", func(d *desk) {
		site := contacts(d)
		before := site.state()
		d.open(site.URL + "/list/plain")
		d.click("New contact")
		run := d.create("Ann Lee", "Leeds")
		d.undo(run, agent.Done, `Delete the new row "Ann Lee`)
		d.same(site.state(), before)
	})
	d.story("is deleted in its drawer, with the page's own question", func(d *desk) {
		site := contacts(d)
		before := site.state()
		d.open(site.URL + "/drawer/plain")
		d.click("Add contact")
		d.undo(d.create("Dee Fox", "Bath"), agent.Done)
		d.same(site.state(), before)
	})
	d.story("is found on another page of its list, and so is a box that was ticked before", func(d *desk) {
		site := contacts(d)
		site.add(record{"name": "Dee Fox"})
		before := site.state()
		d.open(site.URL + "/paged/2")
		d.click("#box3")
		d.call("type", "target", "[name=name]", "text", "Eve Hart", "submit", true)
		d.undo(d.end(), agent.Done, `Delete the new row "Eve Hart"`, `Turn "Cy Moss" back off`)
		d.same(site.state(), before)
	})
	d.story("is deleted on its own page, if the run saw no list", func(d *desk) {
		site := contacts(d)
		before := site.state()
		d.open(site.URL + "/form/own")
		run := d.create("Dee Fox", "Bath")
		site.edit("4", "notes", "Call her")
		d.undo(run, agent.Failed, "changed since")
		site.edit("4", "notes", "")
		d.undo(run, agent.Done)
		d.same(site.state(), before)
	})
}

func TestARowIsNotDeleted(t *testing.T) {
	d := newDesk(t)
	d.story("if it has changed, or another has taken its place", func(d *desk) {
		site := contacts(d)
		d.open(site.URL + "/form/told")
		run := d.create("Dee Fox", "Bath")
		site.edit("4", "city", "Rome")
		d.undo(run, agent.Failed, "Left alone")
		site.edit("4", "city", "Bath")
		site.edit("4", "id", "5")
		d.undo(run, agent.Failed, "Left alone")
		rig.Contains(d, site.state(), "Dee Fox")
	})
	d.story("if nothing tells it from another", func(d *desk) {
		site := contacts(d)
		d.open(site.URL + "/drawer/plain")
		d.click("Add contact")
		rig.Contains(d, d.plan(d.create("Ann Lee", "Leeds")), "cannot be told from another", "!To take back")
		d.open(site.URL + "/drawer/plain")
		d.click("Add contact")
		run := d.create("Dee Fox", "Bath")
		site.meanwhile(func() { site.add(record{"name": "Dee Fox", "city": "Bath", "kind": "Friend"}) })
		after := site.state()
		d.undo(run, agent.Failed, "cannot be told from another")
		d.same(site.state(), after)
	})
	d.story("if it may have been there before", func(d *desk) {
		site := contacts(d)
		d.open(site.URL + "/form/plain")
		rig.Contains(d, d.plan(d.create("Dee Fox", "Bath")), "cannot tell that the row is new", "!To take back")
	})
}
