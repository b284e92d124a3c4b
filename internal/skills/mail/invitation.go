package mail

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"time"

	"errand/internal/browser"
	"errand/internal/data/calendar"
	"errand/internal/data/extract"
	"errand/internal/page/view"
	"errand/internal/skills/session"
)

const wallClock = "2006-01-02 15:04"

type invitationArgs struct {
	File     string `json:"file,omitempty" tool:"advanced"`
	Title    string `json:"title,omitempty" tool:"advanced"`
	Start    string `json:"start,omitempty" jsonschema:"2030-12-31 17:45, or a date for the whole day" tool:"advanced"`
	End      string `json:"end,omitempty" jsonschema:"Default: an hour later" tool:"advanced"`
	Location string `json:"location,omitempty" tool:"advanced"`
	TimeZone string `json:"timeZone,omitempty" jsonschema:"Of times that name none; default the browser's" tool:"advanced"`
	session.OutputArgs
}

// zone is the named time zone, or else the browser's.
func (s *Skill) zone(ctx context.Context, name string) (*time.Location, error) {
	if name == "" {
		tab, err := s.CurrentTab(ctx)
		if err == nil {
			name, err = tab.TimeZone(ctx)
		}
		if err != nil {
			return nil, err
		}
	}
	return calendar.Zone(name)
}

func (s *Skill) invitation(ctx context.Context, args invitationArgs) (session.Reply, error) {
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
		return session.Reply{}, err
	}
	s.event = event
	result, err := s.SaveReply(ctx, args.Filename, "ics", data)
	result.Text, result.Details = fmt.Sprintf("%s (%s).", view.Inline(event.String(), 500), source), []string{result.Text}
	result.Event = event
	return result, err
}

var attachedInvitation = regexp.MustCompile(`(?i)\.ics\b`)

// downloadInvitation returns the path of the open message's attached invitation, or nothing if it has none.
func (s *Skill) downloadInvitation(ctx context.Context) (string, error) {
	page, err := s.Look(ctx)
	if err != nil {
		return "", err
	}
	list := s.LongList()
	for _, e := range page.Controls(true) {
		if !attachedInvitation.MatchString(e.Name()+" "+e.Attr("download")+" "+e.Attr("title")) || list != nil && list.Holds(e) {
			continue
		}
		if !attachedInvitation.MatchString(e.Attr("download")+e.Attr("href")) && e.Role != "link" { // a file's name is no command, but a button's may be
			if e, err = s.act.PermitClick(ctx, e); err != nil {
				return "", err
			}
		}
		if err := s.Tab().Click(ctx, e, browser.ClickOptions{}); err != nil {
			return "", err
		}
		if _, files := s.Context().News(); len(files) > 0 {
			return files[0], nil
		}
		return "", fmt.Errorf("clicking %s downloaded nothing: download it, and give it as file", e)
	}
	return "", nil
}

func (s *Skill) readInvitation(ctx context.Context, name string, zone *time.Location) (*calendar.Event, error) {
	path, err := s.PermitReading(ctx, name)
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
	if event.AllDay {
		zone = time.UTC
	}
	event.Start, err = read(args.Start)
	if err != nil {
		return nil, err
	}
	if args.Title == "" {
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
func (s *Skill) eventInProse(ctx context.Context, args invitationArgs, zone *time.Location) (*calendar.Event, error) {
	page, err := s.Look(ctx)
	if err != nil {
		return nil, err
	}
	text := view.Clip(page.NewText(nil, s.LongList()), session.PieceTokens, "left out")
	var found struct{ Title, Date, From, Until, Where string }
	matching := func(pattern string) map[string]any { return map[string]any{"type": "string", "pattern": pattern} }
	job := "Find the meeting in this e-mail, as it was finally agreed. Reply as JSON: date (YYYY-MM-DD, empty if there is no meeting), " +
		"from and until (24-hour HH:MM, empty if not said), title, where. A date without a year is the next such after the e-mail's own date; today is " + time.Now().Format("Monday 2006-01-02") + "."
	clock := matching(`^([0-2][0-9]:[0-5][0-9])?$`)
	if _, err := s.Consult(ctx, job, text, map[string]any{
		"date": matching(`^(20[0-9][0-9]-[01][0-9]-[0-3][0-9])?$`), "from": clock, "until": clock, "title": map[string]any{"type": "string"}, "where": map[string]any{"type": "string"},
	}, &found); err != nil {
		return nil, fmt.Errorf("the message has no .ics attachment, so give title and start, or else %w", err)
	}
	if found.Date == "" {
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
