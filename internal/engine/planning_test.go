package engine_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/rig"
	"errand/internal/store"
	"errand/tool"
)

// plan runs a request in a new conversation, with a model that gives it a label and some steps, and knows some answers.
func (d *desk) plan(url, request, label, steps string, answers ...map[string]string) engine.Report {
	d.script.Advice = map[string]string{"Label:": label, "Request:": `{"steps": [` + steps + `]}`}
	for _, more := range answers {
		maps.Copy(d.script.Advice, more)
	}
	d.session.Clear()
	return d.session.Run(d.Context(), engine.Task{Request: request, URL: url})
}

func (d *desk) proved(report engine.Report, parts ...string) {
	d.Helper()
	if report.Status != agent.Done || !report.Verified {
		d.Fatalf("got %+v, want it verified\n%s", report, &d.notes)
	}
	rig.Contains(d, report.Answer, parts...)
}

func TestAPlanIsCarriedOutOnTheListsOfAnUnknownSite(t *testing.T) {
	t.Parallel()
	d, c := newDesk(t), newClubApp(t)
	home := c.URL + "/club/about"

	const owed = "What do the bookings that Bo Lind has not paid come to?"
	const total = `{"action": "total", "item": "booking", "match": ["Bo Lind"], "omit": ["paid"]}`
	d.proved(d.plan(home, owed, "question", total), "The total is 24.50", "3 of the 8 rows", "Knot class")
	c.did(t) // it has neither signed out nor followed the link that deletes
	listed, _ := d.Library.Store.Runs(t.Context(), 10)
	all, _ := d.Library.Store.FindRuns(t.Context(), store.RunFilter{WithScouts: true})
	rig.Contains(t, fmt.Sprint(listed), owed, "!looking around")
	rig.Contains(t, fmt.Sprint(all), "looking around")
	sites, _ := d.Maps(t.Context())
	rig.Contains(t, sites[c.URL].String(), "list: Event, Holder, State, Fee", "form: Login, Name, Town, Phone", "!Ada Moss")

	// The plan has dropped the exception.
	const paid = "Bo has paid for his held bookings, apart from the quiz. Mark them as paid."
	const change = `{"action": "change", "item": "booking", "match": ["Bo", "held"], "set": [["status", "paid"]]}`
	d.proved(d.plan(home, paid, "change", change, map[string]string{`"quiz" here`: "an exception"}), "Changed 2 of 8")
	c.did(t, "saved Spring regatta|bo|paid|12.50", "saved Knot class|bo|paid|8.00")
	rig.Contains(t, d.notes.String(), "Change 2 of 8 in “Bookings”: Spring regatta", "!remembered as")

	const cancel = `{"action": "change", "item": "booking", "match": ["Cy"], "omit": ["ball"], "set": [["state", "cancelled"]]}`
	d.script.Advice["Request:"] = `{"steps": [` + cancel + `]}`
	task := engine.Task{Request: "Set Cy's bookings to cancelled, except the ball.", URL: home, Save: "cancel"}
	d.failed(d.session.Run(t.Context(), task), "is done, but is not saved", "today's records")
	c.did(t, "saved Quiz final|cy|cancelled|6.00")

	// The same request is planned from memory, and looks at today's rows.
	d.script.Advice = nil
	d.session.Clear()
	d.proved(d.done(d.session.Run(t.Context(), engine.Task{Request: owed, URL: home}), 0), "The total is 4.00")

	const add = `{"action": "add", "item": "booking", "set": [["what", "Night sail"], ["person", "Cy Hart"], ["fee", "9.50"]]}`
	d.proved(d.plan(home, "Cy Hart has a held booking for the Night sail, at 9.50.", "change", add), "Added the booking")
	c.did(t, "added Night sail|cy|held|9.50")

	const remove = `{"action": "delete", "item": "member", "match": ["Ada Moss", "Ely"]}`
	d.proved(d.plan(home, "Ada Moss from Ely has left. Remove her.", "delete", remove), "Deleted 1 of 8")
	c.did(t, "deleted amoss")

	if count, err := d.Library.Forget(t.Context(), c.URL); count == 0 || err != nil {
		t.Fatal(count, err)
	}
	if sites, _ = d.Maps(t.Context()); len(sites) > 0 {
		t.Errorf("it still has %v", sites)
	}
}

