//go:build !js

package extract

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/ledongthuc/pdf"
)

const (
	maxPages = 10_000
	// maxPageTree bounds the nesting of a PDF's pages, which may be a cycle.
	maxPageTree = 50
	// maxPageContent bounds what one page draws, unpacked, in bytes. Each letter then takes some eighty.
	maxPageContent = 8 << 20
)

var errPageTree = fmt.Errorf("the PDF is damaged: its pages are nested more than %d deep", maxPageTree)

// pageList gathers a PDF's pages, and weighs them before any is read. The library's own walk believes
// the counts in the file, and follows a cycle for ever.
type pageList struct {
	pages            []pdf.Page
	visited, content int64
}

func (l *pageList) add(node pdf.Value, depth int) error {
	l.visited++
	if depth > maxPageTree {
		return errPageTree
	}
	if l.visited > 3*maxPages || len(l.pages) == maxPages {
		return fmt.Errorf("the PDF has more than %d pages: split it", maxPages)
	}
	if node.Key("Type").Name() == "Page" {
		return l.addPage(node)
	}
	kids := node.Key("Kids")
	for i := range kids.Len() {
		if err := l.add(kids.Index(i), depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (l *pageList) addPage(page pdf.Value) error {
	for above, depth := page, 0; !above.IsNull(); above, depth = above.Key("Parent"), depth+1 {
		if depth > maxPageTree {
			return errPageTree
		}
	}
	l.pages = append(l.pages, pdf.Page{V: page})
	contents := page.Key("Contents")
	streams := []pdf.Value{contents}
	for i := range contents.Len() {
		streams = append(streams, contents.Index(i))
	}
	var size int64
	for _, stream := range streams {
		if stream.Kind() == pdf.Stream {
			unpacked, _ := io.CopyN(io.Discard, stream.Reader(), maxPageContent+1-size) // damage shows when the page is read
			size += unpacked
		}
	}
	l.content += size
	if size > maxPageContent {
		return fmt.Errorf("the PDF's page %d unpacks to more than %d MB", len(l.pages), maxPageContent>>20)
	}
	if l.content > MaxFile {
		return fmt.Errorf("the PDF's pages unpack to more than %d MB: split it", MaxFile>>20)
	}
	return nil
}

func pdfText(data []byte) (text string, err error) {
	defer func() {
		if cause := recover(); cause != nil { // the library's way to report a damaged page
			err = fmt.Errorf("the PDF is damaged: %v", cause)
		}
	}()
	document, err := pdf.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return "", fmt.Errorf("the PDF is damaged or has a password: %w", err)
	}
	var list pageList
	if err := list.add(document.Trailer().Key("Root").Key("Pages"), 0); err != nil {
		return "", err
	}
	var out strings.Builder
	letters := 0
	for i, page := range list.pages {
		fmt.Fprintf(&out, "\n\n## Page %d\n", i+1)
		last := pdf.Text{Y: math.Inf(1)}
		for _, glyph := range page.Content().Text {
			size := max(math.Abs(glyph.FontSize), 1)
			if math.Abs(glyph.Y-last.Y) > size/2 {
				out.WriteByte('\n')
			} else if last.W > 0 && glyph.X-last.X-last.W > size/6 && last.S != " " && glyph.S != " " {
				out.WriteByte(' ') // many PDFs draw no spaces, and only move on
			}
			if glyph.S != "\n" && glyph.S != "\ufffd" {
				out.WriteString(glyph.S)
				last, letters = glyph, letters+1
			}
		}
	}
	if letters == 0 {
		return "", errors.New("the PDF holds no text that can be read: it may be a scan")
	}
	return strings.TrimSpace(out.String()), nil
}
