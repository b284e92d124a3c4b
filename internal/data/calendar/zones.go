package calendar

import (
	"cmp"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no such database

	"errand/internal/data/words"

	"github.com/emersion/go-ical"
)

//go:embed words
var wordFiles embed.FS

// zoneNames lists for each zone what it is called in prose.
var zoneNames = words.Load(wordFiles)

var (
	offsetPattern = regexp.MustCompile(`^(?:UTC|GMT) ?(?:([-+])(\d\d?)(?::?(\d\d))?)?$`)
	zoneInProse   = regexp.MustCompile(`\b(?:UTC|GMT)(?: ?[-+]\d\d?(?::?\d\d)?)?|\b(?:Africa|America|Asia|Australia|Europe|Pacific)/[A-Za-z_/]+|\b[A-Z]{2,3}T\b|` +
		`(?i:\b(?:beijing|china standard|uk|london|eastern|central|pacific|new york) time)|(?:北京|香港|美东)时间`)
)

// Zone finds a time zone by a name such as Asia/Shanghai, UTC+8 or Pacific time.
func Zone(name string) (*time.Location, error) {
	if match := offsetPattern.FindStringSubmatch(strings.ToUpper(name)); match != nil {
		hours, _ := strconv.Atoi(match[1] + match[2])
		minutes, _ := strconv.Atoi(match[1] + match[3])
		return time.FixedZone(name, hours*3600+minutes*60), nil
	}
	for known := range zoneNames {
		if slices.Contains(zoneNames.List(known), strings.ToLower(name)) {
			name = known
		}
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		return nil, fmt.Errorf("there is no time zone %q: name one such as Asia/Shanghai or UTC+8", name)
	}
	return zone, nil
}

// ZoneIn returns the zone that a text names, or nil if it names none. One that could be several
// zones, or several that differ at that time, is an error.
func ZoneIn(text string, at time.Time) (found *time.Location, err error) {
	for _, name := range zoneInProse.FindAllString(text, -1) {
		zone, err := Zone(name)
		switch {
		case name == "CST" || name == "IST" || err == nil && found != nil && offsetOf(at, found) != offsetOf(at, zone):
			return nil, fmt.Errorf("the text's time zone (%s) is not clear: give timeZone", name)
		case err == nil && found == nil:
			found = zone
		}
	}
	return found, nil
}

func offsetOf(at time.Time, zone *time.Location) int {
	_, offset := at.In(zone).Zone()
	return offset
}

func isDate(prop *ical.Prop) bool { return len(prop.Value) == len("20301231") }

// wallClock reads a date or a time as it is written, as if in UTC.
func wallClock(prop *ical.Prop) (time.Time, error) {
	bare := &ical.Prop{Name: prop.Name, Value: prop.Value, Params: ical.Params{}}
	if isDate(prop) {
		bare.SetValueType(ical.ValueDate)
	}
	wall, err := bare.DateTime(time.UTC)
	if err != nil {
		return wall, fmt.Errorf("the invitation's %s is no time: %q", prop.Name, prop.Value)
	}
	return wall, nil
}

// instant reads a date or a time, and moves it on by days of its own calendar. A date is in UTC.
// Outlook names zones in its own way, and describes them in the file.
func instant(whole *ical.Calendar, prop *ical.Prop, days int, local *time.Location) (time.Time, error) {
	wall, err := wallClock(prop)
	wall = wall.AddDate(0, 0, days)
	if err != nil || isDate(prop) || strings.HasSuffix(prop.Value, "Z") {
		return wall, err
	}
	if name := prop.Params.Get(ical.PropTimezoneID); name != "" {
		if local, err = Zone(name); err != nil {
			if local = describedZone(whole, name, wall); local == nil {
				return wall, fmt.Errorf("the invitation names the time zone %q and does not describe it", name)
			}
		}
	}
	return inZone(wall, local), nil
}

// inZone is the moment at which a zone's clocks show a time. One that they show twice, or skip, is read with the
// offset from before the change (RFC 5545, 3.3.5).
func inZone(wall time.Time, zone *time.Location) time.Time {
	zone = cmp.Or(zone, time.UTC)
	before, after := offsetOf(wall.AddDate(0, 0, -1), zone), offsetOf(wall.AddDate(0, 0, 1), zone)
	early, late := wall.Add(-time.Duration(before)*time.Second), wall.Add(-time.Duration(after)*time.Second)
	if offsetOf(early, zone) != before && offsetOf(late, zone) == after {
		return late.In(zone)
	}
	return early.In(zone)
}

// maxZoneRules is more than the whole history of any zone has.
const maxZoneRules = 500

// isYearly is true for a rule such as zones have. Counting through one that repeats by the second might never end.
func isYearly(rule *ical.Component) bool {
	repeats, _ := rule.Props.RecurrenceRule()
	return repeats == nil || repeats.Freq.String() == "YEARLY" && max(len(repeats.Byhour), len(repeats.Byminute), len(repeats.Bysecond)) <= 1
}

// describedZone is the offset of the VTIMEZONE rule that began last before a wall-clock time.
// It is nil if the rules are not those of a zone.
func describedZone(whole *ical.Calendar, name string, wall time.Time) (zone *time.Location) {
	var latest time.Time
	rules := 0
	for _, described := range whole.Children {
		if id := described.Props.Get(ical.PropTimezoneID); described.Name != ical.CompTimezone || id == nil || strings.ReplaceAll(id.Value, `\`, "") != name {
			continue
		}
		for _, rule := range described.Children {
			if rules++; rules > maxZoneRules || !isYearly(rule) {
				return nil
			}
			began, _ := rule.Props.DateTime(ical.PropDateTimeStart, time.UTC)
			if began.Year() < wall.Year()-1 && rule.Props.Get(ical.PropRecurrenceRule) != nil {
				// Outlook begins its rules in 1601, which is further than the library counts.
				rule = &ical.Component{Props: ical.Props{ical.PropRecurrenceRule: rule.Props[ical.PropRecurrenceRule], ical.PropTimezoneOffsetTo: rule.Props[ical.PropTimezoneOffsetTo]}}
				rule.Props.SetDateTime(ical.PropDateTimeStart, began.AddDate(wall.Year()-2-began.Year(), 0, 0))
			}
			if repeats, _ := rule.RecurrenceSet(time.UTC); repeats != nil {
				began = repeats.Before(wall, true)
			}
			if to := rule.Props.Get(ical.PropTimezoneOffsetTo); to != nil && !began.After(wall) && (zone == nil || began.After(latest)) {
				if offset, err := Zone("UTC" + to.Value); err == nil {
					latest, zone = began, offset
				}
			}
		}
	}
	return zone
}
