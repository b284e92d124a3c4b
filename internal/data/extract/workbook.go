//go:build !js

package extract

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

const (
	// maxUnpacked bounds a workbook once it is unzipped, in bytes.
	maxUnpacked = 512 << 20
	// textFormat is the number of the built-in format in which what is typed into a cell stays text.
	textFormat = 49
)

// exactNumber matches what a number with a format can show again to the letter, unlike 007.
var exactNumber = regexp.MustCompile(`^-?(?:0|[1-9]\d*|[1-9]\d{0,2}((?:,\d{3})+))(\.\d+)?$`)

// workbook writes numbers as numbers, and everything else as text, which is never a formula.
func (t *Table) workbook() ([]byte, error) {
	book := excelize.NewFile()
	defer book.Close()
	sheet, err := book.NewStreamWriter(book.GetSheetName(0))
	if err != nil {
		return nil, err
	}
	asText, err := book.NewStyle(&excelize.Style{NumFmt: textFormat})
	if err != nil {
		return nil, err
	}
	styles, commas := map[string]int{}, make([]bool, len(t.Columns))
	for column := range commas {
		commas[column] = t.reader(column).commas[0]
	}
	for r, row := range append([][]string{t.Columns}, t.Rows...) {
		cells := make([]any, len(row))
		for i, text := range row {
			if utf8.RuneCountInString(text) > excelize.TotalCellChars {
				return nil, fmt.Errorf("row %d has a cell of more than %d characters, which a workbook cannot hold: save it as .csv", r, excelize.TotalCellChars)
			}
			if t.AllText {
				cells[i] = excelize.Cell{StyleID: asText, Value: text}
				continue
			}
			match, digits := exactNumber.FindStringSubmatch(text), strings.ReplaceAll(text, ",", "")
			if cells[i] = text; r == 0 || match == nil || commas[i] && match[1]+match[2] != "" || len(strings.Replace(strings.TrimPrefix(digits, "-"), ".", "", 1)) > exactDigits {
				continue
			}
			format := strings.Repeat("#,##", min(1, len(match[1]))) + strings.TrimSuffix("0."+strings.Repeat("0", max(0, len(match[2])-1)), ".")
			if styles[format] == 0 {
				if styles[format], err = book.NewStyle(&excelize.Style{CustomNumFmt: &format}); err != nil {
					return nil, err
				}
			}
			number, _ := strconv.ParseFloat(digits, 64)
			cells[i] = excelize.Cell{StyleID: styles[format], Value: number}
		}
		if err := sheet.SetRow(fmt.Sprint("A", r+1), cells); err != nil {
			return nil, err
		}
	}
	if err := sheet.Flush(); err != nil {
		return nil, err
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}
