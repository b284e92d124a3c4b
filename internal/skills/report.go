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

// mailSkill does what every webmail can.
type mailSkill struct {
	*Session
	act  *actSkill
	rows *rowsSkill
	// guided is true once the guide to mail has been given.
	guided bool
	// event is that of the last invitation.
	event *calendar.Event
}

func (s *mailSkill) mailTools() []*tool.Tool {
	onMail := func() bool { return s.page != nil && isMail(s.page) }
	return []*tool.Tool{
		declare(s.Session, tool.Spec{
			Name: "browser_mail_report", Family: "mail", Usable: onMail,
			Description: "Draft a weekly report from the mail.\nThe local model reads the messages of the last days (7), or those that where chooses. With to, it is put in a new message, unsent.",
		}, s.mailReport),
		declare(s.Session, tool.Spec{
			Name: "browser_invitation", Family: "mail", Usable: onMail,
			Description: "Save the open message's invitation as .ics.\nFrom its attachment or a file, else from its text by the local model; or give title and start yourself.",
		}, s.invitation),
		declare(s.Session, tool.Spec{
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
	output
}

func (s *mailSkill) mailReport(ctx context.Context, args reportArgs) (Reply, error) {
	if _, err := s.Consult(ctx, "Reply with OK.", "Ready?", map[string]any{"ok": map[string]any{"type": "boolean"}}, new(any)); err != nil {
		return Reply{}, err // before any message is opened, and so marked as read
	}
	rule := cmp.Or(args.Where, fmt.Sprintf("date > daysAgo(%d)", cmp.Or(args.Days, 7)))
	j, err := s.rows.chooseRows(ctx, eachArgs{Where: rule, Steps: []step{{Do: "read"}}})
	if err == nil && len(j.items) == 0 {
		err = fmt.Errorf("none of the %d messages has %s", j.total, rule)
	}
	if err == nil {
		err = j.run(ctx)
	}
	if err != nil {
		return Reply{}, err
	}
	set := s.rows.keep("", j.table())
	var messages []string
	for _, it := range j.items {
		messages = append(messages, describeCells(it.cells)+"\n"+it.text)
	}
	job := "Write a weekly report from these e-mails, in Markdown: what was done, what was decided, and what is still open. Leave out adverts. " + args.Instruction
	text, err := s.Condense(ctx, job, strings.Join(messages, "\n\n---\n\n"))
	if err != nil {
		return Reply{}, fmt.Errorf("%w. The messages are in the data set %s", err, set)
	}
	result, err := s.saveResult(ctx, args.Filename, "md", []byte(text+"\n"))
	if err == nil && args.To != "" {
		err = (&turn{job: j, item: &item{}}).compose(ctx, args.To, cmp.Or(args.Subject, "Weekly report"), text)
		result.Text += " It is in a new message, which is not sent."
	}
	result.Text = view.Clip(fmt.Sprintf("Read the messages: %s\n%s\n%s", j.tally(), result.Text, text), s.Budget, "the file has all of it")
	return result, err
}
