package skills_test

import "testing"

// dropdownKit draws lists the way that libraries do, with no roles on the options unless asked for.
const dropdownKit = `<style>
  .box { border: 1px solid; width: 300px; padding: 4px; margin: 8px 0 } .box input { border: 0; background: none; width: 60px }
  .list { position: absolute; width: 200px; background: white } .list div { cursor: pointer; height: 20px }
  .chip { display: inline-block; margin-right: 6px }
</style><script>
  const fruit = ['Apple', 'Fig', 'Figs, dried', 'Pear', 'Plum'];
  function offer(list, names, choose) {
    list.hidden = false;
    list.replaceChildren(...names.map((name) => Object.assign(document.createElement('div'), {textContent: name, onclick: () => choose(name)})));
  }
</script>`

func TestAnOptionIsFoundInAListThatScrollsByScript(t *testing.T) {
	t.Parallel()
	u := visit(t, dropdownKit+`<p>Notes</p><span id=l>Seat</span>
		<div class=box role=combobox aria-labelledby="l shown" onclick="draw()"><span id=shown>Seat 1</span></div>
		<div class=list id=pane hidden style="height: 100px; overflow: hidden"><section id=rows></section></div><script>
		let first = 0;
		function draw() {
		  pane.hidden = false;
		  rows.style.cssText = 'margin-top: ' + (first ? -20 : 0) + 'px';
		  const from = Math.max(0, first - 1), names = Array.from({length: Math.min(8, 30 - from)}, (_, i) => 'Seat ' + (from + i + 1));
		  offer(rows, names, (name) => { report(shown.textContent = name); pane.hidden = true; });
		}
		pane.onwheel = (event) => { event.preventDefault(); first = Math.max(0, Math.min(25, first + Math.round(event.deltaY / 20))); draw(); };
		onkeydown = () => { pane.hidden = true; };
		</script>`)
	u.sees(u.first, `combobox "Seat" [e1] = "Seat 1"`)
	u.do("select_option", args{"target": "Seat", "values": []string{"Seat 27"}})
	u.do("set", args{"target": "Seat", "value": "seat 2"})
	u.refused("set", args{"target": "Seat", "value": "Seat 31"}, `has no option "Seat 31"`, "Seat 3;")
	u.reported("Seat 27", "Seat 2")

	u.click("Seat")
	u.sees(u.do("scroll", args{"target": "#rows", "direction": "up", "screens": 2}), "Scrolled up", "Seat 16")
}

func TestASearchedListIsSetInOneCall(t *testing.T) {
	t.Parallel()
	u := visit(t, dropdownKit+`<label for=native>Owner</label><select id=native hidden></select>
		<div class=box role=combobox onclick="layer.hidden = false; query.focus()">Nobody</div>
		<section class=list id=layer hidden><input id=query><section id=list></section></section><script>
		const people = ['Ada Lind (Sales)', 'Bo Ek', 'Bo Ek', 'Cy Oh'];
		query.oninput = () => setTimeout(() => {
		  const text = query.value, found = people.filter((name) => text && name.split(' (')[0].includes(text));
		  offer(list, ['Create "' + text + '"', ...found], (name) => { native.replaceChildren(new Option(name)); report(name); layer.hidden = true; });
		}, 50);
		onkeydown = ({key}) => { layer.hidden ||= key == 'Escape'; };
		</script>`)
	u.do("set", args{"target": "#native", "value": "Cy Oh"})
	u.do("select_option", args{"target": "Owner", "values": []string{"Ada Lind (Sales)"}})
	u.refused("set", args{"target": "Owner", "value": "Bo Ek"}, "2 options", "none was chosen")
	u.refused("set", args{"target": "Owner", "value": "Dee"}, `has no option "Dee"`)
	u.refused("set", args{"target": "Owner", "value": "Cy Oh\nBo Ek"}, "exactly one")
	u.sees(u.view(), `combobox "Owner"`, `= "Ada Lind (Sales)"`)
	u.reported("Cy Oh", "Ada Lind (Sales)")
}

