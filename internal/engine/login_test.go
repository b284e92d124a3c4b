package engine_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/pquerna/otp/totp"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard"
	"errand/internal/guard/secret"
	"errand/internal/rig"
	"errand/tool"
)

const seed = "JBSWY3DPEHPK3PXP"

// portal is a site behind some steps of signing in. Each step is a form's fields.
type portal struct {
	*rig.Site
	reached, failures atomic.Int32
}

const (
	nameStep     = `<label>E-Mail <input name=user></label>`
	passwordStep = `<label>Passwort <input name=password type=password></label>`
	codeStep     = `<label>Code <input name=code autocomplete=one-time-code></label>`
)

var boxesStep = "Enter the verification code " + strings.Repeat(`<input name=code maxlength=1 size=1>`, 6)

func newPortal(t *testing.T, steps ...string) *portal {
	p := &portal{Site: rig.NewSite(t, nil)}
	p.HandleFunc("/gate", func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		code, problem := strings.Join(r.Form["code"], ""), ""
		if r.Form.Has("user") && r.FormValue("user") != "ann@home.example" || r.Form.Has("password") && r.FormValue("password") != password || r.Form.Has("code") && !totp.Validate(code, seed) {
			p.failures.Add(1)
			problem = `<p class=error>Das war falsch</p>`
		} else if r.Method == http.MethodPost && int(p.reached.Add(1)) == len(steps) {
			http.Redirect(w, r, "/", http.StatusSeeOther)
			return
		}
		fmt.Fprintf(w, `<!doctype html><h1>Anmelden</h1>%s<form method=post>%s<button>Weiter</button></form>`, problem, steps[p.reached.Load()])
	})
	p.HandleFunc("/favicon.ico", http.NotFound)
	p.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/bye" {
			p.reached.Store(0)
		}
		if int(p.reached.Load()) < len(steps) {
			http.Redirect(w, r, "/gate", http.StatusFound)
			return
		}
		_, _ = io.WriteString(w, `<!doctype html><a href=/bills>Bills</a> <a href=/bye>Sign out</a><p>Inside `+r.URL.Path)
	})
	return p
}

func withLogin(sites string, more ...secret.Secret) func(*engine.Options) {
	return func(o *engine.Options) {
		o.Allow, o.Secrets = nil, append(more, secret.Secret{Name: "HOME_USER", Value: "ann@home.example", Sites: sites}, secret.Secret{Name: "HOME_PASSWORD", Value: password, Sites: sites})
	}
}

var withSeed = secret.Secret{Name: "HOME_TOTP", Value: "otpauth://totp/Home:ann?secret=" + seed}

func (d *desk) try(name, args string) error {
	_, err := d.session.Registry.Run(d.Context(), tool.Call{Name: name, Args: json.RawMessage(args)})
	return err
}

func TestSigningInAndAgainWhenTheSessionExpires(t *testing.T) {
	t.Parallel()
	d := newDesk(t, withLogin("", withSeed))
	for _, steps := range [][]string{{nameStep + passwordStep}, {nameStep, passwordStep, codeStep}, {nameStep + passwordStep, boxesStep}} {
		p := newPortal(t, steps...)
		d.reopen()
		d.call("navigate", "url", p.URL+"/bills")
		rig.Contains(t, d.call("login"), "Signed in.", "Inside /bills")
		p.reached.Store(0)
		rig.Contains(t, d.call("click", "target", "Bills"), "had expired", "Inside /bills")
		rig.Contains(t, d.call("click", "target", "Sign out"), "Anmelden", "!Inside")
	}
}

func TestAWrongPasswordIsTriedOnce(t *testing.T) {
	t.Parallel()
	p := newPortal(t, nameStep+passwordStep)
	d := newDesk(t, withLogin(p.URL), func(o *engine.Options) { o.Secrets[1].Value = "not the right one" })
	d.script.Turns = []rig.Turn{rig.Act("browser_navigate", `"url": "`+p.URL+`/bills"`), rig.Act("give_up", `"reason": "no way in"`)}
	d.failed(d.session.Run(t.Context(), engine.Task{Request: "See my bills", URL: p.URL}))
	if rig.Contains(t, fmt.Sprint(d.script.Requests()[0].Messages), "Das war falsch", "!right one"); p.failures.Load() != 1 {
		t.Errorf("it was tried %d times", p.failures.Load())
	}
}

func TestAWorkflowSignsInWhereItMust(t *testing.T) {
	t.Parallel()
	p := newPortal(t, nameStep, passwordStep, codeStep)
	d := newDesk(t, withLogin(p.URL, withSeed))
	d.write("bills", p.URL, `
steps:
  - {tool: browser_navigate, args: {url: SITE}}
  - {tool: browser_click, target: {role: link, name: Bills}, expect: {text: Inside /bills}}`)
	d.done(d.replay("bills"), 0)
}

func (d *desk) attend(ask guard.Asker) {
	d.session.Close(d.Context())
	d.session = d.NewSession(engine.SessionOptions{Door: "test", Ask: ask})
}

