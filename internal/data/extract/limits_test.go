package extract

import (
	"archive/zip"
	"bytes"
	"compress/zlib"
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func refused(t *testing.T, err error, limit string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), limit) {
		t.Errorf("got %.200v, want %s", err, limit)
	}
}

func TestATextTableIsReadWholeOrRefused(t *testing.T) {
	t.Run("empty rows", func(t *testing.T) {
		table, err := Parse([]byte("a,b\n"+strings.Repeat(",\n", MaxRows+100)+"last,1\n"), "x.csv", LoadOptions{})
		if err != nil || len(table.Rows) != 1 || table.Lines[0] != MaxRows+102 {
			t.Errorf("got %v, %v", table, err)
		}
	})
	t.Run("like names", func(t *testing.T) {
		table, err := Parse([]byte(strings.Repeat("a,", maxColumns-1)+"a\n"), "x.csv", LoadOptions{})
		if err != nil || table.Columns[maxColumns-1] != "a 16384" {
			t.Error(err)
		}
	})
	for limit, text := range map[string]string{
		"200000 rows":    strings.Repeat("a\nb\n", MaxRows+1),
		"16384 columns":  strings.Repeat("a,", maxColumns) + "a\n",
		"20000000 cells": strings.Repeat(strings.Repeat("a,", 999)+"a\n", 20) + strings.Repeat("1\n", 30_000),
	} {
		t.Run(limit, func(t *testing.T) {
			_, err := Parse([]byte(text), "x.csv", LoadOptions{})
			refused(t, err, "more than "+limit)
		})
	}
}

// workbookOf has the given rows as the XML of its sheet, and one shared text.
func workbookOf(t *testing.T, rows, shared string) []byte {
	book := excelize.NewFile()
	defer book.Close()
	err := book.SetCellStr("Sheet1", "A1", shared)
	whole, unwritten := book.WriteToBuffer()
	if err != nil || unwritten != nil {
		t.Fatal(err, unwritten)
	}
	parts, _ := zip.NewReader(bytes.NewReader(whole.Bytes()), int64(whole.Len()))
	var out bytes.Buffer
	packer := zip.NewWriter(&out)
	for _, part := range parts.File {
		if part.Name != "xl/worksheets/sheet1.xml" {
			_ = packer.Copy(part)
		} else if rows == "" { // it only claims its size
			_, _ = packer.CreateRaw(&zip.FileHeader{Name: part.Name, UncompressedSize64: maxUnpacked + 1})
		} else {
			sheet, _ := packer.Create(part.Name)
			fmt.Fprintf(sheet, "<worksheet><sheetData>%s</sheetData></worksheet>", rows)
		}
	}
	if err := packer.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestASmallWorkbookCannotFillTheMemory(t *testing.T) {
	const first = `<row r="1"><c r="A1"><v>1</v></c></row>`
	for limit, rows := range map[string]string{
		"more than 512 MB":         "",
		"more than 20000000 cells": first + `<row><c r="XFD2"><v>1</v></c></row>` + strings.Repeat(`<row><c><v>1</v></c></row>`, 2000),
		"more than 100 MB":         first + strings.Repeat(`<row><c t="s"><v>0</v></c></row>`, 4000),
		"is damaged":               first + `<row r="2"><c r="?"><v>2</v></c></row>`,
	} {
		t.Run(limit, func(t *testing.T) {
			_, err := workbookText(workbookOf(t, rows, strings.Repeat("x", 30_000)))
			refused(t, err, limit)
		})
	}
}

// pdfOf numbers its objects from 2. The first is the tree of pages.
func pdfOf(objects ...string) []byte {
	out, index := bytes.NewBufferString("%PDF-1.4\n"), "0000000000 65535 f \n"
	for i, object := range append([]string{"<</Type/Catalog/Pages 2 0 R>>"}, objects...) {
		index += fmt.Sprintf("%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(out.Bytes(), "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+2, index, out.Len())
}

func streamOf(text string) string {
	var packed bytes.Buffer
	packer := zlib.NewWriter(&packed)
	fmt.Fprintf(packer, "BT /F 9 Tf (%s) Tj ET", text)
	_ = packer.Close()
	return fmt.Sprintf("<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream", packed.Len(), &packed)
}

func TestASmallPDFCannotHoldErrandUp(t *testing.T) {
	const page = "<</Type/Page/Parent 2 0 R/Contents 4 0 R>>"
	tree := func(count int, kids string) string {
		return fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", count, kids)
	}
	if text, err := pdfText(pdfOf(tree(2_000_000_000, "3 0 R"), page, streamOf("Hello"))); text != "## Page 1\n\nHello" {
		t.Errorf("with a wrong count of pages: %.80q, %v", text, err)
	}
	for name, c := range map[string][]string{
		"its own child":  {"nested more than 50 deep", tree(1, "2 0 R")},
		"its own parent": {"nested more than 50 deep", tree(1, "3 0 R"), "<</Type/Page/Parent 3 0 R/Contents 4 0 R>>", streamOf("a")},
		"many pages":     {"more than 10000 pages", tree(1, strings.Repeat("5 0 R ", 200)), "<</Type/Page>>", "null", tree(1, strings.Repeat("3 0 R ", 200))},
		"a large page":   {"page 1 unpacks to more than 8 MB", tree(1, "3 0 R"), page, streamOf(strings.Repeat("a", 9<<20))},
		"large pages":    {"unpack to more than 100 MB", tree(99, strings.Repeat("3 0 R ", 99)), page, streamOf(strings.Repeat("a", 7<<20))},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := pdfText(pdfOf(c[1:]...))
			refused(t, err, c[0])
		})
	}
}

func TestAVastSpanIsPassedOver(t *testing.T) {
	text, err := Markdown(`<table><tr><td colspan="999999" rowspan="999999">a<td>b<tr><td>c</table>`, false)
	if err != nil || len(text) > 200 || !strings.Contains(text, "| a | b |\n") || !strings.Contains(text, "| c |") {
		t.Errorf("got %.200q, %v", text, err)
	}
}
