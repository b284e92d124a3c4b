package extract

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// Markdown converts HTML. With article, it keeps the main text alone if the page has one.
func Markdown(markup string, article bool) (string, error) {
	root, err := html.Parse(strings.NewReader(markup))
	if err != nil {
		return "", err
	}
	if article {
		if found, err := readability.FromDocument(root, nil); err == nil && found.Node != nil {
			root = found.Node
		}
	}
	boundSpans(root)
	text, err := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin(
		table.WithHeaderPromotion(true), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		table.WithSpanCellBehavior(table.SpanBehaviorMirror), table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
	))).ConvertNode(root)
	return string(text), err
}

// maxSpanned bounds the places that a document's spanning cells fill, each with a copy of its text.
const maxSpanned = 100_000

// boundSpans makes plain cells of those that would pass it.
func boundSpans(root *html.Node) {
	isSpan := func(a html.Attribute) bool { return a.Key == "colspan" || a.Key == "rowspan" }
	left := maxSpanned
	for n := range root.Descendants() {
		places := 1
		for _, a := range n.Attr {
			if isSpan(a) {
				places = min(places*min(max(1, atoi(a.Val)), 2*maxSpanned), 2*maxSpanned)
			}
		}
		if places-1 > left {
			n.Attr = slices.DeleteFunc(n.Attr, isSpan)
		} else {
			left -= places - 1
		}
	}
}

// Document reads a PDF, a workbook or a text file as Markdown.
func Document(path, encoding string) (text string, err error) {
	data, err := ReadFile(path)
	switch {
	case err != nil:
		return "", err
	case strings.EqualFold(filepath.Ext(path), ".pdf"):
		text, err = pdfText(data)
	case isWorkbook(path):
		text, err = workbookText(data)
	default:
		text, err = decode(data, encoding)
	}
	if err != nil {
		return "", fmt.Errorf("cannot read %s: %w", path, err)
	}
	return text, nil
}

// PDFText is Document for the data of a PDF.
func PDFText(data []byte) (string, error) { return pdfText(data) }

// workbookText is what a workbook has in sight, with a line on what it has not.
func workbookText(data []byte) (string, error) {
	sheets, err := readWorkbook(data, LoadOptions{})
	if err != nil {
		return "", err
	}
	var parts, hidden []string
	for _, s := range sheets {
		if s.isHidden {
			hidden = append(hidden, s.name)
		}
		text, err := s.markdown()
		if err != nil {
			return "", err
		}
		parts = append(parts, text...)
	}
	if hidden != nil {
		parts = slices.Insert(parts, 0, "Left out as hidden sheets: "+strings.Join(hidden, ", ")+".")
	}
	return strings.Join(parts, "\n\n"), nil
}

// markdown returns a sheet's heading, notes and table, or nothing if it is empty.
func (s sheet) markdown() (parts []string, err error) {
	width := 0
	for _, row := range s.rows {
		width = max(width, len(row))
	}
	// Only what spans rows is repeated, or a title would fill its row.
	s.merged = slices.DeleteFunc(s.merged, func(a area) bool { return a.top == a.bottom })
	if err := s.spreadMerged(0, width); err != nil {
		return nil, err
	}
	var places, hiddenLines []int
	for column, isHidden := range s.hiddenAmong(width) {
		if !isHidden {
			places = append(places, column)
		}
	}
	var rows [][]string
	for r, row := range s.rows {
		switch {
		case filled(row) == 0:
		case s.hiddenRows[s.lines[r]]:
			hiddenLines = append(hiddenLines, s.lines[r])
		default:
			rows = append(rows, pick(append(row, make([]string, width-len(row))...), places))
		}
	}
	if hiddenLines != nil {
		parts = append(parts, hiddenNote("this sheet", hiddenLines))
	}
	if len(places) < width {
		parts = append(parts, fmt.Sprintf("Left out the hidden columns of this sheet: %d of %d.", width-len(places), width))
	}
	if rows != nil {
		parts = append(parts, (&Table{Columns: rows[0], Rows: rows[1:]}).Markdown())
	}
	if parts == nil {
		return nil, nil
	}
	return slices.Insert(parts, 0, "## "+s.name), nil
}
