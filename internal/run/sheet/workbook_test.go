package sheet

import (
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"errand/internal/data/extract"
	"errand/internal/workflow"
)

func TestAWorkbooksHiddenRowsAreNamedAndItsFaultsRefused(t *testing.T) {
	book := excelize.NewFile()
	defer book.Close()
	_ = book.SetSheetCol("Sheet1", "A1", &[]any{"item", "Rake", "Hose"})
	_ = book.SetCellFormula("Sheet1", "A4", "1+1")
	_ = book.SetRowVisible("Sheet1", 3, false)
	data, _ := book.WriteToBuffer()
	table, err := extract.Parse(data.Bytes(), "rows.xlsx", extract.LoadOptions{})
	if err != nil {
		t.Fatal(err)
	}
	w := &workflow.Workflow{Name: "enter", Params: map[string]workflow.Param{"item": {Default: "Twine"}}}
	s, err := New(w, Order{File: "rows.xlsx"}, table, nil)
	if err == nil || !strings.Contains(err.Error(), "line 4 of rows.xlsx") {
		t.Errorf("a formula with no result gives %v", err)
	}
	const note = "Left out 1 hidden or filtered row of rows.xlsx: row 3."
	if len(s.Rows) != 2 || !strings.Contains(s.Matching.String(), note) || strings.Join(s.Omissions(), "") != note {
		t.Errorf("there are %d rows, with\n%s", len(s.Rows), s.Matching)
	}
}
