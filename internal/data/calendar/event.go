// Package calendar reads and writes invitations, in the iCalendar format of RFC 5545.
package calendar

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/emersion/go-ical"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Event is one appointment.
type Event struct {
	Title, Location, Description string
	// Start and End are midnights in UTC for an event of whole days, whose End is the day after its last.
	// In a zone whose clocks change at midnight, some days have none.
	Start, End time.Time
	AllDay     bool

	uid string
	// series is the invitation itself if it repeats: its rule needs its own time zones.
	series *ical.Calendar
}

// Repeats reports whether the event is the first of a series.
func (e *Event) Repeats() bool { return e.series != nil }

func (e *Event) String() string {
	when := fmt.Sprintf("%s to %s (%s)", e.Start.Format("Mon 2006-01-02 15:04"), e.End.In(e.Start.Location()).Format("2006-01-02 15:04"), e.Start.Format("MST, UTC-07:00"))
	if e.AllDay {
		when = e.Start.Format("Mon 2006-01-02") + " to " + e.End.AddDate(0, 0, -1).Format(time.DateOnly) + ", all day"
	}
	if e.Repeats() {
		when += ", repeating"
	}
	return strings.TrimSuffix(fmt.Sprintf("%q, %s, %s", e.Title, when, e.Location), ", ")
}

// unescaper reads a text as in RFC 5545, 3.3.11. Senders forget to escape commas and backslashes, as in C:\Temp,
// so whatever is no escape stays as it is.
var unescaper = strings.NewReplacer(`\\`, `\`, `\;`, ";", `\,`, ",", `\n`, "\n", `\N`, "\n")

// maxSize is the largest invitation, in bytes. It bounds the decoder's recursion too.
const maxSize = 5 << 20

// Read returns an invitation's first event. A time with no zone is taken to be in local.
func Read(data []byte, local *time.Location) (event *Event, err error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("the invitation has more than %d MB: export the one event alone", maxSize>>20)
	}
	defer func() {
		if recover() != nil { // the decoder indexes past the end of a line that breaks off
			event, err = nil, errors.New("the invitation is damaged")
		}
	}()
	whole, err := ical.NewDecoder(transform.NewReader(bytes.NewReader(data), unicode.BOMOverride(transform.Nop))).Decode()
	if err != nil {
		return nil, fmt.Errorf("it is not an iCalendar file: %w", err)
	}
	if len(whole.Events()) == 0 {
		return nil, errors.New("the invitation holds no event")
	}
	first := whole.Events()[0]
	text := func(name string) string {
		if prop := first.Props.Get(name); prop != nil {
			return unescaper.Replace(prop.Value)
		}
		return ""
	}
	if method, _ := whole.Props.Text(ical.PropMethod); strings.EqualFold(method, "CANCEL") || strings.EqualFold(text(ical.PropStatus), "CANCELLED") {
		return nil, fmt.Errorf("the invitation says that %q is cancelled", text(ical.PropSummary))
	}
	e := &Event{Title: text(ical.PropSummary), Location: text(ical.PropLocation), Description: text(ical.PropDescription), uid: text(ical.PropUID)}
	if first.Props.Get(ical.PropRecurrenceRule) != nil {
		e.series = whole
	}
	if err := e.readTimes(whole, first.Props, local); err != nil {
		return nil, err
	}
	return e, nil
}

func (e *Event) readTimes(whole *ical.Calendar, props ical.Props, local *time.Location) (err error) {
	start := props.Get(ical.PropDateTimeStart)
	if start == nil {
		return errors.New("the invitation has no start")
	}
	if e.Start, err = instant(whole, start, 0, local); err != nil {
		return err
	}
	e.End, e.AllDay = e.Start, isDate(start)
	switch end, length := props.Get(ical.PropDateTimeEnd), props.Get(ical.PropDuration); {
	case end != nil && e.AllDay:
		e.End, err = wallClock(end)
	case end != nil && isDate(end):
		e.End, err = wallClock(end)
		e.End = inZone(e.End, e.Start.Location())
	case end != nil:
		e.End, err = instant(whole, end, 0, local)
	case length != nil:
		e.End, err = endAfter(whole, start, length, local)
	}
	if e.AllDay && !e.End.Before(e.Start) { // it takes up each day that it touches, and at least its first
		const day = 24 * time.Hour
		e.End = e.Start.AddDate(0, 0, max(1, int((e.End.Sub(e.Start)+day-1)/day)))
	}
	return err
}

// endAfter adds a duration to a start. Its days and weeks are the calendar's, which have 23 or 25 hours when the
// clocks change, and its hours are exact (RFC 5545, 3.3.6).
func endAfter(whole *ical.Calendar, start, length *ical.Prop, local *time.Location) (time.Time, error) {
	datePart, _, _ := strings.Cut(strings.ToUpper(length.Value), "T")
	total, err := length.Duration()
	if err != nil {
		return time.Time{}, fmt.Errorf("the invitation's DURATION is no length of time: %q", length.Value)
	}
	days, _ := (&ical.Prop{Name: length.Name, Value: datePart}).Duration()
	end, err := instant(whole, start, int(days.Hours()/24), local)
	return end.Add(total - days), err
}

// Encode writes the event in UTC, which every calendar shows in its own zone.
func (e *Event) Encode(now time.Time) ([]byte, error) {
	if e.End.Before(e.Start) {
		return nil, errors.New("the event ends before it starts")
	}
	whole := ical.NewCalendar()
	whole.Props.SetText(ical.PropVersion, "2.0")
	whole.Props.SetText(ical.PropProductID, "-//errand//errand//EN")
	if e.series != nil {
		whole.Children = slices.Clone(e.series.Children)
	} else {
		whole.Children = []*ical.Component{e.component()}
	}
	for _, event := range whole.Events() {
		// The same invitation gets the same id, so that importing it twice makes one entry.
		event.Props.SetText(ical.PropUID, cmp.Or(e.uid, fmt.Sprintf("%.12x@errand", sha256.Sum256(fmt.Append(nil, e.Title, e.Start.Unix())))))
		event.Props.SetDateTime(ical.PropDateTimeStamp, now.UTC())
	}
	var out bytes.Buffer
	if err := ical.NewEncoder(&out).Encode(whole); err != nil {
		return nil, err
	}
	return foldLines(out.String()), nil
}

func (e *Event) component() *ical.Component {
	event := ical.NewEvent()
	for name, text := range map[string]string{ical.PropSummary: e.Title, ical.PropLocation: e.Location, ical.PropDescription: e.Description} {
		if text != "" {
			event.Props.SetText(name, strings.ReplaceAll(text, "\r", ""))
		}
	}
	for name, at := range map[string]time.Time{ical.PropDateTimeStart: e.Start, ical.PropDateTimeEnd: e.End} {
		if e.AllDay {
			event.Props.SetDate(name, at)
		} else if name == ical.PropDateTimeStart || at.After(e.Start) {
			event.Props.SetDateTime(name, at.UTC())
		}
	}
	return event.Component
}

// foldLines keeps each line to the 75 bytes of RFC 5545, which the encoder does not.
func foldLines(text string) (folded []byte) {
	width := 0
	for _, r := range text {
		width += utf8.RuneLen(r)
		if r == '\r' || r == '\n' {
			width = 0
		}
		if width > 75 {
			folded, width = append(folded, "\r\n "...), 1+utf8.RuneLen(r)
		}
		folded = append(folded, string(r)...)
	}
	return folded
}
