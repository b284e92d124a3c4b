package view_test

const (
	trees     = "Oak,T-1,20; Elm,T-2,15; Yew,T-3,9"
	moreTrees = "Ash,T-4,12; Fir,T-5,31; Box,T-6,2"
	allTrees  = "Tree,Code,Height; " + trees
	head      = `<thead><tr><th>Tree<th>Code<th>Height</thead>`
	tr3       = `<tr><td>%s<td>%s<td>%s`
	li3       = `<li><span class=name>%s</span> <span class=code>%s</span> <span class=height>%s</span>`
	div3      = `<div class=r><div>%s</div><div>%s</div><div>%s</div></div>`
	flexRows  = `<style>.r, .top { display: flex } .r > *, .top > * { width: 120px }</style>`
	tick      = `<svg width=12 height=12 %s><path d="M1 6l4 4 6-8" stroke=red /></svg>`
)

var tableCases = map[string]listCase{
	"a pager's table in the last row": one(`<table><tr><th>Tree<th>Code<th>Height`+each(tr3, "Oak,T-1,20")+
		`<tr><td colspan=3><table><tr><td><span>1</span><td><a href=?2>2</a><td><a href=?3>3</a></table></table>`, "Tree,Code,Height; Oak,T-1,20"),
	"a pager above and below": one(`<table><tr><td colspan=3><table><tr><td>1<td><a href=?2>2</a><td><a href=?3>3</a></table><tr><th>Tree<th>Code<th>Height`+
		each(tr3, trees)+`<tr><td colspan=2>Page 1 of 3<td><a href=?2>On</a></table>`, allTrees),
	"records of two rows": one(`<table>`+head+each(tr3+`<tr><td colspan=3>%s`, "Oak,T-1,20,By the gate; Elm,T-2,15,Sick")+each(tr3, "Yew,T-3,9")+`</table>`,
		"Tree,Code,Height,details; Oak,T-1,20,By the gate; Elm,T-2,15,Sick; Yew,T-3,9,"),
	"records of two rows of cells": one(`<table>`+head+each(tr3+`<tr><td>%s<td colspan=2>%s`, "Oak,T-1,20,Ann,Fine; Elm,T-2,15,Bo,Sick")+`</table>`,
		"Tree,Code,Height,details,details 2; Oak,T-1,20,Ann,Fine; Elm,T-2,15,Bo,Sick"),
	"a record whose first cell spans both rows": one(`<table>`+head+`<tr><td rowspan=2>Oak<td>T-1<td>20<tr><td colspan=2>By the gate</table>`,
		"Tree,Code,Height,details; Oak,T-1,20,By the gate"),
	"an opened row with a larger table": one(`<table>`+head+`<tr><td><button aria-expanded=true>−</button> Oak<td>T-1<td>20<tr><td colspan=3><table><tr><th>Year<th>Cut<th>By`+
		each(tr3, "2020,1,A; 2021,2,B; 2022,3,C; 2023,4,D; 2024,5,E")+`</table>`+each(tr3, "Elm,T-2,15; Yew,T-3,9")+`</table>`, allTrees),
	"an opened row with a title": one(`<table>`+head+each(tr3, "Oak,T-1,20")+`<tr><td colspan=3><h4>History</h4><p>Planted in 1950, and pruned since.`+
		each(tr3, "Elm,T-2,15; Yew,T-3,9")+`</table>`, allTrees),
	"a last header that overhangs": one(`<table><tr><th>Tree<th>Code<th colspan=100>Height`+each(tr3, trees)+`</table>`, allTrees),
	"an empty table":               one(`<table>`+head+`<tr><td>Hier ist nichts</table>`, ""),
	"a hidden header, and one row": one(`<ul style=display:flex><li><a href=#>Select</a><li><a href=#>Sort</a><li><a href=#>More</a></ul>
		<table><thead hidden><tr><th>Tree<th>Code</thead><tr><td>Oak<td>T-1</table>`, "column 1,column 2; Oak,T-1"),
	"a hidden header, and no rows": one(`<table width=99 height=9><thead hidden><tr><th>Tree<th>Code</thead></table>`, ""),
	"a style's word for no value": one(`<style>.none::before { content: "N/A" }</style><table>`+head+each(tr3, "Oak,<i class=none></i>,20")+`</table>`,
		"Tree,Code,Height; Oak,,20"),
	"a pager of several cells": one(`<table>`+head+each(tr3, trees+"; <a href=?1>Prev</a>,Page 2 of 3,<a href=?3>Next</a>")+`</table>`, allTrees),
	"a header of two rows over records of two": one(`<table><thead><tr><th>Tree<th>Code<tr><th>Owner<th>Height</thead>`+
		each(`<tr><td>%s<td>%s<tr><td>%s<td>%s`, "Oak,T-1,Ann,20; Elm,T-2,Bo,15")+`</table>`, "Tree,Code,Owner,Height; Oak,T-1,Ann,20; Elm,T-2,Bo,15"),
	"merged cells by turns": one(`<table>`+head+each(tr3+`<tr><td>%s<td colspan=2>n/a`, "Oak,T-1,20,Elm; Yew,T-3,9,Ash")+`</table>`,
		"Tree,Code,Height; Oak,T-1,20; Elm,n/a,n/a; Yew,T-3,9; Ash,n/a,n/a"),
	"a first row that is being edited": one(`<table>`+head+each(tr3, "<input value=Oak>,<input value=T-1>,<input value=20>; Elm,T-2,15; Yew,T-3,9")+`</table>`, allTrees),
	"a status that is a link": one(`<table><tr><th>Tree<th>Status<th>`+each(`<tr><td>%s<td><a href=/s>Open</a><td><a href=/e>Edit</a>`, "Oak; Elm")+`</table>`,
		"Tree,Status; Oak,Open; Elm,Open"),
	"a lone column":               one(`<table><tr><th>Tree<tr><td>No results found.</table>`, ""),
	"rows on the way":             one(`<table>`+head+each(tr3, trees+"; Loading…,Loading…,Loading…; &nbsp;,…,—")+`</table>`, allTrees),
	"a total":                     one(`<table>`+head+each(tr3, trees+"; Total,,44")+`</table>`, allTrees),
	"a total in another language": one(`<table>`+head+each(tr3, trees+"; <b>Summe</b>,,<b>44</b>")+`</table>`, allTrees),
	"a record called Total":       one(`<table>`+head+each(tr3, trees+"; Total,T-9,44")+`</table>`, allTrees+"; Total,T-9,44"),
	"a last record with a gap":    one(`<table>`+head+each(tr3, trees+"; Ash,,44")+`</table>`, allTrees+"; Ash,,44"),
	"texts cut short": one(`<table>`+head+`<tr><td title="Oak of the north">Oak of…<td><span title="T-1234567">T-1...67</span><td title=Metres>20…</table>`,
		"Tree,Code,Height; Oak of the north,T-1234567,20…"),
	"boxes and buttons": one(`<table><tr><th><input type=checkbox><th>Tree<th>Sick<th>Actions`+
		each(`<tr><td><input type=checkbox><td>%s <button>Copy</button><td><input type=checkbox %s><td><a href=/e>Edit</a> | <button>Delete</button>`, "Oak,; Elm,checked")+
		`</table>`, "Tree,Sick; Oak,; Elm,true"),
	"sort arrows and filters": {[]string{
		`<table><thead><tr><th>Tree ▲<th><button>Code <span aria-hidden=true>swap_vert</span></button><th>Height <button>Filter</button>
		<tr><th><input value=o><th><select><option>All</select><td></thead>` + each(tr3, trees) + `</table>`,
		`<table><tr><th>Tree<th>Code ▼2<th>Height<tr><td><input><td><select><option>All</select><td>` + each(tr3, moreTrees) + `</table>`,
	}, allTrees + "; " + moreTrees},
	"icons": one(`<style>.fa::before { content: "\f00c"; display: inline-block; width: 9px }</style><table><tr><th>Tree<th>Sick<th>Old`+
		`<tr><td>Oak<td><i class="fa fa-check"></i><td>`+each(tick, "aria-label=Yes")+`<tr><td>Elm<td><i class="fa fa-times"></i><td>`+
		`<tr><td>Yew<td>`+each(tick, `class="lucide lucide-circle-check"`)+`<td>`+each(tick, "id=_1")+`</table>`,
		"Tree,Sick,Old; Oak,true,Yes; Elm,false,; Yew,true,icon 3965"),
	"a header of plain cells": one(`<table><tr style=background:tan><td>Tree<td>Code<td>Height`+each(tr3, trees)+`</table>`, allTrees),
	"a header apart, and one row": one(`<div><table><tr><th>Tree<th>Code<th>Height<th width=9></table></div><div><table>`+each(tr3, "Oak,T-1,20")+`</table></div>`,
		"Tree,Code,Height; Oak,T-1,20"),
	"a header of boxes": one(flexRows+`<div class=top><b>Tree</b><b>Code</b><b>Height</b></div><div><table width=360 style=table-layout:fixed>`+
		each(tr3, trees)+`</table></div>`, allTrees),
	"a pinned table": one(`<div style=display:flex><table><tr><th>Tree<tr><td>Oak<tr><td>Elm<tr><td>Yew</table><div style=overflow-x:auto><table><tr><th>Code<th>Height`+
		each(`<tr><td>%s<td>%s`, "T-1,20; T-2,15; T-3,9")+`</table></div></div>`, allTrees),
	"a pinned copy": one(`<style>.a tr > :first-child, .b tr > :not(:first-child) { visibility: hidden }</style><div style=position:relative><table class=a>`+head+each(tr3, trees)+
		`</table><div style=position:absolute;top:0><table class=b>`+head+each(tr3, trees)+`</table></div></div>`, allTrees),
}

