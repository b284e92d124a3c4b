package calendar

import (
	"strings"
	"testing"
	"time"

	"errand/internal/rig/draw"
)

func invitation(zones string) string {
	return "BEGIN:VCALENDAR\n" + zones + "BEGIN:VEVENT\nSUMMARY:Review\\, part 2\nDTSTART;TZID=W. Europe Standard Time:20300701T090000\nDURATION:PT1H\nEND:VEVENT\nEND:VCALENDAR\n"
}

func FuzzAnEventIsReadBack(f *testing.F) {
	draw.Check(f, 200, func(t *testing.T, s *draw.Source) {
		text := func() string {
			return strings.ReplaceAll(strings.Repeat(s.Text(`\n`, "\nEND:VEVENT\n"), 1+s.Int(9)), "\r", "")
		}
		event := &Event{Title: text(), Location: text(), Start: time.Unix(int64(s.Int(1<<31-1)), 0)}
		event.End = event.Start.Add(time.Duration(s.Int(9999)) * time.Minute)
		data, err := event.Encode(event.Start)
		if err != nil {
			t.Fatal(err)
		}
		if read, err := Read(data, time.UTC); err != nil || read.Title != event.Title || read.Location != event.Location || !read.Start.Equal(event.Start) || !read.End.Equal(event.End) {
			t.Fatalf("%q came back as %v, %v", data, read, err)
		}
		mangled := s.Mangle(invitation(outlookZone), ";BYSETPOS=9", "SECONDLY", ";INTERVAL=0", "BEGIN:X\n", "\n ")
		if read, err := Read([]byte(mangled), time.UTC); err == nil && read == nil {
			t.Fatalf("%q gave neither an event nor an error", mangled)
		}
	})
}

func TestAnInvitationCannotHoldErrandUp(t *testing.T) {
	rule := "BEGIN:STANDARD\nDTSTART:16010101T030000\nTZOFFSETTO:+0100\nRRULE:FREQ=YEARLY;BYMONTH=10\nEND:STANDARD\n"
	zone := func(rules string) string {
		return "BEGIN:VTIMEZONE\nTZID:W. Europe Standard Time\n" + rules + "END:VTIMEZONE\n"
	}
	for data, wanted := range map[string]string{
		strings.Repeat("BEGIN:A\n", 1<<20):                                            "more than 5 MB",
		invitation(zone(strings.Replace(rule, "YEARLY", "SECONDLY;BYSETPOS=9", 1))):   "does not describe it",
		invitation(zone(strings.Replace(rule, "YEARLY", "YEARLY;BYSECOND=1,2,3", 1))): "does not describe it",
		invitation(zone(strings.Repeat(rule, maxZoneRules+1))):                        "does not describe it",
	} {
		if _, err := Read([]byte(data), time.UTC); err == nil || !strings.Contains(err.Error(), wanted) {
			t.Errorf("%.200q: got %v", data, err)
		}
	}
}
