package pagedata

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Refine replaces the cells of each column that the screen has shortened, rounded or reworded by the values of the
// records. It does so only where one field agrees with the column in every row. now has the browser's zone.
// It returns the places of those columns.
func Refine(rows [][]string, records []Record, now time.Time) []int {
	if len(rows) == 0 {
		return nil
	}
	records = distinct(records)
	names := namesOf(records)
	paired := pair(rows, records, names)
	if paired == nil {
		return nil
	}
	exact, agreeing := map[int][]string{}, 0
	for place := range rows[0] {
		cells := make([]string, len(rows))
		for i, row := range rows {
			cells[i] = row[place]
		}
		values, agrees := bestValues(cells, paired, names, now)
		if agrees {
			agreeing++
		}
		if values != nil {
			exact[place] = values
		}
	}
	if agreeing < 2 { // one column has only paired them
		return nil
	}
	for place, values := range exact {
		for i, row := range rows {
			row[place] = values[i]
		}
	}
	return slices.Sorted(maps.Keys(exact))
}

// distinct leaves out records that have come again.
func distinct(records []Record) (kept []Record) {
	seen := map[string]bool{}
	for _, record := range records {
		var whole strings.Builder
		for _, name := range slices.Sorted(maps.Keys(record)) {
			whole.WriteString(name + "\x00" + record[name] + "\x00")
		}
		if !seen[whole.String()] {
			seen[whole.String()], kept = true, append(kept, record)
		}
	}
	return kept
}

// maxNames bounds the fields that are compared with each column.
const maxNames = 500

func namesOf(records []Record) []string {
	names := map[string]bool{}
	for _, record := range records {
		for name := range record {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))[:min(len(names), maxNames)]
}

// pair returns each row's record, or nil. It goes by a column whose cells each name one record, or else by their order.
func pair(rows [][]string, records []Record, names []string) []Record {
	for _, name := range names {
		byValue := map[string][]int{}
		for i, record := range records {
			key := squeeze(record[name])
			byValue[key] = append(byValue[key], i)
		}
		for place := range rows[0] {
			if paired := pairBy(rows, place, records, byValue); paired != nil {
				return paired
			}
		}
	}
	if len(rows) == len(records) {
		return records
	}
	return nil
}

func pairBy(rows [][]string, place int, records []Record, byValue map[string][]int) (paired []Record) {
	taken, isCount := map[int]bool{}, true
	for i, row := range rows {
		key := strings.TrimPrefix(row[place], "#")
		found := byValue[key]
		if key == "" || len(found) != 1 || taken[found[0]] {
			return nil
		}
		taken[found[0]], paired = true, append(paired, records[found[0]])
		isCount = isCount && key == strconv.Itoa(i+1)
	}
	if isCount && len(rows) > 1 { // the column may only number the rows
		return nil
	}
	return paired
}

// bestValues returns better cells for a column, or nil. agrees is true if any field agrees with it.
func bestValues(cells []string, records []Record, names []string, now time.Time) (best []string, agrees bool) {
	isAmbiguous, isAsShown, isGuess := false, false, false
	for _, name := range names {
		field := column{cells: cells, value: func(row int) string { return records[row][name] }}
		values, isLoose := field.refined(now)
		switch {
		case values == nil:
			continue
		case slices.Equal(values, cells):
			isAsShown = true
		case best != nil && !slices.Equal(values, best):
			isAmbiguous = true
		default:
			best, isGuess = values, isLoose
		}
		agrees = true
	}
	// A field that is just what is shown outweighs one that only comes near it.
	if isAmbiguous || isAsShown && isGuess {
		return nil, agrees
	}
	return best, agrees
}