var drawnCases = map[string]listCase{
	"empty cells": one(flexRows+`<div><div class=r style=font-weight:bold><div>Tree</div><div>Note</div><div>Owner</div></div>`+
		each(div3, "Oak,,Ann; Elm,Sick,; ,,Bo")+`</div>`, "Tree,Note,Owner; Oak,,Ann; Elm,Sick,; ,,Bo"),
	"one row on the last page": {[]string{
		flexRows + `<div><div class=top><span>Tree</span><span>Code</span><span>Height</span></div><div>` + each(div3, trees) + `</div>
			<div style=display:flex;justify-content:space-between;width:360px><button>Back</button><button>On</button></div></div>`,
		flexRows + `<div><div class=top><span>Tree</span><span>Code</span><span>Height</span></div><div>` + each(div3, "Ash,,12") + `</div></div>`,
	}, allTrees + "; Ash,,12"},
	"cells that are left out": one(`<style>li { display: grid; grid-template-columns: 1fr 1fr 1fr } .c { grid-column: 3 }</style><ul><li><b>Tree</b><b>Code</b><b>Height</b>
		<li><a href=/1>Oak</a><span>T-1</span><span class=c>20</span><li><a href=/2>Elm</a><span class=c>15</span></ul>`, "Tree,Code,Height; Oak,T-1,20; Elm,,15"),
	"one box with all the cells": one(`<div style="display:grid;grid-template-columns:repeat(3,99px)"><b>Tree</b><b>Code</b><b>Height</b>`+
		each(`<span>%s</span><span>%s</span><span>%s</span>`, trees+"; Ash,,12")+`</div>`, allTrees+"; Ash,,12"),
	"one box, and no header": one(`<div style="display:grid;grid-template-columns:repeat(3,99px)">`+each(`<div>%s</div><div>%s</div><div>%s</div>`, trees)+`</div>`,
		"column 1,column 2,column 3; "+trees),
	"tiles": one(`<div style="display:grid;grid-template-columns:repeat(2,99px)">`+each(`<div class=tree>%s</div>`, "Oak; Elm; Yew; Ash; Fir; Box")+`</div>`,
		"field; Oak; Elm; Yew; Ash; Fir; Box"),
	"rows that have no box": one(`<style>.r { display: contents }</style><div style="display:grid;grid-template-columns:repeat(3,99px)">`+each(div3, allTrees+"; Ash,,12")+`</div>`,
		allTrees+"; Ash,,12"),
	"display: table": one(`<style>.r { display: table-row } .r > * { display: table-cell }</style><div style=display:table><div style=display:table-header-group>`+
		each(div3, "Tree,Code,Height")+`</div><div style=display:table-row-group>`+each(div3, trees+"; Total,,44")+`</div></div>`, allTrees),
	"no header":                    one(flexRows+`<div>`+each(div3, "Oak,,Ann; Elm,Sick,Bo; Yew,Old,")+`</div>`, "field,field 2,field 3; Oak,Ann,; Elm,Bo,Sick; Yew,,Old"),
	"a first row that is selected": one(flexRows+`<style>.r:first-child { background: tan }</style><div>`+each(div3, trees)+`</div>`, "field,field 2,field 3; "+trees),
	"a first row that is unread": one(flexRows+`<div>`+each(div3, "<b>Ann</b>,<b>Lunch</b>,<b>Mon</b>; Bo,Report,Sun; Cy,Hello,Sat")+`</div>`,
		"field,field 2,field 3; Ann,Lunch,Mon; Bo,Report,Sun; Cy,Hello,Sat"),
	"tabs above the rows": one(flexRows+`<div class=top><b>Open</b><b>Closed</b></div><div>`+each(div3, trees)+`</div>`, "field,field 2,field 3; "+trees),
	"placed rows in two panes": one(flexRows+`<div class=r><div><b>Tree</b></div><div><b>Code</b></div><div><b>Height</b></div></div><div style=display:flex>`+
		`<div style=position:relative;width:120px;height:90px>`+each(`<div class=r style=position:absolute;top:%spx><div>%s</div></div>`, "30,Elm; 0,Oak; 60,Yew")+`</div>`+
		`<div style=position:relative;flex:1>`+each(`<div class=r style=position:absolute;top:%spx><div>%s</div><div>%s</div></div>`, "0,T-1,20; 30,T-2,15; 60,T-3,9")+
		`</div></div>`, allTrees),
	"pinned boxes": one(flexRows+`<div style=display:flex><div><div><b>Tree</b></div>`+each(`<div>%s</div>`, "Oak; Elm; Yew")+`</div><div style=overflow-x:auto>`+
		each(`<div class=r><div>%s</div><div>%s</div></div>`, "<b>Code</b>,<b>Height</b>; T-1,20; T-2,15; T-3,9")+`</div></div>`, allTrees),
}

