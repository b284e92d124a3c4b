package engine_test

import (
	"bytes"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"errand/agent"
	"errand/internal/engine"
	"errand/internal/guard/secret"
	"errand/internal/rig"
	"errand/internal/store"
	"errand/internal/workflow"
)

const undeclared = "Plover-7-quince"

// newShop has a form for signing in with a button that shows the password, and behind it a table and a search.
func newShop(t *testing.T) *rig.Site {
	return rig.NewSite(t, map[string]string{
		"/": `<title>Sign in</title><form action=/in onsubmit="report(user.value + ' ' + key.value)">
			<label>Username <input id=user></label><label>Key <input id=key name=key type=password></label>
			<button type=button onclick="key.type = 'text'">Eye</button><button>Log in</button></form>`,
		"/in": `<title>Shop</title><form action=/in onsubmit="report(q.value)"><input type=search id=q aria-label=Search></form>
			<table><tr><th>Item<th>Count<tr><td>badminton net<td>1234<tr><td>admin fee<td>2<tr><td>test kit<td>3</table>`,
	})
}

func storing(secrets ...secret.Secret) func(*engine.Options) {
	return func(o *engine.Options) { o.Secrets = secrets }
}

// hasNoFileWith looks through the whole home, while the journal is open.
func (d *desk) hasNoFileWith(text string) {
	d.Helper()
	_ = filepath.WalkDir(d.home, func(path string, _ fs.DirEntry, _ error) error {
		if data, _ := os.ReadFile(path); bytes.Contains(data, []byte(text)) {
			d.Errorf("%s has %q", path, text)
		}
		return nil
	})
}

func (d *desk) journal() string {
	d.Helper()
	runs, err := d.Store().FindRuns(d.Context(), store.RunFilter{})
	if err != nil {
		d.Fatal(err)
	}
	var all strings.Builder
	for _, run := range runs {
		_, entries, _ := d.Store().Show(d.Context(), run.ID)
		fmt.Fprintf(&all, "%+v %+v\n", run, entries)
	}
	return all.String()
}

func TestEveryWayOfTypingAPasswordMasksIt(t *testing.T) {
	t.Parallel()
	d := newDesk(t, storing())
	submit := func() { d.call("click", "target", "Log in") }
	for way, enter := range map[string]func(password string){
		"type": func(password string) { d.call("type", "target", "Key", "text", password, "submit", true) },
		"fill": func(password string) {
			d.call("fill_form", "fields", []any{map[string]any{"target": "Key", "value": password}})
			submit()
		},
		"form": func(password string) {
			d.call("submit_form", "values", map[string]any{"Key": password}, "button", "Log in")
		},
		"login": func(password string) { d.call("login", "password", password) },
		"eye": func(password string) {
			d.call("click", "target", "Eye")
			rig.Contains(t, d.call("set", "target", "Key", "value", password), "!"+password)
			submit()
		},
		"keys": func(password string) {
			d.call("click", "target", "Key")
			for _, key := range password {
				d.call("press_key", "key", string(key))
			}
			submit()
		},
	} {
		site, password := newShop(t), way[:2]+"~7Q!"
		d.call("navigate", "url", site.URL)
		d.call("type", "target", "Username", "text", "ann")
		enter(password)
		d.reported(site, "ann "+password)
		rig.Contains(t, d.journal(), "!~", "!%7E")
		told, err := d.session.SaveCalls(t.Context(), engine.Saving{Name: way})
		rig.Contains(t, fmt.Sprint(told, err), "errand secret set "+secret.NameFor(site.URL)+" --site")
		if got := strings.Count(d.source(way), "tool: browser_press_key"); got > 0 {
			t.Errorf("%s: the workflow presses %d keys", way, got)
		}
		d.hasNoFileWith(password)
		d.reopen()
	}
}

func TestAPasswordInATasksWordsIsMaskedAndItsWorkflowNeedsTheSecret(t *testing.T) {
	t.Parallel()
	site, d := newShop(t), newDesk(t, storing())
	var told strings.Builder
	d.session = d.NewSession(engine.SessionOptions{Door: "test", OnEvent: func(event agent.Event) {
		if told.WriteString(event.Note); event.Step != nil {
			fmt.Fprintln(&told, string(event.Step.Call.Args), event.Step.Result.Text)
		}
	}})
	d.script.Turns = []rig.Turn{
		rig.Act("browser_type", `"target": "Username", "text": "ann"`),
		rig.Act("browser_type", `"target": "Key", "text": "`+undeclared+`"`),
		rig.Act("browser_click", `"target": "Log in"`),
		rig.Act("done", `"answer": "Signed in with `+undeclared+`"`),
	}
	task := engine.Task{Request: "Sign in as ann with " + undeclared, URL: site.URL, Save: "enter"}
	report := d.done(d.session.Run(t.Context(), task), 4)
	rig.Contains(t, fmt.Sprint(d.script.Requests()[3].Messages), task.Request)
	rig.Contains(t, told.String()+workflow.Inline(report), "errand secret set", "!"+undeclared)
	d.hasNoFileWith(undeclared)

	d.failed(d.replay("enter"), "asks to sign in", "`errand secret set "+secret.NameFor(site.URL))
	later := newDesk(t, storing(secret.Secret{Name: secret.NameFor(site.URL), Value: "stored-1"}), func(o *engine.Options) {
		o.Home = d.home
	})
	later.done(later.replay("enter"), 0)
	d.reported(site, "ann "+undeclared, "ann stored-1")
}

