package cli_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"testing"

	"errand/internal/rig"
	"errand/internal/service"
	"errand/internal/service/jobs"
	"errand/internal/store"
)

func personOn(t testing.TB, database string) *person {
	p := newPerson(t)
	p.env = append(p.env, "ERRAND_LISTEN=127.0.0.1:0", "ERRAND_DATABASE="+database)
	return p
}

// background starts a command that runs until the test ends.
func (p *person) background(args ...string) *process {
	running := p.start(args...)
	p.Cleanup(func() {
		if _ = running.Wait(); p.Failed() {
			p.Log(args, &running.stderr)
		}
		p.leavesNothingBehind()
	})
	return running
}

func (p *person) serve(args ...string) (*process, service.Address) {
	running := p.background(append([]string{"serve"}, args...)...)
	var address service.Address
	rig.Eventually(p, "the service", func() bool {
		address, _ = service.Find(p.home)
		return address.PID == running.Process.Pid
	})
	return running, address
}

func (r *process) kill() {
	_ = r.Process.Kill()
	_ = r.Wait()
}

func fetch[T any](t testing.TB, address service.Address, path string) (reply T) {
	t.Helper()
	if err := address.Call(t.Context(), http.MethodGet, "/api/"+path, nil, &reply); err != nil {
		t.Fatal(err)
	}
	return reply
}

func question(t testing.TB, address service.Address) (id string) {
	t.Helper()
	rig.Eventually(t, "a question", func() bool {
		for _, q := range fetch[struct{ Questions []store.Question }](t, address, "approvals").Questions {
			if q.Waiting {
				id = fmt.Sprint(q.ID)
			}
		}
		return id != ""
	})
	return id
}

func TestAQuestionParksARunThroughARestart(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		p, site := personOn(t, database), rig.NewSite(t, map[string]string{"/": guestBook})
		p.write("workflows/sign.yaml", signing(site.URL))
		rig.Contains(t, p.run(0, "schedule", "add", "sign", "--set", "guest=李", "--in", "1s"), "sign: workflow sign, once", "Next: ")
		first, address := p.serve()
		question(t, address)
		rig.Contains(t, p.run(2, "schedule", "run", "sign"), "do not overlap")
		p.run(0, "service", "stop")
		first.ends(0)
		_, address = p.serve()
		p.sees(site)
		p.run(0, "approvals", "allow", question(t, address))
		rig.Contains(t, p.run(0, "runs", "watch", "1")+p.run(0, "schedule", "list"), "click", "1 done")

		rig.Contains(t, p.run(0, "workflow", "run", "sign", "--set", "guest=Ann", "--detach"), "Run 2 is queued")
		question(t, address)
		p.run(0, "runs", "cancel", "2")
		if report := p.start("runs", "watch", "2", "--json").report(130); report.Status != "cancelled" {
			t.Errorf("%+v", report)
		}
		p.run(0, "workflow", "run", "sign", "--set", "guest=Bo", "--allow", "send") // by way of the service, which has the profile
		p.sees(site, "李", "Bo")
		rig.Contains(t, p.run(0, "schedule", "rm", "sign")+p.run(1, "schedule", "pause", "sign"), "is removed", "no such schedule")
	})
}

func TestAWatchTellsAWebhookUntilItListens(t *testing.T) {
	rig.EachDatabase(t, func(t *testing.T, database string) {
		p, site, page, hook := personOn(t, database), rig.NewSite(t, nil), &rig.Changing{}, &rig.Inbox{Refusals: 2}
		site.Handle("/lamp", page)
		site.Handle("/hook", hook)
		const lamp = `<h1>Lamp</h1><p class=price>%s</p><p id=ad></p><script>ad.append('Offer ', Math.random())</script><table><tr><th>Shop<th>Stock<tr><td>North<td>%d<tr><td>South<td>1</table>`
		page.Set(fmt.Sprintf(lamp, "$90", 5))
		kinds := map[string][]string{"all": nil, "cheap": {"--target", ".price", "--when", "value < 80"}, "rows": {"--table"}, "looks": {"--screenshot", "--target", ".price"}}
		for name, flags := range kinds {
			p.run(0, append([]string{"watch", site.URL + "/lamp", "--name", name, "--webhook", site.URL + "/hook"}, flags...)...)
		}
		first, _ := p.serve()
		for id := range len(kinds) {
			rig.Contains(t, p.run(0, "runs", "watch", fmt.Sprint(id+1)), "first look")
		}
		rig.Contains(t, p.run(0, "schedule", "run", "all"), "Nothing has changed")
		page.Set(fmt.Sprintf(lamp, `$70 "&lt;b>"`, 4))
		rig.Contains(t, p.run(0, "schedule", "run", "cheap"), "- $90", "+ $70")
		rig.Eventually(t, "a try", func() bool { return len(hook.Bodies()) > 0 })
		first.kill()
		p.serve()
		rig.Eventually(t, "the delivery", func() bool { return len(hook.Bodies()) > 2 })
		var notice jobs.Notice
		if bodies := hook.Bodies(); json.Unmarshal([]byte(bodies[2]), &notice) != nil || bodies[0] != bodies[2] || notice.Event != "changed" || notice.Text != "- $90\n+ $70 \"<b>\"" {
			t.Errorf("got %q", bodies)
		}
		rig.Contains(t, p.run(0, "schedule", "run", "all"), "+ $70", "!Offer")
		rig.Contains(t, p.run(0, "schedule", "run", "rows"), "~ North, Stock: 5 → 4", "!South")
		rig.Contains(t, p.run(0, "schedule", "run", "looks"), "pixels at", "changes.png")
	})
}

