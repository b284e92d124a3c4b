package skills_test

import (
	"strings"
	"testing"
)

// pinnedGrid draws the rows and the columns that are in sight, and its first column apart from the others.
const pinnedGrid = `<style>[role=row] { position: absolute; display: flex; height: 25px } [role=row] > * { width: 100px }</style>
<div style="width: 320px; overflow: hidden"><div role=grid aria-colcount=5 id=grid>
  <div id=pane style="height: 150px; overflow: auto"><div style="display: flex; height: 775px; width: 500px">
    <div id=pinned style="position: relative; width: 100px"></div><div id=rest style="position: relative; width: 400px"></div>
  </div></div>
</div></div><script>
function part(row, columns) {
  const cell = (c) => '<div aria-colindex=' + (c + 1) + ' role=' + (row ? 'gridcell>' + 'abcde'[c] + row : 'columnheader>' + 'ABCDE'[c]) + '</div>';
  return '<div role=row aria-rowindex=' + (row + 1) + ' style="top: ' + row * 25 + 'px">' + columns.map(cell).join('') + '</div>';
}
function draw() {
  const first = Math.max(1, Math.floor(pane.scrollTop / 25)), rows = [0, ...Array.from({length: Math.min(8, 31 - first)}, (_, i) => first + i)];
  pinned.innerHTML = rows.map((row) => part(row, [0])).join('');
  rest.innerHTML = rows.map((row) => part(row, [1, 2, 3, 4].filter((c) => c * 100 < pane.clientWidth))).join('');
}
pane.onscroll = draw;
new ResizeObserver(draw).observe(pane);
draw();
</script>`

func TestAGridThatDrawsOnlyAPartIsCollectedWhole(t *testing.T) {
	t.Parallel()
	u := visit(t, pinnedGrid)
	u.sees(u.first, "a1 | b1 | c1")
	u.sees(u.do("extract", nil), "Collected 30 rows", "a1 | b1 | c1 | d1 | e1")
	u.sees(u.do("evaluate", args{"function": "() => grid.offsetWidth"}), "320")
	u.sees(u.do("seek", args{"texts": []string{"a27", "b27"}}), "Found the row")
}

func TestAListThatScrollsByScriptIsCollectedWhole(t *testing.T) {
	t.Parallel()
	u := visit(t, `<div id=pane style="height: 100px; overflow: hidden"><ul id=rows style="margin: 0"></ul></div><script>
		let first = 0;
		const draw = () => rows.innerHTML = [0, 1, 2, 3, 4].map((i) => '<li style="height: 20px"><b>Crate ' + (first + i) + '</b> <i>full</i>').join('');
		pane.onwheel = (event) => { first = Math.max(0, Math.min(13, first + Math.round(event.deltaY / 20))); draw(); };
		draw();
		</script>`)
	u.sees(u.do("extract", nil), "Collected 18 rows")
}

func TestADragEndsAtItsTargetWhenAListFollowsByATimer(t *testing.T) {
	t.Parallel()
	u := visit(t, `<ul id=list style="user-select: none"><li id=a>Soak<li>Rinse<li id=c>Boil<li>Drain</ul><script>
		let y, timer;
		onmousemove = (event) => { y = event.clientY; };
		a.onmousedown = () => { timer = setInterval(() => { if (a.getBoundingClientRect().bottom < y) a.nextSibling.after(a); }, 50); };
		onmouseup = () => { clearInterval(timer); report([...list.children].map((row) => row.textContent).join()); };
		</script>`)
	u.do("drag", args{"startTarget": "#a", "endTarget": "#c"})
	u.reported("Rinse,Boil,Soak,Drain")
}

func TestAClosedDrawerIsNotInTheView(t *testing.T) {
	t.Parallel()
	u := visit(t, `<style>aside { width: 300px; height: 200px; top: 0; right: 0; transform: translateX(100%) }</style>
		<button onclick="for (const drawer of document.querySelectorAll('aside')) drawer.style.transform = 'none'">Open</button>
		<aside style="position: fixed">Basket</aside><aside style="position: fixed; top: 100%; transform: none; height: 9em">Never</aside>
		<div style="position: relative; height: 2000px; overflow-x: hidden"><aside style="position: absolute; top: 300px">Filters</aside></div>
		<div style="position: relative; height: 200px; overflow: auto hidden"><aside style="position: absolute">Next column</aside></div>`)
	for _, word := range []string{"Basket", "Filters", "Never"} {
		if strings.Contains(u.view(), word) {
			t.Errorf("%q is in the view:\n%s", word, u.view())
		}
	}
	u.sees(u.view(), "Next column")
	u.sees(u.click("Open"), "Basket", "Filters")
}

// A grid draws some rows above its pane, where they stand higher than its header.
func TestAGridKeepsItsHeaderWhenRowsHaveScrolledPastIt(t *testing.T) {
	t.Parallel()
	u := visit(t, `<style>[role=row] { position: absolute; display: flex; height: 25px } [role=row] > * { width: 100px }</style>
		<div role=treegrid aria-rowcount=41><div style="position: relative; height: 25px">
		<div role=row aria-rowindex=1><div role=columnheader>Crate</div><div role=columnheader>Shelf</div></div></div>
		<div id=pane style="height: 150px; overflow: auto"><div id=rows style="position: relative; height: 1000px"></div></div></div><script>
		pane.onscroll = () => rows.innerHTML = [...Array(40).keys()].filter((i) => Math.abs(i - pane.scrollTop / 25) < 9).map((i) =>
			'<div role=row aria-rowindex=' + (i + 2) + ' style="top: ' + i * 25 + 'px"><div role=gridcell>c' + i + '</div><div role=gridcell>s' + i + '</div></div>').join('');
		pane.onscroll();
		</script>`)
	u.sees(u.do("extract", nil), "Collected 40 rows", "Crate | Shelf")
	u.do("evaluate", args{"function": "() => { pane.scrollTop = 0; pane.onscroll(); pane.onscroll = null }"})
	u.refused("extract", nil, "9 of the 40 rows")
}

func TestAListIsScrolledAgainAfterItsFirstScrollHasFailed(t *testing.T) {
	t.Parallel()
	u := visit(t, `<div id=pane style="height: 100px; overflow: auto"><table id=crates><tr><th>Crate<th>Shelf</table></div><script>
		const add = () => crates.insertAdjacentHTML('beforeend', [...Array(10).keys()].map((i) => '<tr><td>c' + (crates.rows.length + i) + '<td>top').join(''));
		add();
		pane.onscroll = () => {
			if (!sessionStorage.failed) sessionStorage.failed = pane.textContent = 'Loading has failed.';
			else if (crates.rows.length < 30) add();
		};
		</script>`)
	u.sees(u.do("extract", nil), "Collected 30 rows")
}
