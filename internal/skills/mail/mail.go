// Package mail has the commands that every webmail has, and the tools for reports and invitations.
package mail

import (
	"errand/internal/data/calendar"
	"errand/internal/page/mailbox"
	"errand/internal/skills/act"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/internal/skills/tabs"
	"errand/tool"
)

// Skill does what every webmail can.
type Skill struct {
	*session.Session
	act  *act.Skill
	tabs *tabs.Skill
	// guided is true once the guide to mail has been given.
	guided bool
	// event is that of the last invitation.
	event *calendar.Event
}

// New returns the skill for a session.
func New(s *session.Session, actor *act.Skill, dialogs *tabs.Skill) *Skill {
	return &Skill{Session: s, act: actor, tabs: dialogs}
}

// Tools are all but ReportTool.
func (s *Skill) Tools() []*tool.Tool {
	return []*tool.Tool{
		rows.DeclareStep(s.Session, CommandTool, s.command),
		session.Declare(s.Session, tool.Spec{
			Name: "browser_invitation", Family: "mail", Usable: s.isOpen,
			Description: "Save the open message's invitation as .ics.\nFrom its attachment or a file, else from its text by the local model; or give title and start yourself.",
		}, s.invitation),
		session.Declare(s.Session, tool.Spec{
			Name: "browser_calendar_entry", Family: "mail", Usable: func() bool { return s.event != nil },
			Description: "Put that invitation in a calendar's open form.\nTimes are in timeZone, or the form's, or the browser's. submit saves it.",
		}, s.calendarEntry),
	}
}

func (s *Skill) isOpen() bool { return s.Page() != nil && mailbox.IsWebmail(s.Page()) }
