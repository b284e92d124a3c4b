package skills

import (
	"context"

	"errand/tool"
)

const mailGuide = `This is webmail. For many messages use browser_each, with where such as: unread and sender contains "Ann" (also subject, date, starred); ` +
	`and steps that do read, mark_read, star, delete, archive, move or reply.`

// moreMailGuide is for clients, which can load further tools.
const moreMailGuide = ` browser_load_tools mail adds weekly reports and invitations.`

// ListsMail reports whether the page's main list is one of messages.
func (s *MailSkill) ListsMail() bool {
	return s.HasLongList() && ListsMail(s.Page(), s.LongList())
}

// Senders are those of the messages that it shows.
func (s *MailSkill) Senders() (senders []string) {
	for _, row := range s.LongList().Rows {
		sender, _, _, _ := Parts(row)
		senders = append(senders, sender.Text)
	}
	return senders
}

// AfterCall adds the guide to a reply that is the first to show a webmail.
func (s *MailSkill) AfterCall(_ context.Context, _ tool.Spec, reply Reply, err error) (Reply, error) {
	showsMuch := reply.NewPage || len(reply.Changes) > newScreen
	if s.guided || !showsMuch || s.Page() == nil || !IsWebmail(s.Page()) {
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
func (s *MailSkill) Forget() { s.guided = false }

// newScreen is the size in bytes from which a change may be another screen of an application.
const newScreen = 500
