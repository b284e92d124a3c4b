// Package skills puts the browser's tools together. Each family of tools has a package below this one, with its
// own state, and all share a session.Session. To add a tool, see CONTRIBUTING.md.
package skills

import (
	"context"
	"slices"

	"errand/internal/guard/site"
	"errand/internal/skills/act"
	"errand/internal/skills/ask"
	"errand/internal/skills/devtools"
	"errand/internal/skills/hints"
	"errand/internal/skills/mail"
	"errand/internal/skills/personal"
	"errand/internal/skills/pictures"
	"errand/internal/skills/read"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/skills/signin"
	"errand/internal/skills/tabs"
	"errand/internal/skills/webmcp"
	"errand/tool"
)

// Kit is a session with all its skills.
type Kit struct {
	*session.Session
	Hints    *hints.Skill
	Ask      *ask.Skill
	Act      *act.Skill
	Reader   *read.Skill
	Pictures *pictures.Skill
	SignIn   *signin.Skill
	Rows     *rows.Skill
	Tabs     *tabs.Skill
	Devtools *devtools.Skill
	Personal *personal.Skill
	Mail     *mail.Skill
	WebMCP   *webmcp.Skill
}

// New returns a kit that has not opened the browser yet.
func New(options session.Options) *Kit {
	s := session.New(options)
	k := &Kit{
		Session:  s,
		Hints:    &hints.Skill{Session: s},
		Ask:      &ask.Skill{Session: s},
		Tabs:     &tabs.Skill{Session: s},
		Reader:   &read.Skill{Session: s},
		Pictures: &pictures.Skill{Session: s},
		Personal: &personal.Skill{Session: s},
		WebMCP:   &webmcp.Skill{Session: s},
	}
	k.Act = act.New(s, k.Ask, k.Hints)
	k.Devtools = devtools.New(s, k.Act)
	k.SignIn = signin.New(s, k.Act, k.Ask)
	k.Rows = rows.New(s, k.Act, k.SignIn)
	k.Mail = mail.New(s, k.Act, k.Tabs)
	s.AddObservers(k.WebMCP, k.SignIn, k.Mail, k.Hints)
	return k
}

// CoreTools are those that need no files, secrets or rules. The extension's WebAssembly has only these.
func (k *Kit) CoreTools() []*tool.Tool {
	return slices.Concat(
		k.Act.PointerTools(), k.Act.FormTools(), k.Reader.ReadingTools(), k.Tabs.NavigationTools(), k.Tabs.TabTools(),
		k.Pictures.ScreenshotTools(), k.Devtools.ScriptTools(), k.Rows.ExtractTools(), k.Reader.ArticleTools(),
		k.Personal.Tools(), k.WebMCP.Tools(), k.SettleTools(),
	)
}

// Forget is for a reader who has seen none of the replies so far.
func (k *Kit) Forget() {
	k.LoseTrack()
	k.Hints.Forget()
	k.Mail.Forget()
}

// Observe describes the current page afresh, for the start of a task. From then on, views are fitted to that task.
func (k *Kit) Observe(ctx context.Context, task string) (string, error) {
	k.Forget()
	k.Hints.SetTask(task)
	reply, err := k.ReportScreen(ctx, "")
	reply, err = k.Mail.AfterCall(ctx, tool.Spec{}, reply, err)
	reply, err = k.Hints.AfterCall(ctx, tool.Spec{}, reply, err)
	k.Leaks.Hear(site.Of(k.URL()), reply.String())
	return reply.String(), k.Explain(ctx, err)
}
