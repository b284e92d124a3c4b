package cli_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"errand/internal/browser"
	"errand/internal/rig"
)

var realModel = flag.String("onnx", "", "`folder` of a small Llama, such as SmolLM2 360M, to export and run in the browser")

// alone is a browser with the extension and no program.
func (p *person) alone(page string, flags ...string) *ownBrowser {
	if err := rig.Alone(p.home); err != nil {
		p.Fatal(err)
	}
	return p.startBrowser(page, flags...)
}

func (s surface) prefers(members string) { s.does(`chrome.storage.local.set({` + members + `})`) }

func TestTheExtensionAlone(t *testing.T) {
	t.Parallel()
	p := newPerson(t)
	site := rig.NewSite(t, map[string]string{"/": guestBook + "<table><tr><th>Fruit<th>Price<tr><td>Plum<td>3<tr><td>Fig<td>4<tr><td>Lime<td>5<tr><td>Date<td>6<tr><td>Kiwi<td>7<tr><td>梨<td>8</table>"})
	stalled := make(chan struct{})
	script := &rig.Script{Turns: append(signAs("Rose"),
		rig.Act("browser_extract", ""), rig.Act("browser_extract", `"filename": "../fruit.csv"`), rig.Act("browser_take_screenshot", ""),
		rig.Act("browser_evaluate", `"function": "() => report('scripted')"`), rig.Act("done", `"answer": "Listed"`),
		rig.Stall(stalled), rig.Act("done", `"answer": "Afresh"`), rig.Act("done", `"answer": "By the program"`))}
	b := p.alone(site.URL)
	panel := b.panel()
	panel.shows("Choose a model")
	panel.prefers(fmt.Sprintf(`model: 'openai:script', modelURL: %q`, script.Serve(t)))
	panel.asks("Every day at 8, sign as Rose", "On this page")
	panel.shows("A schedule needs the errand program")
	panel.asks("Sign as Rose", "On this page")
	panel.shows("Guest: Rose")
	p.sees(site)
	panel.clicks("Allow once")
	panel.shows("is in")

	panel.asks("List the fruit, take a screenshot, and run a script", "In the background")
	panel.clicks("Refuse")
	panel.shows("Listed")
	p.sees(site, "Rose")
	panel.gives(`[document.querySelectorAll('.table tr').length, /Save page-.*png/.test(talk.innerText)]`, "[7,true]")
	panel.clicks("Save fruit.csv")
	rig.Eventually(t, "the file", func() bool {
		saved, _ := os.ReadFile(filepath.Join(p.home, "Downloads", "fruit.csv"))
		return strings.HasSuffix(string(saved), "梨,8\n")
	})
	for task, what := range map[string]string{"Sign as {{secret.NAME}}": "A secret needs", "Sign for each row of guests.csv": "A batch needs"} {
		panel.asks(task, "On this page")
		panel.shows(what)
	}

	panel.asks("Wait", "On this page")
	<-stalled
	panel.does(`chrome.offscreen.closeDocument()`)
	panel.shows("has stopped errand’s agent")
	panel.asks("Again", "On this page")
	panel.shows("Afresh")

	p.run(0, "extension", "install", "--browser-data", filepath.Join(p.home, "browser"))
	panel.asks("Who pays?", "On this page")
	panel.shows("By the program")
	rig.Contains(t, p.run(0, "runs", "list"), "Who pays?", "!Again")
}

func TestTheExtensionAlonePlansAndAsksWhichIsMeant(t *testing.T) {
	t.Parallel()
	p, site, script := newPerson(t), rig.Roster(t), &rig.Script{Advice: rig.RosterAdvice(), Turns: []rig.Turn{rig.Say("It lists members.")}}
	maps.Copy(script.Advice, map[string]string{
		"Label: 总结": "question", "Request: 总结": `{"steps": [{"action": "other"}]}`, "Wanted: 总结": "summary",
		"Label: Tabulate": "question", "Request: Tabulate": `{"steps": [{"action": "list", "item": "member"}]}`, "Wanted: Tabulate": "table",
	})
	panel := p.alone(site.URL + "/members").panel()
	panel.prefers(fmt.Sprintf(`model: 'openai:script', modelURL: %q`, script.Serve(t)))
	panel.asks(rig.RosterRequest, "On this page")
	panel.clicks("None of these")
	panel.shows("Nothing was changed")
	panel.asks(rig.RosterRequest, "On this page")
	panel.shows("Ada Moss, Hull")
	panel.gives(`document.querySelectorAll('.draft, .options b').length`, "0")
	panel.clicks("Ada Moss, <b>Ely</b>")
	panel.clicks("Allow once")
	panel.shows("Deleted 1 of 7")
	p.sees(site, "3")

	panel.asks("总结一下这个页面", "On this page")
	panel.shows("It lists members.")
	panel.asks("Tabulate these.", "On this page")
	panel.shows("Bo Lind\tYork")
}

