package server

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/zalando/go-keyring"

	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/rig"
	"errand/tool"
)

func (s running) base(name string) string {
	var detail struct{ Base string }
	must(0, json.Unmarshal([]byte(s.ask("GET /api/workflows/"+name, "")[4:]), &detail))
	return detail.Base
}

func TestAWorkflowIsReplacedOnlyAfterAWarning(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		s, site := serve(t, database), newPantry(t)
		s.keep("stock", site.workflow())
		s.keep("outer", "sites: ['"+site.URL+"']\neffects: [send]\nsteps: [{workflow: stock, args: {name: a, day: today}}]\n")
		s.ask("POST /api/workflows/stock/approval", `{"approved": true}`)
		s.ask("POST /api/schedules", `{"name": "daily", "job": {"workflow": "stock", "params": {"name": "a", "day": "today"}}, "when": {"every": "9d"}}`)
		other := fmt.Sprintf("%q", "format: 1\nname: x\nsites: [a.invalid]\nsteps: [{tool: browser_navigate_back}]\n")
		base := s.base("stock")

		rig.Contains(t, s.ask("PUT /api/workflows/stock", `{"source": `+other+`}`), "409 ", `"replaces":"stock"`, `"name":"daily"`, `"name":"outer"`, "no parameter")
		rig.Contains(t, s.ask("DELETE /api/workflows/stock", ``), "409 ", `"name":"daily"`)
		rig.Contains(t, s.ask("POST /api/workflows/outer/copy", `{"name": "stock"}`), "409 ", `"replaces":"stock"`)
		rig.Contains(t, s.ask("POST /api/workflows/stock/edits", `{"base": "`+base+`", "step": 2, "do": "down"}`), "409 ", "wait for your yes", "!replaces")
		rig.Contains(t, s.ask("POST /api/workflows/stock/edits", `{"base": "old", "step": 2, "do": "down", "confirmed": true}`), "409 ", "changed meanwhile")
		rig.Contains(t, s.ask("PUT /api/workflows/stock", `{"source": "format: 1\nname: x\nsteps: 3", "confirmed": true}`), "400 ")
		rig.Contains(t, s.ask("PUT /api/workflows/..%2fx", `{"source": `+other+`}`), "400 ", "cannot name")
		if s.base("stock") != base {
			t.Fatal("a refused request has changed it")
		}

		rig.Contains(t, s.ask("POST /api/workflows/stock/rename", `{"name": "store"}`), "409 ", `"name":"outer"`, "!daily")
		rig.Contains(t, s.ask("POST /api/workflows/stock/rename", `{"name": "store", "confirmed": true}`), "200 ")
		rig.Contains(t, s.ask("GET /api/workflows/store", ""), `"approved":true`, "the name must be new", "renamed from stock")
		rig.Contains(t, s.ask("GET /api/schedules", "")+s.ask("GET /api/workflows/stock", ""), `"workflow":"store"`, "404 ")
		rig.Contains(t, s.ask("PUT /api/workflows/store", `{"source": `+other+`, "confirmed": true}`), "200 ")
		rig.Contains(t, s.ask("GET /api/workflows/store", ""), "name: store", `"approved":false`)
	})
}

func TestABrokenFileIsCheckedAsItIsTyped(t *testing.T) {
	t.Parallel()
	s := serve(t, "")
	s.keep("odd", "sites: [a.invalid]\nsteps: [{tol: browser_navigate_back}]\n")
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Workflows", "odd")
	v.sees("Broken", "tol")
	const head = "format: 1\nname: odd\nsites: [a.invalid]\nsteps:\n"
	v.do("type", "target", "YAML", "text", head+"  - tool: browser_fly\n")
	v.sees("Line 5: ", "browser_fly")
	v.do("type", "target", "YAML", "text", head+"  - tool: browser_navigate_back\n")
	v.sees("It is a sound workflow")
	v.clicks("Save")
	v.sees("Go back", "Ready")
	v.clicks("Copy")
	v.do("type", "target", "dialog input", "text", "odd")
	v.submits()
	v.sees("Replace odd?")
}

