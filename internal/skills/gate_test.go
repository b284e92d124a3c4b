package skills_test

import (
	"errors"
	"net/http"
	"testing"
	"time"

	"errand/internal/guard"
	"errand/internal/rig"
	"errand/tool"
)

func TestEffectsAreJudgedFromThePage(t *testing.T) {
	const none = tool.Effect("")
	form := func(inner string) string { return `<form onsubmit="return false">` + inner + `</form>` }
	cases := []struct {
		page, key string // without a key, #x is clicked
		want      tool.Effect
	}{
		{`<button id=x>Send</button>`, "", tool.Send},
		{`<button id=x>立即发送</button>`, "", tool.Send},
		{`<a id=x href=#>Delete</a>`, "", tool.Delete},
		{`<a id=x href=#>删除</a>`, "", tool.Delete},
		{`<button id=x><i class="fa fa-trash" style="display: block; width: 9px; height: 9px"></i></button>`, "", tool.Delete},
		{`<button id=x title="Move to trash">🗑</button>`, "", tool.Delete},
		{`<button><span id=x>Remove</span> item</button>`, "", tool.Delete},
		{`<div role=dialog>Delete 3 files? <button id=x>OK</button></div>`, "", tool.Delete},
		{`<div role=dialog>Delete 3 files? <button id=x>Cancel</button></div>`, "", none},
		{`<button id=x>Pay now</button>`, "", tool.Pay},
		{`<button id=x>提交订单</button>`, "", tool.Pay},
		{form(`<input autocomplete=cc-number><button id=x>Continue</button>`), "", tool.Pay},
		{form(`<input type=password placeholder=Current><input type=password><button id=x>Save</button>`), "", tool.Credentials},
		{form(`<textarea></textarea><button id=x>Onwards</button>`), "", tool.Send},
		{form(`<input><input type=password><button id=x>Submit</button>`), "", none},
		{form(`<input type=search><button id=x>Onwards</button>`), "", none},
		{`<a id=x href=#>Trash</a>`, "", none},
		{`<a id=x href=#>已发送</a>`, "", none},
		{`<a id=x href=#>Please send me the figures for May</a>`, "", none},
		{`<button id=x>Purchase history</button>`, "", none},
		{form(`<input id=x><button>Send</button>`), "Enter", tool.Send},
		{`<div><textarea id=x></textarea><button>Send</button></div>`, "Enter", tool.Send},
		{`<input id=x placeholder="Write a message">`, "Enter", tool.Send},
		{`<input id=x placeholder="Search messages">`, "Enter", none},
		{form(`<input id=x><button>Send</button>`), "Backspace", none},
		{`<p id=x tabindex=0>A mail</p>`, "Delete", tool.Delete},
		{`<button id=x>Publish</button>`, "Space", tool.Send},
		{`<button id=x>Valider la commande</button>`, "", tool.Pay},
		{`<a id=x href=#>Pay scales</a>`, "", none},
		{`<button id=x>Clear filters</button>`, "", none},
		{`<a id=x href="?action=trash&id=4&_nonce=a1">Away with it</a>`, "", tool.Delete},
		{`<p>Wirklich löschen? <a id=x href=#>Ja</a>`, "", tool.Delete},
		{`<div><input aria-label=Town></div><div><button id=x>Speichern</button></div>`, "", tool.Send},
		{`<input id=x>`, "Control+v", tool.File},
		{`<input id=x><button>Send</button>`, "Control+a", none},
		{`<p id=x tabindex=0>Hi</p><button title="Send (Ctrl-Enter)">➤</button>`, "Control+Enter", tool.Send},
		{`<p id=x tabindex=0>Hi</p><button>Delete</button>`, "#", tool.Delete},
	}
	u := visit(t, "")
	u.answer = func() guard.Answer { return guard.No }
	u.site.HandleFunc("/case", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_, _ = w.Write([]byte(cases[len(r.URL.RawQuery)].page + "<script>x.focus()</script>"))
	})
	query := ""
	for _, c := range cases {
		u.do("navigate", args{"url": u.site.URL + "/case?" + query})
		query, u.asked = query+"n", nil
		var err error
		if c.key == "" {
			_, err = u.try("click", args{"target": "#x"})
		} else {
			_, err = u.try("press_key", args{"key": c.key})
		}
		got := none
		if len(u.asked) > 0 {
			got = u.asked[0].Effect
		}
		if got != c.want || errors.Is(err, tool.ErrDeclined) != (c.want != none) || c.want == none && err != nil {
			t.Errorf("%s %s: effect %q, want %q; error %v", c.page, c.key, got, c.want, err)
		}
	}
}

func TestNothingHappensWithoutConsent(t *testing.T) {
	u := visit(t, `<form onsubmit="report('sent'); return false"><input aria-label=Reply><button>Send</button></form>
		<ul><li>Old tax file <button onclick="report('deleted')">Delete</button><li>Photo</ul>
		<button onclick="report(confirm('Erase the disk?'))">Tidy</button>`)
	u.answer = func() guard.Answer { return guard.No }
	u.refused("type", args{"target": u.ref("Reply"), "text": "I quit", "submit": true}, "Enter was not pressed", "declined")
	u.refused("click", args{"target": u.ref("Delete")}, "declined")
	u.click("Tidy")
	u.refused("handle_dialog", args{"accept": true}, "declined")
	u.do("handle_dialog", args{"accept": false})
	if !*inWasm { // there no folder is open
		u.refused("navigate", args{"url": "file://" + u.output}, "declined")
	}
	u.sees(u.asked[0].Summary, "I quit")
	u.sees(u.asked[1].Summary, "Old tax file")
	u.reported("false")
}

func TestConsentDoesNotPassToAnotherRow(t *testing.T) {
	u := visit(t, `<ul><li><span id=who>Junk mail</span> <button onclick="report(who.textContent)">Delete</button><li>Other</ul>
		<script>new EventSource('/events').onmessage = () => { who.textContent = 'Contract'; report('changed') }</script>`)
	change := make(chan struct{})
	u.site.HandleFunc("/events", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		w.(http.Flusher).Flush()
		<-change
		_, _ = w.Write([]byte("data: x\n\n"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	u.do("navigate", args{"url": u.site.URL})
	u.answer = func() guard.Answer {
		close(change)
		rig.Eventually(t, "the row to change", func() bool { return len(u.site.Reports()) > 0 })
		time.Sleep(100 * time.Millisecond) // no person answers faster
		return guard.Once
	}
	u.refused("click", args{"target": u.ref("Delete")}, "something else")
	u.reported("changed")
}
