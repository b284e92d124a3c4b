package extract

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"testing"
	"time"

	"errand/internal/rig/draw"
)

func FuzzASavedTableIsReadBack(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		table := &Table{Columns: []string{"id", "name", "note"}}
		cell := func() string { // less what loading is meant to change
			text := strings.NewReplacer("\r", "", "\x00", "", "\ufffd", "").Replace(s.Text("=1+1", "-5", "```", "sep=;"))
			return strings.TrimSpace(strings.TrimLeft(strings.TrimSpace(text), "' "))
		}
		for i := range 1 + s.Int(4) {
			table.Rows = append(table.Rows, []string{fmt.Sprint(i), cell(), cell()})
		}
		name := draw.Pick(s, "x.csv", "x.tsv")
		data, err := table.Encode(name)
		if err != nil {
			t.Fatal(err)
		}
		read, err := Parse(data, name, LoadOptions{Expect: table.Columns})
		if err != nil || !slices.EqualFunc(read.Rows, table.Rows, slices.Equal) {
			t.Fatalf("%q came back as %v, %v", data, read, err)
		}
		if read, err = Parse([]byte(s.Mangle(string(data))), name, LoadOptions{}); err == nil && slices.ContainsFunc(read.Rows, func(row []string) bool { return len(row) != len(read.Columns) }) {
			t.Fatalf("%q is ragged", read.Rows)
		}
	})
}

func FuzzNumbersAndDatesKeepTheirValue(f *testing.F) {
	draw.Check(f, 300, func(t *testing.T, s *draw.Source) {
		thousands, units, cents, comma := 1+s.Int(999), s.Int(1000), s.Int(100), s.OneIn(2)
		digits := fmt.Sprintf("%d%s%03d.%02d", thousands, draw.Pick(s, "", ",", " ", "'"), units, cents)
		if comma {
			digits = swapMarks.Replace(digits)
		}
		form, wanted := draw.Pick(s, "%s", "$%s", "%s €", "-%s", "(%s)", "−£%s", "%s-"), big.NewRat(int64(thousands*100_000+units*100+cents), 100)
		if strings.ContainsAny(form, "-−(") {
			wanted.Neg(wanted)
		}
		number := fmt.Sprintf(form, digits)
		if got, _ := readNumber(number, comma); got == nil || got.Cmp(wanted) != 0 {
			t.Fatalf("%q is read as %v", number, got)
		}
		if got, _ := readNumber(s.Mangle(number, "e9", "万", "%", "１"), comma); got != nil && strings.ContainsAny(writeNumber(got), "e/, ") {
			t.Fatalf("a number is written as %s", writeNumber(got))
		}

		day := time.Date(1970, 1, 1+s.Int(35_000), 0, 0, 0, 0, time.UTC)
		date := day.Format(draw.Pick(s, time.DateOnly, "2006/1/2", "2006年1月2日", "2 Jan 2006", "Monday, January 2, 2006", "02.01.2006", "02-Jan-06", "02/01/2006"))
		if got := readDate(date, true, now); got != day.Format(time.DateOnly) {
			t.Fatalf("%q is read as %q", date, got)
		}
		date = s.Mangle(date+draw.Pick(s, "", " 5:07 pm"), "9", "31", "sep", "T", "days ago")
		if got := PlainDate(date, now); got != "" && PlainDate(got, now) != got {
			t.Fatalf("%q is read as %q, and that as %q", date, got, PlainDate(got, now))
		}
	})
}

func FuzzARuleAndItsNegationShareTheRows(f *testing.F) {
	table := tableOf("name|price|due|unread", "Ann|9.50|2030-01-31|true", "bob|12|2030-03-01|", "丙|n/a||no")
	rules := []string{`unread and name contains "an"`, `price > 9.5 or row["due"] < "2030-02-01"`, `name in ["Ann", "丙"]`, `due >= daysAgo(20)`, `name matches "^b" != (price * 2 == 19)`, `not unread`}
	draw.Check(f, 300, func(t *testing.T, s *draw.Source) {
		rule := s.Mangle(draw.Pick(s, rules...), " and ", " or ", "not ", "price", "unread", " == ", " - ", "today", "nil", " ?? ")
		holds, err := table.Matching(rule, now)
		if err != nil {
			if !strings.Contains(err.Error(), ruleHelp) {
				t.Fatalf("%q: %v", rule, err)
			}
			return
		}
		fails, err := table.Matching("not ("+rule+"\n)", now)
		if all := slices.Sorted(slices.Values(slices.Concat(holds, fails))); err == nil && !slices.Equal(all, []int{0, 1, 2}) {
			t.Fatalf("%q holds for %v, and its negation for %v", rule, holds, fails)
		}
	})
}
