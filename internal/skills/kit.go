package skills

import (
	"context"
	"slices"

	"errand/internal/guard/site"
	"errand/tool"
)

// Kit is a session with all its skills.
type Kit struct {
	*Session
	Hints    *HintsSkill
	Ask      *AskSkill
	Act      *ActSkill
	Reader   *ReadSkill
	Pictures *PicturesSkill
	SignIn   *SigninSkill
	Rows     *RowsSkill
	Mail     *MailSkill
}

// New returns a kit that has not opened the browser yet.
func New(options Options) *Kit {
	s := NewSession(options)
	k := &Kit{Session: s}
	k.Hints, k.Ask, k.Reader, k.Pictures = &HintsSkill{Session: s}, &AskSkill{Session: s}, &ReadSkill{Session: s}, &PicturesSkill{Session: s}
	k.Act = NewAct(s, k.Ask, k.Hints)
	k.SignIn = NewSignin(s, k.Act, k.Ask)
	k.Rows = NewRows(s, k.Act)
	k.Mail = NewMail(s, k.Act, k.Rows)
	s.AddObservers(k.SignIn, k.Mail, k.Hints)
	return k
}

// CoreTools are those that need no files, secrets or rules. A program that uses only these is much smaller.
func (k *Kit) CoreTools() []*tool.Tool {
	tabs, devtools, personal := &TabsSkill{Session: k.Session}, NewDevtools(k.Session, k.Act), &PersonalSkill{Session: k.Session}
	return slices.Concat(k.Act.PointerTools(), k.Act.FormTools(), k.Reader.ReadingTools(), tabs.NavigationTools(), tabs.TabTools(),
		k.Pictures.ScreenshotTools(), devtools.DevtoolsTools(), k.Rows.ExtractTools(), k.Reader.ArticleTools(), personal.PersonalTools())
}

// Tools returns all the tools.
func (k *Kit) Tools() []*tool.Tool {
	tabs, devtools, capture := &TabsSkill{Session: k.Session}, NewDevtools(k.Session, k.Act), NewCapture(k.Session, k.Rows)
	tools := slices.Concat(k.CoreTools(), k.Act.TransferTools(), k.Act.CoordinateTools(), k.Act.SubmitTools(),
		devtools.NetworkTools(), devtools.StorageTools(), devtools.EmulationTools(), k.Rows.EachTools(), k.Rows.DataTools(), k.Rows.SeekTools(),
		capture.CaptureTools(), k.Reader.ObserveTools(), k.Mail.MailTools(), k.Pictures.VisionTools(), k.Ask.HandOverTools(), k.SignIn.LoginTools())
	return slices.Concat(tools, olderTwins(tools), tabs.OlderTools())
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
