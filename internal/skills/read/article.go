package read

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"errand/internal/data/extract"
	"errand/internal/guard/site"
	"errand/internal/page/mailbox"
	"errand/internal/page/view"
	"errand/internal/skills/session"
	"errand/tool"
)

// ArticleTools has browser_read.
func (s *Skill) ArticleTools() []*tool.Tool {
	return []*tool.Tool{session.Declare(s.Session, tool.Spec{
		Name: "browser_read", Effect: tool.Read, Usable: func() bool { return s.Page() != nil && len(s.Page().Folds()) > 0 && !s.HasLongList() },
		Description: "Read the page's article.\nOr the PDF on screen, the target, the selection, or a PDF or XLSX file, as Markdown in pages. summarize has the local model do that.",
	}, s.readArticle)}
}

type readArgs struct {
	Target    string `json:"target,omitempty" tool:"advanced,alias=ref|selector"`
	Selection bool   `json:"selection,omitempty" tool:"advanced"`
	File      string `json:"file,omitempty" tool:"advanced,alias=path"`
	Page      int    `json:"page,omitempty"`
	Links     bool   `json:"links,omitempty" tool:"advanced"`
	Summarize bool   `json:"summarize,omitempty" tool:"alias=summarise"`
	Encoding  string `json:"encoding,omitempty" tool:"unlisted"`
	session.OutputArgs
}

func (s *Skill) readArticle(ctx context.Context, args readArgs) (session.Reply, error) {
	text, files, err := s.textToRead(ctx, args)
	if text = s.Hide(text); err == nil && args.Summarize {
		text, err = s.Condense(ctx, "Summarise the text in its own language. Keep names, dates and amounts.", text)
	}
	if err != nil {
		return session.Reply{}, err
	}
	if args.Filename != "" {
		return s.Deliver(ctx, text, args.OutputArgs)
	}
	pages, number := view.Pieces(text, s.Budget-session.ReplyAllowance), cmp.Or(args.Page, 1)
	if number < 1 || number > len(pages) {
		return session.Reply{}, fmt.Errorf("the text has %s", session.Count(len(pages), "page"))
	}
	if text = pages[number-1]; number < len(pages) {
		text += fmt.Sprintf("\n… page %d of %d: browser_read page=%d", number, len(pages), number+1)
	}
	reply := s.Readout(text)
	reply.Files = files
	return reply, nil
}

// textToRead also returns the files that it has saved, which are the PDFs on the screen.
func (s *Skill) textToRead(ctx context.Context, args readArgs) (text string, files []string, err error) {
	if args.File != "" {
		path, err := s.PermitReading(ctx, args.File)
		if err == nil {
			text, err = extract.Document(path, args.Encoding)
		}
		return text, nil, err
	}
	e, err := s.LocateIfAny(ctx, args.Target)
	if err == nil && !args.Selection {
		e, err = s.WithWholeText(ctx, e)
	}
	if err != nil {
		return "", nil, err
	}
	var pdfs shownPDFs
	if e == nil && !args.Selection {
		if pdfs, err = s.readPDFs(ctx); err != nil || pdfs.whole {
			return pdfs.text, pdfs.files, err
		}
	}
	switch {
	case args.Selection:
		text, err = s.Tab().Selection(ctx, e)
	case e == nil && mailbox.IsWebmail(s.Page()): // its list would be taken for the article
		text = s.Page().NewText(nil, s.LongList())
	default:
		text, err = session.Markdown(s.Page(), e, args.Links)
	}
	if pdfs.text != "" { // it comes first, since a long page would leave it to a later piece
		text = pdfs.text + "\n\n## The page around the PDF\n\n" + text
	}
	if err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("there is no text there: for a picture use browser_ocr")
	}
	return text, pdfs.files, err
}

// Article is the page as Markdown, or with main only its main text.
func (s *Skill) Article(ctx context.Context, main bool) (string, error) {
	page, err := s.See(ctx, false)
	if err != nil {
		return "", err
	}
	text, err := extract.Markdown(page.Markup(nil, false), main)
	if text = s.Hide(text); err == nil && strings.TrimSpace(text) == "" {
		err = errors.New("the page has no text")
	}
	s.Leaks.Hear(site.Of(page.URL), text)
	return page.Title + "\n\n" + text, err
}
