package extract

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

// shown is a value with a format, which is a text or the number of a built-in one.
type shown struct{ value, format any }

// made returns a workbook with these rows, after edit, if it is not nil, has changed it.
func made(t testing.TB, rows [][]any, edit func(*excelize.File)) []byte {
	book := excelize.NewFile()
	defer book.Close()
	for r, row := range rows {
		for c, value := range row {
			name, _ := excelize.CoordinatesToCellName(c+1, r+1)
			if cell, is := value.(shown); is {
				style := &excelize.Style{}
				if text, isCustom := cell.format.(string); isCustom {
					style.CustomNumFmt = &text
				} else {
					style.NumFmt = cell.format.(int)
				}
				id, _ := book.NewStyle(style)
				value, _ = cell.value, book.SetCellStyle("Sheet1", name, name, id)
			}
			_ = book.SetCellValue("Sheet1", name, value)
		}
	}
	if edit != nil {
		edit(book)
	}
	out, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func parsed(t *testing.T, data []byte, options LoadOptions) *Table {
	t.Helper()
	table, err := Parse(data, "x.xlsx", options)
	if err != nil {
		t.Fatal(err)
	}
	return table
}

func linesOf(table *Table) string {
	lines := []string{strings.Join(table.Columns, "|")}
	for _, row := range table.Rows {
		lines = append(lines, strings.Join(row, "|"))
	}
	return strings.Join(append(lines, table.Notes...), "\n")
}

func TestAFormatSaysWhatACellIs(t *testing.T) {
	const phone = `[<=9999999]###\-####;\(###\)\ ###\-####`
	const accounting = `_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)`
	cases := []struct {
		value, format any
		want          string
	}{
		{45120, "000-000", "045-120"}, {501, "00000", "00501"}, {5011234, `00000\-0000`, "00501-1234"},
		{5551234, phone, "555-1234"}, {2125551234, phone, "(212) 555-1234"}, {612345678, `0#" "##" "##" "##" "##`, "06 12 34 56 78"},
		{42, `"INV-"0000`, "INV-0042"}, {123456, `"INV-"0000`, "INV-123456"}, {42.5, `"INV-"0000`, "INV-0042.5"},
		{42, `0"-A"`, "42-A"}, {42, `"No. "General`, "No. 42"}, {7, `"a;b"0`, "a;b7"}, {1.1, `"v"0.00`, "v1.10"},
		{203001, "0000/00", "2030/01"}, {10203, "00.00.00", "01.02.03"}, {4930123456, "+0000000000", "+4930123456"},
		{42, `0"A"`, "42A"}, {12, `0"%"`, "12%"}, {12, `0"元"`, "12"}, {4930123456, `"+"0`, "+4930123456"},
		{1, `[=1]"男";[=2]"女";General`, "男"}, {1.5, `d"d" h"h"`, "36:00"},
		{3.5, "00.00", "03.50"}, {0.125, "00.00", "0.125"}, {12.375, "0.00", "12.375"}, {0.1 + 0.7, 0, "0.8"},
		{2.75, "# ?/?", "2.75"}, {2.75, 13, "2.75"}, {0.00001234, 11, "0.00001234"}, {1234567, `0.0,,"M"`, "1234567"},
		{12345, `0"."0,"万"`, "12345"}, {-1234.567, accounting, "-1234.567"}, {0, accounting, "0"}, {-5, 40, "-5"},
		{9.5, `#,##0.00\ [$€-407]`, "9.5"}, {9.5, `"CHF "0.00`, "9.5"}, {1234.5, `# ##0.00`, "1234.5"}, {5, "+0;-0", "5"},
		{-5, `#,##0" Dr";#,##0" Cr"`, "-5"}, {12.5, `0" kg"`, "12.5"}, {3, "0 m", "3"}, {0, `0.00;-0.00;"Free"`, "0"},
		{0.125, 10, "12.50%"}, {0.12345, 9, "12.345%"}, {-0.07, "0%;(0%)", "-7%"}, {1, `"Yes";;"No"`, "Yes"}, {5, ";;;", "5"},
		{47547, 14, "2030-03-05"}, {47547.75, 22, "2030-03-05 18:00"}, {47547, "yyyymmdd", "2030-03-05"}, {47547, "mmmm", "2030-03-05"},
		{47547, 31, "2030-03-05"}, {47547, 58, "2030-03-05"}, {47547, `[DBNum1][$-804]yyyy"年"m"月"d"日";@`, "2030-03-05"},
		{47547, `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`, "2030-03-05"}, {47547, "[$-407]d. mmmm yyyy", "2030-03-05"},
		{1, 14, "1900-01-01"}, {2958465, 14, "9999-12-31"}, {-3, 14, "-3"}, {47547, "G/通用格式", "47547"},
		{0.75, 18, "6:00 PM"}, {0.375, "h:mm", "9:00"}, {0.375 + 30.0/86400, "hh:mm", "09:00:30"}, {0.5, 32, "12:00"},
		{0.75, `上午/下午h"时"mm"分"`, "18:00"}, {1.5 + 1.0/48, "[h]:mm", "36:30"}, {-0.25, 46, "-6:00:00"},
		{90.5 / 1440, "[mm]:ss", "90:30"}, {65.25 / 86400, 47, "01:05.25"}, {90.0 / 1440, 45, "1:30:00"},
		{"007", 49, "007"}, {"1.10", "0.0", "1.10"}, {"45000", 14, "45000"}, {"x", `"ID-"@`, "ID-x"}, {42, 49, "42"},
		{true, 0, "TRUE"}, {123456789012, 0, "123456789012"}, {int64(123456789012345678), 1, "123456789012345678"},
	}
	var names, cells []any
	for i, c := range cases {
		names, cells = append(names, fmt.Sprint("c", i)), append(cells, shown{c.value, c.format})
	}
	table := parsed(t, made(t, [][]any{names, cells}, nil), LoadOptions{})
	for i, c := range cases {
		if got := table.Rows[0][i]; got != c.want || table.Fault(0, i) != nil {
			t.Errorf("%v in the format %v is read as %q, %v; want %q", c.value, c.format, got, table.Fault(0, i), c.want)
		}
	}
}

func TestAColumnIsReadInOneWay(t *testing.T) {
	table := parsed(t, made(t, [][]any{
		{"rounded", "currencies", "unit", "version", "comma", "date"},
		{shown{3.5, "00.00"}, shown{5, `"$"0.00`}, shown{2, `0" kg"`}, shown{1.1, "0.00"}, 1.234, shown{46085, 14}},
		{shown{0.125, "00.00"}, shown{5, `0.00" €"`}, "3 kg", "2.4.1", "2,5"},
	}, func(book *excelize.File) {
		_ = book.SetWorkbookProps(&excelize.WorkbookPropsOptions{Date1904: new(true)})
	}), LoadOptions{})
	const want = "rounded|currencies|unit|version|comma|date\n3.5|5 $|2 kg|1.10|1,234|2030-03-05\n0.125|5 €|3 kg|2.4.1|2,5|"
	if got := linesOf(table); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestWhatIsOutOfSightIsLeftOutAndNamed(t *testing.T) {
	rows := [][]any{{"item", "price", "price", "id"}}
	for i := range 6 {
		rows = append(rows, []any{fmt.Sprint("i", i+2), "old", i, i})
	}
	data := made(t, rows, func(book *excelize.File) {
		_ = book.SetRowVisible("Sheet1", 3, false)
		_ = book.SetRowVisible("Sheet1", 4, false)
		_ = book.SetRowHeight("Sheet1", 6, 0)
		_ = book.SetColVisible("Sheet1", "B", false)
		_ = book.SetColVisible("Sheet1", "D", false)
		_, _ = book.NewSheet("Old")
		_ = book.SetSheetCol("Old", "A1", &[]any{"item", "gone"})
		_ = book.SetSheetVisible("Old", false)
	})
	const want = "item|price|id\ni2|0|0\ni5|3|3\ni7|5|5\nHidden in x.xlsx, but read like the other columns: id.\n" +
		"Left out 3 hidden or filtered rows of x.xlsx: rows 3-4, 6."
	own := parsed(t, data, LoadOptions{})
	if got := linesOf(own); got != want {
		t.Errorf("got\n%s", got)
	}
	if d, err := Compare(tableOf("item", "i2"), own, nil); err != nil || !strings.Contains(d.Summary(), "rows 3-4, 6") {
		t.Errorf("a comparison says %v, %v", d, err)
	}
	if got := linesOf(parsed(t, data, LoadOptions{Sheet: "old"})); got != "item\ngone" {
		t.Errorf("the hidden sheet, asked for by name, is\n%s", got)
	}
	if got := parsed(t, data, LoadOptions{WithHidden: true}); len(got.Rows) != 6 {
		t.Errorf("a whole copy is\n%s", linesOf(got))
	}
	text, err := workbookText(data)
	for _, part := range []string{"hidden sheets: Old.", "rows 3-4, 6.", "columns of this sheet: 2 of 4.", "| i2 | 0 |\n| i5 | 3 |"} {
		if !strings.Contains(text, part) {
			t.Errorf("the text lacks %q: %s, %v", part, text, err)
		}
	}
}

func TestMergedCells(t *testing.T) {
	data := made(t, [][]any{
		{"Stock"},
		{"Group", "Item", "Sold", nil, "Left"},
		{nil, nil, "Q1", "Q2", "Q1"},
		{"Tools"},
		{"Garden", "Rake", 1, 2, 3},
		{nil, "Hose", "n/a", nil, 4},
		{},
		{"Shed", "Saw", 5, 6, 7},
	}, func(book *excelize.File) {
		for _, merged := range strings.Fields("A1:E1 A2:A3 B2:B3 C2:D2 A4:E4 A5:A7 B6:B7 C6:D6") {
			_ = book.MergeCell("Sheet1", merged[:2], merged[3:])
		}
	})
	const want = "Group|Item|Sold / Q1|Q2|Left / Q1\nGarden|Rake|1|2|3\nGarden|Hose|n/a|n/a|4\nShed|Saw|5|6|7\n" +
		"Left out of x.xlsx as one cell across the table: row 4."
	for _, expect := range [][]string{nil, {"Item"}, {"Q2"}} {
		if got := linesOf(parsed(t, data, LoadOptions{Expect: expect})); got != want {
			t.Errorf("expecting %v, got\n%s", expect, got)
		}
	}
}

func TestCellsWithNoValueToActOn(t *testing.T) {
	cells := [][2]string{
		{`<c><f>1+1</f><v>2</v></c>`, "2 <nil>"},
		{`<c t="str"><f>""</f><v></v></c>`, " <nil>"},
		{`<c t="d"><v>2030-03-05T00:00:00Z</v></c>`, "2030-03-05 <nil>"},
		{`<c><v>1E+18</v></c>`, "1000000000000000000 <nil>"},
		{`<c t="e"><f>NA()</f><v>#N/A</v></c>`, `line 6 of x.xlsx: "#N/A" under a 2 is the error of a formula`},
		{`<c><f>1+1</f><v/></c>`, "no saved result"},
		{`<c><v>1.10101199003071E+17</v></c>`, "has lost the digits after its 15th"},
	}
	rows := `<row><c t="s"><v>0</v></c><c t="s"><v>0</v></c></row>`
	for _, cell := range cells {
		rows += "<row><c><v>1</v></c>" + cell[0] + "</row>"
	}
	table := parsed(t, workbookOf(t, rows, "a"), LoadOptions{})
	for row, cell := range cells {
		if got := fmt.Sprint(table.Rows[row][1], " ", table.Fault(row, 1)); !strings.Contains(got, cell[1]) {
			t.Errorf("%s: got %s", cell[0], got)
		}
	}
	_, err := table.Matching(`row["a 2"] > 1`, now)
	refused(t, err, "no saved result")
	_, err = Compare(tableOf("a 2", "2"), table, nil)
	refused(t, err, "no saved result")
}

func TestAWorkbookIsComparedWithItsUnits(t *testing.T) {
	own := parsed(t, made(t, [][]any{
		{"item", "weight", "price"},
		{"a", shown{2.5, `0.0" kg"`}, shown{5, `"€"0.00`}},
		{"b", shown{3, `0.0" kg"`}, shown{5, `"€"0.00`}},
	}, nil), LoadOptions{})
	d, err := Compare(tableOf("item|weight|price", "a|2.50 kg|5,00 €", "b|3 lb|$5"), own, nil)
	if err != nil || fmt.Sprint(d.Rows) != "[[changed b weight 3 3 lb] [changed b price 5 $5]]" {
		t.Errorf("got %v, %v", d.Rows, err)
	}
}

func TestAMarkedNumberStillCounts(t *testing.T) {
	table := parsed(t, made(t, [][]any{{"n"}, {shown{12, `0"件"`}}, {shown{3, `0"件"`}}}, nil), LoadOptions{})
	plain, _ := table.Plain(0)(0)
	matching, err := table.Matching("n > 5", now)
	if got := fmt.Sprint(table.Rows, plain, matching, err); got != "[[12件] [3件]]12[0] <nil>" {
		t.Errorf("got %s", got)
	}
}

func TestASavedWorkbookComparesEqualToItsRows(t *testing.T) {
	rows := tableOf("id|Version|release|bin|price|phone", "1|1.10|1.9|007|4.50|+4930123", "2|1.20|1.10|12|1,200.00|030 1", "3|2.0|2.0|7|-3.00|5")
	data, err := rows.Encode("x.xlsx")
	if err != nil {
		t.Fatal(err)
	}
	if d, err := Compare(rows, parsed(t, data, LoadOptions{}), nil); err != nil || d.Same != 3 {
		t.Errorf("got %v, %v", d.Rows, err)
	}
}
