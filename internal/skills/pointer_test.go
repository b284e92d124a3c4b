package skills_test

import "testing"

func TestClickIsTrustedAndSaysWhatChanged(t *testing.T) {
	u := visit(t, `<h1>Lamp</h1><p id=state>Off</p><p id=tip>Try it</p><button onclick="report(event.isTrusted); state.textContent = 'On'; tip.remove()">Switch</button> <button>Idle</button>`)
	u.sees(u.click("Switch"), `Clicked button "Switch"`, "+ On", "- Try it", "!Lamp")
	u.reported("true")
	if result, err := u.try("click", args{"target": u.ref("Idle")}); err != nil || !result.Unchanged {
		t.Errorf("a click with no effect gave %+v, %v", result, err)
	}
}

func TestControlsWithoutARole(t *testing.T) {
	u := visit(t, `<div id=app><div data-id=delegated style="cursor: pointer"><b>Garden shed</b><p>Due in May</p></div></div>
		<p>Please <span id=plain>sign here</span> or <span id=down>press here</span>.</p>
		<ul id=list><li>First<li>Second</ul>
		<script>
		document.addEventListener('click', (e) => { const card = e.target.closest('[data-id]'); if (card) report(card.dataset.id) });
		plain.addEventListener('click', () => report('listener'));
		down.addEventListener('pointerdown', () => report('pointer'));
		list.onclick = (e) => report(e.target.textContent.trim());
		</script>`)
	for _, name := range []string{"Garden shed Due in May", "sign here", "press here", "Second"} {
		u.click(name)
	}
	u.reported("delegated", "listener", "pointer", "Second")
}

func TestRowClickAvoidsTheButtonsInIt(t *testing.T) {
	u := visit(t, `<div onclick="report('row')" style="width: 300px; position: relative">Parcel
		<button style="position: absolute; left: 80px; width: 200px; top: 0" onclick="event.stopPropagation(); report('button')">Track</button></div>`)
	u.click("Parcel")
	u.click("Track")
	u.reported("row", "button")
}

func TestAnIconThatOnlyAStyleDraws(t *testing.T) {
	u := visit(t, `<style>i::before { content: "*"; float: left; width: 20px; height: 20px }</style><p style="margin-top: 900px"><i title=Pin onclick="report('pinned')"></i>Note`)
	u.click("Pin")
	u.reported("pinned")
}

func TestADropCapIsReadOnce(t *testing.T) {
	u := visit(t, `<style>p::first-letter { font-size: 3em; float: left }</style><p>Once upon a time</p>`)
	u.sees(u.view(), "\nOnce upon a time", "!\nO\n")
}

func TestOddBoxes(t *testing.T) {
	u := visit(t, `<p style="width: 22ch; font-family: monospace"><a href=# onclick="report('other')">aaaaaaaaaaaaaaa</a>
		<a href=# onclick="report('wrapped')">bus times</a> <a href=# onclick="report('other')">bbbbbbbbbbbbbb</a></p>
		<button style="display: contents" onclick="report('contents')"><span>Boxless</span></button>
		<a href=# onclick="report('floated')"><span style="float: left">Floating</span></a>`)
	u.click("bus times")
	u.click("Boxless")
	u.click("Floating")
	u.reported("wrapped", "contents", "floated")
}

func TestScrollsIntoPanesAndFromUnderBars(t *testing.T) {
	u := visit(t, `<style>html { scroll-behavior: smooth } .bar { position: fixed; left: 0; right: 0; background: #ccc }</style>
		<div class=bar style="top: 0; height: 420px" onclick="report('bar')"></div>
		<div style="height: 2000px"></div>
		<div style="width: 200px; height: 80px; overflow: auto"><button style="margin: 900px" onclick="report('deep')">Deep</button></div>
		<div style="height: 2000px"></div>`)
	u.click("Deep")
	u.reported("deep")
}

