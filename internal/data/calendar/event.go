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
	// Start and End are midnights for an event of whole days, whose End is the day after its last.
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
			parts, _ := prop.TextList() // senders forget to escape commas
			return strings.Join(parts, ",")
		}
		return ""
	}
	if method, _ := whole.Props.Text(ical.PropMethod); strings.EqualFold(method, "CANCEL") || strings.EqualFold(text(ical.PropStatus), "CANCELLED") {
		return nil, fmt.Errorf("the invitation says that %q is cancelled", text(ical.PropSummary))
	}
	e := &Event{Title: text(ical.PropSummary), Location: text(ical.PropLocation), Description: text(ical.PropDescription), uid: text(ical.PropUID)}
	start := first.Props.Get(ical.PropDateTimeStart)
	if start == nil {
		return nil, errors.New("the invitation has no start")
	}
	if e.Start, err = instant(whole, start, local); err != nil {
		return nil, err
	}
	if e.End, e.AllDay = e.Start, len(start.Value) == len("20301231"); e.AllDay {
		e.End = e.Start.AddDate(0, 0, 1)
	}
	switch end, length := first.Props.Get(ical.PropDateTimeEnd), first.Props.Get(ical.PropDuration); {
	case end != nil:
		e.End, err = instant(whole, end, local)
	case length != nil:
		var duration time.Duration
		duration, err = length.Duration()
		e.End = e.Start.Add(duration)
	}
	if first.Props.Get(ical.PropRecurrenceRule) != nil {
		e.series = whole
	}
	return e, err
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
