package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"errand/internal/engine"
	"errand/internal/rig"
	"errand/internal/workflow/learn"
	"errand/model"
	"errand/tool"
)

func postbox(t *testing.T) *rig.Site {
	page, err := os.ReadFile("../skills/testdata/inbox.html")
	if err != nil {
		t.Fatal(err)
	}
	return rig.NewSite(t, map[string]string{"/": strings.Replace(string(page), "We meet at", "It costs $${id}.50. We meet at", 1)})
}

func rules(rules ...string) rig.Turn { return rig.Say(`{"rules": [` + strings.Join(rules, ",") + `]}`) }

var yes, no = rig.Say(`{"answer": "yes"}`), rig.Say(`{"answer": "no"}`)

func TestAMailChoreIsRulesThatTheModelWritesAndAgreesTo(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), postbox(t)
	request := `Archive the unread mail from “客户支持” and star the mail from Bo Li.`
	report := d.done(d.ask(request, site.URL, rules(`{"do": "archive", "sender": "客户支持", "state": "unread"}`, `{"do": "star", "sender": "Bo"}`), yes, yes), 3)
	d.reported(site, "archived 0", "archived 11", "star 13 true")
	rig.Contains(t, report.Answer, "archive: Chose 2 of 14 rows. 2 done", "star: Chose 1 of 12")
	rig.Contains(t, string(d.script.Requests()[0].Schema), `["archive","star"]`, `"客户支持"`, `["any","unread"]`)
}

func TestASenderThatTheModelLeavesOutIsPutBack(t *testing.T) {
	t.Parallel()
	for _, request := range []string{"Archive the unread mail from 客户支持", "归档客户支持的未读邮件"} {
		d, site := newDesk(t), postbox(t)
		report := d.done(d.ask(request, site.URL, rules(`{"do": "archive", "state": "unread"}`), yes), 2)
		d.reported(site, "archived 0", "archived 11")
		lesson, _ := d.Lesson(t.Context(), report.Run)
		lesson.Name = "tidy"
		learned, err := learn.Learn(lesson)
		if err != nil {
			t.Fatal(err)
		}
		steps, _ := json.Marshal(learned.Steps)
		rig.Contains(t, string(steps), "browser_each", "!browser_extract", `!""`)
	}
}

func TestDoubtfulRulesAreLeftToTheAgent(t *testing.T) {
	t.Parallel()
	for request, turns := range map[string][]rig.Turn{
		"Delete the junk.":                              {rules(`{"do": "delete"}`)},
		`Delete the mail from Shop about "price".`:      {rules(`{"do": "delete", "sender": "Shop"}`)},
		"Reply to Ada.":                                 {rules(`{"do": "reply", "sender": "Ada", "text": "I resign."}`)},
		"Delete the mail from Shop.":                    {rules(`{"do": "archive", "sender": "Shop"}`)},
		"Delete the unread mail from Shop.":             {rules(`{"do": "delete", "sender": "Shop"}`)},
		"Delete the mail from Zed about half price.":    {rules(`{"do": "delete", "subject": "Half price"}`)},
		"Delete the mail from 客户支持 and from shop.":      {rules(`{"do": "delete", "sender": "shop"}`)},
		"删除 Shop 的邮件和标题含 Ticket 的邮件":                    {rules(`{"do": "delete", "subject": "Ticket"}`)},
		"Delete Shop's mail with price in the subject.": {rules(`{"do": "delete", "sender": "Shop"}`)},
		"Delete mail from Shop older than a week.":      nil,
		"删除 Shop 的邮件，除了未读的。":                            nil,
	} {
		d, site := newDesk(t), postbox(t)
		d.failed(d.ask(request, site.URL, append(turns, rig.Act("give_up", `"reason": "the agent's turn"`))...), "the agent's turn")
		d.reported(site)
	}
}

