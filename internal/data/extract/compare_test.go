package extract

import (
	"fmt"
	"strings"
	"testing"
)

func TestAColumnDecidesWhatIsEqual(t *testing.T) {
	// Each case is a column's name, its cells in the two tables, and the rows that differ.
	for _, c := range [][4]string{
		{"x", "007;012;07A", "7;012;07a", "0"},
		{"x", "7;8", "007;8", "0"},
		{"x", "1.10;2.4.1", "1.1;2.4.1", "0"},
		{"x", "1.9;1.10;1.11", "1.9;1.1;1.11", "1"},
		{"x", "1.10;v2", "1.1;v2", "0"},
		{"App version", "1.10;1.20", "1.1;1.20", "0"},
		{"固件版本", "2.0;3.1", "2;3.1", "0"},
		{"x", "+4930123456;+44 20 7946", "4930123456;+44207946", "0"},
		{"x", "12E3;45F1", "12000;45F1", "0"},
		{"x", "123456789012345678;123457000000000000", "123456789012345679;1.23457E+17", "01"},
		{"ID", "1,234;5", "1234;5", ""},
		{"x", "3.20;4.50;9.00", "3.20;4.5;9", ""},
		{"x", "1.10;2.50;n/a", "1.1;2.5;n/a", ""},
		{"x", "1.10", "1.1", ""},
		{"Price", "1.10;2.5", "1.1;2.5", ""},
		{"x", "$1.10;$2.5;2x", "1.1;2.5;2x", ""},
		{"Release date", "5 Mar 2030;06.03.2030", "2030-03-05;47548", ""},
		{"x", "0.30000000000000004;0.0000000000001;1.000000000000000001", "0.3;0.0000000000002;1", "12"},
		{"x", "9:30;5:45 PM;5:45 PM", "09:30;17:45;5:45", "2"},
		{"x", "JPY 5;¥5;US$5", "CNY 5;5元;$5", "0"},
		{"x", "01/02/2030;25/02/2030", "01/02/2030;02/25/2030", "0"},
	} {
		var tables [2]*Table
		for side := range tables {
			tables[side] = tableOf("row|" + c[0])
			for i, cell := range strings.Split(c[1+side], ";") {
				tables[side].Rows = append(tables[side].Rows, []string{fmt.Sprint(i), cell})
			}
		}
		d, err := Compare(tables[0], tables[1], nil)
		if err != nil {
			t.Fatal(c, err)
		}
		changed := ""
		for _, row := range d.Rows {
			changed += row[1]
		}
		if changed != c[3] {
			t.Errorf("%s: %s and %s differ in the rows %q, want %q", c[0], c[1], c[2], changed, c[3])
		}
	}
}

func TestKeysThatAreCodes(t *testing.T) {
	for _, c := range [][3]string{
		{"007 8", "7 8", "1 added, 1 missing, 0 changed, 1 the same.\nx holds codes, so 007 is not 7."},
		{"007 7", "7 007", "0 added, 0 missing, 0 changed, 2 the same."},
		{"1.1 1.10", "1.10 1.1", "0 added, 0 missing, 0 changed, 2 the same."},
		{"1,000 2", "1000 2.0", "0 added, 0 missing, 0 changed, 2 the same."},
		{"$5 $6", "€5 $6", "0 added, 0 missing, 1 changed, 1 the same."},
	} {
		d, err := Compare(tableOf(strings.Fields("x "+c[0])...), tableOf(strings.Fields("x "+c[1])...), nil)
		if err != nil || d.Summary() != "By x: "+c[2] {
			t.Errorf("%s and %s: got %v, %v", c[0], c[1], d, err)
		}
	}
}

func TestAnEmptyColumnIsNoKey(t *testing.T) {
	d, err := Compare(tableOf("flag|item|n", "|a|1", "|b|2"), tableOf("flag|item|n", "|a|1", "|b|3"), nil)
	if err != nil || d.Summary() != "By item: 0 added, 0 missing, 1 changed, 1 the same." {
		t.Errorf("got %v, %v", d, err)
	}
}
