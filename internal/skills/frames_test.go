package skills_test

import "testing"

func TestFramesOfEveryKind(t *testing.T) {
	u := visit(t, `<div style="height: 1500px">Top</div><iframe src="OTHER/outer" style="width: 700px; height: 500px; border: 15px solid; padding: 20px; margin-left: 90px"></iframe>`,
		"/outer", `<label>Guest <input onchange="report(this.value)"></label><div style="height: 900px"></div>
			<iframe srcdoc="<button onclick='parent.report(`+"`inner`"+`); this.after(`+"`Thanks`"+`)'>Deepest</button>" style="margin-left: 200px"></iframe>`)
	u.fill("Guest", "Ada")
	u.sees(u.click("Deepest"), "Thanks")
	u.reported("Ada", "inner")
}

func TestScaledFrame(t *testing.T) {
	u := visit(t, `<iframe src="OTHER/keys" style="width: 900px; transform: scale(.4); transform-origin: 30% 0"></iframe>`,
		"/keys", `<script>for (let i = 0; i < 12; i++) document.write('<button style="width: 60px" onclick="report(' + i + ')">Key ' + i + '</button>')</script>`)
	u.click("Key 9")
	u.reported("9")
}

func TestFrameThatNavigatesToAnotherSite(t *testing.T) {
	u := visit(t, `<a href="OTHER/letter" target=pane>Open</a><iframe name=pane></iframe>`, "/letter", `<p>Dear all</p><a href="/second">Next</a>`, "/second", "Page two")
	u.sees(u.click("Open"), "Dear all")
	u.sees(u.click("Next"), "Page two")
}

func TestHiddenFrameStaysOut(t *testing.T) {
	u := visit(t, `<p>Shown</p><iframe src="OTHER/x" style="opacity: 0"></iframe><iframe src="/x" width=0 height=0 style="border: 0"></iframe>`, "/x", "Whisper")
	u.sees(u.first, "Shown", "!Whisper")
}

func TestShadowRoots(t *testing.T) {
	u := visit(t, `<x-field>Town</x-field><x-field>Street</x-field><x-button><span>Look up</span></x-button><x-button>Bare text</x-button>
		<script>
		const define = (name, html, wire) => customElements.define(name, class extends HTMLElement {
			constructor() { super(); const root = this.attachShadow({ mode: 'closed' }); root.innerHTML = html; wire(root, this) } });
		define('x-field', '<label for=f><slot></slot></label><input id=f>', (root, host) => root.querySelector('input').onkeydown = (e) => { if (e.key == 'Enter') report(host.textContent + e.target.value) });
		define('x-button', '<button><slot>Fallback</slot></button>', (root, host) => root.firstChild.onclick = () => report(host.textContent));
		</script>`)
	u.sees(u.first, "!Fallback")
	u.do("type", args{"target": u.ref("Street"), "text": " 5", "submit": true})
	u.click("Look up")
	u.click("Bare text")
	u.reported("Street 5", "Look up", "Bare text")
}

func TestHostilePages(t *testing.T) {
	u := visit(t, `<label>Code <input id=code></label><select aria-label=Size id=size><option>S<option>L</select><button id=go>Go</button><p id=out></p>
		<script>go.onclick = () => setTimeout(() => { report(code.value + size.value); out.textContent = 'Stored' }, 150);
		Array.prototype.map = Array.from = JSON.stringify = Object.keys = Element.prototype.getClientRects = window.Promise = window.Symbol = window.Map = null</script>
		<head><meta http-equiv="Content-Security-Policy" content="script-src 'none'; require-trusted-types-for 'script'"></head>`)
	u.fill("Code", "x1")
	u.do("select_option", args{"target": u.ref("Size"), "values": "L"})
	u.sees(u.click("Go"), "Stored")
	u.reported("x1L")
}
