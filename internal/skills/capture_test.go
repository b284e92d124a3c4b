package skills_test

import (
	"context"
	"strings"
	"testing"

	"errand/internal/rig"
	"errand/model"
)

func TestCapturingManyPages(t *testing.T) {
	u := visit(t, shop, "/hop", `<title>../../Same: name</title>Teapot page`, "/kettle", `<title>../../Same: name</title>Kettle page <img src=/lost.png>`)
	u.sees(u.do("capture", args{"urls": []string{u.site.URL + "/hop", rig.DeadURL(), u.site.URL + "/kettle"}, "filename": "{{title}}.md"}),
		"Saved 2 of 3", "nothing is listening", "1 broken image")
	u.sees(u.file("Same-name.md"), "Teapot page")
	u.sees(u.file("Same-name-2.md"), "Kettle page")
	u.do("extract", nil)
	u.sees(u.do("capture", args{"from": "rows", "filename": "shots/{{n}}-{{price}}.png"}), "Saved 3 of 3", "404 Not Found")
	u.sees(u.file("shots/2-30.png")[:4], "PNG")
}

func TestSubmittingByLabels(t *testing.T) {
	u := visit(t, `<form onsubmit="if (code.value === 'ok') { report(new URLSearchParams(new FormData(this))); this.reset(); problem.textContent = ''; this.after('Thanks') } else problem.textContent = 'Unknown code'; return false">
		<label>Full name: * <input name=name required></label><label>E-mail <input name=mail type=email></label><label>Code <input id=code></label>
		<label>Country <select name=land onchange="extra.hidden = false"><option>Norway<option>中国</select></label><label id=extra hidden>City <input name=city></label>
		<fieldset><legend>Size</legend><label><input type=radio name=size value=s checked>Small</label><label><input type=radio name=size value=l>Large</label></fieldset>
		<label><input type=checkbox name=terms> I accept the terms</label><p id=problem class=field-error></p><button>Register</button></form>`)
	u.refused("submit_form", args{"values": args{"Shoe": 43}}, `no field is called "Shoe"`, `"E-mail"`, "submitted nothing")
	u.refused("submit_form", args{"values": args{"Size": "Huge"}}, `"Small", "Large"`)
	u.refused("submit_form", args{"values": args{"email": "not one"}}, "did not accept", `"Full name: *" [`, `"E-mail" [`, "@")
	values := args{"full name": "Mei", "email": "m@example.com", "code": "bad", "City": "上海", "Country": "中国", "Size": "Large", "terms": "yes"}
	u.refused("submit_form", args{"values": values}, "Unknown code")
	values["code"] = "ok"
	u.sees(u.do("submit_form", args{"values": values}), "Thanks")
	u.reported("name=Mei&mail=m%40example.com&land=%E4%B8%AD%E5%9B%BD&city=%E4%B8%8A%E6%B5%B7&size=l&terms=on")
}

func TestObserving(t *testing.T) {
	u := visit(t, `<p id=state>Idle</p><button onclick="setTimeout(() => state.textContent = 'Export ready', 1200)">Start</button>`)
	u.sees(u.do("observe", args{"seconds": 0.3, "until": "ready"}), "has NOT appeared")
	u.click("Start")
	u.sees(u.do("observe", args{"until": "ready"}), `"ready" is there`, "Export ready")
}

const canvas = `<canvas id=board width=500 height=120></canvas><script>const pen = board.getContext('2d'); pen.font = '32px sans-serif'; pen.fillText('Invoice total 4821', 10, 50)</script>`

func TestReadingPictures(t *testing.T) {
	u := visit(t, canvas)
	u.sees(u.do("ocr", args{"target": "#board"}), "Invoice total 4821", "!Read without")
	u.refused("ocr", args{"languages": "xyz"}, "no data for xyz")
	t.Setenv("PATH", "")
	u.refused("ocr", nil, "needs Tesseract", "errand setup --ocr")
}

func TestAVisionModelGetsOnePicture(t *testing.T) {
	u := newUser(t, setting{Chat: func(ctx context.Context, request model.Request) (model.Reply, error) {
		if first := request.Messages[1]; len(request.Messages) != 4 || len(first.Images) != 1 || !strings.HasPrefix(string(first.Images[0]), "\x89PNG") {
			t.Errorf("got %d messages, and %d pictures before the question", len(request.Messages), len(first.Images))
		}
		return rig.Say("A total.")(ctx, request)
	}}, canvas)
	u.do("navigate", args{"url": u.site.URL})
	for range 2 {
		u.sees(u.do("look", args{"question": "What is drawn?"}), "A total.")
	}
}

func TestComparingScreenshots(t *testing.T) {
	u := visit(t, `<style>div { position: absolute; width: 50px; height: 40px }</style><div id=a style="left: 100px; top: 100px"></div><div id=b style="left: 600px; top: 400px"></div>Text`)
	u.do("take_screenshot", args{"filename": "before.png"})
	u.sees(u.do("compare_screenshots", args{"before": "before.png"}), "the same")
	u.do("evaluate", args{"function": "() => a.style.background = b.style.background = 'green'"})
	u.sees(u.do("compare_screenshots", args{"before": "before.png", "filename": "marked.png"}), "2 regions changed", "50×40 at 100, 100\n50×40 at 600, 400")
	u.sees(u.do("compare_screenshots", args{"before": "before.png", "after": "marked.png"}), "56×46 at 97, 97")
}

func TestTellingBadPagesFromGood(t *testing.T) {
	for page, want := range map[string]string{
		`<div id=app></div>`: "blank", `<h1>502 Bad Gateway</h1>`: "an error page", `<h1>页面不存在</h1>`: "an error page", `Fine <img src=/lost.png alt=Logo>`: "1 broken image",
		canvas: "No problem", `<h1>500 recipes for soup</h1><p>If an error occurs, stir.`: "No problem",
	} {
		u := visit(t, page)
		u.sees(u.do("check_page", nil), want)
	}
}