func TestTheExtensionAloneLeavesSigningInToThePerson(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": `<form><input aria-label="User name"><input type=password aria-label=Password><button>Sign in</button></form>`})
	script := &rig.Script{}
	panel := newPerson(t).alone(site.URL).panel()
	panel.prefers(fmt.Sprintf(`model: 'openai:script', modelURL: %q`, script.Serve(t)))
	panel.asks("Archive the newsletters", "In the background")
	panel.shows("asks to sign in: do it in the browser.")
	if asked := script.Requests(); len(asked) > 0 {
		t.Errorf("the model was asked %v", asked)
	}
}

func TestOllamaMustLetTheExtensionIn(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	site := rig.NewSite(t, map[string]string{"/": guestBook})
	panel := newPerson(t).alone(site.URL).panel()
	panel.prefers(fmt.Sprintf(`model: 'ollama:tiny', modelURL: %q`, rig.Ollama(t).URL))
	panel.asks("What is this?", "On this page")
	panel.shows("OLLAMA_ORIGINS")
}

// fetches has the settings download a model from a mirror.
func (b *ownBrowser) fetches(mirror http.Handler, device string) surface {
	server := httptest.NewServer(mirror)
	b.Cleanup(server.Close)
	b.worker().prefers(fmt.Sprintf(`mirror: %q, device: %q`, server.URL, device))
	settings := b.settings()
	settings.does(`[...models.children].slice(0, 2).forEach(row => row.remove())`)
	return settings
}

func (s surface) downloads() {
	s.Helper()
	s.clicks("Check the size")
	s.until(`/Download \d/.test(models.innerText) && !models.querySelector('.primary').click()`)
}

const smallest = "browser:HuggingFaceTB/SmolLM2-360M-Instruct"

func TestAModelInTheBrowser(t *testing.T) {
	rig.Long(t)
	t.Parallel()
	p, site, files := newPerson(t), rig.NewSite(t, map[string]string{"/": guestBook}), rig.TinyRepository(`"d`)
	var fault atomic.Value
	b := p.alone(site.URL, "--enable-unsafe-webgpu")
	settings := b.fetches(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		now := fault.Load()
		if !strings.HasSuffix(r.URL.Path, rig.Weights) || r.Header.Get("Range") != "" || now == "" {
			files.ServeHTTP(w, r)
			return
		}
		_, _ = w.Write(files[rig.Weights][:5000])
		switch now {
		case "hang":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		case "damage":
			_, _ = w.Write(make([]byte, len(files[rig.Weights])-5000))
		}
	}), "")
	settings.shows("runs on the processor")
	panel := b.panel()
	fails := func(why string) {
		t.Helper()
		panel.clicks("Clear")
		panel.until(`talk.children.length == 0`)
		panel.asks("What is this?", "On this page")
		panel.shows(why)
	}
	panel.prefers(`model: '` + smallest + `'`)
	fault.Store("cut")
	settings.downloads()
	settings.shows("broke off")
	fault.Store("hang")
	settings.downloads()
	settings.clicks("Stop")
	settings.shows("is stopped")
	fails("not downloaded")
	fault.Store("damage")
	settings.downloads()
	settings.shows("In use")
	fails("download it anew")
	fault.Store("")
	settings.clicks("Remove")
	settings.does(`Cache.prototype.put = (put => function () { Cache.prototype.put = put; throw new DOMException('', 'QuotaExceededError') })(Cache.prototype.put)`)
	settings.downloads()
	settings.shows("storage is full")
	settings.downloads()
	size := 0
	for _, file := range files {
		size += len(file)
	}
	settings.shows("In use")
	settings.shows(fmt.Sprintf("%.1f MB", float64(size)/1e6))

	panel.clicks("Clear")
	panel.asks("Any unicorns?", "On this page")
	panel.until(`talk.querySelector('.done')?.innerText == 'd'`)
	repliesAgree(settings)

	// The program can use it too, and finds the instructions read.
	kept := filepath.Join(p.home, "kept")
	_ = os.Rename(filepath.Join(p.home, "extension"), kept)
	p.run(0, "extension", "install", "--browser-data", filepath.Join(p.home, "browser"))
	_ = os.Rename(filepath.Join(kept, "runtime"), filepath.Join(p.home, "extension", "runtime"))
	panel.asks("And by the program?", "On this page")
	panel.until(`talk.querySelectorAll('.done').length == 2`)
	rig.RelayOptions(t, p.home, browser.Options{})
	report := p.start("run", "What else is there?", "--url", site.URL, "--model", smallest, "--isolated", "--json").report(0)
	if report.Answer != "d" || report.CachedTokens < report.PromptTokens*3/4 {
		t.Errorf("%+v", report)
	}
}

