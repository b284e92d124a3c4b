package engine_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"errand/internal/engine"
	"errand/internal/rig"
)

// inbox has a row for each "sender|subject".
func inbox(mails ...string) string {
	page := `<title>Mail</title><nav><a href=/help>Help</a></nav><table><thead><tr><th>From<th>Subject<th>Actions<tbody>`
	for _, mail := range mails {
		from, subject, _ := strings.Cut(mail, "|")
		page += fmt.Sprintf(`<tr><td>%s<td>%s<td><button onclick="report('%[2]s'); closest('tr').remove()">Archive</button>`, from, subject)
	}
	return page + "</table>"
}

func TestValuesBecomeParametersWhereverTheyStand(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/help": `<p>No help.`,
		"/team/{name}": `<a href=/help>Help</a><input aria-label=Note id=note><table><tr><th>Name<th>Desk<th>
			<tr><td>Ann<td>4<td><button onclick="report(decodeURI(location.pathname) + ' Ann ' + note.value); this.after('Ok')">Assign</button>
			<tr><td>Bo<td>7<td><button onclick="report(decodeURI(location.pathname) + ' Bo ' + note.value); this.after('Ok')">Assign</button></table>`,
	})
	d.call("navigate", "url", site.URL+"/team/sales")
	d.call("click", "target", "Help")
	d.call("navigate_back")
	d.call("type", "target", "Note", "text", "oops")
	d.call("type", "target", "Note", "text", "Ask Ann about 42")
	d.call("click", "target", d.ref(`Ann \|.*?"Assign"`))
	if _, err := d.session.SaveCalls(t.Context(), engine.Saving{Name: "assign", Params: map[string]any{"who": "Zed"}}); err == nil {
		t.Error("a value that no step has became a parameter")
	}
	rig.Contains(t, d.save("assign", map[string]any{"team": "sales", "who": "Ann", "ticket": "42"}), "!oops", "!name: Help", "!navigate_back", "!e1")
	d.done(d.replay("assign", map[string]any{"team": "r&d x", "who": "Bo", "ticket": "7"}), 0)
	d.failed(d.replay("assign", map[string]any{"team": "sales", "who": "An", "ticket": "42"}), `"An"`, "not on the page")
	d.reported(site, "/team/sales Ann Ask Ann about 42", "/team/r&d x Bo Ask Bo about 7")
}

func TestALoopStaysALoop(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	site, change := changing(t, inbox("Ann|a1", "Bo|b1", "Ann|a2", "Cy|c1"))
	d.call("navigate", "url", site.URL)
	d.call("click", "target", d.ref(`a1.*?"Archive"`))
	d.call("click", "target", d.ref(`a2.*?"Archive"`))
	rig.Contains(t, d.save("archive", map[string]any{"sender": "Ann"}), "browser_each", "!a1")
	change(inbox("Bo|b2", "Ann|a3", "Bo|b3", "Bob|x", "Bo|b4"))
	d.done(d.replay("archive", map[string]any{"sender": "Bo"}), 0)
	d.reported(site, "a1", "a2", "b2", "b3", "b4")
}

const shoppingList = `<title>List</title><form onsubmit="commit(item.value); list.append(item.value + ' '); item.value = ''; return false">
	<label>New item <input id=item></label><button>Add</button></form><p id=list>`

func TestRoundsOverValuesBecomeAList(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": shoppingList})
	d.call("navigate", "url", site.URL)
	for _, item := range []string{"tea", "rice"} {
		d.call("type", "target", "New item", "text", item)
		d.call("click", "target", "Add")
	}
	d.save("add", map[string]any{"items": []any{"tea", "rice"}})
	d.done(d.replay("add", map[string]any{"items": "one, two, three"}), 0)
	d.reported(site, "tea", "rice", "one", "two", "three")
}

