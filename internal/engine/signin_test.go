package engine_test

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard/secret"
	"errand/internal/rig"
)

const (
	clubForm = `<form method=post action=/session><label>User name <input name=user></label>
		<label>Password <input type=password name=password></label>
		<label><input type=checkbox name=stay> Stay signed in</label><button>Sign in</button></form>`
	courtFields = `<label>Court <input name=court id=court></label><label>Player <input name=player id=player></label>`
	courtForm   = `<form method=post action=/book>` + courtFields + `<button>Save booking</button></form>`
	// courtScript is that form in a page that sends it by itself, and calls refused() on a 401.
	courtScript = courtFields + `<button onclick="book()">Save booking</button><p id=said role=status></p><script>
		async function book() {
			const answer = await fetch('/book?script', {method: 'POST', body: new URLSearchParams({court: court.value, player: player.value})});
			if (answer.status == 401) return window.refused?.();
			if (!answer.redirected) said.textContent = await answer.text();
		}</script>`
	signInScript = `<script>const signIn = async () => (await fetch('/session?script', {method: 'POST', body: new URLSearchParams({user: user.value, password: word.value})})).ok</script>`
	scriptForm   = `<label>User name <input id=user></label><label>Password <input id=word type=password></label><button onclick="enter()">Sign in</button>`
)

var clubNews = `<form role=search><input type=search aria-label=Search></form><label>Newsletter <input></label>` +
	strings.Repeat(`<p>The nets on the upper courts are being renewed, and the lines will be painted next week.`, 40)

// club is a site where members book courts. Its one session is kept on the server, so that a test can end it.
type club struct {
	*rig.Site
	// inside and outside are its pages for a member and for a visitor. One that begins with a slash is a redirect.
	inside, outside map[string]string
	// refuse answers a visitor's booking.
	refuse http.HandlerFunc

	mu       sync.Mutex
	signedIn bool
	// endsAt is a request before which the session ends, once.
	endsAt string
	// log has the sign-ins and the bookings.
	log []string
}

func (c *club) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	w.Header().Set("Cache-Control", "no-store")
	if c.endsAt == strings.TrimSpace(r.URL.Path+" "+r.FormValue("court")) {
		c.signedIn, c.endsAt = false, ""
	}
	pages, byScript := c.outside, r.URL.Query().Has("script")
	switch {
	case r.URL.Path == "/session":
		c.signedIn = r.FormValue("user") == "ann" && r.FormValue("password") == password
		c.log = append(c.log, fmt.Sprint("in:", c.signedIn))
		if !c.signedIn && byScript {
			w.WriteHeader(http.StatusBadRequest)
		}
	case r.URL.Path == "/book" && !c.signedIn:
		c.refuse(w, r)
		return
	case r.URL.Path == "/book":
		c.log = append(c.log, r.FormValue("court")+r.FormValue("player"))
	}
	if c.signedIn {
		pages = c.inside
	}
	page := cmp.Or(pages[r.URL.Path], pages["*"])
	switch {
	case byScript:
		_, _ = io.WriteString(w, "Saved")
	case r.URL.Path == "/favicon.ico":
	case strings.HasPrefix(page, "/"):
		http.Redirect(w, r, page, http.StatusSeeOther)
	default:
		_, _ = io.WriteString(w, "<!doctype html><title>Club</title>"+page)
	}
}

// open serves the club, with a dashboard for its members unless it has pages of its own for that.
func (c *club) open(t *testing.T) *club {
	c.Site = rig.NewSite(t, nil)
	c.Handle("/", c)
	pages := map[string]string{
		"/session": "/home", "/home": `<a href=/courts>Courts</a>`, "/courts": courtForm, "/book": "/done",
		"/done": `<p role=status>Booking saved`, "*": "/home",
	}
	for path, page := range c.inside {
		pages[path] = page
	}
	if c.inside = pages; c.outside == nil {
		c.outside = map[string]string{"/gate": clubForm, "*": "/gate"}
	}
	if c.refuse == nil {
		c.refuse = redirectTo("/gate")
	}
	return c
}

func redirectTo(path string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, path, http.StatusSeeOther) }
}

// begin starts a day with an empty log.
func (c *club) begin(signedIn bool, endsAt string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.signedIn, c.endsAt, c.log = signedIn, endsAt, nil
}

func (c *club) logged(t testing.TB, want string) {
	t.Helper()
	c.mu.Lock()
	defer c.mu.Unlock()
	if got := strings.Join(c.log, " "); got != want {
		t.Errorf("the site has logged %q, want %q", got, want)
	}
}

func clubDesk(t *testing.T, word string, clubs ...*club) *desk {
	var sites []string
	for _, c := range clubs {
		sites = append(sites, c.URL)
	}
	return newDesk(t, func(o *engine.Options) {
		o.Secrets = []secret.Secret{
			{Name: "CLUB_USER", Value: "ann", Sites: strings.Join(sites, ",")},
			{Name: "CLUB_PASSWORD", Value: word, Sites: strings.Join(sites, ",")},
		}
	})
}