func TestACommonPasswordLeavesDataAndOtherStepsAlone(t *testing.T) {
	t.Parallel()
	site, d := newShop(t), newDesk(t, storing())
	d.call("navigate", "url", site.URL)
	d.call("fill_form", "fields", []any{
		map[string]any{"target": "Username", "value": "admin"}, map[string]any{"target": "Key", "value": "admin"},
	})
	d.call("click", "target", "Log in")
	d.call("type", "target", "Search", "text", "admin", "submit", true)
	rig.Contains(t, d.call("extract", "filename", "stock.csv"), "admin fee", "badminton", "!Masked")
	rig.Contains(t, d.journal(), "admin fee", `"value":"{{secret.PASSWORD_`, "!key=admin")

	// The teacher may still make a parameter of it, which is then masked in the replay's checkpoint and calls.
	d.save("stock", map[string]any{"user": "admin", "password": "admin"})
	d.done(d.replay("stock", map[string]any{"user": "bob", "password": undeclared}), 0)
	d.reported(site, "admin admin", "admin", "bob "+undeclared, "bob")
	d.hasNoFileWith(undeclared)
}

func TestAStoredUserNameIsNoSecretAndMaskedDataIsNamed(t *testing.T) {
	t.Parallel()
	site := newShop(t)
	account := func(user string) func(*engine.Options) {
		return storing(secret.Secret{Name: "SHOP_USER", Value: user}, secret.Secret{Name: "SHOP_PASSWORD", Value: "test"})
	}
	d := newDesk(t, account("admin"))
	d.call("navigate", "url", site.URL)
	d.call("type", "target", "Username", "text", "admin")
	d.call("type", "target", "Key", "text", "{{secret.SHOP_PASSWORD}}", "submit", true)
	d.call("type", "target", "Search", "text", "latest badminton", "submit", true)
	rig.Contains(t, d.call("extract"), "badminton net", "admin fee",
		`Masked: the table has {{secret.SHOP_PASSWORD}} in the place of a secret's value (row 3, column "Item")`)
	rig.Contains(t, d.call("snapshot", "filename", "page.txt"), "Masked: ", "page.txt has {{secret.SHOP_PASSWORD}}")
	rig.Contains(t, d.call("type", "target", "Search", "text", "test kit"), `recorded as "{{secret.SHOP_PASSWORD}} kit"`)
	told, err := d.session.SaveCalls(t.Context(), engine.Saving{Name: "look", Unrehearsed: true})
	rig.Contains(t, fmt.Sprint(told, err), "if your text only had the same word")

	later := newDesk(t, account("clerk"), func(o *engine.Options) { o.Home = d.home })
	report := later.done(later.replay("look"), 0)
	rig.Contains(t, fmt.Sprint(report.Masked), "page.txt has")
	d.reported(site, "admin test", "latest badminton", "clerk test", "latest badminton")
}

func TestAStoredPasswordMayBeTheWordPassword(t *testing.T) {
	t.Parallel()
	site, d := newShop(t), newDesk(t, storing(secret.Secret{Name: "PASSWORD", Value: "password"}))
	d.call("navigate", "url", site.URL)
	d.call("login", "username", "admin")
	d.reported(site, "admin password")
}

func TestThePasswordOfAnAddressSignsInAndIsNotKept(t *testing.T) {
	t.Parallel()
	site, d := rig.NewSite(t, nil), newDesk(t, storing())
	site.HandleFunc("/staff", func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != undeclared {
			w.Header().Set("WWW-Authenticate", `Basic realm="Staff"`)
			http.Error(w, "Locked", http.StatusUnauthorized)
			return
		}
		fmt.Fprint(w, "<!doctype html><a href=/staff?rota>Rota</a>")
	})
	address := strings.Replace(site.URL, "//", "//noor:"+undeclared+"@", 1) + "/staff"
	d.script.Turns = []rig.Turn{
		rig.Act("browser_navigate", `"url": "`+address+`"`), rig.Act("browser_click", `"target": "Rota"`),
		rig.Act("done", `"answer": "ok"`),
	}
	d.done(d.session.Run(t.Context(), engine.Task{Request: "Open " + address + " and click Rota", Save: "rota"}), 3)
	rig.Contains(t, d.notes.String(), "errand secret set")
	d.hasNoFileWith(undeclared)

	d.reopen()
	d.failed(d.replay("rota"), "errand secret set")
	later := newDesk(t, storing(secret.Secret{Name: secret.NameFor(site.URL), Value: undeclared}), func(o *engine.Options) {
		o.Home = d.home
	})
	later.done(later.replay("rota"), 0)
}