func TestNothingIsChangedUnlessTheModelAgrees(t *testing.T) {
	t.Parallel()
	giveUp := rig.Act("give_up", `"reason": "the agent's turn"`)
	for _, c := range []struct {
		request, rule, question string
		answers                 []rig.Turn
	}{
		{"Open the trash and count the mail from Shop.", `{"do": "delete", "sender": "Shop"}`, "tell you to delete the mail from Shop?", []rig.Turn{no}},
		{"Remove the star from the mail from Ada.", `{"do": "star", "sender": "Ada"}`, "add a star to the mail from Ada?", []rig.Turn{no}},
		{"Star and archive the mail from Bo.", `{"do": "star", "sender": "Bo"}`, "archive some of the mail?", []rig.Turn{yes, yes}},
	} {
		d, site := newDesk(t), postbox(t)
		d.failed(d.ask(c.request, site.URL, slices.Concat([]rig.Turn{rules(c.rule)}, c.answers, []rig.Turn{giveUp})...), "the agent's turn")
		rig.Contains(t, d.script.Requests()[len(c.answers)].Messages[1].Content, c.request, c.question)
		d.reported(site)
	}
}

func TestALedChoreStillAsks(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t, func(o *engine.Options) { o.Allow = []tool.Effect{} }), postbox(t)
	d.failed(d.ask("Delete the mail from Shop.", site.URL, rules(`{"do": "delete", "sender": "Shop"}`), yes), "delete")
	d.reported(site)
}

func TestAQuestionIsAnsweredFromTheMailThatItNames(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), postbox(t)
	report := d.done(d.ask("What is the total of the mails from Shop?", site.URL, rig.Say("$18")), 1)
	rig.Contains(t, report.Answer+d.script.Last(), "$18", "Body of message 5", "Body of message 12", "!Body of message 0", "in these 2 messages is 18")
}

func TestACorrectionLeavesTheRestOfADocument(t *testing.T) {
	t.Parallel()
	const document = "= Gym =\nOpens: 7:00\n  Closes: 21:00\nTowels: 2 euros\n"
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/":     `<title>Gym rules - Club</title><a href=/edit>Edit this page</a>`,
		"/edit": `<form onsubmit="commit(text.value); document.body.innerText = text.value; return false"><textarea id=text>` + document + `</textarea><button>Save</button></form>`,
	})
	report := d.done(d.ask("On the gym rules page, change the closing time to 22:30.", site.URL, rig.Say(fmt.Sprintf(`{"line": %q, "rewritten": %q}`, "Closes: 21:00", "Closes: 22:30")), yes, no), 3)
	if d.reported(site, strings.Replace(document, "21:00", "22:30", 1)); !report.Verified {
		t.Errorf("got %+v", report)
	}
	right := rig.Say(`{"line": "Closes: 21:00", "rewritten": "Closes: 22:30"}`)
	d.failed(d.ask("On the gym rules page, change the closing time to 22:30 and leave it unsaved.", site.URL,
		right, yes, yes, rig.Act("give_up", `"reason": "the agent's turn"`)), "the agent's turn")
	for _, wrong := range [][2]string{{"Opens: 7:00", "Opens: 22:30"}, {"Closes: 21:00", "Closes: 22:30 on Sundays"}} {
		d.failed(d.ask("Set right the gym rules: change when it closes to 22:30.", site.URL,
			rig.Say(fmt.Sprintf(`{"line": %q, "rewritten": %q}`, wrong[0], wrong[1])), rig.Act("give_up", `"reason": "the agent's turn"`)), "the agent's turn")
		d.reported(site, strings.Replace(document, "21:00", "22:30", 1))
	}
}

func TestAChangeThatSaysNothingIsNoEvidence(t *testing.T) {
	t.Parallel()
	for outcome, verified := range map[string]bool{"Goodbye.": false, "Your seat is booked.": true, "Row: Balcony": true} {
		d := newDesk(t)
		site := rig.NewSite(t, map[string]string{"/": `<button onclick="document.body.innerText = '` + outcome + `'">Balcony</button>`})
		if report := d.done(d.perform("Take the balcony.", site.URL, `click "target": "Balcony"`), 2); report.Verified != verified {
			t.Errorf("after %q: got %+v", outcome, report)
		}
	}
}

func TestAQuestionOnALongTableGetsItsRowsFromCode(t *testing.T) {
	t.Parallel()
	html := `<table><tr><th>Part<th>Depot<th>State`
	for i := range 200 {
		html += fmt.Sprintf(`<tr><td>P%d<td>%s<td>%s`, i, []string{"Oslo", "Lima"}[i%2], map[bool]string{true: "Lost", false: "Fine"}[i%65 == 64])
	}
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": html})
	d.done(d.ask("Which parts are lost in Oslo?", site.URL, rig.Say(`{"answer": "P64 and P194"}`)), 1)
	rig.Contains(t, d.script.Last(), "all 2 rows", "P64", "P194", "!P129")
	d.failed(d.ask("Which parts are not in Oslo?", site.URL, rig.Act("give_up", `"reason": "the agent's turn"`)), "the agent's turn")
}