const bookCourt = `
params: {court: {}}
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: 'SITE%s'}}
  %s
  - {tool: browser_type, target: {role: textbox, name: Court}, args: {text: '{{court}}'}}
  - {tool: browser_type, target: {role: textbox, name: Player}, args: {text: Bo}}
  - {tool: browser_click, target: {role: button, name: Save booking}, effect: send, expect: {sent: true}}`

func courts(names ...string) (rows []map[string]any) {
	for _, name := range names {
		rows = append(rows, map[string]any{"court": name})
	}
	return rows
}

// hashApp shows its form at #/login, and then its dashboard.
const hashApp = signInScript + `<div id=app></div><template id=form>` + scriptForm + `</template><template id=book>` + courtScript + `</template><script>
	const enter = async () => { if (inside = await signIn()) location.hash = '/home' };
	const refused = window.refused = () => { inside = false; location.hash = '/login' };
	(onhashchange = () => {
		if (!inside && location.hash != '#/login') return location.hash = '/login';
		const part = document.getElementById({'#/login': 'form', '#/courts': 'book'}[location.hash]);
		app.replaceChildren(part ? document.importNode(part.content, true) : 'Dashboard');
	})()</script>`

// dialogApp asks in a dialog over the form. What it does afterwards stands for AFTER.
const dialogApp = signInScript + courtScript + `<dialog id=box>` + scriptForm + `</dialog><script>
	window.refused = () => box.showModal();
	const enter = async () => { if (await signIn()) { box.close(); AFTER } }</script>`

func TestAWorkflowSignsInWhenTheSiteAsksAndSendsOnce(t *testing.T) {
	t.Parallel()
	byScript := map[string]string{"/courts": courtScript}
	dialog := map[string]string{"/courts": strings.Replace(dialogApp, "AFTER", "", 1)}
	cases := []struct {
		name, start, step string
		*club
		// endsAt is empty for a run that begins signed out.
		endsAt, want string
	}{
		{name: "lands on a dashboard", club: &club{}},
		{name: "sidebar", club: &club{outside: map[string]string{"*": clubNews + "<aside>" + clubForm}}},
		{name: "only a link", club: &club{outside: map[string]string{"/gate": clubForm, "*": `<a href=/gate>Log in</a>` + clubNews}}},
		{name: "no way in but on the front page", club: &club{outside: map[string]string{
			"/": `<a href=/login>My club</a>`, "/login": clubForm, "*": clubNews,
		}}},
		{name: "a form that visitors have too", club: &club{outside: map[string]string{"*": courtForm + clubForm}}},
		{name: "between steps", start: "/home", step: `- {tool: browser_click, target: {role: link, name: Courts}}`, club: &club{}, endsAt: "/courts"},
		{name: "redirected write", club: &club{}, endsAt: "/book A"},
		{name: "write answered with the form", club: &club{refuse: rig.Answer(200, clubForm)}, endsAt: "/book A"},
		{name: "401 that the page ignores", club: &club{inside: byScript, refuse: rig.Answer(401, "")}, endsAt: "/book A"},
		{name: "redirected script", club: &club{inside: byScript}, endsAt: "/book A"},
		{name: "dialog", club: &club{inside: dialog, outside: dialog, refuse: rig.Answer(401, "")}, endsAt: "/book A"},
		{name: "hash routes", start: "/app#/courts", endsAt: "/book A", club: &club{
			inside:  map[string]string{"/app": "<script>let inside = true</script>" + hashApp},
			outside: map[string]string{"/app": "<script>let inside = false</script>" + hashApp}, refuse: rig.Answer(401, ""),
		}},
	}
	var clubs []*club
	for _, c := range cases {
		clubs = append(clubs, c.open(t))
	}
	d := clubDesk(t, password, clubs...)
	for _, c := range cases {
		d.write("book", c.URL, fmt.Sprintf(bookCourt, cmp.Or(c.start, "/courts"), c.step))
		c.begin(c.endsAt != "", c.endsAt)
		if report := d.replay("book", courts("A")...); report.Status != agent.Done {
			t.Errorf("%s: %s", c.name, report.Error)
		}
		t.Run(c.name, func(t *testing.T) { c.logged(t, "in:true ABo") })
	}
}

func TestASessionMayEndMoreThanOnceAmongRows(t *testing.T) {
	t.Parallel()
	c := (&club{}).open(t)
	d := clubDesk(t, password, c)
	d.write("book", c.URL, fmt.Sprintf(bookCourt, "/courts", ""))
	c.begin(false, "/book B")
	d.done(d.replay("book", courts("A", "B")...), 0)
	c.logged(t, "in:true ABo in:true BBo")
}