// repliesAgree holds the model to a schema, from its cache and afresh, on both devices.
func repliesAgree(s surface) {
	s.does(`runner = () => (worker => (turns, device) => new Promise(done => {
		worker.onmessage = ({data}) => data.piece || done(data.result ?? data);
		worker.postMessage({id: 1, job: {name: '` + strings.TrimPrefix(smallest, "browser:") + `', device, maxTokens: 300,
			messages: JSON.stringify(turns.map(content => ({role: 'user', content}))),
			schema: JSON.stringify({type: 'object', required: ['z', 'n', 'ok', 's'], properties: {
				z: {type: 'array', minItems: 12, maxItems: 12, items: {enum: [...'一二三四五六七八abcefg']}}, n: {type: 'integer'}, ok: {type: ['null', 'boolean']}, s: {type: 'string', minLength: 2, maxLength: 2}}})}});
	}))(new Worker('/built/model/runner.js', {type: 'module'}))`)
	var got []struct {
		Content      string
		CachedTokens int
	}
	all := s.does(`(async (warm, turns) => [await warm(turns.slice(0, 2), 'wasm'), await warm(turns, 'wasm'), await runner()(turns, 'wasm'), await runner()(turns, 'webgpu')])(runner(), ['Hello', '你好', 'Q!'])`)
	if err := json.Unmarshal([]byte(all), &got); err != nil {
		s.Fatal(all)
	}
	if !regexp.MustCompile(`^\{"z": \[("\pL", ){11}"\pL"\], "n": -?\d+, "ok": (true|false), "s": "dd"\}$`).MatchString(got[1].Content) ||
		got[1].CachedTokens == 0 || got[2].CachedTokens != 0 || got[1].Content != got[2].Content || got[2].Content != got[3].Content {
		s.Error(all)
	}
}

func TestARealModelInTheBrowser(t *testing.T) {
	if *realModel == "" {
		t.Skip("it needs -onnx")
	}
	p := newPerson(t)
	site := rig.NewSite(t, map[string]string{"/": `<title>Town Library</title><p>The library closes at 19:30 on Fridays.</p><button onclick="report('renewed'); this.after('Your loan is renewed.')">Renew</button><p><label>Title <input></label>
		<script>let last = performance.now(), worst = 0; setInterval(() => { worst = Math.max(worst, performance.now() - last); last = performance.now() }, 10)</script>`})
	b := p.alone(site.URL)
	settings := b.fetches(rig.Exported(t, *realModel), "")
	settings.downloads()
	settings.shows("In use")
	panel := b.panel()
	b.page.does(`worst = 0`)
	for _, turn := range [][2]string{{"When does the library close on Fridays?", "19:30"}, {"Click Renew.", "Renew"}, {"Summarise this page.", "19:30"}, {`Type "Moby Dick" into Title.`, "Title"}} {
		task, wanted := turn[0], turn[1]
		panel.clicks("Clear")
		panel.until(`talk.children.length == 0`)
		started := time.Now()
		panel.asks(task, "On this page")
		for panel.shows(task); panel.does(`here.hidden`) == "true"; time.Sleep(time.Second) {
			panel.does(`questions.querySelector('.primary')?.click()`)
			if time.Since(started) > 3*time.Minute {
				t.Fatal(panel.does(`[...talk.children].map(e => e.textContent)`))
			}
		}
		t.Log(time.Since(started), panel.does(`[...talk.children].map(e => e.textContent)`))
		rig.Contains(t, panel.does(`talk.querySelector('.done')?.innerText`), wanted)
	}
	t.Log("the page's longest pause, in ms:", b.page.does(`worst`))
	p.sees(site, "renewed")
	b.page.gives(`document.querySelector('input').value`, `"Moby Dick"`)
}

// BenchmarkAgent times the WebAssembly agent from the making of its worker to its greeting, in a new browser each time.
func BenchmarkAgent(b *testing.B) {
	site, slowest, packed := rig.NewSite(b, map[string]string{"/": guestBook}), 0.0, &bytes.Buffer{}
	for b.Loop() {
		settings := newPerson(b).alone(site.URL).settings()
		took, err := strconv.ParseFloat(settings.does(`new Promise(done => {
			const began = performance.now(), agent = new Worker('/built/agent.js', {type: 'module'});
			agent.onmessage = ({data}) => done(data.includes('hello') && performance.now() - began);
			agent.postMessage('{"kind": "hello", "protocol": 1}');
		})`), 64)
		if slowest = max(slowest, took); err != nil {
			b.Fatal(err)
		}
	}
	program, err := os.ReadFile("../../../extension/dist/agent/errand.wasm")
	writer, _ := gzip.NewWriterLevel(packed, gzip.BestCompression)
	if _, _ = writer.Write(program); errors.Join(err, writer.Close()) != nil {
		b.Fatal(err)
	}
	b.ReportMetric(slowest, "slowest-ms")
	b.ReportMetric(float64(packed.Len())/1e6, "gzip-MB")
}
