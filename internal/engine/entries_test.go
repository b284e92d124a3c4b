package engine_test

import (
	"slices"
	"strings"
	"testing"

	"errand/internal/engine"
	"errand/internal/rig"
)

// lesson is a chore on one page, which is taught, saved and replayed with other values.
type lesson struct {
	name string
	// In page, LATER is false while it is taught, and true afterwards.
	page string
	// steps are selectors to click, "selector=text" to type, "selector twice" to double-click, and "!Key" to press.
	steps          []string
	params, values map[string]any
	// want is what the replay must send. With absent, one must stop and send nothing.
	want   string
	absent map[string]any
	// has is what the workflow must contain, or after a ! must not.
	has []string
}

type values = map[string]any

// teachAll shares one browser among the lessons.
func teachAll(t *testing.T, lessons []lesson) {
	d := newDesk(t)
	for _, l := range lessons {
		t.Run(l.name, func(t *testing.T) {
			d.TB = t
			page := "<meta charset=utf-8><title>Chore</title>" + l.page
			site, change := changing(t, strings.ReplaceAll(page, "LATER", "false"))
			d.reopen()
			d.call("navigate", "url", site.URL)
			for _, step := range l.steps {
				d.do(step)
			}
			if _, err := d.session.SaveCalls(t.Context(), engine.Saving{Name: "chore", Params: l.params, Unrehearsed: true}); err != nil {
				t.Fatal(err)
			}
			defer func() {
				if t.Failed() {
					t.Log(d.source("chore"))
				}
			}()
			rig.Contains(t, d.source("chore"), l.has...)
			taught := site.Reports()
			change(strings.ReplaceAll(page, "LATER", "true"))
			d.done(d.replay("chore", l.values), 0)
			if l.absent != nil {
				d.failed(d.replay("chore", l.absent))
			}
			d.reported(site, append(slices.Clone(taught), l.want)...)
		})
	}
	d.TB = t
}

func (d *desk) do(step string) {
	d.Helper()
	target, text, types := strings.Cut(step, "=")
	switch once, twice := strings.CutSuffix(step, " twice"); {
	case types:
		text, submits := strings.CutSuffix(text, "\n")
		d.call("type", "target", target, "text", text, "submit", submits)
	case strings.HasPrefix(step, "!"):
		d.call("press_key", "key", step[1:])
	default:
		d.call("click", "target", once, "doubleClick", twice)
	}
}

// saves is a button that sends the value of an expression.
func saves(expression string) string {
	return `<p style="margin-top: 240px"><button id=go onclick="commit(` + expression + `); this.after('Saved')">Save</button>`
}

func TestATickMeansTicked(t *testing.T) {
	t.Parallel()
	teachAll(t, []lesson{{
		name: "wrappers, words, switches and pressed buttons",
		page: `<div onclick="if (event.target != a) a.checked = !a.checked"><input type=checkbox id=a> <span id=cold>Keep cold</span></div>
			<div onclick="b.ariaChecked = b.ariaChecked != 'true'"><b id=b role=switch aria-checked=LATER aria-labelledby=w>◐</b> <span id=w>冷藏</span></div>
			<p><button id=c aria-pressed=LATER onclick="this.ariaPressed = this.ariaPressed != 'true'">Urgent</button>
			<div id=wrap onclick="e.checked = !e.checked"><input type=checkbox id=e hidden><span>Invoice</span></div>
			<script>a.checked = e.checked = LATER</script>` + saves(`[a.checked, b.ariaChecked, c.ariaPressed, e.checked]`),
		steps: []string{"#cold", "#w", "#c", "#wrap", "#go"}, want: "true,true,true,true",
	}, {
		name: "boxes with random ids and no labels",
		page: `<h3>Extras</h3><div><script>for (const name of LATER ? ['Cold', 'Gift', 'Tall'] : ['Gift', 'Cold', 'Tall'])
			document.write('<input type=checkbox class=' + name + ' id=x' + (LATER ? '7k2p' : '9q4z') + name + '> ' + name + ' ')</script></div>` +
			saves(`document.querySelector(':checked').className`),
		steps: []string{".Cold", "#go"}, want: "Cold", has: []string{"name: Cold", "!9q4z"},
	}, {
		name: "a stepper",
		page: `<div><button onclick="n.value--">−</button><input id=n type=number aria-label=Guests><button id=up onclick="n.value++">+</button></div>
			<script>n.value = LATER ? 2 : 1</script>` + saves(`n.value`),
		steps: []string{"#up", "#up", "#go"}, params: values{"guests": "3"}, values: values{"guests": "7"}, want: "7",
	}})
}

