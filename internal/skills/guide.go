package skills

import "errand/internal/page/view"

const mailGuide = `This is webmail. For many messages use browser_each, with where such as: unread and sender contains "Ann" (also subject, date, starred); ` +
	`and steps that do read, mark_read, star, delete, archive, move or reply.`

// moreMailGuide is for clients, which can load further tools.
const moreMailGuide = ` browser_load_tools mail adds weekly reports and invitations.`

// ListsMail reports whether the page's main list is one of messages.
func (s *Session) ListsMail() bool {
	return s.hasList() && listsMail(s.page, s.page.ListOfAtLeast(fewRows))
}

// Senders are those of the messages that it shows.
func (s *Session) Senders() (senders []string) {
	for _, row := range s.page.ListOfAtLeast(fewRows).Rows {
		sender, _, _, _ := mailParts(row)
		senders = append(senders, sender.Text)
	}
	return senders
}

// withGuide adds a skill's guide to a reply, the first time that the page calls for it.
func (s *Session) withGuide(page *view.Page, reply string) string {
	if s.guided || !isMail(page) {
		return reply
	}
	if s.guided = true; s.options.LoadsTools {
		return reply + "\n" + mailGuide + moreMailGuide
	}
	return reply + "\n" + mailGuide
}
