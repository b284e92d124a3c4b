//go:build !js

package extract

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/ledongthuc/pdf"
)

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