// suggesting is a field whose list shows each fitting name by an expression of n.
func suggesting(row string) string {
	return `<label>Owner <input id=o></label><ul id=s style="position: absolute; margin: 0" hidden></ul><script>
		let chosen, names = [], at;
		const take = (n) => { chosen = o.value = n; s.hidden = true };
		o.oninput = () => {
			names = ['Maren Olt', 'Marek Dunn', 'Rowan Hill', 'Rowan', 'Hazel Grove'].filter((n) => n.includes(o.value));
			at = -1; s.hidden = !names.length;
			s.innerHTML = names.map((n) => '<li onclick="take(\'' + n + '\')">' + ` + row + `).join('');
		};
		o.onkeydown = ({key}) => { if (key == 'ArrowDown') at++; if (key == 'Enter') take(names[Math.max(at, 0)]) };
		</script>` + saves(`chosen`)
}

const toppings = `<span id=label>Toppings</span>
	<div id=f role=combobox aria-labelledby=label aria-controls=m style="border: 1px solid; min-height: 20px" onclick="m.hidden = false"></div>
	<div id=m role=listbox aria-multiselectable=true hidden style="position: absolute"></div><script>
	const held = new Set(LATER ? ['Nuts', 'Figs'] : ['Olives']);
	const draw = () => { f.innerText = [...held].join(', '); for (const o of m.children) o.ariaSelected = held.has(o.id) };
	m.innerHTML = ['Olives', 'Capers', 'Rocket', 'Nuts', 'Figs'].map((n) => '<div role=option id=' + n + '>' + n + '</div>').join('');
	m.onclick = ({target}) => { held.delete(target.id) || held.add(target.id); draw() };
	onkeydown = () => { m.hidden = true }; draw()</script>`

func TestAChoiceIsLearnedAsItsValue(t *testing.T) {
	t.Parallel()
	owner, rowan, hazel := values{"owner": "Marek Dunn"}, values{"owner": "Rowan"}, values{"owner": "Hazel"}
	sendsToppings := toppings + saves(`[...held].sort()`)
	teachAll(t, []lesson{{
		name: "a prefix and a click, with no parameter named", page: suggesting(`n`),
		steps: []string{"#o=Mar", "li + li", "#go"}, values: rowan, want: "Rowan", absent: hazel,
	}, {
		name: "a prefix and keys", page: suggesting(`n`),
		steps: []string{"#o=Mar", "!ArrowDown", "!ArrowDown", "!Enter", "#go"}, params: owner, values: rowan, want: "Rowan",
	}, {
		name: "options that say more than the value", page: suggesting(`n + ' (' + n.length + ' open)'`),
		steps: []string{"#o=Mar", "li + li", "#go"}, params: owner, values: rowan, want: "Rowan",
	}, {
		name: "a button that shows its choice",
		page: `<button id=level onclick="m.hidden = false">低</button><div id=m hidden style="position: absolute"><script>
			if (LATER) level.innerText = '中';
			for (const n of ['低', '中', '紧急', '非常紧急']) document.write('<div onclick="level.innerText = this.innerText; m.hidden = true">' + n + '</div>')
			</script></div>` + saves(`level.innerText`),
		steps: []string{"#level", "#m div:last-child", "#go"}, params: values{"level": "非常紧急"}, values: values{"level": "紧急"}, want: "紧急",
	}, {
		name: "several options are set", page: sendsToppings,
		steps:  []string{"#f", "#Olives", "#Capers", "#Rocket", "!Escape", "#go"},
		params: values{"all": []any{"Capers", "Rocket"}}, values: values{"all": "Figs, Olives, Rocket"}, want: "Figs,Olives,Rocket",
	}, {
		name: "options that the teacher left are left", page: sendsToppings,
		steps: []string{"#f", "#Capers", "!Escape", "#go"}, params: values{"extra": "Capers"}, values: values{"extra": "Rocket"}, want: "Figs,Nuts,Rocket",
	}})
}

// calendar draws March 2031 in the element c, and calls pick(year, month, day).
const calendar = `<script>let month = new Date(2031, 2);
	function draw() {
		const [y, m] = [month.getFullYear(), month.getMonth()];
		let cells = '<tr>';
		for (let d = 1; d <= new Date(y, m + 1, 0).getDate(); d++) cells += '<td onclick="pick(' + [y, m + 1, d] + ')" id=d' + d + '>' + d + (d % 7 ? '' : '<tr>');
		c.innerHTML = '<button onclick="turn(-1)">‹</button> ' + y + '年' + (m + 1) + '月 <button id=on onclick="turn(1)">›</button><table>' + cells + '</table>';
	}
	function turn(by) { month.setMonth(month.getMonth() + by); draw() }
	draw()</script>`

