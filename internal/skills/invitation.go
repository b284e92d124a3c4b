package skills

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/calendar"
	"errand/internal/extract"
	"errand/internal/view"
	"errand/tool"
)

const wallClock = "2006-01-02 15:04"

type invitationArgs struct {
	File     string `json:"file,omitempty" tool:"advanced"`
	Title    string `json:"title,omitempty" tool:"advanced"`
	Start    string `json:"start,omitempty" jsonschema:"2030-12-31 17:45, or a date for the whole day" tool:"advanced"`
	End      string `json:"end,omitempty" jsonschema:"Default: an hour later" tool:"advanced"`
	Location string `json:"location,omitempty" tool:"advanced"`
	TimeZone string `json:"timeZone,omitempty" jsonschema:"Of times that name none; default the browser's" tool:"advanced"`
	output
}

// zone is the named time zone, or else the browser's.
func (s *Session) zone(ctx context.Context, name string) (*time.Location, error) {
	if name == "" {
		tab, err := s.current(ctx)
		if err == nil {
			name, err = tab.TimeZone(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return calendar.Zone(name)
}

func (s *Session) invitation(ctx context.Context, args invitationArgs) (tool.Result, error) {
	zone, err := s.zone(ctx, args.TimeZone)
	if err == nil && args.File == "" && args.Start == "" {
		args.File, err = s.downloadInvitation(ctx)
	}
	var event *calendar.Event
	source := "as given"
	switch {
	case err != nil:
	case args.File != "":
		source = "from " + args.File
		event, err = s.readInvitation(ctx, args.File, zone)
	case args.Start != "":
		event, err = eventOf(args, zone)
	default:
		source = "as the model read the text: check it"
		event, err = s.eventInProse(ctx, args, zone)
	}
	var data []byte
	if err == nil {
		data, err = event.Encode(time.Now())
	}
	if err != nil {
		return tool.Result{}, err
	}
	s.event = event
	result, err := s.saveResult(ctx, args.Filename, "ics", data)
	result.Text = fmt.Sprintf("%s (%s).\n%s", view.Inline(event.String(), 500), source, result.Text)
	return result, err
}

var attachedInvitation = regexp.MustCompile(`(?i)\.ics\b`)

// downloadInvitation returns the path of the open message's attached invitation, or nothing if it has none.
func (s *Session) downloadInvitation(ctx context.Context) (string, error) {
	page, err := s.look(ctx)
	if err != nil {
		return "", err
	}
	list := page.ListOfAtLeast(fewRows)
	for _, e := range page.Controls(true) {
		if !attachedInvitation.MatchString(e.Name()+" "+e.Attr("download")+" "+e.Attr("title")) || list != nil && list.Holds(e) {
			continue
		}
		if err := s.tab.Click(ctx, e, browser.ClickOptions{}); err != nil {
			return "", err
		}
		if _, files := s.context.News(); len(files) > 0 {
			return files[0], nil
		}
		return "", fmt.Errorf("clicking %s downloaded nothing: download it, and give it as file", e)
	}
	return "", nil
}

func (s *Session) readInvitation(ctx context.Context, name string, zone *time.Location) (*calendar.Event, error) {
	path, err := s.permitReading(ctx, name)
	if err != nil {
		return nil, err
	}
	data, err := extract.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return calendar.Read(data, zone)
}

func eventOf(args invitationArgs, zone *time.Location) (event *calendar.Event, err error) {
	read := func(text string) (time.Time, error) {
		text = strings.Replace(strings.TrimSpace(text), "T", " ", 1)
		for _, layout := range []string{wallClock, time.DateTime, wallClock + "Z07:00", time.DateTime + "Z07:00", time.DateOnly} {
			if at, err := time.ParseInLocation(layout, text, zone); err == nil {
				return at, nil
			}
		}
		return time.Time{}, fmt.Errorf("%q is not a time such as 2030-12-31 17:45", text)
	}
	event = &calendar.Event{Title: args.Title, Location: args.Location, AllDay: len(args.Start) == len(time.DateOnly)}
	if event.Start, err = read(args.Start); err != nil {
		return nil, err
	} else if args.Title == "" {
		return nil, errors.New("give the event's title")
	}
	switch event.End = event.Start.Add(time.Hour); {
	case args.End != "" && len(args.End) <= len("17:45"):
		event.End, err = read(event.Start.Format(time.DateOnly) + " " + args.End)
	case args.End != "":
		event.End, err = read(args.End)
	case event.AllDay:
		event.End = event.Start
	}
	if event.AllDay {
		event.End = event.End.AddDate(0, 0, 1)
	}
	return event, err
}

// eventInProse lets the model read the words, and keeps the time zone to code.
func (s *Session) eventInProse(ctx context.Context, args invitationArgs, zone *time.Location) (*calendar.Event, error) {
	page, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	text := view.Clip(page.NewText(nil, page.ListOfAtLeast(fewRows)), pieceTokens, "left out")
	var found struct{ Title, Date, From, Until, Where string }
	matching := func(pattern string) map[string]any { return map[string]any{"type": "string", "pattern": pattern} }
	job := "Find the meeting in this e-mail, as it was finally agreed. Reply as JSON: date (YYYY-MM-DD, empty if there is no meeting), " +
		"from and until (24-hour HH:MM, empty if not said), title, where. A date without a year is the next such after the e-mail's own date; today is " + time.Now().Format("Monday 2006-01-02") + "."
	clock := matching(`^([0-2][0-9]:[0-5][0-9])?$`)
	if _, err := s.consult(ctx, job, text, map[string]any{
		"date": matching(`^(20[0-9][0-9]-[01][0-9]-[0-3][0-9])?$`), "from": clock, "until": clock, "title": map[string]any{"type": "string"}, "where": map[string]any{"type": "string"},
	}, &found); err != nil {
		return nil, fmt.Errorf("the message has no .ics attachment, so give title and start, or else %w", err)
	} else if found.Date == "" {
		return nil, errors.New("the model found no meeting in the open message: give title and start")
	}
	if found.Until <= found.From {
		found.Until = ""
	}
	args.Title, args.Location = cmp.Or(args.Title, found.Title), cmp.Or(args.Location, found.Where)
	args.Start, args.End = strings.TrimSpace(found.Date+" "+found.From), cmp.Or(args.End, found.Until)
	day, _ := time.Parse(time.DateOnly, found.Date)
	named, err := calendar.ZoneIn(text, day)
	if err != nil && args.TimeZone == "" {
		return nil, err
	}
	return eventOf(args, cmp.Or(named, zone))
}

type entryArgs struct {
	TimeZone string `json:"timeZone,omitempty" tool:"advanced"`
	Submit   bool   `json:"submit,omitempty"`
}

var (
	zoneField   = regexp.MustCompile(`(?i)time ?zone|时区`)
	allDayField = regexp.MustCompile(`(?i)all.?day|全天`)
	endField    = regexp.MustCompile(`(?i)\b(ends?|until|to|finish)\b|结束`)
	startField  = regexp.MustCompile(`(?i)\b(starts?|begins?|from|date|time|when)\b|开始|日期|时间`)
	timeField   = regexp.MustCompile(`(?i)\btime\b|时间|hh:mm`)
	dateField   = regexp.MustCompile(`(?i)\b(date|day)\b|日期|yyyy`)
	dateLayouts = strings.NewReplacer("yyyy", "2006", "mm", "01", "dd", "02")
	textFields  = []*regexp.Regexp{
		regexp.MustCompile(`(?i)location|where|place|room|地点|位置`), regexp.MustCompile(`(?i)description|notes?|details|描述|备注|说明`),
		regexp.MustCompile(`(?i)title|summary|subject|event|what|name|标题|主题|名称`),
	}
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

func (s *Session) calendarEntry(ctx context.Context, args entryArgs) (tool.Result, error) {
	if s.event == nil {
		return tool.Result{}, errors.New("there is no invitation yet: use browser_invitation first")
	}
	page, err := s.look(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	fields := slices.DeleteFunc(page.Controls(true), func(e *view.Element) bool { return !isFillable(e) || e.Disabled() })
	if i := slices.IndexFunc(fields, func(e *view.Element) bool { return zoneField.MatchString(e.Name()) }); i >= 0 && args.TimeZone == "" {
		shown, _ := calendar.ZoneIn(fields[i].Value(), s.event.Start)
		if shown == nil {
			return tool.Result{}, fmt.Errorf("the form's time zone, %q, is not one that errand knows: give it as timeZone", fields[i].Value())
		}
		args.TimeZone = shown.String()
	}
	zone, err := s.zone(ctx, args.TimeZone)
	if err != nil {
		return tool.Result{}, err
	}
	values, parts := map[string]any{}, []string{}
	for _, e := range fields {
		if value, part := entryValue(e, s.event, zone); value != "" && !slices.Contains(parts, part) && (!s.event.AllDay || strings.Contains(part, "date") || !strings.Contains(part, "time")) {
			values[e.Name()], parts = strings.ReplaceAll(value, "{{", "{ {"), append(parts, part)
		}
	}
	if all := strings.Join(parts, ","); !slices.Contains(parts, "title") || !strings.Contains(all, "start date") || !s.event.AllDay && !strings.Contains(all, "time") {
		return tool.Result{}, fmt.Errorf("no form with a title, a date and a time is open, only %s: open the calendar's form for a new event", namesOf(fields))
	}
	result, err := s.submitForm(ctx, submitArgs{Values: values, Keep: !args.Submit})
	result.Text = fmt.Sprintf("The times are in %s. %s", zone, result.Text)
	if s.event.Repeats() {
		result.Text += "\nThe invitation repeats, and only its first time is entered."
	}
	return result, err
}