func TestPermissionsAreShownAndTakenBack(t *testing.T) {
	t.Parallel()
	s, site := serve(t, ""), newPantry(t)
	s.keep("stock", site.workflow())
	rig.Contains(t, s.ask("GET /api/workflows", ""), `"asks":["send"]`)
	must(0, engine.Grants{Store: s.Store}.Add(t.Context(), guard.Grant{Effect: tool.Send, Site: strings.TrimPrefix(site.URL, "http://")}))
	const elsewhere = "sites: ['{{shop}}']\nparams: {shop: {type: text, default: '%s'}}\neffects: [send]\n" +
		"steps: [{tool: browser_navigate, args: {url: '{{shop}}'}}]\n"
	s.keep("anywhere", fmt.Sprintf(elsewhere, site.URL))
	rig.Contains(t, s.ask("GET /api/workflows", ""), `"anywhere"`, `!"asks":["send"]`)
	s.ask("DELETE /api/workflows/anywhere", "")
	s.ask("POST /api/schedules", `{"name": "daily", "job": {"task": "Tidy up", "allow": ["delete"]}, "when": {"cron": "0 8 * * 1,3", "zone": "UTC"}}`)
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Workflows")
	v.sees("Runs without asking")
	v.do("click", "target", "nav a[href='#/permissions']")
	v.sees("It may send and post without asking", "The schedule daily")
	v.do("click", "target", "tr:first-child .danger")
	rig.Eventually(t, "the grant to go", func() bool { return !strings.Contains(v.finds(`document.body.textContent`), "send and post") })
	v.clicks("Take back")
	v.sees("Nothing. errand asks")
	v.clicks("Workflows")
	v.sees("Asks first")

	v.clicks("Schedules")
	v.sees("Mon and Wed at 08:00")
	v.clicks("Edit")
	v.do("type", "target", "Time of day", "text", "09:30")
	v.do("click", "target", "Fri")
	v.sees("Next: ")
	v.submits()
	v.sees("Mon, Wed, and Fri at 09:30")
	rig.Contains(t, s.ask("GET /api/schedules", ""), `"job":{"task":"Tidy up"}`, `"cron":"30 9 * * 1,3,5","zone":"UTC"`)
	v.hasNoFaults()
}

func TestAChangedScheduleKeepsWhatWasHidden(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		s := serve(t, database)
		s.ask("POST /api/schedules", `{"name": "w", "job": {"watch": {"url": "http://ann:hunter2pass@a.invalid/"}}, "when": {"in": "5d", "every": "5d"}}`)
		must(0, s.Store.SetSeen(t.Context(), "w", "a page"))
		before := must(s.Schedules(t.Context()))[0]
		change := func(edit func()) string {
			edit()
			return s.ask("PUT /api/schedules/w", string(must(json.Marshal(before.Schedule))))
		}
		rig.Contains(t, change(func() { before.Notify.On, before.Job.Watch.When = "never", "value < 3" }), "200 ", "!hunter2pass")
		kept := must(s.Store.Schedules(t.Context()))[0]
		if !strings.Contains(kept.Definition, "ann:hunter2pass@") || !kept.Next.Equal(before.Next[0]) || must(s.Store.Seen(t.Context(), "w")) != "a page" {
			t.Errorf("it has become %+v", kept)
		}
		rig.Contains(t, change(func() { before.Job.Watch.Target = ".price" }), "200 ")
		if must(s.Store.Seen(t.Context(), "w")) != "" {
			t.Error("another part of the page is compared with the old one")
		}
		rig.Contains(t, change(func() { before.When.Every = "soon" }), "400 ", "time span")
		rig.Contains(t, s.ask("PUT /api/schedules/absent", `{"job": {"task": "a"}, "when": {"every": "1h"}}`), "404 ")
	})
}

// It is not parallel, since the keyring is the process's.
func TestASecretCountsAtOnceAndIsNeverShown(t *testing.T) {
	keyring.MockInit()
	s, site := serve(t, ""), rig.NewSite(t, map[string]string{"/": `<label>Word <input type=password oninput="report(this.value)"></label>`})
	s.keep("enter", "sites: ['"+site.URL+"']\nsteps:\n  - {tool: browser_navigate, args: {url: '"+site.URL+"'}}\n"+
		"  - {tool: browser_type, target: {name: Word}, args: {text: '{{secret.WORD}}'}}\n")
	s.ask("POST /api/runs", `{"sign_in": true, "url": "`+site.URL+`"}`) // it keeps the engine open
	v := visit(t, s.url+"/#token="+token)
	v.clicks("Workflows", "enter", "Add a secret")
	v.do("type", "target", "dialog [name=value]", "text", "first-value-1")
	v.submits()
	rig.Eventually(t, "the secret", func() bool { return strings.Contains(s.ask("GET /api/secrets", ""), `"name":"WORD"`) })
	rig.Contains(t, s.ask("PUT /api/secrets/WORD", `{"value": "second-value-2"}`), "200 ")
	s.ask("POST /api/runs", `{"workflow": "enter"}`)
	rig.Contains(t, s.ask("GET /api/runs/2/events", "")+s.ask("GET /api/runs/2", "")+s.ask("GET /api/secrets", ""), `"status":"done"`, "!-value-")
	rig.Contains(t, fmt.Sprint(site.Reports()), "second-value-2", "!first")
	rig.Contains(t, s.ask("DELETE /api/secrets/WORD", ""), "200 ")
	s.ask("POST /api/runs", `{"workflow": "enter"}`)
	rig.Contains(t, s.ask("GET /api/runs/3/events", ""), "there is no secret WORD")
}
