package skills_test

import (
	"strings"
	"testing"
)

// codeEditor keeps its text to itself, draws three lines of it, and closes the brackets that are typed.
const codeEditor = `<label for=source>Rule</label><textarea id=source hidden></textarea>
<div style="position: relative; height: 60px; overflow: hidden; border: 1px solid">
  <textarea id=keys spellcheck=false style="position: absolute; width: 1px; height: 1px; opacity: 0; padding: 0; border: 0"></textarea>
  <div id=lines style="white-space: pre"></div>
</div><button onclick="report(text)">Show</button><script>
let text = Array.from({length: 40}, (_, i) => '  step(' + i + ');').join('\n'), all = false;
function put(more) {
  text = (all ? '' : text) + more;
  all = false;
  lines.replaceChildren(...text.split('\n').slice(0, 3).map((line) => Object.assign(document.createElement('div'), {textContent: line})));
}
keys.onkeydown = ({key, ctrlKey, metaKey}) => { all = key == 'a' && (ctrlKey || metaKey) || all && !key.startsWith('Arrow'); };
keys.oninput = () => { put(keys.value.replaceAll('(', '()')); keys.value = ''; };
keys.oncopy = (event) => { event.clipboardData.setData('text/plain', all ? text : ''); event.preventDefault(); };
keys.onpaste = (event) => { event.preventDefault(); if (!text.includes('locked')) put(event.clipboardData.getData('text/plain')); };
put('');
</script>`

func TestACodeEditorIsOneFieldThatIsReadAndSetWhole(t *testing.T) {
	t.Parallel()
	u := visit(t, codeEditor)
	if strings.Count(u.first, "step(0)") != 1 {
		t.Errorf("the editor is not one field:\n%s", u.first)
	}
	u.sees(u.first, `textbox "Rule"`)
	u.sees(u.do("snapshot", args{"target": "Rule"}), "  step(38);\n  step(39);")
	u.do("type", args{"target": "Rule", "replace": "step(30)", "text": "skip("})
	u.sees(u.do("snapshot", args{"target": "#lines"}), "  step(29);\n  skip(;\n  step(31);")
	u.fill("Rule", "if (locked) {\n  stop(\n}")
	u.refused("type", args{"target": "Rule", "text": "other"}, "did not take the text")
	u.click("Show")
	u.reported("if (locked) {\n  stop(\n}")
}

func TestEditorsKeepTheirLinesAndAddNoBrackets(t *testing.T) {
	t.Parallel()
	u := visit(t, `<iframe title=Notice srcdoc="<p>Old" onload="contentDocument.designMode = 'on'"></iframe>
		<iframe title=Memo srcdoc="<body contenteditable><p>Old"></iframe><iframe title=Plain srcdoc="<p>Only text"></iframe>
		<textarea aria-label=Formula onkeydown="if (event.key == '(') setRangeText(')', selectionStart, selectionEnd, 'start')"></textarea>`)
	for _, name := range []string{"Notice", "Memo"} {
		frame := "[title=" + name + "]"
		u.sees(u.do("type", args{"target": frame, "text": "Hall closed\nBack on Monday"}), `textbox "`+name+`"`)
		u.sees(u.do("snapshot", args{"target": name}), "Hall closed\nBack on Monday")
	}
	u.refused("type", args{"target": "[title=Plain]", "text": "x"}, "does not take text")
	u.sees(u.fill("Formula", "sum(a)"), `= "sum(a)"`)
}
