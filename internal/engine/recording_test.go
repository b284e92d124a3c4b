package engine_test

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"errand/internal/engine"
	"errand/internal/guard/secret"
	"errand/internal/page/trace"
	"errand/internal/rig"
)

func TestRecording(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{
		"/": `<title>Club</title><form action=/form onsubmit="report(word.value)"><label>Username <input></label>
			<label>Password <input id=word name=word type=password></label><button>Log in</button></form>`,
		"/form": `<title>Club</title><button hidden id=bait onclick="1">Bait</button><script>bait.click(); console.debug('{"kind": "navigate", "text": "http://forged"}')</script>
			<label>Topic <input id=topic value=None></label><select aria-label=Day id=day><option>Monday<option>Friday</select><label><input type=checkbox id=lunch> Lunch</label>
			<button onclick="if (confirm('Send it?')) { commit([topic.value, day.value, lunch.checked]); this.after('Thank you') }"><span>Propose</span></button>
			<button onmousedown="for (const t = Date.now(); Date.now() - t < 700;);" onclick="commit('raised')">Hand up</button>`,
	})
	stored := secret.Secret{Name: "PASSWORD_127_0_0_1_" + regexp.MustCompile(`\d+$`).FindString(site.URL), Value: "from-the-file"}
	d, run := recordWith(t, site, []secret.Secret{stored}, func(person *desk) {
		person.call("type", "target", "Username", "text", "rose")
		person.call("type", "target", "Password", "text", "typed-by-hand", "submit", true)
		person.call("wait_for", "time", 1)
		person.call("click", "target", "Lunch")
		person.call("click", "target", "Day")
		person.call("press_key", "key", "ArrowDown")
		person.call("press_key", "key", "Enter")
		person.call("type", "target", "Topic", "text", "Seeds")
		person.call("click", "target", "Propose")
		person.call("handle_dialog", "accept", true)
		person.call("click", "target", "Hand up")
	})
	if _, err := d.SaveRun(t.Context(), run, engine.Saving{Name: "propose", Unrehearsed: true}); err != nil {
		t.Fatal(err)
	}
	lesson, _ := d.Lesson(t.Context(), run)
	rig.Contains(t, d.source("propose")+fmt.Sprint(lesson), "effects: [send]", "{{secret.PASSWORD_", "!typed-by-hand", "!Bait", "!forged")
	var fills, writes []string
	for _, call := range lesson.Calls[1:] {
		for _, use := range call.Trace.Changes.Uses {
			if use.Kind == trace.Fill && use.Lost == "" {
				fills = append(fills, fmt.Sprintf("%s: %s>%s", use.Control.Name, use.Before, use.After))
			}
		}
		for _, write := range call.Trace.Writes {
			writes = append(writes, fmt.Sprint(call.Tool, " ", call.Effect, " ", write.Method, " ", write.Happened()))
		}
	}
	rig.Contains(t, strings.Join(fills, "\n"), "Topic: None>Seeds", "Lunch: false>true", "Day: Monday>Friday")
	if want := []string{"browser_handle_dialog send POST true", "browser_click send POST true"}; !slices.Equal(writes, want) {
		t.Errorf("the recording has the writes %q, want %q", writes, want)
	}
	rig.Contains(t, d.source("propose"), "sent: true")
	d.reopen()
	d.done(d.replay("propose", map[string]any{"topic": "Bulbs", "day": "Monday"}), 0)
	d.reported(site, "typed-by-hand", "Seeds,Friday,true", "raised", "from-the-file", "Bulbs,Monday,true", "raised")
}

func TestRecordingEditorsAndShortcuts(t *testing.T) {
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": `<title>Club</title>
		<div role=textbox aria-label=Filter contenteditable onkeydown="if (event.key == 'Enter') { event.preventDefault(); report(this.innerText) }"></div>
		<iframe id=editor></iframe>
		<script>
		const inner = editor.contentDocument;
		inner.open(); inner.write('<textarea aria-label=Note></textarea>'); inner.close();
		inner.onkeydown = (event) => {
			if (event.ctrlKey && event.key == 's') { event.preventDefault(); commit(inner.querySelector('textarea').value) }
		};
		</script>`})
	d, run := recordWith(t, site, nil, func(person *desk) {
		person.call("type", "target", "Filter", "text", "roses", "submit", true)
		person.call("type", "target", "Note", "text", "Prune in March")
		person.call("press_key", "key", "Control+s")
	})
	if _, err := d.SaveRun(t.Context(), run, engine.Saving{Name: "note"}); err != nil {
		t.Fatal(err)
	}
	rig.Contains(t, d.source("note"), "submit: true", "name: Note", "Prune in March", "key: Control+s", "sent: true")
}

// recordWith records what a second errand does on the same browser. It stands for the person, since its input is as real as theirs.
func recordWith(t *testing.T, site *rig.Site, secrets []secret.Secret, do func(person *desk)) (recorder *desk, run int64) {
	endpoint := rig.Endpoint(t, "about:blank")
	attached := func(o *engine.Options) {
		o.Browser.Endpoint, o.Isolated, o.Browser.SlowMo, o.Secrets = endpoint, false, 200*time.Millisecond, secrets
	}
	d, person := newDesk(t, attached), newDesk(t, attached)
	recording, stop := context.WithCancel(t.Context())
	ready, ended := make(chan struct{}), make(chan engine.Report)
	go func() { ended <- d.session.Record(recording, site.URL, func() { close(ready) }) }()
	<-ready
	index, _ := strconv.Atoi(regexp.MustCompile(`(\d+)[^\d\n]*Club`).FindStringSubmatch(person.call("tabs", "action", "list"))[1])
	person.call("tabs", "action", "select", "index", index)
	do(person)
	stop()
	run = d.done(<-ended, 0).Run
	person.session.Close(t.Context())
	return d, run
}
