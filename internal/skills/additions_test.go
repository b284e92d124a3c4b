package skills_test

import "testing"

func TestAddingToATextAndSettingAListOfToggles(t *testing.T) {
	u := visit(t, `<label>Keywords <input id=words value=safety></label><label>Empty <input id=empty></label>
		<div contenteditable aria-label=Body id=rich><p><b>One</b></p><p>Two</p></div>
		<label for=formats>Formats</label><button id=formats popovertarget=list>print, audio</button>
		<div popover id=list><button>print</button><button>audio</button><button>ebook</button></div>
		<script>
		const on = new Set(['print', 'audio']);
		for (const option of list.children) option.onclick = () => {
			on.delete(option.textContent) || on.add(option.textContent);
			formats.textContent = [...on].join(', ');
		};
		</script>
		<button onclick="report([words.value, empty.value, rich.innerHTML, formats.textContent].join('|'))">Read</button>`)
	u.do("type", args{"target": u.ref("Keywords"), "text": ",parts", "at": "end"})
	u.do("type", args{"target": u.ref("Empty"), "text": ",parts", "at": "end"})
	u.do("type", args{"target": u.ref("Body"), "text": "!", "at": "end"})
	u.do("type", args{"target": u.ref("Keywords"), "text": "电气,", "at": "start"})
	u.do("select_option", args{"target": u.ref("Formats"), "values": []string{"audio"}})
	u.click("Read")
	u.do("select_option", args{"target": u.ref("Formats"), "values": []string{"ebook"}})
	u.click("Read")
	const texts = "电气,safety,parts|parts|<p><b>One</b></p><p>Two!</p>|"
	u.reported(texts+"audio", texts+"ebook")
}
