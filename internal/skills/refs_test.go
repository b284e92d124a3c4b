package skills_test

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"errand/internal/page/view"
)

func TestRefsFollowMeaning(t *testing.T) {
	for kind, row := range map[string]string{
		"table": `<tr><td>N<td class=who>WHO<td class=state>Open<td><button>Close it</button>`,
		"list":  `<li><span class=who>WHO</span> <span class=state>Open</span> <button>Close it</button>`,
		"cards": `<div class=card><h3 class=who>WHO</h3><p class=state>Open</p><div class=actions><button>Close it</button></div></div>`,
	} {
		t.Run(kind, func(t *testing.T) {
			rows := ""
			for i, who := range []string{"Boiler room", "Attic", "Cellar"} {
				rows += strings.NewReplacer("WHO", who, ">N<", ">"+string(rune('1'+i))+"<").Replace(row)
			}
			holder := map[string]string{"table": "table", "list": "ul", "cards": "section"}[kind]
			u := visit(t, `<button onclick="each('.state')[0].textContent = 'Busy'">Touch</button>
				<button onclick="const [a, b] = each('.who'); [a.textContent, b.textContent] = [b.textContent, a.textContent]">Swap</button>
				<button onclick="list.innerHTML = list.innerHTML">Rebuild</button><`+holder+` id=list>`+rows+`</`+holder+`>
				<script>function each(s) { return document.querySelectorAll(s) }
				for (const b of each('#list button')) b.onclick = () => report(b.closest('tr, li, .card').querySelector('.who').textContent)</script>`)
			boiler, cellar := u.ref("Close it", "Boiler"), u.ref("Close it", "Cellar")
			u.click("Touch")
			u.do("click", args{"target": boiler})
			u.click("Swap")
			u.refused("click", args{"target": boiler}, "now stands for something else")
			u.do("click", args{"target": cellar})
			u.click("Close it", "Boiler")
			u.click("Rebuild")
			u.refused("click", args{"target": cellar}, "no longer on")
			u.reported("Boiler room", "Cellar", "Boiler room")
		})
	}
}

func TestARenamedControlNeedsANewRef(t *testing.T) {
	u := visit(t, `<button onclick="this.textContent = 'Likes ' + ++window.n">Likes 0</button><button onclick="this.textContent = 'Launch'">Next</button><script>n = 0</script>`)
	likes, next := u.ref("Likes 0"), u.ref("Next")
	u.do("click", args{"target": likes})
	u.sees(u.do("click", args{"target": likes}), `"Likes 2" [`+likes)
	u.do("click", args{"target": next})
	u.refused("click", args{"target": next}, "something else")
}

func TestRefsAreNotReusedAcrossPages(t *testing.T) {
	u := visit(t, `<button onclick="report('pressed')">Same</button>`)
	old := u.ref("Same")
	u.do("navigate", args{"url": u.site.Other})
	u.refused("click", args{"target": old}, "no longer on")
	u.refused("click", args{"target": "e9999"}, "no ref e9999")
	u.reported()
}

func TestOtherTargets(t *testing.T) {
	u := visit(t, `<button id=one onclick="report(1)">Twin</button><button onclick="report(2)">Twin</button><button onclick="report(3)">Only one</button><iframe src=OTHER/f></iframe>`,
		"/f", `<button class=framed onclick="report(4)">In</button>`)
	for _, target := range []string{"#one", "Only one", ".framed", "ref=" + u.ref("Twin"), `button "Twin" [` + u.ref("Twin") + "]"} {
		u.do("click", args{"target": target})
	}
	u.refused("click", args{"target": "Twin"}, "matches 2 elements")
	u.refused("click", args{"target": "button"}, "matches 4 elements")
	u.refused("click", args{"target": "#none["}, "nothing on the page matches")
	u.reported("1", "3", "4", "1", "1")
}

func TestAHugeTableStaysInBudgetAndInReach(t *testing.T) {
	u := visit(t, `<table id=parts></table><button>Footer</button><script>
		parts.innerHTML = Array.from({ length: 3000 }, (_, i) => '<tr><td>Part P' + i + '<td><button onclick="report(' + i + ')">Order</button>').join('')</script>`)
	if tokens := view.Tokens(u.first); tokens > 1500 || tokens < 1000 {
		t.Errorf("the view has %d tokens", tokens)
	}
	fold := regexp.MustCompile(`Part P(\d+) .*\n… \d+ more lines: browser_snapshot target=(e\d+)`).FindStringSubmatch(u.first)
	if fold == nil {
		t.Fatalf("no fold in:\n%s", u.first)
	}
	last, _ := strconv.Atoi(fold[1])
	u.sees(u.do("snapshot", args{"target": fold[2]}), "!Part P"+fold[1]+" ", "Part P"+strconv.Itoa(last+1)+" ")
	u.click("Order", "P2871")
	u.sees(u.view(), "P2871", "!P10 ")
	u.sees(u.do("snapshot", args{"budget": 0}), "P10 ", "P2999", "Footer")
	u.sees(u.do("find", args{"text": "part"}), "Found 3000 matches", "more matches")
	u.reported("2871")
}

func TestARowRecycledByTheScrollToItIsNotClicked(t *testing.T) {
	u := visit(t, `<div id=pane style="height: 100px; overflow: auto"><div id=list style="height: 4000px; position: relative"></div></div><script>
		list.innerHTML = '<div style="position: absolute"><span></span> <button onclick="report(previousElementSibling.textContent)">Pick</button></div>'.repeat(9);
		(pane.onscroll = () => [...list.children].forEach((row, i) => { const n = i + Math.floor(pane.scrollTop / 40);
			row.style.top = n * 40 + 'px'; row.firstChild.textContent = 'Record ' + n }))()</script>`)
	u.refused("click", args{"target": u.ref("Pick", "Record 7")}, "left alone")
	u.click("Pick", "Record 7")
	u.reported("Record 7")
}