func TestTheShellsSessionsLastBetweenCommands(t *testing.T) {
	t.Parallel()
	p, site := personOn(t, ""), rig.NewSite(t, map[string]string{"/": guestBook})
	defer p.leavesNothingBehind()
	defer p.run(0, "service", "stop")
	rig.Contains(t, p.run(2, "browser", "clik")+p.run(1, "service", "status"), "no verb", "not running")
	rig.Contains(t, p.run(0, "browser", "open", site.URL), "service has started", `"Guest" [e`)
	p.run(0, "browser", "--session", "other", "open", site.URL)
	p.run(0, "browser", "type", "Guest", "1=2")
	rig.Contains(t, p.run(3, "browser", "click", "Sign"), "--allow send")
	rig.Contains(t, p.run(0, "browser", "click", "Sign", "--allow", "send"), "Signed: 1=2")
	rig.Contains(t, p.run(0, "browser", "--session", "other", "snapshot"), "!Signed")
	rig.Contains(t, p.run(0, "browser", "save", "sign"), "Saved")
	rig.Contains(t, p.run(0, "browser", "close")+p.run(0, "browser", "sessions"), "other", "!default")
	p.sees(site, "1=2")
}

func TestOnlyThePersonLetsTheAgentSetASchedule(t *testing.T) {
	t.Parallel()
	p, site := personOn(t, ""), rig.NewSite(t, map[string]string{"/": "Weather"})
	p.withModel(rig.Act("errand_schedule", `"task": "Read the weather", "daily": "07:30"`), rig.Act("done", `"answer": "It is set."`))
	_, address := p.serve()
	p.run(0, "run", "Read the weather every morning at 7:30", "--url", site.URL, "--allow", "all", "--detach")
	id := question(t, address)
	rig.Contains(t, p.run(0, "schedule", "list"), "No schedules")
	p.run(0, "approvals", "allow", id)
	rig.Contains(t, p.run(0, "runs", "watch", "1")+p.run(0, "schedule", "list"), "It is set.", "read-the-weather", "cron 30 7 * * *")
}

func TestBadInputToTheService(t *testing.T) {
	t.Parallel()
	p, other := personOn(t, ""), personOn(t, "")
	_, address := p.serve()
	at, _ := url.Parse(address.URL)
	rig.Contains(t, p.run(1, "serve"), "already running", address.URL)
	for command, want := range map[string]string{
		"1 serve --listen " + at.Host:              "already in use: choose another",
		"2 serve --listen 7327":                    "HOST:PORT",
		"1 worker --database mysql://x":            "postgres://",
		"2 schedule add Look --cron 99":            "cannot read the cron line",
		"2 schedule add Look --daily 8 ":           "time of day",
		"2 schedule add Look --in 1h --zone CEST":  "no time zone",
		"2 schedule add expotr --in 1h":            "there is no workflow",
		"2 watch example.invalid --webhook ftp:/x": "a webhook is",
		"2 run Look --detach --max-steps 3":        "--max-steps",
		"1 runs cancel 9":                          "no such run",
		"1 worker --database " + strings.Replace(rig.DeadURL(), "http://", "postgres://me:hunter2@", 1): "cannot open the database",
	} {
		rig.Contains(t, other.run(int(command[0]-'0'), strings.Fields(command[2:])...), want, "!hunter2")
	}
	rig.Contains(t, other.run(0, "schedule", "list"), "No schedules")
	rig.Contains(t, other.run(0, "schedule", "add", "查看天气", "--in", "1h"), `the task "查看天气"`)
	for _, name := range []string{"token", "service.json"} {
		if info, err := os.Stat(p.home + "/" + name); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is open to others: %v", name, err)
		}
	}
}