const (
	tiles = `<style>article { display: inline-block; width: 150px } article > * { display: block }</style>`
	card3 = `<article><span>%s</span><span>%s</span><span>%s</span></article>`
	card4 = `<article><span>%s</span><span>%s</span><span>%s</span><span>%s</span></article>`
	card2 = `<article><span>%s</span><span>%s</span></article>`
)

var cardCases = map[string]listCase{
	"a badge on the first card": one(tiles+each(card4, "Rare,Ash,T-4,12")+each(card3, trees), "field 4,field,field 2,field 3; Rare,Ash,T-4,12; ,Oak,T-1,20; ,Elm,T-2,15; ,Yew,T-3,9"),
	"a badge and no height": one(tiles+each(card3, trees+"; Rare,Ash,T-4")+each(card2, "Fir,31"),
		"field,field 2,field 3,field 4; Oak,T-1,20,; Elm,T-2,15,; Yew,T-3,9,; Ash,T-4,,Rare; Fir,,31,"),
	"a badge after the name": one(tiles+each(card3, trees)+each(card4, "Ash,Rare,T-4,12; Fir,Rare,T-5,31"),
		"field,field 2,field 3,field 4; Oak,T-1,20,; Elm,T-2,15,; Yew,T-3,9,; Ash,T-4,12,Rare; Fir,T-5,31,Rare"),
	"a badge only on a later page": {
		[]string{tiles + each(card3, trees), tiles + each(card4, "Rare,Ash,T-4,12; -20%,Fir,T-5,31")},
		"field,field 2,field 3,field 4; Oak,T-1,20,; Elm,T-2,15,; Yew,T-3,9,; Ash,T-4,12,Rare; Fir,T-5,31,-20%",
	},
	"a badge only on the first page": {
		[]string{tiles + each(card4, "Rare,Ash,T-4,12; Rare,Fir,T-5,31"), tiles + each(card3, "Oak,T-1,20")},
		"field,field 2,field 3,field 4; Rare,Ash,T-4,12; Rare,Fir,T-5,31; ,Oak,T-1,20",
	},
	"a word among numbers": one(tiles+each(card3, trees+"; 3 Kings,T-4,Unknown"), "field,field 2,field 3; "+trees+"; 3 Kings,T-4,Unknown"),
	"classes that only style": one(tiles+each(`<article><p class="text-sm p-1">%s<p class="text-sm p-2">%s</article>`, "Oak,Ann; Elm,Bo; Yew,Cy")+
		`<article><p class="text-sm p-3">Rare<p class="text-sm p-1">Ash</article><article><p class="text-sm p-2">Di</article>`,
		"field,field 2,field 3; Oak,Ann,; Elm,Bo,; Yew,Cy,; Ash,,Rare; ,Di,"),
	"an old price beside the new": one(tiles+each(`<article><h3>%s</h3><p class=price>%s</article>`, "Oak,$20; Elm,<del>$19</del> <ins>$15</ins>; Yew,$9"),
		"title,price,price 2; Oak,$20,; Elm,$15,$19; Yew,$9,"),
	"labelled values": one(tiles+each(`<article><h3>%s</h3><dl><dt>%s<dd>%s</dl></article>`, "Oak,Owner,Ann; Elm,Owner,Bo; Yew,Place,Gate"),
		"title,field,field 2,field 3,field 4; Oak,Owner,Ann,,; Elm,Owner,Bo,,; Yew,,,Place,Gate"),
	"cards that are buttons": one(`<div>`+each(`<div><button>%s</button></div>`, "Oak; Elm; Yew; Load more")+`</div>`, "field; Oak; Elm; Yew"),
	"links in a paragraph":   one(`<p>`+each(`<span><a href=#%[1]s>%[1]s</a></span>`, "Oak; Elm; Yew"), "field; Oak; Elm; Yew"),
	"labels in the text": one(tiles+each(card3, "Oak,Bark: red,Leaf: round; Elm,Bark: grey,Leaf: long; Yew,Leaf: thin,Seed: big; Ash,Bark: tan,Leaf: long"),
		"field,field 2,field 3,field 4; Oak,Bark: red,Leaf: round,; Elm,Bark: grey,Leaf: long,; Yew,,Leaf: thin,Seed: big; Ash,Bark: tan,Leaf: long,"),
	"a box for each line of tiles": one(tiles+`<div>`+each(card3, trees)+`</div><div>`+each(card3, moreTrees)+`</div>`, "field,field 2,field 3; "+trees+"; "+moreTrees),
	"a box for each batch": {
		[]string{`<ul>` + each(li3, trees) + `</ul>`, `<ul>` + each(li3, trees) + `</ul><ul>` + each(li3, moreTrees) + `</ul>`},
		"name,code,height; " + trees + "; " + trees + "; " + moreTrees,
	},
	"cards with a title and lines": one(each(`<div class=tree><h3>%s</h3><ul><li>%s<li>%s</ul></div>`, trees), "title,field; Oak,T-1, 20; Elm,T-2, 15; Yew,T-3, 9"),
	"cards on the way":             one(`<ul>`+each(li3, trees)+`<li aria-busy=true>Lorem<li aria-busy=true>Lorem<li>Loading…</ul>`, "name,code,height; "+trees),
	"cards with lists of their own": one(tiles+each(`<article><h3>%s</h3><ul><li class=tag>%s<li class=tag>%s</ul></article>`, "Oak,old,tall; Elm,sick,thin; Yew,low,dark"),
		"title,tag; Oak,old, tall; Elm,sick, thin; Yew,low, dark"),
}

