package calendar

import (
	"strings"
	"testing"
	"time"
)

const outlookZone = `BEGIN:VTIMEZONE
TZID:W. Europe Standard Time
BEGIN:STANDARD
DTSTART:16010101T030000
TZOFFSETFROM:+0200
TZOFFSETTO:+0100
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=10
END:STANDARD
BEGIN:DAYLIGHT
DTSTART:16010101T020000
TZOFFSETFROM:+0100
TZOFFSETTO:+0200
RRULE:FREQ=YEARLY;INTERVAL=1;BYDAY=-1SU;BYMONTH=3
END:DAYLIGHT
END:VTIMEZONE
`

func TestInvitationsKeepTheirTime(t *testing.T) {
	shanghai, _ := Zone("北京时间")
	for lines, want := range map[string]string{
		"DTSTART;TZID=W. Europe Standard Time:20300701T090000":                    "DTSTART:20300701T070000Z",
		"DTSTART;TZID=W. Europe Standard Time:20300330T090000":                    "DTSTART:20300330T080000Z",
		"DTSTART;TZID=W. Europe Standard Time:20300701T090000\nRRULE:FREQ=WEEKLY": "BEGIN:VTIMEZONE",
		"DTSTART;TZID=\"America/New_York\":20300115T090000":                       "DTSTART:20300115T140000Z",
		"DTSTART:20300115T090000":                                                 "DTSTART:20300115T010000Z",
		"DTSTART;VALUE=DATE:20300115":                                             "DTEND;VALUE=DATE:20300116",
		"DTSTART;TZID=Atlantis:20300115T090000":                                   "does not describe it",
		"DTSTART:20300115T090000Z\nSTATUS:CANCELLED":                              "cancelled",
		"DTSTART:20300115T090000Z\nDTEND:20300114T090000Z":                        "ends before it starts",
		"DTSTART:soon":     "no time",
		"DTSTART;TZID=cut": "damaged",
	} {
		title := strings.Repeat("很长的标题", 10)
		event, err := Read([]byte("\ufeffBEGIN:VCALENDAR\n"+outlookZone+"BEGIN:VEVENT\nSUMMARY:"+title+"\n"+lines+"\nEND:VEVENT\nEND:VCALENDAR\n"), shanghai)
		var data []byte
		if err == nil {
			data, err = event.Encode(time.Now())
		}
		if err != nil {
			data = []byte(err.Error())
		} else if again, err := Read(data, time.UTC); err != nil || again.Title != title || !event.AllDay && !again.Start.Equal(event.Start) {
			t.Errorf("%s reads back as %v, %v", lines, again, err)
		}
		for line := range strings.SplitSeq(string(data), "\r\n") {
			if len(line) > 75 && err == nil {
				t.Errorf("a line is too long: %s", line)
			}
		}
		if !strings.Contains(string(data), want) {
			t.Errorf("%s: got\n%s\nwant %s", lines, data, want)
		}
	}
}

func TestZonesInProse(t *testing.T) {
	at := time.Date(2030, 7, 1, 0, 0, 0, 0, time.UTC)
	for text, want := range map[string]string{"at 10:00 UTC": "+00:00", "3pm GMT+5:30": "+05:30", "9 Pacific time, NOT later": "-07:00", "北京时间下午三点": "+08:00", "at ten": "none", "9 CST": "unclear", "9 PDT or 17 BST": "unclear"} {
		got := "none"
		if zone, err := ZoneIn(text, at); err != nil {
			got = "unclear"
		} else if zone != nil {
			got = at.In(zone).Format("-07:00")
		}
		if got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func eventOf(t *testing.T, lines, local string) *Event {
	t.Helper()
	zone, _ := Zone(local)
	event, err := Read([]byte("BEGIN:VCALENDAR\n"+outlookZone+"BEGIN:VEVENT\n"+lines+"\nEND:VEVENT\nEND:VCALENDAR\n"), zone)
	if err != nil {
		t.Fatal(lines, err)
	}
	return event
}

// Berlin's clocks change on 31 March and 27 October 2030, and New York's on 10 March.
func TestADayIsNotAlways24Hours(t *testing.T) {
	for lines, want := range map[string]string{
		"DTSTART;TZID=Europe/Berlin:20300330T090000\nDURATION:P1D":           "03-31 07:00",
		"DTSTART;TZID=Europe/Berlin:20300330T090000\nDURATION:PT24H":         "03-31 08:00",
		"DTSTART;TZID=Europe/Berlin:20301021T090000\nDURATION:P1W":           "10-28 08:00",
		"DTSTART;TZID=Europe/Berlin:20300330T010000\nDURATION:P1DT2H":        "03-31 02:00",
		"DTSTART;TZID=W. Europe Standard Time:20300330T090000\nDURATION:P1D": "03-31 07:00",
		"DTSTART:20300330T090000\nDURATION:P1D":                              "03-31 07:00",
		"DTSTART:20300330T090000Z\nDURATION:P1D":                             "03-31 09:00",
		"DTSTART;TZID=America/New_York:20300309T023000\nDURATION:P1D":        "03-10 07:30",
		"DTSTART;TZID=Europe/Berlin:20301027T023000":                         "10-27 00:30",
	} {
		if got := eventOf(t, lines, "Europe/Berlin").End.UTC().Format("01-02 15:04"); got != want {
			t.Errorf("%q ends at %s UTC, want %s", lines, got, want)
		}
	}
}

// Santiago has no midnight on 8 September 2030.
func TestWholeDaysKeepTheirDates(t *testing.T) {
	for lines, want := range map[string]string{
		"DTSTART;VALUE=DATE:20301027\nDURATION:P1D":              "2030-10-27 to 2030-10-27",
		"DTSTART;VALUE=DATE:20301027\nDURATION:PT24H":            "2030-10-27 to 2030-10-27",
		"DTSTART;VALUE=DATE:20301025\nDURATION:P1W":              "2030-10-25 to 2030-10-31",
		"DTSTART;VALUE=DATE:20300908":                            "2030-09-08 to 2030-09-08",
		"DTSTART;VALUE=DATE:20300906\nDTEND;VALUE=DATE:20300908": "2030-09-06 to 2030-09-07",
		"DTSTART;VALUE=DATE:20300906\nDTEND;VALUE=DATE:20300906": "2030-09-06 to 2030-09-06",
	} {
		for _, zone := range []string{"Europe/Berlin", "America/Santiago"} {
			if got := eventOf(t, lines, zone).String(); !strings.Contains(got, want+", all day") {
				t.Errorf("%q in %s is %s, want %s", lines, zone, got, want)
			}
		}
	}
}

func TestATextWithAStrayBackslashIsKept(t *testing.T) {
	for text, want := range map[string]string{
		`Files in C:\Temp\, part 2\nBring tea`: "Files in C:\\Temp, part 2\nBring tea",
		`Room 4\`:                              `Room 4\`,
		`a\\n, b\;c`:                           `a\n, b;c`,
	} {
		if got := eventOf(t, "DTSTART:20300115T090000Z\nSUMMARY:"+text, "UTC").Title; got != want {
			t.Errorf("%s is read as %q, want %q", text, got, want)
		}
	}
}
