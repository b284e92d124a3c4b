package learn

import (
	"strings"
	"testing"

	"errand/internal/guard/secret"
	"errand/internal/page/trace"
	"errand/internal/page/view"
	"errand/internal/workflow"
	"errand/tool"
)

const clubSite = "https://club.example"

// onClub is a call on the control with a role and a name, which leaves the page at a path.
func onClub(verb, role, name string, args map[string]any, from, to string) Call {
	call := Call{Tool: "browser_" + verb, Args: args, Effect: tool.Interact}
	call.Trace = trace.Trace{From: clubSite + from, To: clubSite + to, Changed: true, Loaded: from != to}
	if role != "" {
		call.Trace.Targets = []view.Observation{{Description: view.Description{Role: role, Name: name}, Password: strings.Contains(name, "assword")}}
	}
	return call
}

func typedOnClub(name, text, path string) Call {
	return onClub("type", "textbox", name, map[string]any{"text": text}, path, path)
}

func sentOnClub(name, path string, writes ...trace.Write) Call {
	call := onClub("click", "button", name, map[string]any{}, path, path)
	call.Effect, call.Trace.Writes = tool.Send, writes
	return call
}

func waitedOnClub(text, path string) Call {
	call := onClub("wait_for", "", "", map[string]any{"text": text}, path, path)
	call.Effect = tool.Read
	return call
}

// outlineOf names each step by its target or its tool, with those of a sign-in in brackets.
func outlineOf(steps workflow.Steps) string {
	var names []string
	for _, step := range steps {
		switch {
		case step.SignIn:
			names = append(names, "["+outlineOf(step.Steps)+"]")
		case step.Target != nil:
			names = append(names, step.Target.Name)
		default:
			names = append(names, strings.TrimPrefix(step.Tool, "browser_"))
		}
	}
	return strings.Join(names, ", ")
}

func TestWhichMovesSignIn(t *testing.T) {
	t.Parallel()
	click := func(name, from, to string) Call { return onClub("click", "button", name, map[string]any{}, from, to) }
	saved := trace.Write{Method: "POST", URL: clubSite + "/save", Outcome: trace.Verified}
	user, word := typedOnClub("User name", "ann", "/in"), typedOnClub("Password", "", "/in")
	chore := []Call{typedOnClub("Court", "Upper", "/home"), sentOnClub("Save", "/home", saved)}
	for want, calls := range map[string][]Call{
		"navigate, [User name, Password, Log in], Court, Save": append([]Call{
			waitedOnClub("Members only", "/in"), user, word, click("Log in", "/in", "/home"), waitedOnClub("Welcome back", "/home"),
		}, chore...),
		"navigate, [User name, Password, Keep me in, Sign in], Court, Save": append([]Call{
			user, word, click("Keep me in", "/in", "/in"), click("Sign in", "/in", "/code"),
			typedOnClub("Verification code", "482913", "/code"), click("Verify", "/code", "/home"),
		}, chore...),
		"navigate, [User name, Password, Enter], Save": {
			sentOnClub("Save", "/in"), user, word, click("Enter", "/in", "/in"), sentOnClub("Save", "/in", saved),
		},
		"navigate, User name, Password, Create account": {user, word, sentOnClub("Create account", "/in", saved)},
		"navigate, Password, New password, Go":          {word, typedOnClub("New password", "", "/in"), click("Go", "/in", "/home")},
	} {
		stored := []secret.Secret{{Name: "CLUB_PASSWORD", Sites: "club.example"}}
		learned, err := Learn(Lesson{Name: "book", Calls: calls, Secrets: stored})
		if err != nil {
			t.Fatal(err)
		}
		if got := outlineOf(learned.Steps); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
		_, asksName := learned.Params["user_name"]
		if signsIn := strings.Contains(want, "["); signsIn && (asksName || !strings.Contains(string(learned.Source), "secret.CLUB_PASSWORD")) {
			t.Errorf("the account is not settled:\n%s", learned.Source)
		}
	}
}
