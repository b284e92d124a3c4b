package skills_test

import (
	"strings"
	"testing"
)

// picker is a calendar that shows the days of the months around, and can turn a year too.
const picker = `<label>Arrival <input id=field readonly onclick="draw()"></label><div id=box></div><script>
let shown = new Date(2031, 1, 1);
const turn = (months) => { shown = new Date(shown.getFullYear(), shown.getMonth() + months, 1); draw(); };
function draw() {
  let cells = '';
  for (let i = 1 - shown.getDay(); i <= 42 - shown.getDay(); i++) {
    const day = new Date(shown.getFullYear(), shown.getMonth(), i);
    cells += '<button onclick="report(field.value = \'' + day.toDateString() + '\'); box.innerHTML = \'\'">' + day.getDate() + '</button> ';
  }
  box.innerHTML = '<button aria-label="Previous year" onclick="turn(-12)">«</button><button aria-label="Previous month" onclick="turn(-1)">‹</button> ' + HEADING +
    ' <button aria-label="Next month" onclick="turn(1)" ' + (shown.getMonth() == 5 ? 'disabled' : '') + '>›</button><div>' + cells + '</div>';
}
</script>`

func TestADateIsPickedFromItsCalendar(t *testing.T) {
	for _, heading := range []string{`shown.toLocaleDateString('en', {month: 'long', year: 'numeric'})`, `shown.getFullYear() + '年' + (shown.getMonth() + 1) + '月'`} {
		u := visit(t, strings.Replace(picker, "HEADING", heading, 1))
		u.fill("Arrival", "30 November 2030")
		u.fill("Arrival", "2031年3月1日")
		u.refused("type", args{"target": "Arrival", "text": "03/04/2031"}, "either of two days")
		u.refused("type", args{"target": "Arrival", "text": "2031-08-01"}, "does not go to August 2031")
		u.reported("Sat Nov 30 2030", "Sat Mar 01 2031")
	}
	visit(t, `<input aria-label=Code readonly>`).refused("type", args{"target": "Code", "text": "2031-08-01"}, "no calendar")
}

// rangePicker shows two months under one heading, with the numbers of weeks, and arrows that have no names.
const rangePicker = `<style>#box i { display: inline-block; width: 14px; height: 14px; background: red; cursor: pointer }</style>
<label>Stay <input id=field size=30 onclick="draw()"></label><div id=box style="position: absolute"></div><script>
let shown = 0, ends = [];
const monthAt = (months) => new Date(2031, shown + months, 1);
const turn = (months) => { shown += months; draw(); };
const title = (months) => monthAt(months).toLocaleDateString('en', {month: 'long', year: 'numeric'});
function grid(months) {
  let cells = '';
  for (const day = monthAt(months); day.getMonth() == monthAt(months).getMonth(); day.setDate(day.getDate() + 1)) {
    if (day.getDate() % 7 == 1) cells += '<tr><th>' + (Math.ceil(day.getDate() / 7) + 7);
    cells += '<td class=' + (day.getDate() == 13 ? 'disabled' : 'day') + ' onclick="ends.push(\'' + day.toLocaleDateString('en-GB') + '\')">' + day.getDate();
  }
  return '<table>' + cells + '</table>';
}
function draw() {
  box.innerHTML = '<p><i onclick="turn(-12)"></i> <i onclick="turn(-1)"></i> ' + title(0) + ' ' + title(1) +
    ' <i onclick="turn(1)"></i> <i onclick="turn(12)"></i></p><div style="display: flex">' + grid(0) + grid(1) + '</div>' +
    '<button onclick="report(field.value = ends.splice(0).join(\' - \')); box.innerHTML = \'\'">Apply</button>';
}
</script>`

func TestARangeIsPickedInOneCall(t *testing.T) {
	t.Parallel()
	u := visit(t, rangePicker+`<p style="margin-top: 300px"><input aria-label=Note>`)
	u.do("set", args{"target": "Stay", "value": "2028-12-08 to 9 February 2029"})
	u.refused("set", args{"target": "Stay", "value": "2029-02-13"}, "does not offer 13 February 2029")
	u.reported("08/12/2028 - 09/02/2029")
	u.sees(u.do("set", args{"target": "Note", "value": "2029-02-13"}), `= "2029-02-13"`)
}

func TestTheBrowsersOwnPickersTakeWhatPeopleWrite(t *testing.T) {
	u := visit(t, `<input type=date aria-label=Day onchange="report(value)"><input type=time aria-label=Hour onchange="report(value)">
		<input type=datetime-local aria-label=Start onchange="report(value)"><input type=month aria-label=Month onchange="report(value)">`)
	u.fill("Day", "12/25/2030")
	u.fill("Hour", "12:05 AM")
	u.fill("Hour", "下午3:30")
	u.refused("type", args{"target": "Day", "text": "03/04/2030"}, "such as 2030-12-31")
	u.fill("Start", "14 March 2031, 12:00 AM")
	u.fill("Month", "March 2031")
	u.reported("2030-12-25", "00:05", "15:30", "2031-03-14T00:00", "2031-03")
}

func TestADialIsMovedToItsNumber(t *testing.T) {
	u := visit(t, `<p><span role=slider tabindex=0 aria-label=Volume aria-valuenow=4 style="padding: 9px; background: red"
		onkeydown="ariaValueNow = +ariaValueNow + ({ArrowUp: 2, ArrowDown: -2}[event.key] ?? 0)"></span></p>
		<div><p>Heat</p><div><span class=my-slider-handle tabindex=0 style="padding: 9px; background: red"
			onkeydown="heat.innerText = +heat.innerText + ({ArrowUp: 1, ArrowDown: -1}[event.key] ?? 0)"></span> <span id=heat>20</span></div></div>
		<p><button onclick="n.value--">−</button><input id=n role=spinbutton aria-label=Guests value=1 onkeydown="return false"><button onclick="n.value++">+</button></p>`)
	u.sees(u.fill("Volume", "-2"), `= "-2"`)
	u.refused("type", args{"target": "Volume", "text": "3"}, "does not go to 3")
	u.refused("type", args{"target": "Volume", "text": "loud"}, "takes a number")
	u.sees(u.fill("Heat", "23"), `= "23"`)
	u.sees(u.fill("Guests", "5"), `= "5"`)
}
