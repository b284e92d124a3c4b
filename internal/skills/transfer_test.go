package skills_test

import (
	"os"
	"path/filepath"
	"testing"

	"errand/internal/guard"
)

func TestDragging(t *testing.T) {
	u := visit(t, `<div draggable=true ondragstart="event.dataTransfer.setData('text/plain', 'card 7')">Native card</div>
		<div id=thumb style="cursor: grab; user-select: none" onpointerdown="window.held = true">Pointer card</div>
		<div style="margin-top: 1500px; height: 80px" ondragover="event.preventDefault()" ondrop="report(event.dataTransfer.getData('text/plain'))"
			onpointerup="if (window.held) report('carried'); held = false">Finished</div>`)
	u.do("drag", args{"startTarget": u.ref("Native card"), "endTarget": u.ref("Finished")})
	u.do("drag", args{"startRef": u.ref("Pointer card"), "endRef": u.ref("Finished")})
	u.reported("card 7", "carried")
}

func TestGivingFilesToAPage(t *testing.T) {
	u := visit(t, `<label>Attach <input type=file hidden onchange="this.files[0].text().then(report)"></label>
		<div id=zone style="height: 80px" ondragover="event.preventDefault()"
			ondrop="event.preventDefault(); report(event.dataTransfer.files[0]?.name ?? event.dataTransfer.getData('text/plain'))">Drop here</div>`)
	path := filepath.Join(t.TempDir(), "报告 1.txt")
	if err := os.WriteFile(path, []byte("contents"), 0o600); err != nil {
		t.Fatal(err)
	}
	u.refused("file_upload", args{"paths": path}, "no file chooser is open")
	u.sees(u.click("Attach"), "browser_file_upload")
	u.refused("file_upload", args{"paths": path + ".absent"}, "cannot read a file")
	u.refused("file_upload", args{"paths": []string{path, path}}, "takes one file")
	u.do("file_upload", args{"paths": path})
	u.do("drop", args{"target": "#zone", "paths": path})
	u.do("drop", args{"target": "#zone", "data": args{"text/plain": "words"}})
	u.answer = func() guard.Answer { return guard.No }
	u.refused("drop", args{"target": "#zone", "paths": path}, "declined")
	u.reported("contents", "报告 1.txt", "words")
}

func TestFillingAForm(t *testing.T) {
	u := visit(t, `<form><input name=name aria-label=Name><select name=size aria-label=Size><option>S<option>L</select>
		<input type=checkbox name=gift aria-label=Gift><input type=checkbox name=news aria-label=News checked>
		<input type=range name=level aria-label=Level max=9></form><button onclick="report(new URLSearchParams(new FormData(document.forms[0])))">Look</button>`)
	field := func(name string, value any) args { return args{"target": u.ref(name), "name": name, "value": value} }
	u.sees(u.do("fill_form", args{"fields": []args{field("Name", "Mei"), field("Size", "L"), field("Gift", true), field("News", "true"), field("Level", 3)}}), "Filled 5 fields")
	u.refused("fill_form", args{"fields": []args{field("News", false), field("Size", "XL")}}, "filled 1 of 2", "S; L")
	u.click("Look")
	u.reported("name=Mei&size=L&gift=on&level=3")
}

func TestActingByCoordinates(t *testing.T) {
	u := visit(t, `<body style="margin: 0"><canvas width=300 height=200 style="display: block"
		onmousedown="report('down ' + event.x + ',' + event.y)" onmouseup="report('up ' + event.x + ',' + event.y)"></canvas>
		<button style="width: 100px; height: 50px" onclick="report('deleted')">Delete all</button>`)
	u.do("mouse_click_xy", args{"x": 20, "y": 30})
	u.do("mouse_drag_xy", args{"startX": 10, "startY": 10, "endX": 200, "endY": 100})
	u.refused("mouse_click_xy", args{"x": 9000, "y": 30}, "outside the viewport")
	u.answer = func() guard.Answer { return guard.No }
	u.refused("mouse_click_xy", args{"x": 50, "y": 225}, "declined", "Delete all")
	u.reported("down 20,30", "up 20,30", "down 10,10", "up 200,100")
}
