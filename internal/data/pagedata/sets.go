// Package pagedata reads the JSON answers from which a page draws its rows. It tells how long they say that the list
// is, and takes exact values from them for the columns in which they agree with the screen.
package pagedata

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// maxDepth bounds the nesting that is searched for arrays, and within a record for values.
const maxDepth = 6

// Record is an element of an array, with its nested values under names such as "author.name". Null has no entry.
type Record map[string]string

// Set is an array of records in an answer, with what the answer says about it.
type Set struct {
	// Path is where it stands in the answer.
	Path    string
	Records []Record
	// Total is the length of the list that they are a part of, or zero. More is true if further records follow.
	Total int
	More  bool
}

// Read returns the sets of an answer. One that is not JSON has none.
func Read(answer []byte) []Set {
	decoder := json.NewDecoder(bytes.NewReader(answer))
	decoder.UseNumber()
	var value any
	if decoder.Decode(&value) != nil {
		return nil
	}
	return setsIn(value, "", nil)
}

// setsIn is given the objects around a value, the innermost last.
func setsIn(value any, path string, around []map[string]any) (sets []Set) {
	switch value := value.(type) {
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			if len(around) < maxDepth {
				sets = append(sets, setsIn(value[key], path+"."+key, append(around, value))...)
			}
		}
	case []any:
		set := Set{Path: path}
		for _, element := range value {
			record := Record{}
			record.flatten(element, "", 0)
			set.Records = append(set.Records, record)
		}
		set.readExtent(around[max(0, len(around)-2):])
		sets = append(sets, set)
		if len(value) == 1 { // the answer to a batch of one query
			sets = append(sets, setsIn(value[0], path+".0", nil)...)
		}
	}
	return sets
}

func (r Record) flatten(value any, name string, depth int) {
	switch value := value.(type) {
	case string:
		r[name] = value
	case json.Number:
		r[name] = value.String()
	case bool:
		r[name] = strconv.FormatBool(value)
	case map[string]any:
		for key, inner := range value {
			if depth < maxDepth {
				r.flatten(inner, name+"."+key, depth+1)
			}
		}
	case []any:
		for i := 0; i < len(value) && depth == 0; i++ { // a row of cells
			r.flatten(value[i], name+"."+strconv.Itoa(i), depth+1)
		}
	}
}

// These are names in code, which is English whatever the page's language. They are matched without case or underscores.
var (
	totalName  = regexp.MustCompile(`^(total(count|items|results|records|elements|rows|entries|hits|size)|recordsfiltered|numfound|nbhits)$`)
	vagueTotal = regexp.MustCompile(`^(total|count)$`)
	moreName   = regexp.MustCompile(`^(hasmore|hasnext(page)?|more)$`)
	pagingName = regexp.MustCompile(`page|offset|limit|skip|next|cursor`)
)

// readExtent looks beside the array, and in the small objects beside it, such as "meta".
func (s *Set) readExtent(around []map[string]any) {
	facts := map[string]any{}
	for i, object := range around {
		isInnermost := i == len(around)-1
		for name, value := range object {
			inner, isObject := value.(map[string]any)
			if !isObject && isInnermost {
				inner = map[string]any{name: value}
			}
			if !holdsArray(inner) {
				maps.Copy(facts, inner)
			}
		}
	}
	isPaged := slices.ContainsFunc(slices.Collect(maps.Keys(facts)), func(name string) bool { return pagingName.MatchString(plain(name)) })
	for name, value := range facts {
		number, _ := value.(json.Number)
		count, _ := strconv.Atoi(number.String())
		// A count that is only that of the array, or a sum of money, says nothing of the list.
		isVague := vagueTotal.MatchString(plain(name)) && isPaged && !s.sumsTo(count) && (name != "count" || count > len(s.Records))
		if (totalName.MatchString(plain(name)) || isVague) && count >= len(s.Records) && (s.Total == 0 || count < s.Total) {
			s.Total = count
		}
		s.More = s.More || moreName.MatchString(plain(name)) && value == true
	}
}

func holdsArray(object map[string]any) bool {
	for _, value := range object {
		if array, ok := value.([]any); ok && len(array) > 0 {
			return true
		}
	}
	return false
}

func plain(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "") }

func (s *Set) sumsTo(total int) bool {
	sums := map[string]float64{}
	for _, record := range s.Records {
		for name, value := range record {
			number, _ := strconv.ParseFloat(value, 64)
			sums[name] += number
		}
	}
	return total > len(s.Records) && slices.ContainsFunc(slices.Collect(maps.Values(sums)), func(sum float64) bool {
		return math.Abs(sum-float64(total)) < 0.005
	})
}

// maxSample is how many rows are enough to tell where a screen's rows have come from.
const maxSample = 20

// Shows reports whether rows have come from the set: each has a record with two of its texts, or with the only one that it has.
func (s *Set) Shows(rows [][]string) bool {
	holders := map[string][]int{}
	for i, record := range s.Records {
		for _, value := range record {
			if key := squeeze(value); len(holders[key]) == 0 || holders[key][len(holders[key])-1] != i {
				holders[key] = append(holders[key], i)
			}
		}
	}
	for _, row := range rows[:min(len(rows), maxSample)] {
		if !hasRecord(row, holders) {
			return false
		}
	}
	return len(rows) > 0
}

// hasRecord also takes one text for enough, if no other record has it and it is more than a small number.
func hasRecord(row []string, holders map[string][]int) bool {
	shared := map[int]int{}
	for _, cell := range row {
		for _, record := range holders[cell] {
			if cell == "" {
				break
			}
			if shared[record]++; shared[record] == 2 || len(holders[cell]) == 1 && len(cell) > 3 {
				return true
			}
		}
	}
	return false
}

// squeeze writes a text as a page shows it.
func squeeze(text string) string { return strings.Join(strings.Fields(text), " ") }
