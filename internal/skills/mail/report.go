package mail

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"errand/internal/data/calendar"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/act"
	"errand/internal/skills/rows"
	"errand/internal/skills/session"
	"errand/tool"
)

// Skill does what every webmail can.
type Skill struct {
	*session.Session
	act  *act.Skill
	rows *rows.Skill
	// guided is true once the guide to mail has been given.
	guided bool
	// event is that of the last invitation.
	event *calendar.Event
}

// New returns the skill for a session.
func New(s *session.Session, actor *act.Skill, lists *rows.Skill) *Skill {
	return &Skill{Session: s, act: actor, rows: lists}
}

func (s *Skill) MailTools() []*tool.Tool {
	onMail := func() bool { return s.Page() != nil && mailbox.IsWebmail(s.Page()) }
	return []*tool.Tool{
		session.Declare(s.Session, tool.Spec{
			Name: "browser_mail_report", Family: "mail", Usable: onMail,
			Description: "Draft a weekly report from the mail.\nThe local model reads the messages of the last days (7), or those that where chooses. With to, it is put in a new message, unsent.",
		}, s.mailReport),
		session.Declare(s.Session, tool.Spec{
			Name: "browser_invitation", Family: "mail", Usable: onMail,
			Description: "Save the open message's invitation as .ics.\nFrom its attachment or a file, else from its text by the local model; or give title and start yourself.",
		}, s.invitation),
		session.Declare(s.Session, tool.Spec{
			Name: "browser_calendar_entry", Family: "mail", Usable: func() bool { return s.event != nil },
			Description: "Put that invitation in a calendar's open form.\nTimes are in timeZone, or the form's, or the browser's. submit saves it.",
		}, s.calendarEntry),
	}
}

type reportArgs struct {
	Days        int    `json:"days,omitempty" tool:"advanced"`
	Where       string `json:"where,omitempty" tool:"advanced"`
	Instruction string `json:"instruction,omitempty" jsonschema:"Language, length, what matters" tool:"advanced"`
	To          string `json:"to,omitempty" tool:"advanced"`
	Subject     string `json:"subject,omitempty" tool:"advanced"`
	session.OutputArgs
}

func (s *Skill) mailReport(ctx context.Context, args reportArgs) (session.Reply, error) {
	if _, err := s.Consult(ctx, "Reply with OK.", "Ready?", map[string]any{"ok": map[string]any{"type": "boolean"}}, new(any)); err != nil {
		return session.Reply{}, err // before any message is opened, and so marked as read
	}
	rule := cmp.Or(args.Where, fmt.Sprintf("date > daysAgo(%d)", cmp.Or(args.Days, 7)))
	j, err := s.rows.ChooseRows(ctx, rows.EachArgs{Where: rule, Steps: []rows.Step{{Do: "read"}}})
	if err == nil && len(j.Items) == 0 {
		err = fmt.Errorf("none of the %d messages has %s", j.Total, rule)
	}
	if err == nil {
		err = j.Run(ctx)
	}
	if err != nil {
		return session.Reply{}, err
	}
	set := s.rows.Keep("", j.Table())
	var messages []string
	for _, it := range j.Items {
		messages = append(messages, rows.DescribeCells(it.Cells)+"\n"+it.Text)
	}
	job := "Write a weekly report from these e-mails, in Markdown: what was done, what was decided, and what is still open. Leave out adverts. " + args.Instruction
	text, err := s.Condense(ctx, job, strings.Join(messages, "\n\n---\n\n"))
	if err != nil {
		return session.Reply{}, fmt.Errorf("%w. The messages are in the data set %s", err, set)
	}
	result, err := s.SaveReply(ctx, args.Filename, "md", []byte(text+"\n"))
	if err == nil && args.To != "" {
		err = (&rows.Turn{Job: j, Item: &rows.Item{}}).Compose(ctx, args.To, cmp.Or(args.Subject, "Weekly report"), text)
		result.Text += " It is in a new message, which is not sent."
	}
	result.Text = view.Clip(fmt.Sprintf("Read the messages: %s\n%s\n%s", j.Tally(), result.Text, text), s.Budget, "the file has all of it")
	return result, err
}
