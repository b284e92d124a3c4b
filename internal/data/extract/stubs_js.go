package extract

import (
	"errors"
	"strings"
	"time"
)

// The libraries for workbooks, PDFs and rules would make the extension's WebAssembly half as large again.

var errNeedsProgram = errors.New("only the installed errand handles workbooks and PDFs: save a table as .csv")

func (*Table) workbook() ([]byte, error)                { return nil, errNeedsProgram }
func readWorkbook([]byte, LoadOptions) ([]sheet, error) { return nil, errNeedsProgram }
func pdfText([]byte) (string, error)                    { return "", errNeedsProgram }

// serialTime is for the cells of a person's file, which cannot be opened here.
func serialTime(float64) time.Time { return time.Time{} }

// Matching takes only the empty rule, which holds for all rows.
func (t *Table) Matching(rule string, _ time.Time) ([]int, error) {
	if strings.TrimSpace(rule) != "" {
		return nil, errors.New("only the installed errand can choose rows by a rule: leave out where")
	}
	all := make([]int, len(t.Rows))
	for i := range all {
		all[i] = i
	}
	return all, nil
}
