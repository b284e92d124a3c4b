package skills_test

import (
	"fmt"
	"testing"

	"errand/internal/browser"
	"errand/internal/guard/secret"
)

func TestAPagePastTheSizeLimit(t *testing.T) {
	u := visit(t, fmt.Sprintf(`<div id=heap hidden></div><script>heap.innerHTML = '<i></i>'.repeat(%d)</script>`, browser.MaxElements), "/small", "Small page")
	u.sees(u.first, "errand reads at most", "smaller")
	u.refused("snapshot", nil, "errand reads at most")
	u.sees(u.do("navigate", args{"url": u.site.URL + "/small"}), "Small page")
}

// Listeners that are read through an isolated world crash the renderer on the next page.
func TestPagesWithInlineHandlersFollowEachOther(t *testing.T) {
	const handlers = `<a href="#" onclick="return false">Link</a><form onsubmit="return false"><input onchange="void 0"><select onchange="void 0"></select></form>
		<table><tr onclick="void 0"><td onclick="void 0"><span onclick="void 0">Cell</span></table><ul><li onclick="void 0">Item</ul><iframe onload="void 0"></iframe>`
	const using = `<script>for (const e of document.querySelectorAll('*')) { for (const key in e) e[key]; e.addEventListener('click', () => {}) }</script>`
	u := visit(t, handlers, "/next", handlers+using)
	for range 3 {
		u.sees(u.do("navigate", args{"url": u.site.URL + "/next"}), "Cell", "!crashed")
		u.sees(u.do("navigate", args{"url": u.site.URL}), "Cell", "!crashed")
	}
}

func TestSecretsAreTypedButNeverShown(t *testing.T) {
	const page = `<input aria-label=Code oninput="echo.textContent = 'You typed ' + this.value; console.log(this.value)" onblur="report(this.value)"><p id=echo></p><button>Away</button>`
	u := newUser(t, setting{Secrets: secret.NewVault(secret.Secret{Name: "PIN", Value: "s3cret &值"})}, page)
	u.do("navigate", args{"url": u.site.URL})
	u.sees(u.fill("Code", "{{secret.PIN}}"), "You typed {{secret.PIN}}", "!s3cret")
	u.click("Away")
	u.reported("s3cret &值")
	u.sees(u.do("evaluate", args{"function": "() => [...echo.textContent + document.querySelector('input').value].join('.')"}), "Y.o.u", "!3.c.r")
	u.sees(u.view(), `= "{{secret.PIN}}"`, "You typed {{secret.PIN}}")
	u.sees(u.do("console_messages", nil), "{{secret.PIN}}", "!s3cret")
	u.refused("type", args{"target": "input", "text": "{{secret.OTHER}}"}, "no secret OTHER")
	u.do("navigate", args{"url": u.site.Other})
	u.refused("type", args{"target": "input", "text": "{{secret.PIN}}"}, "first site of this run", u.site.Other)
}
