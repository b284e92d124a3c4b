package skills

import (
	"context"
	"slices"

	"errand/internal/data/extract"
	"errand/internal/guard/site"
	"errand/tool"
)

// Kit is a session with all its skills.
type Kit struct {
	*Session
	Hints    *hintsSkill
	Ask      *askSkill
	Act      *actSkill
	Reader   *readSkill
	Pictures *picturesSkill
	SignIn   *signinSkill
	Rows     *rowsSkill
	Mail     *mailSkill
}

// New returns a kit that has not opened the browser yet.
func New(options Options) *Kit {
	s := NewSession(options)
	k := &Kit{Session: s}
	k.Hints, k.Ask, k.Reader, k.Pictures = &hintsSkill{Session: s}, &askSkill{Session: s}, &readSkill{Session: s}, &picturesSkill{Session: s}
	k.Act = &actSkill{Session: s, ask: k.Ask, hints: k.Hints}
	k.SignIn = &signinSkill{Session: s, act: k.Act, ask: k.Ask, accounts: map[string]*account{}}
	k.Rows = &rowsSkill{Session: s, act: k.Act, read_: k.Reader, tabs_: &tabsSkill{Session: s}, sets: map[string]*extract.Table{}}
	k.Mail = &mailSkill{Session: s, act: k.Act, rows: k.Rows}
	s.AddObservers(k.SignIn, k.Mail, k.Hints)
	return k
}

// CoreTools are those that need no files, secrets or rules. A program that uses only these is much smaller.
func (k *Kit) CoreTools() []*tool.Tool {
	tabs, devtools, personal := &tabsSkill{Session: k.Session}, &devtoolsSkill{Session: k.Session, act: k.Act}, &personalSkill{Session: k.Session}
	return slices.Concat(k.Act.pointerTools(), k.Act.formTools(), k.Reader.readingTools(), tabs.navigationTools(), tabs.tabTools(),
		k.Pictures.screenshotTools(), devtools.devtoolsTools(), k.Rows.extractTools(), k.Reader.articleTools(), personal.personalTools())
}

// Tools returns all the tools.
func (k *Kit) Tools() []*tool.Tool {
	tabs, devtools, capture := &tabsSkill{Session: k.Session}, &devtoolsSkill{Session: k.Session, act: k.Act}, &captureSkill{Session: k.Session, rows: k.Rows}
	tools := slices.Concat(k.CoreTools(), k.Act.transferTools(), k.Act.coordinateTools(), k.Act.submitTools(),
		devtools.networkTools(), devtools.storageTools(), devtools.emulationTools(), k.Rows.eachTools(), k.Rows.dataTools(), k.Rows.seekTools(),
		capture.captureTools(), k.Reader.observeTools(), k.Mail.mailTools(), k.Pictures.eyeTools(), k.Ask.handOverTools(), k.SignIn.loginTools())
	return slices.Concat(tools, olderTwins(tools), tabs.OlderTools())
}

// Forget is for a reader who has seen none of the replies so far.
func (k *Kit) Forget() {
	k.loseTrack()
	k.Hints.Forget()
	k.Mail.Forget()
}

// Observe describes the current page afresh, for the start of a task. From then on, views are fitted to that task.
func (k *Kit) Observe(ctx context.Context, task string) (string, error) {
	k.Forget()
	k.Hints.SetTask(task)
	reply, err := k.reportScreen(ctx, "")
	reply, err = k.Mail.AfterCall(ctx, tool.Spec{}, reply, err)
	reply, err = k.Hints.AfterCall(ctx, tool.Spec{}, reply, err)
	k.Leaks.Hear(site.Of(k.URL()), reply.String())
	return reply.String(), k.explain(ctx, err)
}
