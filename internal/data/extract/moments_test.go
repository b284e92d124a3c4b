package extract

import (
	"testing"
	"time"
)

func TestAFieldShowsADateInItsOwnSpelling(t *testing.T) {
	for _, c := range []struct {
		shown, wanted string
		is            bool
	}{
		{"2031-03-14T09:30", "14 March 2031 9:30 AM", true},
		{"2031-03-14T09:30", "2031-03-14 21:30", false},
		{"04/03/2031", "2031-03-04", true},
		{"04/03/2031", "2031-03-05", false},
		{"14 mars 2031", "2031-03-14", true},
		{"May 22, 2031 - June 17, 2031", "2031-05-22 to 2031-06-17", true},
		{"2031年5月22日 至 2031年6月17日", "May 22, 2031, June 17, 2031", true},
		{"2031-05-22", "2031-05-22 to 2031-06-17", false},
		{"", "2031-05-22", false},
		{"soon", "soon", false},
	} {
		if got := ShowsMoments(c.shown, c.wanted, time.Now()); got != c.is {
			t.Errorf("%q shows %q: got %t", c.shown, c.wanted, got)
		}
	}
}

func TestAMonthIsReadAsPeopleWriteIt(t *testing.T) {
	for text, want := range map[string]string{"March 2031": "2031-03", "3/2031": "2031-03", "2031年11月": "2031-11", "13/2031": "", "Smarch 2031": ""} {
		if got := PlainMonth(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
