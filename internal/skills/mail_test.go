package skills_test

import (
	"context"
	_ "embed"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"errand/internal/guard"
	"errand/internal/rig"
	"errand/model"
)

//go:embed testdata/inbox.html
var inbox string

// visitWithModel is visit with a model that answers by a function of its prompt.
func visitWithModel(t *testing.T, answer func(prompt string) string, page string, more ...string) *user {
	u := newUser(t, setting{Chat: func(ctx context.Context, request model.Request) (model.Reply, error) {
		return rig.Say(answer(request.Messages[0].Content+"\n"+request.Messages[1].Content))(ctx, request)
	}}, page, more...)
	u.first = u.do("navigate", args{"url": u.site.URL})
	return u
}

func (u *user) reportedInAnyOrder(want ...string) {
	u.Helper()
	if got := u.site.Reports(); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		u.Errorf("the page reported %q, want %q", got, want)
	}
}

func (u *user) file(name string) string {
	u.Helper()
	data, err := os.ReadFile(filepath.Join(u.output, name))
	if err != nil {
		u.Fatal(err)
	}
	return string(data)
}

func TestListingAndMarkingMail(t *testing.T) {
	u := visit(t, inbox)
	u.sees(u.first, "This is webmail")
	u.sees(visit(t, `<a href=/>Inbox</a> zero is a myth`).first, "!webmail")
	u.sees(u.do("each", args{"where": "unread", "dry_run": true}), "Chose 8 of 14 rows", "| 客户支持 | Ticket 71 | 20", "!Ticket 64", "!This is webmail")
	u.sees(u.do("each", args{"where": "date > daysAgo(3) or starred", "dry_run": true}), "Chose 4 of 14")
	u.reported()
	u.sees(u.do("each", args{"where": `unread and sender != "cron"`, "steps": []string{"mark_read"}}), "6 done, 0 skipped, 0 failed")
	u.sees(u.do("each", args{"where": `sender == "Ada"`, "steps": "star"}), "1 done, 1 skipped")
	u.reportedInAnyOrder("read 0", "read 2", "read 4", "read 5", "read 10", "read 11", "star 7 true")
	if len(u.asked) > 0 {
		t.Errorf("asked %v", u.asked)
	}
}

func TestFilingMail(t *testing.T) {
	u := visit(t, inbox)
	u.do("click", args{"target": ".zA:first-child [role=checkbox]"}) // left ticked by the person
	u.sees(u.do("each", args{"where": `sender contains "订阅通知" and subject contains "月度"`, "steps": []string{"archive"}}), "2 done")
	u.sees(u.do("each", args{"where": `sender == "Cron"`, "steps": []args{{"do": "move", "text": "Receipts"}}}), "2 done")
	u.refused("each", args{"where": `sender == "Bo"`, "steps": []args{{"do": "move", "text": "Nowhere"}}}, "0 done", "1 failed", "no button or menu entry")
	u.refused("each", args{"steps": []string{"star", "delete", "archive"}}, "must be the last")
	u.reportedInAnyOrder("archived 1", "archived 10", "moved to Receipts 8", "moved to Receipts 9")
}

func TestDeletingByMeaningAsksOnceForTheSet(t *testing.T) {
	u := visitWithModel(t, func(prompt string) string {
		if strings.Contains(prompt, "sender: Shop") && strings.Contains(prompt, "Is it an advert?") {
			return `{"answer": "yes"}`
		}
		return `{"answer": "no"}`
	}, inbox)
	call := args{"question": "Is it an advert?", "steps": []string{"delete"}}
	u.answer = func() guard.Answer { return guard.No }
	u.refused("each", call, "declined", "0 done, 2 skipped")
	u.reported()
	u.answer = func() guard.Answer { return guard.Once }
	u.sees(u.do("each", call), "2 done")
	u.reportedInAnyOrder("deleted 5", "deleted 12")
	if len(u.asked) != 2 {
		t.Fatalf("asked %v", u.asked)
	}
	u.sees(u.asked[1].Summary, "delete, on each of 2 rows", "Shop | Half price", "Shop | Last chance", "!Ticket")
	visit(t, inbox).refused("each", call, "needs a model", "Nothing was done")
}

func TestRepliesKeepTheQuotation(t *testing.T) {
	u := visitWithModel(t, func(prompt string) string {
		rig.Contains(t, prompt, "Body of message 7", "Say thanks", "!Ticket")
		return "Thank you, Ada."
	}, inbox)
	u.sees(u.do("each", args{"where": `unread and sender == "客户支持"`, "steps": []args{{"do": "reply", "text": "已收到 {{subject}}"}}}), "2 done")
	u.sees(u.do("each", args{"where": `subject contains "report"`, "steps": []args{{"do": "draft_reply", "text": "Say thanks."}}}), "1 done", "Thank you, Ada.")
	u.reported("replied 0: 已收到 Ticket 71 Body of message 0", "replied 11: 已收到 Ticket 58 Body of message 11", "replied 7: Thank you, Ada. Body of message 7")
}

func TestAWeeklyReportIsDraftedAndNotSent(t *testing.T) {
	u := visitWithModel(t, func(prompt string) string {
		if strings.Contains(prompt, "Ready?") {
			return `{"ok": true}`
		}
		rig.Contains(t, prompt, "Body of message 0", "Body of message 6", "!Body of message 7")
		return "# The week\nAll is well."
	}, inbox)
	u.sees(u.do("mail_report", args{"filename": "week.md", "to": "team@example.com"}), "7 done", "not sent")
	u.sees(u.file("week.md"), "All is well.")
	u.sees(u.view(), `= "team@example.com"`, `= "Weekly report"`, "All is well.")
	u.reported()
}

func TestInvitations(t *testing.T) {
	u := visitWithModel(t, func(string) string {
		return `{"title": "评审, part 2", "date": "2031-03-19", "from": "15:30", "until": "", "where": "梧桐厅"}`
	}, inbox, "/calendar", `<form onsubmit="report([...new FormData(this).values()].join('|')); return false">
		<label>Event title <input name=a></label><label>Start date <input name=b type=date></label><label>Start time <input name=c type=time></label>
		<label>End date <input name=d placeholder="DD/MM/YYYY"></label><label>End time <input name=e></label><label>Where <input name=f></label>
		<label>Time zone <select name=g><option>America/New_York</select></label><button>Save</button></form>`)
	u.site.HandleFunc("/invite.ics", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "BEGIN:VCALENDAR\nVERSION:2.0\nBEGIN:VEVENT\nUID:7\nDTSTART;TZID=Europe/London:20310701T090000\nDURATION:PT45M\nSUMMARY:Planning\nEND:VEVENT\nEND:VCALENDAR\n")
	})
	u.do("evaluate", args{"function": "() => read(13)"})
	u.sees(u.do("invitation", args{"filename": "attached.ics"}), `"Planning", Tue 2031-07-01 09:00`)
	u.sees(u.file("attached.ics"), "DTSTART:20310701T080000Z\r\n", "DTEND:20310701T084500Z", "UID:7")
	u.do("evaluate", args{"function": "() => read(2)"})
	u.sees(u.do("invitation", args{"filename": "prose.ics"}), "check it")
	u.sees(u.file("prose.ics"), "DTSTART:20310319T073000Z", `SUMMARY:评审\, part 2`)
	u.refused("calendar_entry", nil, "no form")
	u.do("navigate", args{"url": u.site.URL + "/calendar"})
	u.do("calendar_entry", args{"submit": true})
	u.reported("评审, part 2|2031-03-19|03:30|19/03/2031|04:30|梧桐厅|America/New_York")
}