func TestADoubtfulWriteIsNotGuessed(t *testing.T) {
	t.Parallel()
	d, c := newDesk(t), newClubApp(t)
	home := c.URL + "/club/members"
	none := map[string]string{"Which says": "none", "Which is": "none"}
	const phone = `{"action": "change", "item": "member", "match": ["Ada Moss"], "set": [["phone", "555 0199"]]}`
	d.failed(d.plan(home, "Ada Moss has a new phone, 555 0199.", "change", phone), "Which member is meant?", "Hull", "Ely", "!Mossop")

	missing := d.plan(home, "Delete the winter regatta.", "delete", `{"action": "delete", "item": "booking", "match": ["winter regatta"]}`, none)
	rig.Contains(t, d.failed(missing, "winter regatta").Answer, "No such booking", "Nothing was changed")

	const spare = `{"action": "delete", "item": "booking", "match": ["held"], "omit": ["picnic"]}`
	d.failed(d.plan(home, "Delete the held bookings except the picnic.", "delete", spare, none), "what “picnic” leaves out")

	const quiz = `{"action": "delete", "item": "booking", "match": ["Quiz night"]}`
	d.failed(d.plan(home, "Who would mind if I deleted Quiz night?", "question", quiz), "does not seem to ask for")
	d.failed(d.plan(home, "Delete Quiz night and booking 77.", "delete", quiz), "what “77” has to do")

	const again = `{"action": "add", "item": "booking", "set": [["event", "Boat wash"], ["fee", "2.00"]]}`
	d.failed(d.plan(home, "Put down Boat wash at 2.00.", "change", again), "already. Is another to be added?")
	const comment = `{"action": "add", "item": "comment", "set": [["about", "Boat wash"], ["text", "Bring boots"]]}`
	d.failed(d.plan(home, "Comment on Boat wash: Bring boots", "change", comment, map[string]string{"Which field": "Event"}), "no form for a new comment")

	const same = `{"action": "change", "item": "booking", "match": ["Summer ball"], "set": [["state", "paid"]]}`
	d.failed(d.plan(home, "The Summer ball is paid.", "change", same), "there is State “paid” already")

	c.drops = true
	const fee = `{"action": "change", "item": "booking", "match": ["Quiz night"], "set": [["fee", "5.00"]]}`
	d.failed(d.plan(home, "Quiz night costs 5.00 now.", "change", fee), "does not show the change")
	c.did(t)
}

func TestThePersonSettlesWhatTheRequestLeavesOpenAndMayCorrectIt(t *testing.T) {
	t.Parallel()
	d, c := newDesk(t), newClubApp(t)
	var asked string
	corrections := []string{"No, make that 555 0188."}
	d.session = d.NewSession(engine.SessionOptions{
		Ask: func(_ context.Context, q guard.Question) (guard.Reply, error) {
			asked = q.String()
			return guard.Reply{Answer: guard.Once, Option: 2}, nil
		},
		Corrections: func() (texts []string) {
			if asked != "" {
				texts, corrections = corrections, nil
			}
			return texts
		},
	})
	const phone = `{"action": "change", "item": "member", "match": ["Ada Moss"], "set": [["phone", "555 0199"]]}`
	corrected := map[string]string{"Request: Ada Moss has a new phone, 555 0199. No": `{"steps": [` + strings.Replace(phone, "99", "88", 1) + `]}`}
	report := d.plan(c.URL+"/club/members", "Ada Moss has a new phone, 555 0199.", "change", phone, corrected)
	rig.Contains(t, asked+report.Error, "!Not done", "Which member is meant?", "1: ada,", "2: amoss,")
	c.did(t, "saved amoss|Ada Moss|Ely|555 0188")
}

func TestPagesAreFoundBySearchAndCorrectedInPlace(t *testing.T) {
	t.Parallel()
	d, c := newDesk(t), newClubApp(t)
	home := c.URL + "/club/about"
	const hours = `{"action": "change", "item": "page", "match": ["gym"], "set": [["closing", "22:30"]]}`
	d.proved(d.plan(home, "The gym now closes at 22:30.", "change", hours), "“22:30” for “21:00”")
	c.did(t, "wrote Opens at 7:00.\nCloses at 22:30.\nTowels cost 2 euros.\n")

	const where, key = "Where is the sauna key?", `{"action": "ask", "item": "key", "match": ["sauna"]}`
	report := d.plan(home, where, "question", key, map[string]string{"hangs on hook": "On hook 14."})
	rig.Contains(t, report.Answer, "On hook 14.", "From “Sauna”: “The sauna key hangs on hook 14.”")
	if saved := d.session.Run(t.Context(), engine.Task{Request: where, URL: home, Save: "key"}); saved.Error != "" {
		t.Fatal(saved.Error)
	}
	d.script.Advice = nil
	rig.Contains(t, d.replay("key", d.taughtValues("key")).Answer, "hook 14")
	d.session.Clear()
	d.failed(d.plan(home, "Where does the sauna key hang?", "question", key, map[string]string{"hangs on hook": "On hook 41."}), "does not say 41")

	rig.Contains(t, d.call("map", "fresh", true), "Bookings: "+c.URL+"/club/bookings", "form: Event, Holder, State, Fee")
	c.did(t)
}

func TestAMailChoreIsARuleThatStillAsksBeforeDeleting(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../skills/testdata/inbox.html")
	if err != nil {
		t.Fatal(err)
	}
	d, site := newDesk(t, func(o *engine.Options) { o.Allow = []tool.Effect{} }), rig.NewSite(t, map[string]string{"/": string(page)})
	const steps = `{"action": "change", "item": "mail", "match": ["客户支持", "unread"], "set": [["status", "Archive"]]},
		{"action": "change", "item": "mail", "match": ["Bo Li"], "set": [["status", "star"]]}`
	report := d.plan(site.URL, "Archive the unread mail from 客户支持 and star the mail from Bo Li.", "change", steps,
		map[string]string{"status: Archive": "archive", "status: star": "star", "How many": "several"})
	rig.Contains(t, report.Answer+report.Error+d.notes.String(), "“archive” for 2 of 14", "“star” for 1 of")
	d.reported(site, "archived 0", "archived 11", "star 13 true")

	report = d.plan(site.URL, "Delete all mail from Shop.", "delete", `{"action": "delete", "item": "mail", "match": ["Shop"]}`,
		map[string]string{"How many": "several"})
	if d.reported(site, "archived 0", "archived 11", "star 13 true"); report.Status != agent.NeedsHuman {
		t.Errorf("got %+v", report)
	}
}