func TestAMultipleListIsSetAndNotAddedTo(t *testing.T) {
	t.Parallel()
	u := visit(t, dropdownKit+`<select multiple aria-label=Native id=native><option selected>Egg<option>Ham<option>Leek</select>
		<div class=box><span id=chips></span><input role=combobox aria-label=Chips id=query onclick="suggest()" oninput="suggest()"></div>
		<section class=list id=list hidden></section>
		<div class=box role=combobox aria-label=Summed id=sum onclick="ticks.hidden = false">1 chosen</div>
		<ul class=list role=listbox aria-multiselectable=true id=ticks hidden></ul>
		<button style="margin-top: 150px" onclick="report([[...native.selectedOptions].map((o) => o.text), held, ticked()].join('/'))">Show</button><script>
		let held = ['Apple', 'Pear'];
		function drawChips() {
		  chips.innerHTML = held.map((name, i) => '<span class=chip>' + name + '<button onclick="held.splice(' + i + ', 1); drawChips()">×</button></span>').join('');
		}
		const suggest = () => offer(list, fruit.filter((name) => name.includes(query.value) && !held.includes(name)), (name) => {
		  held.push(name); drawChips(); query.value = ''; list.hidden = true;
		});
		const ticked = () => [...ticks.querySelectorAll('[aria-selected=true]')].map((row) => row.textContent);
		ticks.innerHTML = fruit.map((name, i) => '<li role=option aria-selected=' + !i + '>' + name).join('');
		ticks.onclick = ({target}) => { target.ariaSelected = target.ariaSelected != 'true'; sum.textContent = ticked().length + ' chosen'; };
		onkeydown = ({key}) => { if (key == 'Escape') list.hidden = ticks.hidden = true; };
		drawChips();
		</script>`)
	u.do("set", args{"target": "Native", "value": "Ham, Leek"})
	u.do("select_option", args{"target": "Chips", "values": []string{"Pear", "Fig"}})
	u.do("set", args{"target": "Summed", "value": "Plum\nFigs, dried"})
	u.refused("select_option", args{"target": "Chips", "values": []string{"Plum", "Kiwi"}}, `has no option "Kiwi"`)
	u.click("Show")
	u.do("select_option", args{"target": "Summed", "values": []string{"Plum", "Fig"}})
	u.do("set", args{"target": "Chips", "value": ""})
	u.click("Show")
	u.reported("Ham,Leek/Pear,Fig/Figs, dried,Plum", "Ham,Leek//Fig,Plum")
}

func TestAFieldWithSuggestionsKeepsATextOfItsOwn(t *testing.T) {
	t.Parallel()
	u := visit(t, dropdownKit+`<input role=combobox aria-label=Snack id=query onblur="list.hidden = true"
		oninput="offer(list, fruit.filter((name) => name.includes(value)), () => {})"><section class=list id=list hidden></section>`)
	u.sees(u.do("set", args{"target": "Snack", "value": "Kiwi"}), `= "Kiwi"`)
	u.refused("select_option", args{"target": "Snack", "values": []string{"Lime"}}, `has no option "Lime"`)
	u.sees(u.view(), `= "Kiwi"`)
}

func TestAListThatHasTakenTheFocusIsClosedAgain(t *testing.T) {
	t.Parallel()
	u := visit(t, dropdownKit+`<span id=l>Fruit</span>
		<div class=box id=box role=combobox aria-labelledby=l aria-controls=list tabindex=0 onclick="list.hidden = false; list.firstChild.focus()">None</div>
		<div class=list id=list role=listbox aria-multiselectable=true hidden onkeydown="this.hidden = event.key == 'Escape'"></div><script>
		list.innerHTML = fruit.map((name) => '<div role=option tabindex=-1 aria-selected=false>' + name + '</div>').join('');
		list.onclick = ({target}) => {
		  target.ariaSelected = target.ariaSelected != 'true';
		  box.textContent = [...list.querySelectorAll('[aria-selected=true]')].map((option) => option.textContent).join(', ');
		};
		</script>`)
	u.do("select_option", args{"target": "Fruit", "values": []string{"Apple", "Pear"}})
	u.sees(u.do("evaluate", args{"function": "() => box.textContent + ' ' + list.hidden"}), "Apple, Pear true")
}
