package skills

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"errand/internal/data/calendar"
	"errand/internal/page/view"
	"errand/tool"
)

// MailSkill does what every webmail can.
type MailSkill struct {
	*Session
	act  *ActSkill
	rows *RowsSkill
	// guided is true once the guide to mail has been given.
	guided bool
	// event is that of the last invitation.
	event *calendar.Event
}

// NewMail returns the skill for a session.
func NewMail(s *Session, actor *ActSkill, lists *RowsSkill) *MailSkill {
	return &MailSkill{Session: s, act: actor, rows: lists}
}

func (s *MailSkill) MailTools() []*tool.Tool {
	onMail := func() bool { return s.Page() != nil && IsWebmail(s.Page()) }
	return []*tool.Tool{
		Declare(s.Session, tool.Spec{
			Name: "browser_mail_report", Family: "mail", Usable: onMail,
			Description: "Draft a weekly report from the mail.\nThe local model reads the messages of the last days (7), or those that where chooses. With to, it is put in a new message, unsent.",
		}, s.mailReport),
		Declare(s.Session, tool.Spec{
			Name: "browser_invitation", Family: "mail", Usable: onMail,
			Description: "Save the open message's invitation as .ics.\nFrom its attachment or a file, else from its text by the local model; or give title and start yourself.",
		}, s.invitation),
		Declare(s.Session, tool.Spec{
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
	OutputArgs
}

func (s *MailSkill) mailReport(ctx context.Context, args reportArgs) (Reply, error) {
	if _, err := s.Consult(ctx, "Reply with OK.", "Ready?", map[string]any{"ok": map[string]any{"type": "boolean"}}, new(any)); err != nil {
		return Reply{}, err // before any message is opened, and so marked as read
	}
	rule := cmp.Or(args.Where, fmt.Sprintf("date > daysAgo(%d)", cmp.Or(args.Days, 7)))
	j, err := s.rows.ChooseRows(ctx, EachArgs{Where: rule, Steps: []Step{{Do: "read"}}})
	if err == nil && len(j.Items) == 0 {
		err = fmt.Errorf("none of the %d messages has %s", j.Total, rule)
	}
	if err == nil {
		err = j.Run(ctx)
	}
	if err != nil {
		return Reply{}, err
	}
	set := s.rows.Keep("", j.Table())
	var messages []string
	for _, it := range j.Items {
		messages = append(messages, DescribeCells(it.Cells)+"\n"+it.Text)
	}
	job := "Write a weekly report from these e-mails, in Markdown: what was done, what was decided, and what is still open. Leave out adverts. " + args.Instruction
	text, err := s.Condense(ctx, job, strings.Join(messages, "\n\n---\n\n"))
	if err != nil {
		return Reply{}, fmt.Errorf("%w. The messages are in the data set %s", err, set)
	}
	result, err := s.SaveReply(ctx, args.Filename, "md", []byte(text+"\n"))
	if err == nil && args.To != "" {
		err = (&Turn{Job: j, Item: &Item{}}).Compose(ctx, args.To, cmp.Or(args.Subject, "Weekly report"), text)
		result.Text += " It is in a new message, which is not sent."
	}
	result.Text = view.Clip(fmt.Sprintf("Read the messages: %s\n%s\n%s", j.Tally(), result.Text, text), s.Budget, "the file has all of it")
	return result, err
}
