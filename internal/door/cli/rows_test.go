package cli_test

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"errand/internal/rig"
)

// ledger is a list of members on a server that keeps what was done to each. It holds one request, during which errand is killed.
type ledger struct {
	*person
	mu      sync.Mutex
	members []string
	deeds   []string
	fee     int
	// held is the request that gets no answer, and carriedOut says whether it takes effect.
	held       string
	carriedOut bool
	holding    chan struct{}
}

const ledgerScript = `<script>
	const post = (deed) => fetch('/do', { method: 'POST', body: deed });
	const drop = (name) => post('delete ' + name).then(() => document.querySelector('[data-name=' + name + ']').remove());
	function ask(name) { box.onclose = () => drop(name); box.showModal() }
	</script><dialog id=box>Really? <button onclick="box.close()">Delete</button></dialog>`

// newLedger serves each member as a row of a table or as a card, with controls in which NAME stands for the member.
func newLedger(t *testing.T, asCards bool, controls, steps string) *ledger {
	l := &ledger{person: newPerson(t), members: []string{"Ana", "Ben", "Cem", "Dov", "Eli"}, holding: make(chan struct{})}
	list, row := "<table><tr><th>Member<th>Fee<th>", `<tr data-name=NAME><td>NAME<td>FEE<td>`
	if asCards {
		list, row = "<ul>", `<li data-name=NAME><b class=name>NAME</b> <span class=fee>FEE</span> `
	}
	site := rig.NewSite(t, nil)
	site.HandleFunc("/list", func(w http.ResponseWriter, _ *http.Request) {
		l.mu.Lock()
		defer l.mu.Unlock()
		fmt.Fprint(w, "<!doctype html>", ledgerScript, list)
		for _, name := range l.members {
			fmt.Fprint(w, strings.NewReplacer("NAME", name, "FEE", fmt.Sprint(l.fee, " euros")).Replace(row+controls))
		}
	})
	site.HandleFunc("/member", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `<!doctype html>%s<button onclick="post('send %s')">Send</button><button onclick="post('close %[2]s')">Close</button>`,
			ledgerScript, r.FormValue("name"))
	})
	site.HandleFunc("/do", l.do)
	l.write("workflows/dues.yaml", fmt.Sprintf(`format: 1
name: dues
sites: ['%s']
effects: [send, delete]
steps:
  - {tool: browser_navigate, args: {url: '%[1]s/list'}}
  - {tool: browser_each, args: {steps: %s}}
`, site.URL, steps))
	return l
}

func (l *ledger) do(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	deed := string(body)
	l.mu.Lock()
	holds := deed == l.held
	if !holds || l.carriedOut {
		l.deeds = append(l.deeds, deed)
		l.members = slices.DeleteFunc(l.members, func(name string) bool { return deed == "delete "+name })
	}
	if holds {
		l.held = ""
	}
	l.mu.Unlock()
	if holds {
		close(l.holding)
		<-r.Context().Done()
	}
}

var unasked = []string{"--json", "--isolated", "--allow", "send,delete"}

func (l *ledger) killDuring(deed string, carriedOut bool) {
	l.held, l.carriedOut = deed, carriedOut
	running := l.start(append([]string{"workflow", "run", "dues"}, unasked...)...)
	select {
	case <-l.holding:
	case <-time.After(time.Minute):
		l.Error("the server never got", deed)
	}
	_ = running.Process.Kill()
	_ = running.Wait()
	l.leavesNothingBehind()
}

func (l *ledger) resume(code int, run string, verdict ...string) string {
	l.Helper()
	return l.run(code, slices.Concat([]string{"workflow", "resume", run}, verdict, unasked)...)
}

func (l *ledger) did(want string) {
	l.Helper()
	l.mu.Lock()
	defer l.mu.Unlock()
	if got := strings.Join(l.deeds, ", "); got != want {
		l.Errorf("the server did\n%s\nwant\n%s", got, want)
	}
}

const (
	sendButton  = `<button onclick="post('send NAME')">Send</button>`
	clickSend   = `{do: click, target: Send}`
	clickClose  = `{do: click, target: Close}`
	clickDelete = `{do: click, target: Delete}`
	allSent     = "send Ana, send Ben, send Cem, send Dov, send Eli"
	allDeleted  = "delete Ana, delete Ben, delete Cem, delete Dov, delete Eli"
	allClosed   = "send Ana, close Ana, send Ben, close Ben, send Cem, close Cem, send Dov, close Dov, send Eli, close Eli"
)