func TestWaitsUntilAnElementCanBeUsed(t *testing.T) {
	u := visit(t, `<style>#drawer { position: fixed; top: 200px; left: -300px; transition: left 1s } #drawer.open { left: 300px } #drawer button { width: 40px }
		@keyframes throb { to { transform: scale(1.3) } }</style>
		<button onclick="setTimeout(() => go.disabled = false, 900)">Check</button> <button id=go disabled onclick="report('enabled')">Go</button>
		<button onclick="veil.hidden = false; setTimeout(() => veil.hidden = true, 900)">Work</button> <button onclick="report('uncovered')">After</button>
		<button onclick="drawer.style.left = '0'; drawer.style.transition = 'none'; drawer.offsetLeft; drawer.style = ''; drawer.className = 'open'">Open</button>
		<button style="animation: throb .3s infinite alternate" onclick="report('pulsing')">Pulse</button>
		<div id=drawer><button onclick="report('A')">A</button><button onclick="report('B at ' + drawer.offsetLeft)">B</button></div>
		<div id=veil hidden style="position: fixed; inset: 0" onclick="report('veil')"></div>`)
	for _, name := range []string{"Check", "Go", "Work", "After", "Open", "B", "Pulse"} {
		u.click(name)
	}
	u.reported("enabled", "uncovered", "B at 300", "pulsing")
}

func TestWhatComesInSlowlyIsInTheReply(t *testing.T) {
	for name, start := range map[string]string{"sliding": "translate: 100%", "fading": "opacity: 0"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := visit(t, `<style>aside { position: fixed; inset: 0 0 0 70%; animation: enter 1.2s .2s backwards } @keyframes enter { from { `+start+` } }</style>
				<button onclick="basket.hidden = false">Basket</button><aside id=basket hidden><p>Two pears</p></aside>`)
			u.sees(u.click("Basket"), "Two pears")
		})
	}
}

func TestRefusesWhatAPersonCouldNotClick(t *testing.T) {
	u := visit(t, `<button disabled>Locked</button> <button onclick="report('behind')">Behind</button> <button onclick="cookies.showModal()">Ask</button>
		<dialog id=cookies aria-label=Cookies><p>May we?</p><button onclick="cookies.close()">Fine</button></dialog>`)
	u.refused("click", args{"target": u.ref("Locked")}, `button "Locked"`, "is disabled")
	behind := u.ref("Behind")
	u.sees(u.click("Ask"), "May we?")
	u.sees(u.view(), "behind the dialog", "!Locked")
	u.refused("click", args{"target": behind}, `is covered by dialog "Cookies" [e`, "close it first")
	u.sees(u.click("Fine"), "Locked")
	u.reported()
}

func TestHoverOpensMenusAndKeepsThemOpen(t *testing.T) {
	u := visit(t, `<style>li ul { display: none } li:hover > ul { display: block } .tools { opacity: 0 } p:hover .tools { opacity: 1 }</style>
		<ul><li><a href=#>Tools</a><ul><li><a href=#>Saws</a><ul><li><a href=# onclick="report('hacksaw')">Hacksaw</a></ul></ul></ul>
		<p>Plain note <button class=tools onclick="report('pin')">Pin</button></p>`)
	u.sees(u.first, "!Saws", "!Pin")
	u.sees(u.do("hover", args{"target": u.ref("Tools")}), `"Saws"`)
	u.do("hover", args{"target": u.ref("Saws")})
	u.click("Hacksaw")
	u.do("hover", args{"target": u.ref("Plain note", "plain note")})
	u.click("Pin")
	u.reported("hacksaw", "pin")
}

func TestOtherClicks(t *testing.T) {
	u := visit(t, `<p ondblclick="report('double')">Folder</p><p oncontextmenu="report('menu'); return false">File</p><button onclick="report(event.shiftKey)">Row</button>`)
	u.do("click", args{"target": u.ref("Folder"), "doubleClick": true})
	u.do("click", args{"target": u.ref("File"), "button": "right"})
	u.do("click", args{"target": u.ref("Row"), "modifiers": []string{"Shift"}})
	u.reported("double", "menu", "true")
}

func TestScrollingAVirtualList(t *testing.T) {
	u := visit(t, `<div id=pane tabindex=0 style="height: 200px; overflow: auto"><div id=rows style="height: 20000px; position: relative"></div></div>
		<script>(pane.onscroll = () => { const first = Math.floor(pane.scrollTop / 20); rows.innerHTML = '';
		for (let i = first; i < first + 10; i++) rows.insertAdjacentHTML('beforeend', '<div style="position: absolute; top: ' + i * 20 + 'px" onclick="report(' + i + ')">Song ' + i + '</div>') })()</script>`)
	u.sees(u.do("scroll", args{"direction": "down"}), `"Song 12"`, `!"Song 2"`)
	u.click("Song 12")
	u.sees(u.do("press_key", args{"key": "End"}), `"Song 999"`)
	u.sees(u.do("scroll", args{"direction": "down"}), "no more to scroll")
	u.click("Song 998")
	u.reported("12", "998")
}
