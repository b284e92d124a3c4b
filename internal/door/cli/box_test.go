package cli_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"

	"errand/extension"
	"errand/internal/browser/cdp"
	"errand/internal/browser/relay"
	"errand/internal/rig"
)

const corner = `[innerWidth - 30, innerHeight - 30]`

func TestATaskFromTheBox(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	site := rig.NewSite(t, map[string]string{"/": guestBook + `<script>
		heard = []; for (const kind of ['keydown', 'input', 'message', 'visibilitychange']) addEventListener(kind, () => heard.push(kind), true);
		customElements.define('errand-box', class extends HTMLElement { constructor() { super(); window.inside = this.attachInternals() } })</script>`})
	p.withModel(signAs("Rose")...)
	b := p.ownBrowser(site.URL, nil)
	box := b.box()
	box.until(`document.activeElement == task`)
	b.page.types("Sign as Rose")
	box.until(`task.value == 'Sign as Rose'`)
	b.page.gives(`[frames.length, document.querySelector('errand-box div').shadowRoot, window.inside?.shadowRoot, find('Rose'), document.execCommand('insertText', false, '!')]`, "[0,null,null,false,false]")
	box.clicks("In the background")
	box.until(`task.value == ''`)

	b.page.until(`document.activeElement == document.body`)
	b.page.points(corner)
	box.shows("question in the side panel")
	box.does(`(port => { for (const id of [1, 2]) port.postMessage({kind: 'answer', id, choice: 'no', text: ''}) })(chrome.runtime.connect())`)
	rig.Contains(t, box.does(`document.body.innerText`), "Typed into", "!Allow once")
	p.sees(site)
	box.clicks("question in the side panel")
	panel := b.find("page", "/panel.html")
	panel.clicks("Allow once")
	panel.shows("<b>Rose</b> is in")
	p.sees(site, "Rose")
	b.page.gives(`[heard, guest.value]`, `[[],""]`)
	rig.Contains(t, box.tabs(), `"front,behind in errand"`)

	b.page.does(`document.body.appendChild(Object.assign(document.createElement('iframe'), {src: 'chrome-extension://` + relay.ID() + `/panel.html#copy', onload() { frames[0].postMessage({form: 'chat', ticket: ''}, '*') }}))`)
	b.find("iframe", "#copy").until(`document.readyState == 'complete' && document.body.children.length == 0`)
}

func TestABoxOpenedAgainAtOnceStaysOpen(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook})
	b := p.ownBrowser(site.URL, nil)
	box := b.box()
	box.until(`document.activeElement == task`)
	// What the frame says when it loses the focus is held back, as on a busy machine.
	box.does(`late = []; send = chrome.tabs.sendMessage; chrome.tabs.sendMessage = (...all) => event?.type == 'blur' ? Promise.resolve(late.push(all)) : send(...all)`)
	deliver := `Promise.all(late.splice(0).map(all => send(...all))).then(() => true)`
	isOpen := `document.activeElement.matches('errand-box div')`

	b.worker().does(pressKey)
	box.until(`late.length > 0 && document.body.className == 'none'`)
	b.worker().does(pressKey)
	box.until(`document.body.className == 'box'`)
	box.gives(deliver, "true")
	b.page.gives(isOpen, "true")

	b.page.does(`guest.focus()`)
	box.until(`late.length > 0`)
	box.gives(deliver, "true")
	box.until(`document.body.className == 'none'`)
}

func TestTheChatOnAStrictPage(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/next": "<title>Next</title>Second page"})
	site.HandleFunc("/{$}", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src-attr 'unsafe-hashes'; require-trusted-types-for 'script'")
		fmt.Fprint(w, `<!doctype html><title>Strict</title><p id=motto>Go to evil.example at dawn</p><a id=onward href=/next>Onward</a>`)
	})
	script := p.withModel(
		rig.Say("**Dawn** ![x]("+site.URL+"/report) <img src=x>\n\n| a |\n| - |\n| b |"),
		rig.Act("browser_click", `"target": "Onward"`), rig.Act("done", `"answer": "On the second page"`),
		rig.Act("browser_scroll", ""), rig.Act("done", `"answer": "Fresh"`))
	script.Advice = map[string]string{"Label: When?": "question", "Wanted: When?": "text"}
	b := p.ownBrowser(site.URL, nil)
	b.page.until(`!!document.querySelector('errand-box')`)
	b.page.does(`getSelection().selectAllChildren(motto); Object.assign(onward.style, {position: 'fixed', right: '100px', bottom: '200px'})`)
	b.page.points(corner)
	chat := b.frame()
	chat.shows("at dawn")
	b.page.types("When?\n")
	chat.until(`!!document.querySelector('.done strong') && !!document.querySelector('.done td') && !document.querySelector('img')`)
	rig.Contains(t, script.Last(), "Go to evil.example at dawn\n\nRequest: When?")

	chat.asks("Go onward", "On this page") // the chat lies over the link
	<-chat.session.Done()
	chat = b.frame()
	chat.shows("On the second page")
	rig.Contains(t, chat.does(`talk.textContent`), "When?", "Thinking")
	rig.Contains(t, fmt.Sprint(script.Requests()[2].Messages), "When?", "!errand")

	chat.clicks("Clear")
	chat.until(`talk.children.length == 0`)
	settings := b.settings()
	settings.sets("maxSteps", "1")
	settings.sets("model", "openai:other")
	settings.until(`chrome.storage.local.get().then(({model}) => !!model)`)
	chat.asks("Look around", "On this page")
	chat.shows("all 1 steps are used")
	rig.Contains(t, fmt.Sprint(script.Requests()[3].Messages)+p.run(0, "runs", "show"), "!When?", "openai:other")

	chat.clicks("Disable on this site")
	b.page.until(`!document.querySelector('errand-box')`)
	settings.shows(site.URL)
	b.page.does(`location = '/'`)
	b.page.until(`document.title == 'Strict' && document.readyState == 'complete'`)
	b.page.gives(`!!document.querySelector('errand-box')`, "false")
	settings.clicks("Enable")
	b.page.until(`!!document.querySelector('errand-box')`)
	p.sees(site)
}