const (
	north   = "Oak,T-1,20,North; Elm,T-2,15,North; Yew,T-3,9,North"
	south   = "Ash,T-4,12,South; Fir,T-5,31,South; Box,T-6,2,South"
	grouped = "Tree,Code,Height,group; " + north + "; " + south
	carded  = "name,code,height,group; " + north + "; " + south
)

var groupCases = map[string]listCase{
	"headings and subtotals": one(`<table><tr><th>Tree<th>Code<th>Height<tr><th colspan=3>▾ North <small>3</small>`+each(tr3, trees+"; Subtotal,,44")+
		`<tr><th colspan=3>▾ South <small>3</small>`+each(tr3, moreTrees+"; Subtotal,,45")+`</table>`, grouped),
	"plain headings over pages": {[]string{
		`<table>` + head + `<tr><td colspan=3>North` + each(tr3, "Oak,T-1,20; Elm,T-2,15") + `</table>`,
		`<table>` + head + each(tr3, "Yew,T-3,9") + `<tr><td colspan=3>South` + each(tr3, "Ash,T-4,12") + `</table>`,
		`<table>` + head + each(tr3, "Fir,T-5,31; Box,T-6,2") + `</table>`,
	}, grouped},
	"screens that overlap": {[]string{
		`<table>` + head + `<tr><th colspan=3>North` + each(tr3, trees) + `<tr><th colspan=3>South` + each(tr3, "Ash,T-4,12") + `</table>`,
		`<table>` + head + each(tr3, "Yew,T-3,9") + `<tr><th colspan=3>South` + each(tr3, moreTrees) + `</table>`,
	}, "Tree,Code,Height,group; " + north + "; Ash,T-4,12,South; Yew,T-3,9,North; " + south},
	"headings in the first cell": one(`<table>`+head+each(tr3, "<b>North</b>,,; "+trees+"; <b>South</b>,,; "+moreTrees)+`</table>`, grouped),
	"headings with sums":         one(`<table>`+head+`<tr><th colspan=2>North<td>44`+each(tr3, trees)+`<tr><th colspan=2>South<td>45`+each(tr3, moreTrees)+`</table>`, grouped),
	"the header under each heading": one(`<table>`+each(`<tr><th colspan=3>%s<tr><th>Tree<th>Code<th>Height`, "North")+each(tr3, trees)+
		each(`<tr><th colspan=3>%s<tr><th>Tree<th>Code<th>Height`, "South")+each(tr3, moreTrees)+`</table>`, grouped),
	"a heading at the end of a page": {[]string{
		`<table>` + head + `<tr><th colspan=3>North` + each(tr3, trees) + `<tr><th colspan=3>South</table>`, `<table>` + head + each(tr3, moreTrees) + `</table>`,
	}, grouped},
	"headings that are a toggle and a link": one(`<table>`+head+`<tr><td colspan=3><button>▾</button><a href=/n>North</a>`+each(tr3, trees)+
		`<tr><td colspan=3><button>▾</button><a href=/s>South</a>`+each(tr3, moreTrees)+`</table>`, grouped),
	"two levels": one(`<table>`+head+`<tr><th colspan=3>North<tr class=sub><th colspan=3>Gate`+each(tr3, "Oak,T-1,20")+`<tr class=sub><th colspan=3>Pond`+each(tr3, "Elm,T-2,15")+
		`<tr><th colspan=3>South`+each(tr3, "Ash,T-4,12")+`</table>`, "Tree,Code,Height,group,subgroup; Oak,T-1,20,North,Gate; Elm,T-2,15,North,Pond; Ash,T-4,12,South,"),
	"a table for each": one(`<h2>North</h2><table>`+head+each(tr3, trees)+`</table><h2>South</h2><table>`+head+each(tr3, moreTrees)+`</table><h2>West</h2><table>`+
		head+each(tr3, "Fig,T-7,3")+`</table>`, grouped+"; Fig,T-7,3,West"),
	"in a drawn table": one(flexRows+`<div><div class=top><b>Tree</b><b>Code</b><b>Height</b></div><div><h3>North</h3>`+each(div3, trees)+`</div><div><h3>South</h3>`+
		each(div3, moreTrees)+`</div></div>`, grouped),
	"between cards": one(`<div><h1>Trees</h1><h2>North</h2>`+each(`<div class=tree><b class=name>%s</b> <b class=code>%s</b> <b class=height>%s</b></div>`, trees)+`<h2>South</h2>`+
		each(`<div class=tree><b class=name>%s</b> <b class=code>%s</b> <b class=height>%s</b></div>`, moreTrees)+`</div>`, carded),
	"items that divide": one(`<ul><li><b>North</b>`+each(li3, trees)+`<li><b>South</b>`+each(li3, moreTrees)+`</ul>`, carded),
	"sections": one(tiles+`<section id=n><h2>North</h2><p>By the wall.<div>`+each(card3, trees)+`</div></section><section id=s><h2>South</h2><div>`+each(card3, moreTrees)+
		`</div></section><section id=w><h2>West</h2><div>`+each(card3, "Fig,T-7,3")+`</div></section>`, "field,field 2,field 3,group; "+north+"; "+south+"; Fig,T-7,3,West"),
	"cards straight under their headings": one(tiles+`<section><h2>North</h2>`+each(card3, trees)+`</section><section><h2>South</h2>`+each(card3, moreTrees)+`</section>`,
		"field,field 2,field 3,group; "+north+"; "+south),
	"nested lists": one(`<ul><li>North<ul><li>Oak<li>Elm</ul><li>South<ul><li>Ash<li>Fir<li>Box</ul></ul>`, "field,group; Oak,North; Elm,North; Ash,South; Fir,South; Box,South"),
	"containers over pages": {[]string{
		`<h1>Trees</h1><h2>North</h2><ul id=n>` + each(li3, "Oak,T-1,20; Elm,T-2,15") + `</ul><a href=?2 rel=next>Next</a>`,
		`<h1>Trees</h1><ul id=n>` + each(li3, "Yew,T-3,9") + `</ul><h2>South</h2><ul id=s>` + each(li3, moreTrees) + `</ul>`,
		`<h1>Trees</h1><h2>West</h2><ul id=w>` + each(li3, "Fig,T-7,3") + `</ul>`,
	}, carded + "; Fig,T-7,3,West"},
	"related cards under a lesser heading": one(`<h1>Trees</h1><ul>`+each(li3, trees)+`</ul><h3>Seen lately</h3><ul>`+each(li3, "Ash,T-4,12; Fir,T-5,31")+`</ul>`,
		"name,code,height; "+trees),
}
