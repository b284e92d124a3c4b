package mail

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

type reportArgs struct {
	Days        int    `json:"days,omitempty" tool:"advanced"`
	Where       string `json:"where,omitempty" tool:"advanced"`
	Instruction string `json:"instruction,omitempty" jsonschema:"Language, length, what matters" tool:"advanced"`
	To          string `json:"to,omitempty" tool:"advanced"`
	Subject     string `json:"subject,omitempty" tool:"advanced"`
	session.OutputArgs
}

// RowReader opens and reads each row that a rule chooses. The reply's table has their texts in the column content.
type RowReader interface {
	ReadEach(ctx context.Context, where string) (session.Reply, error)
}

// ReportTool drafts a report from the messages that the executor reads for it.
func (s *Skill) ReportTool(reader RowReader) *tool.Tool {
	return session.Declare(s.Session, tool.Spec{
		Name: "browser_mail_report", Family: "mail", Usable: s.isOpen,
		Description: "Draft a weekly report from the mail.\nThe local model reads the messages of the last days (7), or those that " +
			"where chooses. With to, it is put in a new message, unsent.",
	}, func(ctx context.Context, args reportArgs) (session.Reply, error) { return s.report(ctx, reader, args) })
}

func (s *Skill) report(ctx context.Context, reader RowReader, args reportArgs) (session.Reply, error) {
	ready := map[string]any{"ok": map[string]any{"type": "boolean"}}
	if _, err := s.Consult(ctx, "Reply with OK.", "Ready?", ready, new(any)); err != nil {
		return session.Reply{}, err // before any message is opened, and so marked as read
	}
	rule := cmp.Or(args.Where, fmt.Sprintf("date > daysAgo(%d)", cmp.Or(args.Days, 7)))
	read, err := reader.ReadEach(ctx, rule)
	if err != nil {
		return session.Reply{}, err
	}
	if len(read.Table.Rows) == 0 {
		return session.Reply{}, fmt.Errorf("none of the messages has %s", rule)
	}
	job := "Write a weekly report from these e-mails, in Markdown: what was done, what was decided, and what is still open. " +
		"Leave out adverts. " + args.Instruction
	text, err := s.Condense(ctx, job, messagesOf(read.Table))
	if err != nil {
		return session.Reply{}, fmt.Errorf("%w. The messages are in the latest data set", err)
	}
	reply, err := s.SaveReply(ctx, args.Filename, "md", []byte(text+"\n"))
	if err == nil && args.To != "" {
		err = s.compose(ctx, args.To, cmp.Or(args.Subject, "Weekly report"), text)
		reply.Text += " It is in a new message, which is not sent."
	}
	reply.Text = view.Clip(fmt.Sprintf("%s\n%s\n%s", read.Text, reply.Text, text), s.Budget, "the file has all of it")
	return reply, err
}

func messagesOf(read *extract.Table) string {
	var text strings.Builder
	for _, row := range read.Rows {
		for i, column := range read.Columns {
			if column != "outcome" && row[i] != "" {
				fmt.Fprintf(&text, "%s: %s\n", column, row[i])
			}
		}
		text.WriteString("\n---\n\n")
	}
	return text.String()
}
