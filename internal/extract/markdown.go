package extract

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"github.com/ledongthuc/pdf"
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
	text, err := converter.NewConverter(converter.WithPlugins(base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), table.NewTablePlugin(
		table.WithHeaderPromotion(true), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal),
		table.WithSpanCellBehavior(table.SpanBehaviorMirror), table.WithNewlineBehavior(table.NewlineBehaviorPreserve),
	))).ConvertNode(root)
	return string(text), err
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
	var out strings.Builder
	letters := 0
	for number := 1; number <= document.NumPage(); number++ {
		fmt.Fprintf(&out, "\n\n## Page %d\n", number)
		last := pdf.Text{Y: math.Inf(1)}
		for _, glyph := range document.Page(number).Content().Text {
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
