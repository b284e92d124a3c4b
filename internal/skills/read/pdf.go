package read

import (
	"context"
	"fmt"
	"strings"

	"errand/internal/data/extract"
)

// shownPDFs is what the PDFs on the screen say. whole is true if one of them is all that the tab shows.
type shownPDFs struct {
	text  string
	files []string
	whole bool
}

// readPDFs reads the PDFs that the current tab displays, and saves them too.
func (s *Skill) readPDFs(ctx context.Context) (shownPDFs, error) {
	documents, whole, err := s.Tab().ShownPDFs(ctx)
	if err != nil {
		return shownPDFs{}, err
	}
	shown := shownPDFs{whole: whole}
	var texts []string
	for _, document := range documents {
		path, err := s.KeepPDF(ctx, document)
		if err != nil {
			return shownPDFs{}, err
		}
		text, err := extract.PDFText(document)
		if err != nil {
			return shownPDFs{}, fmt.Errorf("cannot read the PDF, which is saved as %s: %w", path, err)
		}
		texts, shown.files = append(texts, text), append(shown.files, path)
	}
	shown.text = strings.Join(texts, "\n\n")
	return shown, nil
}
