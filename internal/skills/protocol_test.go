package skills_test

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"testing"

	"errand/internal/browser"
	"errand/internal/rig"
)

func TestHalfACharacter(t *testing.T) {
	u := visit(t, `<button id=cut onclick="confirm(half)"></button><script>half = 'Nice 😀'.slice(0, 6); cut.append(half); console.error(half)</script>`)
	u.sees(u.first, "Nice \ufffd")
	u.sees(u.do("console_messages", nil), "Nice \ufffd")
	u.sees(u.do("evaluate", args{"function": "() => ({z: half, a: '😀'})"}), "Nice \ufffd", "😀")
	_, _ = u.try("evaluate", args{"function": "() => ({['😀'[0]]: 1, ['😀'[1]]: 2})"}) // the two names become one
	u.sees(u.click("Nice \ufffd"), "confirm \"Nice \ufffd\"")
}

func TestCookiesThatTheBrowserTreatsApart(t *testing.T) {
	u := visit(t, `<script>document.cookie = 'chip=salted; Secure; Partitioned'</script>`)
	u.sees(u.do("cookies", args{"action": "delete", "name": "chip"}), "Deleted 1")
	u.sees(u.do("cookies", args{"action": "list", "name": "chip"}), "No such cookies")
	u.refused("cookies", args{"action": "set", "name": "loose", "sameSite": "None"}, "must be secure")
}

func TestTheBodiesOfARedirect(t *testing.T) {
	u := visit(t, `<button onclick="fetch('/moved', {method: 'POST', body: 'the question'}).then((r) => r.text())">Ask</button>`)
	u.site.Handle("/moved", http.RedirectHandler("/slow?text=the+answer", http.StatusTemporaryRedirect))
	u.click("Ask")
	number := func(filter string) int {
		number, _ := strconv.Atoi(strings.Split(u.do("network_requests", args{"filter": filter}), ".")[0])
		return number
	}
	u.sees(u.do("network_request", args{"index": number("moved"), "part": "request-body"}), "the question")
	u.refused("network_request", args{"index": number("moved"), "part": "response-body"}, "redirect")
	u.sees(u.do("network_request", args{"index": number("slow"), "part": "response-body"}), "the answer")
}

func TestAPickerWithNoField(t *testing.T) {
	u := visit(t, `<button onclick="showOpenFilePicker()">Pick</button>`)
	reply := u.click("Pick")
	rig.Eventually(t, "word of the picker", func() bool {
		reply += u.view()
		return strings.Contains(reply, "picker") || strings.Contains(reply, "chooser")
	})
	u.sees(reply, "cannot answer", "!browser_file_upload")
}

func TestTabsThatAreTakenFromTheExtension(t *testing.T) {
	if !*overRelay {
		t.Skip("it needs -relay")
	}
	u := visit(t, `<a href=/paper>Paper</a> <a href=/popup target=_blank>Popup</a>`, "/popup", `<button onclick="window.close()">Close</button>`)
	u.site.HandleFunc("/paper", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "%PDF-1.1\n") })
	u.click("Popup")
	after := func(name string) (replies string) {
		replies = u.click(name)
		rig.Eventually(t, "word of the tab", func() bool {
			result, _ := u.try("snapshot", nil)
			replies += result.Text
			return strings.Contains(replies, " closed.") || strings.Contains(replies, "still open")
		})
		return replies
	}
	u.sees(after("Close"), "Tab 1 closed.")
	u.sees(after("Paper"), "Tab 0 is still open", "PDFs")
}

// The browser removes a group with its last tab, which may be at the moment that another tab joins it.
func TestTabsOpenWhileOthersClose(t *testing.T) {
	if !*overRelay {
		t.Skip("it needs -relay")
	}
	var lines sync.WaitGroup
	for range 2 {
		opened, err := relayed(t.Context(), t, browser.ContextOptions{})
		if err != nil {
			t.Fatal(err)
		}
		lines.Go(func() {
			for range 25 {
				if _, err := opened.NewTab(t.Context()); err != nil {
					t.Error(err)
					return
				}
				closeTabs(opened)
			}
		})
	}
	lines.Wait()
}
