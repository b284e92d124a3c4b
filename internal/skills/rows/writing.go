package rows

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

func isMessageBox(e *view.Element) bool {
	return e.IsMultiline() && e.IsEditable() && !addressWords.MatchString(e.Name())
}

var addressWords = mailbox.Label(`(to|cc|bcc|recipients?|reply-to|followup-to|subject|收件人|抄送|密送|主题)( recipients)?[:：]?`)

// messageBox is the last box for a text of several lines, or nil.
func (t *Turn) messageBox() *view.Element {
	for _, e := range slices.Backward(t.Page().Controls(true)) {
		if isMessageBox(e) {
			return e
		}
	}
	return nil
}

// reply writes above the quotation that the webmail has put in the box, and sends.
func (t *Turn) reply(ctx context.Context, text string, drafted bool) error {
	err := t.open(ctx)
	if err == nil && drafted {
		if err = t.readOut(ctx, nil); err == nil {
			job := "Write only the body of a short reply to this e-mail, in its language. " + text
			text, err = t.Consult(ctx, job, DescribeCells(t.Cells)+"\n\n"+view.Clip(t.Text, session.PieceTokens, "left out")+"\n\n"+job, nil, nil)
			t.Text = text
		}
	}
	if err == nil {
		err = t.await(ctx, "the message has no Reply button", func() bool { return t.toolbar(mailbox.ReplyWords) != nil })
	}
	if err == nil {
		err = t.press(ctx, t.toolbar(mailbox.ReplyWords))
	}
	if err == nil {
		err = t.await(ctx, "no box for the reply came up", func() bool { return t.messageBox() != nil && t.toolbar(mailbox.SendWords) != nil })
	}
	if err != nil {
		return err
	}
	above := text
	if t.messageBox().Value() != "" {
		above += "\n\n"
	}
	if err := t.prepend(ctx, t.messageBox(), above); err != nil {
		return err
	}
	written := func() bool { return t.messageBox() != nil && view.Phrase(text).MatchString(t.messageBox().Value()) }
	if !written() || t.toolbar(mailbox.SendWords) == nil {
		return errors.New("the box did not take the text, so nothing was sent")
	}
	if err := t.press(ctx, t.toolbar(mailbox.SendWords)); err != nil {
		return err
	}
	if err := t.await(ctx, "Send was clicked, but the reply is still open", func() bool { return !written() }); err != nil {
		return fmt.Errorf("%w; see whether it went before you try again", err)
	}
	return nil
}

var (
	toWords      = mailbox.Label(`(to|recipients?|to recipients|收件人)[:：]?`)
	subjectWords = mailbox.Label(`((add a )?subject|主题)[:：]?`)
)

func (t *Turn) Compose(ctx context.Context, to, subject, body string) error {
	fieldCalled := func(pattern *regexp.Regexp) *view.Element {
		controls := t.Page().Controls(true)
		if i := slices.IndexFunc(controls, func(e *view.Element) bool { return e.IsEditable() && pattern.MatchString(e.Name()) }); i >= 0 {
			return controls[i]
		}
		return nil
	}
	start := t.outside(mailbox.Called(mailbox.ComposeWords))
	if len(start) == 0 {
		return errors.New("the report is saved, but the page has no Compose button")
	}
	err := t.press(ctx, start[0])
	if err == nil {
		err = t.await(ctx, "the report is saved, but no form for a new message came up", func() bool {
			return t.messageBox() != nil && fieldCalled(toWords) != nil && fieldCalled(subjectWords) != nil
		})
	}
	if err != nil {
		return err
	}
	recipient, heading, box := fieldCalled(toWords), fieldCalled(subjectWords), t.messageBox()
	if err = t.act.Type(session.Literally(ctx), recipient, to, false); err == nil {
		err = t.act.Type(session.Literally(ctx), heading, subject, false)
	}
	if err != nil {
		return err
	}
	return t.prepend(ctx, box, body+"\n")
}

func (t *Turn) prepend(ctx context.Context, box *view.Element, text string) error {
	box, err := t.act.PermitTyping(ctx, box, text)
	if err == nil {
		err = t.Tab().Prepend(ctx, box, text)
	}
	return t.then(ctx, err)
}
