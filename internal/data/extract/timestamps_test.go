package extract

import (
	"slices"
	"testing"
	"time"
)

func TestRulesReadTimestampsByTheDayThatTheyAreWrittenIn(t *testing.T) {
	table := &Table{Columns: []string{"at"}, Rows: [][]string{
		{"2030-03-05T23:30:00.123Z"}, {"2030-03-06T07:30:00+08:00"}, {"2030-03-06 00:00:00.500Z"}, {"2030-03-07T00:10:00-05:00"},
	}}
	got, err := table.Matching(`at >= "6 Mar 2030" and at < "2030-03-07"`, time.Now())
	if err != nil || !slices.Equal(got, []int{1, 2}) {
		t.Errorf("got rows %v, %v", got, err)
	}
}