func TestSigningInKeepsNoPasswordAndIsPassedOverWhenNotAsked(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<script>document.write(document.cookie ? '` + strings.ReplaceAll(button("Refresh", ""), "'", `\'`) + `' :
		'<form onsubmit="report(word.value); document.cookie = 1"><input aria-label=Username><input aria-label=Password id=word type=password><button>Log in</button></form>')</script>`})
	d.call("navigate", "url", site.URL)
	d.call("type", "target", "Username", "text", "rose")
	d.call("type", "target", "Password", "text", "open-sesame")
	d.call("click", "target", "Log in")
	d.call("click", "target", "Refresh")
	rig.Contains(t, d.save("refresh", nil), "{{secret.PASSWORD}}", "!open-sesame")
	d.done(d.replay("refresh"), 0)
	d.done(d.replay("refresh"), 0)
	d.reported(site, "open-sesame", "Refresh", "open-sesame", "Refresh", "Refresh")
}

func addsItem(item string) []rig.Turn {
	return []rig.Turn{
		rig.Act("browser_type", fmt.Sprintf(`"target": "New item", "text": %q`, item)), rig.Act("browser_click", `"target": "Add"`), rig.Act("done", `"answer": "Added."`),
	}
}

func (d *desk) ask(request, url string, turns ...rig.Turn) engine.Report {
	d.reopen()
	d.script.Turns = append(d.script.Turns[:min(len(d.script.Turns), len(d.script.Requests()))], make([]rig.Turn, max(0, len(d.script.Requests())-len(d.script.Turns)))...)
	d.script.Turns = append(d.script.Turns, turns...)
	return d.session.Run(d.Context(), engine.Task{Request: request, URL: url})
}

func TestAVerifiedRunIsRemembered(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": shoppingList})
	if d.done(d.ask("Add tea to the list", site.URL, rig.Act("done", `"answer": "Added."`)), 1).Verified {
		t.Error("a claim with no step was verified")
	}
	if !d.done(d.ask("Add tea to the list", site.URL, addsItem("tea")...), 3).Verified {
		t.Error("the run was not verified")
	}
	d.done(d.ask("Add tea to the list", site.URL), 0)
	d.done(d.ask("Please add rice to the list.", ""), 0)
	adding := func(item string) string {
		return `{"steps": [{"action": "add", "item": "item", "set": [["name", "` + item + `"]]}]}`
	}
	d.script.Advice = map[string]string{"Label:": "change", "Request:": adding("tea"), "Request: To the list": adding("two dozen eggs")}
	d.done(d.ask("To the list, add two dozen eggs", site.URL), 4)
	d.script.Advice["Request:"] = `{"steps": [{"action": "other"}]}`
	if report := d.failed(d.ask("Add tea to the list twice", site.URL)); report.ModelCalls != 2 {
		t.Errorf("the planner asked again for the label or the plan: %+v", report)
	}
	d.script.Advice = nil
	for _, other := range []string{"Remove tea from the list", "Add tea to the list if it is cheap", "Add tea to the other list"} {
		d.failed(d.ask(other, site.URL), "the script has run out")
	}
	d.failed(d.ask("Add tea to the list", site.Other), "the script has run out")
	d.reported(site, "tea", "tea", "rice", "two dozen eggs")

	d.done(d.ask("Add a few things, such as jam", site.URL, addsItem("jam")...), 3)
	requests := d.script.Requests()
	rig.Contains(t, fmt.Sprint(requests[len(requests)-1].Messages), `Seen before on this site: "Add"`)
	if count, err := d.Library.Forget(t.Context(), site.URL); count != 3 || err != nil {
		t.Errorf("forgot %d: %v", count, err)
	}
	d.failed(d.ask("Add tea to the list", site.URL), "the script has run out")
}

func TestTheAgentTakesOverFromAStaleMemory(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	site, change := changing(t, shoppingList)
	d.done(d.ask("Add tea to the list", site.URL, addsItem("tea")...), 3)
	change(strings.NewReplacer("New item", "Wish", "id=item", "id=wish", "item.", "wish.").Replace(shoppingList))
	turns := []rig.Turn{rig.Say(`{"answer": "none of them"}`), rig.Act("browser_type", `"target": "Wish", "text": "jam"`)}
	d.done(d.ask("Add jam to the list", site.URL, append(turns, addsItem("")[1:]...)...), 4)
	d.done(d.ask("Add figs to the list", site.URL), 0)
	d.reported(site, "tea", "jam", "figs")
}

func TestAnswersAndDatesAreWorkedOutAfresh(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	site, change := changing(t, `<h1>Bank</h1><p>Your balance is 120 euros.`)
	d.done(d.ask("What is my balance?", site.URL, rig.Act("done", `"answer": "It is 120 euros."`)), 1)
	change(`<h1>Bank</h1><p>Your balance is 75 euros.`)
	if report := d.done(d.ask("What is my balance?", site.URL), 0); report.Verified {
		t.Error("a quotation was called verified")
	} else {
		rig.Contains(t, report.Answer, "75 euros", "!120")
	}
	d.done(d.ask("What is my balance?", site.URL, rig.Say("75 euros.")), 1)
	rig.Contains(t, d.script.Last(), "75 euros")

	change(shoppingList)
	d.done(d.ask("Add the date of tomorrow", site.URL, addsItem(time.Now().AddDate(0, 0, 1).Format(time.DateOnly))...), 3)
	memories, _ := d.Library.Memories(t.Context())
	rig.Contains(t, string(memories[0].Source), "daysFromNow(1")
}

func TestARowThatTheModelJudgedIsNotRemembered(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": inbox("Ann|Lunch", "Shop|Big sale")})
	d.done(d.ask("Archive the adverts", site.URL, rig.Act("browser_click", `"target": "tr:last-child td button"`), rig.Act("done", `"answer": "Archived."`)), 2)
	rig.Contains(t, d.notes.String(), "not remembered")
	d.failed(d.ask("Archive the adverts", site.URL), "the script has run out")
}

func TestTheAgentIsOfferedTheWorkflowsOfItsSite(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": shoppingList})
	d.call("navigate", "url", site.URL)
	d.call("type", "target", "New item", "text", "tea", "submit", true)
	d.save("add", map[string]any{"item": "tea"})
	d.ask("Get jam", site.Other, rig.Act("give_up", `"reason": "no"`))
	d.done(d.ask("Get jam", site.URL, rig.Act("workflow_add", `"item": "jam"`), rig.Act("done", `"answer": "ok"`)), 2)
	requests := d.script.Requests()
	rig.Contains(t, string(requests[0].Schema), "!workflow_add")
	rig.Contains(t, string(requests[1].Schema), "workflow_add", `"item"`)
	d.done(d.ask("Get figs", site.URL), 0)
	d.reported(site, "tea", "jam", "figs")
}