func TestASummaryThatIsCutOffIsGivenAsSuch(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": "<p>The harbour closes in winter."})
	report := d.ask("Summarise this page", site.URL, func(context.Context, model.Request) (model.Reply, error) {
		return model.Reply{Message: model.Message{Content: "It closes"}, Cut: true}, nil
	})
	if d.done(report, 1); report.Answer != "It closes … (cut off)" {
		t.Errorf("%+v", report)
	}
}

func TestWhatATaskNamesIsOpenedAndLeafedTo(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/":  `<details><summary>Fees</summary>None</details><details><summary>Forms</summary><a href=/x>Renewal</a></details>`,
		"/1": `<h1>Ann</h1><a href=/2>Next</a>`, "/2": `<h1>Bob</h1><a href=/3>Next</a>`, "/3": `<h1>Cyd</h1><a href=/4>Next</a>`,
	})
	for path, c := range map[string][2]string{"/": {"Click Renewal.", `"Renewal" [e`}, "/1": {"Find Cyd.", "# Cyd"}} {
		d.failed(d.ask(c[0], site.URL+path, rig.Act("give_up", `"reason": "seen"`)), "seen")
		rig.Contains(t, d.script.Last(), c[1])
	}
}

func TestAFormIsNeitherHandedInEarlyNorLeft(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/": `<input aria-label=Name><label><input type=checkbox> Tea</label><label><input type=checkbox> Cake</label><button onclick="report('in')">Submit</button>`,
	})
	d.done(d.perform(`Enter "Ann", tick Cake and submit.`, site.URL, `type "target": "e1", "text": "Ann", "submit": true`, `click "target": "e3"`, `click "target": "e4"`), 4)
	for i, want := range [][]string{{"!Submit [e4]", `!"done"`}, {"!Submit [e4]", `!"done"`}, {"Submit [e4]", `!"done"`}, {`"done"`}} {
		rig.Contains(t, string(d.script.Requests()[i].Schema), want...)
	}
	rig.Contains(t, d.script.Requests()[1].Messages[len(d.script.Requests()[1].Messages)-1].Content, `Still to do: tick checkbox "Cake"`, "!pressed Enter")
	d.failed(d.ask("Submit it, and do not tick Cake.", site.URL, rig.Act("give_up", `"reason": "seen"`)), "seen")
	rig.Contains(t, string(d.script.Requests()[4].Schema), "Submit [e")
}

func TestDeletingIsOfferedOnlyToATaskThatSpeaksOfIt(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": `<p>Minutes <button>Share</button> <button>Delete</button>`})
	for _, c := range [][2]string{{"Pass the minutes on.", "!Delete [e"}, {"Remove the minutes.", "Delete [e"}, {"Get rid of the minutes.", "Delete [e"}, {"删掉会议记录。", "Delete [e"}} {
		d.failed(d.ask(c[0], site.URL, rig.Act("give_up", `"reason": "seen"`)), "seen")
		requests := d.script.Requests()
		rig.Contains(t, string(requests[len(requests)-1].Schema), "Share [e", c[1])
	}
}

func TestAFormsButtonIsOfferedOnlyOnceTheBrowserWouldSendIt(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/": `<form><input aria-label=Guest name=guest required><button>Invite</button><button formnovalidate>Skip</button></form>`,
	})
	d.done(d.perform("Invite Rui.", site.URL,
		`click "target": "e2"`, `type "target": "e1", "text": "Rui"`, `type "target": "e1", "text": "Rui Sá", "submit": true`), 4)
	requests := d.script.Requests()
	for i, offered := range []string{"!Invite [e", "!Invite [e", "Invite [e", "!Invite [e"} {
		rig.Contains(t, string(requests[i].Schema), offered, "Skip [e")
	}
	rig.Contains(t, requests[1].Messages[len(requests[1].Messages)-1].Content, `textbox "Guest" [e1]: Please fill`)
	rig.Contains(t, d.script.Last(), "pressed Enter; the form is submitted.")
}
