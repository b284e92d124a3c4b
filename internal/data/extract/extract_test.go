package extract

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

var now = time.Date(2030, 3, 14, 12, 0, 0, 0, time.UTC) // a Thursday

func tableOf(lines ...string) *Table {
	t := &Table{Columns: strings.Split(lines[0], "|")}
	for _, line := range lines[1:] {
		t.Rows = append(t.Rows, strings.Split(line, "|"))
	}
	return t
}

func saved(t *testing.T, name, content string) string {
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestSpellingsOfNumbersAndDates(t *testing.T) {
	for text, want := range map[string]string{
		"1,234.50": "1234.5", "1.234,50 €": "1234.5", "1 234,5": "1234.5", "1'234": "1234", "($12.00)": "-12", "−5": "-5", "-$5": "-5", "12%": "0.12", "1.2万": "12000",
		"1,00,000": "100000", "1.5E+3": "1500", "１２": "12", "1,234": "1234", "1.234": "1.234", "12,34,5": "12,34,5", "1.2.3": "1.2.3", "1.2.10": "1.2.10",
		"2030/3/5": "2030-03-05", "2030年3月5日": "2030-03-05", "5 Mar 2030": "2030-03-05", "Tuesday, March 5th, 2030": "2030-03-05", "05.03.2030": "2030-03-05",
		"25/3/30": "2030-03-25", "3/25/2030 1:05 PM": "2030-03-25 13:05", "2030-03-05T00:00:00": "2030-03-05", "5-Mar-30": "2030-03-05", "2030-02-30": "2030-02-30",
	} {
		if got, err := tableOf("x", text).reader(0).read(0); err != nil || got.text != want {
			t.Errorf("%q: got %q, %v; want %q", text, got.text, err, want)
		}
	}
	for text, want := range map[string]string{
		"09:30": "2030-03-14 09:30", "Yesterday": "2030-03-13", "Mon 8:05 am": "2030-03-11 08:05", "Thu": "2030-03-07", "Dec 30": "2029-12-30", "3月2日": "2030-03-02", "2 days ago": "2030-03-12", "Ann": "",
	} {
		if got := RecentDate(text, now); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestRules(t *testing.T) {
	rows := tableOf("Name|Unit price|到期|done", "Ann|$1,200|2030-03-10 09:00|true", "Bo 2|9.5|1 Mar 2030|false", "ann marie|n/a||")
	for rule, want := range map[string]string{
		"":                                       "[0 1 2]",
		`name contains "ANN" and not done`:       "[2]",
		`unit_price > 10`:                        "[0]",
		`row["Unit price"] <= 9.5`:               "[1]",
		`unit_price contains "1,2" || done`:      "[0]",
		`到期 > daysAgo(7)`:                        "[0]",
		`到期 <= "2030-03-10"`:                     "[0 1]",
		`done == false and name matches "\\d$"`:  "[1]",
		`name not contains "ann"`:                "[1]",
		`name in ["Ann", "Bo 2"] and name != ""`: "[0 1]",
		`name = "Ann"`:                           "write it as in",
		`colour == 1`:                            `no column "colour"`,
		`name > 3`:                               "cannot be compared",
		`1 + 1`:                                  "bool",
	} {
		matching, err := rows.Matching(rule, now)
		if got := fmt.Sprint(matching, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", rule, got, want)
		}
	}
}

func TestSumsAreExactOrRefused(t *testing.T) {
	for cells, want := range map[string]string{"0.1 0.2 - (0.05)": "0.25", "1.234,5 1.000": "2234.5", "$1 €2": "both $ and €", "1 many": `"many" under x is not a number`} {
		total, err := tableOf(append([]string{"x"}, strings.Fields(cells)...)...).Apply(Query{Sum: []string{"x"}}, now)
		if got := fmt.Sprint(total, err); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", cells, got, want)
		}
	}
}

func TestPageTextNeverBecomesAFormula(t *testing.T) {
	rows := tableOf("=head|n", `=1+1|-5`, "+49 30|-1,234.50", "-2+3|007", "@SUM(A1)|12345678901234567890", "梅, \"x\"\n<b>|0.50")
	encoded := func(name string) []byte {
		data, err := rows.Encode(name)
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	if got, want := string(encoded("a.csv")), "\ufeff'=head,n\n'=1+1,-5\n'+49 30,\"-1,234.50\"\n'-2+3,007\n'@SUM(A1),12345678901234567890\n\"梅, \"\"x\"\"\n<b>\",0.50\n"; got != want {
		t.Errorf("got\n%s", got)
	}
	if got := string(encoded("a.jsonl")); !strings.HasPrefix(got, `{"=head": "=1+1", "n": "-5"}`+"\n{") {
		t.Errorf("got\n%s", got)
	}
	if got := string(encoded("a.MD")); !strings.Contains(got, `| 梅, "x" \<b> | 0.50 |`) {
		t.Errorf("got\n%s", got)
	}
	book, err := excelize.OpenReader(bytes.NewReader(encoded("a.xlsx")))
	if err != nil {
		t.Fatal(err)
	}
	shown, _ := book.GetRows("Sheet1")
	formula, _ := book.GetCellFormula("Sheet1", "A2")
	raw, _ := book.GetCellValue("Sheet1", "B3", excelize.Options{RawCellValue: true})
	if !reflect.DeepEqual(shown[1:], rows.Rows) || formula != "" || raw != "-1234.5" {
		t.Errorf("got %q, the formula %q and the number %q", shown, formula, raw)
	}
	if back, err := Load(saved(t, "a.tsv", string(encoded("a.tsv"))), LoadOptions{}); err != nil || !reflect.DeepEqual(back.Rows, rows.Rows) {
		t.Errorf("it reads back as %q, %v", back.Rows, err)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	found := tableOf("编号|Item name|Price|Due", "7|Tea|$1,234.50|2030-03-25", "8|Cup|$3.00|2030-04-02", "9|Pot|$9.00|2030-01-01")
	const clean = "编号,Item name,Price,Due\n7,Tea,1234.5,2030-03-25\n8,Cup,4,2030-04-02\n10,Jug,5,\n"
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String(clean)
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	book := excelize.NewFile()
	_, _ = book.NewSheet("Stock")
	_ = book.SetCellValue("Sheet1", "A1", "Read me")
	for i, row := range [][]any{{"My stock"}, {}, {"编号", "Item name", "Price", "Due"}, {7, "Tea", 1234.5, now.AddDate(0, 0, 11).Truncate(24 * time.Hour)}, {8, "Cup", 4, time.Date(2030, 4, 2, 0, 0, 0, 0, time.UTC)}, {10, "Jug", 5}} {
		_ = book.SetSheetRow("Stock", fmt.Sprint("B", i+1), &row)
	}
	workbook, _ := book.WriteToBuffer()
	const same = "By 编号: 1 added, 1 missing, 1 changed, 1 the same."
	for _, c := range []struct {
		name, content string
		options       LoadOptions
		want          string
	}{
		{"clean.csv", clean, LoadOptions{}, same},
		{"german.csv", "\ufeffsep=;\r\nStock list;;;\r\n;;;\r\n编号; ITEM_NAME ;price;due;\r\n7;TEA;1.234,50 $;25.03.2030;\r\n\r\n8;cup;4,00;02.04.2030;\r\n10;Jug;5;;\r\n", LoadOptions{}, same},
		{"american.csv", "Due,Price,编号,Item name\r3/25/2030,\"$1,234.50\",7,Tea\r4/2/2030,4,8,Cup\r,5,10,12\" jug", LoadOptions{}, same},
		{"summed.csv", strings.Replace(clean, "2030-03-25", "47567", 1) + "合计,,1243.5,\n", LoadOptions{}, same},
		{"points.csv", "编号;Weight;Price\n8;0,5;3.000\n", LoadOptions{}, "1 changed"},
		{"unicode.txt", utf16, LoadOptions{}, same},
		{"gbk.csv", gbk, LoadOptions{Encoding: "GBK"}, same},
		{"book.xlsx", workbook.String(), LoadOptions{}, same},
		{"gbk.csv", gbk, LoadOptions{}, "set encoding"},
		{"dates.csv", "编号,Due\n8,02/04/2030\n", LoadOptions{}, `line 2 of dates.csv: "02/04/2030" under Due may mean 2030-02-04 or 2030-04-02: set dates`},
		{"dates.csv", "编号,Due\n8,02/04/2030\n", LoadOptions{Spelling: Spelling{Dates: "dmy"}}, "0 changed, 1 the same"},
		{"marks.csv", "编号;Price\n8;3.000\n", LoadOptions{}, "set decimal"},
		{"twice.csv", clean + "8,Mug,1,\n", LoadOptions{}, "line 3 of twice.csv and line 5 of twice.csv have the same key"},
		{"comma.csv", clean + "11,Big, red,1,2030-01-01\n", LoadOptions{}, "line 5 has 5 cells"},
		{"quote.csv", clean + "11,\"Big,1,\n12,Small,1,\n", LoadOptions{}, "line 5 opens a quotation"},
		{"other.csv", "a,b\n1,2\n", LoadOptions{}, "share no column"},
		{"empty.csv", "\n", LoadOptions{}, "it is empty"},
		{"cut.xlsx", workbook.String()[:2000], LoadOptions{}, "damaged"},
	} {
		difference, err := CompareWithFile(found, saved(t, c.name, c.content), nil, c.options)
		got := fmt.Sprint(err)
		if err == nil {
			got = difference.Summary()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s\nwant %s", c.name, got, c.want)
		}
	}
}
