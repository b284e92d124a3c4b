package ground

import (
	"fmt"
	"testing"
	"time"
)

func TestTimesAreReadAsPeopleWriteThem(t *testing.T) {
	wednesday := time.Date(2030, time.March, 6, 12, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{
		"due before 1 March 2030":           "[is 2030-02-28 or earlier]",
		"by the 3rd of may, 2031":           "[is 2031-05-03 or earlier]",
		"on Feb. 28, 2029":                  "[is 2029-02-28]",
		"since Sept 2029":                   "[is 2029-09-01 or later]",
		"February's bill":                   "[is from 02-01 to 02-29]",
		"between May and June 2030":         "[is from 2030-05-01 to 2030-06-30]",
		"in May and June":                   "[is from 05-01 to 05-31 is from 06-01 to 06-30]",
		"after 20 December":                 "[is 2029-12-21 or later]",
		"last week or next month":           "[is from 2030-02-25 to 2030-03-03 is from 2030-04-01 to 2030-04-30]",
		"yesterday":                         "[is 2030-03-05]",
		"2030 年 4 月 20 日之前":                 "[is 2030-04-19 or earlier]",
		"十一月以来，去年":                          "[is 2030-11-01 or later is from 2029-01-01 to 2029-12-31]",
		`you may call it "May fair", Marsh`: "[]",
		"May I see it":                      "[]",
	} {
		if got := fmt.Sprint(periodsIn(text, wednesday)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}
