//go:build !js

package extract

import (
	"bytes"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

const (
	// exactDigits is how many digits a spreadsheet's number keeps.
	exactDigits = 15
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

// readWorkbook returns the visible sheets. A date is written as 2030-12-31 and a number in
// full, whatever the cell's format makes of them.
func readWorkbook(data []byte) ([]sheet, error) {
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: maxUnpacked})
	if err != nil && strings.Contains(err.Error(), "unzip size") { // the library has no value for this error
		return nil, fmt.Errorf("it unpacks to more than %d MB: split it", maxUnpacked>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("it is not a workbook that can be read (%w): it may be damaged, have a password, or be an old .xls; save it again as .xlsx", err)
	}
	defer book.Close()
	properties, _ := book.GetWorkbookProps()
	from1904 := properties.Date1904 != nil && *properties.Date1904
	var sheets []sheet
	var shownSize, rawSize size
	for _, name := range book.GetSheetList() {
		if visible, _ := book.GetSheetVisible(name); !visible {
			continue
		}
		shown, err := shownSize.read(book, name, false)
		var raw [][]string
		if err == nil {
			raw, err = rawSize.read(book, name, true)
		}
		if err != nil {
			return nil, err
		}
		s := sheet{name: name, rows: shown}
		for r, row := range shown {
			s.lines = append(s.lines, r+1)
			for i := 0; r < len(raw) && i < min(len(row), len(raw[r])); i++ {
				row[i] = storedValue(row[i], raw[r][i], from1904)
			}
		}
		sheets = append(sheets, s)
	}
	return sheets, nil
}

// size is what has been read of a workbook, in which a few bytes can stand for many cells or much text.
type size struct{ cells, text int }

// read returns a sheet's rows up to the last that holds anything.
func (s *size) read(book *excelize.File, name string, raw bool) (all [][]string, err error) {
	damaged := func(err error) error { return fmt.Errorf("its sheet %q is damaged: %w", name, err) }
	rows, err := book.Rows(name)
	if err != nil {
		return nil, damaged(err)
	}
	defer rows.Close()
	for number, widest, used := 1, 0, 0; rows.Next(); number++ {
		row, err := rows.Columns(excelize.Options{RawCellValue: raw})
		if err != nil {
			return nil, damaged(err)
		}
		if len(row) == 0 {
			continue
		}
		for _, text := range row {
			s.text += len(text)
		}
		s.cells -= widest * used // a table is as wide in all its rows
		all, widest, used = append(append(all, make([][]string, number-1-len(all))...), row), max(widest, len(row)), used+1
		s.cells += widest * used
		if s.cells > maxCells {
			return nil, errCells
		}
		if s.text > MaxFile {
			return nil, fmt.Errorf("it holds more than %d MB of text: split it", MaxFile>>20)
		}
	}
	if err := rows.Error(); err != nil {
		return nil, damaged(err)
	}
	return all, nil
}

var (
	shownAsDate = vocabulary.Regexp(`\d[-/年月]\d|\d\.\d+\.\d|(?i)\b<month>`)
	shownAsIs   = regexp.MustCompile(`^0\d|\d:\d|%$|^(TRUE|FALSE)$`)
)

func storedValue(shown, raw string, from1904 bool) string {
	number, err := strconv.ParseFloat(raw, 64)
	if shown == raw || err != nil {
		return shown
	}
	if date, err := excelize.ExcelDateToTime(number, from1904); err == nil && number < 1e6 && shownAsDate.MatchString(shown) {
		return readDate(date.Round(time.Second).Format(time.DateTime), true, time.Time{})
	}
	if shownAsIs.MatchString(shown) {
		return shown
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(number, 'g', exactDigits, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64)
}

func serialTime(days float64) time.Time {
	date, _ := excelize.ExcelDateToTime(days, false)
	return date
}
