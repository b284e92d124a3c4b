package session

import (
	"bytes"
	"context"
	"fmt"
	"os"

	"errand/internal/browser"
)

// savePrints saves as a PDF what the pages have asked to print, and tells of it in a reply.
func (s *Session) savePrints(ctx context.Context, reply *Reply) {
	for _, asked := range s.context.TakePrints() {
		document, err := s.render(ctx, asked)
		var path string
		if err == nil {
			path, err = s.Save(ctx, "", "pdf", document)
		}
		if err != nil {
			reply.Details = append(reply.Details, fmt.Sprintf("The page asked to print, but no PDF could be made: %v.", err))
			continue
		}
		reply.Files = append(reply.Files, path)
		reply.Details = append(reply.Details, fmt.Sprintf("Printed to %s (%d bytes).", path, len(document)))
	}
}

func (s *Session) render(ctx context.Context, asked browser.Print) (document []byte, err error) {
	switch {
	case asked.IsPDF:
		return asked.Tab.PDFAt(ctx, asked.Base)
	case asked.IsShown(ctx):
		return asked.Tab.PDF(ctx)
	}
	err = s.InSpareTab(ctx, func(blank *browser.Tab) (err error) {
		document, err = blank.PrintCopy(ctx, asked)
		return err
	})
	return document, err
}

// KeepPDF saves a PDF that is on the screen, unless it is the one that was saved last, and returns its path.
func (s *Session) KeepPDF(ctx context.Context, document []byte) (path string, err error) {
	if last, err := os.ReadFile(s.lastPDF); err == nil && bytes.Equal(last, document) {
		return s.lastPDF, nil
	}
	s.lastPDF, err = s.Save(ctx, "", "pdf", document)
	return s.lastPDF, err
}