func TestADayIsLearnedAsItsDate(t *testing.T) {
	t.Parallel()
	const field = `<label>Due <input id=f size=30 readonly onclick="c.hidden = false"></label><div id=c hidden style="position: absolute"></div>`
	teachAll(t, []lesson{{
		name:  "a field with a spelling of its own",
		page:  field + calendar + `<script>pick = (y, m, d) => { f.value = [d, m, y].join('/'); c.hidden = true }</script>` + saves(`f.value`),
		steps: []string{"#f", "#on", "#d5", "#go"}, params: values{"due": "April 5, 2031"}, values: values{"due": "2031-01-02"}, want: "2/1/2031",
		has: []string{"browser_set", "!›"},
	}, {
		name: "a range, with no parameter named",
		page: field + calendar + `<script>const ends = [];
			pick = (...day) => { c.hidden = ends.push(day.join('-')) == 2; f.value = ends.join(' to ') }</script>` + saves(`f.value`),
		steps: []string{"#f", "#d14", "#d19", "#go"}, values: values{"due_from": "2031-04-22", "due_to": "May 17, 2031"}, want: "2031-4-22 to 2031-5-17",
	}, {
		name:  "a calendar with no field",
		page:  `<div id=c></div><p id=day></p>` + calendar + `<script>pick = (...parts) => { day.innerText = parts.join('.') }</script>` + saves(`day.innerText`),
		steps: []string{"#on", "#d14", "#go"}, params: values{"day": "14/04/2031"}, values: values{"day": "2031-02-27"}, want: "2031.2.27",
		has: []string{"browser_pick_day", "!›"},
	}})
}

// nursery searches as one types. results is an expression of the query q and the fitting names.
func nursery(results string) string {
	return `<input id=q placeholder=Search oninput="find(this.value)"><div id=found></div><script>
		const show = (n) => 'onclick="commit(\'' + n + '\'); found.innerText = \'Saved\'; return false"';
		function find(q) {
			const names = ['Larch', 'Rowan Hill', 'Rowan', 'Hazel Grove'].filter((n) => n.includes(q));
			const marked = (n) => n.replace(q, '<mark>' + q + '</mark>');
			found.innerHTML = ` + results + `;
		}</script>`
}

func TestASearchIsNotItsResult(t *testing.T) {
	t.Parallel()
	lessons := []lesson{{
		name:  "a link with the very same text",
		page:  nursery(`'<p><a href=/all>' + q + '</a></p>' + names.map((n) => '<div><a class=hit href=# ' + show(n) + '>' + n + '</a></div>').join('')`),
		steps: []string{"#q=Larch", ".hit"},
	}, {
		name: "a prefix, a highlight and a price",
		page: nursery(`'<a href=/all>All about <b>' + q + '</b></a>' +
			names.map((n) => '<p><a class=hit href=# ' + show(n) + '>' + marked(n) + ' <small>£' + n.length + ' each</small></a>').join('')`),
		steps: []string{"#q=Lar", ".hit"},
	}, {
		name: "rows with a highlight",
		page: nursery(`'<table><tr><th>Tree<th>Left<th>' +
			names.map((n) => '<tr><td>' + marked(n) + '<td>' + n.length + '<td><button class=hit ' + show(n) + '>Add</button>').join('')`),
		steps: []string{"#q=Larch", ".hit"},
	}}
	for i := range lessons {
		l := &lessons[i]
		l.params, l.values, l.want, l.absent = values{"tree": "Larch"}, values{"tree": "Rowan"}, "Rowan", values{"tree": "Hazel"}
	}
	teachAll(t, lessons)
}

func TestMessagesAndCellsOnAnotherDay(t *testing.T) {
	t.Parallel()
	const seat = `<label>Seat <input id=seat></label><p id=said role=status></p><button id=go onclick="commit(seat.value); said.innerText = `
	teachAll(t, []lesson{{
		name: "a message that came by chance", page: seat + `LATER ? '' : '3 items synced successfully'">Book</button>`,
		steps: []string{"#seat=F12", "#go"}, params: values{"seat": "F12"}, values: values{"seat": "C7"}, want: "C7",
	}, {
		name: "a cell that has a field while it is edited",
		page: `<table ondblclick="edit(event.target)"><tr><th>零件<th>货位<th>数量<tr><td>P-10<td>A<td>4<tr><td>P-11<td>B<td id=cell>9<tr><td>P-12<td>C<td></table>
			<script>function edit(cell) {
				cell.innerHTML = '<input>';
				cell.onkeydown = ({key, target}) => key != 'Enter' || commit([cell.parentNode.cells[0].innerText, cell.innerText = target.value]);
			}</script>`,
		steps:  []string{"#cell twice", "input=58\n"},
		params: values{"part": "P-11", "count": "58"}, values: values{"part": "P-12", "count": "91"}, want: "P-12,91",
	}})
}

func TestAnotherMessageInPlaceOfTheConfirmationStops(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{
		"/": `<p id=said role=status></p><button onclick="commit(1); said.innerText = 'Somebody was quicker'">Book</button>`,
	})
	d.write("book", site.URL, `
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: SITE}}
  - {tool: browser_click, target: {name: Book}, effect: send, expect: {sent: true, confirms: Booked}}`)
	d.failed(d.replay("book"), "Somebody was quicker")
}
