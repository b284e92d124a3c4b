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

func workbookText(data []byte) (string, error) {
	sheets, err := readWorkbook(data)
	var parts []string
	for _, s := range sheets {
		whole := &Table{}
		for _, row := range s.rows {
			cells := make([]Cell, len(row))
			for i, text := range row {
				cells[i] = Cell{fmt.Sprint(i), text}
			}
			if filled(row) > 0 {
				whole.Add(cells)
			}
		}
		if len(whole.Rows) > 0 {
			parts = append(parts, "## "+s.name, (&Table{Columns: whole.Rows[0], Rows: whole.Rows[1:]}).Markdown())
		}
	}
	return strings.Join(parts, "\n\n"), err
}