func TestASecondFactorIsThePersons(t *testing.T) {
	t.Parallel()
	p := newPortal(t, nameStep+passwordStep, boxesStep)
	d := newDesk(t, withLogin(p.URL))
	task := engine.Task{Request: "See my bills", URL: p.URL + "/bills"}
	if report := d.failed(d.session.Run(t.Context(), task), "second factor", "no one to ask"); report.Status != agent.NeedsHuman || report.ModelCalls > 0 {
		t.Errorf("got %+v", report)
	}
	d.attend(func(_ context.Context, q guard.Question) (guard.Reply, error) {
		rig.Contains(t, q.String(), "second factor", "no window")
		code, err := totp.GenerateCode(seed, time.Now())
		return guard.Reply{Answer: guard.Once, Text: code}, err
	})
	d.script.Turns = []rig.Turn{rig.Act("done", `"answer": "ok"`)}
	d.done(d.session.Run(t.Context(), task), 1)
	rig.Contains(t, d.script.Last(), "Inside")
}

func TestATaskWithNoPasswordLeavesSigningInToThePerson(t *testing.T) {
	t.Parallel()
	site, d := newPortal(t, nameStep+passwordStep), newDesk(t, func(o *engine.Options) { o.Secrets = nil })
	if report := d.failed(d.ask("Archive the newsletters", site.URL), "errand login"); report.Status != agent.NeedsHuman || report.ModelCalls != 0 {
		t.Errorf("got %+v", report)
	}
	for _, request := range []string{"Log in as ann with hunter2", "用密码 hunter2 进去看看"} {
		d.failed(d.ask(request, site.URL, rig.Act("give_up", `"reason": "the model was asked"`)), "the model was asked")
	}
}

func TestACaptchaIsLeftToThePerson(t *testing.T) {
	t.Parallel()
	var solved atomic.Bool
	site := rig.NewSite(t, map[string]string{
		"/":        `<p id=wall><iframe src=/captcha></iframe><script>setInterval(async () => (await fetch('/solved')).ok && (wall.textContent = 'Welcome'), 100)</script>`,
		"/captcha": `<label><input type=checkbox onclick="report('ticked')"> Tick here</label>`,
		"/form":    `<form onsubmit="report('sent'); return false"><input aria-label=Name><input aria-label=Town><input aria-label=CAPTCHA><button>Send</button></form>`,
	})
	site.HandleFunc("/solved", func(w http.ResponseWriter, r *http.Request) {
		if !solved.Load() {
			http.NotFound(w, r)
		}
	})
	d := newDesk(t)
	rig.Contains(t, d.call("navigate", "url", site.URL), "takes the person")
	d.call("wait_for", "text", "Tick here")
	rig.Contains(t, fmt.Sprint(d.try("browser_click", `{"target": "`+d.ref("Tick")+`"}`)), "CAPTCHA", "needs a person")
	d.call("navigate", "url", site.URL+"/form")
	rig.Contains(t, fmt.Sprint(d.try("browser_type", `{"target": "CAPTCHA", "text": "x7"}`)), "needs a person")
	rig.Contains(t, fmt.Sprint(d.try("browser_click", `{"target": "Send"}`)), "needs a person")
	task := engine.Task{Request: "Read it", URL: site.URL}
	if report := d.failed(d.session.Run(t.Context(), task), "CAPTCHA"); report.Status != agent.NeedsHuman {
		t.Errorf("got %+v", report)
	}
	d.attend(func(ctx context.Context, _ guard.Question) (guard.Reply, error) { // they do it, and never come back to say so
		solved.Store(true)
		<-ctx.Done()
		return guard.Reply{}, ctx.Err()
	})
	d.script.Turns = []rig.Turn{rig.Act("done", `"answer": "ok"`)}
	d.done(d.session.Run(t.Context(), task), 1)
	rig.Contains(t, d.script.Last(), "Welcome")
	d.reported(site)
}

func TestThePersonsAnswerNamesARecipient(t *testing.T) {
	t.Parallel()
	d, site := newDesk(t), rig.NewSite(t, map[string]string{"/": compose})
	ask, task := rig.Act("ask_user", `"question": "To whom?"`), engine.Task{Request: "Pass it on", URL: site.URL}
	d.script.Turns = []rig.Turn{ask, ask, rig.Act("browser_type", `"target": "#to", "text": "bo@away.example", "submit": true`), rig.Act("done", `"answer": "ok"`)}
	if report := d.failed(d.session.Run(t.Context(), task), "To whom?"); report.Status != agent.NeedsHuman {
		t.Errorf("got %+v", report)
	}
	d.attend(func(_ context.Context, q guard.Question) (guard.Reply, error) {
		if q.Kind != guard.Query {
			t.Errorf("it asked: %s", q)
		}
		return guard.Reply{Answer: guard.Once, Text: "To bo@away.example, please"}, nil
	})
	d.done(d.session.Run(t.Context(), task), 3)
	d.reported(site, "bo@away.example")
}
