package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

// messageBox is the last box for a text of several lines, or nil.
func (s *Skill) messageBox() *view.Element {
	for _, e := range slices.Backward(s.Page().Controls(true)) {
		if e.IsMultiline() && e.IsEditable() && !mailbox.HeaderField.MatchString(e.Name()) {
			return e
		}
	}
	return nil
}

// reply writes above the quotation that the webmail has put in the box, and sends. With drafted, a model writes it.
func (m message) reply(ctx context.Context, text string, drafted bool) error {
	err := m.cursor.Open(ctx)
	if err == nil && drafted {
		text, err = m.draft(ctx, text)
	}
	if err == nil {
		err = m.await(ctx, "the message has no Reply button", func() bool { return m.toolbar(mailbox.Reply) != nil })
	}
	if err == nil {
		err = m.act.Click(ctx, m.toolbar(mailbox.Reply))
	}
	if err == nil {
		err = m.await(ctx, "no box for the reply came up", func() bool { return m.messageBox() != nil && m.toolbar(mailbox.Send) != nil })
	}
	if err != nil {
		return err
	}
	above := text
	if m.messageBox().Value() != "" {
		above += "\n\n"
	}
	if err := m.prepend(ctx, m.messageBox(), above); err != nil {
		return err
	}
	written := func() bool { return m.messageBox() != nil && view.Phrase(text).MatchString(m.messageBox().Value()) }
	if !written() || m.toolbar(mailbox.Send) == nil {
		return errors.New("the box did not take the text, so nothing was sent")
	}
	if err := m.act.Click(ctx, m.toolbar(mailbox.Send)); err != nil {
		return err
	}
	if err := m.await(ctx, "Send was clicked, but the reply is still open", func() bool { return !written() }); err != nil {
		return fmt.Errorf("%w; see whether it went before you try again", err)
	}
	return nil
}

// draft has the model write a reply to the open message, and keeps that as the row's content.
func (m message) draft(ctx context.Context, instruction string) (string, error) {
	if err := m.cursor.Read(ctx, ""); err != nil {
		return "", err
	}
	job := "Write only the body of a short reply to this e-mail, in its language. " + instruction
	received := m.cursor.Describe() + "\n\n" + view.Clip(m.cursor.Content, session.PieceTokens, "left out")
	text, err := m.Consult(ctx, job, received+"\n\n"+job, nil, nil)
	m.cursor.Content = text
	return text, err
}

// compose writes a new message, and leaves it unsent.
func (s *Skill) compose(ctx context.Context, to, subject, body string) error {
	field := func(name *regexp.Regexp) *view.Element {
		return cmp.Or(s.Place().Outside(func(e *view.Element) bool { return e.IsEditable() && name.MatchString(e.Name()) })...)
	}
	place := s.Place()
	place.List = s.LongList()
	start := place.Outside(mailbox.Called(mailbox.Compose))
	if len(start) == 0 {
		return errors.New("the report is saved, but the page has no Compose button")
	}
	if err := s.act.Click(ctx, start[0]); err != nil {
		return err
	}
	err := s.await(ctx, "the report is saved, but no form for a new message came up", func() bool {
		return s.messageBox() != nil && field(mailbox.ToField) != nil && field(mailbox.SubjectField) != nil
	})
	if err != nil {
		return err
	}
	recipient, heading, box := field(mailbox.ToField), field(mailbox.SubjectField), s.messageBox()
	if err := s.act.Type(session.Literally(ctx), recipient, to, false); err != nil {
		return err
	}
	if err := s.act.Type(session.Literally(ctx), heading, subject, false); err != nil {
		return err
	}
	return s.prepend(ctx, box, body+"\n")
}

func (s *Skill) prepend(ctx context.Context, box *view.Element, text string) error {
	box, err := s.act.PermitTyping(ctx, box, text)
	if err != nil {
		return err
	}
	return s.thenLook(ctx, s.Tab().Prepend(ctx, box, text))
}