func TestAWriteThatMayHaveHappenedIsNotSentAgainAfterSigningIn(t *testing.T) {
	t.Parallel()
	resends := map[string]string{"/courts": strings.Replace(dialogApp, "AFTER", "book()", 1)}
	afterwards, itself := (&club{}).open(t), (&club{inside: resends, outside: resends, refuse: rig.Answer(401, "")}).open(t)
	d := clubDesk(t, password, afterwards, itself)

	d.write("book", afterwards.URL, fmt.Sprintf(bookCourt, "/courts", ""))
	afterwards.begin(true, "/done")
	d.failed(d.replay("book", courts("A")...), "unknown whether", "--happened")
	afterwards.logged(t, "ABo")

	d.write("book", itself.URL, fmt.Sprintf(bookCourt, "/courts", ""))
	itself.begin(true, "/book A")
	d.failed(d.replay("book", courts("A")...), "again by itself", "--happened")
	itself.logged(t, "in:true ABo")
}

func TestAWorkflowTriesAWrongPasswordOnceAndOnlyOnASignInForm(t *testing.T) {
	t.Parallel()
	signUp := strings.Replace(clubForm, "<button>Sign in", "<button>Continue", 1)
	refusing := []*club{
		(&club{}).open(t),
		(&club{outside: map[string]string{"/session": "<h1>Wrong password</h1>", "*": clubNews + clubForm}}).open(t),
	}
	others := []*club{
		(&club{outside: map[string]string{"*": "<h1>Create your account</h1>" + signUp}}).open(t),
		(&club{outside: map[string]string{"*": "<h1>Change your password</h1>" + signUp}}).open(t),
	}
	unknown := (&club{}).open(t)
	d := clubDesk(t, "not the right one", slices.Concat(refusing, others)...)
	for _, c := range refusing {
		d.write("book", c.URL, fmt.Sprintf(bookCourt, "/courts", ""))
		d.failed(d.replay("book", courts("A", "B")...), "did not take the name or the password", "only once")
		c.logged(t, "in:false")
	}
	for _, c := range others {
		d.write("book", c.URL, fmt.Sprintf(bookCourt, "/courts", ""))
		d.failed(d.replay("book", courts("A")...), "not on the page")
		c.logged(t, "")
	}
	d.write("book", unknown.URL, fmt.Sprintf(bookCourt, "/courts", ""))
	report := d.failed(d.replay("book", courts("A")...), "asks to sign in", "errand secret set PASSWORD_", "_USER --site")
	if report.Status != agent.NeedsHuman {
		t.Errorf("the status is %s", report.Status)
	}
}

func TestATaughtSignInIsNoPartOfTheChore(t *testing.T) {
	t.Parallel()
	c := (&club{inside: map[string]string{"/": "<h1>Welcome</h1>"}, outside: map[string]string{
		"/":     `<button onclick="menu.hidden = false">Members</button><p id=menu hidden><a href=/name>Log in</a>`,
		"/name": `<h1>Sign in</h1><form action=/word><label>User name <input name=user></label><button>Next</button></form>`,
		"/word": `<form method=post action=/session><input type=hidden name=user id=user><label>Password <input type=password name=password></label>
			<label><input type=checkbox> Stay signed in</label><button>Sign in</button></form>
			<script>user.value = new URL(location).searchParams.get('user')</script>`,
		"*": "/name",
	}, refuse: redirectTo("/name")}).open(t)
	d := newDesk(t, func(o *engine.Options) { o.Secrets = []secret.Secret{{Name: "WORD_PASSWORD", Value: password}} })
	d.call("navigate", "url", c.URL)
	d.call("click", "target", "Members")
	d.call("click", "target", "Log in")
	d.call("type", "target", "User name", "text", "ann")
	d.call("click", "target", "Next")
	d.call("type", "target", "Password", "text", "{{secret.WORD_PASSWORD}}")
	d.call("click", "target", "Stay signed in")
	d.call("click", "target", d.ref(`button "Sign in"`))
	d.call("click", "target", "Courts")
	d.call("type", "target", "Court", "text", "Upper")
	d.call("type", "target", "Player", "text", "ann")
	d.call("click", "target", "Save booking")
	rig.Contains(t, d.save("book", nil), "sign_in: true", "!user_name")
	row := map[string]any{"court": "A", "player": "Bo"}
	for _, day := range []struct {
		signedIn     bool
		endsAt, want string
	}{{true, "", "ABo"}, {false, "/book A", "in:true in:true ABo"}} {
		c.begin(day.signedIn, day.endsAt)
		d.done(d.replay("book", row), 0)
		c.logged(t, day.want)
	}
}

func TestASessionThatEndsAmongTheRowsOfAListLosesNone(t *testing.T) {
	t.Parallel()
	list := `<table><tr><th>Court<th>Action`
	for _, court := range []string{"Ash", "Beech", "Cedar"} {
		list += `<tr><td>` + court + `<td><form method=post action=/book><button name=court value=` + court + `>Reserve</button></form>`
	}
	c := (&club{inside: map[string]string{"/courts": list, "/book": "/courts"}}).open(t)
	d := clubDesk(t, password, c)
	d.write("book", c.URL, `
effects: [send]
steps:
  - {tool: browser_navigate, args: {url: SITE/courts}}
  - {tool: browser_each, args: {where: 'court != ""', steps: [{do: click, target: Reserve}]}}`)
	c.begin(true, "/book Beech")
	d.done(d.replay("book"), 0)
	c.logged(t, "Ash in:true Beech Cedar")
}