func TestAKilledLoopGoesOnWithExactlyTheRest(t *testing.T) {
	const twoButtons = sendButton + `<button onclick="post('close NAME')">Close</button>`
	for name, c := range map[string]struct {
		cards                 bool
		controls, steps, held string
		carriedOut            bool
		want                  string
	}{
		"after a row":         {false, sendButton, clickSend, "send Cem", true, allSent},
		"before a row":        {false, sendButton, clickSend, "send Cem", false, allSent},
		"one card is left":    {true, `<button onclick="drop('NAME')">Delete</button>`, clickDelete, "delete Dov", true, allDeleted},
		"no card is left":     {true, `<button onclick="drop('NAME')">Delete</button>`, clickDelete, "delete Eli", true, allDeleted},
		"after a first step":  {false, twoButtons, clickSend + "," + clickClose, "send Ben", true, allClosed},
		"before a last step":  {false, twoButtons, clickSend + "," + clickClose, "close Ben", false, allClosed},
		"the browser asks":    {false, `<button onclick="confirm('Delete?') && drop('NAME')">Delete</button>`, clickDelete + ", accept", "delete Ben", false, allDeleted},
		"the page asks again": {false, `<button onclick="ask('NAME')">Delete</button>`, clickDelete + "," + clickDelete, "delete Ben", false, allDeleted},
	} {
		t.Run(name, func(t *testing.T) {
			if name != "after a row" && name != "the page asks again" && name != "one card is left" {
				rig.Long(t)
			}
			t.Parallel()
			l := newLedger(t, c.cards, c.controls, "["+c.steps+"]")
			l.killDuring(c.held, c.carriedOut)
			_, member, _ := strings.Cut(c.held, " ")
			rig.Contains(t, l.resume(1, "1"), `for the row \"`+member, "may or may not have happened", "!Ana")
			l.resume(0, "1", map[bool]string{true: "--happened", false: "--did-not-happen"}[c.carriedOut])
			l.did(c.want)
		})
	}
}

func TestARowThatChangedDuringTheBreakIsNotCalledDone(t *testing.T) {
	t.Parallel()
	l := newLedger(t, false, sendButton, "["+clickSend+"]")
	l.killDuring("send Ben", true)
	l.fee = 5
	rig.Contains(t, l.resume(1, "1", "--happened"), "2 done, 0 skipped, 3 failed", "its text has changed")
	l.fee, l.members = 0, []string{"Ana", "Ben", "Cem", "Eli"}
	l.resume(0, "2")
	l.did("send Ana, send Ben, send Cem, send Eli")
}

func TestARowThatIsHalfDoneOnItsOwnPageIsLeftToThePerson(t *testing.T) {
	t.Parallel()
	l := newLedger(t, false, `<a href="/member?name=NAME">Details</a> <button>Close</button>`, "[{do: click, target: Details},"+clickSend+","+clickClose+"]")
	l.killDuring("send Dov", true)
	rig.Contains(t, l.resume(1, "1", "--happened"), "4 done, 0 skipped, 1 failed", "it is half done")
	l.resume(0, "2", "--skip-row")
	l.did(strings.Replace(allClosed, ", close Dov", "", 1))
}

func TestSkippingARowOfAListLeavesTheOthersToDo(t *testing.T) {
	t.Parallel()
	l := newLedger(t, false, sendButton, "["+clickSend+"]")
	l.killDuring("send Ben", false)
	l.resume(0, "1", "--skip-row")
	l.did("send Ana, send Cem, send Dov, send Eli")
}

func TestARowsStepsPassTheGateAndStandInTheJournal(t *testing.T) {
	t.Parallel()
	l := newLedger(t, false, sendButton, "["+clickSend+"]")
	l.run(0, append([]string{"workflow", "run", "dues"}, unasked...)...)
	rig.Contains(t, l.run(0, "runs", "show", "1"), "For the row Eli | 0 euros", "send, allowed by the answer for browser_each")
	l.run(0, "workflow", "save", "1", "again")
	rig.Contains(t, l.run(0, "workflow", "show", "again"), "each", "!browser_click", "!- click")
	l.write("policy.yaml", "rules: [{tools: [browser_click], effects: [send], then: deny}]")
	rig.Contains(t, l.run(1, append([]string{"workflow", "run", "dues"}, unasked...)...), "declined")
	l.did(allSent)
}
