package undo_test

import (
	"strings"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/rig"
)

// moveAnn changes one field in the first contact's own form.
func (d *desk) moveAnn(site *app) int64 {
	d.open(site.URL + "/form/plain?id=1")
	d.set("City", "Bath")
	d.click("Save")
	return d.end()
}

func TestFieldsOfAForm(t *testing.T) {
	d := newDesk(t)
	d.story("get their old values, once", func(d *desk) {
		site := contacts(d)
		before := site.state()
		d.open(site.URL + "/list/plain")
		d.click("Ann Lee")
		d.set("Name", "Anne")
		values := map[string]any{"Name": "Anna Lee", "Kind": "Client", "Notes": "new", "Important": true, "Paid": true}
		d.call("submit_form", "values", values)
		run := d.end()
		after := site.state()
		rig.Contains(d, d.plan(run), `Set "Name" from "Anna Lee" back to "Ann Lee"`,
			`turn "Important" back off`, `choose "Free" again`, "!Cannot")
		d.same(site.state(), after)
		d.undo(run, agent.Done, "Taken back")
		d.same(site.state(), before)

		site.edit("1", "name", "Anna Lee")
		d.undo(run, agent.Failed, "has done that already")
		rig.Contains(d, site.state(), "Anna Lee")
	})
	d.story("in a drawer with no address", func(d *desk) {
		site := contacts(d)
		before := site.state()
		d.open(site.URL + "/drawer/plain")
		for _, row := range []string{"3", "4"} {
			d.click("tr:nth-child(" + row + ") td:first-child")
			d.set("Name", "Number "+row)
			d.click("Save")
		}
		run := d.end()
		site.meanwhile(func() { site.records[0], site.records[2] = site.records[2], site.records[0] })
		d.undo(run, agent.Done)
		site.meanwhile(func() { site.records[0], site.records[2] = site.records[2], site.records[0] })
		d.same(site.state(), before)
	})
	d.story("keep a later edit", func(d *desk) {
		site := contacts(d)
		want := strings.Replace(site.state(), "Leeds", "Rome", 1)
		d.open(site.URL + "/form/plain?id=1")
		d.set("City", "Bath")
		d.set("Kind", "Client")
		d.click("Save")
		run := d.end()
		site.edit("1", "city", "Rome")
		d.undo(run, agent.Failed, `Partly taken back`, `"City" has changed since, to "Rome"`)
		d.same(site.state(), want)
	})
	d.story("of another record at the same address are left alone", func(d *desk) {
		site := contacts(d)
		run := d.moveAnn(site)
		site.edit("1", "name", "Dee Fox")
		after := site.state()
		d.undo(run, agent.Failed, "the same record")
		d.same(site.state(), after)
	})
}

func TestWritesOfAnUndo(t *testing.T) {
	d := newDesk(t)
	d.story("pass the gate, and can be tried again if they were refused", func(d *desk) {
		site := contacts(d)
		before := site.state()
		run := d.moveAnn(site)
		d.undoWithin(engine.Bounds{}, run, agent.NeedsHuman, "Left alone")
		d.undoWithin(engine.Bounds{ReadOnly: true, Allow: everything.Allow}, run, agent.Failed, "Left alone")
		if site.countWrites() != 1 {
			d.Errorf("the site got %d writes, want only the run's", site.countWrites())
		}
		site.meanwhile(func() { site.refuses = true })
		d.undo(run, agent.Failed, "Left alone")
		site.meanwhile(func() { site.refuses = false })
		d.undo(run, agent.Done)
		d.same(site.state(), before)
	})
	d.story("are in doubt unless they are read back, and are not repeated then", func(d *desk) {
		site := contacts(d)
		run := d.moveAnn(site)
		site.meanwhile(func() { site.forgets = true })
		d.undo(run, agent.Failed, "In doubt", `"City" shows "Bath"`, "!Taken back")
		d.undo(run, agent.Failed, "could not read it back")
		if site.countWrites() != 2 {
			d.Errorf("the site got %d writes, want 2", site.countWrites())
		}
	})
}

func TestControlsThatSaveThemselves(t *testing.T) {
	d := newDesk(t)
	d.story("are turned back in their own rows", func(d *desk) {
		site := contacts(d)
		site.add(record{"name": "Bob Ray", "kind": "Friend"})
		before := site.state()
		d.open(site.URL + "/live/plain?id=1")
		d.set("Town", "Bath")
		d.call("press_key", "key", "Tab")
		d.set("[data-id='2'] select", "Friend")
		d.click("[data-id='2'] input")
		d.click("[data-id='3'] button:first-of-type")
		d.undo(d.end(), agent.Done, `Turn "Unpin" back into "Pin"`, `Turn "Important" back on`, "!Cannot")
		d.same(site.state(), before)
	})
	d.story("keep a later edit that restores the value of an earlier step", func(d *desk) {
		site := contacts(d)
		d.open(site.URL + "/live/plain")
		d.click("[data-id='1'] input")
		d.set("[data-id='2'] select", "Friend")
		d.click("[data-id='1'] input")
		run := d.end()
		site.edit("1", "vip", "on")
		d.undo(run, agent.Failed, "a later change to the same thing")
		rig.Contains(d, site.state(), "plan:free vip:on]\nmap[city:York id:2 kind:Client")
	})
}

func TestWhatCannotBeTakenBack(t *testing.T) {
	d := newDesk(t)
	site := contacts(d)
	for i, button := range []string{"Send", "Save and notify"} {
		d.open(site.URL + "/form/plain?id=1")
		d.set("City", []string{"Bath", "Rome"}[i])
		d.click(button)
	}
	_, _ = d.try("click", "target", "tr:nth-child(4) button") // the dialog is the answer
	d.call("handle_dialog", "accept", true)
	site.edit("2", "code", "old-door-code")
	d.open(site.URL + "/form/secret?id=2")
	d.set("Door code", "new-door-code")
	d.click("Save")
	d.open(site.URL + "/live/plain")
	d.click("[data-id='1'] button:last-child")
	d.open(site.URL + "/form/plain?id=2")
	d.set("City", "Never saved")
	run := d.end()

	writes := site.countWrites()
	d.undo(run, agent.Failed, "nothing that errand can take back", "cannot be called back",
		`does not press "Save and notify" again`, `Using "Delete" for the row "Cy Moss`,
		"no password", `Using "Start"`, "!Never saved")
	if site.countWrites() != writes {
		t.Error("the undo wrote to the site")
	}
	_, entries, _ := d.engine.Store().Show(t.Context(), run)
	for _, entry := range entries {
		rig.Contains(t, entry.Trace, "!old-door-code", "!new-door-code")
	}
}
