package mail

import (
	"context"

	"errand/internal/page/mailbox"
	"errand/internal/skills/session"
	"errand/tool"
)

const mailGuide = `This is webmail. For many messages use browser_each, with where such as: unread and sender contains "Ann" (also subject, date, starred); ` +
	`and steps that do read, mark_read, star, delete, archive, move or reply.`

// moreMailGuide is for clients, which can load further tools.
const moreMailGuide = ` browser_load_tools mail adds weekly reports and invitations.`

// ListsMail reports whether the page's main list is one of messages.
func (s *Skill) ListsMail() bool {
	return s.HasLongList() && mailbox.ListsMail(s.Page(), s.LongList())
}

// Senders are those of the messages that it shows.
func (s *Skill) Senders() (senders []string) {
	for _, row := range s.LongList().Rows {
		sender, _, _, _ := mailbox.Parts(row)
		senders = append(senders, sender.Text)
	}
	return senders
}

// AfterCall adds the guide to a reply that is the first to show a webmail.
func (s *Skill) AfterCall(ctx context.Context, _ tool.Spec, reply session.Reply, err error) (session.Reply, error) {
	showsMuch := reply.NewPage || len(reply.Changes) > newScreen
	if s.guided || !showsMuch || session.DriverOf(ctx) == session.Workflow || !s.isOpen() {
		return reply, err
	}
	s.guided = true
	guide := mailGuide
	if s.LoadsTools {
		guide += moreMailGuide
	}
	reply.Details = append(reply.Details, guide)
	return reply, err
}

// Forget has the guide given again.
func (s *Skill) Forget() { s.guided = false }

// newScreen is the size in bytes from which a change may be another screen of an application.
const newScreen = 500
