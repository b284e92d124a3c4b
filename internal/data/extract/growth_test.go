package extract

import (
	"fmt"
	"maps"
	"slices"
	"testing"
)

// stock is a table of so many rows, every tenth of which has a cell that the others lack.
func stock(rows int) *Table {
	table := &Table{}
	for i := range rows {
		cells := []Cell{{"SKU", fmt.Sprintf("%07d", i)}, {"Name", fmt.Sprint("Item ", i)}}
		if i%10 == 9 {
			cells = append(cells, Cell{"Badge", "New"})
		}
		table.Add(append(cells, Cell{"Price", fmt.Sprintf("%d.50", i%900)}, Cell{"Due", fmt.Sprintf("2030-03-%02d", 1+i%28)}))
	}
	return table
}

// BenchmarkTables shows how time and memory grow: each figure for 100,000 rows should be about ten times that for 10,000.
func BenchmarkTables(b *testing.B) {
	for _, rows := range []int{10_000, 100_000} {
		table, changed := stock(rows), stock(rows)
		for _, row := range changed.Rows {
			row[2] += "1"
		}
		measure := func(name string, work func() (any, error)) {
			b.Run(fmt.Sprint(name, "/", rows), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := work(); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
		measure("Add", func() (any, error) { return stock(rows), nil })
		for _, format := range slices.Sorted(maps.Keys(encoders)) {
			measure("Encode"+format, func() (any, error) { return table.Encode(format) })
		}
		for _, format := range []string{".csv", ".xlsx"} {
			data, _ := table.Encode(format)
			measure("Parse"+format, func() (any, error) { return Parse(data, format, LoadOptions{}) })
		}
		measure("Compare", func() (any, error) { return Compare(table, changed, nil) })
		measure("Matching", func() (any, error) { return table.Matching(`price > 10 and due < "2030-03-09"`, now) })
	}
}