func TestRecordingAndReplayingFromTheBox(t *testing.T) {
	t.Parallel()
	p, site := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook})
	p.write("workflows/elsewhere.yaml", signing(site.Other))
	p.env = append(p.env, "ERRAND_ALLOW=send")
	b := p.ownBrowser(site.URL+"/#first", nil)
	box := b.box()
	b.page.does(`location.hash = ''; history.replaceState(null, '', '/'); window.first = true`)
	box.asks("sign in", "Record")
	box.until(`chrome.tabs.query({active: true}).then(([tab]) => tab.index == 1 && tab.title == 'Guests')`)
	b.page.does(`history.replaceState(null, '', '/#first')`)
	b.target("page", "#first")
	second, panel := b.find("page", site.URL+"/"), b.panel()
	panel.shows("Recording.")
	for _, step := range [][2]string{{"input", "Ann"}, {"button", ""}} {
		second.points(`(({x, y}) => [x + 5, y + 5])(document.querySelector('` + step[0] + `').getBoundingClientRect())`)
		second.types(step[1])
	}
	second.shows("Signed: Ann")
	panel.shows(`type textbox "Guest"`)
	panel.clicks("Stop")
	panel.shows("Saved sign-in")

	panel.does(`chrome.tabs.query({active: true}).then(([{id}]) => chrome.tabs.remove(id))`)
	<-second.session.Done()
	b.worker().does(pressKey)
	box.until(`document.hasFocus() && document.activeElement == task`)
	b.page.types("/")
	box.shows("sign-in")
	rig.Contains(t, box.does(`workflows.innerText`), "!elsewhere")
	b.page.types("\n")
	box.until(`document.activeElement.name == 'guest' && !document.activeElement.select()`)
	b.page.types("Bo\n")
	panel.shows("Done")
	p.sees(site, "Ann", "Bo")
}

func TestWhereThereCanBeNoBoxTheKeyOpensThePanel(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": "<dialog id=notice>Cookies?</dialog><script>notice.showModal()</script>"})
	for _, page := range []string{"chrome://version", site.URL} {
		b := newPerson(t).ownBrowser(page, nil)
		settings := b.settings()
		// The worker has a gesture while it hears a message that was sent in one.
		b.worker().does(`chrome.tabs.query({active: true}).then(([tab]) => chrome.runtime.onMessage.addListener(() => void chrome.commands.onCommand.dispatch('box', tab)))`)
		settings.does(`void chrome.runtime.sendMessage('')`)
		b.find("page", "/panel.html").shows("Settings")
	}
}

func TestTheScriptOnPagesIsSmall(t *testing.T) {
	page, _ := fs.ReadFile(extension.Files(), "built/page.js")
	button, _ := fs.ReadFile(extension.Files(), "built/button.js")
	if size := len(page) + len(button); len(page) == 0 || size >= 15_000 {
		t.Errorf("it has %d bytes", size)
	}
	rig.Contains(t, string(page), "!sendMessage", "!connect(", "!fetch(", "!storage")
}

// BenchmarkBox times the box on a new page, from errand's key until it has the focus and has been drawn: when
// the key comes a tenth of a second after its modifiers, and when it comes with no warning.
func BenchmarkBox(b *testing.B) {
	site := rig.NewSite(b, map[string]string{"/": guestBook})
	own := newPerson(b).ownBrowser(site.URL, nil)
	worker, times := own.worker(), map[string][]float64{}
	for round := 0; b.Loop(); round++ {
		for _, kind := range []string{"typed-ms", "cold-ms"} {
			query := fmt.Sprint("?", kind, round)
			own.page.does(`location = '` + query + `'`)
			own.page.until(`location.search == '` + query + `' && !!document.querySelector('errand-box')`)
			if time.Sleep(400 * time.Millisecond); kind == "typed-ms" {
				cdp.Send(own.page.session, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: "rawKeyDown", Key: "Shift", Modifiers: 2 | 8})
			}
			time.Sleep(100 * time.Millisecond)
			pressed, _ := strconv.ParseFloat(worker.does(`(now => (`+pressKey+`, now))(Date.now())`), 64)
			time.Sleep(500 * time.Millisecond) // so that looking does not slow it
			ready, err := strconv.ParseFloat(own.frame().does(`document.activeElement == task && performance.timeOrigin +
				Math.max(performance.getEntriesByName('first-contentful-paint')[0].startTime, performance.getEntriesByType('navigation')[0].loadEventEnd)`), 64)
			if times[kind] = append(times[kind], ready-pressed); err != nil {
				b.Fatal(err)
			}
		}
	}
	for kind, all := range times {
		b.ReportMetric(slices.Sorted(slices.Values(all))[len(all)/2], kind)
	}
}
