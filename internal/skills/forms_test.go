package skills_test

import (
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestTypingReplacesText(t *testing.T) {
	u := visit(t, `<label>Name <input value=old oninput="window.a = this.value"></label><label>Note <input value=old oninput="window.b = this.value"></label>
		<label>Count <input type=number value=3 oninput="window.c = this.value = +this.value"></label>
		<div contenteditable aria-label=Body id=rich onfocus="getSelection().collapse(this, 0)"><p>One</p><p>Two</p></div>
		<button onclick="report([a, b, c, rich.innerText.trim()].join('|'))">Read</button>`)
	text := "Zoë 你好 𝄞 👨‍👩‍👧 <b>&"
	u.sees(u.fill("Name", text), text)
	u.fill("Note", "")
	u.fill("Count", "12")
	u.fill("Body", "Fresh")
	u.click("Read")
	u.reported(text + "||12|Fresh")
}

func TestLineBreaksNeverPressEnter(t *testing.T) {
	u := visit(t, `<form onsubmit="report('submitted'); return false"><input aria-label=Line id=line></form>
		<textarea aria-label=Chat id=chat onkeydown="event.key == 'Enter' && report('sent')"></textarea><button onclick="report(line.value); report(chat.value)">Read</button>`)
	long := strings.Repeat("many words ", 30) + "\nend."
	u.fill("Line", "a\nb\n")
	u.fill("Chat", "x\ny\n")
	u.fill("Chat", long)
	u.click("Read")
	u.reported("a b", long)
}

func TestMasksAndCodeBoxes(t *testing.T) {
	u := visit(t, `<input aria-label=Expiry id=expiry value="12/30"><p id=boxes><input aria-label=First maxlength=1><input maxlength=1><input maxlength=1></p>
		<button onclick="report(expiry.value + [...boxes.children].map((box) => box.value))">Read</button>
		<script>let kept = '1230';
		expiry.onkeydown = (e) => { e.preventDefault(); kept = e.key == 'Backspace' ? kept.slice(0, -1) : (kept + e.key.replace(/\D/g, '')).slice(0, 4); expiry.value = kept.replace(/(..)(.+)/, '$1/$2') };
		boxes.oninput = (e) => e.target.nextSibling?.focus()</script>`)
	u.fill("Expiry", "0428")
	u.fill("First", "907")
	u.click("Read")
	u.reported("04/289,0,7")
}

func TestPickers(t *testing.T) {
	u := visit(t, `<form onchange="report(event.target.value)"><input type=date aria-label=Day><input type=time aria-label=Hour><input type=range aria-label=Volume max=10></form>`)
	u.sees(u.first, "YYYY-MM-DD", "0 to 10")
	u.fill("Day", "2031-02-03")
	u.fill("Hour", "07:05")
	u.fill("Volume", "8")
	u.refused("type", args{"target": u.ref("Day"), "text": "3/2/2031"}, "2030-12-31")
	u.refused("type", args{"target": u.ref("Volume"), "text": "11"}, "within its range")
	u.sees(u.view(), "2031-02-03")
	u.reported("2031-02-03", "07:05", "8")
}

func TestSelecting(t *testing.T) {
	u := visit(t, `<form onchange="report([...event.target.selectedOptions].map((o) => o.value))">
		<select aria-label=Floor><option value=2>1<option value=3>2<option disabled>9</select>
		<select aria-label=Toppings multiple><option selected>Egg<option>Ham<option>Leek</select>
		<select aria-label=Town><option>Oban<option value=uk>Perth<option value=au>Perth</select></form>
		<button role=combobox aria-label=Colour onclick="list.hidden = false">Pick</button>
		<ul role=listbox id=list hidden><li role=option onclick="report('teal')">Teal</ul>`)
	u.do("select_option", args{"target": u.ref("Floor"), "values": []string{"2"}})
	u.do("select_option", args{"target": u.ref("Toppings"), "values": []string{"ham", "Leek"}})
	u.do("select_option", args{"target": "[role=combobox]", "values": []string{"Teal"}})
	u.refused("select_option", args{"target": u.ref("Floor"), "values": []string{"7"}}, `no option "7"`, "1; 2")
	u.refused("select_option", args{"target": u.ref("Floor"), "values": []string{"9"}}, "disabled")
	u.refused("select_option", args{"target": "Town", "values": []string{"Perth"}}, "several options")
	u.reported("3", "Ham,Leek", "teal")
}

func TestStyledCheckboxes(t *testing.T) {
	u := visit(t, `<form onchange="report(event.target.id)"><input type=checkbox id=none hidden><label for=none>Insured</label>
		<label><input type=radio id=clipped style="position: absolute; clip: rect(0 0 0 0)"> Express</label>
		<label><input type=checkbox id=clear style="opacity: 0"> Signed for</label></form>`)
	u.sees(u.click("Insured"), `+ checkbox "Insured"`, "checked")
	u.click("Express")
	u.click("Signed for")
	u.reported("none", "clipped", "clear")
}

func TestFieldsThatTakeNoText(t *testing.T) {
	u := visit(t, `<input aria-label=Fixed readonly><button>Press</button>`)
	u.refused("type", args{"target": u.ref("Fixed"), "text": "x"}, "read-only")
	u.refused("type", args{"target": u.ref("Press"), "text": "x"}, "does not take text")
}

func TestKeys(t *testing.T) {
	u := visit(t, `<input aria-label=Box onkeydown="event.key != 'Control' && event.key != 'Shift' && report([event.key, event.code, event.ctrlKey, event.shiftKey])">`)
	u.click("Box")
	for _, key := range []string{"Control+A", "esc", "Shift+a", "Space", "+", "enter", "F2"} {
		u.do("press_key", args{"key": key})
	}
	u.refused("press_key", args{"key": "hello"}, `no key "hello"`)
	u.sees(u.view(), `= "A +"`)
	u.reported("a,KeyA,true,false", "Escape,Escape,false,false", "A,KeyA,false,true", " ,Space,false,false", "+,Equal,false,true", "Enter,Enter,false,false", "F2,F2,false,false")
}

func TestPasswordsStayOutOfReplies(t *testing.T) {
	u := visit(t, `<input type=password aria-label=Old value=hunter2><input type=password aria-label=New>`)
	u.sees(u.first+u.fill("New", "swordfish")+u.do("find", args{"text": "Old"})+u.do("snapshot", args{"target": u.ref("New")}), "••••", "!hunter2", "!swordfish")
	u.sees(u.do("find", args{"text": "hunter"}), "No match")
}

func TestPageInALegacyEncoding(t *testing.T) {
	u := visit(t, "")
	u.site.HandleFunc("/gbk", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=gbk")
		_, _ = io.WriteString(w, "<form><input type=search name=q aria-label=\xb3\xc7\xca\xd0></form>"+r.URL.RawQuery)
	})
	u.do("navigate", args{"url": u.site.URL + "/gbk"})
	u.sees(u.do("type", args{"target": u.ref("城市"), "text": "北京", "submit": true}), "\nq=%B1%B1%BE%A9")
}

func TestEditingPartOfALongText(t *testing.T) {
	text := "  * opens at 9\n\n  * closes at 5\n" + strings.Repeat("A line about the office.\n", 300) + "The end"
	u := visit(t, `<textarea aria-label=Page>`+text+`</textarea><div contenteditable aria-label=Rich>Keep <b>this</b>, not that</div>
		<button onclick="report(document.querySelector('textarea').value); report(document.querySelector('div').innerHTML)">Look</button>`)
	u.sees(u.first, "browser_snapshot on it shows all")
	first := u.do("snapshot", args{"target": u.ref("Page")})
	u.sees(first, "\n  * opens at 9\n\n  * closes at 5\n", "!The end")
	u.sees(u.do("snapshot", args{"target": first[strings.LastIndexByte(first, '=')+1:], "budget": 0}), "The end", "!opens at")
	u.refused("type", args{"target": "textarea", "replace": " at ", "text": "x"}, "stands 2 times")
	u.do("type", args{"target": "textarea", "replace": "closes at 5", "text": "closes at 6"})
	u.do("type", args{"target": "Rich", "replace": ", not that", "text": ""})
	u.click("Look")
	u.reported(strings.Replace(text, "at 5", "at 6", 1), "Keep <b>this</b>")
}
