package mail

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/data/calendar"
	"errand/internal/data/words"
	"errand/internal/page/view"
	"errand/internal/skills/act"
	"errand/internal/skills/session"
	"errand/internal/skills/target"
)

type entryArgs struct {
	TimeZone string `json:"timeZone,omitempty" tool:"advanced"`
	Submit   bool   `json:"submit,omitempty"`
}

//go:embed words
var wordFiles embed.FS

var vocabulary = words.Load(wordFiles)

func fieldLabel(name string) *regexp.Regexp { return vocabulary.Regexp("(?i)<" + name + ">") }

var (
	zoneField, allDayField = fieldLabel("zone"), fieldLabel("all-day")
	startField, endField   = fieldLabel("start"), fieldLabel("end")
	dateField, timeField   = fieldLabel("date"), fieldLabel("time")
	textFields             = []*regexp.Regexp{fieldLabel("location"), fieldLabel("description"), fieldLabel("title")}
	dateLayouts            = strings.NewReplacer("yyyy", "2006", "mm", "01", "dd", "02")
)

// entryValue is what goes in a field of a calendar's form, and which part of the event that is.
func entryValue(e *view.Element, event *calendar.Event, zone *time.Location) (value, part string) {
	name, kind, hint := e.Name(), e.Attr("type"), strings.ToLower(e.Attr("placeholder"))
	at, part := event.Start.In(zone), "start"
	if event.AllDay {
		at = event.Start
	}
	if endField.MatchString(name) {
		if at, part = event.End.In(zone), "end"; event.AllDay {
			at = event.End.AddDate(0, 0, -1)
		}
	}
	switch {
	case e.IsCheckable() && allDayField.MatchString(name):
		return fmt.Sprint(event.AllDay), "all day"
	case e.IsCheckable(), e.Role == "searchbox", zoneField.MatchString(name):
		return "", ""
	case kind == "datetime-local":
		return at.Format("2006-01-02T15:04"), part + " date and time"
	case kind == "date":
		return at.Format(time.DateOnly), part + " date"
	case kind == "time" || timeField.MatchString(name+" "+hint) && !dateField.MatchString(name+" "+hint):
		for _, layout := range []string{"3:04 PM", "3:04pm", "03:04 PM"} {
			if slices.Contains(e.Options(), at.Format(layout)) {
				return at.Format(layout), part + " time"
			}
		}
		return at.Format("15:04"), part + " time"
	case strings.Contains(hint, "yyyy") && !strings.Contains(hint, ":"):
		return at.Format(dateLayouts.Replace(hint)), part + " date"
	case dateField.MatchString(name) && !timeField.MatchString(name+" "+hint):
		return at.Format(time.DateOnly), part + " date"
	case startField.MatchString(name) || endField.MatchString(name):
		return at.Format(wallClock), part + " date and time"
	}
	for i, pattern := range textFields {
		if e.IsEditable() && pattern.MatchString(name) {
			return []string{event.Location, event.Description, event.Title}[i], []string{"location", "description", "title"}[i]
		}
	}
	return "", ""
}

func (s *Skill) calendarEntry(ctx context.Context, args entryArgs) (session.Reply, error) {
	if s.event == nil {
		return session.Reply{}, errors.New("there is no invitation yet: use browser_invitation first")
	}
	page, err := s.Look(ctx)
	if err != nil {
		return session.Reply{}, err
	}
	fields := slices.DeleteFunc(page.Controls(true), func(e *view.Element) bool { return !target.IsFillable(e) || e.Disabled() })
	if i := slices.IndexFunc(fields, func(e *view.Element) bool { return zoneField.MatchString(e.Name()) }); i >= 0 && args.TimeZone == "" {
		shown, _ := calendar.ZoneIn(fields[i].Value(), s.event.Start)
		if shown == nil {
			return session.Reply{}, fmt.Errorf("the form's time zone, %q, is not one that errand knows: give it as timeZone", fields[i].Value())
		}
		args.TimeZone = shown.String()
	}
	zone, err := s.zone(ctx, args.TimeZone)
	if err != nil {
		return session.Reply{}, err
	}
	values, parts := map[string]any{}, []string{}
	for _, e := range fields {
		if value, part := entryValue(e, s.event, zone); value != "" && !slices.Contains(parts, part) && (!s.event.AllDay || strings.Contains(part, "date") || !strings.Contains(part, "time")) {
			values[e.Name()], parts = strings.ReplaceAll(value, "{{", "{ {"), append(parts, part)
		}
	}
	if all := strings.Join(parts, ","); !slices.Contains(parts, "title") || !strings.Contains(all, "start date") || !s.event.AllDay && !strings.Contains(all, "time") {
		return session.Reply{}, fmt.Errorf("no form with a title, a date and a time is open, only %s: open the calendar's form for a new event", target.NamesOf(fields))
	}
	result, err := s.act.SubmitForm(ctx, act.SubmitArgs{Values: values, Keep: !args.Submit})
	result.Text = fmt.Sprintf("The times are in %s. %s", zone, result.Text)
	if s.event.Repeats() {
		result.Text += " The invitation repeats, and only its first time is entered."
	}
	return result, err
}
