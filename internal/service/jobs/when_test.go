package jobs

import (
	"strings"
	"testing"
	"time"

	"errand/internal/rig"
)

func at(text string) time.Time {
	instant, err := time.Parse("2006-01-02 15:04 -07", text)
	if err != nil {
		panic(err)
	}
	return instant
}

func TestClockChangesNeitherDoubleNorLoseARun(t *testing.T) {
	for _, c := range []struct {
		when       When
		from, want string
	}{
		{When{Cron: "30 2 * * *", Zone: "Europe/Berlin"}, "2027-03-27 00:00 +01", "27 02:30+01 28 03:00+02 29 02:30+02"},
		{When{Cron: "30 2 * * *", Zone: "Europe/Berlin"}, "2027-10-30 00:00 +02", "30 02:30+02 31 02:30+02 01 02:30+01"},
		{When{Cron: "0,30 2,3 * * *", Zone: "Europe/Berlin"}, "2027-03-28 00:00 +01", "28 03:00+02 28 03:30+02 29 02:00+02"},
		{When{Cron: "30 1 * * *", Zone: "America/New_York"}, "2027-11-07 01:10 -05", "08 01:30-05 09 01:30-05 10 01:30-05"},
		{When{Cron: "@daily", Zone: "America/Santiago"}, "2027-09-03 12:00 -04", "04 00:00-04 05 01:00-03 06 00:00-03"},
		{When{Cron: "30 * * * *", Zone: "Europe/Berlin"}, "2027-10-31 02:00 +02", "31 02:30+02 31 02:30+01 31 03:30+01"},
		{When{Cron: "0 9 * * 6-7", Zone: "Asia/Shanghai"}, "2027-01-01 00:00 +00", "02 09:00+08 03 09:00+08 09 09:00+08"},
		{When{Every: "1d12h", At: "09:00", Zone: "Asia/Shanghai"}, "2027-01-01 02:00 +00", "02 09:00+08 03 21:00+08 05 09:00+08"},
		{When{At: "2027-03-28 02:30", Zone: "Europe/Berlin"}, "2027-01-01 00:00 +00", "28 03:00+02"},
		{When{In: "90m", Zone: "UTC"}, "2027-01-01 00:00 +00", "01 01:30+00"},
	} {
		next, err := c.when.first(at(c.from))
		table, _ := c.when.timetable()
		var times []string
		for ; err == nil && !next.IsZero() && len(times) < 3; next = table.next(next, next) {
			times = append(times, next.In(table.zone).Format("02 15:04-07"))
		}
		if got := strings.Join(times, " "); got != c.want {
			t.Errorf("%#v: got %s (%v), want %s", c.when, got, err, c.want)
		}
	}
}

func TestBadTimesNameTheirFault(t *testing.T) {
	for when, want := range map[When]string{
		{}:                                   "say when",
		{Cron: "@daily", Every: "1h"}:        "say when",
		{Cron: "61 * * * *"}:                 "61",
		{Cron: "* * * *"}:                    "minute, hour, day",
		{Cron: "TZ=UTC"}:                     "zone apart",
		{Cron: "@every 1s"}:                  "interval",
		{Cron: "0 0 30 2 *"}:                 "no time",
		{Cron: "@daily", Zone: "Mars/Crete"}: `no time zone "Mars/Crete"`,
		{Every: "0s"}:                        "at least a second",
		{Every: "1d-23h"}:                    "time span",
		{In: "soon"}:                         "time span",
		{At: "2020-01-01 08:00"}:             "has passed",
		{At: "25:00"}:                        "not a time",
		{Every: "1h", Missed: "all"}:         "run or skip",
	} {
		if _, err := when.first(at("2027-01-01 00:00 +00")); err == nil {
			t.Errorf("%#v was taken", when)
		} else {
			rig.Contains(t, err.Error(), want)
		}
	}
}
